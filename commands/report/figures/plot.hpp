#pragma once

#include <functional>
#include <map>
#include <set>

#include "commands/report/figures/lines.hpp"

namespace gpubench::report {

// One figure in the making: it gives some lines their axis, labels and colours.
class Plot {
 public:
  struct Reading {
    double value = 0;
    double spread = 0;  // as a share of it
  };
  using Value = std::function<std::optional<Reading>(const ParameterSet&, const Entry&)>;
  using Scaling = std::function<std::optional<Reading>(const ParameterSet&, Reading rate)>;

  // The outline and the lines must outlive it.
  Plot(const Outline& outline, const Panel& lines, std::string name, const std::string& what,
       Axis y);

  // Adds a series, unless `value` gives nothing for every entry of the participant on the line.
  bool add(const Line& line, std::size_t participant, const std::string& suffix, const Value& value,
           bool is_ceiling = false);
  // Each attacker's rate, and its ceiling, as `scale` makes of them. Unless a line for each was
  // asked for, only the first few attackers are drawn.
  void add_attackers(std::span<const std::size_t> attackers, const std::string& suffix,
                     const Scaling& scale);
  std::vector<Series>& series() { return figure_.series; }
  Figure finish(const std::string& caption);

 private:
  [[nodiscard]] bool is_shared(const Held& held) const;
  // What tells it from the other lines.
  [[nodiscard]] std::string label_of(const Line& line) const;
  [[nodiscard]] double place_of(const Params& params, const std::string& key) const;

  const Outline* outline_;
  const Panel* lines_;
  Figure figure_;
  bool one_scheme_;
  std::size_t attackers_left_out_ = 0;
  std::vector<std::string> fixed_;
  std::set<std::string> devices_;
  std::vector<std::size_t> colours_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> turns_;
};

}  // namespace gpubench::report
