#pragma once

#include <nlohmann/json.hpp>

#include "measure/records/files/json.hpp"

namespace gpubench {

inline nlohmann::json parsed(const Record& record) {
  return nlohmann::json::parse(to_json(record));
}

}  // namespace gpubench
