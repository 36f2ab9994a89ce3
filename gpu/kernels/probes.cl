// What the device can do at best. `last` sets how long each runs. The constants are arguments
// and the results are stored, so the compiler can neither fold nor drop the work.

// Copies `last` pieces of 16 bytes, with four loads in flight in each thread.
KERNEL probe_copy(BATCH_PARAMETERS, u64 j, u64 k, u64 unused0, u64 unused1) {
  const u64 at = group_index() * GROUP_SIZE * 4 + thread_in_group();
  if (at + 3 * GROUP_SIZE >= last) return;
  GLOBAL const u64x2* from = (GLOBAL const u64x2*)m0 + at;
  GLOBAL u64x2* to = (GLOBAL u64x2*)m1 + at;
  const u64x2 p = from[0], q = from[GROUP_SIZE], r = from[2 * GROUP_SIZE], s = from[3 * GROUP_SIZE];
  to[0] = p;
  to[GROUP_SIZE] = q;
  to[2 * GROUP_SIZE] = r;
  to[3 * GROUP_SIZE] = s;
}

#define TIMES_4(work) work work work work

// 128 dependent instructions in each of `last` rounds.
KERNEL probe_latency(BATCH_PARAMETERS, u64 j, u64 k, u64 unused0, u64 unused1) {
  if (thread_in_launch() != 0) return;
  u32 x = *(GLOBAL const u32*)m0;
  NO_UNROLL for (u32 i = 0; i < (u32)last; ++i) {
    TIMES_4(TIMES_4(TIMES_4(x = (x + (u32)j) ^ (u32)k;)))
  }
  *(GLOBAL u32*)m1 = x;
}

// 128 instructions in each of `last` rounds, in four chains. Half are multiply-adds, which a GPU
// runs beside its logic unit.
KERNEL probe_rate(BATCH_PARAMETERS, u64 j, u64 k, u64 unused0, u64 unused1) {
  u32 p = thread_in_group(), q = p + 1, r = p + 2, s = p + 3;
#define TWO_INSTRUCTIONS(x) x = (x * (u32)j + (u32)k) ^ (u32)j;
  NO_UNROLL for (u32 i = 0; i < (u32)last; ++i){TIMES_4(
      TIMES_4(TWO_INSTRUCTIONS(p) TWO_INSTRUCTIONS(q) TWO_INSTRUCTIONS(r) TWO_INSTRUCTIONS(s)))}(
      (GLOBAL u32*)m1)[thread_in_launch()] = p + q + r + s;
}
