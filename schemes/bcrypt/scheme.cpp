#include "schemes/bcrypt/scheme.hpp"

#include <fmt/core.h>

#include "schemes/bcrypt/params.hpp"

namespace gpubench {

namespace {

std::vector<LibraryCall> library_calls(const Params& params) {
  const std::uint64_t cost = dynamic_cast<const BcryptParams&>(params).log_rounds;
  return {{"libcrypt",
           {fmt::format("crypt_gensalt_rn(\"$2b$\", {}, salt, 16, setting, sizeof setting)", cost),
            "crypt_rn(password, setting, &data, sizeof data)"}}};
}

}  // namespace

std::vector<Scheme> bcrypt_schemes() {
  static const cpu::Engine engine{cpu::bcrypt_reference, cpu::bcrypt_hash, 1, "libcrypt"};
  static const gpu::SchemeKernels kernels = gpu::bcrypt_kernels();
  static const tradeoff::KnownAttacks attacks{};
  return {{.name = "bcrypt",
           .title = "bcrypt",
           .settings = {{.key = "tcost",
                         .fallback = "10",
                         .meaning = "the cost; one more doubles the time",
                         .aliases = {"cost", "rounds"},
                         .synonym = "cost"}},
           .time = {.least = BcryptParams::least_cost, .most = BcryptParams::most_cost},
           .build = build_params<BcryptParams>,
           .engine = &engine,
           .kernels = &kernels,
           .attacks = &attacks,
           .read_stored = bcrypt::read_stored,
           .library_calls = library_calls,
           .hashcat = {{3200, {3, 5, 0}, HashcatBenchmark::newest, 32, {{"tcost", "5"}}}}}};
}

}  // namespace gpubench
