#pragma once

#include "measure/records/record.hpp"

namespace gpubench {

// Makes one record of the rounds of each measurement. The samples of its series are the rounds'
// medians, and its `options.round` is their count. A wrong hash in any round overturns them all.
void merge_rounds(std::vector<Record>& records);

// Whether it was made so, of two rounds or more.
bool is_of_rounds(const Samples& series);

}  // namespace gpubench
