#pragma once

#include "input/remarks.hpp"
#include "records/files/results.hpp"

namespace gpubench {

// Reads a table of figures that someone else measured, as records whose source is `imported`.
void read_imports(TextReader& reader, Results& into, Remarks& remarks);

}  // namespace gpubench
