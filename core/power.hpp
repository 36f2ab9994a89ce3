#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpubench {

struct PowerReading {
  double watts = 0;
  double core_megahertz = 0;
  double memory_megahertz = 0;
  std::vector<std::string> throttling{};  // why the clocks are held down
};

class PowerMeter {
 public:
  virtual ~PowerMeter() = default;
  [[nodiscard]] virtual std::optional<PowerReading> read() = 0;
};

}  // namespace gpubench
