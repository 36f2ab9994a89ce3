#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/input/text.hpp"

namespace gpubench {

// What a reader passed over or changed in one file. However large the file, they fill a few lines.
class Remarks {
 public:
  // An empty cause is no remark.
  void add(std::uint64_t line, std::string_view cause);
  void append_to(std::vector<std::string>& messages, const TextReader& reader) const;

 private:
  struct Remark {
    std::string cause;
    std::uint64_t first_line;
    std::uint64_t last_line;
    std::uint64_t repeats;
  };
  std::vector<Remark> remarks_;
  std::uint64_t left_out_ = 0;
};

}  // namespace gpubench
