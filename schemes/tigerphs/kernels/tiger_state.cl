// What TigerPHS's kernels share: where the state lies, and G.

// A hash's state is h, then K, then the eight words of each thread.
#define H_OF(hash) (states + (hash) * state_bytes)
#define KEY_OF(hash) ((GLOBAL u32*)(H_OF(hash) + 256))
#define THREAD_STATE_OF(hash, thread) (KEY_OF(hash) + 8 + 8 * (thread))

// Every kernel's first number describes its level; the second is the size of the state.
#define LEVEL_THREADS ((u32)level & 255)
#define LEVEL_SLICES ((u32)level >> 8 & 255)
#define LEVEL_WORDS ((u32)level >> 16)
#define LEVEL_BLOCKS ((u32)(level >> 32))
#define BLOCK_OF(matrix, thread, i) \
  ((matrix) + ((u64)(thread) * LEVEL_BLOCKS + (i)) * LEVEL_WORDS * 4)

typedef struct {
  u32 w[8];
} EightWords;

FUNCTION u32 byte_swapped(u32 x) {
  return (rotate_left32(x, 8) & 0x00ff00ff) | (rotate_left32(x, 24) & 0xff00ff00);
}

// The upper half of both messages is zero, and the compiler drops those additions.
#define MESSAGE(i) ((i) < 8 ? m.w[(i) % 8] : 0)
#define BLAKE2S_MIX(a, b, c, d, x, y)    \
  v[a] += v[b] + MESSAGE(x);             \
  v[d] = rotate_left32(v[d] ^ v[a], 16); \
  v[c] += v[d];                          \
  v[b] = rotate_left32(v[b] ^ v[c], 20); \
  v[a] += v[b] + MESSAGE(y);             \
  v[d] = rotate_left32(v[d] ^ v[a], 24); \
  v[c] += v[d];                          \
  v[b] = rotate_left32(v[b] ^ v[c], 25)
#define BLAKE2S_ROUND(s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11, s12, s13, s14, s15) \
  BLAKE2S_MIX(0, 4, 8, 12, s0, s1);                                                         \
  BLAKE2S_MIX(1, 5, 9, 13, s2, s3);                                                         \
  BLAKE2S_MIX(2, 6, 10, 14, s4, s5);                                                        \
  BLAKE2S_MIX(3, 7, 11, 15, s6, s7);                                                        \
  BLAKE2S_MIX(0, 5, 10, 15, s8, s9);                                                        \
  BLAKE2S_MIX(1, 6, 11, 12, s10, s11);                                                      \
  BLAKE2S_MIX(2, 7, 8, 13, s12, s13);                                                       \
  BLAKE2S_MIX(3, 4, 9, 14, s14, s15);

// Keyed BLAKE2s on big-endian words: a block with the key, then one with the message.
FUNCTION EightWords tiger_g(EightWords message, u32 key) {
  EightWords h, m;
  SET_SHA256_IV(h.w);
  h.w[0] ^= 0x01010420;
  UNROLL for (u32 i = 0; i < 8; ++i) m.w[i] = i == 0 ? byte_swapped(key) : 0;
  NO_UNROLL for (u32 block = 0; block < 2; ++block) {
    u32 v[16];
    UNROLL for (u32 i = 0; i < 8; ++i) v[i] = h.w[i];
    SET_SHA256_IV(v + 8);
    v[12] ^= 64 + 32 * block;
    v[14] ^= 0 - block;
    BLAKE2S_ROUND(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
    BLAKE2S_ROUND(14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3)
    BLAKE2S_ROUND(11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4)
    BLAKE2S_ROUND(7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8)
    BLAKE2S_ROUND(9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13)
    BLAKE2S_ROUND(2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9)
    BLAKE2S_ROUND(12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11)
    BLAKE2S_ROUND(13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10)
    BLAKE2S_ROUND(6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5)
    BLAKE2S_ROUND(10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0)
    UNROLL for (u32 i = 0; i < 8; ++i) h.w[i] ^= v[i] ^ v[8 + i],
        m.w[i] = byte_swapped(message.w[i]);
  }
  UNROLL for (u32 i = 0; i < 8; ++i) h.w[i] = byte_swapped(h.w[i]);
  return h;
}
