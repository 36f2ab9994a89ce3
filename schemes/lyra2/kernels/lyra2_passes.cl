// Lyra2's three kinds of pass over a row.

// Unrolling lets the compiler overlap the end of one step with the start of the next, which pays
// where a lone warp runs the chain. Elsewhere it would only fill the instruction cache.
#if LANES == 4 && ROUNDS == 1
#define EACH_STEP UNROLL_BY_4
#else
#define EACH_STEP NO_UNROLL
#endif

FUNCTION void duplex(Chain* h, Cell cell) {
  absorb(&h->s, cell);
  permute(h->t, &h->s, ROUNDS);
}

// Row 0, 1 or 2 of the lane whose rows start at `rows`.
FUNCTION void first_row(Chain* h, MATRIX u8* rows, u32 r) {
  MATRIX u8* fresh = rows + r * ROW_BYTES;
  MATRIX u8* previous = r == 0 ? rows : fresh - ROW_BYTES;
  const bool revisits = DRAFT && r == 2;
  Cell ahead = r == 0 ? ZERO_CELL : read_cell(h, previous, 0);
  NO_UNROLL for (u32 c = 0; c < column_count(); ++c) {
    const Cell in = ahead;
    if (r != 0 && c + 1 < COLUMNS) ahead = read_cell(h, previous, c + 1);
    const Cell old = revisits ? read_cell(h, rows, c) : ZERO_CELL;
    const Cell before = rate(h->s);
    duplex(h, add_cells(in, old));
    write_cell(h, fresh, COLUMNS - 1 - c, r == 0 ? before : xor_cells(in, rate(h->s)));
#if DRAFT
    const Cell updated = xor_cells(old, spun(h->t, h->s));
    if (revisits) write_cell(h, rows, c, updated);
#endif
  }
  await_team();
}

// No address in setup depends on the state, and no step reads what this pass has written.
FUNCTION void fill_row(Chain* h, MATRIX u8* fresh, MATRIX u8* old, MATRIX const u8* last_old) {
  MATRIX const u8* previous = fresh - ROW_BYTES;
  stage(h, 0, previous, 0);
  stage(h, 1, old, 0);
  stage(h, 2, last_old, 0);
  Cursor to_fresh = cursor_at(h, fresh, COLUMNS - 1);
  Cursor to_old = cursor_at(h, old, 0);
  await_team();
  NO_UNROLL for (u32 from = 0; from < column_count(); from += CHUNK) {
    stage(h, 0, previous, from + CHUNK);
    stage(h, 1, old, from + CHUNK);
    stage(h, 2, last_old, from + CHUNK);
    EACH_STEP for (u32 i = 0; i < cells_in_chunk(from); ++i) {
      const Cell in_previous = streamed_cell(h, 0, previous, from, i);
      const Cell in_old = streamed_cell(h, 1, old, from, i);
      duplex(h, add_cells(add_cells(in_previous, in_old), streamed_cell(h, 2, last_old, from, i)));
      write_and_move(h, &to_fresh, xor_cells(in_previous, rate(h->s)), -1);
      write_and_move(h, &to_old, xor_cells(in_old, spun(h->t, h->s)), 1);
    }
    await_team();
  }
}

// With several lanes, b belongs to another lane and is only read, and there is no last b.
typedef struct {
  MATRIX u8* a;
  MATRIX u8* b;
  MATRIX u8* last_a;
  MATRIX u8* last_b;
} Visit;

FUNCTION bool rows_alias(Visit v) {
  return v.a == v.last_a ||
         (!PARALLEL && (v.a == v.b || v.a == v.last_b || v.b == v.last_a || v.b == v.last_b));
}

// The cells at the columns that the state picks: the only reads that wait on the step before.
typedef struct {
  Cell a, b;
  u32 column;
} Picked;

FUNCTION Cell picked_cell(const Chain* h, u32 which, MATRIX const u8* row, u32 column,
                          bool may_alias) {
#if ROWS_ON_CHIP
  // While nothing writes to the held rows, helpers may read them too, which saves a predicate.
  if (which < ROWS_ON_CHIP)
    return load_shared(h->t, held_cell(h, which, column), !may_alias || h->t.computes);
#endif
  return read_cell(h, row, column);
}

FUNCTION Picked pick(const Chain* h, Visit v, bool may_alias) {
  Picked picked;
  picked.column = column_in_a(h->t, h->s);
#if PARALLEL
  picked.b = ZERO_CELL;
#else
  picked.b = picked_cell(h, 1, v.last_b, column_in_b(h->t, h->s), may_alias);
#endif
  picked.a = picked_cell(h, 0, v.last_a, picked.column, may_alias);
  return picked;
}

// Keeps the on-chip copy of `row` true when this pass writes to that row.
FUNCTION void write_through(const Chain* h, u32 which, MATRIX const u8* row, Visit v, u32 column,
                            Cell out_a, Cell out_b) {
#if ROWS_ON_CHIP
  if (which >= ROWS_ON_CHIP) return;
  const bool is_b = !PARALLEL && row == v.b;
  store_shared(h->t, held_cell(h, which, column), is_b ? out_b : out_a,
               h->t.computes && (is_b || row == v.a));
#endif
}

// `may_alias` is a constant at each call. Without it the next step's reads start before this
// step's writes, which then cost nothing: they fill the wait.
FUNCTION void wander_row(Chain* h, Visit v, bool may_alias) {
  if (ROWS_ON_CHIP > 0) start_copying(h, held_cell(h, 0, 0), v.last_a, COLUMNS);
  if (ROWS_ON_CHIP > 1) start_copying(h, held_cell(h, 1, 0), v.last_b, COLUMNS);
  stage(h, 0, v.a, 0);
  stage(h, 1, v.b, 0);
  Cursor to_a = cursor_at(h, v.a, 0);
#if !PARALLEL
  Cursor to_b = cursor_at(h, v.b, 0);
#endif
  await_team();
  Picked picked = pick(h, v, may_alias);
  NO_UNROLL for (u32 from = 0; from < column_count(); from += CHUNK) {
    stage(h, 0, v.a, from + CHUNK);
    stage(h, 1, v.b, from + CHUNK);
    EACH_STEP for (u32 i = 0; i < cells_in_chunk(from); ++i) {
      const Cell in_a = streamed_cell(h, 0, v.a, from, i);
      const Cell in_b = streamed_cell(h, 1, v.b, from, i);
      if (DRAFT) h->last_column = picked.column;
      duplex(h, add_cells(add_cells(settled_cell(add_cells(in_a, in_b)), picked.a), picked.b));
      if (!may_alias) picked = pick(h, v, false);

      const Cell out_a = xor_cells(in_a, rate(h->s));
      write_and_move(h, &to_a, out_a, 1);
#if PARALLEL
      const Cell out_b = in_b;
#else
      const Cell out_b = xor_cells(may_alias && v.a == v.b ? out_a : in_b, spun(h->t, h->s));
      write_and_move(h, &to_b, out_b, 1);
#endif
      if (may_alias) {
        write_through(h, 0, v.last_a, v, from + i, out_a, out_b);
        write_through(h, 1, v.last_b, v, from + i, out_a, out_b);
        picked = pick(h, v, true);
      }
    }
    await_team();
  }
}
