#include "core/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

#include "core/error.hpp"
#include "core/host.hpp"

namespace gpubench {
namespace {

// The sanitizers refuse it, since the library would get past their malloc.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(RTLD_DEEPBIND)
constexpr int own_symbols_first = 0;
#else
constexpr int own_symbols_first = RTLD_DEEPBIND;
#endif

}  // namespace

SharedLibrary::SharedLibrary(const std::vector<std::string>& names, Lookup lookup) {
  const int flags = RTLD_NOW | RTLD_LOCAL | (lookup == Lookup::own_first ? own_symbols_first : 0);
  std::string first_reason;
  for (const std::string& name : names) {
    handle_ = dlopen(name.c_str(), flags);
    name_ = name;
    if (handle_ != nullptr) return;
    if (first_reason.empty()) first_reason = dlerror();
  }
  throw DeviceError(first_reason);
}

SharedLibrary::SharedLibrary(const char* variable, const std::vector<std::string>& names)
    : SharedLibrary(
          host::environment(variable).empty() ? names : std::vector{host::environment(variable)}) {}

std::string SharedLibrary::file() const {
  const link_map* map = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) return name_;
  return std::filesystem::weakly_canonical(map->l_name);
}

void* SharedLibrary::address(const char* symbol) const {
  void* found = dlsym(handle_, symbol);
  if (found == nullptr) throw DeviceError(name_ + " has no function " + symbol);
  return found;
}

}  // namespace gpubench
