#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/input/json_stream.hpp"

// The flat JSON objects that users supply, in a form that needs no JSON library to read.
namespace gpubench {

struct JsonValue {
  std::string text{};  // a string's content, or any other value as JSON
  bool is_string = false;
  std::optional<double> number{};
};
using JsonObject = std::map<std::string, JsonValue, std::less<>>;

// Members that are null are left out. Those of an object under the key `inner` join the rest.
JsonObject flatten(const Json& object, std::string_view inner = {});

}  // namespace gpubench
