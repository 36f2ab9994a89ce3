#include "core/scrypt.hpp"
#include "cpu/engine.hpp"
#include "cpu/primitives.hpp"

namespace gpubench::cpu {

// libsodium chooses its own instructions, and allocates in every call.
void scrypt_hash(const Params& params, const Loops& /*loops*/, std::span<const Job> jobs,
                 Team& /*team*/) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  for (const Job& job : jobs) library_scrypt(*job.input, p.n, p.r, p.p, {job.output, p.outlen});
}

}  // namespace gpubench::cpu
