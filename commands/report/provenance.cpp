// Where the records come from, and how far to trust them.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "commands/report/naming.hpp"
#include "commands/report/report.hpp"
#include "commands/report/tables.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

// The records of one trouble.
struct Tally {
  std::size_t records = 0;
  std::set<std::string> devices;
};

struct Trouble {
  std::string_view name;  // a status, or a flag
  std::string_view what;
};

// Other flags qualify one figure a little, and stand beside it in the tables.
constexpr std::array troubles{
    Trouble{"mismatch", "A wrong hash ended {}: trust nothing from there until verify passes."},
    Trouble{"error", "An error ended {}; the table of results says why."},
    Trouble{"busy-host",
            "The host was busy during {}, which may be too slow; repeat them on a quiet machine."},
    Trouble{"throttling",
            "The device slowed down or was throttled during {}; those figures may read slow."},
    Trouble{"above-ceiling",
            "The rate passes the modelled ceiling in {}, so there it is no bound."},
    Trouble{"far-below-ceiling", "The rate is far below the ceiling in {}; plan for the ceiling."}};

std::string build_of(const Provenance& provenance) {
  return fmt::format("{} ({})", shortened(provenance.version, 24),
                     shortened(provenance.commit, 24));
}

}  // namespace

std::vector<std::string> doubts(const Join& join, const Results& results) {
  std::set<std::string> builds;
  const auto note_build = [&](const Provenance& provenance) {
    if (!provenance.version.empty() || !provenance.commit.empty())
      builds.insert(build_of(provenance));
  };
  std::map<std::string, Tally, std::less<>> tallies;
  std::vector<std::string> too_fast;
  for (const ParameterSet& set : join.sets) {
    for (const Entry& entry : set.entries) {
      const auto count = [&](std::string_view name) {
        Tally& tally = tallies[std::string(name)];
        ++tally.records;
        tally.devices.insert(join.participants[entry.participant].label);
      };
      if (entry.record->failed()) count(name_of(entry.record->status));
      for (const Warning& warning : entry.record->warnings) count(warning.flag);
      if (entry.passed_ceiling) {
        too_fast.push_back(fmt::format("{} against {} for {} on {}", format_number(entry.rate()),
                                       format_number(*entry.passed_ceiling), set_label(*set.params),
                                       join.participants[entry.participant].label));
      }
      if (entry.record->source == Source::measured) note_build(entry.record->provenance);
    }
  }
  for (const TradeoffRecord& record : results.tradeoffs) note_build(record.provenance);

  std::vector<std::string> all = results.warnings;
  if (builds.size() > 1) {
    all.push_back(
        fmt::format("The records come from {} unlike builds, whose code may differ in speed: {}.",
                    builds.size(), listed({builds.begin(), builds.end()}, 4)));
  }
  if (!too_fast.empty()) {
    all.push_back(fmt::format(
        "A rate is above the modelled ceiling of its card: {}. Check its parameters, its unit and "
        "that it is of one card; if it is right, the ceiling is no bound there.",
        listed(too_fast, 4)));
  }
  for (const Trouble& trouble : troubles) {
    const auto found = tallies.find(trouble.name);
    if (found == tallies.end()) continue;
    const auto& [records, devices] = found->second;
    all.push_back(fmt::format(
        fmt::runtime(trouble.what),
        counted(records, "record") + " of " + listed({devices.begin(), devices.end()}, 4)));
  }
  return all;
}

Blocks hardware_section(const Join& join) {
  Table devices{
      {"device", "role", "source", "name", "memory", "driver, or where the figures come from"},
      "llllrw"};
  for (const Participant& participant : join.participants) {
    const Record& record = *participant.first;
    const std::string origin =
        record.source == Source::imported ? record.imported_from : record.device.driver;
    devices.rows.push_back({participant.label, std::string(name_of(record.role)),
                            source_cell(record), shortened(record.device.name, 60),
                            size_cell(record.device.memory_bytes),
                            origin.empty() ? absent : shortened(origin, 400)});
  }
  std::set<std::vector<std::string>> seen;
  Table hosts{{"host", "processor", "cores", "memory", "huge pages", "build", "system"}, "lwrrllw"};
  for (const ParameterSet& set : join.sets) {
    for (const Entry& entry : set.entries) {
      const auto& [version, commit, date, host] = entry.record->provenance;
      if (entry.record->source != Source::measured || host.name.empty()) continue;
      if (!seen.insert({host.name, host.processor(), host.os, host.huge_pages, version, commit,
                        host.compiler})
               .second)
        continue;
      hosts.rows.push_back(
          {shortened(host.name, 40), shortened(host.processor(), 120), count_cell(host.cores),
           size_cell(host.memory_bytes), shortened(host.huge_pages, 20),
           shortened(version + " " + commit, 40),
           shortened(host.os + (host.compiler.empty() ? "" : ", built with " + host.compiler),
                     160)});
    }
  }
  if (join.participants.empty()) return {};
  Blocks blocks{Heading{"Hardware"}};
  add_table(blocks, "Devices", "", std::move(devices));
  add_table(blocks, "Hosts", "", std::move(hosts));
  return blocks;
}

}  // namespace gpubench::report
