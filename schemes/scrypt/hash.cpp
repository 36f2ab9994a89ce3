#include <sodium.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"
#include "cpu/engine.hpp"
#include "cpu/primitives.hpp"
#include "schemes/scrypt/params.hpp"

namespace gpubench::cpu {

// libsodium chooses its own instructions, and allocates in every call.
void scrypt_hash(const Params& params, Isa /*isa*/, std::span<const Job> jobs, Team& /*team*/) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  start_sodium();
  for (const auto& [input, memory, output] : jobs) {
    if (crypto_pwhash_scryptsalsa208sha256_ll(
            address_of(input->password), input->password.size(), address_of(input->salt),
            input->salt.size(), p.n, static_cast<std::uint32_t>(p.r),
            static_cast<std::uint32_t>(p.p), output, p.outlen) != 0) {
      throw DeviceError(std::string("libsodium's scrypt failed: ") + std::strerror(errno));
    }
  }
}

}  // namespace gpubench::cpu
