#include "schemes/tigerphs/loops.hpp"

#include GPUBENCH_ISA_HEADER
#include "cpu/blake2_round.hpp"

namespace gpubench::cpu {

// TigerPHS's Mix, short of its BLAKE2s. The multiplications are scalar and share nothing with the
// vector chain, so the processor runs the two side by side.
template <class Row, std::size_t multiplies>
GPUBENCH_HOT_LOOP std::uint32_t tiger_mix(const TigerMix& mix) {
  const auto load = [](const std::uint32_t* p) {
    return Row::load(reinterpret_cast<const std::uint64_t*>(p));
  };
  const auto store = [](Row row, std::uint32_t* p) {
    row.store(reinterpret_cast<std::uint64_t*>(p));
  };
  const auto [state, previous, referenced, out, words, chunk, repetitions] = mix;
  // The referenced block is in DRAM, and nothing past its end is wanted.
  constexpr std::uint64_t words_ahead = 512;
  for (std::uint64_t at = 0; at < words_ahead && at < words; at += 16)
    __builtin_prefetch(referenced + at);

  std::array<std::uint64_t, 8> factors{};
  unrolled<multiplies>([&, s = state](std::size_t k) { factors[k] = s[k] | 1U; });
  Row s = load(state);
  std::uint32_t z = 1;
  const std::uint64_t chunk_mask = words / chunk - 1;
  for (std::uint64_t repetition = 0; repetition < repetitions; ++repetition) {
    for (std::uint64_t from = 0; from < words; from += chunk) {
      std::uint32_t y = referenced[from];
      const std::uint32_t* added = previous + (y & chunk_mask) * chunk;
      for (std::uint64_t g = 0; g < chunk; g += 8) {
        __builtin_prefetch(referenced + ((from + g + words_ahead) & (words - 1)));
        __builtin_prefetch(out + from + g + words_ahead, 1);
        unrolled<multiplies>([&](std::size_t k) {
          const std::uint64_t product = z * factors[k];
          z = static_cast<std::uint32_t>(product) ^ y;
          y += static_cast<std::uint32_t>(product >> 32U);
        });
        s = (add_halves(s, load(added + g)) ^ load(referenced + from + g)).halves_rotated();
        store(s, out + from + g);
      }
    }
  }
  store(s, state);
  return z;
}

template <class Row, std::size_t... multiplies>
constexpr TigerLoops tiger_loops(std::index_sequence<multiplies...> /*counts*/) {
  return {tiger_mix<Row, multiplies>...};
}

template <>
const TigerLoops& compiled_loops<TigerLoops, compiled_isa>() {
  static constexpr TigerLoops loops = tiger_loops<IsaRow>(std::make_index_sequence<9>{});
  return loops;
}

}  // namespace gpubench::cpu
