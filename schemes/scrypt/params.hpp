#pragma once

#include "core/scheme.hpp"

namespace gpubench {

// RFC 7914. The p mixes run one after another in the same memory, as libraries run them.
class ScryptParams final : public Params {
 public:
  explicit ScryptParams(const Settings& settings);
  static std::uint64_t mcost_within(const Settings& settings, std::uint64_t bytes);

  [[nodiscard]] std::vector<Field> fields() const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override;
  [[nodiscard]] std::uint64_t output_bytes() const override { return outlen; }
  [[nodiscard]] std::uint64_t parallelism() const override { return 1; }
  [[nodiscard]] Cost cost() const override { return cost_keeping(1); }
  [[nodiscard]] Cost cost_with(const Saving& saving) const override;
  [[nodiscard]] std::vector<Cost> attacks() const override;
  [[nodiscard]] double graph_steps() const override;

  [[nodiscard]] std::uint64_t block_bytes() const { return 128 * r; }
  // Of storing every k-th block, and computing the others again from those.
  [[nodiscard]] Cost cost_keeping(std::uint64_t k) const;

  std::uint64_t r;
  std::uint64_t n;
  std::uint64_t p;
  std::uint64_t outlen;
};

}  // namespace gpubench
