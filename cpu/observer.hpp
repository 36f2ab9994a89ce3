#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

namespace gpubench::cpu {

enum class Addresses : std::uint8_t { fixed, from_data };

// What the steps of a hash work on. A block is Lyra2's row, or the other schemes' block.
struct StepShape {
  std::uint64_t block_bytes = 1;
  std::uint64_t state_bytes = 0;  // that each lane hands from one step to the next
  unsigned writes = 1;            // the most blocks that one step writes
  bool in_place = false;          // whether a step can build its block over the first that it reads
};

// A reference tells this of every access to its memory. This one ignores them.
class Observer {
 public:
  using Blocks = std::initializer_list<std::uint64_t>;

  virtual ~Observer() = default;

  // A fresh memory: one for each of scrypt's mixes and TigerPHS's levels, else one in all.
  virtual void begin(const StepShape& /*shape*/) {}
  // A block that is updated is both read and written.
  virtual void step(std::uint64_t /*lane*/, Blocks /*reads*/, Blocks /*writes*/,
                    Addresses /*addresses*/) {}
  // That memory as it stands when its steps are done. Only a scheme that a study needs it of tells
  // this.
  virtual void end(std::span<const std::uint8_t> /*memory*/) {}
};

inline Observer& nobody() {
  static Observer ignoring;
  return ignoring;
}

}  // namespace gpubench::cpu
