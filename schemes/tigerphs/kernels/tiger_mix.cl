// Blocks first..last of one TigerPHS thread, by eight lanes: each mixes one word of the eight, and
// all run the multiplications and G. The two blocks that are read come on chip in long bursts.

FUNCTION u32 sliding_reverse(u32 i) {
  u32 reversed = 0;
  NO_UNROLL for (u32 rest = i; rest > 1; rest /= 2) reversed = 2 * reversed + rest % 2;
  const u32 shifted_up = reversed + (1u << floor_log2(i));
  return shifted_up < i ? shifted_up : reversed;
}

FUNCTION u32 near_block(u32 i, u64 word) {
  return i - 1 - (u32)((i - 1) * (word * (word * word >> 32) >> 32) >> 32);
}

FUNCTION void fetch_words(SHARED u32* to, GLOBAL const u8* from, u32 words, u32 lane) {
  UNROLL_BY_4 for (u32 at = lane * 16; at < words * 4; at += 8 * 16)
      start_copy((SHARED u8*)to + at, from + at);
}

typedef struct {
  u32 word;  // this lane's
  u32 z;
} Chains;

// Sixteen words at a time, which is the smaller chunk. `scattered` is whether chunks are that
// small.
FUNCTION void mix_once(Chains* c, EightWords factors, SHARED const u32* previous,
                       SHARED const u32* referenced, GLOBAL u32* out, u32 words, u32 lane,
                       bool scattered) {
  u32 y = referenced[0];
  UNROLL_BY_4 for (u32 at = 0; at < words; at += 16) {
    if (scattered) y = referenced[at];
    const u32 added = scattered ? y * 16 & (words - 1) : at;
    UNROLL for (u32 g = 0; g < 16; g += 8) {
      UNROLL for (u32 k = 0; k != MULTIPLIES; ++k) {
        const u64 product = (u64)c->z * (factors.w[k] | 1);
        c->z = (u32)product ^ y;
        y += (u32)(product >> 32);
      }
      c->word =
          rotate_left32((c->word + previous[added + g + lane]) ^ referenced[at + g + lane], 8);
      out[at + g + lane] = c->word;
    }
  }
}

FUNCTION u32 own_word(EightWords s, u32 lane) {
  u32 word = 0;
  UNROLL for (u32 w = 0; w < 8; ++w) word |= s.w[w] & (0 - (u32)(w == lane));
  return word;
}

KERNEL tiger_mix(BATCH_PARAMETERS, u64 level, u64 state_bytes, u64 repetitions, u64 slot_bytes) {
  DECLARE_SHARED(shared_bytes);
  const u32 lane = thread_in_group() % 8;
  const u32 words = LEVEL_WORDS;
  const bool live = thread_in_launch() / 8 < hashes * LEVEL_THREADS;
  const u64 hash = live ? thread_in_launch() / 8 / LEVEL_THREADS : 0;
  const u32 q = (u32)(thread_in_launch() / 8 % LEVEL_THREADS);
  GLOBAL u8* matrix = MATRIX_OF(hash);
  SHARED u32* gathered = (SHARED u32*)(shared_bytes + thread_in_group() / 8 * slot_bytes);
  SHARED u32* previous = gathered + 8;
  SHARED u32* referenced = previous + words;

  EightWords s;
  UNROLL for (u32 w = 0; w < 8; ++w) s.w[w] = live ? THREAD_STATE_OF(hash, q)[w] : 0;

  NO_UNROLL for (u32 i = first == 0 ? 1 : (u32)first; i < last; ++i) {
    const u32 slice = i / (LEVEL_BLOCKS / 4);
    const bool independent = slice < LEVEL_SLICES;
    const u32 j = independent ? sliding_reverse(i) : near_block(i, s.w[0]);
    const u32 owner =
        j < slice * (LEVEL_BLOCKS / 4) ? (independent ? i : s.w[1]) % LEVEL_THREADS : q;
    if (live) {
      fetch_words(referenced, BLOCK_OF(matrix, owner, j), words, lane);
      fetch_words(previous, BLOCK_OF(matrix, q, i - 1), words, lane);
    }
    await_copies();
    warp_sync();

    Chains c = {own_word(s, lane), 1};
    GLOBAL u32* out = (GLOBAL u32*)BLOCK_OF(matrix, q, i);
    NO_UNROLL for (u64 left = live ? repetitions : 0; left != 0; --left) {
      mix_once(&c, s, previous, referenced, out, words, lane, !independent);
    }
    gathered[lane] = c.word;
    warp_sync();
    UNROLL for (u32 w = 0; w < 8; ++w) s.w[w] = gathered[w];
    s = tiger_g(s, c.z);
  }
  warp_sync();  // every lane has read the state before any replaces it
  if (live) THREAD_STATE_OF(hash, q)[lane] = own_word(s, lane);
}
