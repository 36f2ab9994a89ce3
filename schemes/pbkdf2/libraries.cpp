#include "schemes/libraries.hpp"

#include "core/arithmetic.hpp"
#include "schemes/pbkdf2/params.hpp"
#include "schemes/pbkdf2/scheme.hpp"

namespace gpubench {
namespace {

// "EVP_sha256" for pbkdf2-sha256.
std::string digest_function(const Params& params) {
  const std::string& name = params.scheme().name;
  return "EVP_" + name.substr(name.find('-') + 1);
}

NativeCall openssl_call(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const Pbkdf2Params&>(params);
  libraries::require(p.iterations <= max_u32 / 2, libraries::openssl, "under 2^31 iterations");
  return {"PKCS5_PBKDF2_HMAC",
          {input.password, input.password.size(), input.salt, input.salt.size(), p.iterations,
           NativeCall::ResultOf{digest_function(p)}, p.outlen, NativeCall::Output{p.outlen}},
          NativeCall::Success::one};
}

std::vector<std::string> openssl_source(const Params& params) {
  const auto& p = dynamic_cast<const Pbkdf2Params&>(params);
  return {fmt::format("PKCS5_PBKDF2_HMAC(password, password_len, salt, 16, {}, {}(), {}, hash)",
                      p.iterations, digest_function(p), p.outlen)};
}

}  // namespace

std::vector<LibraryUse> pbkdf2::library_uses() {
  return {{&libraries::openssl, openssl_call, openssl_source}};
}

}  // namespace gpubench
