#pragma once

#include "tests/cuda/ptx/warp.hpp"

// The instructions that touch only a thread's own registers.
namespace ptx {

// By the opcode less its types, such as `mul.hi`. Null if there is none with so many operands.
Handler find_arithmetic(const std::string& stem, std::size_t operands);

template <unsigned parts>
void pack(const Instruction& in, Warp& warp, Lanes lanes) {
  const unsigned bits = in.type.bits / parts;
  for_each_lane(lanes, [&](unsigned lane) {
    Word whole = 0;
    for (unsigned i = parts; i > 0; --i) {
      whole = whole << bits | (warp[in.operands[i]][lane] & ((Word{1} << bits) - 1));
    }
    warp[in.operands[0]][lane] = whole;
  });
}

template <unsigned parts>
void unpack(const Instruction& in, Warp& warp, Lanes lanes) {
  const unsigned bits = in.type.bits / parts;
  for_each_lane(lanes, [&](unsigned lane) {
    const Word whole = warp[in.operands[parts]][lane];
    for (unsigned i = 0; i < parts; ++i) warp[in.operands[i]][lane] = whole >> (i * bits);
  });
}

inline void read_clock(const Instruction& in, Warp& warp, Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) { warp[in.operands[0]][lane] = warp.clock; });
}

}  // namespace ptx
