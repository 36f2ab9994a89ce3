#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/scheme.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/observer.hpp"
#include "cpu/team.hpp"

namespace gpubench::cpu {

// One hash to compute.
struct Job {
  const Input* input;
  void* memory;  // the parameters' memory_bytes, aligned to 64
  std::uint8_t* output;
};

// Computes the jobs in step with one another, with the lanes of each spread over the team.
using HashFunction = void(const Params&, Isa, std::span<const Job>, Team&);
// The hash as its specification states it, with nothing done for speed. It shares nothing with the
// fast code but the standard hashes of primitives.hpp.
using ReferenceFunction = Bytes(const Params&, const Input&, Observer&);

// A scheme's code for the CPU.
struct Engine {
  ReferenceFunction* reference;
  HashFunction* hash;
  std::uint64_t interleave = 1;  // the most jobs that it can overlap
  // The library that does the work in memory of its own, if one does. Jobs then bring none.
  const char* library = nullptr;
};

inline Bytes reference_hash(const Params& params, const Input& input, Observer& seen = nobody()) {
  return params.scheme().engine->reference(params, input, seen);
}

}  // namespace gpubench::cpu
