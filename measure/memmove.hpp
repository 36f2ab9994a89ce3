#pragma once

#include "measure/records/record.hpp"

namespace gpubench {

// Times memmove of the record's memory on its cores, between buffers already in use, and adds that
// as its probe of copying. Where the buffers do not fit, it adds a note.
void add_memmove(Record& record);

}  // namespace gpubench
