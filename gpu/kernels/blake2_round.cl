// BLAKE2b's round with no message. SPONGE is 0 for that, 1 for BlaMka and 2 for half-round BlaMka.

#define IV_LOW U64X4(0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1)
#define IV_HIGH \
  U64X4(0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179)

typedef struct {
  Row a, b, c, d;
  Row early_b;  // b before its last rotation, for whoever cannot wait
} Grid;

FUNCTION Row sponge_add(Row x, Row y) { return SPONGE == 0 ? x + y : BLAMKA_SUM(x, y); }

FUNCTION void half_mix(Grid* s, u32 d_bits, u32 b_bits) {
  s->a = sponge_add(s->a, s->b);
  s->d = ROTATE_RIGHT(s->d ^ s->a, d_bits);
  s->c = sponge_add(s->c, s->d);
  s->early_b = s->b ^ s->c;
  s->b = ROTATE_RIGHT(s->early_b, b_bits);
}

FUNCTION void mix_columns(Grid* s) {
  half_mix(s, 32, 24);
  half_mix(s, 16, 63);
}

FUNCTION void permute(Thread t, Grid* s, u32 rounds) {
  NO_UNROLL for (u32 i = 0; i < rounds; ++i) {
    mix_columns(s);
#if SPONGE == 2
    shift_rows(t, &s->d, 3, &s->c, 2, &s->b, 1);
#else
    // Row b is the last to be ready and holds the next columns, so the others move around it.
    shift_rows(t, &s->a, 3, &s->d, 2, &s->c, 1);
    mix_columns(s);
    shift_rows(t, &s->a, 1, &s->d, 2, &s->c, 3);
#endif
  }
}
