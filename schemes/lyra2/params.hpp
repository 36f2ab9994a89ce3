#pragma once

#include "core/scheme.hpp"
#include "schemes/lyra2/shape.hpp"

namespace gpubench {

std::vector<Field> fields_of(const Lyra2Shape& shape);
// Throws a UsageError if the matrix is too large to count its bytes.
void check_matrix_size(const Lyra2Shape& shape, const Settings& settings);

class Lyra2Params final : public Params, public Lyra2Shape {
 public:
  explicit Lyra2Params(const Settings& settings);
  static std::uint64_t mcost_within(const Settings& settings, std::uint64_t bytes);

  [[nodiscard]] std::vector<Field> fields() const override { return fields_of(*this); }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return matrix_bytes(); }
  [[nodiscard]] std::uint64_t output_bytes() const override { return outlen; }
  [[nodiscard]] std::uint64_t parallelism() const override { return lanes; }
  [[nodiscard]] Cost cost() const override;
  [[nodiscard]] double graph_steps() const override;
};

}  // namespace gpubench
