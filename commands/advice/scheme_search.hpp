#pragma once

#include <optional>
#include <vector>

#include "commands/advice/refusal.hpp"
#include "commands/advice/trials.hpp"

namespace gpubench::advice {

// What is to be found out, of one scheme on one defender's code.
struct Goal {
  std::vector<Family> families;
  Budget budget;  // that the search keeps to
  Advice advice;  // what every record of it starts from
  Floor floor;
  std::vector<ParamsPtr> owasp;
};

// Finds parameters, confirms them and makes their records. A failure of the defender ends it, and
// becomes its only record.
class SchemeSearch {
 public:
  // The attacker must outlive it.
  SchemeSearch(Goal goal, TestHost test_host, Attacker& attacker);
  SchemeSearch(const SchemeSearch&) = delete;
  SchemeSearch& operator=(const SchemeSearch&) = delete;
  ~SchemeSearch() = default;

  [[nodiscard]] const std::vector<Family>& families() const { return goal_.families; }
  // About how long a hash of its answer will take.
  [[nodiscard]] double login_seconds();
  // The least time of a piece of work that takes so many logins, with their checks.
  [[nodiscard]] double seconds_for(double logins);

  void allow_trials(double seconds) { trials_.allow(seconds); }
  // Null once it can take no more turns.
  [[nodiscard]] const Trials* trials() const {
    return records_.empty() && !trials_.is_over() ? &trials_ : nullptr;
  }
  void take_turn() {
    unless_ended([&] { trials_.take_turn(); });
  }
  // Confirms the best that the trials found, or a step below it.
  void conclude(double deadline);

  // In place of trials. It ends the search if another defender's choice fits here too.
  void try_to_adopt(const Params& params, double deadline);
  // In place of trials. It runs the lightest set, and keeps the record whether or not that fits.
  void time_lightest(double deadline);
  // Ends the search, with this as its only record.
  void fail(const ParamsPtr& params, Status status, const std::string& reason);

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

 private:
  [[nodiscard]] Timings& known_timings(std::size_t family) const;
  void unless_ended(const std::function<void()>& work);
  void try_a_larger_size(const Candidate& lightest);
  [[nodiscard]] std::optional<Candidate> lightest_to_run();
  void add_choice(const FreshRun& choice, const std::optional<Candidate>& first, double deadline);
  void add_runners_up(const Candidate& choice, double deadline);
  Record& add(const FreshRun& confirmed, std::uint64_t rank, double deadline);
  void warn(Record& record, const FreshRun& choice) const;
  void refuse(const Refusal& refusal);

  Goal goal_;
  TestHost test_host_;
  Attacker* attacker_;
  Server server_;
  Choices choices_;
  Checker checker_;
  LoginRunner runner_;
  Trials trials_{choices_, runner_};
  std::vector<Record> records_;
};

// The most lanes that a login may have, on this server and this machine.
std::uint64_t lanes_allowed(const Budget& budget, const TestHost& test_host);

}  // namespace gpubench::advice
