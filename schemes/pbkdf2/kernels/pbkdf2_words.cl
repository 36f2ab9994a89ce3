// What SHA-1 and SHA-2 share. No private array is indexed by a variable, which would put it in
// memory: the words move through a block instead, which costs nothing once the rounds are unrolled.

#if WORD_BYTES == 8
typedef u64 Word;
#else
typedef u32 Word;
#endif
#define DIGEST_WORDS (DIGEST_BYTES / WORD_BYTES)
#define BLOCK_BYTES (16 * WORD_BYTES)

#if UNROLLED
#define EACH_ROUND UNROLL
#else
#define EACH_ROUND NO_UNROLL
#endif

typedef struct {
  Word w[DIGEST_WORDS];
} Digest;

typedef struct {
  Word w[16];
} Block;

// Of one block of the output.
typedef struct {
  Digest inner, outer;  // the states after HMAC's two pads
} Pads;
typedef struct {
  Digest half_done;  // the inner hash of the next HMAC
  Digest total;      // the xor of the HMACs so far
} Progress;

// A thread has one block of one hash's output.
#define OWN_PADS ((GLOBAL Pads*)states + thread_in_launch())
#define OWN_PROGRESS \
  ((GLOBAL Progress*)MATRIX_OF(thread_in_launch() / blocks) + thread_in_launch() % blocks)

FUNCTION void shift_in(Block* block, Word word) {
  UNROLL for (u32 i = 0; i < 15; ++i) block->w[i] = block->w[i + 1];
  block->w[15] = word;
}

FUNCTION Word choice(Word x, Word y, Word z) { return z ^ (x & (y ^ z)); }
FUNCTION Word majority(Word x, Word y, Word z) { return (x & y) | (z & (x | y)); }

// Shifts and logic keep one of NVIDIA's two integer pipes full. A factor of one, which the compiler
// must not know, sends a sum to the other, the multiplier.
FUNCTION Word sum(Word x, Word y, u32 one) {
#if !BOTH_PIPES
  return x + y;
#elif WORD_BYTES == 4
  return multiply_add32(y, one, x);
#else
  return multiply_add64(y, one, x);
#endif
}
