// SHA-256 and HMAC, a byte at a time. They run only at the ends of a hash, so they are written to
// be small, and to index no private array by a variable, which would put it in memory.

CONSTANT u32 sha256_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

typedef struct {
  u32 w[8];
} Digest;

typedef struct {
  u32 w[16];
} ShaBlock;

typedef struct {
  Digest state;
  ShaBlock block;
  u32 word;
  u64 bytes;
} Sha256;

FUNCTION void shift_in(ShaBlock* block, u32 word) {
  UNROLL for (u32 i = 0; i < 15; ++i) block->w[i] = block->w[i + 1];
  block->w[15] = word;
}

// Takes a digest's first byte, and moves the others up.
FUNCTION u32 take_byte(Digest* digest) {
  // Plain shifts would merge into a funnel shift, which Oclgrind cannot run.
  const u32 byte = rotate_left32(digest->w[0], 8) & 255;
  UNROLL for (u32 i = 0; i < 7; ++i) {
    digest->w[i] = digest->w[i] << 8 | (rotate_left32(digest->w[i + 1], 8) & 255);
  }
  digest->w[7] <<= 8;
  return byte;
}

FUNCTION u32 three_turns(u32 x, u32 p, u32 q, u32 r) {
  return rotate_left32(x, 32 - p) ^ rotate_left32(x, 32 - q) ^ rotate_left32(x, 32 - r);
}

FUNCTION u32 two_turns(u32 x, u32 p, u32 q, u32 shift) {
  return rotate_left32(x, 32 - p) ^ rotate_left32(x, 32 - q) ^ x >> shift;
}

// Uses up the block.
FUNCTION void sha256_compress(Sha256* s) {
  Digest v = s->state;
  NO_UNROLL for (u32 i = 0; i < 64; ++i) {
    const u32 t1 = v.w[7] + three_turns(v.w[4], 6, 11, 25) +
                   ((v.w[4] & v.w[5]) ^ (~v.w[4] & v.w[6])) + sha256_constants[i] + s->block.w[0];
    const u32 t2 =
        three_turns(v.w[0], 2, 13, 22) + ((v.w[0] & v.w[1]) | (v.w[2] & (v.w[0] | v.w[1])));
    UNROLL for (u32 j = 7; j > 0; --j) v.w[j] = v.w[j - 1];
    v.w[4] += t1;
    v.w[0] = t1 + t2;
    shift_in(&s->block, s->block.w[0] + two_turns(s->block.w[1], 7, 18, 3) + s->block.w[9] +
                            two_turns(s->block.w[14], 17, 19, 10));
  }
  UNROLL for (u32 j = 0; j < 8; ++j) s->state.w[j] += v.w[j];
}

FUNCTION Sha256 sha256_start() {
  Sha256 s;
  SET_SHA256_IV(s.state.w);
  UNROLL for (u32 i = 0; i < 16; ++i) s.block.w[i] = 0;
  s.word = 0;
  s.bytes = 0;
  return s;
}

FUNCTION void put_byte(Sha256* s, u32 byte) {
  s->word = s->word << 8 | (byte & 255);
  if (++s->bytes % 4 == 0) shift_in(&s->block, s->word);
  if (s->bytes % 64 == 0) sha256_compress(s);
}

// The low `count` bytes, the most significant first.
FUNCTION void put_number(Sha256* s, u64 number, u32 count) {
  NO_UNROLL for (u32 i = count; i > 0; --i) put_byte(s, (u32)(number >> (8 * i - 8)));
}

FUNCTION void put_bytes(Sha256* s, GLOBAL const u8* bytes, u64 count) {
  NO_UNROLL for (u64 i = 0; i < count; ++i) put_byte(s, bytes[i]);
}

FUNCTION void put_digest(Sha256* s, Digest digest) {
  NO_UNROLL for (u32 i = 0; i < 32; ++i) put_byte(s, take_byte(&digest));
}

FUNCTION Digest sha256_end(Sha256* s) {
  const u64 bytes = s->bytes;
  NO_UNROLL for (u32 left = (u32)((bytes + 72) / 64 * 64 - bytes); left > 0; --left) {
    put_byte(s, s->bytes == bytes ? 0x80 : left > 8 ? 0 : (u32)(bytes * 8 >> (8 * left - 8)));
  }
  return s->state;
}

// The message goes into `inner`. A copy taken before that serves for another message.
typedef struct {
  Sha256 inner;
  Digest outer;
} Hmac;

FUNCTION Sha256 padded_key(const ShaBlock* key, u32 pad) {
  Sha256 s = sha256_start();
  UNROLL for (u32 i = 0; i < 16; ++i) s.block.w[i] = key->w[i] ^ pad;
  sha256_compress(&s);
  s.bytes = 64;
  return s;
}

FUNCTION Hmac hmac_start(const ShaBlock* key) {
  Hmac hmac;
  hmac.outer = padded_key(key, 0x5c5c5c5c).state;
  hmac.inner = padded_key(key, 0x36363636);
  return hmac;
}

FUNCTION ShaBlock key_from_digest(Digest digest) {
  ShaBlock key;
  UNROLL for (u32 i = 0; i < 8; ++i) key.w[i] = digest.w[i], key.w[8 + i] = 0;
  return key;
}

FUNCTION Hmac hmac_with_digest(Digest digest) {
  const ShaBlock key = key_from_digest(digest);
  return hmac_start(&key);
}

FUNCTION Hmac hmac_with_bytes(GLOBAL const u8* bytes, u64 count) {
  Sha256 s = sha256_start();
  if (count > 64) {
    put_bytes(&s, bytes, count);
    s.block = key_from_digest(sha256_end(&s));
  } else {
    NO_UNROLL for (u32 i = 0; i < 64; ++i) {
      s.word = s.word << 8 | (i < count ? bytes[i] : 0);
      if (i % 4 == 3) shift_in(&s.block, s.word);
    }
  }
  return hmac_start(&s.block);
}

FUNCTION Digest hmac_end(Hmac* hmac) {
  Sha256 s;
  s.block = key_from_digest(sha256_end(&hmac->inner));
  s.block.w[8] = 0x80000000;
  s.block.w[15] = (64 + 32) * 8;
  s.state = hmac->outer;
  sha256_compress(&s);
  return s.state;
}

// As much of the digest as belongs before `end`.
FUNCTION void emit_digest(GLOBAL u8* out, u64 at, u64 end, Digest digest) {
  NO_UNROLL for (u64 i = at; i < lesser(at + 32, end); ++i) out[i] = (u8)take_byte(&digest);
}
