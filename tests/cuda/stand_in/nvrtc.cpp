// NVRTC, by way of the host's compiler: the "CUBIN" is a shared object.
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <span>

#include "tests/cuda/stand_in/scratch_file.hpp"
#include "tests/cuda/stand_in/settings.hpp"

struct _nvrtcProgram {
  std::string source;
  std::string log{};
  std::string cubin{};
  std::string ptx{};
};

namespace {

constexpr std::array architectures{75, 80, 86, 89, 90, 100, 120};

nvrtcResult give_size(const std::string& text, std::size_t* size) {
  *size = text.size();
  return NVRTC_SUCCESS;
}

nvrtcResult give(const std::string& text, char* to) {
  std::ranges::copy(text, to);
  return NVRTC_SUCCESS;
}

bool read_option(const std::string& option, stand_in::ImageHeader& header) {
  for (const int architecture : architectures) {
    const std::string number = std::to_string(architecture);
    const bool is_ptx = option == "--gpu-architecture=compute_" + number;
    if (is_ptx || option == "--gpu-architecture=sm_" + number) {
      header.architecture = architecture;
      header.is_ptx = is_ptx ? 1 : 0;
      return true;
    }
  }
  return option == "--std=c++17";
}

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
  *count = architectures.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* to) {
  std::ranges::copy(architectures, to);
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
  stand_in::ImageHeader header;
  for (const char* option : std::span(options, static_cast<std::size_t>(count))) {
    if (!read_option(option, header)) return NVRTC_ERROR_INVALID_OPTION;
  }

  const stand_in::ScratchFile source(
      program->source + "\nextern \"C\" const unsigned stand_in_group_size = GROUP_SIZE;\n");
  const stand_in::ScratchFile object;
  const stand_in::ScratchFile log;
  const std::string command = std::string(COMPILE_KERNEL) + " -x c++ '" + source.path() + "' -o '" +
                              object.path() + "' 2>'" + log.path() + "'";
  const int status = std::system(command.c_str());  // NOLINT(*-env33-c,*-command-processor)
  program->log = log.read() + '\0';
  if (status != 0) return NVRTC_ERROR_COMPILATION;

  const std::string code = object.read();
  header.bytes = static_cast<unsigned>(code.size());
  (header.is_ptx != 0 ? program->ptx : program->cubin) =
      std::string(reinterpret_cast<const char*>(&header), sizeof header) + code;
  return NVRTC_SUCCESS;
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
