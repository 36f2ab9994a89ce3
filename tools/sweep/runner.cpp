#include "tools/sweep/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "core/clock.hpp"
#include "core/units.hpp"
#include "tools/sweep/forecast.hpp"
#include "tools/sweep/turn.hpp"

namespace gpubench::sweep {

using eval::Record;

Runner::Runner(Conduct conduct) : conduct_(std::move(conduct)), ledger_(conduct_.empty_ledger()) {
  if (!conduct_.output) return;
  ledger_.add(file_.emplace(*conduct_.output).new_records());
  say_when_interrupted("the finished records are saved; the same command goes on from here");
}

Outstanding Runner::outstanding(std::span<const Point> points) const {
  Outstanding sum;
  for (const Point& point : points) sum += sweep::outstanding(point, ledger_, conduct_);
  return sum;
}

void Runner::run(std::span<const Point> points, const Listener& listener) {
  std::vector<double> expected;
  Outstanding all;
  for (const Point& point : points) {
    const Outstanding own = outstanding({&point, 1});
    expected.push_back(own.seconds);
    all += own;
  }
  listener_ = &listener;
  records_ = all.records + all.settled;
  started_ = 0;
  progress_.emplace();
  Forecast forecast(all.seconds);
  for (std::size_t at = 0; at < points.size(); ++at) {
    bar_ = forecast.bar();
    const double start = wall_clock();
    listener.on_point(run_point(points[at]));
    forecast.finished(expected[at], wall_clock() - start);
  }
  progress_.reset();
}

std::vector<Record> Runner::run_point(const Point& point) {
  Checkers checkers;
  std::vector<Record> records;
  const auto alone = [](const Station* station) { return !station->entrant().works_with_others; };
  for (auto first = point.stations.begin(); first != point.stations.end();) {
    const auto last = alone(*first) ? first + 1 : std::find_if(first, point.stations.end(), alone);
    std::ranges::move(run_together(point.params, {first, last}, checkers),
                      std::back_inserter(records));
    first = last;
  }
  return records;
}

std::optional<Record> Runner::settled(const Record& wanted) const {
  const Record* earlier = conduct_.settled(ledger_, wanted);
  if (earlier == nullptr || lacked_free_memory(*earlier)) return {};
  return *earlier;
}

std::vector<Record> Runner::run_together(const ParamsPtr& params,
                                         std::span<Station* const> stations, Checkers& checkers) {
  started_ += stations.size();
  std::vector<std::optional<Record>> found(stations.size());
  const auto look_up = [&] {
    for (std::size_t at = 0; at < stations.size(); ++at) {
      if (found[at]) continue;
      found[at] = settled(stations[at]->wanted(params));
      if (found[at]) listener_->on_record(*found[at]);
    }
    return std::ranges::all_of(found, [](const auto& record) { return record.has_value(); });
  };
  if (!look_up()) {
    std::optional<Turn> turn;
    if (file_) {
      std::vector<DeviceInfo> devices;
      for (const Station* station : stations) devices.push_back(station->entrant().info);
      turn.emplace(*file_, devices, [&] {
        progress_->show(bar_ + "  waiting for another run that shares the file and the hardware");
      });
      ledger_.add(file_->new_records());
    }
    if (!look_up()) measure(params, stations, checkers, found);
  }
  std::vector<Record> records;
  for (std::optional<Record>& record : found) records.push_back(std::move(*record));
  return records;
}

void Runner::measure(const ParamsPtr& params, std::span<Station* const> stations,
                     Checkers& checkers, std::span<std::optional<Record>> records) {
  const auto at_once = std::ranges::count_if(records, [](const auto& record) { return !record; });
  const auto measure_one = [&](std::size_t at) {
    Station& station = *stations[at];
    const std::string place = fmt::format("{}  [{}/{}] {}, {}", bar_, started_, records_,
                                          format_size(params->memory_bytes()), station.name());
    progress_->show(place);
    Record& record = records[at].emplace(station.measure(
        params, checkers, [&](const std::string& step) { progress_->show(place + ": " + step); }));
    if (conduct_.shard) record.shard = conduct_.shard->name();
    if (at_once > 1) {
      record.notes.push_back(fmt::format("{} cards of this host worked at once", at_once));
      // The process's CPU time is that of all of them.
      if (record.figures) record.figures->cpu_seconds_per_hash.reset();
    }
    save(record, station);
  };

  std::vector<std::future<void>> work;
  for (std::size_t at = 0; at < stations.size(); ++at) {
    if (records[at]) continue;
    work.push_back(
        std::async(at_once > 1 ? std::launch::async : std::launch::deferred, measure_one, at));
  }
  for (std::future<void>& one : work) one.get();
}

void Runner::save(const Record& record, const Station& station) {
  const std::scoped_lock lock(saving_);
  const Record* earlier = conduct_.settled(ledger_, record);
  const bool is_refused_again =
      earlier != nullptr && lacked_free_memory(*earlier) && lacked_free_memory(record);
  if (file_ && !is_refused_again) file_->append(record);
  listener_->on_record(record);

  const auto where =
      fmt::format("{} at {}", station.name(), format_size(record.params->memory_bytes()));
  for (const auto& warning : record.warnings) say("warning", where + ": " + warning.message);
  if (record.failed()) say(eval::name_of(record.status), where + ": " + record.reason);
  failed_ = failed_ || record.failed();
}

}  // namespace gpubench::sweep
