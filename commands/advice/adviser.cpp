// The order of the work.
#include "commands/advice/adviser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <random>
#include <set>

#include "commands/advice/keep_today.hpp"
#include "commands/advice/libraries.hpp"
#include "commands/advice/scheme_search.hpp"
#include "commands/advice/timetable.hpp"
#include "core/foreign.hpp"

namespace gpubench::advice {
namespace {

// The time of a part, in logins: the least that it can do with, and the usual.
struct Effort {
  double least;
  double usual;
};
constexpr Effort searching{8, 105};
constexpr Effort concluding{24, 65};
constexpr Effort concluding_for_verdict{24, 25};
constexpr Effort timing_a_library{30, 30};
constexpr Effort timing_today{18, 20};
constexpr double least_seconds_a_scheme = 20;
constexpr double least_seconds_in_a_front = 7;
// Of a library's time, if the scheme's choice does not fit there.
constexpr double library_search_share = 0.45;

Part part_of(SchemeSearch& one, const Effort& effort) {
  return {one.seconds_for(effort.least), effort.usual};
}

// They all go on until all are settled, so that a drift in the machine's speed meets each alike.
void search_in_turns(std::list<SchemeSearch>& searches) {
  while (true) {
    SchemeSearch* behind = nullptr;
    bool settled = true;
    for (SchemeSearch& one : searches) {
      const Trials* trials = one.trials();
      if (trials == nullptr) continue;
      settled = settled && trials->is_settled();
      if (behind == nullptr || trials->share_spent() < behind->trials()->share_spent())
        behind = &one;
    }
    if (settled) return;
    behind->take_turn();
  }
}

class Adviser {
 public:
  Adviser(const Question& question, const TestHost& test_host, Attacker& attacker)
      : question_(&question),
        test_host_(&test_host),
        attacker_(&attacker),
        floor_{.policy = question.policy},
        blank_{.run = new_run_name(),
               .front = question.front,
               .against = attacker.info().id,
               .budget = question.budget} {
    if (const auto& today = question.current) floor_.today = today->scheme->parse(today->pinned);
  }

  std::vector<Record> advise(const std::function<void(double)>& on_overrun) {
    const double start = clock()();
    for (const SearchSpace& space : question_->spaces) add_scheme(space);
    if (question_->current) prepare_today(*question_->current);
    Timetable timetable = plan(start, on_overrun);

    Part searches;
    for (SchemeSearch& one : searches_) searches += search_part(one);
    const double seconds = timetable.take_seconds(searches);
    for (SchemeSearch& one : searches_)
      one.allow_trials(seconds * search_part(one).weight / searches.weight);
    search_in_turns(searches_);

    for (const SchemeWork& work : schemes_)
      conclude(*work.lead, timetable.take_deadline(work.concluding));
    for (const SchemeWork& work : schemes_) {
      if (work.compared == nullptr) continue;
      const double deadline = timetable.take_deadline(work.comparing);
      if (work.lead->records().front().advice->recommended) conclude(*work.compared, deadline);
    }
    if (today_) {
      today_->time_lightest(timetable.take_deadline(today_part_));
      add_records(*today_);
      if (!question_->current_is_flawed) keep_today_if_as_good(defenders_, floor_, *attacker_);
    }
    for (const SchemeWork& work : schemes_) time_other_libraries(work, timetable);
    return with_attackers();
  }

 private:
  // The work on one scheme.
  struct SchemeWork {
    const SearchSpace* space;
    DevicePtr defender;
    SchemeSearch* lead = nullptr;
    SchemeSearch* compared = nullptr;  // on our own code, if that is not the lead's
    std::vector<const LibraryUse*> other_libraries{};
    Part concluding{};
    Part comparing{};
    Part each_library{};
  };

  [[nodiscard]] const Clock& clock() const { return test_host_->environment.clock; }

  [[nodiscard]] Goal goal(const std::string& kind, std::vector<Family> families) const {
    Goal made{std::move(families), question_->budget, blank_, floor_, question_->owasp};
    made.advice.kind = kind;
    return made;
  }

  [[nodiscard]] TestHost host_with(DevicePtr defender) const {
    TestHost host = *test_host_;
    host.defender = std::move(defender);
    return host;
  }

  [[nodiscard]] const LibraryUse* leading_library(const std::vector<Family>& families) const {
    if (!test_host_->leads_with_libraries) return nullptr;
    if (!test_host_->known) return fastest_library(families, floor_.today, *test_host_);
    const auto [use, is_new] =
        test_host_->known->fastest_library.try_emplace(&families.front().scheme());
    if (is_new) use->second = fastest_library(families, floor_.today, *test_host_);
    return use->second;
  }

  [[nodiscard]] DevicePtr defender_for(const LibraryUse* use) const {
    return use != nullptr ? test_host_->open_library(use->library->device()) : test_host_->defender;
  }

  void add_scheme(const SearchSpace& space) {
    const std::vector<Family> families =
        families_of(space, lanes_allowed(question_->budget, *test_host_));
    const bool has_own_code = !space.devices.empty();
    const LibraryUse* lead = has_own_code ? nullptr : leading_library(families);
    SchemeWork& work = schemes_.emplace_back(SchemeWork{
        &space, has_own_code ? first_working(space.devices, families.front(), *test_host_)
                             : defender_for(lead)});
    work.lead =
        &searches_.emplace_back(goal("", lead != nullptr ? families_in(*lead, families) : families),
                                host_with(work.defender), *attacker_);
    work.concluding = part_of(*work.lead, concluding);
    work.each_library = part_of(*work.lead, timing_a_library);
    if (lead != nullptr && question_->spaces.size() > 1) {
      work.compared =
          &searches_.emplace_back(goal(Advice::compared, families), *test_host_, *attacker_);
      work.comparing = part_of(*work.compared, concluding_for_verdict);
    }
    // Someone else's code as the defender is the library that is asked about.
    if (has_own_code || test_host_->known || !test_host_->open_library ||
        is_foreign(test_host_->defender->info()))
      return;
    for (const LibraryUse& use : space.scheme->libraries) {
      if (&use != lead) work.other_libraries.push_back(&use);
    }
  }

  // Today's parameters are timed in the code that their scheme's advice is for, however weak they
  // are and whatever memory they take.
  void prepare_today(const SearchSpace& current) {
    Goal made = goal(Advice::current, {Family(*current.scheme, current.pinned)});
    made.budget.memory_bytes = made.budget.least_memory_bytes = made.budget.total_memory_bytes = 0;
    made.budget.attacker_below = 0;
    made.floor = {};
    const auto same = std::ranges::find(schemes_, current.scheme,
                                        [](const SchemeWork& work) { return work.space->scheme; });
    const DeviceInfo& named = test_host_->defender->info();
    const bool lacks_scheme = named.api == "lib" && current.scheme->use_on(named.id) == nullptr;
    const DevicePtr defender =
        same != schemes_.end() ? same->defender
        : !current.devices.empty()
            ? first_working(current.devices, made.families.front(), *test_host_)
            : defender_for(lacks_scheme ? fastest_library(made.families, floor_.today, *test_host_)
                                        : leading_library(made.families));
    today_part_ =
        part_of(today_.emplace(std::move(made), host_with(defender), *attacker_), timing_today);
  }

  // A scheme with several sponges has more to search.
  static Part search_part(SchemeSearch& one) {
    Part part = part_of(one, searching);
    part.weight *= one.families().front().variety().empty() ? 0.8 : 1.2;
    return part;
  }

  Timetable plan(double start, const std::function<void(double)>& on_overrun) {
    Part all = today_part_;
    for (SchemeSearch& one : searches_) all += search_part(one);
    Part libraries;
    double usual_seconds = 0;
    double attacking_seconds = 0;
    for (const SchemeWork& work : schemes_) {
      (all += work.concluding) += work.comparing;
      for (std::size_t count = 0; count < work.other_libraries.size(); ++count)
        libraries += work.each_library;
      const double login = work.lead->login_seconds();
      const std::size_t others = test_host_->known ? 0 : work.space->scheme->libraries.size();
      const double usual =
          (searching.usual + concluding.usual + timing_a_library.usual * real(others)) * login;
      usual_seconds += std::clamp(
          usual, test_host_->known ? least_seconds_in_a_front : least_seconds_a_scheme, 300.0);
      if (attacker_->is_present())
        attacking_seconds += (work.compared != nullptr ? 2 : 1) * Options{}.max_seconds;
    }
    const double wanted = question_->max_seconds;
    const double seconds =
        wanted > 0 ? wanted - attacking_seconds : std::max(usual_seconds, 1.5 * all.least_seconds);
    // The other libraries may not starve the advice, nor add much to a run that is late anyway.
    times_libraries_ = 1.5 * all.least_seconds + libraries.least_seconds <= seconds ||
                       libraries.least_seconds < (all.least_seconds > seconds ? 15 : 1);
    if (times_libraries_) all += libraries;
    const double needed = clock()() - start + all.least_seconds;
    if (needed > seconds && wanted > 0) on_overrun(needed + attacking_seconds);
    return {clock(), start + seconds, all};
  }

  void add_records(const SchemeSearch& one) {
    std::ranges::copy(one.records(), std::back_inserter(defenders_));
  }

  void conclude(SchemeSearch& one, double deadline) {
    one.conclude(deadline);
    add_records(one);
  }

  void time_other_libraries(const SchemeWork& work, Timetable& timetable) {
    const auto chosen = std::ranges::find_if(defenders_, [&](const Record& record) {
      return record.advice->recommended && &record.params->scheme() == work.space->scheme;
    });
    const ParamsPtr choice = chosen != defenders_.end() ? chosen->params : nullptr;
    for (const LibraryUse* use : work.other_libraries) {
      const double deadline = times_libraries_ ? timetable.take_deadline(work.each_library) : 0;
      std::vector<Family> families =
          choice ? family_for(*use, *choice, *work.space) : std::vector<Family>{};
      if (families.empty()) continue;
      std::list<SchemeSearch> alone;
      SchemeSearch& theirs = alone.emplace_back(goal(Advice::library, std::move(families)),
                                                host_with(defender_for(use)), *attacker_);
      if (times_libraries_) {
        theirs.try_to_adopt(*choice, deadline);
        theirs.allow_trials(library_search_share * (deadline - clock()()));
        search_in_turns(alone);
        theirs.conclude(deadline);
      } else {
        theirs.fail(choice, Status::infeasible, "there was no time; raise --max-time");
      }
      add_records(theirs);
    }
  }

  std::vector<Record> with_attackers() {
    const Options options{.seed = test_host_->seed};
    std::set<std::string> attacked;
    std::vector<Record> records;
    for (Record& defender : defenders_) {
      Advice advice = *defender.advice;
      advice.records = defenders_.size();
      defender.advice = std::make_shared<Advice>(advice);
      records.push_back(defender);
      const bool fits = defender.figures && advice.limit.empty();
      if (!fits && advice.kind != Advice::current) continue;
      if (!attacked.insert(defender.params->describe()).second) continue;
      const auto measured =
          advice.recommended || advice.kind == Advice::compared
              ? attacker_->measured(defender.params, options, test_host_->environment)
              : std::nullopt;
      if (measured) records.push_back(*measured);
      if (!measured || !measured->figures)
        records.push_back(attacker_->modelled(defender.params, options));
    }
    return records;
  }

  const Question* question_;
  const TestHost* test_host_;
  Attacker* attacker_;
  Floor floor_;
  Advice blank_;
  std::list<SchemeSearch> searches_;
  std::vector<SchemeWork> schemes_;
  std::optional<SchemeSearch> today_;
  Part today_part_;
  bool times_libraries_ = true;
  std::vector<Record> defenders_;
};

}  // namespace

std::string new_run_name() {
  return fmt::format("{}-{:08x}", here_and_now().date, std::random_device()());
}

void check(const Question& question) {
  for (const SearchSpace& space : question.spaces) families_of(space, 1);
}

std::vector<Record> advise(const Question& question, const TestHost& test_host, Attacker& attacker,
                           const std::function<void(double seconds)>& on_overrun) {
  return Adviser(question, test_host, attacker).advise(on_overrun);
}

}  // namespace gpubench::advice
