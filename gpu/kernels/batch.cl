// What every kernel takes, ahead of four numbers of its own. The matrices lie in up to eight
// buffers, `per_buffer` in each, because OpenCL caps the size of one. A launch does units
// first..last of the work, and keeps what the next launch needs in `states`.
#define BATCH_PARAMETERS                                                                      \
  GLOBAL u8 *m0, GLOBAL u8 *m1, GLOBAL u8 *m2, GLOBAL u8 *m3, GLOBAL u8 *m4, GLOBAL u8 *m5,   \
      GLOBAL u8 *m6, GLOBAL u8 *m7, GLOBAL u8 *states, GLOBAL u8 *inputs, GLOBAL u8 *outputs, \
      GLOBAL u8 *schedule, u64 hashes, u64 per_buffer, u64 matrix_stride, u64 input_stride,   \
      u64 first, u64 last, u64 tick
#define BATCH                                                                            \
  m0, m1, m2, m3, m4, m5, m6, m7, states, inputs, outputs, schedule, hashes, per_buffer, \
      matrix_stride, input_stride, first, last, tick

#define BUFFER(i)                                                  \
  ((i) < 4 ? ((i) < 2 ? ((i) < 1 ? m0 : m1) : ((i) < 3 ? m2 : m3)) \
           : ((i) < 6 ? ((i) < 5 ? m4 : m5) : ((i) < 7 ? m6 : m7)))
#define MATRIX_OF(hash) \
  (BUFFER((u32)(hash) / (u32)per_buffer) + (u32)(hash) % (u32)per_buffer * matrix_stride)

// A hash's input is its length in bytes, then the bytes.
#define INPUT_OF(hash) ((GLOBAL const u64*)(inputs + (hash) * input_stride))

FUNCTION u64 thread_in_launch() { return group_index() * GROUP_SIZE + thread_in_group(); }
FUNCTION u64 lesser(u64 x, u64 y) { return x < y ? x : y; }

// BLAKE2s starts from it too.
#define SET_SHA256_IV(w)                                                              \
  (w)[0] = 0x6a09e667, (w)[1] = 0xbb67ae85, (w)[2] = 0x3c6ef372, (w)[3] = 0xa54ff53a, \
  (w)[4] = 0x510e527f, (w)[5] = 0x9b05688c, (w)[6] = 0x1f83d9ab, (w)[7] = 0x5be0cd19
