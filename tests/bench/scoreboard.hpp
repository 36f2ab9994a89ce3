#pragma once

#include <string>

namespace gpubench::bench {

// Prints a Markdown table of targets, a row as soon as it is known.
class Scoreboard {
 public:
  Scoreboard();

  void at_least(const std::string& what, double figure, double target, const std::string& detail);
  void at_most(const std::string& what, double figure, double target, const std::string& detail);
  void unmeasured(const std::string& what, const std::string& why);

  // Prints the totals, and returns whether every target that was measured is met.
  [[nodiscard]] bool close() const;

 private:
  void judge(const std::string& what, double figure, const std::string& target, bool met,
             const std::string& detail);

  int met_ = 0;
  int missed_ = 0;
  int unmeasured_ = 0;
};

}  // namespace gpubench::bench
