#pragma once

#include <string_view>

#include "core/scheme.hpp"
#include "measure/records/record.hpp"

namespace gpubench {

// One hash on one CPU core, within a factor of a few. It plans work, and is never a result.
double rough_cpu_seconds(const Params& params);

// Work expected to take over an hour needs --max-time to say so.
bool is_too_long(double expected_seconds, const Options& options);
// Throws Infeasible, with the remedy, if `what` is too long.
void refuse_if_too_long(std::string_view what, double expected_seconds, const Options& options);

// How long someone else's code may take over one hash, unless the user says.
double default_patience(const Params& params);

}  // namespace gpubench
