// What `check` prints.
#pragma once

#include "commands/advice/audit.hpp"
#include "formats/document/document.hpp"

namespace gpubench::report {

Blocks audit_blocks(const advice::Audit& audit);
// A line for each parameter set, and one for the totals.
std::string audit_json_lines(const advice::Audit& audit);

}  // namespace gpubench::report
