// The passes of Lyra2 version 1. A unit is one row. No column is drawn at random, so four lanes
// read DEPTH cells of each row at once; a lone thread has no registers to spare for that.

// The row that a pass leaves is the next one's first input, and then stays in registers.
#define KEEPS_ROW (DEPTH == COLUMNS)

// A CPU's compiler is slow with barriers, so it gets one copy of a pass, and none under a
// condition.
#define ONE_COPY (ROWS == 0)

#define FIRST_ROW 0
#define SECOND_ROW 1
#define FILLING 2
#define WANDERING 3

// Makes or updates `row` from `last` and `other`, and updates `other`.
FUNCTION void pass(Thread t, Matrix m, Grid* s, Cell* kept, u32 kind, CellIndex last, CellIndex row,
                   CellIndex other) {
  NO_UNROLL for (u32 from = 0; from < m.columns; from += DEPTH) {
    Cell in_last[DEPTH], in_other[DEPTH], in_row[DEPTH], made[DEPTH];
    UNROLL for (u32 i = 0; i < DEPTH; ++i) {
      UNROLL for (u32 j = 0; j < DEPTH; ++j) {
        if (i != (LANES == 4 ? 0 : j)) continue;
        in_last[j] = in_other[j] = in_row[j] = ZERO_CELL;
        if (kind > FIRST_ROW)
          in_last[j] = KEEPS_ROW ? kept[j] : load_cell(t, m, last * m.columns + from + j);
        if (kind >= FILLING) in_other[j] = load_cell(t, m, other * m.columns + from + j);
        if (kind == WANDERING && !ON_CHIP) in_row[j] = load_cell(t, m, row * m.columns + from + j);
      }
      const u32 column = from + i;
      made[i] = rate(*s);
      absorb(s, add_cells(in_last[i], in_other[i]));
      permute(t, s, 1);
      const Cell changed =
          xor_cells(in_other[i], kind >= FILLING || ONE_COPY ? spun(t, *s) : ZERO_CELL);
      if (kind >= FILLING) {
        store_cell(t, m, other * m.columns + column, changed);
        // The two rows may be one. On chip, reading it after the store is cheaper than choosing.
        if (kind == WANDERING && ON_CHIP) in_row[i] = load_cell(t, m, row * m.columns + column);
        if (kind == WANDERING && !ON_CHIP && row == other) in_row[i] = changed;
      }
      if (kind > FIRST_ROW)
        made[i] = xor_cells(kind == WANDERING ? in_row[i] : in_last[i], rate(*s));
      store_cell(t, m, row * m.columns + (kind == WANDERING ? column : m.columns - 1 - column),
                 made[i]);
    }
    UNROLL for (u32 i = 0; i < (KEEPS_ROW ? DEPTH : 0); ++i) {
      kept[i] = made[kind == WANDERING ? i : DEPTH - 1 - i];
    }
  }
}

// The row that a unit makes or updates. It does not depend on the password.
FUNCTION u32 row_of_unit(u64 unit, u32 rows, u64 odd_pass_rows) {
  if (unit < rows) return (u32)unit;
  const u64 two_passes = odd_pass_rows + ~(u64)0 % rows + 1;
  const u64 turn = (unit - rows) % two_passes;
  return (u32)(turn <= odd_pass_rows ? turn * (rows / 2 - 1) % rows : two_passes - turn);
}

FUNCTION u32 state_word_modulo(Thread t, Grid s, u32 index, u32 n) {
  const Row r = index < 8 ? (index < 4 ? s.a : s.b) : (index < 12 ? s.c : s.d);
  return word_modulo(t, r, index % 4, n);
}

// The first three numbers are also constants, unless those are 0.
KERNEL lyra2_v1_mix(BATCH_PARAMETERS, u64 rows, u64 columns, u64 odd_pass_rows, u64 units) {
  DECLARE_SHARED(shared);
  const Job job = job_at(BATCH, thread_in_launch() / LANES, 0);
  if (first == last || (LANES == 1 && !job.present)) return;
  if (ROWS != 0) rows = ROWS, columns = COLUMNS, odd_pass_rows = ODD_PASS_ROWS;
  const Thread t = {thread_in_group() % LANES, job.present, job.present, (SHARED u64*)shared, 0};
  const Matrix m = {(GLOBAL u64*)MATRIX_OF(job.ring), shared + MAILBOX_BYTES, (u32)rows,
                    (u32)columns};
  GLOBAL u64* state = STATE_OF(job.ring);
  Grid s = load_grid(t, state);
  u32 index = FOLLOWS_INDEX && first > 0 && t.live ? (u32)state[LAST_A + t.rank] % 16 : 0;

  move_matrix(t, m, first, true);
  u32 row = first == 0 ? 0 : row_of_unit(first - 1, m.rows, odd_pass_rows);
  Cell kept[DEPTH];
  UNROLL for (u32 i = 0; i < (KEEPS_ROW ? DEPTH : 0); ++i) {
    kept[i] = first == 0 ? ZERO_CELL : load_cell(t, m, (CellIndex)row * m.columns + i);
  }

  u32 other = 0;
  NO_UNROLL for (u64 unit = first; unit < last; ++unit) {
    const u32 kind = unit < m.rows ? (u32)lesser(unit, FILLING) : WANDERING;
    const u32 before = row;
    row = row_of_unit(unit, m.rows, odd_pass_rows);
    if (kind == WANDERING || ONE_COPY) {
      const u32 next_index = FOLLOWS_INDEX ? state_word_modulo(t, s, index, 16) : 0;
      if (kind == WANDERING) index = next_index;
      other = state_word_modulo(t, s, index, m.rows);
    }
    if (kind == FILLING) other = revisited_row(row);
    UNROLL for (u32 each = 0; each <= (ONE_COPY ? 0 : WANDERING); ++each) {
      if (ONE_COPY || each == kind)
        pass(t, m, &s, kept, ONE_COPY ? kind : each, before, row, other);
    }
  }

  if (last == units) absorb(&s, load_cell(t, m, (CellIndex)other * m.columns));
  if (last < units) move_matrix(t, m, last, false);
  store_grid(t, state, s);
  if (FOLLOWS_INDEX && t.live) state[LAST_A + t.rank] = index;
}
