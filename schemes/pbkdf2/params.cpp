#include "schemes/pbkdf2/params.hpp"

#include <fmt/core.h>

#include "core/arithmetic.hpp"

namespace gpubench {
namespace {

// Instructions in one compression of a digest. One may add three terms, make any logic of three
// inputs, or rotate one term and add another. SHA-512 is SHA-256 on two halves.
//   SHA-1's round is f, a rotation, and three for a sum of five terms. A scheduled word is an xor
//   and a rotation, as the recurrence is linear and words can share xors.
//   SHA-256's round is Ch, Maj, three sums, and for each Σ two rotations, an xor and a rotating
//   sum. A scheduled word is four for each σ, and two sums.
struct CompressionCost {
  double operations;
  double chain;
};

CompressionCost compression_cost(Sha sha) {
  // A known state and a block that is half constant save less than so many rounds and words.
  const auto operations = [](double rounds, double a_round, double a_word) {
    return (rounds - 2) * a_round + (rounds - 16 - 8) * a_word;
  };
  if (sha == Sha::sha1) return {operations(80, 5, 2), 80};
  if (sha == Sha::sha256) return {operations(64, 13, 10), 62 * 3};
  return {2 * operations(80, 13, 10), 78 * 3};
}

}  // namespace

// OpenSSL counts iterations in an int.
Pbkdf2Params::Pbkdf2Params(Sha which, const Settings& settings)
    : sha(which),
      iterations(count_setting(settings, "tcost", 1, max_u32 / 2)),
      outlen(count_setting(settings, "outlen", 1, max_input_bytes)),
      needs_every_block(choice_setting(settings, "pbkdf2_use", {"hash", "key"}) == 1 &&
                        blocks() > 1) {}

std::vector<Field> Pbkdf2Params::fields() const {
  std::vector<Field> all{{"tcost", iterations}, {"outlen", outlen}};
  if (needs_every_block) all.push_back({"pbkdf2_use", "key"});
  return all;
}

std::uint64_t Pbkdf2Params::blocks() const { return divide_up(outlen, digest_bytes()); }

Cost Pbkdf2Params::cost() const {
  const double chain_steps = 2 * real(iterations);
  const double steps = chain_steps * real(needs_every_block ? blocks() : 1);
  const CompressionCost each = compression_cost(sha);
  return {.memory_bytes = memory_bytes(),
          .steps = steps,
          .operations = steps * each.operations,
          .chain_instructions = chain_steps * each.chain};
}

std::optional<Shortcut> Pbkdf2Params::shortcut() const {
  if (blocks() == 1 || needs_every_block) return {};
  return Shortcut{
      scheme().parse(
          {{"tcost", std::to_string(iterations)}, {"outlen", std::to_string(digest_bytes())}}),
      fmt::format("a login computes {} blocks of output, and an attacker only the first; an output "
                  "of {} bytes would cost the attacker as much",
                  blocks(), digest_bytes())};
}

}  // namespace gpubench
