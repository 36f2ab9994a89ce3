// yescrypt's SMix, with four threads for each lane and its S-boxes in shared memory. A thread has
// the same 16 bytes of every part. Blocks stream through registers, CHUNK parts ahead of their use.
// A unit is one BlockMix. The last lane may have more blocks to fill than the others, and does
// those first, in launches of its own.
//
// The entries of a group's lanes are interleaved, and neighbouring threads serve different lanes.
// With eight lanes each then has four banks to itself, and no two reads collide.

#define SLOTS (GROUP_SIZE / 4)
#define ENTRY_STRIDE (16 * SLOTS)
#define BOX_STRIDE (256 * ENTRY_STRIDE)

typedef struct {
  SHARED u8 *s0, *s1, *s2;
  u32 written;  // this thread's next entry of s2
} Boxes;

FUNCTION u64x2 xor_pairs(u64x2 p, u64x2 q) { return U64X2(p.x ^ q.x, p.y ^ q.y); }
FUNCTION u64 halves_product(u64 x) { return (u64)(u32)x * (u32)(x >> 32); }
FUNCTION u64x2 entry_for(SHARED const u8* box, u32 word) {
  return *(SHARED const u64x2*)(box + settled32(word & 0xff0) * SLOTS);
}

FUNCTION u64x2 pwxform(Boxes* boxes, u64x2 x) {
  SHARED u8* to = boxes->s2 + boxes->written * ENTRY_STRIDE;
  UNROLL for (u32 round = 0; round < 6; ++round) {
    const u64x2 added = entry_for(boxes->s0, (u32)x.x);
    const u64x2 xored = entry_for(boxes->s1, (u32)(x.x >> 32));
    // The result of the round before, after the reads so that they do not queue behind it.
    if (round >= 2) *(SHARED u64x2*)(to + (round - 2) * 4 * ENTRY_STRIDE) = x;
    x = xor_pairs(U64X2(halves_product(x.x) + added.x, halves_product(x.y) + added.y), xored);
  }
  const Boxes next = {boxes->s2, boxes->s0, boxes->s1, (boxes->written + 16) % 256};
  *boxes = next;
  warp_sync();
  return x;
}

// The pointers are to this thread's bytes. BlockMix takes x ^ v, which may also be saved in v.
typedef struct {
  GLOBAL const u8* x;
  GLOBAL u8 *v, *out;
  bool live, reads_v, saves;
} Step;

FUNCTION u64x2 load_own(GLOBAL const u8* block, u32 part) {
  return *(GLOBAL const u64x2*)(block + 64 * part);
}
FUNCTION u64x2 load_if(bool active, GLOBAL const u8* block, u32 part) {
  return active ? load_own(block, part) : U64X2(0, 0);
}

// Gives the last part, which still needs its Salsa20/2.
FUNCTION u64x2 transform_parts(Boxes* boxes, Step step, u32 parts) {
  u64x2 next_x[CHUNK], next_v[CHUNK];
  UNROLL for (u32 i = 0; i < CHUNK; ++i) {
    next_x[i] = load_if(step.live, step.x, i), next_v[i] = load_if(step.reads_v, step.v, i);
  }
  u64x2 x =
      xor_pairs(load_if(step.live, step.x, parts - 1), load_if(step.reads_v, step.v, parts - 1));
  u32 at = 0;
  NO_UNROLL do {
    const bool more = at + CHUNK < parts;
    u64x2 in[CHUNK];
    UNROLL for (u32 i = 0; i < CHUNK; ++i) in[i] = xor_pairs(next_x[i], next_v[i]);
    UNROLL for (u32 i = 0; i < CHUNK; ++i) {
      if (step.live && more) next_x[i] = load_own(step.x + 64 * at, CHUNK + i);
      if (step.reads_v && more) next_v[i] = load_own(step.v + 64 * at, CHUNK + i);
    }
    UNROLL for (u32 i = 0; i < CHUNK; ++i) {
      store_pair_if(step.saves, step.v + 64 * at + 64 * i, in[i].x, in[i].y);
      x = pwxform(boxes, xor_pairs(x, in[i]));
      store_pair_if(step.live, step.out + 64 * at + 64 * i, x.x, x.y);
    }
    at += CHUNK;
  }
  while (at < parts);
  return x;
}

// Every thread computes all of it, and so learns the word that picks the next block.
FUNCTION u32 finish_block(SHARED u64x2* mailbox, u32 rank, u64x2 own, bool live, GLOBAL u8* to) {
  mailbox[rank * SLOTS] = own;
  warp_sync();
  Part part;
  UNROLL for (u32 i = 0; i < 4; ++i) set_quarter(&part, i, mailbox[i * SLOTS]);
  salsa20(&part, 2);
  UNROLL for (u32 i = 0; i < 4; ++i) {
    const u64x2 quarter = quarter_of(&part, i);
    store_pair_if(live && rank == i, to, quarter.x, quarter.y);
  }
  return part.w[0];
}

KERNEL yescrypt_mix(BATCH_PARAMETERS, u64 lanes, u64 parts, u64 blocks, u64 rewrites) {
  DECLARE_SHARED(shared_bytes);
  const u32 slot = thread_in_group() % SLOTS, rank = thread_in_group() / SLOTS;
  const u32 item = (u32)group_index() * SLOTS + slot;
  const u64 lane = item % (u32)lanes;
  const u32 share = (u32)blocks / (u32)lanes / 2 * 2;
  const u32 longest = (u32)blocks - ((u32)lanes - 1) * share;
  const u32 own_blocks = lane + 1 == lanes ? longest : share;
  const u32 delay = longest - own_blocks;
  const bool live = item / (u32)lanes < hashes && first >= delay && first < last;
  const u64 hash = live ? item / (u32)lanes : 0;
  const u64 block_bytes = 64 * parts;
  GLOBAL u8* matrix = MATRIX_OF(hash) + 16 * rank;
  GLOBAL u8* own = matrix + lane * share * block_bytes;
  GLOBAL u8* home = BLOCK_OF(lane) + 16 * rank;

  SHARED u8* entries = shared_bytes + 16 * slot;
  GLOBAL u8* saved_entries = BOXES_OF(lane);
  UNROLL_BY_16 for (u32 i = rank; i < BOX_BYTES / 16 + rank; i += 4) {
    *(SHARED u64x2*)(entries + i * ENTRY_STRIDE) = load_if(live, saved_entries + 16 * i, 0);
  }
  u64 at = first - delay;
  const u32 turn = (u32)(at * parts % 3);
  Boxes boxes = {entries + (turn + 2) % 3 * BOX_STRIDE, entries + (turn + 1) % 3 * BOX_STRIDE,
                 entries + turn * BOX_STRIDE, (u32)(at * parts * 16 % 256) + rank};
  // While a lane fills, X is the block that it wrote last.
  GLOBAL const u8* x = at != 0 && at < own_blocks ? own + at * block_bytes : home;
  u32 choice = (u32)load_if(live, x - 16 * rank, (u32)parts - 1).x;
  warp_sync();

  NO_UNROLL for (u64 left = last - first; left != 0; --left, ++at) {
    const bool filling = at < own_blocks, rewriting = !filling && at < own_blocks + rewrites;
    const u32 window = 1u << floor_log2(filling     ? (u32)at | 1
                                        : rewriting ? own_blocks
                                                    : (u32)blocks);
    const u32 j = at == 0 ? 0 : (choice & (window - 1)) + (filling ? (u32)at - window : 0);
    GLOBAL u8* v = (filling || rewriting ? own : matrix) + j * block_bytes;
    GLOBAL u8* out = at + 1 < own_blocks ? own + (at + 1) * block_bytes : home;
    const Step step = {x, v, out, live, live && at >= 2, live && (at == 0 || rewriting)};
    choice = finish_block((SHARED u64x2*)(entries + 3 * BOX_STRIDE), rank,
                          transform_parts(&boxes, step, (u32)parts), live, out + block_bytes - 64);
    x = out;
  }

  UNROLL_BY_16 for (u32 i = rank; i < BOX_BYTES / 16 + rank; i += 4) {
    const u64x2 entry = *(SHARED const u64x2*)(entries + i * ENTRY_STRIDE);
    store_pair_if(live, saved_entries + 16 * i, entry.x, entry.y);
  }
}
