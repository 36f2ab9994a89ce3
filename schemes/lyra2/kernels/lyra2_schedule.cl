// Which rows and columns a pass visits. The setup order is in closed form, as in
// schemes/lyra2/schedule.cpp: a launch can start anywhere.

FUNCTION u32 revisited_row(u32 row) {
  if (row < 4) return row - 2;
  const u32 level = floor_log2(row);
  const u32 base = 1u << (DRAFT ? level - 1 : (level + 1) / 2);
  return row * (level % 2 == 0 ? base + 1 : base - 1) & ((1u << level) - 1);
}

// The logarithm of the specification's `root` once `rows` rows are filled.
FUNCTION u32 root_bits(u32 rows) { return floor_log2(rows) / 2 + 1; }

// The lane whose rows a lane revisits in setup. It changes at each meeting.
typedef struct {
  u32 lane;
  u64 next_meeting;
} Visited;

FUNCTION Visited own_lane(u32 lane) {
  const Visited visited = {lane, 5};
  return visited;
}

FUNCTION void meet_up_to(Visited* v, u64 pass, u32 lanes) {
  for (; v->next_meeting <= pass; v->next_meeting += 1u << (root_bits((u32)v->next_meeting) - 1)) {
    v->lane = v->lane + 1 == lanes ? 0 : v->lane + 1;
  }
}

#ifdef PARALLEL
// Rows a and b of a wandering pass, counted through all the lanes, which have `rows` each.
typedef struct {
  u32 a, b;
} Drawn;

FUNCTION Drawn draw_rows(Thread t, Grid s, u64 pass, u32 rows, u32 lane, u32 lanes) {
  Drawn drawn;
#if PARALLEL
  const u32 span = rows / 2;
  const u64 meetings = pass == rows ? 0 : (pass - rows - 1) >> root_bits(rows);
  const u32 mine = meetings % 2 == 0 ? 0 : span;
  drawn.a = lane * rows + mine + word_modulo(t, s.a, 0, span);
  const u32 their_first = word_modulo(t, s.b, 0, lanes) * rows + span - mine;
  drawn.b = their_first + word_modulo(t, s.a, 2, span);
#else
  drawn.a = word_modulo(t, s.a, 0, rows);
  drawn.b = word_modulo(t, SPIN == 4 ? s.b : s.a, SPIN == 4 ? 0 : 2, rows);
#endif
  return drawn;
}

// The columns that the state picks in the last rows a and b.
FUNCTION u32 column_in_a(Thread t, Grid s) {
  return word_modulo(t, SPIN == 4 ? s.c : s.b, PARALLEL ? 2 : 0, COLUMNS);
}
FUNCTION u32 column_in_b(Thread t, Grid s) {
  return word_modulo(t, SPIN == 4 ? s.a : s.b, SPIN == 4 ? 0 : 2, COLUMNS);
}
#endif
