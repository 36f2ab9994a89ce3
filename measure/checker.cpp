#include "measure/checker.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpubench {

Input make_input(std::uint64_t seed, std::uint64_t serial) {
  // The salt differs too, so that a device that takes another slot's salt is caught.
  const std::uint64_t salt = seed * 0x9e3779b97f4a7c15 + serial;
  return {.password = to_bytes(fmt::format("p{:07x}", serial)),
          .salt = to_bytes(fmt::format("{:016x}", salt))};
}

std::vector<TrustedHash> Checker::answers(const ParamsPtr& params, std::uint64_t seed,
                                          double budget, std::uint64_t least) {
  const std::scoped_lock lock(mutex_);
  least = std::clamp<std::uint64_t>(least, 1, most_answers);
  std::vector<TrustedHash>& answers = known_[{params->describe(), seed}];
  if (answers.size() >= least) return answers;

  const double deadline = clock_() + budget;
  const auto hasher = trusted_->prepare(
      params, {.tuning = {.batch = least - answers.size()}, .workload = Workload::warm_login});
  const std::uint64_t at_once = std::min(hasher->setup().tuning.batch, hasher->setup().max_inputs);
  double last_seconds = 0;
  while (answers.size() < least ||
         (answers.size() < most_answers && clock_() + last_seconds < deadline)) {
    const double start = clock_();
    std::vector<Input> inputs(std::min(at_once, most_answers - answers.size()));
    for (std::size_t i = 0; i < inputs.size(); ++i)
      inputs[i] = make_input(seed, answers.size() + i);
    std::vector<Bytes> hashes = hasher->hash(inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      answers.push_back({.input = std::move(inputs[i]), .hash = std::move(hashes.at(i))});
    }
    last_seconds = clock_() - start;
  }
  return answers;
}

}  // namespace gpubench
