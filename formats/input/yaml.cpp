#include "formats/input/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace gpubench {
namespace {

constexpr std::uint64_t most_yaml_bytes = 64 * KiB;

std::uint64_t line_at(const YAML::Mark& mark) {
  return static_cast<std::uint64_t>(std::max(mark.line, 0)) + 1;
}

// Aliases can make a small text a vast tree, so the values are counted.
Json converted(const YAML::Node& node, const TextReader& reader, std::uint64_t depth,
               std::uint64_t& values) {
  if (depth > max_nesting) reader.fail(line_at(node.Mark()), nesting_complaint);
  if (++values > most_yaml_bytes) reader.fail(0, "more than the limit of 65,536 values");
  if (node.IsScalar()) return node.Scalar();
  Json json;
  for (const auto& item : node) {
    if (node.IsSequence()) {
      json.push_back(converted(item, reader, depth + 1, values));
      continue;
    }
    const std::string& key = item.first.Scalar();
    if (json.contains(key))
      reader.fail(line_at(item.first.Mark()), in_quotes(key) + " is given twice");
    if (item.second.IsNull())
      reader.fail(line_at(item.first.Mark()), in_quotes(key) + " has no value");
    json[key] = converted(item.second, reader, depth + 1, values);
  }
  return json;
}

}  // namespace

Json read_yaml(TextReader& reader) try {
  std::string text;
  bool has_begun = false;
  for (std::uint64_t number = 1; const std::optional<Line> line = reader.next();) {
    if (text.size() + line->text.size() + line->number - number > most_yaml_bytes)
      reader.fail(line->number, "longer than the limit of 64 KiB");
    // The library would pass over the rest.
    const bool is_mark = line->text.starts_with("---") || line->text.starts_with("...");
    if (is_mark && has_begun && reader.peek() != nullptr)
      reader.fail(line->number, "a second document starts here; give only one");
    has_begun = has_begun || !(is_mark || trimmed(line->text).starts_with('#'));
    text.append(line->number - number, '\n').append(line->text);
    number = line->number;
  }
  std::uint64_t values = 0;
  return converted(YAML::Load(text), reader, 0, values);
} catch (const YAML::Exception& error) {
  reader.fail(line_at(error.mark), "not YAML: " + printable(error.msg));
}

}  // namespace gpubench
