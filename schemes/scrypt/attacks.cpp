#include <algorithm>
#include <cstring>

#include "schemes/pebbling/known_attacks.hpp"
#include "schemes/scrypt/params.hpp"
#include "schemes/scrypt/scheme.hpp"
#include "schemes/scrypt_parts.hpp"

namespace gpubench::tradeoff {
namespace {

using namespace cpu::plain_scrypt;

static_assert(std::endian::native == std::endian::little, "blocks are copied as words");

Salsa get(const std::byte* block, std::size_t part) {
  Salsa words{};
  std::memcpy(words.data(), block + part * sizeof words, sizeof words);
  return words;
}

// Brings the even parts of `pairs` pairs before the odd ones, with no second block.
void unshuffle(std::byte* parts, std::size_t pairs) {
  if (pairs < 2) return;
  const std::size_t half = pairs / 2;
  const auto at = [&](std::size_t part) { return parts + part * sizeof(Salsa); };
  unshuffle(parts, half);
  unshuffle(at(2 * half), pairs - half);
  std::rotate(at(half), at(2 * half), at(half + pairs));
}

class ScryptStore final : public Store {
 public:
  ScryptStore(const Graph& graph, ByteView first) : Store(graph), first_(first) {}

 private:
  // BlockMix of the one input, or of the xor of the two. The output may lie over the first.
  void run(StepIndex index, const Operands& blocks) override {
    std::byte* out = blocks.outputs[0];
    if (index == 0) {
      std::memcpy(out, first_.data(), first_.size());
      return;
    }
    const auto input = [&](std::size_t part) {
      const Salsa own = get(blocks.inputs[0], part);
      return blocks.inputs[1] == nullptr ? own : own ^ get(blocks.inputs[1], part);
    };
    const std::size_t parts = first_.size() / sizeof(Salsa);
    Salsa x = input(parts - 1);
    for (std::size_t part = 0; part < parts; ++part) {
      x = salsa20(x ^ input(part), 8);
      std::memcpy(out + part * sizeof x, x.data(), sizeof x);
    }
    unshuffle(out, parts / 2);
  }

  ByteView first_;  // stands for the password
};

Executed execute(const Params& params, const Input& input, const Graph& fixed_part,
                 const Policy& policy, const Limits& limits) {
  const auto& p = dynamic_cast<const ScryptParams&>(params);
  Bytes blocks = pbkdf2(input.password, input.salt, p.p * p.block_bytes());
  Executed executed;
  for (std::uint64_t mix = 0; mix < p.p; ++mix) {
    const auto block = std::span(blocks).subspan(mix * p.block_bytes(), p.block_bytes());
    Graph graph = fixed_part;
    ScryptStore store(graph, block);
    Attack attack(graph, policy, limits, &store);
    const auto x = [&] { return store.contents(graph.latest(p.n)).data(); };
    for (StepIndex index = 0; index < policy.steps; ++index) {
      if (index == graph.size()) {
        graph.add(0, {p.n, get(x(), 2 * p.r - 1)[0] % p.n}, {p.n}, cpu::Addresses::from_data);
      }
      if (!attack.advance()) return {};
    }
    std::memcpy(block.data(), x(), block.size());
    executed.count(graph, attack, store);
  }
  executed.hash = pbkdf2(input.password, blocks, p.outlen);
  return executed;
}

PublishedPenalties published(const Params& /*params*/) {
  return {"scrypt",
          "scrypt's known trade-off, (k + 3)/4",
          {{1.0 / 2, 1.25}, {1.0 / 4, 1.75}, {1.0 / 8, 2.75}}};
}

}  // namespace

KnownAttacks scrypt_attacks() {
  return {.published = published, .execute = execute, .fills_independently = true};
}

}  // namespace gpubench::tradeoff
