#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/input/cells.hpp"
#include "measure/records/files/answers.hpp"

namespace gpubench {
namespace {

constexpr std::array<std::string_view, 10> labels{
    "inlen", "outlen", "t_costs", "m_costs", "parallelism", "sponge", "sponge blocks (bitrate)",
    "in",    "salt",   "out"};

using Block = std::map<std::string, Line, std::less<>>;  // what follows each label

std::string label_of(std::string_view line) {
  const std::size_t colon = line.find(':');
  return colon == std::string_view::npos ? "" : lower_case(trimmed(line.substr(0, colon)));
}

// "R: 4 C: 256"
void add_shape(Settings& settings, std::string_view text) {
  const std::string lower = lower_case(text);
  const std::size_t columns = lower.find("c:");
  if (!lower.starts_with("r:") || columns == std::string::npos) {
    throw UsageError("m_costs", text, "must give rows and columns, as in R: 4 C: 256");
  }
  settings["mcost"] = trimmed(text.substr(2, columns - 2));
  settings["columns"] = trimmed(text.substr(columns + 2));
}

std::string sponge_named(std::string_view text) {
  std::string name = lower_case(text);
  std::ranges::replace(name, ' ', '-');
  return name == "blake2" ? "blake2b" : name;
}

void add_block(const TextReader& reader, const Block& block, std::uint64_t rounds,
               Answers& answers) {
  const std::uint64_t first_line = block.at("inlen").number;
  for (const std::string_view label : labels) {
    if (!block.contains(label))
      reader.fail(first_line, fmt::format("this answer has no line \"{}:\"", label));
  }
  const auto bytes_of = [&](const std::string& label) {
    const Line& line = block.at(label);
    return reader.at(line.number, [&] { return parse_spaced_hex(label, line.text); });
  };
  const std::string& blocks = block.at("sponge blocks (bitrate)").text;
  AnswerFields fields{
      .settings = {{"sponge", sponge_named(block.at("sponge").text)},
                   {"blocks", blocks.substr(0, blocks.find('='))},
                   {"rounds", std::to_string(rounds)},
                   {"threads", block.at("parallelism").text},
                   {"tcost", block.at("t_costs").text},
                   {"outlen", block.at("outlen").text}},
      .input = {.password = bytes_of("in"), .salt = bytes_of("salt")},
      .hash = bytes_of("out"),
      .hint = fmt::format(
          "this format does not state the rounds, and {} was taken; --rounds changes that",
          rounds)};
  reader.at(block.at("m_costs").number,
            [&] { add_shape(fields.settings, block.at("m_costs").text); });
  reader.at(first_line, [&] {
    const std::uint64_t length = parse_count("inlen", block.at("inlen").text, 0, max_input_bytes);
    if (length != fields.input.password.size()) {
      throw UsageError(
          fmt::format("In holds {} bytes, but inlen is {}", fields.input.password.size(), length));
    }
    answers.add(std::move(fields), first_line);
  });
}

}  // namespace

bool starts_authors_answer(std::string_view line) { return label_of(line) == labels.front(); }

void read_authors_answers(TextReader& reader, std::uint64_t rounds, Answers& answers) {
  Block block;
  while (std::optional<Line> line = reader.next()) {
    line->text = with_plain_spaces(line->text);
    const std::string label = label_of(line->text);
    const bool known = std::ranges::count(labels, label) != 0;
    // A title, or the command that printed the file, may come first.
    if (!known && (block.empty() || line->text.starts_with('#'))) continue;
    if (!known)
      reader.fail(line->number, "not a line that --testVectors prints: " + in_quotes(line->text));
    if (label == labels.front() && !block.empty()) {
      add_block(reader, block, rounds, answers);
      block.clear();
    }
    if ((block.empty() && label != labels.front()) || block.contains(label)) {
      reader.fail(line->number, "an answer must start with \"inlen:\", and have each line once");
    }
    block[label] = {
        std::string(trimmed(std::string_view(line->text).substr(line->text.find(':') + 1))),
        line->number};
  }
  if (!block.empty()) add_block(reader, block, rounds, answers);
}

}  // namespace gpubench
