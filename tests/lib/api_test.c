/* The promises of lyra2.h about arguments and threads. */
#include <pthread.h>
#include <string.h>

#include "check.h"

static int hash_with(lyra2_params params) {
  unsigned char hash[4] = {7, 7, 7, 7};
  const int status = lyra2_hash(&params, "password", 8, "salt", 4, hash, sizeof hash);
  CHECK((status == LYRA2_OK) == (memcmp(hash, "\7\7\7\7", sizeof hash) != 0));
  return status;
}

#define REFUSES(field, value, status)                  \
  do {                                                 \
    lyra2_params changed = small_params(2);            \
    changed.field = value;                             \
    CHECK(hash_with(changed) == LYRA2_ERROR_##status); \
  } while (0)

static void names_the_bad_parameter(void) {
  REFUSES(size, 0, PARAMS_SIZE);
  REFUSES(size, UINT32_MAX, PARAMS_SIZE);
  REFUSES(variant, 3, VARIANT);
  REFUSES(variant, LYRA2_VARIANT_V2_5_ROT128, DRAFT);
  REFUSES(sponge, 256, SPONGE);
  REFUSES(blocks, 9, BLOCKS);
  REFUSES(rounds, 0, ROUNDS);
  REFUSES(rounds, 13, ROUNDS);
  REFUSES(columns, 0, COLUMNS);
  REFUSES(threads, 0, THREADS);
  REFUSES(threads, 1U << 31U, THREADS);
  REFUSES(mcost, 4, MCOST);
  REFUSES(mcost, 10, MCOST);
  REFUSES(tcost, 0, TCOST);
  CHECK(hash_with((lyra2_params)LYRA2_PARAMS_INIT) == LYRA2_ERROR_MCOST);

  lyra2_params huge = small_params(1);
  huge.mcost = huge.columns = UINT32_MAX; /* overflows */
  CHECK(hash_with(huge) == LYRA2_ERROR_MEMORY);
  huge.columns = 1U << 20U; /* more than any address space */
  CHECK(hash_with(huge) == LYRA2_ERROR_MEMORY);
}

static void serves_a_later_header_that_uses_nothing_new(void) {
  struct {
    lyra2_params known;
    uint32_t later;
  } params = {small_params(1), 0};
  params.known.size = sizeof params;
  size_t bytes = 0;
  CHECK(lyra2_memory_bytes(&params.known, &bytes) == LYRA2_OK && bytes == 24 * 16 * 12 * 8);
  params.later = 1;
  CHECK(lyra2_memory_bytes(&params.known, &bytes) == LYRA2_ERROR_PARAMS_SIZE);
}

static void checks_pointers_and_lengths(void) {
  static unsigned char big[LYRA2_MAX_LENGTH];
  const size_t most = sizeof big;
  const lyra2_params p = small_params(1);
  CHECK(lyra2_hash(NULL, "", 0, "", 0, big, 1) == LYRA2_ERROR_NULL);
  CHECK(lyra2_hash(&p, NULL, 1, "", 0, big, 1) == LYRA2_ERROR_NULL);
  CHECK(lyra2_hash(&p, "", 0, NULL, 1, big, 1) == LYRA2_ERROR_NULL);
  CHECK(lyra2_verify(&p, "", 0, "", 0, NULL, 1) == LYRA2_ERROR_NULL);
  CHECK(lyra2_arena_hash(NULL, &p, "", 0, "", 0, big, 1) == LYRA2_ERROR_NULL);
  CHECK(lyra2_arena_verify(NULL, &p, "", 0, "", 0, big, 1) == LYRA2_ERROR_NULL);
  CHECK(lyra2_memory_bytes(&p, NULL) == LYRA2_ERROR_NULL);
  CHECK(lyra2_hash(&p, big, most + 1, "", 0, big, 1) == LYRA2_ERROR_PASSWORD_LENGTH);
  CHECK(lyra2_hash(&p, "", 0, big, most + 1, big, 1) == LYRA2_ERROR_SALT_LENGTH);
  CHECK(lyra2_hash(&p, "", 0, "", 0, big, most + 1) == LYRA2_ERROR_HASH_LENGTH);
  /* An empty hash must not match every password. */
  CHECK(lyra2_verify(&p, "", 0, "", 0, big, 0) == LYRA2_ERROR_HASH_LENGTH);
  CHECK(PHS(big, 32, "", 0, "", 0, 1, 2) == LYRA2_ERROR_MCOST);
  CHECK(lyra2_hash(&p, big, most, big, most, big, most) == LYRA2_OK);
  CHECK(lyra2_hash(&p, NULL, 0, NULL, 0, big, 8) == LYRA2_OK);
  CHECK(lyra2_verify(&p, "", 0, "", 0, big, 8) == LYRA2_OK);
}

static void verifies_every_bit(void) {
  lyra2_params p = small_params(1);
  p.mcost = 3;
  unsigned char hash[33] = "password";
  CHECK(lyra2_hash(&p, hash, 8, "salt", 4, hash, sizeof hash) == LYRA2_OK); /* in place */
  CHECK(lyra2_verify(&p, "password", 8, "salt", 4, hash, sizeof hash) == LYRA2_OK);
  CHECK(lyra2_verify(&p, "passwore", 8, "salt", 4, hash, sizeof hash) == LYRA2_MISMATCH);
  CHECK(lyra2_verify(&p, "password", 8, "salt", 4, hash, sizeof hash - 1) == LYRA2_MISMATCH);
  for (size_t bit = 0; bit < 8 * sizeof hash; ++bit) {
    hash[bit / 8] ^= (unsigned char)(1U << bit % 8);
    CHECK(lyra2_verify(&p, "password", 8, "salt", 4, hash, sizeof hash) == LYRA2_MISMATCH);
    hash[bit / 8] ^= (unsigned char)(1U << bit % 8);
  }
}

static void keeps_within_its_arena(void) {
  const lyra2_params p = small_params(1);
  unsigned char hash[8];
  size_t bytes = 0;
  lyra2_arena* arena = (lyra2_arena*)hash;
  CHECK(lyra2_arena_create(1, NULL) == LYRA2_ERROR_NULL);
  CHECK(lyra2_arena_create(0, &arena) == LYRA2_ERROR_ARENA_SIZE && arena == NULL);
  CHECK(lyra2_arena_create(SIZE_MAX, &arena) == LYRA2_ERROR_MEMORY);
#if SIZE_MAX > UINT32_MAX /* half of a 32-bit address space can be had */
  CHECK(lyra2_arena_create(SIZE_MAX / 2, &arena) == LYRA2_ERROR_MEMORY);
#endif
  lyra2_arena_destroy(NULL);
  CHECK(lyra2_memory_bytes(&p, &bytes) == LYRA2_OK);
  CHECK(lyra2_arena_create(bytes - 1, &arena) == LYRA2_OK);
  CHECK(lyra2_arena_hash(arena, &p, "", 0, "", 0, hash, sizeof hash) == LYRA2_ERROR_ARENA_SIZE);
  lyra2_arena_destroy(arena);
}

static void has_a_text_for_each_status(void) {
  for (int status = LYRA2_ERROR_INTERNAL; status <= LYRA2_OK; ++status) {
    for (int other = status + 1; other <= 1; ++other) {
      CHECK(strcmp(lyra2_strerror(status), lyra2_strerror(other)) != 0);
    }
  }
}

enum { callers = 12 };
static lyra2_arena* shared_arena;

struct caller {
  pthread_t thread;
  uint32_t number;
  unsigned char hash[32];
};

static lyra2_params params_of(const struct caller* caller) {
  return small_params(1 + caller->number % 4);
}

static void* log_in(void* argument) {
  struct caller* own = argument;
  const lyra2_params p = params_of(own);
  CHECK(lyra2_hash(&p, &own->number, 4, "salt", 4, own->hash, 32) == LYRA2_OK);
  for (int i = 0; i < 4; ++i) {
    CHECK(lyra2_arena_verify(shared_arena, &p, &own->number, 4, "salt", 4, own->hash, 32) ==
          LYRA2_OK);
  }
  return NULL;
}

static void serves_many_threads(void) {
  struct caller all[callers];
  CHECK(lyra2_arena_create(1U << 20U, &shared_arena) == LYRA2_OK);
  for (uint32_t i = 0; i < callers; ++i) {
    all[i].number = i;
    CHECK(pthread_create(&all[i].thread, NULL, log_in, &all[i]) == 0);
  }
  for (int i = 0; i < callers; ++i) CHECK(pthread_join(all[i].thread, NULL) == 0);
  for (int i = 0; i < callers; ++i) {
    const lyra2_params p = params_of(&all[i]);
    CHECK(lyra2_verify(&p, &all[i].number, 4, "salt", 4, all[i].hash, 32) == LYRA2_OK);
  }
  lyra2_arena_destroy(shared_arena);
}

int main(void) {
  serves_many_threads(); /* first, so that the threads also race to the library's first use */
  names_the_bad_parameter();
  serves_a_later_header_that_uses_nothing_new();
  checks_pointers_and_lengths();
  verifies_every_bit();
  keeps_within_its_arena();
  has_a_text_for_each_status();
  return 0;
}
