#include "cuda/compiler.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>

#include "core/error.hpp"
#include "core/text.hpp"
#include "cuda/nvrtc_files.hpp"

namespace gpubench::cuda {

namespace {

// NVRTC opens its built-ins by name alone, which fails when its folder is not on the loader's
// path. Once they are open the name matches. If they are not there, compiling will say so.
void open_builtins_beside(void* nvrtc_function, const std::string& version) {
  Dl_info found{};
  if (dladdr(nvrtc_function, &found) == 0 || found.dli_fname == nullptr) return;
  std::string path = found.dli_fname;
  path.erase(path.rfind('/') + 1);
  dlopen((path + "libnvrtc-builtins.so." + version).c_str(), RTLD_LAZY);
}

// Tegra chips share major numbers with other cards, but no machine code, even with one another.
bool is_tegra(int architecture) {
  constexpr std::array tegras{53, 62, 72, 87, 88, 101, 110};
  return std::ranges::find(tegras, architecture) != tegras.end();
}

std::string first_error(const std::string& log) {
  for (const std::string& line : split(log, '\n')) {
    if (line.find("error") != std::string::npos) return line;
  }
  return std::string(trimmed(log));
}

}  // namespace

std::string whole_source(const std::string& defines, const std::string& text,
                         const KernelEdits& edits) {
  return defines + "\n" + gpu::joined_files({"prelude.cuh"}, edits) + text;
}

Compiler::Compiler(int driver_version)
    : api_{SharedLibrary("LYRA2_GPUBENCH_NVRTC", nvrtc_files(driver_version))} {
  int major = 0;
  int minor = 0;
  check(api_.nvrtcVersion(&major, &minor));
  version_ = std::to_string(major) + "." + std::to_string(minor);
  open_builtins_beside(reinterpret_cast<void*>(api_.nvrtcVersion), version_);

  int count = 0;
  check(api_.nvrtcGetNumSupportedArchs(&count));
  architectures_.resize(static_cast<std::size_t>(count));
  check(api_.nvrtcGetSupportedArchs(architectures_.data()));
}

std::string Compiler::target_for(int architecture) const {
  int nearest = 0;
  for (const int known : architectures_) {
    if (known == architecture || (known < architecture && !is_tegra(known))) nearest = known;
  }
  if (nearest == 0) {
    throw DeviceError("NVRTC " + version_ + " no longer compiles for sm_" +
                      std::to_string(architecture) +
                      ": set LYRA2_GPUBENCH_NVRTC to the libnvrtc.so of an older toolkit");
  }
  // Machine code runs on later cards of the same major architecture, and on no others.
  const bool runs =
      nearest == architecture || (nearest / 10 == architecture / 10 && !is_tegra(architecture));
  return (runs ? "sm_" : "compute_") + std::to_string(nearest);
}

Compiled Compiler::compile(const std::string& source, const std::string& target,
                           const std::vector<std::string>& more_options) const {
  nvrtcProgram program = nullptr;
  check(api_.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api_.nvrtcDestroyProgram)> owner(
      &program, api_.nvrtcDestroyProgram);
  const auto fetch = [&](auto* get_size, auto* get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  };

  const std::string architecture = "--gpu-architecture=" + target;
  std::vector<const char*> options{architecture.c_str(), "--std=c++17"};
  for (const std::string& option : more_options) options.push_back(option.c_str());
  const nvrtcResult result =
      api_.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());

  std::string log = fetch(api_.nvrtcGetProgramLogSize, api_.nvrtcGetProgramLog);
  std::erase(log, '\0');
  if (result != NVRTC_SUCCESS) {
    throw DeviceError("NVRTC " + version_ + " could not compile for " + target + ": " +
                      api_.nvrtcGetErrorString(result) + ": " + printable(first_error(log)));
  }
  return {target.starts_with("sm_") ? fetch(api_.nvrtcGetCUBINSize, api_.nvrtcGetCUBIN)
                                    : fetch(api_.nvrtcGetPTXSize, api_.nvrtcGetPTX),
          log};
}

void Compiler::check(nvrtcResult result) const {
  if (result != NVRTC_SUCCESS) {
    throw DeviceError(std::string("NVRTC failed: ") + api_.nvrtcGetErrorString(result));
  }
}

}  // namespace gpubench::cuda
