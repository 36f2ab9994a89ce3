// The PBKDF2 at both ends of scrypt. The input is the password's length, the password and the salt.
// A hash's state is its p blocks, each 64 bytes in the order that scrypt_mix.cl wants: lane l of
// four holds words 5 l, 5 l + 4, 5 l + 8 and 5 l + 12, modulo 16.

FUNCTION u64 stored_byte(u64 at) {
  const u32 word = (u32)at / 4 % 16;
  const u32 lane = word % 4;
  return at / 64 * 64 + lane * 16 + (word + 16 - 5 * lane) % 16 + at % 4;
}

#define PASSWORD ((GLOBAL const u8*)(INPUT_OF(hash) + 2))
#define PASSWORD_BYTES (INPUT_OF(hash)[1])
#define STATE (states + hash * state_bytes)

// Eight threads share the pieces of one hash.
KERNEL scrypt_start(BATCH_PARAMETERS, u64 mixed_bytes, u64 state_bytes, u64 outlen, u64 unused) {
  const u64 hash = thread_in_launch() / 8;
  if (hash >= hashes) return;
  Hmac salted = hmac_with_bytes(PASSWORD, PASSWORD_BYTES);
  put_bytes(&salted.inner, PASSWORD + PASSWORD_BYTES, INPUT_OF(hash)[0] - 8 - PASSWORD_BYTES);
  NO_UNROLL for (u64 piece = thread_in_launch() % 8; piece < mixed_bytes / 32; piece += 8) {
    Hmac hmac = salted;
    put_number(&hmac.inner, piece + 1, 4);
    Digest digest = hmac_end(&hmac);
    NO_UNROLL for (u32 i = 0; i < 32; ++i) STATE[stored_byte(piece * 32 + i)] =
        (u8)take_byte(&digest);
  }
}

KERNEL scrypt_finish(BATCH_PARAMETERS, u64 mixed_bytes, u64 state_bytes, u64 outlen, u64 unused) {
  const u64 hash = thread_in_launch();
  if (hash >= hashes) return;
  Hmac salted = hmac_with_bytes(PASSWORD, PASSWORD_BYTES);
  NO_UNROLL for (u64 at = 0; at < mixed_bytes; ++at)
      put_byte(&salted.inner, STATE[stored_byte(at)]);
  NO_UNROLL for (u64 at = 0; at < outlen; at += 32) {
    Hmac hmac = salted;
    put_number(&hmac.inner, at / 32 + 1, 4);
    emit_digest(outputs + hash * outlen, at, outlen, hmac_end(&hmac));
  }
}
