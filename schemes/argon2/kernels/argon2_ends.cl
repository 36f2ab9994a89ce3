// The BLAKE2b at both ends of Argon2. Messages lie in device memory, where the schedule can index
// them.

CONSTANT u8 blake2_sigma[160] = {
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 14, 10, 4,  8,  9,  15, 13,
    6,  1,  12, 0,  2,  11, 7,  5,  3,  11, 8,  12, 0,  5,  2,  15, 13, 10, 14, 3,  6,  7,  1,
    9,  4,  7,  9,  3,  1,  13, 12, 11, 14, 2,  6,  5,  10, 4,  0,  15, 8,  9,  0,  5,  7,  2,
    4,  10, 15, 14, 1,  11, 12, 6,  8,  3,  13, 2,  12, 6,  10, 0,  11, 8,  3,  4,  13, 7,  5,
    15, 14, 1,  9,  12, 5,  1,  15, 14, 13, 4,  10, 0,  7,  6,  3,  9,  2,  8,  11, 13, 11, 7,
    14, 12, 1,  3,  9,  5,  0,  15, 4,  8,  6,  2,  10, 6,  15, 14, 9,  11, 3,  0,  8,  12, 2,
    13, 7,  1,  4,  10, 5,  10, 2,  8,  4,  7,  6,  1,  5,  15, 11, 9,  14, 3,  12, 13, 0};

typedef struct {
  Row low, high;
} Digest;

FUNCTION Row scheduled(GLOBAL const u64* m, u32 at) {
  return U64X4(m[blake2_sigma[at]], m[blake2_sigma[at + 2]], m[blake2_sigma[at + 4]],
               m[blake2_sigma[at + 6]]);
}

// The message is followed by zeros up to a multiple of 128 bytes.
FUNCTION Digest blake2b(GLOBAL const u64* m, u64 bytes, u64 length) {
  Digest h = {IV_LOW ^ U64X4(0x01010000 | length, 0, 0, 0), IV_HIGH};
  NO_UNROLL for (u64 done = 0; done < bytes; done += 128, m += 16) {
    const u64 final_mask = done + 128 >= bytes ? ~(u64)0 : 0;
    Grid s = {h.low, h.high, IV_LOW, IV_HIGH ^ U64X4(lesser(done + 128, bytes), 0, final_mask, 0)};
    NO_UNROLL for (u32 layer = 0; layer < 24; ++layer) {
      s.a = s.a + scheduled(m, layer % 20 * 8);
      half_mix(&s, 32, 24);
      s.a = s.a + scheduled(m, layer % 20 * 8 + 1);
      half_mix(&s, 16, 63);
      const u32 places = layer % 2 == 0 ? 1 : 3;
      shift_rows(alone(), &s.b, places, &s.c, 2, &s.d, 4 - places);
    }
    h.low = h.low ^ s.a ^ s.c;
    h.high = h.high ^ s.b ^ s.d;
  }
  return h;
}

FUNCTION void store_message(GLOBAL u64* to, Digest digest) {
  store_row(alone(), to, digest.low);
  store_row(alone(), to + 4, digest.high);
  store_row(alone(), to + 8, ZERO_ROW);
  store_row(alone(), to + 12, ZERO_ROW);
}

// H' of the `bytes` bytes that follow the first four of `scratch`. It gives a block if `as_block`.
FUNCTION void blake2b_long(GLOBAL u64* scratch, u64 bytes, GLOBAL u8* out, u64 length,
                           bool as_block) {
  GLOBAL u8* scratch_bytes = (GLOBAL u8*)scratch;
  for (u32 i = 0; i < 4; ++i) scratch_bytes[i] = (u8)(length >> 8 * i);
  bytes += 4;
  NO_UNROLL for (u64 i = bytes; i % 128 != 0; ++i) scratch_bytes[i] = 0;
  NO_UNROLL for (u64 done = 0; done < length; bytes = 64) {
    const u64 left = length - done;
    const u32 count = left > 64 ? 32 : (u32)left;
    store_message(scratch, blake2b(scratch, bytes, lesser(left, 64)));
    if (as_block) {
      NO_UNROLL for (u32 i = 0; i < count / 8; ++i) {
        ((GLOBAL u64*)out)[stored_word((u32)done / 8 + i)] = scratch[i];
      }
    } else {
      NO_UNROLL for (u32 i = 0; i < count; ++i) out[done + i] = scratch_bytes[i];
    }
    done += count;
  }
}

// Stores bytes, since the value lies four bytes off a word's place and is read back as words.
FUNCTION void store_bytes(GLOBAL u8* to, u64 word) {
  NO_UNROLL for (u32 i = 0; i < 8; ++i) to[i] = (u8)(word >> 8 * i);
}

#define STATE_OF(hash) (states + (hash) * (FINAL_BYTES + 256 * lanes))

// One thread for each of the first two blocks of each lane. The input is H0's message.
KERNEL argon2_start(BATCH_PARAMETERS, u64 lane_blocks, u64 passes, u64 lanes, u64 outlen) {
  const Job job = job_at(BATCH, thread_in_launch() / (2 * lanes), 0);
  if (!job.present) return;
  const u64 hash = job.hash, item = thread_in_launch() % (2 * lanes);
  GLOBAL u8* scratch = STATE_OF(hash) + FINAL_BYTES + item * 128;
  GLOBAL u64* words = (GLOBAL u64*)scratch;
  store_message(words, blake2b(INPUT_OF(hash) + 2, INPUT_OF(hash)[1], 64));
  words[8] = item / 2 << 32 | item % 2;
  NO_UNROLL for (u32 i = 9; i > 0; --i) store_bytes(scratch + 8 * i - 4, words[i - 1]);
  const Slabs slabs = slabs_for(BATCH, lane_blocks, 0);
  blake2b_long(words, 72, row_of(BATCH, job, slabs, (u32)item / 2, item % 2, 1024), 1024, true);
}

KERNEL argon2_finish(BATCH_PARAMETERS, u64 lane_blocks, u64 passes, u64 lanes, u64 outlen) {
  const Job job = job_at(BATCH, thread_in_launch(), SCHEDULE->ticks - 1);
  if (!job.present) return;
  const u64 hash = job.hash;
  const Slabs slabs = slabs_for(BATCH, lane_blocks, 0);
  GLOBAL const u64* last_block =
      (GLOBAL const u64*)row_of(BATCH, job, slabs, 0, (u32)lane_blocks - 1, 1024);
  NO_UNROLL for (u32 word = 0; word < 128; ++word) {
    u64 sum = 0;
    NO_UNROLL for (u64 lane = 0; lane < lanes; ++lane) {
      sum ^= last_block[lane * slabs.rows * 128 + stored_word(word)];
    }
    store_bytes(STATE_OF(hash) + 4 + 8 * word, sum);
  }
  blake2b_long((GLOBAL u64*)STATE_OF(hash), 1024, outputs + hash * outlen, outlen, false);
}
