// How the shapes with no helper read and write rows in order.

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

// A loop of one turn is optimised away. With none to part the kinds of pass, their ends merge, and
// PoCL then gives wrong hashes. So there the count of columns is hidden from the optimiser.
FUNCTION u32 column_count() {
#if defined(CPU_DEVICE) && LANES == 4 && COLUMNS == 1
  const volatile u32 hidden = COLUMNS;
  return hidden;
#else
  return COLUMNS;
#endif
}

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
#endif
}

FUNCTION Cell streamed_cell(const Chain* h, u32 stream, MATRIX const u8* row, u32 from, u32 i) {
#if DEPTH
  return load_shared(h->t, staged_chunk(h, stream, from) + i * CELL_BYTES, true);
#else
  return read_cell(h, row, from + i);
#endif
}
