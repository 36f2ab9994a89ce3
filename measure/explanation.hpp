#pragma once

#include <optional>

#include "core/device.hpp"
#include "measure/records/record.hpp"

namespace gpubench {

// For the `figures` of the hasher that had this request and setup. Nothing unless it is a GPU's.
std::optional<Explanation> explanation_of(const Record& record, const Figures& figures,
                                          const Request& request, const Setup& setup);

}  // namespace gpubench
