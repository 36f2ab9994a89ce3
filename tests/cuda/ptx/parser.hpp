#pragma once

#include <functional>
#include <span>

#include "tests/cuda/ptx/program.hpp"

namespace ptx {

// Puts one of the module's variables into global memory, and gives its address.
using Placer = std::function<Word(std::span<const unsigned char>)>;
// Whether to leave out an instruction with this opcode.
using Dropper = std::function<bool(std::string_view)>;

// The kernels point into `text`. Throws Unknown, naming the line.
std::vector<Kernel> parse(std::string_view text, const Placer& place, const Dropper& drop = {});

}  // namespace ptx
