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
#define TIMES_64(work) TIMES_4(TIMES_4(TIMES_4(work)))

// No GPU has one instruction for these two. AMD's have one for an xor and an addition.
#define SUBTRACT_AND_XOR(x) x = ((u32)j - x) ^ (u32)k;

// The latency probes do 128 dependent things in each of `last` rounds. `hashes` is 1. A compiler
// that knew which thread is left could move its work to AMD's scalar unit, which no hash runs on.
KERNEL probe_latency(BATCH_PARAMETERS, u64 j, u64 k, u64 unused0, u64 unused1) {
  if (thread_in_group() >= hashes) return;
  u32 x = thread_in_group();
  NO_UNROLL for (u32 i = 0; i < (u32)last; ++i) { TIMES_64(SUBTRACT_AND_XOR(x)); }
  ((GLOBAL u32*)m1)[thread_in_group()] = x;
}

// Every thread must reach a shuffle. Where there is none, this is not launched.
KERNEL probe_shuffle(BATCH_PARAMETERS, u64 j, u64 k, u64 unused0, u64 unused1) {
#if HAS_SHUFFLE
  const u32 from = (thread_in_group() + (u32)j) % 4;
  u32 x = thread_in_group();
  NO_UNROLL for (u32 i = 0; i < (u32)last; ++i) {
    TIMES_64(x = shuffle32(shuffle32(x, from, 4), from, 4););
  }
  ((GLOBAL u32*)m1)[thread_in_group()] = x;
#endif
}

// Each word holds the offset in bytes of the next, so nothing is computed between two reads.
KERNEL probe_shared_read(BATCH_PARAMETERS, u64 j, u64 k, u64 unused0, u64 unused1) {
  DECLARE_SHARED(ring);
  if (thread_in_group() >= hashes) return;
#define WORD_AT(offset) (*(SHARED u32*)(ring + (offset)))
  for (u32 at = 0; at < SHARED_BYTES; at += 4) WORD_AT(at) = (at + 4 * (u32)j) % SHARED_BYTES;
  u32 at = 4 * thread_in_group();
  NO_UNROLL for (u32 i = 0; i < (u32)last; ++i) { TIMES_64(at = WORD_AT(WORD_AT(at));); }
  ((GLOBAL u32*)m1)[thread_in_group()] = at;
}

// NVIDIA's cards run multiply-adds beside their logic unit. On AMD's, one is two instructions.
#if defined(__CUDA_ARCH__) || defined(NVIDIA_PTX)
#define TWO_INSTRUCTIONS(x) x = (x * (u32)j + (u32)k) ^ (u32)j;
#else
#define TWO_INSTRUCTIONS(x) SUBTRACT_AND_XOR(x)
#endif

// 128 instructions in each of `last` rounds, in four chains.
KERNEL probe_rate(BATCH_PARAMETERS, u64 j, u64 k, u64 unused0, u64 unused1) {
  u32 p = thread_in_group(), q = p + 1, r = p + 2, s = p + 3;
  NO_UNROLL for (u32 i = 0; i < (u32)last; ++i) {
    TIMES_4(
        TIMES_4(TWO_INSTRUCTIONS(p) TWO_INSTRUCTIONS(q) TWO_INSTRUCTIONS(r) TWO_INSTRUCTIONS(s)));
  }
  ((GLOBAL u32*)m1)[thread_in_launch()] = p + q + r + s;
}
