#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/params.hpp"
#include "cpu/loops.hpp"
#include "cpu/team.hpp"

namespace gpubench::cpu {

// One hash to compute.
struct Job {
  const Input* input;
  void* memory;  // the parameters' memory_bytes, aligned to 64
  std::uint8_t* output;
};

// A scheme's code for the CPU.
struct Engine {
  Bytes (*reference)(const Params&, const Input&);
  // Computes the jobs in step with one another, with the lanes of each spread over the team.
  void (*hash)(const Params&, const Loops&, std::span<const Job>, Team&);
};

const Engine& engine_for(const std::string& scheme);

}  // namespace gpubench::cpu
