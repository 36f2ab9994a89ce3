#include <algorithm>

#include "cpu/libcrypt.hpp"
#include "schemes/yescrypt/params.hpp"
#include "schemes/yescrypt/scheme.hpp"

namespace gpubench::cpu {

void yescrypt_hash(const Params& params, Isa /*isa*/, std::span<const Job> jobs, Team& /*team*/) {
  constexpr CryptDigits digits{.alphabet = yescrypt_alphabet, .high_bits_first = false};
  constexpr std::size_t longest_salt = 64;
  const auto& p = dynamic_cast<const YescryptParams&>(params);
  for (const auto& [input, memory, output] : jobs) {
    std::ranges::copy(libcrypt_takes(input->password) && input->salt.size() <= longest_salt
                          ? libcrypt_hash(input->password, p.prefix() + digits.encode(input->salt),
                                          digits, p.output_bytes())
                          : reference_hash(p, *input),
                      output);
  }
}

}  // namespace gpubench::cpu
