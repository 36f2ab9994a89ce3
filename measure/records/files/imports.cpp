#include "measure/records/files/imports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/records/files/point.hpp"
#include "measure/records/files/sheet.hpp"

namespace gpubench {
namespace {

template <class Enum>
std::optional<Enum> choice(TableRow& row, const std::string& key, Enum one, Enum other) {
  // The value tells what a column such as "type" is.
  for (const TableCell& cell : row.unread()) {
    const std::string text = lower_case(cell.text);
    if (!row.has(key) && (text == name_of(one) || text == name_of(other))) row.read_as(key, cell);
  }
  if (!row.has(key)) return {};
  for (const Enum option : {one, other}) {
    if (lower_case(row.text(key)) == name_of(option)) return option;
  }
  throw UsageError(row.heading(key), row.text(key),
                   fmt::format("must be {} or {}", name_of(one), name_of(other)));
}

Role role_of(TableRow& row) {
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
    throw UsageError(row.heading("source"), row.text("source"),
                     "must say who published the figure; for this program's own, give its records");
  }
  return row.text("source");
}

DeviceInfo device_of(TableRow& row, Role role) {
  if (!row.has("device")) throw UsageError("the device is missing; name what made the figure");
  const std::string name = row.text("device");
  const std::optional<DeviceKind> stated = choice(row, "kind", DeviceKind::cpu, DeviceKind::gpu);
  DeviceInfo device{
      .id = name,
      .name = name,
      .kind = stated.value_or(role == Role::defender ? DeviceKind::cpu : kind_by_name(name)),
      .api = "imported"};
  const bool is_plain = lower_case(name).find(name_of(device.kind)) != std::string::npos;
  if (!stated && role == Role::attacker && !is_plain &&
      built_in_cards().match_name(device) == nullptr) {
    row.remarks.push_back(
        fmt::format("assumed that {} is a {}; a column \"kind\", with cpu or gpu, sets that",
                    in_quotes(name), device.kind == DeviceKind::cpu ? "CPU" : "GPU"));
  }
  return device;
}

std::uint64_t count_of(const TableRow& row, const std::string& key) {
  return row.has(key) ? parse_count(row.heading(key), row.setting(key), 1, max_u32) : 0;
}

Record import_row(TableRow& row, const ParamsPtr& params) {
  std::vector<std::string> notes = row.remarks;
  if (row.has("notes")) notes.insert(notes.begin(), row.text("notes"));
  if (!row.has("rate") && !row.has("latency")) {
    throw UsageError("an imported figure needs a rate or a latency; a plan is for run to measure");
  }
  const Role role = role_of(row);
  Record record{.params = params,
                .device = device_of(row, role),
                .role = role,
                .source = Source::imported,
                .cores = count_of(row, "cores"),
                .notes = notes,
                .imported_from = publisher_of(row)};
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
  const std::uint64_t threads = params->parallelism();
  record.cores = record.cores == 0 ? threads : std::min(record.cores, threads);
  figures.rate.median = 1 / figures.latency->median;
  figures.tuning.batch = 1;
  record.notes.emplace_back(
      "only the latency was given, so the rate is that of one hash at a time");
  return record;
}

}  // namespace

DeviceKind kind_by_name(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto has = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return std::ranges::any_of(
             std::array{"cpu", "pthread", "processor", "core(tm)", "xeon", "epyc", "ryzen"}, has)
             ? DeviceKind::cpu
             : DeviceKind::gpu;
}

void read_imports(TextReader& reader, Results& into, Remarks& remarks) {
  PointReader points(true);
  const auto on_row = [&](TableRow& row) {
    into.records.push_back(import_row(row, points.read(row)));
  };
  read_sheet(reader,
             {.wants = [](std::string_view) { return true; },
              .no_header = "expected records, a JSON object a line, or a table of imported figures "
                           "under a header such as scheme,memory,device,rate,source",
              .on_row = on_row},
             remarks);
}

}  // namespace gpubench
