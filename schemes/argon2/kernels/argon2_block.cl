// A block is stored as its warp holds it. Thread t has words t % 4 + 0, 4, 8 and 12 of block row
// t / 4; the first two lie at 16 t bytes and the other two 512 further on.

FUNCTION u32 stored_word(u32 word) {
  const u32 thread = word / 16 * 4 + word % 4;
  const u32 k = word / 4 % 4;
  return k / 2 * 64 + thread * 2 + k % 2;
}
