#pragma once

#include <type_traits>

#include "formats/input/json_field.hpp"
#include "measure/records/files/json.hpp"

// A part of a record lists its fields once, in a function `each_field(part, visit)` that calls
// `visit(key, member)` or `visit(key, member, rule)`. The writer, the reader and the rows of a
// report all follow it. A field that a file leaves out keeps the member's default.
namespace gpubench {

enum class FieldRule : std::uint8_t {
  null_if_unset,  // zero or empty
  null_if_unlimited,
  omitted_if_unset,
  date,      // null if unset, and may be read from a number
  always,    // written as it is
  needed,    // the same, and a file must have it
  positive,  // needed, and above zero
};

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Part = std::is_aggregate_v<T>;
template <class T>
concept ListOfParts = Part<typename T::value_type> && !Optional<T>;

template <class T>
Json written(const T& value);

// A list serves the reader too, and so takes no constant.
template <class T>
T& for_listing(const T& part) {
  return const_cast<T&>(part);
}

inline auto writer_to(Json& json) {
  return [&]<class Field>(const char* key, const Field& field,
                          FieldRule rule = FieldRule::null_if_unset) {
    bool is_null = false;
    if constexpr (std::is_same_v<Field, std::uint64_t>)
      is_null = rule == FieldRule::null_if_unlimited && field == unlimited;
    if constexpr (!Optional<Field> && !Part<Field> && !ListOfParts<Field> &&
                  !std::is_same_v<Field, bool>)
      is_null = is_null || (rule != FieldRule::null_if_unlimited && rule < FieldRule::always &&
                            field == Field{});
    if (!is_null || rule != FieldRule::omitted_if_unset)
      json[key] = is_null ? Json() : written(field);
  };
}

template <class T>
Json written(const T& value) {
  Json json;
  if constexpr (Optional<T>) {
    if (value) json = written(*value);
  } else if constexpr (Part<T>) {
    each_field(for_listing(value), writer_to(json));
  } else if constexpr (ListOfParts<T>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(written(item));
  } else if constexpr (std::is_enum_v<T>) {
    json = name_of(value);
  } else {
    json = value;
  }
  return json;
}

inline void read_value(const JsonField& json, bool& value) { value = json.flag(); }
inline void read_value(const JsonField& json, double& value) { value = json.number(); }
inline void read_value(const JsonField& json, std::uint64_t& value) { value = json.count(); }
inline void read_value(const JsonField& json, std::string& value) { value = json.text(); }
inline void read_value(const JsonField& json, std::vector<double>& all) { all = json.numbers(); }
inline void read_value(const JsonField& json, std::vector<std::string>& all) { all = json.texts(); }
inline void read_value(const JsonField& json, DeviceKind& kind) {
  kind = json.choice({DeviceKind::cpu, DeviceKind::gpu});
}
inline void read_value(const JsonField& json, Role& role) {
  role = json.choice({Role::defender, Role::attacker});
}
inline void read_value(const JsonField& json, Source& source) {
  source = json.choice({Source::measured, Source::modelled, Source::imported});
}
inline void read_value(const JsonField& json, Status& status) {
  status = json.choice({Status::ok, Status::infeasible, Status::error, Status::mismatch});
}
std::string read_date(const JsonField& json);

template <class T>
T read_as(const JsonField& json);

template <class T>
void read_value(const JsonField& json, T& value);

inline auto reader_of(const JsonField& json) {
  return
      [&]<class Field>(const char* key, Field& field, FieldRule rule = FieldRule::null_if_unset) {
        const JsonField given = rule >= FieldRule::needed ? json[key].needed() : json[key];
        if constexpr (std::is_same_v<Field, double>) {
          if (rule == FieldRule::positive) field = given.positive();
        }
        if constexpr (std::is_same_v<Field, std::string>) {
          if (rule == FieldRule::date) field = read_date(given);
        }
        if (given && rule != FieldRule::date) read_value(given, field);
      };
}

template <class T>
void read_value(const JsonField& json, T& value) {
  if constexpr (Optional<T>) {
    if (json) read_value(json, value.emplace());
  } else if constexpr (ListOfParts<T>) {
    value = json.list(read_as<typename T::value_type>);
  } else {
    each_field(value, reader_of(json));
  }
}

template <class T>
T read_as(const JsonField& json) {
  T value{};
  read_value(json, value);
  return value;
}

}  // namespace gpubench
