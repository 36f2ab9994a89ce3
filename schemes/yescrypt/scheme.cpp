#include "schemes/yescrypt/scheme.hpp"

#include <fmt/core.h>

#include "schemes/yescrypt/params.hpp"

namespace gpubench {

namespace {

// crypt_gensalt can ask for only a few parameter sets, so the call spells out the prefix.
std::vector<LibraryCall> library_calls(const Params& params) {
  return {{"libcrypt",
           {"crypt_gensalt_rn(\"$y$\", 0, salt, 16, usual, sizeof usual)",
            fmt::format(R"(snprintf(setting, sizeof setting, "{}%s", strrchr(usual, '$') + 1))",
                        dynamic_cast<const YescryptParams&>(params).prefix()),
            "crypt_rn(password, setting, &data, sizeof data)"}}};
}

}  // namespace

std::vector<Scheme> yescrypt_schemes() {
  static const cpu::Engine engine{cpu::yescrypt_reference, cpu::yescrypt_hash, 1, "libcrypt"};
  static const gpu::SchemeKernels kernels = gpu::yescrypt_kernels();
  static const tradeoff::KnownAttacks attacks{};
  return {{.name = "yescrypt",
           .title = "yescrypt",
           .settings = {{"mcost", "", "N, a power of two", {"n"}},
                        {"blocks", "32", "r", {"r"}},
                        {"threads", "1", "p"},
                        {"tcost", "0", "t"}},
           .time = {.least = 0, .most = YescryptParams::most_t},
           .build = build_params<YescryptParams>,
           .mcost_within = YescryptParams::mcost_within,
           .engine = &engine,
           .kernels = &kernels,
           .attacks = &attacks,
           .read_stored = yescrypt::read_stored,
           .library_calls = library_calls}};
}

}  // namespace gpubench
