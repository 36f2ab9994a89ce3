// Whether a hash's memory looks random to the tests of dieharder.
#pragma once

#include <functional>

#include "commands/study/claim.hpp"

namespace gpubench::study {

inline constexpr const char* dieharder_part = "dieharder";

// One line of dieharder's output.
struct RandomnessTest {
  ParamsPtr params{};
  std::string name{};
  double p_value = 0;
  std::string assessment{};  // PASSED, WEAK or FAILED
  std::uint64_t bytes = 0;   // that were given for all the lines of its test
};

// Gives each test the final memory of one hash after another, so that none sees a byte twice.
// Throws a UsageError if dieharder is not installed, and a DeviceError if it fails.
std::vector<RandomnessTest> run_dieharder(const ParamsPtr& params, bool quick,
                                          const std::function<void(const std::string&)>& progress);

// As JSON Lines, with this program's provenance.
std::string to_json_lines(std::span<const RandomnessTest> tests);
std::vector<RandomnessTest> read_randomness_tests(const std::string& path);

// By those of one scheme.
Claim judge_randomness(const Claim& claim, std::span<const RandomnessTest> tests,
                       std::string_view scheme);

}  // namespace gpubench::study
