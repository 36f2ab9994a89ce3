// bcrypt, one thread for each hash, with its subkeys in registers and its S-boxes in shared memory.
// A unit is one expansion of a key. The input is the password and then the salt, each repeated to
// 18 words. Between launches the subkeys are the state, and the S-boxes the matrix.
//
// Shared memory is cut into panels of 256 rows, and each S-box is one column of a panel. With 32
// columns it lies in one bank, which no other thread of the warp reads at the same time.

#define COLUMNS (GROUP_SIZE < 8 ? 4 * GROUP_SIZE : 32)

CONSTANT u32 pi_words[18 + 1024] = {PI_WORDS};

typedef struct {
  u32 left, right;
} Halves;

typedef struct {
  u32 subkeys[18];
  SHARED const u8* boxes[4];
} Blowfish;

FUNCTION SHARED u32* box_of(SHARED u8* panels, u32 which) {
  const u32 number = which * GROUP_SIZE + thread_in_group();
  return (SHARED u32*)panels + number / COLUMNS * (256 * COLUMNS) + number % COLUMNS;
}

FUNCTION u32 look_up(const Blowfish* cipher, u32 which, u32 x) {
  return *(SHARED const u32*)shared_at_byte(cipher->boxes[which], x, 3 - which, 4 * COLUMNS);
}

// Each subkey goes in a round early, while the S-boxes are being read.
FUNCTION Halves encrypt(const Blowfish* cipher, Halves in) {
  u32 x = in.left ^ cipher->subkeys[0], other = in.right;
  UNROLL for (u32 round = 1; round <= 16; ++round) {
    const u32 f = ((look_up(cipher, 0, x) + look_up(cipher, 1, x)) ^ look_up(cipher, 2, x)) +
                  look_up(cipher, 3, x);
    const u32 next = settled32(other ^ cipher->subkeys[round]) ^ f;
    other = x;
    x = next;
  }
  const Halves out = {other ^ cipher->subkeys[17], x};
  return out;
}

FUNCTION Halves xor_halves(Halves p, Halves q) {
  const Halves sum = {p.left ^ q.left, p.right ^ q.right};
  return sum;
}

// The blocks take the two parts of the salt by turns.
FUNCTION void expand_key(Blowfish* cipher, SHARED u8* panels, GLOBAL const u32* key,
                         Halves even_salt, Halves odd_salt) {
  UNROLL for (u32 i = 0; i < 18; ++i) cipher->subkeys[i] ^= key[i];
  Halves block = {0, 0};
  NO_UNROLL for (u32 pair = 0; pair < 9; ++pair) {
    block = encrypt(cipher, xor_halves(block, pair % 2 == 0 ? even_salt : odd_salt));
    // A variable index would put the subkeys in memory.
    UNROLL for (u32 i = 0; i < 9; ++i) {
      cipher->subkeys[2 * i] = i == pair ? block.left : cipher->subkeys[2 * i];
      cipher->subkeys[2 * i + 1] = i == pair ? block.right : cipher->subkeys[2 * i + 1];
    }
  }
  NO_UNROLL for (u32 which = 0; which < 4; ++which) {
    SHARED u32* to = box_of(panels, which);
    NO_UNROLL for (u32 row = 0; row < 256; row += 4, to += 4 * COLUMNS) {
      block = encrypt(cipher, xor_halves(block, odd_salt));
      to[0] = block.left, to[COLUMNS] = block.right;
      block = encrypt(cipher, xor_halves(block, even_salt));
      to[2 * COLUMNS] = block.left, to[3 * COLUMNS] = block.right;
    }
  }
}

// Of "OrpheanBeholderScryDoubt", less the last byte.
FUNCTION void emit_ciphertext(const Blowfish* cipher, GLOBAL u8* out) {
  NO_UNROLL for (u32 at = 0; at < 24; at += 8) {
    const u64 text = at == 0   ? 0x4f72706865616e42UL
                     : at == 8 ? 0x65686f6c64657253UL
                               : 0x637279446f756274UL;
    Halves block = {(u32)(text >> 32), (u32)text};
    NO_UNROLL for (u32 times = 0; times < 64; ++times) block = encrypt(cipher, block);
    NO_UNROLL for (u32 i = 0; i < 8 && at + i < 23; ++i) {
      out[at + i] = (u8)((i < 4 ? block.left : block.right) >> (24 - i % 4 * 8));
    }
  }
}

KERNEL bcrypt_expand(BATCH_PARAMETERS, u64 units, u64 unused1, u64 unused2, u64 unused3) {
  DECLARE_SHARED(panels);
  const u64 hash = thread_in_launch();
  if (hash >= hashes || first == last) return;
  GLOBAL const u32* password = (GLOBAL const u32*)(INPUT_OF(hash) + 1);
  GLOBAL const u32* salt = password + 18;
  GLOBAL u32* saved_subkeys = (GLOBAL u32*)states + 18 * hash;
  GLOBAL u32* saved_boxes = (GLOBAL u32*)MATRIX_OF(hash);

  Blowfish cipher;
  UNROLL for (u32 i = 0; i < 18; ++i) {
    cipher.subkeys[i] = first == 0 ? pi_words[i] : saved_subkeys[i];
  }
  UNROLL for (u32 i = 0; i < 4; ++i) cipher.boxes[i] = (SHARED const u8*)box_of(panels, i);
  UNROLL_BY_16 for (u32 i = 0; i < 1024; ++i) {
    box_of(panels, i / 256)[i % 256 * COLUMNS] = first == 0 ? pi_words[18 + i] : saved_boxes[i];
  }

  NO_UNROLL for (u64 unit = first; unit < last; ++unit) {
    const u32 salted = unit == 0 ? 0xffffffffu : 0;
    const Halves even_salt = {salt[0] & salted, salt[1] & salted};
    const Halves odd_salt = {salt[2] & salted, salt[3] & salted};
    expand_key(&cipher, panels, unit == 0 || unit % 2 == 1 ? password : salt, even_salt, odd_salt);
  }

  if (last == units) {
    emit_ciphertext(&cipher, outputs + 23 * hash);
    return;
  }
  UNROLL for (u32 i = 0; i < 18; ++i) saved_subkeys[i] = cipher.subkeys[i];
  UNROLL_BY_16 for (u32 i = 0; i < 1024; ++i) {
    saved_boxes[i] = box_of(panels, i / 256)[i % 256 * COLUMNS];
  }
}
