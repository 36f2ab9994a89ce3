#include "commands/tradeoff/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "commands/tradeoff/layout.hpp"
#include "core/arithmetic.hpp"

namespace gpubench::tradeoff {
namespace {

// A strategy is given up once it costs this many times the best of those before it.
constexpr double hopeless = 4;

// Steps that one strategy may spend on trying settings, and the most that it tries.
constexpr std::uint64_t least_allowance = 1U << 21U;
constexpr std::size_t most_attempts = 120;
// A strategy whose estimate is this many times the cap is only run to a part of the cap.
constexpr double unpromising = 30;
constexpr std::uint64_t unpromising_part = 8;

// How values are computed again, as in Policy.
struct Order {
  double cheap;
  bool early;
  double lookahead;
};

// Of the memory beyond the working blocks, the share that goes to checkpoints.
constexpr std::array kept_shares{1.0, 0.999, 0.99, 0.96, 0.9, 0.8, 0.65, 0.5, 0.35, 0.2};
constexpr std::array orders{Order{16, false, 0}, Order{0, true, 0.4},      Order{0, true, 0.2},
                            Order{0, false, 0},  Order{0, false, 0.5},     Order{0, true, 0.3},
                            Order{0, true, 0.1}, Order{0, true, 0.6},      Order{0, false, 1},
                            Order{64, false, 0}, Order{HUGE_VAL, false, 0}};

std::vector<Layout> layouts_of(const std::string& strategy) {
  if (strategy == every_kth || strategy == no_checkpoints) return {{}};
  if (strategy == greedy) return {{.greedy = true}};
  std::vector<Layout> layouts;
  if (strategy == ranking) {
    for (const double growth : {1.0, 2.0, 3.0}) layouts.push_back({0, growth});
    return layouts;
  }
  for (const double base : {0.5, 0.25, 0.125, 0.0625}) {
    for (const double growth : {0.0, 1.5, 3.0, 4.5}) layouts.push_back({base, growth});
  }
  return layouts;
}

bool applies(const std::string& strategy, const Graph& graph) {
  constexpr StepIndex most_greedy_steps = 1U << 17U;
  if (strategy == greedy)
    return graph.fixed_size() == graph.size() && graph.size() <= most_greedy_steps;
  // Only a setup that updates its earlier rows has a point at which it is done with some.
  return strategy != setup_checkpoints || graph.shape().writes > 1;
}

// Starts where the estimate points, then moves one setting at a time while that helps, then tries
// settings at random, for as long as the allowance of work lasts.
class Tuner {
 public:
  Tuner(std::span<const Graph> samples, const Limits& limits, std::uint64_t allowance,
        const std::string& strategy)
      : samples_(samples),
        graph_(samples.front()),
        limits_(limits),
        allowance_(allowance),
        room_(limits.bytes - graph_.working_bytes()),
        layouts_(layouts_of(strategy)),
        sizes_{strategy == no_checkpoints ? 1 : kept_shares.size(), orders.size(), layouts_.size()},
        best_{.strategy = strategy} {}

  Choice tune(bool thorough) {
    const double estimate = choose_start();
    // Some settings thrash, so many get a short try before one gets a long one.
    const std::uint64_t brief = std::min(limits_.steps, allowance_ / 32);
    if (brief >= 4 * std::uint64_t{graph_.size()}) {
      attempt(at_, brief);
      while (!has_best() && can_go_on(allowance_ / 2)) attempt(anywhere(), brief);
    }
    if (!has_best()) {
      const bool promising = thorough || estimate < unpromising * real(limits_.steps);
      const std::uint64_t part = std::max(limits_.steps / unpromising_part, allowance_ / 4);
      tried_.clear();
      attempts_ = 0;
      attempt(at_, promising ? limits_.steps : std::min(part, limits_.steps));
    }
    descend();
    while (has_best() && can_go_on(allowance_)) attempt(anywhere(), limits_.steps);
    return best_;
  }

 private:
  using Position = std::array<std::size_t, 3>;  // in kept_shares, orders and layouts_

  [[nodiscard]] bool has_best() const { return best_.ending == Ending::finished; }
  [[nodiscard]] bool can_go_on(std::uint64_t allowance) const {
    return spent_ < allowance && attempts_ < most_attempts;
  }
  Position anywhere() {
    return {random_() % sizes_[0], random_() % sizes_[1], random_() % sizes_[2]};
  }

  void descend() {
    for (std::optional<Position> before; has_best() && before != at_;) {
      before = at_;
      for (std::size_t axis = 0; axis < sizes_.size(); ++axis) {
        for (std::size_t i = 0; i < sizes_[axis] && can_go_on(allowance_); ++i) {
          Position position = at_;
          position[axis] = i;
          attempt(position, limits_.steps);
        }
      }
    }
  }

  // Returns the estimate there.
  double choose_start() {
    constexpr std::size_t usual_share = 3;
    const bool all_fixed = graph_.fixed_size() == graph_.size();
    if (sizes_[0] == 1) {
      at_[1] = all_fixed ? 1 : 2;
      return HUGE_VAL;
    }
    double estimate = HUGE_VAL;
    for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
      const std::optional<Fitted>& fitted = fitted_at({usual_share, 0, layout});
      if (!fitted || fitted->estimate >= estimate) continue;
      estimate = fitted->estimate;
      at_[2] = layout;
    }
    // Longer recomputations need more scratch.
    const double blocks = 2 * std::sqrt(std::min(estimate / graph_.size(), 2000.0));
    const double scratch = blocks * real(graph_.shape().block_bytes) / real(room_);
    while (at_[0] <= usual_share && 1 - kept_shares.at(at_[0]) < scratch) ++at_[0];
    while (at_[0] > usual_share && !fitted_at(at_)) --at_[0];
    spent_ = 0;
    return estimate;
  }

  const std::optional<Fitted>& fitted_at(const Position& position) {
    const auto [place, is_new] = fitted_.try_emplace({position[0], position[2]});
    std::optional<Fitted>& fitted = place->second;
    if (!is_new) return fitted;
    heed(limits_.stop);
    const auto bytes = static_cast<std::uint64_t>(kept_shares.at(position[0]) * real(room_));
    fitted = sizes_[0] == 1 ? Fitted{{.steps = graph_.size()}}
                            : fit(graph_, layouts_[position[2]], bytes);
    spent_ += fitted ? fitted->effort : 0;
    return fitted;
  }

  void attempt(const Position& position, std::uint64_t cap) {
    ++attempts_;
    const std::optional<Fitted>& fitted = fitted_at(position);
    if (!fitted || !tried_.insert(position).second) return;
    Policy policy = fitted->policy;
    const Order& order = orders.at(position[1]);
    policy.cheap = order.cheap;
    policy.early = order.early ? graph_.fixed_size() : 0;
    policy.lookahead = order.lookahead;

    const double count = real(samples_.size());
    const double bound = count * (has_best() ? best_.steps : real(cap));
    double steps = 0;
    for (const Graph& sample : samples_) {
      const auto own_cap = static_cast<std::uint64_t>(std::min(bound - steps, real(cap)));
      const Outcome outcome = simulate(sample, policy, {limits_.bytes, own_cap, limits_.stop});
      spent_ += outcome.steps + graph_.size();
      steps += real(outcome.steps);
      if (outcome.ending == Ending::finished) continue;
      if (!has_best()) best_ = {best_.strategy, policy, outcome.ending, real(outcome.steps)};
      return;
    }
    if (has_best() && steps / count >= best_.steps) return;
    best_ = {best_.strategy, policy, Ending::finished, steps / count};
    at_ = position;
  }

  std::span<const Graph> samples_;
  const Graph& graph_;
  Limits limits_;
  std::uint64_t allowance_;
  std::uint64_t room_;
  std::vector<Layout> layouts_;
  Position sizes_;
  Choice best_;
  Position at_{};
  std::uint64_t spent_ = 0;
  std::size_t attempts_ = 0;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a search must be repeatable
  std::map<std::pair<std::size_t, std::size_t>, std::optional<Fitted>> fitted_;
  std::set<Position> tried_;
};

}  // namespace

std::vector<std::string> strategy_names() {
  return {least_harm, greedy, setup_checkpoints, ranking, every_kth, no_checkpoints};
}

std::vector<Choice> search(std::span<const Graph> samples, const Limits& limits,
                           const std::string& only, bool thorough,
                           const std::optional<Choice>& known) {
  const Graph& graph = samples.front();
  if (limits.bytes >= graph.honest_bytes()) {
    return {{"keep-all", {.steps = graph.size()}, Ending::finished, real(graph.size())}};
  }
  std::vector<Choice> choices;
  Limits own = limits;
  const std::uint64_t allowance = std::max(least_allowance, thorough ? limits.steps / 2 : 0);
  for (const std::string& strategy : strategy_names()) {
    if (!applies(strategy, graph) || (!only.empty() && strategy != only)) continue;
    const Choice choice = strategy == least_harm
                              ? known.value_or(Choice{})
                              : Tuner(samples, own, allowance, strategy).tune(thorough);
    if (choice.steps == 0) continue;  // there is none, or its base does not fit
    choices.push_back(choice);
    if (choice.ending != Ending::finished) continue;
    own.steps = std::min(own.steps, static_cast<std::uint64_t>(hopeless * choice.steps));
  }
  std::ranges::stable_sort(choices, {}, [](const Choice& choice) {
    return std::pair(choice.ending != Ending::finished, choice.steps);
  });
  return choices;
}

}  // namespace gpubench::tradeoff
