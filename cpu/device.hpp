#pragma once

#include <string>
#include <vector>

#include "core/device.hpp"

namespace gpubench::cpu {

struct Loops;

struct InstructionSet {
  std::string name;    // reference, portable, sse2, avx2 or avx512
  const Loops* loops;  // null for the reference
  bool usable;         // on this processor
};

// Those in this build, from the reference to the fastest.
const std::vector<InstructionSet>& instruction_sets();
const InstructionSet& best_instruction_set();

// This machine's cores running one instruction set, known to users as `id`.
DevicePtr open_device(const std::string& id, const InstructionSet& set);

}  // namespace gpubench::cpu
