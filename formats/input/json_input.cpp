#include "formats/input/json_input.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace gpubench {
namespace {

JsonValue plain(const Json& value) {
  if (value.is_string()) return {.text = value.get<std::string>(), .is_string = true};
  if (!value.is_number()) return {.text = one_line(value)};
  const auto number = value.get<double>();
  // Data frames write a whole number as 12.0, which this spells 12.
  return {.text = value.is_number_unsigned() ? std::to_string(value.get<std::uint64_t>())
                                             : fmt::format("{}", number),
          .number = number};
}

}  // namespace

JsonObject flatten(const Json& object, std::string_view inner) {
  JsonObject flat;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (value.is_null()) continue;
    JsonObject more = !inner.empty() && key == inner && value.is_object()
                          ? flatten(value)
                          : JsonObject{{key, plain(value)}};
    flat.merge(more);
    if (!more.empty()) throw UsageError(in_quotes(more.begin()->first) + " is given twice");
  }
  return flat;
}

}  // namespace gpubench
