// libcrypt computes it, both as our fast code and as a lib: device.
#include <algorithm>

#include "cpu/libcrypt.hpp"
#include "schemes/libraries.hpp"
#include "schemes/yescrypt/params.hpp"
#include "schemes/yescrypt/scheme.hpp"

namespace gpubench {
namespace {

constexpr cpu::CryptDigits yescrypt_digits{.alphabet = yescrypt_alphabet, .high_bits_first = false};
constexpr std::size_t longest_crypt_salt = 64;

std::string prefix_of(const Params& params) {
  return dynamic_cast<const YescryptParams&>(params).prefix();
}

std::string setting_for(const Params& params, const Input& input) {
  return prefix_of(params) + yescrypt_digits.encode(input.salt);
}

NativeCall crypt_call(const Params& params, const Input& input) {
  libraries::require(input.salt.size() <= longest_crypt_salt, libraries::crypt,
                     "a salt of up to 64 bytes");
  return cpu::libcrypt_call(input.password, setting_for(params, input), yescrypt_digits,
                            params.output_bytes());
}

// crypt_gensalt can ask for only a few parameter sets, so the call spells out the prefix.
std::vector<std::string> crypt_source(const Params& params) {
  return {"crypt_gensalt_rn(\"$y$\", 0, salt, 16, usual, sizeof usual)",
          fmt::format(R"(snprintf(setting, sizeof setting, "{}%s", strrchr(usual, '$') + 1))",
                      prefix_of(params)),
          "crypt_rn(password, setting, &data, sizeof data)"};
}

}  // namespace

void cpu::yescrypt_hash(const Params& params, Isa /*isa*/, std::span<const Job> jobs,
                        Team& /*team*/) {
  for (const auto& [input, memory, output] : jobs) {
    std::ranges::copy(libcrypt_takes(input->password) && input->salt.size() <= longest_crypt_salt
                          ? libcrypt_hash(input->password, setting_for(params, *input),
                                          yescrypt_digits, params.output_bytes())
                          : reference_hash(params, *input),
                      output);
  }
}

std::vector<LibraryUse> yescrypt::library_uses() {
  return {{&libraries::crypt, crypt_call, crypt_source}};
}

}  // namespace gpubench
