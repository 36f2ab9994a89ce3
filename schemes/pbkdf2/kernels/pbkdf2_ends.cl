// The work before and after the iterations, a byte at a time. The input is the password's length,
// the password and the salt.

// Hashes the bytes, and then `counter` unless it is 0, from a state that has taken `before` bytes.
FUNCTION Digest digest_of(Digest state, u32 before, GLOBAL const u8* bytes, u32 count,
                          u32 counter) {
  const u32 length = count + (counter != 0 ? 4 : 0);
  const u32 padded = (length + 2 * WORD_BYTES) / BLOCK_BYTES * BLOCK_BYTES + BLOCK_BYTES;
  Block block = {{0}};
  Word word = 0;
  NO_UNROLL for (u32 i = 0; i < padded; ++i) {
    u32 byte = i == length ? 0x80 : 0;
    if (i < length) byte = i < count ? bytes[i] : counter >> 8 * (length - 1 - i) & 255;
    word = word << 8 | byte;
    if (i + 1 == padded) word = 8 * (before + length);
    if ((i + 1) % WORD_BYTES == 0) shift_in(&block, word);
    if ((i + 1) % BLOCK_BYTES == 0) state = compress(state, block, 1);
  }
  return state;
}

FUNCTION Block key_of(GLOBAL const u8* password, u32 count) {
  Block key = {{0}};
  if (count > BLOCK_BYTES) {
    const Digest digest = digest_of(first_state(), 0, password, count, 0);
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; ++i) key.w[i] = digest.w[i];
    return key;
  }
  Word word = 0;
  NO_UNROLL for (u32 i = 0; i < BLOCK_BYTES; ++i) {
    word = word << 8 | (i < count ? password[i] : 0);
    if ((i + 1) % WORD_BYTES == 0) shift_in(&key, word);
  }
  return key;
}

FUNCTION Digest state_after_pad(Block key, Word pad) {
  UNROLL for (u32 i = 0; i < 16; ++i) key.w[i] ^= pad;
  return compress(first_state(), key, 1);
}

KERNEL pbkdf2_start(BATCH_PARAMETERS, u64 blocks, u64 outlen, u64 one, u64 unused) {
  const u64 hash = thread_in_launch() / blocks;
  if (hash >= hashes) return;
  GLOBAL const u8* password = (GLOBAL const u8*)(INPUT_OF(hash) + 2);
  const u32 count = (u32)INPUT_OF(hash)[1], salt_bytes = (u32)INPUT_OF(hash)[0] - 8 - count;
  const Block key = key_of(password, count);
  const Digest inner = state_after_pad(key, (Word)0x3636363636363636);
  OWN_PADS->inner = inner;
  OWN_PADS->outer = state_after_pad(key, (Word)0x5c5c5c5c5c5c5c5c);
  OWN_PROGRESS->half_done = digest_of(inner, BLOCK_BYTES, password + count, salt_bytes,
                                      (u32)(thread_in_launch() % blocks) + 1);
  UNROLL for (u32 i = 0; i < DIGEST_WORDS; ++i) OWN_PROGRESS->total.w[i] = 0;
}

KERNEL pbkdf2_finish(BATCH_PARAMETERS, u64 blocks, u64 outlen, u64 one, u64 unused) {
  const u64 hash = thread_in_launch() / blocks, begin = thread_in_launch() % blocks * DIGEST_BYTES;
  if (hash >= hashes) return;
  GLOBAL const Word* total = OWN_PROGRESS->total.w;
  NO_UNROLL for (u32 i = 0; i < lesser(DIGEST_BYTES, outlen - begin); ++i) {
    outputs[hash * outlen + begin + i] =
        (u8)(total[i / WORD_BYTES] >> 8 * (WORD_BYTES - 1 - i % WORD_BYTES));
  }
}
