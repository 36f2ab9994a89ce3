// How a cell lies in memory. OpenCL 1.2 has no generic pointers, so each address space has
// its own accessors. Of four lanes, one that is not `active` touches nothing.

#define CELL_BYTES (BLOCKS * 8)
#define ROW_BYTES ((u64)COLUMNS * CELL_BYTES)

#if LANES == 4

// A cell is laid out so that lane l finds words l and 4 + l side by side, and word 8 + l after
// all of those: two accesses, not three. A lane only ever touches its own words.
#define PAIR_AT (t.rank % 4 * 16)
#define THIRD_AT (64 + t.rank % 4 * 8)
#define HAS_THIRD (8 + t.rank % 4 < BLOCKS)
#define DEFINE_LOAD(SPACE, load, READ)                                                   \
  FUNCTION Cell load(Thread t, SPACE const u8* at, bool active) {                        \
    const u64x2 pair = active ? READ((SPACE const u64x2*)(at + PAIR_AT)) : U64X2(0, 0);  \
    return make_cell(pair.x, pair.y,                                                     \
                     active && HAS_THIRD ? READ((SPACE const u64*)(at + THIRD_AT)) : 0); \
  }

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

// A lone thread has the words in order. Cells of 10 words are aligned only to 16 bytes.
#if BLOCKS == 10
#define DEFINE_LOAD(SPACE, load, READ)                                                             \
  FUNCTION Cell load(Thread t, SPACE const u8* at, bool active) {                                  \
    SPACE const u64x2* from = (SPACE const u64x2*)at;                                              \
    const u64x2 p = from[0], q = from[1], r = from[2], s = from[3], u = from[4];                   \
    return make_cell(U64X4(p.x, p.y, q.x, q.y), U64X4(r.x, r.y, s.x, s.y), U64X4(u.x, u.y, 0, 0)); \
  }
#define DEFINE_STORE(SPACE, store)                                        \
  FUNCTION void store(Thread t, SPACE u8* at, Cell cell, bool active) {   \
    SPACE u64x2* to = (SPACE u64x2*)at;                                   \
    to[0] = U64X2(cell.x.x, cell.x.y), to[1] = U64X2(cell.x.z, cell.x.w); \
    to[2] = U64X2(cell.y.x, cell.y.y), to[3] = U64X2(cell.y.z, cell.y.w); \
    to[4] = U64X2(cell.z.x, cell.z.y);                                    \
  }
#else
#define DEFINE_LOAD(SPACE, load, READ)                                     \
  FUNCTION Cell load(Thread t, SPACE const u8* at, bool active) {          \
    SPACE const Row* from = (SPACE const Row*)at;                          \
    return make_cell(from[0], from[1], BLOCKS == 12 ? from[2] : ZERO_ROW); \
  }
#define DEFINE_STORE(SPACE, store)                                      \
  FUNCTION void store(Thread t, SPACE u8* at, Cell cell, bool active) { \
    SPACE Row* to = (SPACE Row*)at;                                     \
    to[0] = cell.x, to[1] = cell.y;                                     \
    if (BLOCKS == 12) to[2] = cell.z;                                   \
  }
#endif
DEFINE_STORE(GLOBAL, store_global)
DEFINE_STORE(SHARED, store_shared)

#endif

DEFINE_LOAD(GLOBAL, load_global, *)
DEFINE_LOAD(GLOBAL, load_global_once, read_once)
DEFINE_LOAD(SHARED, load_shared, *)
