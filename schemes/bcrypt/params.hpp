#pragma once

#include "core/scheme.hpp"

namespace gpubench {

// As $2b$ strings have it. The hash is the 23 bytes that such a string holds.
class BcryptParams final : public Params {
 public:
  static constexpr std::uint64_t least_cost = 4;
  static constexpr std::uint64_t most_cost = 31;
  static constexpr std::uint64_t salt_bytes = 16;
  static constexpr std::uint64_t subkeys = 18;
  static constexpr std::uint64_t box_words = 1024;  // in all four S-boxes
  static constexpr std::uint64_t state_words = subkeys + box_words;

  explicit BcryptParams(const Settings& settings);

  [[nodiscard]] std::vector<Field> fields() const override { return {{"tcost", log_rounds}}; }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return 4 * state_words; }
  [[nodiscard]] std::uint64_t output_bytes() const override { return 23; }
  [[nodiscard]] std::uint64_t parallelism() const override { return 1; }
  [[nodiscard]] Cost cost() const override;
  void check(const Input& input) const override;

  // After the first, and with the password and the salt as the key by turns.
  [[nodiscard]] std::uint64_t expansions() const { return std::uint64_t{2} << log_rounds; }

  std::uint64_t log_rounds;
};

}  // namespace gpubench
