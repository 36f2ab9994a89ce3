#pragma once

#include "measure/records/files/results.hpp"
#include "tests/input/forms.hpp"

namespace gpubench {

using Cases = std::vector<std::pair<std::string, std::string>>;

inline Plan plan_in(const std::string& bytes) {
  TextReader reader(bytes, "f");
  return read_plan(reader);
}

inline std::string points_in(const std::string& bytes) {
  std::string points;
  for (const ParamsPtr& point : plan_in(bytes).points) points += point->describe() + "\n";
  return points;
}

inline std::vector<Record> imports_in(const std::string& bytes) {
  TextReader reader(bytes, "f");
  Results results;
  read_results(reader, results);
  return results.records;
}

}  // namespace gpubench
