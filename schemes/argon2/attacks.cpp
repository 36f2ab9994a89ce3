
#include "schemes/argon2/scheme.hpp"

namespace gpubench::tradeoff {

KnownAttacks argon2_attacks() {
  // Of the ranking attack on one pass. The variants have one table between them.
  return {.published = [](const Params& params) -> PublishedPenalties {
    if (params.count("tcost") != 1) return {};
    return {"argon2",
            "Argon2 specification 1.3, table 1",
            {{1.0 / 2, 1.5}, {1.0 / 3, 4}, {1.0 / 4, 20.2}, {1.0 / 5, 344}, {1.0 / 6, 4660}}};
  }};
}

}  // namespace gpubench::tradeoff
