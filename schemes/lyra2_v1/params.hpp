#pragma once

#include "core/arithmetic.hpp"
#include "core/scheme.hpp"
#include "schemes/lyra2/shape.hpp"

namespace gpubench {

// docs/schemes.md.
class Lyra2V1Params final : public Params {
 public:
  // `re` moves on by 512 bytes in place of 64 after each block of the padded input, and finds zeros
  // past its end. `rev3` draws a row through an index into the state, carried from row to row.
  enum class Variant : std::uint8_t { plain, re, rev3 };
  // Word j of the second row's update is word j - 1 of the rate.
  static constexpr unsigned spin = 11;

  explicit Lyra2V1Params(const Settings& settings);
  static std::uint64_t mcost_within(const Settings& settings, std::uint64_t bytes);

  [[nodiscard]] std::vector<Field> fields() const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override { return shape.matrix_bytes(); }
  [[nodiscard]] std::uint64_t output_bytes() const override { return shape.outlen; }
  [[nodiscard]] std::uint64_t parallelism() const override { return 1; }
  [[nodiscard]] Cost cost() const override;
  [[nodiscard]] double graph_steps() const override { return real(shape.rows + wandering_rows()); }

  // A pass ends when it is back at row 0, which can be long before it has met every row.
  [[nodiscard]] std::uint64_t odd_pass_rows() const;
  [[nodiscard]] std::uint64_t even_pass_rows() const { return unlimited % shape.rows + 1; }
  [[nodiscard]] std::uint64_t wandering_rows() const;
  // The blocks that the sponge absorbs first, for the fast paths.
  [[nodiscard]] Bytes first_message(const Input& input) const;

  Variant variant;
  // For what it shares with later versions: the sponge, and the drafts' order of rows in setup.
  Lyra2Shape shape;
};

}  // namespace gpubench
