#include "measure/records/stored/inventory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "measure/records/files/results.hpp"
#include "measure/records/stored/export.hpp"
#include "measure/records/stored/field_names.hpp"
#include "schemes/kdbx.hpp"
#include "schemes/list.hpp"
#include "schemes/luks.hpp"
#include "schemes/stray_hashes.hpp"

namespace gpubench {
namespace {

// What an export of one column puts first.
bool is_column_name(std::string_view line) {
  return line.find_first_of("#!*$:,;") == std::string_view::npos && !holds_hash(line) &&
         names_password(line);
}

}  // namespace

void Inventory::read(TextReader& reader, const std::vector<std::string>& fields) {
  if (reader.at(0, [&] {
        const std::optional<Stored> database = read_kdbx(reader.opening());
        if (database) add(*database);
        return database.has_value();
      }))
    return;
  const Layout layout = layout_of(reader, fields);
  if (layout.format == Format::strings) return read_strings(reader);
  if (layout.format == Format::checked) return read_checked(reader);
  if (layout.format != Format::luks_dump && layout.format != Format::plan)
    return read_fields(reader, layout, fields);

  reader.on_line = [&reader, is_gate = purpose_ == Purpose::gate](const Line& line) {
    // A record has digests of its own.
    const bool is_strict = is_gate && line.text.find("\"schema\"") == std::string::npos;
    if (is_strict ? holds_hash(line.text) : holds_labelled_hash(line.text))
      reader.fail(line.number,
                  fmt::format("a hash seems to stand among other text; give them one to a line, "
                              "alone or as NAME:STRING, or name their column with {}",
                              keyed("field")));
  };
  if (layout.format == Format::luks_dump) return read_luks_dump(reader);
  std::optional<Discretion> discretion;
  if (purpose_ == Purpose::gate) discretion.emplace();
  const Plan plan = read_plan(reader, purpose_);
  notes.insert(notes.end(), plan.notes.begin(), plan.notes.end());
  for (const ParamsPtr& params : plan.points) add(params);
}

void Inventory::read_fields(TextReader& reader, const Layout& layout,
                            const std::vector<std::string>& wanted) {
  for (const Tally::Field& field : read_export(reader, layout, wanted)) {
    const auto add_unknown = [&](const Tally::Seen& seen, const std::string& cause) {
      add({.kind = Stored::Kind::cost_unknown, .scheme = "unknown or damaged"}, seen.count);
      notes.push_back(fmt::format("{}: a value counts as unknown or damaged: {}",
                                  reader.where(seen.first_line), cause));
    };
    std::vector<std::pair<Stored, Tally::Seen>> strings(field.strings.begin(), field.strings.end());
    std::ranges::stable_sort(strings, {}, [](const auto& one) { return one.second.first_line; });
    for (const auto& [string, seen] : strings) {
      try {
        add(string, seen.count);
      } catch (const UsageError& error) {
        add_unknown(seen, error.what());
      }
    }
    if (field.unknown.count != 0) add_unknown(field.unknown, field.first_cause);
    without_hash += field.blanks;
  }
}

void Inventory::read_checked(TextReader& reader) {
  const Discretion discretion;
  Results results;
  read_results(reader, results);
  if (results.size() != results.checked.size() || !results.warnings.empty())
    reader.fail(0, "the output of check stands here among other lines; give it a file of its own");
  for (const CheckedSet& checked : results.checked)
    groups[group_of(checked.set)].count += checked.set.count;
  without_hash += results.without_hash;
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

void Inventory::add(const Stored& stored, std::uint64_t count) {
  if (stored.kind == Stored::Kind::no_hash) {
    without_hash += count;
    return;
  }
  auto known = by_spelling_.find(stored);
  if (known == by_spelling_.end()) {
    if (by_spelling_.size() == most_spellings) throw UsageError(spellings_complaint);
    StoredSet set{.flaw = stored.remarks.flaw,
                  .cost_unknown = stored.kind == Stored::Kind::cost_unknown};
    if (stored.kind == Stored::Kind::modelled) {
      set.params = find_scheme(stored.scheme).parse(stored.settings);
    } else {
      set.unmodelled = stored.scheme;
      if (stored.settings.contains("tcost")) set.rounds = std::stoull(stored.settings.at("tcost"));
    }
    if (stored.remarks.is_bare && stored.scheme.find(' ') == std::string::npos)
      notes.push_back(
          fmt::format("bare hex names no scheme; by its length it is taken for {}, "
                      "with no salt",
                      stored.scheme));
    known = by_spelling_.emplace(stored, group_of(set)).first;
  }
  groups[known->second].count += count;
}

void Inventory::add(const ParamsPtr& params, const std::string& flaw) {
  has_only_accounts = false;
  const std::size_t group = group_of({.params = params, .flaw = flaw});
  ++groups[group].count;
}

std::size_t Inventory::group_of(StoredSet set) {
  if (purpose_ != Purpose::gate) set.flaw.clear();
  set.count = 0;
  const auto [known, is_new] = by_description_.try_emplace(
      fmt::format("{} {} {}", set.params ? set.params->describe() : set.unmodelled, set.rounds,
                  set.flaw),
      groups.size());
  if (is_new) groups.push_back(std::move(set));
  return known->second;
}

}  // namespace gpubench
