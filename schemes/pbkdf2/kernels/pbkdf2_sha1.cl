// The compression of SHA-1, from FIPS 180-4.

FUNCTION Digest first_state() {
  const Digest state = {{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}};
  return state;
}

FUNCTION Digest compress(Digest state, Block block, u32 one) {
  Digest v = state;
  EACH_ROUND for (u32 t = 0; t < 80; ++t) {
    const Word a = v.w[0], b = v.w[1], c = v.w[2], d = v.w[3];
    const Word k = t < 20 ? 0x5a827999 : t < 40 ? 0x6ed9eba1 : t < 60 ? 0x8f1bbcdc : 0xca62c1d6;
    const Word f = t < 20 ? choice(b, c, d) : t >= 40 && t < 60 ? majority(b, c, d) : b ^ c ^ d;
    // A plain sum where the padding's constants can fold into it.
    const Word fed = t < 16 ? k + block.w[0] : sum(k, block.w[0], one);
    // One instruction rotates and adds.
    v.w[0] = rotate_left32(a, 5) + sum(sum(fed, v.w[4], one), f, one);
    v.w[1] = a, v.w[2] = rotate_left32(b, 30), v.w[3] = c, v.w[4] = d;
    shift_in(&block, rotate_left32(block.w[0] ^ block.w[2] ^ block.w[8] ^ block.w[13], 1));
  }
  UNROLL for (u32 i = 0; i < 5; ++i) state.w[i] = sum(v.w[i], state.w[i], one);
  return state;
}
