#include "eval/json_input.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench::eval {
namespace {

using nlohmann::json;

// Far above any real file, and low enough that an endless one is refused instead of filling memory.
constexpr std::uint64_t max_file_bytes = 256 * MiB;

json parse(std::string_view text) {
  try {
    return json::parse(text);
  } catch (const json::exception& error) {
    // The library's message starts with its own error code and may end with a long quotation.
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    message = message.substr(0, message.find("; last read"));
    std::string cause = printable(message.substr(0, 160));
    // In a line of a longer file, "line 1" would contradict the caller.
    const std::string_view first_line = "line 1, ";
    if (const auto at = cause.find(first_line); at != std::string::npos) {
      cause.erase(at, first_line.size());
    }
    throw UsageError("not JSON: " + cause);
  }
}

JsonValue flatten(const json& value) {
  if (value.is_string()) return {.text = value.get<std::string>(), .is_string = true};
  if (value.is_structured()) return {.text = value.is_array() ? "[...]" : "{...}"};
  if (!value.is_number()) return {.text = value.dump()};
  const auto number = value.get<double>();
  // Data frames write a whole number as 12.0, which this spells 12.
  return {.text = value.is_number_float() ? fmt::format("{}", number) : value.dump(),
          .number = number};
}

JsonObject to_object(const json& value) {
  if (!value.is_object()) {
    throw UsageError(fmt::format("expected a JSON object, not this {}", value.type_name()));
  }
  JsonObject object;
  for (const auto& item : value.items()) object[item.key()] = flatten(item.value());
  return object;
}

[[noreturn]] void cannot_read(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw UsageError(fmt::format("{}: cannot read it: {}", printable(path), cause));
}

}  // namespace

std::string read_text_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (!file) cannot_read(path);
  std::string text;
  std::array<char, 16 * KiB> chunk{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0) cannot_read(path);
    text.append(chunk.data(), count);
    if (text.size() > max_file_bytes) {
      throw UsageError(fmt::format("{}: larger than the limit of {}", printable(path),
                                   format_size(max_file_bytes)));
    }
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw UsageError(fmt::format("{}: this is UTF-16; save it as UTF-8", printable(path)));
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

JsonObject parse_json_line(std::string_view line) {
  try {
    return to_object(parse(line));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}; each line must hold one whole object", error.what()));
  }
}

std::vector<JsonObject> parse_json_objects(std::string_view text) {
  const json document = parse(text);
  if (!document.is_array()) return {to_object(document)};
  std::vector<JsonObject> objects;
  for (const json& element : document) objects.push_back(to_object(element));
  return objects;
}

}  // namespace gpubench::eval
