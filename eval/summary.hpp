#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "eval/layout.hpp"
#include "eval/record.hpp"

namespace gpubench::eval {

// The schemes of a sweep side by side: a row for each parameter set and attacker.
class Summary {
 public:
  void add(std::span<const Record> records);
  // Empty unless there were several schemes.
  [[nodiscard]] std::string format() const;

 private:
  std::set<std::string> schemes_;
  std::vector<Row> rows_{
      {"scheme", "memory", "parameters", "login", "attacker", "source", "hashes/s", "advantage"}};
};

}  // namespace gpubench::eval
