#include <openssl/evp.h>

#include "core/error.hpp"
#include "cpu/primitives.hpp"
#include "schemes/pbkdf2/params.hpp"
#include "schemes/pbkdf2/scheme.hpp"

namespace gpubench::cpu {

void pbkdf2_hash(const Params& params, Isa /*isa*/, std::span<const Job> jobs, Team& /*team*/) {
  const auto& p = dynamic_cast<const Pbkdf2Params&>(params);
  const EVP_MD* sha = p.sha == Sha::sha1     ? EVP_sha1()
                      : p.sha == Sha::sha256 ? EVP_sha256()
                                             : EVP_sha512();
  for (const auto& [input, memory, output] : jobs) {
    if (PKCS5_PBKDF2_HMAC(reinterpret_cast<const char*>(address_of(input->password)),
                          static_cast<int>(input->password.size()), address_of(input->salt),
                          static_cast<int>(input->salt.size()), static_cast<int>(p.iterations), sha,
                          static_cast<int>(p.outlen), output) != 1) {
      throw DeviceError("OpenSSL refused " + p.describe());
    }
  }
}

}  // namespace gpubench::cpu
