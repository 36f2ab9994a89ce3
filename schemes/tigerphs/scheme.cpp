
#include "schemes/tigerphs/scheme.hpp"

#include "schemes/tigerphs/params.hpp"

namespace gpubench {

std::vector<Scheme> tigerphs_schemes() {
  static const cpu::Engine engine{cpu::tigerphs_reference, cpu::tigerphs_hash};
  static const gpu::SchemeKernels kernels = gpu::tigerphs_kernels();
  static const tradeoff::KnownAttacks attacks = tradeoff::tigerphs_attacks();
  return {{.name = "tigerphs",
           .title = "TigerPHS",
           .settings = {{.key = "start_mcost",
                         .fallback = "",
                         .meaning = "the first level that counts (default: --mcost)",
                         .follows_mcost = true},
                        {"mcost", "", "the last level: 2^mcost KiB, 0 to 30"},
                        {"tcost", "0", "each block is mixed 2^tcost times"},
                        {"multiplies", "3", "chained multiplications for each 32 bytes, 0 to 8"},
                        {"threads", "1", "threads"},
                        {"outlen", "32", "bytes of output"},
                        {.key = "part",
                         .fallback = "whole",
                         .meaning = "whole, client, server or update",
                         .hash_only = true},
                        {.key = "from_mcost",
                         .fallback = "",
                         .meaning = "in an update, the cost of the stored hash",
                         .hash_only = true}},
           .time = {.least = 0, .most = 21},  // an exponent
           .build = build_params<TigerParams>,
           .mcost_within = TigerParams::mcost_within,
           .engine = &engine,
           .kernels = &kernels,
           .attacks = &attacks}};
}

}  // namespace gpubench
