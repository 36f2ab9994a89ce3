#pragma once

#include <mutex>

#include "measure/records/files/record_file.hpp"
#include "measure/sweep/schedule.hpp"

namespace gpubench::sweep {

// Measures what the output file lacks, and appends each record as soon as it is made.
class Runner {
 public:
  struct Listener {
    // Told of the records that were in the file already, too.
    std::function<void(const Record&)> on_record = [](const Record&) {};
    std::function<void(const std::string&)> on_progress = [](const std::string&) {};
  };

  // `file` may be null, and must outlive the runner.
  Runner(SweepOptions options, RecordFile* file);

  [[nodiscard]] Outstanding outstanding(std::span<const Point> points) const;
  // A record for each device of each point, in their order.
  std::vector<Record> run(std::span<const Point> points, const Listener& listener);

 private:
  void run_together(const ParamsPtr& params, std::span<SweepDevice* const> devices,
                    Checkers& checkers, std::vector<Record>& into);
  void measure(const ParamsPtr& params, std::span<SweepDevice* const> devices, Checkers& checkers,
               std::span<std::optional<Record>> records);
  void save(const Record& record);

  SweepOptions options_;
  RecordFile* file_;
  EarlierRecords earlier_;
  const Listener* listener_ = nullptr;
  std::string bar_;
  std::uint64_t started_ = 0;
  std::uint64_t records_ = 0;
  std::mutex saving_;
};

}  // namespace gpubench::sweep
