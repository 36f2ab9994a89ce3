// What it costs a thief to guess at stored hashes.
#pragma once

#include "measure/ceiling/rents.hpp"
#include "measure/records/stored/stored_set.hpp"

namespace gpubench::advice {

// Nothing for a scheme that has no ceiling and no published rate.
std::optional<GuessCost> guess_cost(const StoredSet& set, const Rents& rents);
// For one guess at every account of the set. Nothing if that is not known.
std::optional<double> dollars_for_all(const StoredSet& set, const std::optional<GuessCost>& cost);

}  // namespace gpubench::advice
