#include <algorithm>
#include <cstring>

#include "cpu/engine.hpp"
#include "cpu/pages.hpp"
#include "cpu/primitives.hpp"
#include "schemes/argon2/loops.hpp"
#include "schemes/argon2/params.hpp"

namespace gpubench::cpu {
namespace {

struct alignas(64) Block {
  std::array<std::uint64_t, 128> words;
};

constexpr Block zero_block{};

void fetch_soon(const Block& block) {
  for (std::size_t at = 0; at < 128; at += 8) __builtin_prefetch(&block.words[at]);
}

Block* blocks_of(const Job& job) { return static_cast<Block*>(job.memory); }

// One lane's quarter of a pass, for several hashes in turn. The next reference block is known a
// third of the way through a compression, and is fetched during the rest and the other hashes.
class Segment {
 public:
  Segment(const Argon2Params& params, const Argon2Loops& loops, std::uint64_t pass,
          std::uint64_t slice, std::uint64_t lane)
      : p_(params),
        loops_(loops),
        pass_(pass),
        slice_(slice),
        lane_(lane),
        length_(params.segment_blocks()),
        reads_old_(pass != 0 && params.reads_old_block()),
        independent_(p_.type == Argon2Type::i ||
                     (p_.type == Argon2Type::id && pass == 0 && slice < 2)) {}

  void fill(std::span<const Job> jobs) {
    const std::uint64_t first = pass_ == 0 && slice_ == 0 ? 2 : 0;
    if (first == length_) return;
    const std::uint64_t start = (4 * lane_ + slice_) * length_;
    std::uint64_t previous = start + first - 1 + (slice_ == 0 && first == 0 ? 4 * length_ : 0);

    std::array<const Block*, max_interleave> references{};
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      const Block* blocks = blocks_of(jobs[job]);
      references[job] = blocks + reference(first, blocks[previous].words[0]);
    }
    for (std::uint64_t i = first; i < length_; previous = start + i++) {
      for (std::size_t job = 0; job < jobs.size(); ++job) {
        Block* blocks = blocks_of(jobs[job]);
        Block& fresh = blocks[start + i];
        loops_.begin(work_, blocks[previous].words.data(), references[job]->words.data(),
                     (reads_old_ ? fresh : zero_block).words.data());
        if (i + 1 < length_) {
          references[job] = blocks + reference(i + 1, work_.mixed[0] ^ work_.carried[0]);
          fetch_soon(*references[job]);
        }
        loops_.end(work_, fresh.words.data());
      }
    }
    wipe(&work_, sizeof work_);
  }

 private:
  std::uint64_t address(std::uint64_t i) {
    if (address_counter_ != i / 128 + 1) {
      address_counter_ = i / 128 + 1;
      addresses_ = {{pass_, lane_, slice_, p_.lanes * 4 * length_, p_.tcost,
                     static_cast<std::uint64_t>(p_.type), address_counter_}};
      Argon2Work work;
      for (int twice = 0; twice < 2; ++twice) {
        const std::uint64_t* zero = zero_block.words.data();
        loops_.begin(work, addresses_.words.data(), zero, zero);
        loops_.end(work, addresses_.words.data());
      }
    }
    return addresses_.words[i % 128];
  }

  // The block that block i of this segment refers to, given the first word of the one before it.
  std::uint64_t reference(std::uint64_t i, std::uint64_t word) {
    if (independent_) word = address(i);
    const bool alone = p_.lanes == 1 || (pass_ == 0 && slice_ == 0);
    const std::uint64_t lane = alone ? lane_ : (word >> 32U) % p_.lanes;
    const std::uint64_t finished = (pass_ == 0 ? slice_ : 3) * length_;
    const std::uint64_t choices = lane == lane_ ? finished + i - 1 : finished - (i == 0 ? 1 : 0);
    const std::uint64_t low = word & 0xffffffffU;
    const std::uint64_t at = (pass_ == 0 ? 0 : (slice_ + 1) * length_) + choices - 1 -
                             (choices * (low * low >> 32U) >> 32U);
    return 4 * length_ * lane + (at < 4 * length_ ? at : at - 4 * length_);
  }

  const Argon2Params& p_;
  const Argon2Loops& loops_;
  std::uint64_t pass_;
  std::uint64_t slice_;
  std::uint64_t lane_;
  std::uint64_t length_;
  bool reads_old_;
  bool independent_;
  std::uint64_t address_counter_ = 0;
  Block addresses_{};
  Argon2Work work_{};
};

void start(const Argon2Params& p, const Job& job) {
  Bytes message = p.first_message(*job.input);
  const Bytes h0 = blake2b(message, 64);
  wipe(message.data(), message.size());
  for (std::uint64_t lane = 0; lane < p.lanes; ++lane) {
    for (const std::uint64_t column : {0U, 1U}) {
      Bytes seed = h0;
      append_le32(seed, column);
      append_le32(seed, lane);
      std::memcpy(blocks_of(job) + lane * p.lane_blocks() + column,
                  blake2b_long(seed, sizeof(Block)).data(), sizeof(Block));
    }
  }
}

void finish(const Argon2Params& p, const Job& job) {
  Block last{};
  for (std::uint64_t lane = 1; lane <= p.lanes; ++lane) {
    const Block& block = blocks_of(job)[lane * p.lane_blocks() - 1];
    std::ranges::transform(last.words, block.words, last.words.begin(), std::bit_xor{});
  }
  std::ranges::copy(
      blake2b_long({reinterpret_cast<const std::uint8_t*>(&last), sizeof last}, p.outlen),
      job.output);
}

}  // namespace

void argon2_hash(const Params& params, Isa isa, std::span<const Job> jobs, Team& team) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  for (const Job& job : jobs) start(p, job);
  for (std::uint64_t slice = 0; slice < 4 * p.tcost; ++slice) {
    team.for_each(p.lanes, [&](std::uint64_t lane) {
      Segment(p, loops_for<Argon2Loops>(isa), slice / 4, slice % 4, lane).fill(jobs);
    });
  }
  for (const Job& job : jobs) finish(p, job);
}

}  // namespace gpubench::cpu
