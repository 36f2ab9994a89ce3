// The helper's side of a team: all that touches device memory. It stays a chunk ahead of the chain
// with the sums, and a chunk behind with the writes.
//
// Every read is the last for some time, and every write is read again in the next pass. So reads
// ask the L2 cache to drop their lines first, which leaves it to the rows just written.

#define CELLS_AT_ONCE (HELPER_THREADS / LANES)
#define CELLS_EACH (DEPTH / CELLS_AT_ONCE)

// Any kind of pass. The sponge absorbs p + q + r; then `out` gets p ^ rate, and q gets q ^ spun.
typedef struct {
  GLOBAL u8 *p, *q, *r, *out;
  bool has_p, has_q, has_r, writes_q;
  int out_first, out_step;  // the column of `out` that the first step writes, and 1 or -1
} Pass;

// The cells of p and q that a thread has read, and will need again to write.
typedef struct {
  Cell p[CELLS_EACH], q[CELLS_EACH];
} Fetched;

typedef struct {
  Thread t;
  u32 thread;  // among the helper's
  Fetched older, newer;
} Helper;

FUNCTION u32 own_cell(const Helper* h, u32 i) { return i * CELLS_AT_ONCE + h->thread / LANES; }
FUNCTION bool in_row(u32 column) { return COLUMNS % DEPTH == 0 || column < COLUMNS; }

FUNCTION Cell fetch_cell(const Helper* h, GLOBAL const u8* row, u32 column, bool wanted) {
  wanted = wanted && in_row(column);
  if (LANES == 1 && !wanted) return ZERO_CELL;
  return load_global_once(h->t, row + column * CELL_BYTES, wanted);
}

FUNCTION void put_cell(const Helper* h, GLOBAL u8* row, int column, Cell cell, bool wanted) {
  if (LANES == 4 || wanted) store_global(h->t, row + column * CELL_BYTES, cell, wanted);
}

FUNCTION void sum_chunk(Helper* h, Shared shared, Pass pass, u32 chunk) {
  Cell r[CELLS_EACH];
  UNROLL for (u32 i = 0; i < CELLS_EACH; ++i) {
    const u32 column = chunk * DEPTH + own_cell(h, i);
    h->newer.p[i] = fetch_cell(h, pass.p, column, pass.has_p);
    h->newer.q[i] = fetch_cell(h, pass.q, column, pass.has_q);
    r[i] = fetch_cell(h, pass.r, column, pass.has_r);
  }
  UNROLL for (u32 i = 0; i < CELLS_EACH; ++i) {
    store_shared(h->t, chunk_cell(shared, chunk, own_cell(h, i)),
                 add_cells(add_cells(h->newer.p[i], h->newer.q[i]), r[i]), true);
  }
}

FUNCTION void write_chunk(const Helper* h, Shared shared, Pass pass, u32 chunk) {
  UNROLL for (u32 i = 0; i < CELLS_EACH; ++i) {
    const u32 column = chunk * DEPTH + own_cell(h, i);
    const Cell now = load_shared(h->t, chunk_cell(shared, chunk, own_cell(h, i)), true);
    const Cell out = xor_cells(h->older.p[i], now);
    const int out_column = pass.out_first + pass.out_step * (int)column;
    put_cell(h, pass.out, out_column, out, in_row(column) && out_column >= 0);
    const Grid s = {now.x, now.y, now.z, now.z};
    put_cell(h, pass.q, (int)column,
             xor_cells(pass.q == pass.out ? out : h->older.q[i], spun(h->t, s)),
             in_row(column) && pass.writes_q);
  }
}

// In turn n the chain works on chunk n - 1.
FUNCTION void help(Helper* h, Shared shared, Pass pass, u32 turn) {
  if (turn >= 2) write_chunk(h, shared, pass, turn - 2);
  h->older = h->newer;
  if (turn < CHUNKS) sum_chunk(h, shared, pass, turn);
  await_copies();
}

// With one chain to a warp the wait for this row counts, and copies are quickest. With more,
// bandwidth binds, and only plain reads can tell the cache that they are the last.
FUNCTION void hold_row(const Helper* h, SHARED u8* to, GLOBAL const u8* row) {
  const u32 stride = HELPER_THREADS * 16, own = h->thread * 16;
  UNROLL_BY_16 for (u32 at = 0; at < ROW_BYTES; at += stride) {
    if (ROW_BYTES % stride != 0 && at + own >= ROW_BYTES) break;
    if (CHAINS == 1) {
      start_copy(to + own + at, row + own + at);
    } else {
      *(SHARED u64x2*)(to + own + at) = read_once((GLOBAL const u64x2*)(row + own + at));
    }
  }
}
