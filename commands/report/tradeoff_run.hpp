#pragma once

#include "formats/document/document.hpp"
#include "measure/records/tradeoff_record.hpp"

namespace gpubench::report {

// What `tradeoff` prints of one subject's records.
Blocks tradeoff_run_blocks(const std::vector<TradeoffRecord>& records);

}  // namespace gpubench::report
