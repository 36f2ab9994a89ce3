#pragma once

#include "tests/cuda/ptx/program.hpp"

namespace ptx {

struct Operands {
  // `r` for a register or an integer, `a` for an address, `f` for a fraction, `c` for a clock, and
  // braces and bars as they stand: `{rr}a`.
  std::string form;
  std::vector<Slot> slots;  // for each `r` and `a`
};

// Throws Unknown unless it is an integer type or `pred`.
Type type_named(std::string_view name);

// Fills in what the opcode and the operands say. False if they are not known, or do not agree.
bool decode(std::string_view opcode, Operands operands, Instruction& instruction);

}  // namespace ptx
