#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "measure/records/record.hpp"

namespace gpubench {

// Every output that shows these records says this.
inline constexpr const char* tradeoff_caveat =
    "These are the costs of known attacks, not proofs: a better attack may cost less.";

inline constexpr const char* stopped_caveat =
    "\"None within N\" means that no attack was found within N times the honest steps, which is "
    "not a lower bound.";

// With the parameters or the graph, and the share, these repeat a record.
struct TradeoffOptions {
  std::uint64_t seed = 1;
  std::uint64_t inputs = 3;
  std::uint64_t max_work = 0;  // nodes computed in one run of one strategy; 0 is the default
  std::string strategy{};      // empty tries them all
  std::string password_hex{};  // both only when executed
  std::string salt_hex{};
};

// One strategy's result, with the best of the settings that were tried for it.
struct Attempt {
  std::string strategy{};
  double computation_penalty = 1;
  bool more_than = false;  // it was stopped on reaching that penalty
};

// A smaller hash that was simulated in place of the real one.
struct Rung {
  std::uint64_t mcost = 0;
  double computation = 1;
  bool more_than = false;
};

// Against the honest hash, as means over the inputs.
struct Penalties {
  double computation = 1;
  bool more_than = false;  // no attack was found within `computation`, which is no lower bound
  // These four are absent when `more_than` is set.
  std::optional<double> work{};  // instructions, where `computation` is steps
  std::optional<double> depth{};
  std::optional<double> memory_time{};  // peak memory times computation
  std::optional<double> spread{};       // of `computation`: standard deviation over mean
  std::string strategy{};
  std::uint64_t inputs = 1;
  double steps = 0;
  double honest_steps = 0;
  std::uint64_t attack_bytes = 0;  // the most held at once; 0 for a graph with no hash
  std::vector<Attempt> tried{};
  std::vector<Rung> extrapolated_from{};
};

// Measured on the CPU, while the hash was computed in the reduced memory.
struct Execution {
  std::string hash_hex{};
  std::uint64_t peak_bytes = 0;         // of blocks and states
  std::uint64_t bookkeeping_bytes = 0;  // the tables of addresses and plans, besides
  std::uint64_t steps = 0;
  std::uint64_t simulated_steps = 0;  // for the same input
  double seconds = 0;
};

// The ceilings of one card with and without the attack. Both are modelled.
struct Payoff {
  std::string device{};  // an id, such as model:h100
  std::string name{};
  bool pays = false;
  double honest_hashes_per_second = 0;  // 0 if the whole matrix does not fit
  double hashes_per_second = 0;
  std::uint64_t honest_in_flight = 0;
  std::uint64_t in_flight = 0;
  std::string limited_by{};
};

// What the cheapest attack that was tried pays for keeping one share of the memory.
struct TradeoffRecord {
  ParamsPtr params{};   // null for a graph that belongs to no hash
  std::string graph{};  // empty for a whole hash; else "catena-3", "lyra2-setup", ...
  std::uint64_t nodes = 0;
  Source source = Source::modelled;  // simulated; `measured` is executed
  Status status = Status::ok;
  std::string reason{};
  double keep = 1;
  std::optional<double> least_keep{};    // when the share is too small
  std::optional<Penalties> penalties{};  // present exactly when the status is ok
  std::optional<Execution> execution{};
  std::vector<Payoff> payoffs{};
  TradeoffOptions options{};
  Provenance provenance{};
};

inline const char* how_found(const TradeoffRecord& record) {
  if (record.source == Source::measured) return "executed";
  return record.penalties && !record.penalties->extrapolated_from.empty() ? "extrapolated"
                                                                          : "simulated";
}

// One line, with no newline.
std::string to_json(const TradeoffRecord& record);

}  // namespace gpubench
