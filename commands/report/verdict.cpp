#include <fmt/core.h>

#include <algorithm>

#include "commands/advice/minimums.hpp"
#include "commands/report/advice.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::report {
namespace {

using advice::AdvisedSet;
using advice::Answer;

// The schemes' ceilings are not equally tight, so a smaller gap between them shows nothing.
constexpr double decisive_ratio = 2;

// Where the best attacker's rate lies. With no measurement, nothing bounds it from below.
struct Range {
  std::string scheme;
  std::string name;
  double ceiling = 0;
  std::optional<double> measured{};
  double factor = 1;  // to equal defender time
};

// A rate over its ceiling shows that the ceiling is no bound.
double top_of(const Range& range) { return std::max(range.ceiling, range.measured.value_or(0)); }

double equal_top_of(const Range& range) { return range.factor * top_of(range); }

bool is_far_below(const Range& one, const Range& other) {
  return other.factor * other.ceiling > decisive_ratio * equal_top_of(one);
}
// As it was measured, and not only because the other was given less time.
bool is_clear_of(const Range& one, const Range& other) {
  return other.measured && top_of(one) < *other.measured &&
         equal_top_of(one) < other.factor * *other.measured;
}

// `basis` starts the sentence of reasons.
Verdict compare(std::vector<Range> ranges, const char* basis) {
  std::ranges::sort(ranges, {}, equal_top_of);
  const Range& best = ranges.front();
  std::vector<std::string> schemes{best.scheme};
  std::vector<std::string> close;
  std::vector<std::string> reasons;
  bool all_measured = best.measured.has_value();
  for (const Range& other : std::span(ranges).subspan(1)) {
    std::string reason =
        fmt::format("{}'s ceiling is {:.2f} times {}'s", other.name,
                    other.factor * other.ceiling / (best.factor * best.ceiling), best.name);
    if (is_clear_of(best, other)) {
      reason += fmt::format(", and its measured rate is over {}'s ceiling", best.name);
    } else if (!is_far_below(best, other)) {
      schemes.push_back(other.scheme);
      close.push_back(other.name);
      all_measured = all_measured && other.measured;
    }
    reasons.push_back(reason);
  }
  if (close.empty())
    return {
        "decided", schemes,
        fmt::format("{} costs the attacker more. {}{}.", best.name, basis, join(reasons, "; "))};
  return {
      "too-close", schemes,
      fmt::format(
          "too close to call between {} and {}. {}{}. Within a factor of 2 the ceilings do not "
          "decide, "
          "and {}.",
          best.name, join(close), basis, join(reasons, "; "),
          all_measured
              ? "the ranges from measured rate to ceiling overlap"
              : "with no rate measured on a GPU, how near an attacker comes to each is unknown")};
}

// Other work lowers what fits, and need not strike the schemes alike.
bool had_busy_host(const AdvisedSet& entry) { return entry.defender.had_busy_host(); }

// "X is under OWASP's minimum", for those that are.
std::string shortfalls_in(const Answer& answer) {
  std::vector<std::string> weak;
  std::vector<std::string> under_owasp;
  for (const AdvisedSet& choice : answer.choices) {
    const Minimums minimums = choice.advice.minimums.value_or(Minimums{});
    const std::string& name = choice.defender.params->scheme().title;
    if (minimums.rule_hashes_per_second >= advice::rule_limit) weak.push_back(name);
    if (minimums.meets_owasp == false) under_owasp.push_back(name);
  }
  std::string text;
  if (!under_owasp.empty())
    text += fmt::format(" OWASP's minimum is not met by {}.", join(under_owasp, " or "));
  if (weak.empty()) return text;
  return text +
         fmt::format(" The 10,000 guesses/s rule is not met by {}: allow a login more if you can.",
                     join(weak, " or "));
}

// Libraries are not equally tuned, so a scheme counts with our own code's set where it has one.
std::vector<AdvisedSet> rivals_in(const Answer& answer) {
  std::vector<AdvisedSet> rivals;
  for (const auto* sets : {&answer.compared, &answer.withdrawn, &answer.choices}) {
    for (const AdvisedSet& entry : *sets) {
      if ((sets == &answer.choices || entry.fits()) &&
          std::ranges::count(rivals, entry.scheme(), &AdvisedSet::scheme) == 0)
        rivals.push_back(entry);
    }
  }
  return rivals;
}

}  // namespace

Verdict verdict(const Answer& answer) {
  const auto none = [](const std::string& why) {
    return Verdict{"none", {}, "none, since " + why};
  };
  if (answer.missing != 0) {
    return none(fmt::format("this is only a part of an answer: it lacks {}. Run tune again.",
                            counted(answer.missing, "record")));
  }
  if (answer.choices.empty()) {
    const auto failed = [](const AdvisedSet& entry) { return entry.defender.failed(); };
    return std::ranges::any_of(answer.refusals, failed)
               ? none("the defender failed.")
               : Verdict{"nothing-fits", {}, "nothing fits."};
  }
  const std::vector<AdvisedSet> rivals = rivals_in(answer);
  std::vector<Range> ranges;
  std::vector<std::string> names;
  const bool at_equal_time = std::ranges::all_of(
      rivals, [](const AdvisedSet& rival) { return rival.advice.equal_time_factor > 0; });
  for (const AdvisedSet& rival : rivals) {
    const std::string& name = names.emplace_back(rival.defender.params->scheme().title);
    if (!rival.ceiling) continue;
    ranges.push_back({rival.scheme(), name, rival.ceiling->hashes_per_second, rival.measured_rate,
                      at_equal_time ? rival.advice.equal_time_factor : 1});
  }

  if (answer.choices.size() == 1 && answer.keeps(answer.choices.front()))
    return {
        "keep", {answer.choices.front().scheme()}, "keep today's setting." + shortfalls_in(answer)};
  Verdict found;
  if (names.size() == 1) {
    found = {"only",
             {rivals.front().scheme()},
             names.front() + (answer.refusals.empty() ? " fits, and no other scheme was asked for."
                                                      : " is the only scheme that fits.")};
  } else if (std::ranges::any_of(rivals, had_busy_host)) {
    found = none(
        "the machine was busy with other work, which can favour any scheme. Repeat this on a quiet "
        "one.");
  } else if (ranges.size() < names.size()) {
    found = none("not every choice has a ceiling on this GPU.");
  } else {
    const std::string basis = fmt::format("At equal defender time{}, and each at its best, ",
                                          answer.compared.empty() ? "" : " in our own code");
    found = compare(ranges, at_equal_time ? basis.c_str() : "");
  }
  if (answer.budget.attacker_below > 0 && names.size() > 1) {
    std::vector<std::string> costs;
    for (const AdvisedSet& choice : answer.choices) {
      costs.push_back(fmt::format("{} with {}", format_seconds(choice.core_seconds()),
                                  choice.defender.params->scheme().title));
    }
    found.text += fmt::format(" In core time, a login costs {}.", join(costs));
  }
  found.text += shortfalls_in(answer);
  return found;
}

}  // namespace gpubench::report
