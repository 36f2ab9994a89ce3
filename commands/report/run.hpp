#pragma once

#include "formats/document/document.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench::report {

// What `run` prints: the devices, each of a few parameter sets in full, and for several sets one
// table with a row for each.
Blocks run_blocks(const Results& results);

// One for each kind that the records have, with the first record's words.
std::vector<std::string> warnings_of(std::span<const Record> records);
// "cpu as defender, lyra2 at 24 MiB"
std::string place_of(const Record& record);

}  // namespace gpubench::report
