#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "commands/advice/login_runner.hpp"

namespace gpubench::advice {

// Gives `choices` the trials that it needs to rank well, one a turn, so that several searches can
// share the machine's good and bad moments. Each plan is made afresh from the times so far, so a
// stall misleads it only until that set is timed again.
class Trials {
 public:
  // Both must outlive it.
  Trials(Choices& choices, LoginRunner& runner) : choices_(&choices), runner_(&runner) {}

  // It starts no trial that it expects to pass `seconds` in all, but for the very first.
  void allow(double seconds) { seconds_ = std::max(seconds, 1e-9); }
  void take_turn();

  [[nodiscard]] double share_spent() const { return spent_ / seconds_; }
  // It has no time for another trial.
  [[nodiscard]] bool is_over() const { return is_over_; }
  // More turns would only repeat sets that have been timed often enough.
  [[nodiscard]] bool is_settled() const { return is_settled_; }
  [[nodiscard]] std::uint64_t sets_tried() const { return tried_.size(); }
  // Time ended it before every size, sponge and count of lanes was seen.
  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }

 private:
  void plan();
  void plan_repeats(std::size_t wanted);
  [[nodiscard]] bool has_time(double seconds, double share = 1) const;
  [[nodiscard]] std::optional<Candidate> next_in_survey();
  [[nodiscard]] std::optional<Candidate> next_in_survey(std::size_t family,
                                                        const std::optional<Candidate>& optimum);
  [[nodiscard]] std::optional<Candidate> next_near_leaders();
  [[nodiscard]] std::optional<Candidate> next_near(const Candidate& leader, Forecast forecast);

  Choices* choices_;
  LoginRunner* runner_;
  double seconds_ = 0;
  double spent_ = 0;
  std::vector<Candidate> tried_;
  std::deque<Candidate> planned_;
  bool is_over_ = false;
  bool is_settled_ = false;
  bool is_cut_short_ = false;
};

}  // namespace gpubench::advice
