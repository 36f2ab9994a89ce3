#pragma once

#include <string>
#include <string_view>

namespace gpubench::python {

// `from` is a word of Python's own.
inline std::string keyword_for(std::string_view key) {
  return key == "from" ? "from_" : std::string(key);
}

}  // namespace gpubench::python
