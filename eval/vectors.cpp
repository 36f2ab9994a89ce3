#include "eval/vectors.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/units.hpp"
#include "eval/embedded.hpp"
#include "eval/json_input.hpp"

namespace gpubench::eval {
namespace {

std::string take_string(JsonObject& object, const std::string& key) {
  const auto entry = object.extract(key);
  if (entry.empty()) throw UsageError(fmt::format("\"{}\" is missing", key));
  if (!entry.mapped().is_string) throw UsageError(key, entry.mapped().text, "must be in quotes");
  return entry.mapped().text;
}

Bytes take_hex(JsonObject& object, const std::string& key) {
  return parse_hex(key, take_string(object, key));
}

Bytes take_optional_hex(JsonObject& object, const std::string& key) {
  return object.contains(key) ? take_hex(object, key) : Bytes{};
}

KnownAnswer parse_answer(std::string_view line) {
  JsonObject object = parse_json_line(line);
  const Scheme& scheme = find_scheme(take_string(object, "scheme"));
  KnownAnswer answer{.input = {.password = take_hex(object, "password_hex"),
                               .salt = take_hex(object, "salt_hex"),
                               .data = take_optional_hex(object, "data_hex"),
                               .secret = take_optional_hex(object, "secret_hex")},
                     .hash = take_hex(object, "hash_hex")};

  Settings settings;
  for (const auto& [key, value] : object) {
    // Ignoring a misspelt parameter would blame the device for the wrong hash that follows.
    if (!scheme.has(key)) {
      std::vector<std::string> keys;
      keys.reserve(scheme.settings.size());
      for (const Setting& setting : scheme.settings) keys.push_back(setting.key);
      throw UsageError(fmt::format("unknown key \"{}\"; the parameters of {} are {}",
                                   printable(key), scheme.name, join(keys)));
    }
    settings[key] = value.text;
  }
  answer.params = scheme.parse(settings);
  if (answer.params->continues()) {
    throw UsageError("a known answer starts from a password, and these parameters take none");
  }
  answer.params->check(answer.input);
  if (answer.hash.size() != answer.params->output_bytes()) {
    throw UsageError(fmt::format("hash_hex holds {} bytes, but outlen is {}", answer.hash.size(),
                                 answer.params->output_bytes()));
  }
  return answer;
}

}  // namespace

std::vector<KnownAnswer> parse_known_answers(std::string_view text, const std::string& name) {
  std::vector<KnownAnswer> answers;
  std::uint64_t line_number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++line_number;
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    const std::string origin = fmt::format("{}:{}", printable(name), line_number);
    try {
      answers.push_back(parse_answer(line));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", origin, error.what()));
    }
    answers.back().origin = origin;
  }
  if (answers.empty()) {
    throw UsageError(
        fmt::format("{}: holds no known answers; expected a JSON object a line", printable(name)));
  }
  return answers;
}

std::vector<KnownAnswer> read_known_answers(const std::string& path) {
  return parse_known_answers(read_text_file(path), path);
}

std::vector<KnownAnswer> built_in_answers() {
  return parse_known_answers(embedded_file("known_answers.jsonl"), "built-in");
}

}  // namespace gpubench::eval
