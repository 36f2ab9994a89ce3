#pragma once

#include "core/scheme.hpp"

namespace gpubench {

// Numbered as in RFC 9106.
enum class Argon2Type : std::uint8_t { d = 0, i = 1, id = 2 };

class Argon2Params final : public Params {
 public:
  Argon2Params(Argon2Type which, const Settings& settings);
  static std::uint64_t mcost_within(const Settings& settings, std::uint64_t bytes);

  [[nodiscard]] std::vector<Field> fields() const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override { return lanes * lane_blocks() * 1024; }
  [[nodiscard]] std::uint64_t output_bytes() const override { return outlen; }
  [[nodiscard]] std::uint64_t parallelism() const override { return lanes; }
  [[nodiscard]] Cost cost() const override;
  [[nodiscard]] std::vector<Cost> attacks() const override;
  void check(const Input& input) const override;

  [[nodiscard]] std::uint64_t segment_blocks() const { return mcost / (4 * lanes); }
  [[nodiscard]] std::uint64_t lane_blocks() const { return 4 * segment_blocks(); }
  // Whether a later pass xors its block into the old one. Version 16 writes over that unread.
  [[nodiscard]] bool reads_old_block() const { return version == 19; }
  // What the fast paths hash to get H0.
  [[nodiscard]] Bytes first_message(const Input& input) const;

  Argon2Type type;
  std::uint64_t version;  // 16, or RFC 9106's 19
  std::uint64_t lanes;
  std::uint64_t mcost;  // KiB
  std::uint64_t tcost;
  std::uint64_t outlen;
};

}  // namespace gpubench
