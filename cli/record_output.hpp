#pragma once

#include <memory>
#include <optional>

#include "measure/records/files/record_file.hpp"

namespace gpubench {

// The file of -o, which nothing that is printed can get into. Null if there is no path.
std::unique_ptr<RecordFile> open_records(const std::optional<std::string>& path);

// Says how a record failed, if it did.
void say_failure(const Record& record);

}  // namespace gpubench
