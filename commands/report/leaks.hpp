#pragma once

#include <span>

#include "formats/document/document.hpp"
#include "measure/records/leak_record.hpp"

namespace gpubench::report {

// A table for each kind of leak.
Blocks leak_blocks(std::span<const LeakRecord> records);

}  // namespace gpubench::report
