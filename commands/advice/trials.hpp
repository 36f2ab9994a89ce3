#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "commands/advice/choices.hpp"
#include "core/clock.hpp"

namespace gpubench::advice {

// Times one login on each core, and returns their median.
using Trial = std::function<double(const Candidate&)>;

// Gives `choices` the trials that it needs to rank well, one a turn, so that several searches can
// share the machine's good and bad moments. Each plan is made afresh from the times so far, so a
// stall misleads it only until that set is timed again.
class Trials {
 public:
  // It starts no trial that it expects to pass `seconds` in all, but for the very first. `choices`
  // must outlive it. `checking_logins` tells the time of a trusted answer, in logins.
  Trials(Choices& choices, Trial trial, std::function<double()> checking_logins, Clock clock,
         double seconds)
      : choices_(&choices),
        trial_(std::move(trial)),
        checking_logins_(std::move(checking_logins)),
        clock_(std::move(clock)),
        seconds_(seconds) {}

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
  [[nodiscard]] std::optional<Candidate> next_near(const Candidate& leader, bool is_likely);

  Choices* choices_;
  Trial trial_;
  std::function<double()> checking_logins_;
  Clock clock_;
  double seconds_;
  double spent_ = 0;
  std::vector<Candidate> tried_;
  std::deque<Candidate> planned_;
  bool is_over_ = false;
  bool is_settled_ = false;
  bool is_cut_short_ = false;
};

}  // namespace gpubench::advice
