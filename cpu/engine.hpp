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

// Computes the jobs in step with one another, with the lanes of each spread over the team.
using HashFunction = void(const Params&, const Loops&, std::span<const Job>, Team&);

HashFunction lyra2_hash, argon2_hash, scrypt_hash, tigerphs_hash;

// A scheme's fast code.
struct Engine {
  HashFunction* hash;
  std::uint64_t interleave = 1;  // the most jobs that it can overlap
  // The library that does the work in memory of its own, if one does. Jobs then bring none.
  const char* library = nullptr;
};

const Engine& engine_for(const std::string& scheme);

}  // namespace gpubench::cpu
