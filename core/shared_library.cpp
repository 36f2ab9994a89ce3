#include "core/shared_library.hpp"

#include <dlfcn.h>

#include "core/error.hpp"
#include "core/host.hpp"

namespace gpubench {

SharedLibrary::SharedLibrary(const std::vector<std::string>& names) {
  std::string first_reason;
  for (const std::string& name : names) {
    handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    name_ = name;
    if (handle_ != nullptr) return;
    if (first_reason.empty()) first_reason = dlerror();
  }
  throw DeviceError(first_reason);
}

SharedLibrary::SharedLibrary(const char* variable, const std::vector<std::string>& names)
    : SharedLibrary(
          host::environment(variable).empty() ? names : std::vector{host::environment(variable)}) {}

void* SharedLibrary::address(const char* symbol) const {
  void* found = dlsym(handle_, symbol);
  if (found == nullptr) throw DeviceError(name_ + " has no function " + symbol);
  return found;
}

}  // namespace gpubench
