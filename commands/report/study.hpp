#pragma once

#include <string>

#include "commands/study/study.hpp"
#include "formats/document/document.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench::report {

// The tally and the claims: what a terminal shows.
Document summary_of(const study::Study& study, const study::Findings& findings);
// Those, then the exhibits, the method, and the report of all the records.
Document page_of(const study::Study& study, const study::Findings& findings,
                 const study::Evidence& evidence, const Results& results);

}  // namespace gpubench::report
