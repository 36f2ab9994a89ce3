#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/document/document.hpp"
#include "measure/records/tradeoff_record.hpp"

// What a report shows of the records of `tradeoff`.
namespace gpubench::report {

using Tradeoffs = std::span<const TradeoffRecord>;

// For a report that holds nothing else.
std::vector<Block> tradeoff_conclusion(Tradeoffs records);
std::vector<Block> tradeoff_blocks(Tradeoffs records, bool figures);
// What `tradeoff` prints.
Blocks tradeoff_run_blocks(Tradeoffs records);
std::string subject_label(const TradeoffRecord& record);

std::string command_for(const TradeoffRecord& record);
std::vector<std::string> tradeoff_commands(Tradeoffs records);

}  // namespace gpubench::report
