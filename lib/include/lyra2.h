/* liblyra2: the Lyra2 password hash, computed by the code that lyra2-gpubench measures.
 *
 *   lyra2_params params = LYRA2_PARAMS_INIT;
 *   params.mcost = 1024;
 *   char stored[LYRA2_STRING_SIZE];
 *   int status = lyra2_hash_string(&params, password, password_len, stored, sizeof stored);
 *   if (status != LYRA2_OK) fprintf(stderr, "%s\n", lyra2_strerror(status));
 *
 * Any thread may call any function at any time. Before a function returns, it wipes the matrix,
 * the sponges' states and its copies of the password. The caller's own copy is the caller's to
 * wipe.
 */
#ifndef LYRA2_H
#define LYRA2_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define LYRA2_API __attribute__((visibility("default")))
#define LYRA2_CHECKED __attribute__((warn_unused_result))
#else
#define LYRA2_API
#define LYRA2_CHECKED
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* What the functions return. Later versions may add codes, so take all but LYRA2_OK as failure. */
enum lyra2_status {
  LYRA2_OK = 0,
  LYRA2_MISMATCH = -1, /* the password is wrong */
  LYRA2_ERROR_NULL = -2,
  LYRA2_ERROR_PARAMS_SIZE = -3,
  LYRA2_ERROR_VARIANT = -4,
  LYRA2_ERROR_SPONGE = -5,
  LYRA2_ERROR_BLOCKS = -6,
  LYRA2_ERROR_ROUNDS = -7,
  LYRA2_ERROR_COLUMNS = -8,
  LYRA2_ERROR_THREADS = -9,
  LYRA2_ERROR_MCOST = -10,
  LYRA2_ERROR_TCOST = -11,
  LYRA2_ERROR_DRAFT = -12,
  LYRA2_ERROR_PASSWORD_LENGTH = -13,
  LYRA2_ERROR_SALT_LENGTH = -14,
  LYRA2_ERROR_HASH_LENGTH = -15,
  LYRA2_ERROR_MEMORY = -16,
  LYRA2_ERROR_ARENA_SIZE = -17,
  LYRA2_ERROR_INTERNAL = -18,
  LYRA2_ERROR_STRING = -19, /* it is damaged, or is not a stored string of Lyra2 */
  LYRA2_ERROR_STRING_SIZE = -20,
  LYRA2_ERROR_RANDOM = -21,
  LYRA2_ERROR_MEMORY_LIMIT = -22, /* these three: the string asks for more than lyra2_limits */
  LYRA2_ERROR_WORK_LIMIT = -23,
  LYRA2_ERROR_THREADS_LIMIT = -24
};

/* The drafts are for hashes that are already stored. They take only the BLAKE2b sponge, 12 blocks,
 * 1 round and 1 thread. */
enum lyra2_variant {
  LYRA2_VARIANT_V3 = 0,
  LYRA2_VARIANT_V2_5_ROT128 = 1,
  LYRA2_VARIANT_V2_5_ROT256 = 2
};

enum lyra2_sponge {
  LYRA2_SPONGE_BLAKE2B = 0,
  LYRA2_SPONGE_BLAMKA = 1,
  LYRA2_SPONGE_HALF_ROUND_BLAMKA = 2
};

/* The longest password, salt or hash, in bytes. */
#define LYRA2_MAX_LENGTH 1048576

/* Each field but `size` changes the hash, and has the name of its flag in lyra2-gpubench.
 * Fields will only ever be added at the end, with 0 meaning "as before". */
typedef struct lyra2_params {
  uint32_t size;    /* sizeof(lyra2_params) */
  uint32_t variant; /* a lyra2_variant */
  uint32_t sponge;  /* a lyra2_sponge */
  uint32_t blocks;  /* 64-bit words in a cell: 8, 10 or 12 */
  uint32_t rounds;  /* of the reduced permutation: 1 to 12 */
  uint32_t columns; /* C: cells in a row */
  uint32_t threads; /* p: lanes. They run side by side as far as there are cores. */
  uint32_t mcost;   /* R: rows. At least 3; with p > 1, a multiple of 2p and at least 4p. */
  uint32_t tcost;   /* T: wandering passes */
} lyra2_params;

/* The defaults of lyra2-gpubench, which will not change. `mcost` has none, and must be set. */
#define LYRA2_PARAMS_INIT \
  {sizeof(lyra2_params), LYRA2_VARIANT_V3, LYRA2_SPONGE_BLAMKA, 12, 1, 256, 1, 0, 1}

/* Writes `hash_len` bytes to `hash`, or leaves it alone and fails. The length is part of what is
 * hashed. `password` and `salt` may be NULL if they are empty, and `hash` may overlap them. */
LYRA2_API LYRA2_CHECKED int lyra2_hash(const lyra2_params* params, const void* password,
                                       size_t password_len, const void* salt, size_t salt_len,
                                       void* hash, size_t hash_len);

/* Returns LYRA2_OK if the password gives `hash`, and LYRA2_MISMATCH if it does not. The comparison
 * takes the same time wherever the two differ. */
LYRA2_API LYRA2_CHECKED int lyra2_verify(const lyra2_params* params, const void* password,
                                         size_t password_len, const void* salt, size_t salt_len,
                                         const void* hash, size_t hash_len);

/* Checks the parameters, and gives the size of their matrix: mcost * columns * blocks * 8. */
LYRA2_API LYRA2_CHECKED int lyra2_memory_bytes(const lyra2_params* params, size_t* bytes);

/* A stored string holds the parameters, the salt and the hash: $lyra2$m=1024,t=1,p=1$SALT$HASH. It
 * is in the PHC string format, but the form is this project's own. This is room for any, with its
 * NUL. */
#define LYRA2_STRING_SIZE 256

/* Writes the stored string of a 32-byte hash with a fresh salt of 16 bytes, and a NUL; or leaves
 * `string` alone and fails. `string_size` must be at least LYRA2_STRING_SIZE. */
LYRA2_API LYRA2_CHECKED int lyra2_hash_string(const lyra2_params* params, const void* password,
                                              size_t password_len, char* string,
                                              size_t string_size);

/* The most that a stored string may ask for. Zero admits nothing, and UINT64_MAX anything. */
typedef struct lyra2_limits {
  uint64_t memory_bytes; /* as lyra2_memory_bytes gives */
  uint64_t work;         /* bounds the CPU time: (tcost + 1) * mcost * max(columns, 64) * rounds */
  uint64_t threads;
} lyra2_limits;

/* Gives the least limits that admit these parameters. */
LYRA2_API LYRA2_CHECKED int lyra2_limits_of(const lyra2_params* params, lyra2_limits* limits);

/* As lyra2_verify, against a stored string, which need not be trusted and need not end in a NUL.
 * One that is damaged or passes a limit is refused, with its own status, before anything is
 * allocated or hashed. */
LYRA2_API LYRA2_CHECKED int lyra2_verify_string(const lyra2_limits* limits, const void* password,
                                                size_t password_len, const char* string,
                                                size_t string_len);

/* Sets `*needed` to 0 if the string has these parameters and the lengths of salt and hash that
 * lyra2_hash_string gives, and otherwise to 1. Ask after a login, while you have the password. */
LYRA2_API LYRA2_CHECKED int lyra2_needs_rehash(const lyra2_params* params, const char* string,
                                               size_t string_len, int* needed);

/* Memory that is kept from hash to hash, which saves asking the system for it each time. It serves
 * any parameters that fit. Calls on one arena take turns, so make one for each login in flight.
 * A child of fork() may use its parent's arenas, but gets fresh memory for each call that finds the
 * arena in use; one that was in use at the fork stays so. Make arenas after forking if you can. */
typedef struct lyra2_arena lyra2_arena;

/* On failure, `*arena` becomes NULL. */
LYRA2_API LYRA2_CHECKED int lyra2_arena_create(size_t bytes, lyra2_arena** arena);
/* Takes NULL too. No other call may be using the arena. */
LYRA2_API void lyra2_arena_destroy(lyra2_arena* arena);

LYRA2_API LYRA2_CHECKED int lyra2_arena_hash(lyra2_arena* arena, const lyra2_params* params,
                                             const void* password, size_t password_len,
                                             const void* salt, size_t salt_len, void* hash,
                                             size_t hash_len);
LYRA2_API LYRA2_CHECKED int lyra2_arena_verify(lyra2_arena* arena, const lyra2_params* params,
                                               const void* password, size_t password_len,
                                               const void* salt, size_t salt_len, const void* hash,
                                               size_t hash_len);
LYRA2_API LYRA2_CHECKED int lyra2_arena_hash_string(lyra2_arena* arena, const lyra2_params* params,
                                                    const void* password, size_t password_len,
                                                    char* string, size_t string_size);
LYRA2_API LYRA2_CHECKED int lyra2_arena_verify_string(lyra2_arena* arena,
                                                      const lyra2_limits* limits,
                                                      const void* password, size_t password_len,
                                                      const char* string, size_t string_len);

/* These three return static text, and never NULL. */
LYRA2_API const char* lyra2_strerror(int status);
LYRA2_API const char* lyra2_version(void);
/* What this processor runs: "avx512", "avx2", "sse2" or "portable". */
LYRA2_API const char* lyra2_instruction_set(void);

/* The Password Hashing Competition's call: lyra2_hash with LYRA2_PARAMS_INIT and these costs. */
LYRA2_API int PHS(void* out, size_t outlen, const void* in, size_t inlen, const void* salt,
                  size_t saltlen, unsigned int t_cost, unsigned int m_cost);

#ifdef __cplusplus
}
#endif

#endif
