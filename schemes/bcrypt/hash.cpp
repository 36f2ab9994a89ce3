#include <fmt/core.h>

#include <algorithm>

#include "cpu/libcrypt.hpp"
#include "schemes/bcrypt/params.hpp"
#include "schemes/bcrypt/scheme.hpp"

namespace gpubench::cpu {

void bcrypt_hash(const Params& params, Isa /*isa*/, std::span<const Job> jobs, Team& /*team*/) {
  constexpr CryptDigits digits{
      .alphabet = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
      .high_bits_first = true};
  const auto& p = dynamic_cast<const BcryptParams&>(params);
  for (const auto& [input, memory, output] : jobs) {
    const std::string setting =
        fmt::format("$2b${:02}${}", p.log_rounds, digits.encode(input->salt));
    std::ranges::copy(libcrypt_takes(input->password)
                          ? libcrypt_hash(input->password, setting, digits, p.output_bytes())
                          : reference_hash(p, *input),
                      output);
  }
}

}  // namespace gpubench::cpu
