// NVRTC, by way of the real one. Whatever the target, the image holds the PTX for it.
#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <vector>

#include "tests/cuda/stand_in/context.hpp"
#include "tests/cuda/stand_in/settings.hpp"

struct _nvrtcProgram {
  std::string source;
  std::string log{};
  std::string cubin{};
  std::string ptx{};
};

namespace {

std::vector<int> architectures() {
  std::vector known{75, 80, 86, 87, 89, 90, 100, 101, 120};  // 87 and 101 are Tegra's
  std::erase_if(known, [](int each) { return each > stand_in::setting("NEWEST_TARGET", each); });
  return known;
}

nvrtcResult give_size(const std::string& text, std::size_t* size) {
  *size = text.size();
  return NVRTC_SUCCESS;
}

nvrtcResult give(const std::string& text, char* to) {
  std::ranges::copy(text, to);
  return NVRTC_SUCCESS;
}

void* real_function(const char* name) {
  // NVRTC opens its built-ins by name alone, which works once they are open.
  static void* const builtins = dlopen(REAL_NVRTC_BUILTINS, RTLD_LAZY);
  static void* const library = dlopen(REAL_NVRTC, RTLD_LAZY);
  stand_in::require(builtins != nullptr && library != nullptr, "cannot open " REAL_NVRTC);
  return dlsym(library, name);
}
#define REAL(name) reinterpret_cast<decltype(&name)>(real_function(#name))

}  // namespace

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = stand_in::nvrtc_version / 1000;
  *minor = stand_in::nvrtc_version % 1000 / 10;
  return NVRTC_SUCCESS;
}

const char* nvrtcGetErrorString(nvrtcResult result) {
  return result == NVRTC_ERROR_COMPILATION ? "NVRTC_ERROR_COMPILATION" : "NVRTC_ERROR";
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  *count = static_cast<int>(architectures().size());
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* to) {
  std::ranges::copy(architectures(), to);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* /*name*/,
                               int /*count*/, const char* const* /*headers*/,
                               const char* const* /*names*/) {
  *program = new _nvrtcProgram{.source = source};
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  if (stand_in::setting("NO_COMPILING", 0) != 0) return NVRTC_ERROR_INTERNAL_ERROR;
  const std::string flag = "--gpu-architecture=";
  std::string target;
  std::string virtual_target;
  std::vector<const char*> real_options(options, options + count);
  for (const char*& option : real_options) {
    if (!std::string_view(option).starts_with(flag)) continue;
    target = option + flag.size();
    virtual_target = flag + "compute" + target.substr(target.find('_'));
    option = virtual_target.c_str();
  }

  nvrtcProgram real = nullptr;
  const auto fetch = [&](auto* get_size, auto* get) {
    std::size_t size = 0;
    get_size(real, &size);
    std::string text(size, '\0');
    get(real, text.data());
    return text;
  };
  REAL(nvrtcCreateProgram)(&real, program->source.c_str(), "kernel.cu", 0, nullptr, nullptr);
  const nvrtcResult result = REAL(nvrtcCompileProgram)(real, count, real_options.data());
  program->log = fetch(REAL(nvrtcGetProgramLogSize), REAL(nvrtcGetProgramLog));
  if (result == NVRTC_SUCCESS) {
    (target.starts_with("sm_") ? program->cubin : program->ptx) =
        std::string(stand_in::image_mark) + target + "\n" +
        fetch(REAL(nvrtcGetPTXSize), REAL(nvrtcGetPTX));
  }
  REAL(nvrtcDestroyProgram)(&real);
  return result;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, std::size_t* size) {
  return give_size(program->log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* to) { return give(program->log, to); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, std::size_t* size) {
  return give_size(program->cubin, size);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* to) { return give(program->cubin, to); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, std::size_t* size) {
  return give_size(program->ptx, size);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* to) { return give(program->ptx, to); }
