#pragma once

#include "core/scheme.hpp"

namespace gpubench {

enum class TigerPart : std::uint8_t {
  whole,
  client,  // all the memory-hard work
  server,  // from the client's result to the stored hash
  update,  // from a stored hash to that of a higher cost
};

struct TigerLevel {
  std::uint64_t threads;
  std::uint64_t blocks;              // of each thread
  std::uint64_t block_words;         // 32 bits each
  std::uint64_t independent_slices;  // of the four, those whose addresses ignore the password

  [[nodiscard]] std::uint64_t bytes() const { return 4 * threads * blocks * block_words; }
};

// reference.cpp defines the hash.
class TigerParams final : public Params {
 public:
  explicit TigerParams(const Settings& settings);
  static std::uint64_t mcost_within(const Settings& settings, std::uint64_t bytes);

  [[nodiscard]] std::vector<Field> fields() const override;
  [[nodiscard]] std::uint64_t memory_bytes() const override;
  [[nodiscard]] std::uint64_t output_bytes() const override { return outlen; }
  [[nodiscard]] std::uint64_t parallelism() const override;
  [[nodiscard]] Cost cost() const override;
  [[nodiscard]] std::vector<Cost> attacks() const override;
  [[nodiscard]] double graph_steps() const override;
  // Shares of a block's instructions, and of its chain, that it takes to make it again from the
  // state before its last repetition: one repetition, with no multiplications.
  [[nodiscard]] double remaking_work() const;
  [[nodiscard]] double remaking_time() const;
  [[nodiscard]] bool continues() const override {
    return part == TigerPart::server || part == TigerPart::update;
  }
  void check(const Input& input) const override;

  // Those that this part runs, in order. Each result is wrapped, except the client's last.
  [[nodiscard]] std::vector<TigerLevel> levels() const;
  // What the fast paths extract the first value from, with the salt.
  [[nodiscard]] Bytes first_message(const Input& input) const;

  TigerPart part;
  std::uint64_t mcost;
  std::uint64_t start_mcost;
  std::uint64_t from_mcost;  // of the stored hash, in an update
  std::uint64_t tcost;
  std::uint64_t multiplies;
  std::uint64_t threads;
  std::uint64_t outlen;
};

}  // namespace gpubench
