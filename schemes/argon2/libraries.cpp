#include "schemes/libraries.hpp"

#include "schemes/argon2/params.hpp"
#include "schemes/argon2/scheme.hpp"

namespace gpubench {
namespace {

const Library libargon2{"argon2", "libargon2", {"libargon2.so.1"}, "libargon2-1"};

NativeCall libargon2_call(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  constexpr std::uint64_t no_string = 0;
  return {"argon2_hash",
          {p.tcost, p.mcost, p.lanes, input.password, input.password.size(), input.salt,
           input.salt.size(), NativeCall::Output{p.outlen}, p.outlen, no_string, no_string,
           static_cast<std::uint64_t>(p.type), p.version}};
}

// The _raw functions only pass their arguments on to argon2_hash.
std::vector<std::string> libargon2_source(const Params& params) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  const std::string& name = p.scheme().name;
  const std::string arguments =
      fmt::format("{}, {}, {}, password, password_len, salt, 16, hash, {}", p.tcost, p.mcost,
                  p.lanes, p.outlen);
  if (p.version == 19) return {fmt::format("{}_hash_raw({})", name, arguments)};
  return {fmt::format("argon2_hash({}, NULL, 0, Argon2_{}, ARGON2_VERSION_10)", arguments,
                      name.substr(std::string_view("argon2").size()))};
}

NativeCall sodium_call(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  using libraries::require, libraries::sodium;
  require(p.type == Argon2Type::id || (p.type == Argon2Type::i && p.tcost >= 3), sodium,
          "Argon2id, or Argon2i with 3 passes or more");
  require(p.lanes == 1 && p.version == 19, sodium, "one lane, and version 19");
  require(p.outlen >= 16 && input.salt.size() == 16, sodium,
          "a salt of 16 bytes, and a hash of 16 or more");
  // It numbers Argon2i and Argon2id as the RFC does.
  return {"crypto_pwhash",
          {NativeCall::Output{p.outlen}, p.outlen, input.password, input.password.size(),
           input.salt, p.tcost, 1024 * p.mcost, static_cast<std::uint64_t>(p.type)}};
}

std::vector<std::string> sodium_source(const Params& params) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  return {
      fmt::format("crypto_pwhash(hash, {}, password, password_len, salt, {}, {}, "
                  "crypto_pwhash_ALG_ARGON2{}13)",
                  p.outlen, p.tcost, 1024 * p.mcost, p.type == Argon2Type::id ? "ID" : "I")};
}

}  // namespace

std::vector<LibraryUse> argon2::library_uses() {
  return {{&libargon2, libargon2_call, libargon2_source},
          {&libraries::sodium, sodium_call, sodium_source}};
}

}  // namespace gpubench
