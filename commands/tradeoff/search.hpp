#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "schemes/pebbling/attack.hpp"

namespace gpubench::tradeoff {

// The best policy that was found for one strategy.
struct Choice {
  std::string strategy;
  Policy policy{};
  Ending ending = Ending::over_work;
  double steps = 0;  // the mean over the samples; or where it was stopped
};

inline constexpr const char* least_harm = "least-harm";  // it has no settings to tune
inline constexpr const char* greedy = "greedy";
inline constexpr const char* setup_checkpoints = "setup-checkpoints";
inline constexpr const char* ranking = "ranking";
inline constexpr const char* every_kth = "every-kth";
inline constexpr const char* no_checkpoints = "no-checkpoints";
std::vector<std::string> strategy_names();

// Tunes each strategy, or `only` that one, on graphs of inputs that are not the one attacked.
// Those that do not apply are left out, and the cheapest is first, among them the `known` one. A
// thorough search tries more settings, and runs every strategy to the cap.
std::vector<Choice> search(std::span<const Graph> samples, const Limits& limits,
                           const std::string& only, bool thorough,
                           const std::optional<Choice>& known = {});

}  // namespace gpubench::tradeoff
