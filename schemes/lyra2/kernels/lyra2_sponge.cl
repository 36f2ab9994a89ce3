// Lyra2's sponge.

// BLOCKS words. The words of z past those are zero after a load, and are never stored.
typedef struct {
  Row x, y, z;
} Cell;

// Between launches a chain keeps its grid, then the last two rows that it wandered to.
#define STATE_OF(chain) ((GLOBAL u64*)states + (chain) * STATE_WORDS)
#define LAST_A 16
#define LAST_B 17

FUNCTION Grid load_grid(Thread t, GLOBAL const u64* from) {
  Grid s = {load_row(t, from), load_row(t, from + 4), load_row(t, from + 8),
            load_row(t, from + 12)};
  s.early_b = ROTATE_RIGHT(s.b, 1);
  return s;
}

FUNCTION void store_grid(Thread t, GLOBAL u64* to, Grid s) {
  store_row(t, to, s.a);
  store_row(t, to + 4, s.b);
  store_row(t, to + 8, s.c);
  store_row(t, to + 12, s.d);
}

FUNCTION Cell make_cell(Row x, Row y, Row z) {
  const Cell cell = {x, y, z};
  return cell;
}
#define ZERO_CELL make_cell(ZERO_ROW, ZERO_ROW, ZERO_ROW)
FUNCTION Cell add_cells(Cell p, Cell q) { return make_cell(p.x + q.x, p.y + q.y, p.z + q.z); }
FUNCTION Cell settled_cell(Cell p) { return make_cell(SETTLED(p.x), SETTLED(p.y), SETTLED(p.z)); }
FUNCTION Cell xor_cells(Cell p, Cell q) { return make_cell(p.x ^ q.x, p.y ^ q.y, p.z ^ q.z); }

FUNCTION void absorb(Grid* s, Cell cell) {
  s->a = s->a ^ cell.x;
  s->b = s->b ^ cell.y;
  if (BLOCKS > 8) s->c = s->c ^ cell.z;
}

FUNCTION Cell rate(Grid s) { return make_cell(s.a, s.b, s.c); }

// The rate, rotated by SPIN words.
FUNCTION Cell spun(Thread t, Grid s) {
#if SPIN == 4
  return make_cell(s.b, s.c, s.a);
#elif SPIN == 11
  shift_rows(t, &s.a, 3, &s.b, 3, &s.c, 3);
  return make_cell(first_from(t, s.c, s.a), first_from(t, s.a, s.b), first_from(t, s.b, s.c));
#else
  Row a = s.a, b = s.b, c = s.c;
  shift_rows(t, &a, 2, &b, 2, &c, 2);
  return make_cell(spliced(t, a, b), spliced(t, b, BLOCKS == 8 ? a : c),
                   BLOCKS == 10 ? s.a : spliced(t, c, a));
#endif
}
