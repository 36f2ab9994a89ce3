// Where cells lie and how they move. OpenCL 1.2 has no generic pointers, so each address space has
// its own accessors. Of four lanes, one that is not `active` touches nothing.

#define CELL_BYTES (BLOCKS * 8)
#define ROW_BYTES ((u64)COLUMNS * CELL_BYTES)

#if LANES == 4

// A cell is laid out so that lane l finds words l and 4 + l side by side, and word 8 + l after
// all of those: two accesses, not three. A lane only ever touches its own words.
#define PAIR_AT (t.rank % 4 * 16)
#define THIRD_AT (64 + t.rank % 4 * 8)
#define HAS_THIRD (8 + t.rank % 4 < BLOCKS)
#define DEFINE_LOAD(SPACE, load)                                                    \
  FUNCTION Cell load(Thread t, SPACE const u8* at, bool active) {                   \
    const u64x2 pair = active ? *(SPACE const u64x2*)(at + PAIR_AT) : U64X2(0, 0);  \
    return make_cell(pair.x, pair.y,                                                \
                     active && HAS_THIRD ? *(SPACE const u64*)(at + THIRD_AT) : 0); \
  }
DEFINE_LOAD(GLOBAL, load_global)
DEFINE_LOAD(SHARED, load_shared)

FUNCTION void store_parts(Thread t, GLOBAL u8* pair, GLOBAL u8* third, Cell cell, bool active) {
  store_pair_if(active, pair, cell.x, cell.y);
  if (BLOCKS > 8) store_word_if(active && HAS_THIRD, third, cell.z);
}

FUNCTION void store_global(Thread t, GLOBAL u8* at, Cell cell, bool active) {
  store_parts(t, at + PAIR_AT, at + THIRD_AT, cell, active);
}

FUNCTION void store_shared(Thread t, SHARED u8* at, Cell cell, bool active) {
  if (active) *(SHARED u64x2*)(at + PAIR_AT) = U64X2(cell.x, cell.y);
  if (active && HAS_THIRD) *(SHARED u64*)(at + THIRD_AT) = cell.z;
}

#else

// A lone thread keeps nothing on chip. Cells of 10 words are aligned only to 16 bytes.
FUNCTION Cell load_global(Thread t, GLOBAL const u8* at, bool active) {
#if BLOCKS == 10
  GLOBAL const u64x2* from = (GLOBAL const u64x2*)at;
  const u64x2 p = from[0], q = from[1], r = from[2], s = from[3], u = from[4];
  return make_cell(U64X4(p.x, p.y, q.x, q.y), U64X4(r.x, r.y, s.x, s.y), U64X4(u.x, u.y, 0, 0));
#else
  GLOBAL const Row* from = (GLOBAL const Row*)at;
  return make_cell(from[0], from[1], BLOCKS == 12 ? from[2] : ZERO_ROW);
#endif
}

FUNCTION void store_global(Thread t, GLOBAL u8* at, Cell cell, bool active) {
#if BLOCKS == 10
  GLOBAL u64x2* to = (GLOBAL u64x2*)at;
  to[0] = U64X2(cell.x.x, cell.x.y);
  to[1] = U64X2(cell.x.z, cell.x.w);
  to[2] = U64X2(cell.y.x, cell.y.y);
  to[3] = U64X2(cell.y.z, cell.y.w);
  to[4] = U64X2(cell.z.x, cell.z.y);
#else
  GLOBAL Row* to = (GLOBAL Row*)at;
  to[0] = cell.x;
  to[1] = cell.y;
  if (BLOCKS == 12) to[2] = cell.z;
#endif
}

#endif

#if MATRIX_ON_CHIP
#define MATRIX SHARED
#define load_matrix load_shared
#define store_matrix store_shared
#else
#define MATRIX GLOBAL
#define load_matrix load_global
#define store_matrix store_global
#endif

// One lane of one hash.
typedef struct {
  Thread t;
  Grid s;
  SHARED u8* on_chip;  // two chunks for each of three streams; the held rows overlay the third
  u32 last_column;     // that the last step read from the last row a; the drafts finish there
} Chain;

FUNCTION Cell read_cell(const Chain* h, MATRIX const u8* row, u32 column) {
  return load_matrix(h->t, row + (u64)column * CELL_BYTES, h->t.computes);
}

FUNCTION void write_cell(const Chain* h, MATRIX u8* row, u32 column, Cell cell) {
  store_matrix(h->t, row + (u64)column * CELL_BYTES, cell, h->t.computes);
}

// Where a thread writes next. Four lanes keep both their addresses ready, so that a step spends
// no instructions on them.
typedef struct {
  MATRIX u8* at;
  MATRIX u8* third;
} Cursor;

FUNCTION Cursor cursor_at(const Chain* h, MATRIX u8* row, u32 column) {
  MATRIX u8* cell = row + (u64)column * CELL_BYTES;
#if LANES == 4 && !MATRIX_ON_CHIP
  const Thread t = h->t;
  const Cursor cursor = {cell + PAIR_AT, cell + THIRD_AT};
#else
  const Cursor cursor = {cell, cell};
#endif
  return cursor;
}

// `cells` is 1 or -1.
FUNCTION void write_and_move(const Chain* h, Cursor* cursor, Cell cell, int cells) {
#if LANES == 4 && !MATRIX_ON_CHIP
  store_parts(h->t, cursor->at, cursor->third, cell, h->t.computes);
#else
  store_matrix(h->t, cursor->at, cell, h->t.computes);
#endif
  cursor->at += cells * CELL_BYTES;
  cursor->third += cells * CELL_BYTES;
}

// Rows that are read in order arrive in chunks of DEPTH cells, one chunk ahead of the steps. With
// DEPTH 0 they are read in place, and the whole row is one chunk.
#define CHUNK (DEPTH ? DEPTH : COLUMNS)

FUNCTION u32 cells_in_chunk(u32 from) {
  return COLUMNS % CHUNK == 0 || COLUMNS - from >= CHUNK ? CHUNK : COLUMNS - from;
}

FUNCTION SHARED u8* held_cell(const Chain* h, u32 row, u32 column) {
  return h->on_chip + (4 * DEPTH + row * COLUMNS + column) * CELL_BYTES;
}

FUNCTION SHARED u8* staged_chunk(const Chain* h, u32 stream, u32 from) {
  return h->on_chip + (2 * stream + from / CHUNK % 2) * (DEPTH * CELL_BYTES);
}

// The whole team copies, 16 bytes each at a time, so device memory sees long bursts.
FUNCTION void start_copying(const Chain* h, SHARED u8* to, MATRIX const u8* from, u32 cells) {
#if DEPTH
  if (!h->t.live) return;
  const u32 strides = cells * CELL_BYTES / (TEAM * 16);
  to += h->t.rank * 16;
  from += h->t.rank * 16;
  UNROLL_BY_4 for (u32 i = 0; i < strides; ++i, to += TEAM * 16, from += TEAM * 16)
      start_copy(to, from);
  if (h->t.rank * 16 < cells * CELL_BYTES % (TEAM * 16)) start_copy(to, from);
#endif
}

FUNCTION void stage(const Chain* h, u32 stream, MATRIX const u8* row, u32 from) {
  if (DEPTH && from < COLUMNS) {
    start_copying(h, staged_chunk(h, stream, from), row + (u64)from * CELL_BYTES,
                  cells_in_chunk(from));
  }
}

// After this the team sees what it has copied and written, and may reuse the older chunk.
FUNCTION void await_team() {
#if DEPTH
  await_copies();
  warp_sync();
#elif LANES == 4 && COLUMNS == 1
  // With no loop over columns to part the kinds of pass, PoCL gives wrong hashes without this.
  warp_sync();
#endif
}

FUNCTION Cell streamed_cell(const Chain* h, u32 stream, MATRIX const u8* row, u32 from, u32 i) {
#if DEPTH
  return load_shared(h->t, staged_chunk(h, stream, from) + i * CELL_BYTES, true);
#else
  return read_cell(h, row, from + i);
#endif
}
