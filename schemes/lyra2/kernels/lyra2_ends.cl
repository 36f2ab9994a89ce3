// The start and the finish of a hash, a thread each. They touch no matrix, so every shape
// shares them.

#define FULL_ROUNDS (SPONGE == 2 ? 24 : 12)

// One thread for each lane. The input holds each lane's padded message in turn.
KERNEL lyra2_start(BATCH_PARAMETERS, u64 rows, u64 passes, u64 lanes, u64 outlen) {
  const Job job = job_at(BATCH, thread_in_launch() / lanes, 0);
  if (!job.present) return;
  const u64 lane = thread_in_launch() % lanes;
  const u64 chain = job.hash * lanes + lane;
  GLOBAL const u64* input = INPUT_OF(job.hash);
  const u64 words = input[0] / 8 / lanes;
  GLOBAL const u64* m = input + 1 + lane * words;

  Grid s = {ZERO_ROW, ZERO_ROW, IV_LOW, IV_HIGH};
  for (u64 done = 0; done < words; done += 8, m += 8) {
    absorb(&s, make_cell(U64X4(m[0], m[1], m[2], m[3]), U64X4(m[4], m[5], m[6], m[7]), ZERO_ROW));
    permute(alone(), &s, FULL_ROUNDS);
  }
  store_grid(alone(), STATE_OF(chain), s);
  STATE_OF(chain)[LAST_A] = lane * rows + rows - 1;
  STATE_OF(chain)[LAST_B] = revisited_row((u32)rows - 1);
}

// Writes the word's bytes from `at` on, short of `end`; later lanes xor theirs in.
FUNCTION void emit_word(GLOBAL u8* out, u64 at, u64 end, u64 word, bool merge) {
  NO_UNROLL for (u64 i = at; i < lesser(at + 8, end); ++i, word >>= 8) {
    out[i] = (u8)(merge ? word ^ out[i] : word);
  }
}

FUNCTION void emit_row(GLOBAL u8* out, u64 at, u64 end, Row r, bool merge) {
  emit_word(out, at, end, r.x, merge);
  emit_word(out, at + 8, end, r.y, merge);
  emit_word(out, at + 16, end, r.z, merge);
  emit_word(out, at + 24, end, r.w, merge);
}

// One thread for each hash. The last cell is already in each lane's state.
KERNEL lyra2_finish(BATCH_PARAMETERS, u64 rows, u64 passes, u64 lanes, u64 outlen) {
  const Job job = job_at(BATCH, thread_in_launch(), SCHEDULE->ticks - 1);
  if (!job.present) return;
  GLOBAL u8* out = outputs + job.hash * outlen;
  for (u64 lane = 0; lane < lanes; ++lane) {
    Grid s = load_grid(alone(), STATE_OF(job.hash * lanes + lane));
    for (u64 at = 0; at < outlen; at += BLOCKS * 8) {
      permute(alone(), &s, FULL_ROUNDS);
      // For the smallest matrices, single bytes would take a good part of the time.
      if (outlen == 32 && lanes == 1) {
        store_row(alone(), (GLOBAL u64*)out, s.a);
        return;
      }
      const u64 end = lesser(at + BLOCKS * 8, outlen);
      emit_row(out, at, end, s.a, lane != 0);
      emit_row(out, at + 32, end, s.b, lane != 0);
      emit_row(out, at + 64, end, s.c, lane != 0);
    }
  }
}
