#pragma once

#include <string>

#include "core/device.hpp"

namespace gpubench {

// Someone else's shared library, called in worker processes. It allocates in every call, so every
// workload is timed cold.

// lib:NAME or lib:NAME:PATH, given what follows "lib:". Throws a UsageError for an unknown name. If
// the library does not load, the device's `prepare` throws a DeviceError that says so.
DevicePtr open_lib_device(const std::string& text);

// The Password Hashing Competition's PHS(). It is given only tcost, mcost and the output length;
// the library fixes the other parameters. Throws a UsageError if the library does not load or has
// no PHS.
DevicePtr open_phs_device(const std::string& path);

}  // namespace gpubench
