#include "measure/records/files/inventory.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "formats/input/cells.hpp"
#include "formats/input/text.hpp"
#include "measure/records/files/columns.hpp"
#include "measure/records/files/results.hpp"
#include "schemes/list.hpp"
#include "schemes/luks.hpp"
#include "schemes/stray_hashes.hpp"

namespace gpubench {
namespace {

constexpr std::size_t most_spellings = 100'000;
constexpr std::size_t telling_lines = 50;

// With no blank, it may be a password. One with a hash in it counts for that hash.
bool is_comment(std::string_view line) {
  line = trimmed(line);
  const bool is_prose = line.find_first_of(" \t") != std::string_view::npos ||
                        line.find_first_not_of("#-=") == std::string_view::npos;
  return line.starts_with('#') && is_prose && !holds_hash(line);
}

// What an export of one column puts first.
bool is_column_name(std::string_view line) {
  static const std::vector<std::string> known = split(
      "password passwd pass pwd pw hash hashes hashed encrypted crypted digest user stored "
      "passwordhash userpassword",
      ' ');
  const std::vector<std::string> words = words_of(line);
  return !words.empty() && line.find_first_of("#!*$:") == std::string_view::npos &&
         std::ranges::all_of(
             words, [](const std::string& word) { return std::ranges::count(known, word) != 0; });
}

// Also of a form that is not known, so that the complaint is about that.
bool looks_like_a_string(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('[') || line.find("\":") != std::string_view::npos) return false;
  return resembles_stored(line) || (line.find_first_of("$:") != std::string_view::npos &&
                                    line.find_first_of(",; \t") == std::string_view::npos);
}

}  // namespace

void Inventory::read(TextReader& reader) {
  const auto refuse_stray = [&reader, is_gate = purpose_ == Purpose::gate](const Line& line) {
    // A record has digests of its own.
    const bool is_strict = is_gate && line.text.find("\"schema\"") == std::string::npos;
    if (is_strict ? holds_hash(line.text) : holds_labelled_hash(line.text))
      reader.fail(line.number,
                  "a hash seems to stand among other text; give them one to a line, alone or as "
                  "NAME:STRING");
  };
  reader.on_line = [refuse_stray](const Line& line) {
    if (line.text.starts_with("```")) refuse_stray(line);
  };
  std::size_t ahead = 0;
  std::size_t lines = 0;
  std::size_t strings = 0;
  bool is_dump = false;
  for (; ahead < telling_lines && reader.peek(ahead) != nullptr; ++ahead) {
    const Line& line = *reader.peek(ahead);
    is_dump = is_dump || LuksDump::starts_with(line.text);
    if (is_comment(line.text)) continue;
    ++lines;
    if (looks_like_a_string(line.text)) ++strings;
  }
  // By a vote, since the title above a plan can look like NAME:STRING.
  if (!is_dump && strings != 0 && 2 * strings >= lines) return read_strings(reader);

  for (std::size_t seen = 0; seen < ahead; ++seen) refuse_stray(*reader.peek(seen));
  reader.on_line = refuse_stray;
  if (is_dump) return read_luks_dump(reader);
  std::optional<Discretion> discretion;
  if (purpose_ == Purpose::gate) discretion.emplace();
  const Plan plan = read_plan(reader, purpose_);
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
      if (!stored)
        throw UsageError(unknown_form() +
                         (line->text.starts_with('#')
                              ? "; a comment needs a blank after its #, and may hold no hash"
                              : ""));
      add(*stored);
    });
  }
}

void Inventory::read_luks_dump(TextReader& reader) {
  LuksDump dump;
  bool has_any = false;
  const auto take = [&](const Line& line) {
    reader.at(line.number, [&] {
      const std::optional<Stored> slot = dump.add(with_plain_spaces(line.text));
      if (slot) add(*slot);
      has_any = has_any || slot;
    });
  };
  while (const std::optional<Line> line = reader.next()) take(*line);
  take({});
  if (!has_any) reader.fail(0, "this dump has no key slot in use");
}

void Inventory::add(const Stored& stored) {
  if (stored.kind == Stored::Kind::no_hash) {
    ++without_hash;
    return;
  }
  auto known = by_spelling_.find(stored);
  if (known == by_spelling_.end()) {
    if (by_spelling_.size() == most_spellings)
      throw UsageError("more than the limit of 100,000 parameter sets");
    const std::size_t group =
        stored.kind == Stored::Kind::modelled
            ? group_of({.params = find_scheme(stored.scheme).parse(stored.settings),
                        .flaw = stored.remarks.flaw})
            : group_of({.unmodelled = stored.scheme});
    if (stored.kind == Stored::Kind::cost_unknown) groups[group].cost_unknown = true;
    known = by_spelling_.emplace(stored, group).first;
  }
  ++groups[known->second].count;
}

void Inventory::add(const ParamsPtr& params, const std::string& flaw) {
  const std::size_t group = group_of({.params = params, .flaw = flaw});
  ++groups[group].count;
}

std::size_t Inventory::group_of(Group group) {
  if (purpose_ != Purpose::gate) group.flaw.clear();
  const auto [known, is_new] = by_description_.try_emplace(
      group.params ? group.params->describe() + group.flaw : group.unmodelled, groups.size());
  if (is_new) groups.push_back(std::move(group));
  return known->second;
}

}  // namespace gpubench
