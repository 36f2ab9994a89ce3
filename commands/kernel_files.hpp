#pragma once

#include "commands/session.hpp"

// The kernels' text, written out for a user to edit, and read back.
namespace gpubench::commands {

// Never replaces a file that differs.
void write_kernels(const Session& session, const std::string& folder);

struct EditedKernels {
  std::string digest{};              // of all kernel text, whether it was edited or not
  std::vector<DevicePtr> devices{};  // that compile it
};

// Gives the folder's files, if it is named, to the devices, and says which are edited.
EditedKernels edit_kernels(const Session& session, const std::string& folder,
                           const std::vector<DevicePtr>& devices);

}  // namespace gpubench::commands
