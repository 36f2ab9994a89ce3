#pragma once

#include "measure/records/files/results.hpp"

namespace gpubench::report {

// The values that are wanted, for "scheme", "device", "memory" or a parameter's key.
using Filter = std::map<std::string, std::vector<std::string>>;

// Adds "KEY=VALUE,…", in which a value with no key has the one before. Throws a UsageError.
void add_to_filter(Filter& filter, const std::string& text);

// A parameter leaves alone the schemes that lack it, and a device the role that it does not have.
// Throws a UsageError for a value that no record has once the other keys have had their turn.
void keep_only(const Filter& filter, Results& results);

}  // namespace gpubench::report
