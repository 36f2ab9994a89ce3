#include "gpu/kernel_files.hpp"

#include <fmt/core.h>

namespace gpubench::gpu {

std::string joined_files(const std::vector<std::string>& names, const KernelEdits& edits) {
  std::string text;
  for (const std::string& name : names) {
    const auto edit = edits.find(name);
    text += fmt::format("#line 1 \"{}\"\n{}\n", name,
                        edit != edits.end() ? edit->second : embedded_file(name));
  }
  return text;
}

}  // namespace gpubench::gpu
