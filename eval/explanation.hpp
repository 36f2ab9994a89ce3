#pragma once

#include <optional>

#include "core/device.hpp"
#include "eval/record.hpp"

namespace gpubench::eval {

// For the `figures` of the hasher that had this request and setup. Nothing unless it is a GPU's.
std::optional<Explanation> explanation_of(const Record& record, const Figures& figures,
                                          const Request& request, const Setup& setup);

// The figures in words, then the reason.
std::vector<std::string> describe(const Explanation& explanation);

}  // namespace gpubench::eval
