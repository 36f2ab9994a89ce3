// Where cells lie and how they move. OpenCL 1.2 has no generic pointers, so the accessors are
// stamped out once for each address space. A thread that is not `active` touches nothing.

#define CELL_BYTES (BLOCKS * 8)
#define ROW_BYTES ((u64)COLUMNS * CELL_BYTES)

#if LANES == 4

// A cell is laid out so that lane l finds words l and 4 + l side by side, and word 8 + l after
// all of those: two accesses, not three. A lane only ever touches its own words.
#define DEFINE_CELL_ACCESS(SPACE, load, store)                                             \
  FUNCTION Cell load(Thread t, SPACE const u8* at, bool active) {                          \
    const u32 lane = t.rank % 4;                                                           \
    const u64x2 pair = active ? *(SPACE const u64x2*)(at + lane * 16) : U64X2(0, 0);       \
    const bool third = active && 8 + lane < BLOCKS;                                        \
    return make_cell(pair.x, pair.y, third ? *(SPACE const u64*)(at + 64 + lane * 8) : 0); \
  }                                                                                        \
  FUNCTION void store(Thread t, SPACE u8* at, Cell cell, bool active) {                    \
    const u32 lane = t.rank % 4;                                                           \
    if (active) *(SPACE u64x2*)(at + lane * 16) = U64X2(cell.x, cell.y);                   \
    if (active && 8 + lane < BLOCKS) *(SPACE u64*)(at + 64 + lane * 8) = cell.z;           \
  }

#elif BLOCKS == 10

// Cells of 80 bytes are aligned only to 16.
#define DEFINE_CELL_ACCESS(SPACE, load, store)                                                     \
  FUNCTION Cell load(Thread t, SPACE const u8* at, bool active) {                                  \
    if (!active) return ZERO_CELL;                                                                 \
    SPACE const u64x2* from = (SPACE const u64x2*)at;                                              \
    const u64x2 p = from[0], q = from[1], r = from[2], s = from[3], u = from[4];                   \
    return make_cell(U64X4(p.x, p.y, q.x, q.y), U64X4(r.x, r.y, s.x, s.y), U64X4(u.x, u.y, 0, 0)); \
  }                                                                                                \
  FUNCTION void store(Thread t, SPACE u8* at, Cell cell, bool active) {                            \
    if (!active) return;                                                                           \
    SPACE u64x2* to = (SPACE u64x2*)at;                                                            \
    to[0] = U64X2(cell.x.x, cell.x.y);                                                             \
    to[1] = U64X2(cell.x.z, cell.x.w);                                                             \
    to[2] = U64X2(cell.y.x, cell.y.y);                                                             \
    to[3] = U64X2(cell.y.z, cell.y.w);                                                             \
    to[4] = U64X2(cell.z.x, cell.z.y);                                                             \
  }

#else

#define DEFINE_CELL_ACCESS(SPACE, load, store)                             \
  FUNCTION Cell load(Thread t, SPACE const u8* at, bool active) {          \
    if (!active) return ZERO_CELL;                                         \
    SPACE const Row* from = (SPACE const Row*)at;                          \
    return make_cell(from[0], from[1], BLOCKS == 12 ? from[2] : ZERO_ROW); \
  }                                                                        \
  FUNCTION void store(Thread t, SPACE u8* at, Cell cell, bool active) {    \
    if (!active) return;                                                   \
    SPACE Row* to = (SPACE Row*)at;                                        \
    to[0] = cell.x;                                                        \
    to[1] = cell.y;                                                        \
    if (BLOCKS == 12) to[2] = cell.z;                                      \
  }

#endif

DEFINE_CELL_ACCESS(GLOBAL, load_global, store_global)
DEFINE_CELL_ACCESS(SHARED, load_shared, store_shared)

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
  SHARED u8* on_chip;  // ROWS_ON_CHIP rows, then two chunks of each of three streams
  u32 last_column;     // that the last step read from the last row a; the drafts finish there
} Chain;

FUNCTION Cell read_cell(const Chain* h, MATRIX const u8* row, u32 column) {
  return load_matrix(h->t, row + (u64)column * CELL_BYTES, h->t.computes);
}

FUNCTION void write_cell(const Chain* h, MATRIX u8* row, u32 column, Cell cell) {
  store_matrix(h->t, row + (u64)column * CELL_BYTES, cell, h->t.computes);
}

// Rows that are read in order arrive in chunks of DEPTH cells, one chunk ahead of the steps. With
// DEPTH 0 they are read in place, and the whole row is one chunk.
#define CHUNK (DEPTH ? DEPTH : COLUMNS)

FUNCTION u32 cells_in_chunk(u32 from) {
  return COLUMNS % CHUNK == 0 || COLUMNS - from >= CHUNK ? CHUNK : COLUMNS - from;
}

FUNCTION SHARED u8* held_cell(const Chain* h, u32 row, u32 column) {
  return h->on_chip + (row * COLUMNS + column) * CELL_BYTES;
}

FUNCTION SHARED u8* staged_chunk(const Chain* h, u32 stream, u32 from) {
  return held_cell(h, ROWS_ON_CHIP, (from / CHUNK % 2 * 3 + stream) * DEPTH);
}

// The whole team copies, 16 bytes each at a time, so device memory sees long bursts.
FUNCTION void start_copying(const Chain* h, SHARED u8* to, MATRIX const u8* from, u32 cells) {
#if DEPTH
  const u32 own = h->t.rank * 16;
  for (u32 at = 0; at < cells * CELL_BYTES; at += TEAM * 16) {
    if (h->t.live && at + own < cells * CELL_BYTES) start_copy(to + own + at, from + own + at);
  }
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
