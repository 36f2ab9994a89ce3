// Blocks first..last of one lane, counted through all passes, by one warp. The previous block stays
// in registers. A thread reads from device memory only words that it wrote itself or that an
// earlier launch wrote, since the host ends a launch wherever lanes must meet.

// Rows of 16 words lie 20 apart in the tile, which spreads a half-warp over the banks.
#define TILE_WORDS (8 * 20)

FUNCTION Grid xor_grids(Grid p, Grid q) {
  const Grid sum = {p.a ^ q.a, p.b ^ q.b, p.c ^ q.c, p.d ^ q.d};
  return sum;
}

FUNCTION Grid load_block(Thread t, GLOBAL const u8* block) {
  const u64x2 p = ((GLOBAL const u64x2*)block)[t.rank];
  const u64x2 q = ((GLOBAL const u64x2*)block)[32 + t.rank];
  const Grid s = {p.x, p.y, q.x, q.y};
  return s;
}

FUNCTION void put_words(SHARED u64* to, u32 stride, Grid s) {
  to[0] = s.a, to[stride] = s.b, to[2 * stride] = s.c, to[3 * stride] = s.d;
}

// A round on the rows, then one on the columns. Each thread rewrites just the words of the tile
// that it read, so one barrier serves each transposition.
FUNCTION Grid permute_block(Thread t, Grid s, SHARED u64* tile) {
  SHARED u64* in_row = tile + t.rank / 4 * 20 + t.rank % 4;
  SHARED u64* in_column = tile + t.rank % 4 / 2 * 20 + t.rank / 4 * 2 + t.rank % 2;
  UNROLL_BY_4 for (u32 turn = 0; turn < 2; ++turn) {
    permute(t, &s, 1);
    put_words(turn == 0 ? in_row : in_column, turn == 0 ? 4 : 40, s);
    warp_sync();
    SHARED const u64* from = turn == 0 ? in_column : in_row;
    const u32 stride = turn == 0 ? 40 : 4;
    s.a = from[0], s.b = from[stride], s.c = from[2 * stride], s.d = from[3 * stride];
  }
  return s;
}

typedef struct {
  u32 pass, slice, index;  // the index is within the segment
} Place;

FUNCTION u32 referenced_block(Place at, u32 lane, u32 lanes, u32 length, u64 word) {
  const u32 other =
      lanes == 1 || (at.pass == 0 && at.slice == 0) ? lane : (u32)(word >> 32) % lanes;
  const u32 finished = (at.pass == 0 ? at.slice : 3) * length;
  const u32 choices = other == lane ? finished + at.index - 1 : finished - (at.index == 0 ? 1 : 0);
  const u64 squared = (u64)(u32)word * (u32)word >> 32;
  const u64 column =
      (u64)(at.pass == 0 ? 0 : (at.slice + 1) * length) + (choices - 1) - (choices * squared >> 32);
  return other * 4 * length + (u32)(column < 4 * length ? column : column - 4 * length);
}

KERNEL argon2_fill(BATCH_PARAMETERS, u64 lane_blocks, u64 passes, u64 lanes, u64 outlen) {
  DECLARE_SHARED(shared_bytes);
  SHARED u64* tile = (SHARED u64*)shared_bytes;
  SHARED u64* addresses = tile + TILE_WORDS;
  const Thread t = {thread_in_group(), true, true, addresses + 128};
  SHARED u64* own_addresses = addresses + t.rank / 4 * 16 + t.rank % 4;

  const bool idle = group_index() >= hashes * lanes;
  const u32 lane = (u32)(group_index() % lanes);
  const u32 length = (u32)lane_blocks / 4;
  GLOBAL u8* matrix = MATRIX_OF(group_index() / lanes);
  u64 unit = idle ? last : first < 2 ? 2 : first;
  Place at = {(u32)(unit / lane_blocks), (u32)(unit % lane_blocks / length), (u32)(unit % length)};

  const Grid zero = {0, 0, 0, 0};
  Grid previous =
      unit < last ? load_block(t, BLOCK_AT(matrix, lane, (unit - 1) % lane_blocks)) : zero;
  // Addresses take two compressions for each 128 blocks. They go through the same code as the
  // blocks, so that no barrier stands under a condition.
  Grid seed = zero;
  u32 address_rounds_done = 0;

  NO_UNROLL while (unit < last) {
    const bool independent = TYPE == 1 || (TYPE == 2 && at.pass == 0 && at.slice < 2);
    const bool addressing = independent && address_rounds_done < 2;
    GLOBAL u8* fresh = BLOCK_AT(matrix, lane, at.slice * length + at.index);
    if (!independent && t.rank == 0) addresses[0] = previous.a;
    warp_sync();

    Grid r = seed;
    Grid old = zero;
    if (!addressing) {
      const u64 word = addresses[independent ? at.index % 128 : 0];
      const u64 referenced = referenced_block(at, lane, (u32)lanes, length, word);
      r = xor_grids(previous, load_block(t, matrix + referenced * 1024));
      if (at.pass != 0) old = load_block(t, fresh);
    } else if (address_rounds_done == 0) {
      r = zero;
      if (t.rank < 4)
        r.a = t.rank == 0   ? at.pass
              : t.rank == 1 ? lane
              : t.rank == 2 ? at.slice
                            : lanes * lane_blocks;
      if (t.rank < 3) r.b = t.rank == 0 ? passes : t.rank == 1 ? TYPE : at.index / 128 + 1;
    }
    const Grid result = xor_grids(xor_grids(permute_block(t, r, tile), r), old);

    if (addressing) {
      seed = result;
      put_words(own_addresses, 4, result);
      ++address_rounds_done;
    } else {
      ((GLOBAL u64x2*)fresh)[t.rank] = U64X2(result.a, result.b);
      ((GLOBAL u64x2*)fresh)[32 + t.rank] = U64X2(result.c, result.d);
      previous = result;
      ++unit;
      if (++at.index == length) {
        at.index = 0;
        at.slice = (at.slice + 1) % 4;
        at.pass += at.slice == 0 ? 1 : 0;
      }
      if (at.index % 128 == 0) address_rounds_done = 0;
    }
  }
}
