#pragma once

#include <string>

#include "core/device.hpp"

namespace gpubench {

// Someone else's code: the Password Hashing Competition's PHS() in the shared library at `path`,
// called in worker processes. It is given only tcost, mcost and the output length; the library
// fixes the other parameters. It allocates in every call, so every workload is timed cold.
// Throws a UsageError if the library does not load or has no PHS.
DevicePtr open_phs_device(const std::string& path);

}  // namespace gpubench
