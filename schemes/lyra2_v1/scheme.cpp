#include "schemes/lyra2_v1/scheme.hpp"

#include "schemes/lyra2/backwards.hpp"
#include "schemes/lyra2_v1/params.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {
namespace {

// A wandering pass first names a row that it updates but does not absorb.
tradeoff::Algebras algebras(const Params& params) {
  return
      [shape = dynamic_cast<const Lyra2V1Params&>(params).shape](std::size_t reads, bool is_setup) {
        tradeoff::Algebra algebra = tradeoff::ordered_pass(shape, reads);
        if (!is_setup) algebra.absorbed = algebra.solvable = 0b110;
        return algebra;
      };
}

}  // namespace

std::vector<Scheme> lyra2_v1_schemes() {
  static const cpu::Engine engine{cpu::lyra2_v1_reference, cpu::lyra2_v1_hash,
                                  cpu::interleaved<cpu::lyra2_v1_hash>};
  static const gpu::SchemeKernels kernels = gpu::lyra2_v1_kernels();
  static const tradeoff::KnownAttacks attacks{.algebras = algebras, .simulated_mcost = 1024};
  return {{.name = "lyra2-v1",
           .title = "Lyra2 v1",
           .settings = {{"variant", "plain", "plain, re (as in Lyra2RE) or rev3 (as in Lyra2REv3)"},
                        {"columns", "256", "cells in a row"},
                        {"mcost", "", "rows", {"r", "rows"}},
                        {"tcost", "1", "wandering passes"},
                        {"outlen", "32", "bytes of output"}},
           .build = build_params<Lyra2V1Params>,
           .mcost_within = Lyra2V1Params::mcost_within,
           .engine = &engine,
           .kernels = &kernels,
           .attacks = &attacks}};
}

}  // namespace gpubench
