#include "schemes/bcrypt/params.hpp"

#include <fmt/core.h>

#include "core/arithmetic.hpp"
#include "core/error.hpp"

namespace gpubench {

BcryptParams::BcryptParams(const Settings& settings)
    : log_rounds(count_setting(settings, "tcost", least_cost, most_cost)) {}

Cost BcryptParams::cost() const {
  constexpr double encryptions_per_expansion = real(state_words / 2);
  const double encryptions = real(expansions()) * encryptions_per_expansion;
  // An encryption's left half is ready a round early, so the next one's first round can run beside
  // its last.
  const double rounds = 15 * encryptions;
  // A round makes four addresses and reads there; then come two additions and two xors, of which
  // the last has three terms. One address and those four are on the chain. AMD's cards can fuse
  // some, but are assumed to lose more than that in a slower read.
  constexpr double on_chain = 5;
  return {.memory_bytes = memory_bytes(),
          .steps = 16 * (encryptions + encryptions_per_expansion + 3 * 64),
          .operations = 16 * encryptions * (4 + 4),
          .chain_instructions = rounds * on_chain,
          .chain_reads = rounds,
          .lookups = {.table_bytes = 4 * box_words,
                      .rounds = rounds,
                      .reads_per_round = 4 * 16.0 / 15,
                      .instructions_per_round = on_chain}};
}

void BcryptParams::check(const Input& input) const {
  Params::check(input);
  if (input.salt.size() == salt_bytes) return;
  throw UsageError(
      fmt::format("bcrypt's salt must be {} bytes, not {}", salt_bytes, input.salt.size()));
}

}  // namespace gpubench
