#include "measure/records/files/hashcat.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include "formats/input/cells.hpp"
#include "measure/records/files/hashcat_modes.hpp"
#include "measure/records/files/imports.hpp"

namespace gpubench {
namespace {

// std::regex recurses on every character, and no line that counts is as long.
constexpr std::size_t longest_line = 400;
// Before the first line of a benchmark. They are held in memory.
constexpr std::size_t most_opening_bytes = 4 * MiB;

struct Patterns {
  std::regex banner{R"(hashcat \((\S+)\) starting.*)"};
  std::regex device{R"(\* Device #(\d{1,4}): (.+), \d+/(\d{1,9}) MB.*, (\d{1,4})MCU)"};
  std::regex mode{R"((?:\* Hash-Mode|Hashmode:) (\d{1,9})\b(.*))"};
  std::regex cost{R"(.*\[(.*)\]|.*\((Iterations.*)\))"};
  std::regex speed{R"(Speed\.(?:Dev\.)?#(\d{1,4})\.*: +(\d{1,15}(?:\.\d)?) ([kMGT]?)H/s(?: .*)?)"};
  std::regex machine_readable{R"(\d+:\d+:-?\d+:-?\d+:[\d.]+:\d+)"};
  std::regex colour{"\x1b\\[[0-9;]*m"};
};

const Patterns& patterns() {
  static const Patterns all;
  return all;
}

std::string plain(const Line& line) {
  return with_plain_spaces(
      std::regex_replace(line.text.substr(0, longest_line), patterns().colour, ""));
}

class Benchmark {
 public:
  explicit Benchmark(Remarks& remarks) : remarks_(remarks) {}

  void read(const std::string& text, std::uint64_t line) {
    std::smatch parts;
    const auto is = [&](const std::regex& pattern) {
      return std::regex_match(text, parts, pattern);
    };
    if (is(patterns().banner)) {
      version_ = parts[1];
      devices_.clear();
      heading_.reset();
    } else if (is(patterns().device)) {
      add_device(parts);
    } else if (is(patterns().mode)) {
      begin_mode(std::stoull(parts[1]), parts[2], line);
    } else if (is(patterns().speed)) {
      add_speed(parts, line);
    } else if (text.starts_with("Session...")) {
      heading_.reset();  // an attack's status, on parameters of its own
    } else if (text.starts_with("Speed.") && text.find("#*") == std::string::npos) {
      throw UsageError(in_quotes(text) + " is not a speed as hashcat prints it");
    } else if (is(patterns().machine_readable)) {
      throw UsageError(
          "this names neither hashcat's version nor the device; run hashcat -b without "
          "--machine-readable");
    }
  }

  void finish(Results& into) {
    if (other_modes_ != 0) {
      remarks_.add(0, fmt::format("passed over {} of hashcat's modes, which time no scheme of ours "
                                  "on parameters that this program knows",
                                  other_modes_));
    }
    std::ranges::move(records_, std::back_inserter(into.records));
  }

 private:
  struct Heading {
    std::uint64_t mode = 0;
    ParamsPtr params{};
    std::set<int> timed{};  // devices
  };

  void add_device(const std::smatch& parts) {
    const std::string name = parts[2];
    devices_[std::stoi(parts[1])] = {.id = name,
                                     .name = name,
                                     .kind = kind_by_name(name),
                                     .api = "imported",
                                     .memory_bytes = std::stoull(parts[3]) * MiB,
                                     .compute_units = std::stoull(parts[4])};
  }

  void begin_mode(std::uint64_t mode, const std::string& rest, std::uint64_t line) {
    std::smatch cost;
    std::regex_match(rest, cost, patterns().cost);
    const auto [params, doubt] = hashcat_mode(mode, version_, cost.str(1) + cost.str(2));
    if (!doubt.empty()) remarks_.add(line, fmt::format("refused mode {}: {}", mode, doubt));
    if (!params && doubt.empty()) ++other_modes_;
    heading_ = {.mode = mode, .params = params};
  }

  void add_speed(const std::smatch& parts, std::uint64_t line) {
    const int number = std::stoi(parts[1]);
    // A second speed of one device shows that a heading was lost, or not understood.
    if (!heading_ || !heading_->timed.insert(number).second) {
      throw UsageError(
          "this speed has no Hash-Mode line of its own, so its parameters are unknown; give the "
          "whole text of hashcat -b");
    }
    if (!heading_->params) return;
    const auto device = devices_.find(number);
    if (device == devices_.end()) {
      throw UsageError(fmt::format(
          "no line above names device #{} with its memory; give the whole text of hashcat -b",
          number));
    }
    const std::size_t thousands = std::string_view("kMGT").find(parts.str(3)) + parts.str(3).size();
    const double rate = std::stod(parts[2]) * std::pow(1000, thousands);
    if (rate == 0) {
      remarks_.add(line, "passed over a speed of 0");
      return;
    }
    keep_if_fastest({.params = heading_->params,
                     .device = device->second,
                     .source = Source::imported,
                     .figures = Figures{.rate = {.median = rate}},
                     .notes = {fmt::format("mode {}, device #{}", heading_->mode, number)},
                     .imported_from =
                         version_.empty() ? "hashcat -b" : fmt::format("hashcat {} -b", version_)});
  }

  // A report would let the last of like records stand, though it may be the slowest.
  void keep_if_fastest(Record record) {
    const auto like = std::ranges::find_if(records_, [&](const Record& other) {
      return other.device.name == record.device.name &&
             other.imported_from == record.imported_from &&
             other.params->describe() == record.params->describe();
    });
    if (like == records_.end()) {
      records_.push_back(std::move(record));
      return;
    }
    if (like->figures->rate.median < record.figures->rate.median) *like = std::move(record);
    like->notes.resize(1);
    like->notes.emplace_back("the fastest of several on these parameters");
  }

  Remarks& remarks_;
  std::string version_;
  std::map<int, DeviceInfo> devices_;
  std::optional<Heading> heading_;
  std::uint64_t other_modes_ = 0;
  std::vector<Record> records_;
};

}  // namespace

bool holds_hashcat_benchmark(TextReader& reader) {
  std::size_t bytes = 0;
  for (std::size_t ahead = 0; bytes < most_opening_bytes && reader.peek(ahead) != nullptr;
       ++ahead) {
    const Line& line = *reader.peek(ahead);
    bytes += sizeof(Line) + line.text.size();
    if (line.text.find_first_of(":*") == std::string::npos) continue;
    const std::string text = plain(line);
    for (const std::regex* pattern :
         {&patterns().device, &patterns().mode, &patterns().speed, &patterns().machine_readable}) {
      if (std::regex_match(text, *pattern)) return true;
    }
  }
  return false;
}

void read_hashcat_benchmark(TextReader& reader, Results& into, Remarks& remarks) {
  Benchmark benchmark(remarks);
  while (const std::optional<Line> line = reader.next()) {
    reader.at(line->number, [&] { benchmark.read(plain(*line), line->number); });
  }
  benchmark.finish(into);
}

}  // namespace gpubench
