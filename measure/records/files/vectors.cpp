#include "measure/records/files/vectors.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "formats/input/json_input.hpp"
#include "measure/records/files/answers.hpp"
#include "measure/records/files/columns.hpp"
#include "schemes/list.hpp"

namespace gpubench {

namespace records {
std::string_view embedded_file(std::string_view name);
}

namespace {

std::string take_string(JsonObject& object, const std::string& key) {
  const auto entry = object.extract(key);
  if (entry.empty()) throw UsageError(fmt::format("\"{}\" is missing", key));
  if (!entry.mapped().is_string) throw UsageError(key, entry.mapped().text, "must be in quotes");
  return entry.mapped().text;
}

Bytes take_hex(JsonObject& object, const std::string& key) {
  return parse_spaced_hex(key, take_string(object, key));
}

Bytes take_optional_hex(JsonObject& object, const std::string& key) {
  return object.contains(key) ? take_hex(object, key) : Bytes{};
}

JsonObject with_lower_case_keys(const JsonObject& object) {
  JsonObject lower;
  for (const auto& [key, value] : object) {
    if (!lower.emplace(lower_case(key), value).second)
      throw UsageError(in_quotes(key) + " is given twice");
  }
  return lower;
}

AnswerFields fields_of(JsonObject object) {
  const Scheme& scheme = find_scheme(take_string(object, "scheme"));
  AnswerFields fields{.scheme = scheme.name,
                      .input = {.password = take_hex(object, "password_hex"),
                                .salt = take_hex(object, "salt_hex"),
                                .data = take_optional_hex(object, "data_hex"),
                                .secret = take_optional_hex(object, "secret_hex")},
                      .hash = take_hex(object, "hash_hex")};
  std::vector<std::string> ignored;
  for (const auto& [key, value] : object) {
    if (scheme.has(key)) {
      fields.settings[key] = value.text;
      continue;
    }
    // Ignoring a misspelt parameter would blame the device for the wrong hash that follows.
    // The hash's own length shows up a wrong outlen.
    if (const std::string meant = parameter_meant_by(key); meant.empty() || meant == "outlen") {
      if (ignored.size() < 5) ignored.push_back(in_quotes(key));
      continue;
    }
    std::vector<std::string> keys;
    keys.reserve(scheme.settings.size());
    for (const Setting& setting : scheme.settings) keys.push_back(setting.key);
    throw UsageError(fmt::format("unknown key {}; the parameters of {} are {}", in_quotes(key),
                                 scheme.name, join(keys)));
  }
  if (!ignored.empty()) fields.hint = "the answer has keys that were ignored: " + join(ignored);
  return fields;
}

// Comments or a title may come before the first line that tells.
bool begins_with(TextReader& reader, bool (*tells)(std::string_view line)) {
  constexpr std::size_t most_lines = 30;
  for (std::size_t ahead = 0; ahead < most_lines && reader.peek(ahead) != nullptr; ++ahead) {
    if (tells(reader.peek(ahead)->text)) return true;
  }
  return false;
}

std::vector<KnownAnswer> read_answers(TextReader reader, std::uint64_t unstated_rounds) {
  Answers answers(reader);
  const bool is_yaml = begins_with(reader, looks_like_yaml_answer);
  if (begins_with(reader, starts_authors_answer)) {
    read_authors_answers(reader, unstated_rounds, answers);
  } else if (is_yaml) {
    read_yaml_answers(reader, answers);
  } else if (holds_json(reader)) {
    read_json_objects(reader, {.on_object = [&](const Json& object, std::uint64_t line) {
                        answers.add(fields_of(with_lower_case_keys(flatten(object))), line);
                      }});
  }
  std::vector<KnownAnswer> found = answers.take();
  if (!found.empty()) return found;
  reader.fail(reader.peek() != nullptr ? reader.peek()->number : 0,
              "holds no known answers; expected a JSON object a line, lyra2-java's YAML, or the "
              "output of the authors' --testVectors");
}

}  // namespace

std::vector<KnownAnswer> parse_known_answers(std::string_view text, const std::string& name) {
  return read_answers(TextReader(text, name), usual_rounds);
}

std::vector<KnownAnswer> read_known_answers(const std::string& path,
                                            std::uint64_t unstated_rounds) {
  return read_answers(TextReader(path), unstated_rounds);
}

std::vector<KnownAnswer> built_in_answers() {
  return parse_known_answers(records::embedded_file("known_answers.jsonl"), "built-in");
}

}  // namespace gpubench
