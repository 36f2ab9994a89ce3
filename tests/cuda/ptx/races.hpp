#pragma once

#include "tests/cuda/ptx/program.hpp"

namespace ptx {

// Finds two accesses to a group's shared memory, one a write, with no barrier between them,
// whichever order they ran in. Shuffles and votes order no memory. Each warp has a time, which
// every barrier advances, and knows up to what time it comes after each other warp.
class Races {
 public:
  static constexpr std::size_t max_warps = 32;
  using Times = std::array<std::uint32_t, max_warps>;

  struct Access {
    unsigned warp;
    unsigned lane;
    unsigned line;
    bool writes;
    bool changes;  // threads may write one value to one place
  };

  Races(std::size_t warps, std::size_t shared_bytes)
      : warps_(warps), cells_(shared_bytes / 16 + 1) {}

  // Throws a Violation. The bytes are aligned, and 16 at most.
  void note(const Access& access, std::size_t offset, unsigned bytes);

  // Some of a warp's threads have met, or all that still run.
  void meet(unsigned warp, Lanes lanes, bool whole);
  // A warp brings what it knows to a barrier, and on leaving takes what all have brought.
  void arrive(unsigned warp, Times& barrier);
  void leave(unsigned warp, const Times& barrier);

 private:
  struct Record {
    Lanes lanes;
    std::uint32_t time;
    unsigned line;
    std::uint16_t bytes;  // a bit for each of the cell's
    std::uint8_t warp;
    bool writes;
  };
  struct Knowledge {
    std::uint32_t now = 1;
    Times of_warps{};
    std::array<Times, warp_size> of_lanes{};  // from barriers that only part of the warp met at
  };

  // Those of the record's threads that nothing puts before this access.
  [[nodiscard]] Lanes unordered(const Record& record, const Access& access) const;

  std::vector<Knowledge> warps_;
  std::vector<std::vector<Record>> cells_;  // for each 16 bytes
};

}  // namespace ptx
