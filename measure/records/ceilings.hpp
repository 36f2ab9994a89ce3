#pragma once

#include "measure/records/join.hpp"

namespace gpubench {

// Holds every entry against today's ceiling for its card. It changes no figure: it marks the rates
// that pass the ceiling, and notes the recorded ceilings that have since been raised.
void check_ceilings(Join& join);

}  // namespace gpubench
