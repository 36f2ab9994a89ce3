#include <algorithm>
#include <bit>

#include "cpu/engine.hpp"
#include "cpu/pages.hpp"
#include "cpu/primitives.hpp"
#include "schemes/tigerphs/loops.hpp"
#include "schemes/tigerphs/params.hpp"

namespace gpubench::cpu {
namespace {

// A cache line each, so that threads do not contend.
struct alignas(64) ThreadState {
  EightWords words;
};

std::uint64_t sliding_reverse(std::uint64_t i) {
  const std::uint64_t power = std::bit_floor(i);
  std::uint64_t reversed = 0;
  for (std::uint64_t rest = i; rest > 1; rest /= 2) reversed = 2 * reversed + rest % 2;
  return reversed + power < i ? reversed + power : reversed;
}

std::uint64_t near_block(std::uint64_t i, std::uint64_t word) {
  const std::uint64_t cubed = word * (word * word >> 32U) >> 32U;
  return i - 1 - ((i - 1) * cubed >> 32U);
}

Bytes run_level(const TigerParams& p, const TigerLevel& level, TigerLoop mix, const Bytes& h,
                void* memory, Team& team) {
  const std::uint64_t words = level.block_words;
  const auto block = [&](std::uint64_t thread, std::uint64_t i) {
    return static_cast<std::uint32_t*>(memory) + (thread * level.blocks + i) * words;
  };
  EightWords key = big_endian_words(hmac_sha256({}, h));
  std::vector<ThreadState> states(level.threads);

  for (std::uint64_t slice = 0; slice < 4; ++slice) {
    const std::uint64_t done = slice * level.blocks / 4;
    const bool independent = slice < level.independent_slices;
    team.for_each(level.threads, [&](std::uint64_t thread) {
      EightWords& s = states[thread].words;
      if (slice == 0) {
        s = blake2s_words(key, static_cast<std::uint32_t>(thread));
        for (std::uint32_t at = 0; at < words; at += 8) {
          std::ranges::copy(blake2s_words(s, at / 8), block(thread, 0) + at);
        }
      }
      for (std::uint64_t i = std::max<std::uint64_t>(done, 1); i < done + level.blocks / 4; ++i) {
        const std::uint64_t j = independent ? sliding_reverse(i) : near_block(i, s[0]);
        const std::uint64_t owner = j < done ? (independent ? i : s[1]) % level.threads : thread;
        const std::uint32_t z =
            mix({s.data(), block(thread, i - 1), block(owner, j), block(thread, i), words,
                 independent ? words : 16, std::uint64_t{1} << p.tcost});
        s = blake2s_words(s, z);
      }
    });
  }

  for (std::uint64_t thread = 0; thread < level.threads; ++thread) {
    std::transform(key.begin(), key.end(), block(thread, level.blocks) - 8, key.begin(),
                   std::plus{});
  }
  wipe(states.data(), states.size() * sizeof(ThreadState));
  return hkdf_expand(big_endian_bytes(key), {}, p.outlen);
}

}  // namespace

void tigerphs_hash(const Params& params, Isa isa, std::span<const Job> jobs, Team& team) {
  const auto& p = dynamic_cast<const TigerParams&>(params);
  const auto derive = [&](ByteView key, Bytes from) {
    const Bytes extracted = hmac_sha256(key, from);
    wipe(from.data(), from.size());
    return hkdf_expand(extracted, to_bytes("TigerPHS"), p.outlen);
  };
  const std::vector<TigerLevel> levels = p.levels();
  for (const Job& job : jobs) {
    Bytes h =
        p.continues() ? job.input->prior : derive(job.input->salt, p.first_message(*job.input));
    for (const TigerLevel& level : levels) {
      if (&level != levels.data()) h = derive({}, h);
      h = run_level(p, level, loops_for<TigerLoops>(isa).at(p.multiplies), h, job.memory, team);
    }
    std::ranges::copy(p.part == TigerPart::client ? h : derive({}, h), job.output);
  }
}

}  // namespace gpubench::cpu
