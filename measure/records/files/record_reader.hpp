#pragma once

#include <cstdint>

#include "formats/input/json_stream.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench {

// Whether the object says that it is a record, of whatever schema or kind.
bool is_record(const Json& object);

// Adds a record of any kind that this release knows. Returns what had to be passed over, or an
// empty string.
std::string add_result(const Json& record, Results& into);

}  // namespace gpubench
