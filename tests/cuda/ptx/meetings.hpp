#pragma once

#include <span>

#include "tests/cuda/ptx/races.hpp"
#include "tests/cuda/ptx/warp.hpp"

namespace ptx {

// A group's shuffles, votes and barriers. A thread waits with `next` at the instruction.
class Meetings {
 public:
  Meetings(const Kernel& kernel, std::span<Warp> warps, Races& races)
      : code_(kernel.code), warps_(warps), races_(races) {}

  // Lets go all who can, now that the `arrived` threads of this warp wait, or some have ended.
  // True if a barrier of the group opened.
  bool settle(Warp& warp, Lanes arrived);

 private:
  struct Barrier {
    Word expected = 0;  // threads, or 0 for all that still run
    Word arrived = 0;
    std::vector<Warp*> waiting;
    Races::Times times{};
  };

  [[nodiscard]] const Instruction& at(const Warp& warp, unsigned lane) const {
    return code_[warp.next[lane]];
  }
  // Tries the meeting that this thread waits at, and returns who has been dealt with.
  Lanes try_within_warp(Warp& warp, unsigned lane);
  void shuffle(Warp& warp, Lanes lanes);
  void vote(Warp& warp, Lanes lanes, Flow flow);
  void try_arriving(Warp& warp);
  bool try_opening(Barrier& barrier);

  std::span<const Instruction> code_;
  std::span<Warp> warps_;
  Races& races_;
  std::array<Barrier, 16> barriers_;
};

}  // namespace ptx
