#include "advice/choices.hpp"

#include <algorithm>
#include <bit>

#include "core/units.hpp"
#include "measure/duration_guard.hpp"

namespace gpubench::advice {
namespace {

// Aiming at the very limit would miss it every other time.
constexpr double aim = 0.93;
// The least of OWASP's sizes. Under it, passes can lower a GPU's ceiling as well as memory does,
// but the hash then fits a cache that a real server shares, and that other hardware has more of.
constexpr std::uint64_t least_memory_for_passes = 7 * MiB;

std::uint64_t limit_of(std::uint64_t given) { return given != 0 ? given : unlimited; }

}  // namespace

std::uint64_t Choices::Branch::most_t(const Size& size) const {
  const bool is_small = size.bytes < std::min(least_memory_for_passes, sizes.back().bytes * 7 / 8);
  return is_small ? family.least_t() : family.most_t();
}

Choices::Choices(const std::vector<Family>& families, const Server& server, const Reach& reach,
                 Attacker& attacker)
    : server_(&server), reach_(reach), attacker_(&attacker) {
  const Budget& budget = server.budget();
  const std::uint64_t total = limit_of(budget.total_memory_bytes);
  for (const Family& family : families) {
    const std::uint64_t here =
        total <= reach.memory_bytes ? total : reach.memory_bytes / local_slots(family.lanes(), 1);
    const std::uint64_t most =
        std::min({limit_of(budget.memory_bytes), total, here, max_size_bytes});
    std::vector<Size> sizes = family.sizes(most);
    std::erase_if(sizes, [&](const Size& size) { return size.bytes > most; });
    branches_.push_back({.family = family,
                         .sizes = std::move(sizes),
                         .host_bound = most < std::min(limit_of(budget.memory_bytes), total)});
  }
}

std::uint64_t Choices::local_slots(std::uint64_t lanes, std::uint64_t bytes) const {
  return std::max<std::uint64_t>(std::min(server_->slots(lanes, bytes), reach_.cores / lanes), 1);
}

void Choices::add_trial(const Candidate& candidate, double seconds) {
  Branch& branch = branches_[candidate.family];
  branch.timings.add(candidate.size.bytes, branch.family.passes(candidate.t), seconds);
}

void Choices::calibrate(const Candidate& candidate, std::vector<double> hash_seconds) {
  const double predicted = at(candidate.family, candidate.size, candidate.t).seconds;
  for (double& seconds : hash_seconds) seconds /= predicted;
  Calibration& calibration = calibrations_[candidate.cores];
  calibration.scatter = std::move(hash_seconds);
  calibration.headroom.clear();
}

void Choices::step_down(const Candidate& candidate, double share) {
  calibrations_[candidate.cores].longest = share * candidate.seconds;
}

double Choices::allowance(std::size_t family, const Size& size) {
  const std::uint64_t lanes = branches_[family].family.lanes();
  std::uint64_t slots = server_->slots(lanes, size.bytes);
  // Each count costs a simulation, so large ones are rounded down, by 3% at most.
  slots -= slots % std::max<std::uint64_t>(std::bit_floor(slots) / 32, 1);
  Calibration& calibration = calibrations_[server_->cores_for(lanes)];
  const auto [headroom, is_new] = calibration.headroom.try_emplace(slots);
  if (is_new) headroom->second = server_->headroom(calibration.scatter, slots);
  return std::min(aim * headroom->second, calibration.longest);
}

Candidate Choices::at(std::size_t family, const Size& size, std::uint64_t t, Outlook outlook) {
  const Branch& branch = branches_[family];
  Candidate candidate{.family = family,
                      .size = size,
                      .t = t,
                      .params = branch.family.at(size, t),
                      .cores = server_->cores_for(branch.family.lanes())};
  const double passes = branch.family.passes(t);
  if (branch.timings.sizes().empty()) {
    candidate.seconds = rough_cpu_seconds(*candidate.params) / real(candidate.cores);
  } else {
    candidate.seconds = outlook == Outlook::likely ? branch.timings.likely(size.bytes, passes)
                                                   : branch.timings.at_best(size.bytes, passes);
  }
  candidate.score = is_reverse() ? candidate.seconds * real(candidate.cores)
                                 : attacker_->ceiling(*candidate.params).hashes_per_second;
  return candidate;
}

std::optional<std::uint64_t> Choices::sufficient_t(const Branch& branch, const Size& size) {
  const Family& family = branch.family;
  if (!is_reverse()) return family.least_t();
  const auto [t, is_new] = sufficient_.try_emplace({&branch, size.mcost});
  if (is_new) {
    t->second = first_where(family.least_t(), branch.most_t(size), [&](std::uint64_t tried) {
      return attacker_->ceiling(*family.at(size, tried)).hashes_per_second <
             server_->budget().attacker_below;
    });
  }
  if (t->second > branch.most_t(size)) return {};
  return family.rounded(t->second, true);
}

std::optional<Candidate> Choices::fitted(std::size_t family, const Size& size, Outlook outlook) {
  const Branch& branch = branches_[family];
  const double longest = allowance(family, size);
  const auto is_too_slow = [&](std::uint64_t t) {
    const double passes = branch.family.passes(t);
    return (outlook == Outlook::likely ? branch.timings.likely(size.bytes, passes)
                                       : branch.timings.at_best(size.bytes, passes)) > longest;
  };
  const auto least = sufficient_t(branch, size);
  if (!least || is_too_slow(*least)) return {};
  const std::uint64_t t =
      is_reverse()
          ? *least
          : branch.family.rounded(first_where(*least, branch.most_t(size), is_too_slow) - 1, false);
  return at(family, size, t, outlook);
}

// Fewer cores leave more for the rest of the server. Then the capacity bound is the inverse of
// memory times serial time, which is what hardware with bandwidth to spare must still pay.
bool Choices::wins_tie(const Candidate& one, const Candidate& other) {
  const auto key = [&](const Candidate& candidate) {
    return std::tuple(
        candidate.cores,
        is_reverse() ? real(candidate.size.bytes) : attacker_->ceiling(*candidate.params).capacity,
        candidate.score);
  };
  return key(one) < key(other);
}

std::optional<Candidate> Choices::best(const Filter& wanted) {
  std::vector<Candidate> fitting;
  for (std::size_t family = 0; family < branches_.size(); ++family) {
    if (branches_[family].timings.sizes().empty()) continue;
    for (const Size& size : branches_[family].sizes) {
      const auto candidate = fitted(family, size);
      if (candidate && (!wanted || wanted(*candidate))) fitting.push_back(*candidate);
    }
  }
  if (fitting.empty()) return {};
  const double tied = tie_factor * std::ranges::min(fitting, {}, &Candidate::score).score;
  std::erase_if(fitting, [&](const Candidate& candidate) { return candidate.score > tied; });
  return std::ranges::min(fitting,
                          [&](const auto& one, const auto& other) { return wins_tie(one, other); });
}

std::optional<Candidate> Choices::lightest(std::optional<std::size_t> only_family) {
  const bool cores_count = server_->budget().logins_per_second > 0;
  // A measured time comes before a guess.
  const auto key = [&](const Candidate& candidate) {
    return std::pair(branches_[candidate.family].timings.sizes().empty(),
                     candidate.seconds * (cores_count ? real(candidate.cores) : 1));
  };
  std::optional<Candidate> found;
  for (std::size_t family = 0; family < branches_.size(); ++family) {
    if (only_family && family != *only_family) continue;
    for (const Size& size : branches_[family].sizes) {
      const auto t = sufficient_t(branches_[family], size);
      if (!t) continue;
      const Candidate candidate = at(family, size, *t);
      if (!found || key(candidate) < key(*found)) found = candidate;
      if (*t == branches_[family].family.least_t()) break;  // more memory only costs more
    }
  }
  return found;
}

}  // namespace gpubench::advice
