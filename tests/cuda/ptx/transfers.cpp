#include "tests/cuda/ptx/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "tests/cuda/ptx/memory.hpp"
#include "tests/cuda/ptx/warp.hpp"

namespace ptx {
namespace {

using Place = GroupMemory::Place;

Place find(Warp& warp, unsigned lane, Space space, Word address, unsigned bytes) {
  return warp.memory->find(space, address, bytes, warp.index * warp_size + lane);
}

void write(const Instruction& in, Warp& warp, unsigned lane, Place to, const void* from,
           unsigned bytes) {
  if (to.is_shared) {
    warp.memory->note_shared({.warp = warp.index,
                              .lane = lane,
                              .line = in.line,
                              .writes = true,
                              .changes = std::memcmp(to.bytes, from, bytes) != 0},
                             to.bytes, bytes);
  }
  std::memcpy(to.bytes, from, bytes);
}

// Calls `action` with a value of the instruction's width, so that each width gets its own code.
template <class Action>
void by_width(const Instruction& in, Action action) {
  if (in.type.bits == 64)
    action(std::uint64_t{});
  else if (in.type.bits == 32)
    action(std::uint32_t{});
  else if (in.type.bits == 16)
    action(std::uint16_t{});
  else
    action(std::uint8_t{});
}

// Lands the copies that more than `pending` commits have followed.
void land(const Instruction& in, Warp& warp, unsigned lane, Word pending) {
  std::vector<Copy>& copies = warp.copies[lane];
  auto copy = copies.begin();
  for (; copy != copies.end() && copy->commits_before + pending < warp.commits[lane]; ++copy) {
    if (std::memcmp(copy->from, copy->at_start.data(), copy->bytes) != 0)
      copy->at_start.fill(garbage);
    const Place to = find(warp, lane, Space::shared, copy->to, copy->bytes);
    write(in, warp, lane, to, copy->at_start.data(), copy->bytes);
  }
  copies.erase(copies.begin(), copy);
}

}  // namespace

void load(const Instruction& in, Warp& warp, Lanes lanes) {
  const Word* address = warp[in.operands[in.count]];
  by_width(in, [&](auto word) {
    const unsigned bytes = in.count * unsigned{sizeof word};
    for_each_lane(lanes, [&](unsigned lane) {
      const Place from = find(warp, lane, in.space, address[lane] + in.offsets[0], bytes);
      if (from.is_shared) {
        warp.memory->note_shared(
            {.warp = warp.index, .lane = lane, .line = in.line, .writes = false, .changes = false},
            from.bytes, bytes);
      }
      for (unsigned i = 0; i < in.count; ++i) {
        std::memcpy(&word, from.bytes + i * sizeof word, sizeof word);
        warp[in.operands[i]][lane] = in.type.extend(word);
      }
    });
  });
}

void store(const Instruction& in, Warp& warp, Lanes lanes) {
  const Word* address = warp[in.operands[0]];
  by_width(in, [&]<class Each>(Each) {
    const unsigned bytes = in.count * unsigned{sizeof(Each)};
    for_each_lane(lanes, [&](unsigned lane) {
      std::array<Each, 4> words{};
      for (unsigned i = 0; i < in.count; ++i) {
        words[i] = static_cast<Each>(warp[in.operands[1 + i]][lane]);
      }
      const Place to = find(warp, lane, in.space, address[lane] + in.offsets[0], bytes);
      write(in, warp, lane, to, words.data(), bytes);
    });
  });
}

void to_generic(const Instruction& in, Warp& warp, Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    warp[in.operands[0]][lane] = warp[in.operands[1]][lane] + window_of(in.space);
  });
}

void from_generic(const Instruction& in, Warp& warp, Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    warp[in.operands[0]][lane] = warp[in.operands[1]][lane] - window_of(in.space);
  });
}

void start_copy(const Instruction& in, Warp& warp, Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const auto bytes = static_cast<unsigned>(warp[in.operands[2]][lane]);
    if (bytes != 4 && bytes != 8 && bytes != 16) {
      throw Violation(Violation::other, lane, "a copy is of 4, 8 or 16 bytes");
    }
    const Word from = warp[in.operands[1]][lane] + in.offsets[1];
    Copy copy{.to = warp[in.operands[0]][lane] + in.offsets[0],
              .from = find(warp, lane, Space::global, from, bytes).bytes,
              .bytes = bytes,
              .commits_before = warp.commits[lane],
              .at_start = {}};
    copy.at_start.fill(garbage);
    const Place to = find(warp, lane, Space::shared, copy.to, bytes);
    write(in, warp, lane, to, copy.at_start.data(), bytes);
    std::memcpy(copy.at_start.data(), copy.from, bytes);
    warp.copies[lane].push_back(copy);
  });
}

void commit_copies(const Instruction& /*in*/, Warp& warp, Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) { ++warp.commits[lane]; });
}

void await_copy_groups(const Instruction& in, Warp& warp, Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) { land(in, warp, lane, warp[in.operands[0]][lane]); });
}

void await_all_copies(const Instruction& in, Warp& warp, Lanes lanes) {
  commit_copies(in, warp, lanes);
  for_each_lane(lanes, [&](unsigned lane) { land(in, warp, lane, 0); });
}

}  // namespace ptx
