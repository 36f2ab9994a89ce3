#pragma once

#include <string>

namespace gpubench {

// PoCL offers no device unless it can write its cache of kernels. If its usual folder cannot be
// written, this names a private one in the temporary folder. Call it before any thread starts.
void give_pocl_a_cache();

// PoCL loads what its cache holds unchecked. A damaged entry makes it lose a kernel, or crash where
// nothing can be caught; after the second function, a crash is an error that names the remedy.
std::string pocl_cache_remedy();
void name_pocl_cache_on_a_crash();
// Inside someone else's process, such as Python, the signals are not ours to take.
inline bool owns_signals = false;

}  // namespace gpubench
