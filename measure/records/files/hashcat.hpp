#pragma once

#include "formats/input/remarks.hpp"
#include "measure/records/files/results.hpp"

// The text that `hashcat -b` prints.
namespace gpubench {

bool holds_hashcat_benchmark(TextReader& reader);
// Adds the fastest rate of each model of device on each parameter set, as imported.
void read_hashcat_benchmark(TextReader& reader, Results& into, Remarks& remarks);

}  // namespace gpubench
