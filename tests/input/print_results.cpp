#include <cstdio>

#include "measure/records/files/results.hpp"

// Reads files as `report` does, and writes their records again. No command prints imported ones.
int main(int count, char** words) {
  const auto results = gpubench::read_results({words + 1, words + count});
  for (const auto& record : results.records) std::puts(to_json(record).c_str());
  for (const auto& record : results.tradeoffs) std::puts(to_json(record).c_str());
  for (const auto& record : results.leaks) std::puts(to_json(record).c_str());
}
