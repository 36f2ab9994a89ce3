#include "schemes/libraries.hpp"

#include "schemes/scrypt/params.hpp"
#include "schemes/scrypt/scheme.hpp"

namespace gpubench {
namespace {

NativeCall sodium_call(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  return {"crypto_pwhash_scryptsalsa208sha256_ll",
          {input.password, input.password.size(), input.salt, input.salt.size(), p.n, p.r, p.p,
           NativeCall::Output{p.outlen}, p.outlen}};
}

std::vector<std::string> sodium_source(const Params& params) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  return {
      fmt::format("crypto_pwhash_scryptsalsa208sha256_ll(password, password_len, "
                  "salt, 16, {}, {}, {}, hash, {})",
                  p.n, p.r, p.p, p.outlen)};
}

// OpenSSL refuses over 32 MiB unless it is told how much it may take.
std::uint64_t openssl_memory(const ScryptParams& p) { return p.block_bytes() * (p.n + p.p + 2); }

NativeCall openssl_call(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  libraries::require(p.r >= 4 || p.n < std::uint64_t{1} << (16 * p.r), libraries::openssl,
                     "an N under 2^(16 r)");
  return {"EVP_PBE_scrypt",
          {input.password, input.password.size(), input.salt, input.salt.size(), p.n, p.r, p.p,
           openssl_memory(p), NativeCall::Output{p.outlen}, p.outlen},
          NativeCall::Success::one};
}

std::vector<std::string> openssl_source(const Params& params) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  return {fmt::format("EVP_PBE_scrypt(password, password_len, salt, 16, {}, {}, {}, {}, hash, {})",
                      p.n, p.r, p.p, openssl_memory(p), p.outlen)};
}

}  // namespace

std::vector<LibraryUse> scrypt::library_uses() {
  return {{&libraries::sodium, sodium_call, sodium_source},
          {&libraries::openssl, openssl_call, openssl_source}};
}

}  // namespace gpubench
