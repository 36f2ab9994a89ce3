#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The flat JSON objects that users supply. Everything here throws a UsageError.
namespace gpubench::eval {

struct JsonValue {
  std::string text{};  // a string's content, or any other value as JSON
  bool is_string = false;
  std::optional<double> number{};
};
using JsonObject = std::map<std::string, JsonValue, std::less<>>;

// The file's text, without a UTF-8 byte order mark. Errors name the file.
std::string read_text_file(const std::string& path);

// Errors leave it to the caller to say where the text came from.
JsonObject parse_json_line(std::string_view line);
// An array of objects, or one alone.
std::vector<JsonObject> parse_json_objects(std::string_view text);

}  // namespace gpubench::eval
