#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "core/device.hpp"

// The flags that choose, write out and replace kernels.
namespace gpubench {

inline const Flag kernel_dir_flag{
    "--kernel-dir", "DIR", "compile the kernel files there, as from devices --write-kernels"};

// The names in --kernel, each once. Throws a UsageError unless one of the devices has each.
std::vector<std::string> chosen_kernels(const Arguments& arguments,
                                        const std::vector<DevicePtr>& devices);

// Never replaces a file that differs.
void write_kernels(const std::string& folder);

struct EditedKernels {
  std::string digest{};              // of all kernel text, whether it was edited or not
  std::vector<DevicePtr> devices{};  // that compile it
};

// Gives the files of --kernel-dir, if there is one, to the devices, and says which are edited.
EditedKernels edit_kernels(const Arguments& arguments, const std::vector<DevicePtr>& devices);

}  // namespace gpubench
