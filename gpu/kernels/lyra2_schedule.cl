// Lyra2's setup order in closed form, as in core/lyra2_schedule.cpp: a launch can start anywhere.

FUNCTION u32 revisited_row(u32 row) {
  if (row < 4) return row - 2;
  const u32 level = floor_log2(row);
  const u32 base = 1u << (DRAFT ? level - 1 : (level + 1) / 2);
  return row * (level % 2 == 0 ? base + 1 : base - 1) & ((1u << level) - 1);
}

// The logarithm of the specification's `root` once `rows` rows are filled.
FUNCTION u32 root_bits(u32 rows) { return floor_log2(rows) / 2 + 1; }
