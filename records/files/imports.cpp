#include "records/files/imports.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "records/files/point.hpp"
#include "records/files/sheet.hpp"

namespace gpubench {
namespace {

template <class Enum>
std::optional<Enum> choice(const TableRow& row, const std::string& key, Enum one, Enum other) {
  if (!row.has(key)) return {};
  for (const Enum option : {one, other}) {
    if (lower_case(row.text(key)) == name_of(option)) return option;
  }
  throw UsageError(key, row.text(key),
                   fmt::format("must be {} or {}", name_of(one), name_of(other)));
}

Role role_of(const TableRow& row) {
  if (const auto role = choice(row, "role", Role::defender, Role::attacker)) return *role;
  if (row.has("rate") && row.has("latency")) {
    throw UsageError("with both a rate and a latency, give the role: defender or attacker");
  }
  return row.has("rate") ? Role::attacker : Role::defender;
}

std::string publisher_of(const TableRow& row) {
  if (row.has("imported_from")) return row.text("imported_from");
  if (!row.has("source")) throw UsageError("the source is missing; say who published the figure");
  for (const Source source : {Source::measured, Source::modelled, Source::imported}) {
    if (lower_case(row.text("source")) != name_of(source)) continue;
    throw UsageError("source", row.text("source"),
                     "must say who published the figure; for this program's own, give its records");
  }
  return row.text("source");
}

DeviceInfo device_of(const TableRow& row, Role role) {
  if (!row.has("device")) throw UsageError("the device is missing; name what made the figure");
  const std::string name = row.text("device");
  const bool is_cpu = role == Role::defender || lower_case(name).find("cpu") != std::string::npos;
  return {.id = name,
          .name = name,
          .kind = choice(row, "kind", DeviceKind::cpu, DeviceKind::gpu)
                      .value_or(is_cpu ? DeviceKind::cpu : DeviceKind::gpu),
          .api = "imported"};
}

std::uint64_t count_of(const TableRow& row, const std::string& key) {
  return row.has(key) ? parse_count(key, row.setting(key), 1, max_u32) : 0;
}

Record import_row(const TableRow& row, const ParsedPoint& point) {
  if (!row.has("rate") && !row.has("latency")) {
    throw UsageError("an imported figure needs a rate or a latency; a plan goes to run --from");
  }
  const Role role = role_of(row);
  Record record{.params = point.params,
                .device = device_of(row, role),
                .role = role,
                .source = Source::imported,
                .cores = count_of(row, "cores"),
                .imported_from = publisher_of(row)};
  for (const std::string& note : {row.text("notes"), point.remark}) {
    if (!note.empty()) record.notes.push_back(note);
  }
  Figures& figures = record.figures.emplace();
  figures.tuning.batch = count_of(row, "batch");
  if (row.has("latency")) figures.latency = Samples{.median = row.amount("latency")};
  if (row.has("rate")) {
    figures.rate.median = row.amount("rate");
    return record;
  }
  if (role == Role::attacker) {
    throw UsageError(
        "an attacker needs a rate: a latency does not say how many hashes ran at once");
  }
  // Nobody measured how it scales, so it is credited only with the cores that one hash uses.
  const std::uint64_t threads = point.params->parallelism();
  record.cores = record.cores == 0 ? threads : std::min(record.cores, threads);
  figures.rate.median = 1 / figures.latency->median;
  figures.tuning.batch = 1;
  record.notes.emplace_back(
      "only the latency was given, so the rate is that of one hash at a time");
  return record;
}

}  // namespace

void read_imports(TextReader& reader, Results& into, Remarks& remarks) {
  PointReader points(true);
  const auto on_row = [&](const TableRow& row, std::uint64_t line) {
    const ParsedPoint point = points.read(row);
    remarks.add(line, point.remark);
    into.records.push_back(import_row(row, point));
  };
  read_sheet(reader,
             {.wants = [](std::string_view) { return true; },
              .no_header = "expected records, a JSON object a line, or a table of imported figures "
                           "under a header such as scheme,memory,device,rate,source",
              .on_row = on_row},
             remarks);
}

}  // namespace gpubench
