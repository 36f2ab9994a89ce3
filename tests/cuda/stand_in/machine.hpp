#pragma once

// What compiled kernel text asks of the stand-in driver. It includes nothing, so that each of the
// many kernels compiles quickly.
namespace stand_in {

using Word = unsigned long long;

struct Machine {
  unsigned thread;
  unsigned group;
  unsigned char* shared;

  Word (*shuffle)(unsigned mask, Word value, unsigned from, unsigned width);
  bool (*any)(unsigned mask, bool condition);
  void (*warp_sync)(unsigned mask);
  void (*group_sync)();
  void (*start_copy)(void* to, const void* from);
  void (*await_copies)();
};

}  // namespace stand_in
