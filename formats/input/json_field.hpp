#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "formats/input/json_stream.hpp"

namespace gpubench {

// A part of a record of any kind. What is missing or null reads as zero or empty, and a fault names
// the field. It points into its parent, so it must not outlive that.
class JsonField {
 public:
  explicit JsonField(const Json& json) : json_(&json) {}

  JsonField operator[](std::string_view key) const;
  explicit operator bool() const { return json_ != nullptr && !json_->is_null(); }
  [[nodiscard]] bool is_number() const { return json_ != nullptr && json_->is_number(); }
  [[nodiscard]] JsonField needed() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] double positive() const;
  [[nodiscard]] std::uint64_t count() const;
  // A parameter's value, which is a name or a count.
  [[nodiscard]] std::string setting() const;

  template <class Enum>
  [[nodiscard]] Enum choice(std::initializer_list<Enum> options) const {
    const std::string given = lower_case(trimmed(needed().text()));
    std::vector<std::string> names;
    for (const Enum option : options) {
      if (name_of(option) == given) return option;
      names.emplace_back(name_of(option));
    }
    refuse("one of " + join(names));
  }

  template <class Read>
  [[nodiscard]] auto list(const Read& read) const {
    std::vector<decltype(read(*this))> items;
    if (!*this) return items;
    if (!json_->is_array()) refuse("a list");
    items.reserve(json_->size());
    for (const Json& item : *json_) items.push_back(read(JsonField(&item, parent_, key_)));
    return items;
  }

  [[noreturn]] void refuse(const std::string& valid) const;

 private:
  JsonField(const Json* json, const JsonField* parent, std::string_view key)
      : json_(json), parent_(parent), key_(key) {}

  [[nodiscard]] std::string path() const;

  const Json* json_;
  const JsonField* parent_ = nullptr;
  std::string_view key_;
};

}  // namespace gpubench
