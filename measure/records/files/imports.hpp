#pragma once

#include "formats/input/remarks.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench {

// A guess, for a figure that comes with no more than a name.
DeviceKind kind_by_name(std::string_view name);

// Reads a table of figures that someone else measured, as records whose source is `imported`.
void read_imports(TextReader& reader, Results& into, Remarks& remarks);

}  // namespace gpubench
