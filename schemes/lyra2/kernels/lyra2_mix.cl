// Passes first..last of Lyra2's setup and wandering, for CHAINS_PER_GROUP chains in each group.
//
// The lanes of one hash need not share a group: the host ends a launch wherever they must meet.
// Only a matrix on chip ties them together, and then they meet after every pass.

FUNCTION void end_pass() {
#if MATRIX_ON_CHIP && PARALLEL
  group_sync();
#endif
}

// `rows` and `passes` count for one lane.
KERNEL lyra2_mix(BATCH_PARAMETERS, u64 rows, u64 passes, u64 lane_count, u64 outlen) {
  const u32 lanes = PARALLEL ? (u32)lane_count : 1;
  const u32 slot = thread_in_group() / TEAM;
  const u64 wanted = group_index() * CHAINS_PER_GROUP + slot;
  const bool present = slot < CHAINS_PER_GROUP && wanted < hashes * lanes;
#if LANES == 1
  if (!present) return;
#endif
  const u64 chain = present ? wanted : 0;
  const u32 lane = (u32)(chain % lanes);
  GLOBAL u8* in_memory = MATRIX_OF(chain / lanes);
  GLOBAL u64* state = STATE_OF(chain);
  const u64 own_rows = lane * rows * ROW_BYTES;

  DECLARE_SHARED(shared_bytes);
  Chain h;
  h.t.rank = thread_in_group() % TEAM;
  h.t.live = LANES == 1 || present;
  h.t.computes = h.t.live && h.t.rank < LANES;
  h.t.mailbox = (SHARED u64*)(shared_bytes + MAILBOX_OFFSET);
  h.t.spread = 0;
  h.s = load_grid(h.t, state);
  h.last_column = 0;
  u32 last_a = present ? (u32)state[LAST_A] : 0;
  u32 last_b = present ? (u32)state[LAST_B] : 0;

#if MATRIX_ON_CHIP
  SHARED u8* matrix = shared_bytes + (present ? slot / lanes : 0) * SLOT_BYTES;
  h.on_chip = matrix;
  for (u64 at = own_rows; at < own_rows + lesser(first, rows) * ROW_BYTES; at += CELL_BYTES) {
    store_shared(h.t, matrix + at, load_global(h.t, in_memory + at, present), present);
  }
  end_pass();
#else
  GLOBAL u8* matrix = in_memory;
  h.on_chip = shared_bytes + slot * SLOT_BYTES;
#endif

  // One loop for the three kinds of pass: after each loop that holds a barrier and may be skipped,
  // PoCL compiles the rest of the kernel twice.
  Visited visited = own_lane(lane);
  NO_UNROLL for (u64 pass = first; pass < last; ++pass) {
    if (pass < 3) {
      first_row(&h, matrix + own_rows, (u32)pass);
    } else if (pass < rows) {
      if (PARALLEL) meet_up_to(&visited, pass, lanes);
      MATRIX u8* theirs = matrix + visited.lane * rows * ROW_BYTES;
      fill_row(&h, matrix + own_rows + pass * ROW_BYTES,
               theirs + revisited_row((u32)pass) * ROW_BYTES,
               theirs + revisited_row((u32)pass - 1) * ROW_BYTES);
    } else {
      const Drawn drawn = draw_rows(h.t, h.s, pass, (u32)rows, lane, lanes);
      const Visit v = {matrix + drawn.a * ROW_BYTES, matrix + drawn.b * ROW_BYTES,
                       matrix + last_a * ROW_BYTES, matrix + last_b * ROW_BYTES};
#if ROWS_ON_CHIP && HAS_SHUFFLE
      if (!warp_any(rows_alias(v))) {
        wander_row(&h, v, false);
      } else
#endif
      {
        wander_row(&h, v, true);
      }
      last_a = drawn.a;
      last_b = drawn.b;
    }
    end_pass();
  }

  if (last == passes) absorb(&h.s, read_cell(&h, matrix + last_a * ROW_BYTES, h.last_column));
#if MATRIX_ON_CHIP
  const u64 kept_rows = last == passes ? 0 : lesser(last, rows);
  for (u64 at = own_rows; at < own_rows + kept_rows * ROW_BYTES; at += CELL_BYTES) {
    store_global(h.t, in_memory + at, load_shared(h.t, matrix + at, present), present);
  }
#endif
#if LANES > 1
  warp_sync();  // the whole team has read the last rows before one thread replaces them
#endif
  store_grid(h.t, state, h.s);
  if (present && h.t.rank == 0) {
    state[LAST_A] = last_a;
    state[LAST_B] = last_b;
  }
}
