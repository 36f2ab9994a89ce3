// Blocks first..last of one lane, counted through all passes, by one warp. The previous block stays
// in registers. A thread reads from device memory only words that it wrote itself or that an
// earlier launch wrote, since the host ends a launch wherever lanes must meet. It also ends one
// where Argon2id changes its addressing.

// Rows of 16 words lie 20 apart in a tile, which spreads a half-warp over the banks.
#define TILE_WORDS (8 * 20)
// With the addresses known, a block is asked into the cache this many blocks before its turn.
#define BLOCKS_AHEAD 6

typedef struct {
  Thread t;
  u32 lane, lanes, segment_blocks;
  Slabs slabs;
  SHARED u64* tiles;           // two
  SHARED u64* word;            // from the first thread to the others
  SHARED Address* references;  // of a run of blocks
} Warp;

FUNCTION Grid xor_grids(Grid p, Grid q) {
  const Grid sum = {p.a ^ q.a, p.b ^ q.b, p.c ^ q.c, p.d ^ q.d};
  return sum;
}

FUNCTION Address block_address(const Warp* w, u32 lane, u32 column) {
  return listed_row(w->slabs, lane, column, 1024);
}

FUNCTION Grid load_block(const Warp* w, Address block) {
  const u64x2 p = load_pair(block + 16 * w->t.rank), q = load_pair(block + 16 * w->t.rank + 512);
  const Grid s = {p.x, p.y, q.x, q.y};
  return s;
}

// A round whose result goes through a tile, from one thread's words at `stride` to another's. It
// leaves the diagonals as they are, and the writes put each word in its place.
FUNCTION Grid round_through(const Warp* w, Grid s, SHARED u64* tile, bool on_rows) {
  const u32 four = w->t.rank / 4, own = w->t.rank % 4;
#define IN_ROW(k, lane) tile[four * 20 + (k) * 4 + (lane) % 4]
#define IN_COLUMN(k, lane) tile[four * 2 + (k) * 40 + (lane) % 4 / 2 * 20 + (lane) % 2]
#define WRITTEN(k, lane) *(on_rows ? &IN_ROW(k, lane) : &IN_COLUMN(k, lane))
#define READ(k) (on_rows ? IN_COLUMN(k, own) : IN_ROW(k, own))
  mix_columns(&s);
  shift_rows(w->t, &s.a, 3, &s.d, 2, &s.c, 1);
  mix_columns(&s);
  WRITTEN(0, own + 3) = s.a, WRITTEN(3, own + 2) = s.d, WRITTEN(2, own + 1) = s.c;
  WRITTEN(1, own) = s.b;
  warp_sync();
  const Grid moved = {READ(0), READ(1), READ(2), READ(3)};
  return moved;
}

// The compression of r, xored into `old`. Every thread also learns the result's first word.
FUNCTION Grid compress(const Warp* w, Grid r, Grid old, u64* first_word) {
  const Grid kept = xor_grids(r, old);
  if (first_word && w->t.rank == 0) *w->word = kept.a;
  const Grid half_done = round_through(w, r, w->tiles, true);
  if (first_word) *first_word = *w->word;
  const Grid done = round_through(w, half_done, w->tiles + TILE_WORDS, false);
  if (first_word) *first_word ^= w->tiles[TILE_WORDS];
  return xor_grids(done, kept);
}

typedef struct {
  u32 pass, slice, index;  // the index is within the segment
} Place;

FUNCTION Address referenced_block(const Warp* w, Place at, u32 index, u64 word) {
  const u32 length = w->segment_blocks;
  const u32 other =
      !PARALLEL || (at.pass == 0 && at.slice == 0) ? w->lane : (u32)(word >> 32) % w->lanes;
  const u32 finished = (at.pass == 0 ? at.slice : 3) * length;
  const u32 choices = other == w->lane ? finished + index - 1 : finished - (index == 0 ? 1 : 0);
  const u32 back = high_product(choices, high_product((u32)word, (u32)word));
  // Two past the newest choice. The blocks before the lane's first are those at its end.
  const u32 beyond = at.slice * length + choices - finished + 1;
  return block_address(w, other, beyond - 2 - back + (back + 2 > beyond ? 4 * length : 0));
}

// Fills in the references of the 128 blocks around `at`, of which `count` from `at` on are real.
FUNCTION void make_references(const Warp* w, Place at, u32 count, u64 passes) {
  const u32 rank = w->t.rank;
  const Grid zero = {0, 0, 0, 0};
  Grid s = zero;
  if (rank < 3) s.a = rank == 0 ? at.pass : rank == 1 ? w->lane : at.slice;
  if (rank == 3) s.a = (u64)4 * w->lanes * w->segment_blocks;
  if (rank < 3) s.b = rank == 0 ? passes : rank == 1 ? TYPE : at.index / 128 + 1;
  NO_UNROLL for (u32 i = 0; i < 2; ++i) s = compress(w, s, zero, 0);
  UNROLL for (u32 k = 0; k < 4; ++k) {
    const u32 i = rank / 4 * 16 + 4 * k + rank % 4 - at.index % 128;
    const u64 word = k == 0 ? s.a : k == 1 ? s.b : k == 2 ? s.c : s.d;
    if (i < count) w->references[i] = referenced_block(w, at, at.index + i, word);
  }
  warp_sync();
}

// `independent` is a constant at each call.
FUNCTION void fill(const Warp* w, u64 unit, u64 last, u64 passes, bool independent) {
  const u32 length = w->segment_blocks;
  const Grid zero = {0, 0, 0, 0};
  Place at = {(u32)(unit / length / 4), (u32)(unit / length % 4), (u32)(unit % length)};
  Grid previous = load_block(w, block_address(w, w->lane, (u32)((unit - 1) % ((u64)4 * length))));
  if (w->t.rank == 0) w->tiles[TILE_WORDS] = previous.a;
  warp_sync();
  u64 word = w->tiles[TILE_WORDS];
  // A run of blocks lies in one segment and one slab, and has one block of addresses.
  NO_UNROLL do {
    const u32 column = at.slice * length + at.index;
    const u32 count =
        (u32)lesser(lesser(last - unit, length - at.index),
                    lesser(128 - at.index % 128, w->slabs.rows - column % w->slabs.rows));
    if (independent) make_references(w, at, count, passes);
    Address fresh = block_address(w, w->lane, column);
    Grid next = independent ? load_block(w, w->references[0]) : zero;
    u32 i = 0;
    NO_UNROLL do {
      const Grid old = READS_OLD_BLOCK && at.pass != 0 ? load_block(w, fresh) : zero;
      warp_sync();  // only so that the compiler starts that read first
      const Grid r = xor_grids(
          previous,
          independent ? next : load_block(w, referenced_block(w, at, at.index + i, word)));
      if (independent) {
        // No block refers to the one just before it, so the next reference is written already.
        next = load_block(w, w->references[i + 1 < count ? i + 1 : i]);
        fetch_into_cache(w->references[i + BLOCKS_AHEAD < count ? i + BLOCKS_AHEAD : count - 1] +
                         32 * w->t.rank);
      }
      previous = compress(w, r, old, independent ? 0 : &word);
      store_pair_if(true, fresh + 16 * w->t.rank, previous.a, previous.b);
      store_pair_if(true, fresh + 16 * w->t.rank + 512, previous.c, previous.d);
      fresh += 1024;
    }
    while (++i < count);
    unit += count, at.index += count;
    if (at.index == length) {
      at.index = 0;
      at.slice = (at.slice + 1) % 4;
      at.pass += at.slice == 0 ? 1 : 0;
    }
  }
  while (unit < last);
}

KERNEL argon2_fill(BATCH_PARAMETERS, u64 lane_blocks, u64 passes, u64 lanes, u64 outlen) {
  DECLARE_SHARED(shared_bytes);
  const u64 nth = group_index() / lanes;
  const Job job = job_at(BATCH, nth / SCHEDULE->ticks, nth % SCHEDULE->ticks);
  const u64 unit = job.first < 2 ? 2 : job.first;
  if (!job.present || unit >= job.last) return;

  Warp w;
  w.tiles = (SHARED u64*)shared_bytes;
  w.word = w.tiles + 2 * TILE_WORDS;
  w.references = (SHARED Address*)(w.word + 1);
  w.slabs = slabs_for(BATCH, lane_blocks, (SHARED Address*)(w.word + 1 + 128));
  const Thread t = {thread_in_group(), true, true, w.word + 1 + 128 + SLAB_WORDS, 0};
  w.t = t;
  w.lane = PARALLEL ? (u32)(group_index() % lanes) : 0, w.lanes = (u32)lanes;
  w.segment_blocks = (u32)(lane_blocks / 4);
  list_slabs(BATCH, job, w.slabs, t.rank, 32);
  warp_sync();

  if (TYPE == 1 || (TYPE == 2 && unit < lane_blocks / 2)) {
    fill(&w, unit, job.last, passes, true);
  } else {
    fill(&w, unit, job.last, passes, false);
  }
}
