// Iterations first..last of one block of the output, in one thread's registers.

// Two copies of SHA-512's rounds would crowd the instruction cache.
#if WORD_BYTES == 8
#define EACH_PAD NO_UNROLL
#else
#define EACH_PAD UNROLL
#endif

FUNCTION Block padded(Digest digest) {
  Block block = {{0}};
  UNROLL for (u32 i = 0; i < DIGEST_WORDS; ++i) block.w[i] = digest.w[i];
  block.w[DIGEST_WORDS] = (Word)1 << (8 * WORD_BYTES - 1);
  block.w[15] = 8 * (BLOCK_BYTES + DIGEST_BYTES);
  return block;
}

KERNEL pbkdf2_iterate(BATCH_PARAMETERS, u64 blocks, u64 outlen, u64 one, u64 unused) {
  if (thread_in_launch() / blocks >= hashes) return;
  const Pads pads = *OWN_PADS;
  GLOBAL Progress* saved = OWN_PROGRESS;
  Digest digest = saved->half_done, total = saved->total;
  NO_UNROLL for (u32 left = (u32)(last - first); left > 0; --left) {
    EACH_PAD for (u32 pad = 0; pad < 2; ++pad) {
      Digest state;
      UNROLL for (u32 i = 0; i < DIGEST_WORDS; ++i) {
        state.w[i] = pad == 0 ? pads.outer.w[i] : pads.inner.w[i];
      }
      digest = compress(state, padded(digest), (u32)one);
      UNROLL for (u32 i = 0; i < DIGEST_WORDS; ++i) total.w[i] ^= pad == 0 ? digest.w[i] : 0;
    }
  }
  saved->half_done = digest;
  saved->total = total;
}
