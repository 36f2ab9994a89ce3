#pragma once

#include "tests/cuda/ptx/program.hpp"

namespace ptx {

class GroupMemory;

// A cp.async under way.
struct Copy {
  Word to;
  const unsigned char* from;
  unsigned bytes;
  Word commits_before;
  std::array<unsigned char, 16> at_start;
};

struct Warp {
  GroupMemory* memory = nullptr;
  unsigned index = 0;
  unsigned width = 0;           // how many threads it began with
  std::vector<Word> registers;  // by slot, then by lane
  Word clock = 0;               // counts instructions

  Lanes live = 0;
  Lanes ready = 0;                         // the other live ones wait
  std::array<unsigned, warp_size> next{};  // each lane's instruction

  std::array<std::vector<Copy>, warp_size> copies;
  std::array<Word, warp_size> commits{};

  // The slot's value in each lane.
  Word* operator[](Slot slot) { return &registers[std::size_t{slot} * width]; }
};

}  // namespace ptx
