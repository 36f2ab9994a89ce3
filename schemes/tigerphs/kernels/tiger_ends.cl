// What TigerPHS does before, between and after its levels.

// h = HKDF-Expand(key, "TigerPHS" or nothing).
FUNCTION void expand(Digest key, bool tagged, GLOBAL u8* h, u64 length) {
  const Hmac keyed = hmac_with_digest(key);
  NO_UNROLL for (u64 at = 0; at < length; at += 32) {
    Hmac hmac = keyed;
    if (at != 0) put_digest(&hmac.inner, key);
    put_number(&hmac.inner, 0x5469676572504853, tagged ? 8 : 0);
    put_number(&hmac.inner, at / 32 + 1, 1);
    key = hmac_end(&hmac);
    emit_digest(h, at, length, key);
  }
}

FUNCTION Digest extract(GLOBAL const u8* salt, u64 salt_bytes, GLOBAL const u8* x, u64 bytes) {
  Hmac hmac = hmac_with_bytes(salt, salt_bytes);
  put_bytes(&hmac.inner, x, bytes);
  return hmac_end(&hmac);
}

// One thread for each hash: it ends `level`, if there is one, and makes K for the next. The input
// is the salt's length, the salt and the first message; or an earlier result, with no salt.
KERNEL tiger_between(BATCH_PARAMETERS, u64 level, u64 state_bytes, u64 outlen, u64 steps) {
  const u64 hash = thread_in_launch();
  if (hash >= hashes) return;
  GLOBAL u8* h = (steps & STEP_OUTPUT) != 0 ? outputs + hash * outlen : H_OF(hash);
  GLOBAL const u8* salt = (GLOBAL const u8*)(INPUT_OF(hash) + 2);
  u64 salt_bytes = INPUT_OF(hash)[1];
  GLOBAL const u8* x = salt + salt_bytes;
  u64 x_bytes = INPUT_OF(hash)[0] - 8 - salt_bytes;

  Digest key;
  if (level != 0) {
    UNROLL for (u32 w = 0; w < 8; ++w) key.w[w] = KEY_OF(hash)[w];
    NO_UNROLL for (u32 q = 0; q < LEVEL_THREADS; ++q) {
      GLOBAL const u32* tail = (GLOBAL const u32*)BLOCK_OF(MATRIX_OF(hash), q, LEVEL_BLOCKS) - 8;
      UNROLL for (u32 w = 0; w < 8; ++w) key.w[w] += tail[w];
    }
    expand(key, false, h, outlen);
    x = h, x_bytes = outlen, salt_bytes = 0;
  }
  if ((steps & STEP_DERIVE) != 0) {
    expand(extract(salt, salt_bytes, x, x_bytes), true, h, outlen);
    x = h;
  }
  if ((steps & STEP_OUTPUT) != 0) return;
  key = extract(salt, 0, x, outlen);
  UNROLL for (u32 w = 0; w < 8; ++w) KEY_OF(hash)[w] = key.w[w];
}

// Eight threads share the first block of each of a level's threads.
KERNEL tiger_seed(BATCH_PARAMETERS, u64 level, u64 state_bytes, u64 outlen, u64 steps) {
  const u64 hash = thread_in_launch() / 8 / LEVEL_THREADS;
  const u32 q = (u32)(thread_in_launch() / 8 % LEVEL_THREADS);
  const u32 share = (u32)thread_in_launch() % 8;
  if (hash >= hashes) return;
  EightWords s;
  UNROLL for (u32 w = 0; w < 8; ++w) s.w[w] = KEY_OF(hash)[w];
  s = tiger_g(s, q);
  if (share == 0) {
    UNROLL for (u32 w = 0; w < 8; ++w) THREAD_STATE_OF(hash, q)[w] = s.w[w];
  }
  GLOBAL u32* block = (GLOBAL u32*)BLOCK_OF(MATRIX_OF(hash), q, 0);
  NO_UNROLL for (u32 piece = share; piece < LEVEL_WORDS / 8; piece += 8) {
    const EightWords made = tiger_g(s, piece);
    UNROLL for (u32 w = 0; w < 8; ++w) block[8 * piece + w] = made.w[w];
  }
}
