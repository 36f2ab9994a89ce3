#include "advice/search.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace gpubench::advice {
namespace {

constexpr std::uint64_t lowest_rung = 32 * KiB;
// Of the time left, for the ladders. The rest is for cliffs and for the leader itself.
constexpr double survey_share = 0.75;
constexpr int most_refinements = 16;

// The greatest size, its half, and so on, in rising order.
std::vector<Size> ladder_of(const std::vector<Size>& sizes) {
  std::vector<Size> ladder;
  for (const Size& size : std::views::reverse(sizes)) {
    if (ladder.empty() ||
        (size.bytes >= lowest_rung && 2 * size.bytes <= ladder.back().bytes * 103 / 100)) {
      ladder.push_back(size);
    }
  }
  std::ranges::reverse(ladder);
  return ladder;
}

class Search {
 public:
  Search(Choices& choices, const Trial& trial, const Clock& clock)
      : choices_(&choices), trial_(&trial), clock_(&clock) {}

  // Lanes are compared with the default sponge, and sponges at the best count of lanes.
  void survey(double deadline) {
    deadline_ = deadline;
    const std::vector<Choices::Branch>& branches = choices_->branches();
    const std::string usual = branches.front().family.variety();
    for (std::size_t family = 0; family < branches.size(); ++family) {
      if (branches[family].family.variety() == usual) survey_family(family);
    }
    auto leader = choices_->best();
    if (!leader) leader = choices_->lightest();
    for (std::size_t family = 0; leader && family < branches.size(); ++family) {
      const Family& own = branches[family].family;
      if (own.variety() != usual && own.lanes() == leader->params->parallelism())
        survey_family(family);
    }
    searched_.cut_short = out_of_time_;
  }

  void refine(double deadline) {
    deadline_ = deadline;
    for (int step = 0; step < most_refinements; ++step) {
      const auto leader = choices_->best();
      if (!leader) return;
      const Choices::Branch& branch = choices_->branches()[leader->family];
      const bool tried = branch.timings.covers(leader->size.bytes, branch.family.passes(leader->t));
      // The two take turns, so that neither can use up the time.
      auto next = tried || step % 2 == 1 ? beside_a_cliff(*leader) : std::nullopt;
      if (!next && !tried) next = leader;
      if (!next || !run(*next)) return;
    }
  }

  [[nodiscard]] const Searched& searched() const { return searched_; }

 private:
  bool run(const Candidate& candidate) {
    const bool in_time = (*clock_)() + hashes_in_a_trial * candidate.seconds <= deadline_;
    if (!in_time && searched_.trials > 0) {
      out_of_time_ = true;
      return false;
    }
    choices_->add_trial(candidate, (*trial_)(candidate));
    ++searched_.trials;
    return true;
  }

  // The time of the login that this size may end as.
  double target_seconds(std::size_t family, const Size& size) {
    if (!choices_->is_reverse()) return choices_->allowance(family, size);
    const auto lightest = choices_->lightest(family);
    return lightest ? lightest->seconds : 0;
  }

  // Up the ladder at the least T, so that no hash is far over the budget. Then down it with more
  // passes, which parts their cost from that of allocating.
  void survey_family(std::size_t family) {
    if (!choices_->lightest(family)) return;
    const Choices::Branch& branch = choices_->branches()[family];
    const Family& own = branch.family;
    std::vector<Size> climbed;
    for (const Size& size : ladder_of(branch.sizes)) {
      const Candidate rung = choices_->at(family, size, own.least_t());
      if (!climbed.empty() && rung.seconds > 2 * target_seconds(family, size)) break;
      if (rung.seconds > longest_login_seconds || !run(rung)) break;
      climbed.push_back(size);
    }
    for (const Size& size : std::views::reverse(climbed)) {
      const auto full = choices_->fitted(family, size);
      const auto leader = choices_->best();
      if (!full || !leader || full->t == own.least_t() || full->score > 4 * leader->score) continue;
      const std::uint64_t t = first_where(own.least_t() + 1, full->t, [&](std::uint64_t tried) {
        return branch.timings.likely(size.bytes, own.passes(tried)) >= full->seconds / 6;
      });
      if (!run(choices_->at(family, size, std::min(t, full->t)))) return;
    }
  }

  // If the speed of one trial might hold nearly to the next size tried, and would then beat the
  // leader, the size halfway between them.
  std::optional<Candidate> beside_a_cliff(const Candidate& leader) {
    std::optional<Candidate> next;
    double to_beat = leader.score / tie_factor;
    for (std::size_t family = 0; family < choices_->branches().size(); ++family) {
      const Choices::Branch& branch = choices_->branches()[family];
      const std::vector<std::uint64_t> tried = branch.timings.sizes();
      for (std::size_t i = 1; i < tried.size(); ++i) {
        const auto first = std::ranges::upper_bound(branch.sizes, tried[i - 1], {}, &Size::bytes);
        const auto end = std::ranges::lower_bound(branch.sizes, tried[i], {}, &Size::bytes);
        for (auto size = first; size < end; ++size) {
          const auto hope = choices_->fitted(family, *size, Choices::Outlook::at_best);
          if (!hope || hope->score >= to_beat) continue;
          to_beat = hope->score;
          const Size& middle = *(first + (end - first) / 2);
          next = choices_->fitted(family, middle)
                     .value_or(choices_->at(family, middle, branch.family.least_t()));
        }
      }
    }
    return next;
  }

  Choices* choices_;
  const Trial* trial_;
  const Clock* clock_;
  double deadline_ = 0;
  bool out_of_time_ = false;
  Searched searched_;
};

}  // namespace

Searched search(Choices& choices, const Trial& trial, const Clock& clock, double deadline) {
  Search search(choices, trial, clock);
  search.survey(std::lerp(clock(), deadline, survey_share));
  search.refine(deadline);
  return search.searched();
}

}  // namespace gpubench::advice
