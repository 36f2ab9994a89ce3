#include "tests/bench/scoreboard.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace gpubench::bench {

Scoreboard::Scoreboard() {
  fmt::print("| what | measured | target | verdict | from |\n| --- | --- | --- | --- | --- |\n");
}

void Scoreboard::at_least(const std::string& what, double figure, double target,
                          const std::string& detail) {
  judge(what, figure, fmt::format("≥ {:g}", target), figure >= target, detail);
}

void Scoreboard::at_most(const std::string& what, double figure, double target,
                         const std::string& detail) {
  judge(what, figure, fmt::format("≤ {:g}", target), figure <= target, detail);
}

void Scoreboard::unmeasured(const std::string& what, const std::string& why) {
  ++unmeasured_;
  fmt::print("| {} | | | unmeasured | {} |\n", what, why);
}

bool Scoreboard::close() const {
  fmt::print("\n{} met, {} missed, {} unmeasured\n", met_, missed_, unmeasured_);
  return missed_ == 0;
}

void Scoreboard::judge(const std::string& what, double figure, const std::string& target, bool met,
                       const std::string& detail) {
  ++(met ? met_ : missed_);
  fmt::print("| {} | {:.2f} | {} | {} | {} |\n", what, figure, target, met ? "met" : "**missed**",
             detail);
  std::fflush(stdout);
}

}  // namespace gpubench::bench
