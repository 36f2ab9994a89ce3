// What comes before and after the mixing in each pass. The input is the password's length, the
// password and the salt. The prehash leaves its output as the key, for the next pass's password.

#define PASSWORD ((GLOBAL const u8*)(INPUT_OF(hash) + 2))
#define PASSWORD_BYTES (INPUT_OF(hash)[1])
#define END_PARAMETERS BATCH_PARAMETERS, u64 lanes, u64 parts, u64 is_prehash, u64 after_prehash

FUNCTION u64 stored_byte(u64 at) { return at / 64 * 64 + 4 * place_of((u32)at / 4) + at % 4; }

// Eight threads share the pieces of one hash.
KERNEL yescrypt_start(END_PARAMETERS) {
  const u64 hash = thread_in_launch() / 8;
  if (hash >= hashes) return;
  // "yescrypt", or "yescrypt-prehash"
  ShaBlock label;
  UNROLL for (u32 i = 4; i < 16; ++i) label.w[i] = 0;
  label.w[0] = 0x79657363, label.w[1] = 0x72797074;
  label.w[2] = is_prehash ? 0x2d707265 : 0, label.w[3] = is_prehash ? 0x68617368 : 0;
  Hmac labelled = hmac_start(&label);
  put_bytes(&labelled.inner, after_prehash ? STATE : PASSWORD, after_prehash ? 32 : PASSWORD_BYTES);

  Hmac salted = hmac_with_digest(hmac_end(&labelled));
  put_bytes(&salted.inner, PASSWORD + PASSWORD_BYTES, INPUT_OF(hash)[0] - 8 - PASSWORD_BYTES);
  NO_UNROLL for (u64 piece = thread_in_launch() % 8; piece < 2 * lanes * parts; piece += 8) {
    Hmac hmac = salted;
    put_number(&hmac.inner, piece + 1, 4);
    Digest digest = hmac_end(&hmac);
    NO_UNROLL for (u64 at = 32 * piece; at < 32 * piece + 32; ++at) {
      BLOCK_OF(0)[stored_byte(at)] = (u8)take_byte(&digest);
    }
  }
}

FUNCTION Part load_part(GLOBAL const u8* from) {
  Part part;
  UNROLL for (u32 i = 0; i < 4; ++i) set_quarter(&part, i, ((GLOBAL const u64x2*)from)[i]);
  return part;
}

FUNCTION void store_part(GLOBAL u8* to, const Part* part) {
  UNROLL for (u32 i = 0; i < 4; ++i)((GLOBAL u64x2*)to)[i] = quarter_of(part, i);
}

// A thread for each lane makes its S-boxes from its first two parts. The first lane's makes the
// key.
KERNEL yescrypt_boxes(END_PARAMETERS) {
  const u64 hash = (u32)thread_in_launch() / (u32)lanes;
  const u64 lane = (u32)thread_in_launch() % (u32)lanes;
  if (hash >= hashes) return;
  GLOBAL u8* block = BLOCK_OF(lane);
  if (lane == 0) {
    NO_UNROLL for (u32 at = 0; at < 32; ++at) STATE[at] = block[stored_byte(at)];
  }
  Part older = load_part(block), newer = load_part(block + 64);
  NO_UNROLL for (u32 at = 0; at < BOX_BYTES; at += 64) {
    store_part(BOXES_OF(lane) + at, &older);
    Part next;
    UNROLL for (u32 i = 0; i < 16; ++i) next.w[i] = older.w[i] ^ newer.w[i];
    salsa20(&next, 8);
    older = newer, newer = next;
  }
  store_part(block, &older);
  store_part(block + 64, &newer);
  if (lane != 0) return;

  ShaBlock key = sha256_start().block;
  u32 word = 0;
  NO_UNROLL for (u32 at = 0; at < 64; ++at) {
    word = word << 8 | block[64 * (parts - 1) + stored_byte(at)];
    if (at % 4 == 3) shift_in(&key, word);
  }
  Hmac hmac = hmac_start(&key);
  put_bytes(&hmac.inner, STATE, 32);
  emit_digest(STATE, 0, 32, hmac_end(&hmac));
}

KERNEL yescrypt_finish(END_PARAMETERS) {
  const u64 hash = thread_in_launch();
  if (hash >= hashes) return;
  Hmac hmac = hmac_with_bytes(STATE, 32);
  NO_UNROLL for (u64 at = 0; at < 64 * lanes * parts; ++at) {
    put_byte(&hmac.inner, BLOCK_OF(0)[stored_byte(at)]);
  }
  put_number(&hmac.inner, 1, 4);
  const Digest derived = hmac_end(&hmac);
  if (is_prehash) {
    emit_digest(STATE, 0, 32, derived);
    return;
  }
  hmac = hmac_with_digest(derived);
  put_number(&hmac.inner, 0x436c69656e74UL, 6);  // "Client"
  put_number(&hmac.inner, 0x204b6579, 4);        // " Key"
  Sha256 stored = sha256_start();
  put_digest(&stored, hmac_end(&hmac));
  emit_digest(outputs + 32 * hash, 0, 32, sha256_end(&stored));
}
