#include "commands/advice/trials.hpp"

#include <algorithm>
#include <ranges>

#include "core/error.hpp"

namespace gpubench::advice {
namespace {

constexpr std::uint64_t lowest_rung = 32 * KiB;
// Of the time, by when the survey ends, and by when the last new set is tried.
constexpr double survey_share = 0.6;
constexpr double exploring_share = 0.8;
// A size contends if its score is within this of the least. The leader is timed whatever its score.
constexpr double contending = 1.7;
// Times to take of a set at such a size: before new sizes are chosen by it, and in all.
constexpr std::size_t times_to_trust = 6;
constexpr std::size_t leading_times = 30;
constexpr std::size_t other_times = 3;
// Where two neighbouring sizes differ by more in speed, a cache may end anywhere between them.
constexpr double smooth_step = 1.15;

// The greatest size, its half, and so on, in rising order. The least that may have more passes is
// there too, since the optimum often lies at it.
std::vector<Size> ladder_of(const Choices::Branch& branch) {
  const auto first_with_passes = std::ranges::find_if(branch.sizes, [&](const Size& size) {
    return branch.most_t(size) > branch.family.least_t();
  });
  std::vector<Size> ladder;
  for (const Size& size : std::views::reverse(branch.sizes)) {
    if (ladder.empty() ||
        (first_with_passes != branch.sizes.end() && &size == &*first_with_passes) ||
        (size.bytes >= lowest_rung && 2 * size.bytes <= ladder.back().bytes * 103 / 100)) {
      ladder.push_back(size);
    }
  }
  std::ranges::reverse(ladder);
  return ladder;
}

}  // namespace

void Trials::take_turn() {
  const double start = runner_->now();
  if (planned_.empty()) plan();
  is_over_ = planned_.empty();
  if (is_over_) return;
  const Candidate next = planned_.front();
  planned_.pop_front();
  try {
    choices_->add_trial(next, runner_->trial(next));
  } catch (const Unsupported&) {
    if (!choices_->drop_family(next.family)) throw;
    const auto is_dropped = [&](const Candidate& other) { return other.family == next.family; };
    std::erase_if(tried_, is_dropped);
    std::erase_if(planned_, is_dropped);
  }
  spent_ += runner_->now() - start;
}

bool Trials::has_time(double seconds, double share) const {
  return spent_ + seconds <= share * seconds_;
}

void Trials::plan() {
  is_settled_ = false;
  const auto is_affordable = [&](const std::optional<Candidate>& set, double share) {
    // A new set costs its trusted answer, and two logins.
    return set &&
           (tried_.empty() || has_time((runner_->checking_logins() + 2) * set->seconds, share));
  };
  std::optional<Candidate> next = next_in_survey();
  is_cut_short_ = next && !is_affordable(next, survey_share);
  if (!next || is_cut_short_) {
    plan_repeats(times_to_trust);
    if (!planned_.empty()) return;
    next = next_near_leaders();
    if (!is_affordable(next, exploring_share)) {
      plan_repeats(leading_times);
      is_settled_ = planned_.empty();
      if (is_settled_) plan_repeats(unlimited);
      return;
    }
  }
  tried_.push_back(*next);
  planned_ = {*next, *next};
}

// One round of the sets that have been timed too seldom. `wanted` is for those that matter.
void Trials::plan_repeats(std::size_t wanted) {
  const auto optimum = choices_->optimum();
  const auto leader = optimum ? choices_->best() : choices_->lightest();
  double seconds = 0;
  for (const Candidate& old : tried_) {
    const Choices::Branch& branch = choices_->branches()[old.family];
    const auto rests_on_it = [&](const std::optional<Candidate>& one) {
      if (!one || one->family != old.family) return false;
      const auto [below, above] = branch.timings.neighbours(one->size.bytes);
      return old.size.bytes == below || old.size.bytes == above;
    };
    const auto full = choices_->fitted(old.family, old.size);
    const bool matters = rests_on_it(optimum) || rests_on_it(leader) ||
                         (optimum && full && full->score <= contending * optimum->score);
    const std::size_t times = branch.timings.times_at(old.size.bytes, branch.family.passes(old.t));
    const Candidate again = choices_->at(old.family, old.size, old.t);
    if (times >= (matters ? wanted : other_times) || !has_time(seconds + again.seconds)) continue;
    seconds += again.seconds;
    planned_.push_back(again);
  }
}

// Lanes are compared with the default sponge, and sponges at the best count of lanes.
std::optional<Candidate> Trials::next_in_survey() {
  const std::vector<Choices::Branch>& branches = choices_->branches();
  const auto optimum = choices_->optimum();
  const auto leader = optimum ? optimum : choices_->lightest();
  for (std::size_t family = 0; leader && family < branches.size(); ++family) {
    const Family& own = branches[family].family;
    if (own.variety() != branches.front().family.variety() &&
        own.lanes() != leader->params->parallelism())
      continue;
    if (const auto next = next_in_survey(family, optimum)) return next;
  }
  return {};
}

// Up the ladder at the least T, so that no hash is far over the budget. Then down it with more
// passes, which parts their cost from that of allocating; and at the sizes that contend, with all
// the passes that fit.
std::optional<Candidate> Trials::next_in_survey(std::size_t family,
                                                const std::optional<Candidate>& optimum) {
  const auto lightest = choices_->lightest(family);
  if (!lightest) return {};
  const Choices::Branch& branch = choices_->branches()[family];
  const Family& own = branch.family;
  const std::vector<Size> ladder = ladder_of(branch);
  for (const Size& size : ladder) {
    if (branch.timings.sets_at(size.bytes) != 0) continue;
    Candidate rung = choices_->at(family, size, own.least_t());
    const double target =
        choices_->is_reverse() ? lightest->seconds : choices_->allowance(family, size);
    if (rung.seconds > longest_login_seconds) break;
    if (branch.timings.empty() || rung.seconds <= 2 * target) return rung;
    break;
  }
  for (const Size& size : std::views::reverse(ladder)) {
    if (!optimum || branch.timings.sets_at(size.bytes) == 0) continue;
    auto full = choices_->fitted(family, size);
    if (!full) continue;
    if (branch.timings.covers(size.bytes, own.passes(full->t))) {
      // With one set timed, the cost of a further pass is a guess.
      if (choices_->is_reverse() || branch.timings.sets_at(size.bytes) > 1 ||
          full->t == branch.most_t(size))
        continue;
      Candidate more = choices_->at(family, size, full->t + 1);
      if (!branch.timings.covers(size.bytes, own.passes(more.t)) &&
          more.seconds <= 1.3 * choices_->allowance(family, size))
        return more;
      continue;
    }
    if (branch.timings.sets_at(size.bytes) > 1 || !branch.timings.covers(size.bytes, 1)) {
      if (full->score <= contending * optimum->score) return full;
      continue;
    }
    if (full->score > 4 * optimum->score) continue;
    const std::uint64_t t = first_where(own.least_t() + 1, full->t, [&](std::uint64_t tried) {
      return branch.seconds(size, tried, Forecast::likely) >= full->seconds / 6;
    });
    return choices_->at(family, size, std::min(t, full->t));
  }
  return {};
}

// The hopeful leaders are those that would lead if a size's speed held up to the next size tried.
std::optional<Candidate> Trials::next_near_leaders() {
  for (const auto forecast : {Forecast::likely, Forecast::at_best}) {
    for (const auto& leader : {choices_->best({}, forecast), choices_->optimum(forecast)}) {
      if (const auto next = leader ? next_near(*leader, forecast) : std::nullopt) return next;
    }
  }
  return {};
}

// A leader itself is not timed where the speed changes smoothly: each new set would bring noise of
// its own, and move the lead again.
std::optional<Candidate> Trials::next_near(const Candidate& leader, Forecast forecast) {
  const Choices::Branch& branch = choices_->branches()[leader.family];
  const Family& own = branch.family;
  const auto [below, above] = branch.timings.neighbours(leader.size.bytes);
  const auto size_of = [&](std::uint64_t bytes) {
    return std::ranges::lower_bound(branch.sizes, bytes, {}, &Size::bytes);
  };
  if (leader.size.bytes < below || leader.size.bytes > above) return leader;
  for (const std::uint64_t bytes : {below, above}) {
    if (forecast != Forecast::likely) break;
    const auto full = choices_->fitted(leader.family, *size_of(bytes));
    if (full && !branch.timings.covers(bytes, own.passes(full->t))) return full;
  }
  if (branch.timings.step(leader.size.bytes, own.passes(leader.t)) <= smooth_step) return {};
  const Size& middle = *(size_of(below) + (size_of(above) - size_of(below)) / 2);
  return choices_->fitted(leader.family, middle)
      .value_or(choices_->at(leader.family, middle, own.least_t()));
}

}  // namespace gpubench::advice
