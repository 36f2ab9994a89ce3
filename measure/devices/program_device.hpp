#pragma once

#include <string>

#include "core/device.hpp"

namespace gpubench {

// Someone else's program, run once for each hash and timed from its start to its exit.
// docs/other-code.md defines the template. Throws a UsageError if it is malformed, or names no
// program that can be run.
DevicePtr open_cmd_device(const std::string& text);

// A program that stays alive, and answers a line with a line as docs/other-code.md describes.
// Throws a UsageError if there is no such program.
DevicePtr open_worker_device(const std::string& text);

}  // namespace gpubench
