// The best that each scheme can do at each of several budgets.
#pragma once

#include "commands/advice/adviser.hpp"
#include "commands/advice/answer.hpp"

namespace gpubench::advice {

// An answer for each latency, which must rise, as `advise` gives it but with no other libraries and
// no next best. Each search starts from the trials of those before it.
std::vector<Record> advise_front(Question question, const std::vector<double>& latencies,
                                 TestHost test_host, Attacker& attacker,
                                 const std::function<void(double seconds)>& on_overrun);

// The answers of the last `tune`, by rising latency. Empty unless it had several.
std::vector<Answer> gather_front(std::span<const Record> records, const std::string& against = "");

}  // namespace gpubench::advice
