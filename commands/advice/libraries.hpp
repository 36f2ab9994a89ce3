// Which library a scheme's advice is for, and what another is asked.
#pragma once

#include "commands/advice/family.hpp"
#include "commands/advice/test_host.hpp"

namespace gpubench::advice {

// Those that the library can compute.
std::vector<Family> families_in(const LibraryUse& use, std::vector<Family> families);

// Of those that are installed and compute one of the families rightly, or null. One that cannot
// compute today's parameters could not verify today's hashes, and so comes last.
const LibraryUse* fastest_library(const std::vector<Family>& families, const ParamsPtr& today,
                                  const TestHost& test_host);

// Or else the last.
DevicePtr first_working(const std::vector<std::string>& devices, const Family& family,
                        const TestHost& test_host);

// The choice's sponge and lanes if the library has them, or else that sponge with one lane.
std::vector<Family> family_for(const LibraryUse& use, const Params& choice,
                               const SearchSpace& space);

}  // namespace gpubench::advice
