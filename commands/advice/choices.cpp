#include "commands/advice/choices.hpp"

#include <algorithm>

#include "core/units.hpp"
#include "measure/duration_guard.hpp"

namespace gpubench::advice {
namespace {

// The least of OWASP's sizes. Under it, passes can lower a GPU's ceiling as well as memory does,
// but the hash then fits a cache that a real server shares, and that other hardware has more of.
constexpr std::uint64_t least_memory_for_passes = 7 * MiB;

std::uint64_t limit_of(std::uint64_t given) { return given != 0 ? given : unlimited; }

}  // namespace

bool Floor::holds(const Params& params, const Budget& budget, Attacker& attacker) const {
  const auto ceiling = [&](const Params& any) { return attacker.ceiling(any).hashes_per_second; };
  return policy.is_matched_by(params, ceiling) &&
         (budget.attacker_below == 0 || ceiling(params) < budget.attacker_below);
}

std::uint64_t Choices::Branch::most_t(const Size& size) const {
  const bool is_small = size.bytes < std::min(least_memory_for_passes, sizes.back().bytes * 7 / 8);
  return is_small ? family.least_t() : family.most_t();
}

Choices::Choices(const std::vector<Family>& families, const Server& server, const HostLimits& host,
                 Floor floor, Attacker& attacker)
    : server_(&server), host_(host), floor_(std::move(floor)), attacker_(&attacker) {
  const Budget& budget = server.budget();
  const std::uint64_t total = limit_of(budget.total_memory_bytes);
  for (const Family& family : families) {
    const std::uint64_t here =
        total <= host.memory_bytes ? total : host.memory_bytes / local_slots(family.lanes(), 1);
    const std::uint64_t most =
        std::min({limit_of(budget.memory_bytes), total, here, max_size_bytes});
    std::vector<Size> sizes = family.sizes(budget.least_memory_bytes, most);
    if (floor_.today) {
      const Size same =
          family.sizes(floor_.today->memory_bytes(), floor_.today->memory_bytes()).front();
      const auto place = std::ranges::lower_bound(sizes, same.bytes, {}, &Size::bytes);
      if (place == sizes.end() || place->bytes != same.bytes) sizes.insert(place, same);
    }
    std::erase_if(sizes, [&](const Size& size) {
      return size.bytes < budget.least_memory_bytes || size.bytes > most;
    });
    branches_.push_back({.family = family,
                         .sizes = std::move(sizes),
                         .host_bound = most < std::min(limit_of(budget.memory_bytes), total)});
  }
}

std::uint64_t Choices::local_slots(std::uint64_t lanes, std::uint64_t bytes) const {
  return std::max<std::uint64_t>(std::min(server_->slots(lanes, bytes), host_.cores / lanes), 1);
}

void Choices::add_trial(const Candidate& candidate, double seconds) {
  Branch& branch = branches_[candidate.family];
  branch.timings.add(candidate.size.bytes, branch.family.passes(candidate.t), seconds);
}

void Choices::step_down(const Candidate& candidate, double share) {
  // With one pass, much of the time is the system's, in handing out pages. Its stalls grow with the
  // size, and so say little about more passes over much less memory.
  const bool is_of_its_size = candidate.t == branches_[candidate.family].family.least_t();
  allowed_shares_.emplace_back(
      is_of_its_size ? candidate.size.bytes / 3 * 2 : 0,
      share * candidate.seconds / allowance(candidate.family, candidate.size));
}

bool Choices::drop_family(std::size_t family) {
  branches_[family].sizes.clear();
  return lightest().has_value();
}

double Choices::allowance(std::size_t family, const Size& size) const {
  return server_->allowance(server_->slots(branches_[family].family.lanes(), size.bytes));
}

Candidate Choices::at(std::size_t family, const Size& size, std::uint64_t t, Forecast forecast) {
  const Branch& branch = branches_[family];
  Candidate candidate{.family = family,
                      .size = size,
                      .t = t,
                      .params = branch.family.at(size, t),
                      .cores = server_->cores_for(branch.family.lanes())};
  candidate.seconds = branch.timings.empty()
                          ? rough_cpu_seconds(*candidate.params) / real(candidate.cores)
                          : branch.seconds(size, t, forecast);
  candidate.score = is_reverse() ? candidate.seconds * real(candidate.cores)
                                 : attacker_->ceiling(*candidate.params).hashes_per_second;
  candidate.area = real(size.bytes) * candidate.params->cost().steps / real(branch.family.lanes());
  return candidate;
}

std::optional<Candidate> Choices::find(const Params& params) {
  const std::uint64_t t = params.count(params.scheme().time.key).value_or(0);
  for (std::size_t family = 0; family < branches_.size(); ++family) {
    const std::vector<Size>& sizes = branches_[family].sizes;
    const auto size = std::ranges::find(sizes, params.memory_bytes(), &Size::bytes);
    if (size != sizes.end() &&
        branches_[family].family.at(*size, t)->describe() == params.describe())
      return at(family, *size, t);
  }
  return {};
}

std::optional<std::uint64_t> Choices::sufficient_t(const Branch& branch, const Size& size) {
  const Family& family = branch.family;
  const auto [t, is_new] = sufficient_.try_emplace({&branch, size.mcost});
  if (is_new) {
    t->second = first_where(family.least_t(), branch.most_t(size), [&](std::uint64_t tried) {
      return floor_.holds(*family.at(size, tried), server_->budget(), *attacker_);
    });
  }
  if (t->second > branch.most_t(size)) return {};
  return family.rounded(t->second, true);
}

std::optional<Candidate> Choices::fitted(std::size_t family, const Size& size, Forecast forecast) {
  const Branch& branch = branches_[family];
  double share = 1;
  for (const auto& [least_bytes, allowed] : allowed_shares_) {
    if (size.bytes >= least_bytes) share = std::min(share, allowed);
  }
  const double longest = share * allowance(family, size);
  const auto is_too_slow = [&](std::uint64_t t) {
    return branch.seconds(size, t, forecast) > longest;
  };
  if (is_too_slow(branch.family.least_t())) return {};
  const auto least = sufficient_t(branch, size);
  if (!least || is_too_slow(*least)) return {};
  const std::uint64_t t =
      is_reverse()
          ? *least
          : branch.family.rounded(first_where(*least, branch.most_t(size), is_too_slow) - 1, false);
  return at(family, size, t, forecast);
}

std::vector<Candidate> Choices::all_fitted(Forecast forecast) {
  std::vector<Candidate> fitting;
  for (std::size_t family = 0; family < branches_.size(); ++family) {
    if (branches_[family].timings.empty()) continue;
    for (const Size& size : branches_[family].sizes) {
      if (const auto candidate = fitted(family, size, forecast)) fitting.push_back(*candidate);
    }
  }
  return fitting;
}

std::optional<Candidate> Choices::optimum(Forecast forecast) {
  const std::vector<Candidate> fitting = all_fitted(forecast);
  if (fitting.empty()) return {};
  return std::ranges::min(fitting, {}, &Candidate::score);
}

void Choices::prefer_no_weaker(std::vector<Candidate>& fitting) {
  if (!floor_.today) return;
  const auto prefer = [&](const auto& holds) {
    if (std::ranges::any_of(fitting, holds)) std::erase_if(fitting, std::not_fn(holds));
  };
  // Whole rows may fall just short of a limit that is today's size.
  for (const double share : {same_memory, 1.0}) {
    prefer([&](const Candidate& one) {
      return real(one.size.bytes) >= share * real(floor_.today->memory_bytes());
    });
  }
  if (is_reverse()) return;
  const double ceiling = attacker_->ceiling(*floor_.today).hashes_per_second;
  prefer([&](const Candidate& one) { return one.score <= ceiling; });
}

std::optional<Candidate> Choices::best(const Filter& wanted, Forecast forecast) {
  std::vector<Candidate> near = all_fitted(forecast);
  if (near.empty()) return {};
  prefer_no_weaker(near);
  const double least_score = std::ranges::min(near, {}, &Candidate::score).score;
  const double most_area = std::ranges::max(near, {}, &Candidate::area).area;
  const auto shortfall = [&](const Candidate& one) {
    // A hash that overfills the card has a ceiling of zero.
    const double by_score = one.score == least_score ? 1 : one.score / least_score;
    return is_reverse() ? by_score : std::max(by_score, most_area / one.area);
  };
  if (wanted) std::erase_if(near, std::not_fn(wanted));
  if (near.empty()) return {};
  const double least_shortfall = shortfall(std::ranges::min(near, {}, shortfall));
  std::erase_if(
      near, [&](const Candidate& one) { return shortfall(one) > tie_factor * least_shortfall; });
  const auto bytes_of = [](const Candidate& one) { return real(one.size.bytes); };
  const double most_bytes = bytes_of(std::ranges::max(near, {}, bytes_of));
  std::erase_if(near,
                [&](const Candidate& one) { return tie_factor * bytes_of(one) < most_bytes; });
  // Fewer cores leave more for the rest of the server, and the designers' default is the first
  // family.
  return std::ranges::min(near, {}, [&](const Candidate& one) {
    return std::tuple(one.cores, one.family, -bytes_of(one));
  });
}

std::optional<Candidate> Choices::lightest(std::optional<std::size_t> only_family) {
  const bool cores_count = server_->budget().logins_per_second > 0;
  // A measured time comes before a guess.
  const auto key = [&](const Candidate& candidate) {
    return std::pair(branches_[candidate.family].timings.empty(),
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
