// What yescrypt's kernels share. A hash's state is a key of 32 bytes, in a space of 128, then the
// block X of each lane, then the S-boxes of each. A block is made of parts of 64 bytes, each with
// Salsa20's words in the order that pwxform wants: 0, 5, 10 and so on, modulo 16.

#define BOX_BYTES 12288
#define STATE (states + hash * (128 + lanes * (64 * parts + BOX_BYTES)))
#define BLOCK_OF(lane) (STATE + 128 + (lane) * (64 * parts))
#define BOXES_OF(lane) (BLOCK_OF(lanes) + (lane) * BOX_BYTES)

typedef struct {
  u32 w[16];
} Part;

FUNCTION u32 place_of(u32 word) { return 13 * word % 16; }

FUNCTION u64x2 quarter_of(const Part* part, u32 which) {
  return U64X2((u64)part->w[4 * which + 1] << 32 | part->w[4 * which],
               (u64)part->w[4 * which + 3] << 32 | part->w[4 * which + 2]);
}

FUNCTION void set_quarter(Part* part, u32 which, u64x2 pair) {
  part->w[4 * which] = (u32)pair.x, part->w[4 * which + 1] = (u32)(pair.x >> 32);
  part->w[4 * which + 2] = (u32)pair.y, part->w[4 * which + 3] = (u32)(pair.y >> 32);
}

FUNCTION void quarter_round(Part* x, u32 a, u32 b, u32 c, u32 d) {
  a = place_of(a), b = place_of(b), c = place_of(c), d = place_of(d);
  x->w[b] ^= rotate_left32(x->w[a] + x->w[d], 7);
  x->w[c] ^= rotate_left32(x->w[b] + x->w[a], 9);
  x->w[d] ^= rotate_left32(x->w[c] + x->w[b], 13);
  x->w[a] ^= rotate_left32(x->w[d] + x->w[c], 18);
}

FUNCTION void salsa20(Part* part, u32 rounds) {
  Part x = *part;
  UNROLL for (u32 round = 0; round < rounds; round += 2) {
    quarter_round(&x, 0, 4, 8, 12), quarter_round(&x, 5, 9, 13, 1);
    quarter_round(&x, 10, 14, 2, 6), quarter_round(&x, 15, 3, 7, 11);
    quarter_round(&x, 0, 1, 2, 3), quarter_round(&x, 5, 6, 7, 4);
    quarter_round(&x, 10, 11, 8, 9), quarter_round(&x, 15, 12, 13, 14);
  }
  UNROLL for (u32 i = 0; i < 16; ++i) part->w[i] += x.w[i];
}
