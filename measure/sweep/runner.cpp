#include "measure/sweep/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "core/clock.hpp"
#include "core/units.hpp"
#include "measure/sweep/forecast.hpp"
#include "measure/sweep/hardware_lock.hpp"

namespace gpubench::sweep {

Runner::Runner(SweepOptions options, RecordFile* file) : options_(std::move(options)), file_(file) {
  if (file_ != nullptr) earlier_.add(file_->new_records());
}

Outstanding Runner::outstanding(std::span<const Point> points) const {
  Outstanding sum;
  for (const Point& point : points) sum += sweep::outstanding(point, earlier_, options_);
  return sum;
}

std::vector<Record> Runner::run(std::span<const Point> points, const Listener& listener) {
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
  std::vector<Record> records;
  Forecast forecast(all.seconds);
  for (std::size_t at = 0; at < points.size(); ++at) {
    bar_ = forecast.bar();
    const double start = wall_clock();
    const std::vector<SweepDevice*>& devices = points[at].devices;
    Checkers checkers;
    for (auto first = devices.begin(); first != devices.end();) {
      const std::span<SweepDevice* const> together = first_together({first, devices.end()});
      run_together(points[at].params, together, checkers, records);
      first += std::ssize(together);
    }
    forecast.finished(expected[at], wall_clock() - start);
  }
  return records;
}

void Runner::run_together(const ParamsPtr& params, std::span<SweepDevice* const> devices,
                          Checkers& checkers, std::vector<Record>& into) {
  started_ += devices.size();
  std::vector<std::optional<Record>> found(devices.size());
  const auto look_up = [&] {
    for (std::size_t at = 0; at < devices.size(); ++at) {
      if (found[at]) continue;
      if (const Record* record = options_.settled(earlier_, devices[at]->wanted(params)))
        listener_->on_record(found[at].emplace(*record));
    }
    return std::ranges::all_of(found, [](const auto& record) { return record.has_value(); });
  };
  if (!look_up()) {
    std::optional<HardwareLock> turn;
    if (file_ != nullptr) {
      std::vector<DeviceInfo> hardware;
      for (const SweepDevice* device : devices) hardware.push_back(device->chosen().info);
      turn.emplace(*file_, hardware, [&] {
        listener_->on_progress(bar_ +
                               "  waiting for another run that shares the file and the hardware");
      });
      earlier_.add(file_->new_records());
    }
    if (!look_up()) measure(params, devices, checkers, found);
  }
  for (std::optional<Record>& record : found) into.push_back(std::move(*record));
}

void Runner::measure(const ParamsPtr& params, std::span<SweepDevice* const> devices,
                     Checkers& checkers, std::span<std::optional<Record>> records) {
  const auto at_once = std::ranges::count_if(records, [](const auto& record) { return !record; });
  const auto measure_one = [&](std::size_t at) {
    SweepDevice& device = *devices[at];
    const std::string place = fmt::format("{}  [{}/{}] {}, {}", bar_, started_, records_,
                                          params->swept_text(), device.name());
    listener_->on_progress(place);
    Record& record =
        records[at].emplace(device.measure(params, checkers, [&](const std::string& step) {
          listener_->on_progress(place + ": " + step);
        }));
    if (options_.shard) record.shard = options_.shard->name();
    if (at_once > 1) {
      record.notes.push_back(fmt::format("{} cards of this host worked at once", at_once));
      // The process's CPU time is that of all of them.
      if (record.figures) record.figures->cpu_seconds_per_hash.reset();
    }
    save(record);
  };

  std::vector<std::future<void>> work;
  for (std::size_t at = 0; at < devices.size(); ++at) {
    if (records[at]) continue;
    work.push_back(
        std::async(at_once > 1 ? std::launch::async : std::launch::deferred, measure_one, at));
  }
  for (std::future<void>& one : work) one.get();
}

void Runner::save(const Record& record) {
  const std::scoped_lock lock(saving_);
  const Record* before =
      options_.force || !lacked_free_memory(record) ? nullptr : earlier_.find(record);
  const bool is_refused_again = before != nullptr && lacked_free_memory(*before);
  if (file_ != nullptr && !is_refused_again) file_->append(record);
  listener_->on_record(record);
}

}  // namespace gpubench::sweep
