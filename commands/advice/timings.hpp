#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace gpubench::advice {

// Between two sizes that were tried, `at_best` takes the faster one's speed to hold up to a cliff.
enum class Forecast : std::uint8_t { likely, at_best };

// The trials of one family, and what they predict. Time is taken to be linear in the passes.
// Nothing is assumed across sizes: a prediction rests only on the nearest size tried on either
// side.
//
// Sets are compared by their fastest times, which neither a stall nor a slow spell can move. How
// much slower a usual login is comes from all the trials together, with the stalls left out.
class Timings {
 public:
  void add(std::uint64_t bytes, double passes, double seconds);

  [[nodiscard]] bool empty() const { return seconds_.empty(); }
  [[nodiscard]] std::size_t times_at(std::uint64_t bytes, double passes) const;
  // How many different passes were tried at this size.
  [[nodiscard]] std::size_t sets_at(std::uint64_t bytes) const;
  // Whether a trial at this size had nearly these passes.
  [[nodiscard]] bool covers(std::uint64_t bytes, double passes) const;

  // The sizes that a prediction rests on, which may be the same. This and the rest need a trial.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> neighbours(std::uint64_t bytes) const;
  // The ratio of their times for a byte, the greater over the less.
  [[nodiscard]] double step(std::uint64_t bytes, double passes) const;
  [[nodiscard]] double seconds(std::uint64_t bytes, double passes, Forecast forecast) const;

 private:
  [[nodiscard]] double seconds_a_byte(std::uint64_t tried_bytes, double passes) const;

  double slowdown_ = 1;
  std::map<std::pair<std::uint64_t, double>, std::vector<double>> samples_;
  std::map<std::uint64_t, std::map<double, double>> seconds_;  // the fastest, by bytes and passes
};

}  // namespace gpubench::advice
