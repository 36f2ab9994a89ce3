// The order of the work, and how the time is shared out.
#include "advice/adviser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <random>
#include <set>

#include "advice/consultation.hpp"
#include "core/foreign.hpp"

namespace gpubench::advice {
namespace {

using Keep = std::function<void(const Record&)>;

// The usual time of each part, in logins. With less time or more, the parts keep these proportions.
constexpr double searching_logins = 105;
constexpr double concluding_logins = 65;
constexpr double library_logins = 30;
constexpr double current_logins = 20;
constexpr double least_seconds_a_scheme = 20;
// Of a library's time, if the scheme's choice does not fit there.
constexpr double library_search_share = 0.45;

// What one part does not use passes to the rest, and what it overruns comes out of theirs.
class Timetable {
 public:
  Timetable(Clock clock, double seconds, double logins)
      : clock_(std::move(clock)), end_(clock_() + seconds), logins_left_(logins) {}

  double take_seconds(double logins) {
    const double seconds = std::max(end_ - clock_(), 0.0) * logins / logins_left_;
    logins_left_ -= logins;
    return seconds;
  }
  double take_deadline(double logins) { return clock_() + take_seconds(logins); }
  // For work that the defender's time does not cover.
  void extend(double seconds) { end_ += seconds; }

 private:
  Clock clock_;
  double end_;
  double logins_left_;
};

// They all go on until all are settled, so that a drift in the machine's speed meets each alike.
void search_in_turns(std::list<Consultation>& consultations) {
  while (true) {
    Consultation* behind = nullptr;
    bool settled = true;
    for (Consultation& one : consultations) {
      const Search* search = one.search();
      if (search == nullptr) continue;
      settled = settled && search->is_settled();
      if (behind == nullptr || search->share_spent() < behind->search()->share_spent())
        behind = &one;
    }
    if (settled) return;
    behind->take_turn();
  }
}

// The choice's sponge and lanes if the library has them, or else that sponge with one lane.
std::vector<Family> family_for(const LibraryUse& use, const std::vector<Family>& families,
                               const Params& choice) {
  const Size size{.mcost = choice.count("mcost").value_or(0)};
  const std::uint64_t t = choice.count(choice.scheme().time.key).value_or(0);
  const auto own = std::ranges::find_if(families, [&](const Family& family) {
    return family.lanes() == choice.parallelism() &&
           family.at(size, t)->describe() == choice.describe();
  });
  if (own == families.end()) return {};
  if (use.takes(choice)) return {*own};
  for (const Family& family : families) {
    if (family.lanes() == 1 && family.variety() == own->variety() && use.takes(*family.at(size, t)))
      return {family};
  }
  return {};
}

class Adviser {
 public:
  Adviser(const Question& question, const TestHost& test_host, Attacker& attacker, const Keep& keep)
      : question_(&question),
        test_host_(&test_host),
        attacker_(&attacker),
        keep_(&keep),
        blank_{.run = fmt::format("{}-{:08x}", here_and_now().date, std::random_device()()),
               .against = attacker.info().id,
               .budget = question.budget} {}

  void advise() {
    std::list<Consultation> consultations;
    double logins = question_->current ? current_logins : 0;
    double usual_seconds = 0;
    for (const SearchSpace& space : question_->spaces) {
      Consultation& one = consultations.emplace_back(
          brief("", families_of(space, lanes_allowed(question_->budget, *test_host_))), *test_host_,
          *attacker_);
      const double own = searching_logins + concluding_logins +
                         library_logins * real(libraries_of(*space.scheme).size());
      const double login = one.login_seconds();
      logins += own;
      usual_seconds += std::clamp(own * login, least_seconds_a_scheme, std::max(300.0, 40 * login));
    }
    Timetable timetable(
        clock(), question_->max_seconds > 0 ? question_->max_seconds : usual_seconds, logins);

    const double searching = timetable.take_seconds(searching_logins * real(consultations.size()));
    double weights = 0;
    for (const Consultation& one : consultations) weights += weight_of(one);
    for (Consultation& one : consultations) one.start_search(searching * weight_of(one) / weights);
    search_in_turns(consultations);

    for (Consultation& one : consultations) {
      one.conclude(timetable.take_deadline(concluding_logins));
      keep(one, timetable);
    }
    for (const Consultation& one : consultations) time_libraries(one, timetable);
    if (question_->current) time_current(*question_->current, timetable);
  }

 private:
  // A scheme with several sponges has more to search.
  static double weight_of(const Consultation& one) {
    return one.families().front().variety().empty() ? 2 : 3;
  }

  [[nodiscard]] const Clock& clock() const { return test_host_->environment.clock; }

  [[nodiscard]] Brief brief(const std::string& kind, std::vector<Family> families) const {
    Brief made{std::move(families), question_->budget, blank_, question_->owasp};
    made.advice.kind = kind;
    return made;
  }

  // Someone else's code as the defender is the library that is asked about.
  [[nodiscard]] std::span<const LibraryUse> libraries_of(const Scheme& scheme) const {
    if (!test_host_->open_library || is_foreign(test_host_->defender->info())) return {};
    return scheme.libraries;
  }

  void time_libraries(const Consultation& ours, Timetable& timetable) {
    const Record& choice = ours.records().front();
    for (const LibraryUse& use : libraries_of(choice.params->scheme())) {
      const double deadline = timetable.take_deadline(library_logins);
      if (!choice.advice->recommended) continue;
      std::vector<Family> families = family_for(use, ours.families(), *choice.params);
      if (families.empty()) continue;
      TestHost host = *test_host_;
      host.defender = host.open_library(use.library->device());
      std::list<Consultation> alone;
      Consultation& theirs =
          alone.emplace_back(brief(Advice::library, std::move(families)), host, *attacker_);
      theirs.try_to_adopt(*choice.params, deadline);
      theirs.start_search(library_search_share * (deadline - clock()()));
      search_in_turns(alone);
      theirs.conclude(deadline);
      keep(theirs, timetable);
    }
  }

  // Today's parameters are timed whatever memory they take, and whatever rate they give the
  // attacker.
  void time_current(const SearchSpace& current, Timetable& timetable) {
    Brief made = brief(Advice::current, {Family(*current.scheme, current.pinned)});
    made.budget.memory_bytes = made.budget.least_memory_bytes = made.budget.total_memory_bytes = 0;
    made.budget.attacker_below = 0;
    Consultation today(std::move(made), *test_host_, *attacker_);
    today.time_lightest(timetable.take_deadline(current_logins));
    keep(today, timetable);
  }

  void keep(const Consultation& consultation, Timetable& timetable) {
    const double start = clock()();
    const Options options{.seed = test_host_->seed};
    for (const Record& defender : consultation.records()) {
      (*keep_)(defender);
      const Advice& advice = *defender.advice;
      const bool fits = defender.figures && advice.limit.empty();
      if (!fits && advice.kind != Advice::current) continue;
      if (!attacked_.insert(defender.params->describe()).second) continue;
      const auto measured = advice.recommended ? attacker_->measured(defender.params, options,
                                                                     test_host_->environment)
                                               : std::nullopt;
      if (measured) (*keep_)(*measured);
      if (!measured || !measured->figures) (*keep_)(attacker_->modelled(defender.params, options));
    }
    timetable.extend(clock()() - start);
  }

  const Question* question_;
  const TestHost* test_host_;
  Attacker* attacker_;
  const Keep* keep_;
  Advice blank_;
  std::set<std::string> attacked_;
};

}  // namespace

void check(const Question& question) {
  for (const SearchSpace& space : question.spaces) families_of(space, 1);
}

void advise(const Question& question, const TestHost& test_host, Attacker& attacker,
            const Keep& keep) {
  Adviser(question, test_host, attacker, keep).advise();
}

}  // namespace gpubench::advice
