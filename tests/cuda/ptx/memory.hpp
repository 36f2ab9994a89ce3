#pragma once

#include <span>

#include "tests/cuda/ptx/races.hpp"

namespace ptx {

// Each allocation has a window of addresses to itself, so that no stray access lands in another.
inline constexpr unsigned window_bits = 40;
// A card keeps the first KiB of shared memory for itself.
inline constexpr Word shared_start = 1024;

// Where a space's address 0 lies among the generic addresses.
constexpr Word window_of(Space space) {
  return Word{space == Space::shared ? 1U : space == Space::local ? 2U : 0U} << window_bits;
}

class GlobalMemory {
 public:
  // Full of garbage. No address is given out twice in a process.
  Word allocate(std::size_t bytes);
  // False if that is not the start of an allocation.
  bool release(Word address);
  // Null unless all of the bytes are in one allocation.
  [[nodiscard]] unsigned char* find(Word address, std::size_t bytes);
  [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }

 private:
  std::vector<std::vector<unsigned char>> windows_;
  std::size_t allocated_bytes_ = 0;
};

// All that one group can address.
class GroupMemory {
 public:
  struct Place {
    unsigned char* bytes;
    bool is_shared;
  };

  GroupMemory(GlobalMemory& global, std::span<const Word> parameters, unsigned threads,
              std::size_t shared_bytes, std::size_t local_bytes);

  // Throws a Violation if the access is misaligned or out of bounds.
  Place find(Space space, Word address, unsigned bytes, unsigned thread);
  void note_shared(const Races::Access& access, const unsigned char* at, unsigned bytes) {
    races.note(access, static_cast<std::size_t>(at - shared_.data()), bytes);
  }

  Races races;

 private:
  GlobalMemory& global_;
  std::vector<unsigned char> parameters_;
  std::vector<unsigned char> shared_;
  std::vector<unsigned char> local_;
  std::size_t local_bytes_;  // of each thread
};

}  // namespace ptx
