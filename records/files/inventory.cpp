#include "records/files/inventory.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "input/text.hpp"
#include "records/files/results.hpp"
#include "schemes/list.hpp"
#include "schemes/luks.hpp"

namespace gpubench {
namespace {

constexpr std::size_t most_spellings = 100'000;
constexpr std::size_t telling_lines = 50;

bool is_comment(std::string_view line) { return trimmed(line).starts_with('#'); }

// What an export of one column puts first.
bool is_column_name(std::string_view line) {
  const std::string name = lower_case(trimmed(line));
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_ \"") == std::string::npos &&
         (name.find("pass") != std::string::npos || name.find("hash") != std::string::npos);
}

// Also of a form that is not known, so that the complaint is about that.
bool looks_like_a_string(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('[') || line.find("\":") != std::string_view::npos) return false;
  return resembles_stored(line) || (line.find_first_of("$:") != std::string_view::npos &&
                                    line.find_first_of(",; \t") == std::string_view::npos);
}

// A plan's reader would quote such a field in its complaints.
bool has_stored_field(std::string line) {
  std::ranges::replace_if(
      line, [](char c) { return std::string_view(";|\t\"' ").find(c) != std::string_view::npos; },
      ',');
  return std::ranges::any_of(split(line, ','), [](const std::string& field) {
    return (std::ranges::count(field, '$') >= 2 || field.ends_with('=')) && resembles_stored(field);
  });
}

}  // namespace

void Inventory::read(TextReader& reader) {
  std::size_t lines = 0;
  std::size_t strings = 0;
  std::uint64_t line_with_a_field = 0;
  for (std::size_t ahead = 0; ahead < telling_lines && reader.peek(ahead) != nullptr; ++ahead) {
    const Line& line = *reader.peek(ahead);
    if (LuksDump::starts_with(line.text)) return read_luks_dump(reader);
    if (is_comment(line.text)) continue;
    ++lines;
    if (looks_like_a_string(line.text)) ++strings;
    if (line_with_a_field == 0 && has_stored_field(line.text)) line_with_a_field = line.number;
  }
  // By a vote, since the title above a plan can look like NAME:STRING.
  if (strings != 0 && 2 * strings >= lines) return read_strings(reader);
  if (line_with_a_field != 0)
    reader.fail(line_with_a_field,
                "a stored string stands among other text; give them one to a line, alone or as "
                "NAME:STRING");
  const Plan plan = read_plan(reader);
  notes.insert(notes.end(), plan.notes.begin(), plan.notes.end());
  for (const ParamsPtr& params : plan.points) add(params);
}

void Inventory::read_strings(TextReader& reader) {
  std::uint64_t lines = 0;
  while (const std::optional<Line> line = reader.next()) {
    if (is_comment(line->text)) continue;
    if (++lines == 1 && is_column_name(line->text)) {
      notes.push_back(reader.where(line->number) + ": taken as the name of the column");
      continue;
    }
    reader.at(line->number, [&] {
      const std::optional<Stored> stored = read_stored(line->text);
      if (!stored) throw UsageError(unknown_form());
      add(*stored);
    });
  }
}

void Inventory::read_luks_dump(TextReader& reader) {
  LuksDump dump;
  bool has_any = false;
  const auto take = [&](const Line& line) {
    reader.at(line.number, [&] {
      const std::optional<Stored> slot = dump.add(line.text);
      if (slot) add(*slot);
      has_any = has_any || slot;
    });
  };
  while (const std::optional<Line> line = reader.next()) take(*line);
  take({});
  if (!has_any) reader.fail(0, "this dump has no key slot in use");
}

void Inventory::add(const Stored& stored) {
  if (stored.kind == Stored::Kind::locked) {
    ++locked;
    return;
  }
  auto known = by_spelling_.find(stored);
  if (known == by_spelling_.end()) {
    if (by_spelling_.size() == most_spellings)
      throw UsageError("more than the limit of 100,000 parameter sets");
    const std::size_t group = stored.kind == Stored::Kind::modelled
                                  ? group_of(find_scheme(stored.scheme).parse(stored.settings), "")
                                  : group_of(nullptr, stored.scheme);
    known = by_spelling_.emplace(stored, group).first;
  }
  ++groups[known->second].count;
}

void Inventory::add(const ParamsPtr& params) {
  const std::size_t group = group_of(params, "");
  ++groups[group].count;
}

std::size_t Inventory::group_of(const ParamsPtr& params, const std::string& unmodelled) {
  const auto [known, is_new] =
      by_description_.try_emplace(params ? params->describe() : unmodelled, groups.size());
  if (is_new) groups.push_back({params, unmodelled});
  return known->second;
}

}  // namespace gpubench
