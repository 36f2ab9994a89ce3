// One hash's matrix, in shared memory if ON_CHIP and otherwise in device memory. A thread touches
// only its own words of it, so no access needs a barrier.

#if ON_CHIP
typedef u32 CellIndex;
#else
typedef u64 CellIndex;
#endif

typedef struct {
  GLOBAL u64* far;
  SHARED u8* near;
  u32 rows, columns;
} Matrix;

FUNCTION Cell load_far(Thread t, Matrix m, CellIndex cell) {
  GLOBAL const u64* p = m.far + (u64)cell * 12;
  return make_cell(load_row(t, p), load_row(t, p + 4), load_row(t, p + 8));
}

FUNCTION void store_far(Thread t, Matrix m, CellIndex cell, Cell words) {
  GLOBAL u64* p = m.far + (u64)cell * 12;
  store_row(t, p, words.x);
  store_row(t, p + 4, words.y);
  store_row(t, p + 8, words.z);
}

#if ON_CHIP
// The group's threads alternate, so each has its own banks whichever row it draws.
#if LANES == 1
FUNCTION Row load_near(Matrix m, u32 at) {
  SHARED const u64x2* p = (SHARED const u64x2*)m.near + 2 * at * GROUP_SIZE + thread_in_group();
  const u64x2 low = p[0], high = p[GROUP_SIZE];
  return U64X4(low.x, low.y, high.x, high.y);
}
FUNCTION void store_near(Matrix m, u32 at, Row r) {
  SHARED u64x2* p = (SHARED u64x2*)m.near + 2 * at * GROUP_SIZE + thread_in_group();
  p[0] = U64X2(r.x, r.y);
  p[GROUP_SIZE] = U64X2(r.z, r.w);
}
#else
FUNCTION Row load_near(Matrix m, u32 at) {
  return ((SHARED const u64*)m.near)[at * GROUP_SIZE + thread_in_group()];
}
FUNCTION void store_near(Matrix m, u32 at, Row r) {
  ((SHARED u64*)m.near)[at * GROUP_SIZE + thread_in_group()] = r;
}
#endif

FUNCTION Cell load_cell(Thread t, Matrix m, u32 cell) {
  return make_cell(load_near(m, 3 * cell), load_near(m, 3 * cell + 1), load_near(m, 3 * cell + 2));
}

FUNCTION void store_cell(Thread t, Matrix m, u32 cell, Cell words) {
  store_near(m, 3 * cell, words.x);
  store_near(m, 3 * cell + 1, words.y);
  store_near(m, 3 * cell + 2, words.z);
}
#else
#define load_cell load_far
#define store_cell store_far
#endif

// For a hash that takes several launches: between them, a matrix on chip waits in device memory.
FUNCTION void move_matrix(Thread t, Matrix m, u64 filled_rows, bool to_chip) {
#if ON_CHIP
  NO_UNROLL for (u32 cell = 0; cell < (u32)lesser(filled_rows, m.rows) * m.columns; ++cell) {
    if (to_chip) store_cell(t, m, cell, load_far(t, m, cell));
    if (!to_chip) store_far(t, m, cell, load_cell(t, m, cell));
  }
#endif
}
