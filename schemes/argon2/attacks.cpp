#include "schemes/argon2/scheme.hpp"

namespace gpubench::tradeoff {
namespace {

// Of the ranking attack on one pass. The variants have one table between them.
PublishedPenalties published(const Params& params) {
  if (params.count("tcost") != 1) return {};
  return {"argon2",
          "Argon2 specification 1.3, table 1",
          {{1.0 / 2, 1.5}, {1.0 / 3, 4}, {1.0 / 4, 20.2}, {1.0 / 5, 344}, {1.0 / 6, 4660}}};
}

// The compression feeds its input forward, so it cannot be run backwards. But a later pass xors it
// into the third block read, which can be undone.
Algebra algebra(std::size_t reads, bool /*has_fixed_addresses*/) {
  constexpr double xor_work = 256.0 / 3840;
  if (reads < 3) return {};
  return {.absorbed = 0b011, .xors = 1, .forward = {1 - xor_work, 1}, .xor_work = xor_work};
}

}  // namespace

KnownAttacks argon2_attacks() {
  return {.published = published,
          .algebras = [](const Params&) { return Algebras(algebra); },
          .simulated_mcost = 16384};
}

}  // namespace gpubench::tradeoff
