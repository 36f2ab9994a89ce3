#pragma once

#include <cstdint>
#include <string>

#include "measure/records/record.hpp"

// How long work will take. It plans and informs, and is never a result.
namespace gpubench::sweep {

// Of one record, within a factor of a few. It knows nothing of this machine's speed.
double expected_seconds(const Record& wanted);
// Of a measured defender and attacker. It does not depend on the devices, which may differ from
// one node of a cluster to the next.
double nominal_seconds(const ParamsPtr& params, const Options& options);

// Progress through work of known expected time, corrected by the time that it really takes.
class Forecast {
 public:
  explicit Forecast(double expected_seconds) : expected_left_(expected_seconds) {}

  void finished(double expected_seconds, double real_seconds);
  [[nodiscard]] double seconds_left() const;
  // "[#####...............] about 3 min left"
  [[nodiscard]] std::string bar() const;

 private:
  double expected_left_;
  double expected_done_ = 0;
  double really_taken_ = 0;
};

// "40 s", "12 min" or "3.5 h": no more digits than a forecast deserves.
std::string roughly(double seconds);

}  // namespace gpubench::sweep
