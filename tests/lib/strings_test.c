/* Stored strings: what is written, what is refused, and the limits. */
#include <stdint.h>
#include <string.h>

#include "check.h"

static const lyra2_limits any = {UINT64_MAX, UINT64_MAX, UINT64_MAX};

static int verify(const lyra2_limits* limits, const char* password, const char* string) {
  return lyra2_verify_string(limits, password, strlen(password), string, strlen(string));
}

static int needs_rehash(const lyra2_params* params, const char* string) {
  int needed = -1;
  CHECK(lyra2_needs_rehash(params, string, strlen(string), &needed) == LYRA2_OK);
  return needed;
}

/* Strings that are stored today must verify for ever. */
static void test_known_strings(void) {
  static const char* const known[] = {
      "$lyra2$m=4,t=1,p=1$c2FsdHNhbHRzYWx0c2FsdA$"
      "ZjqXEGory1RJXNJrS0pkBDBVqfjWDFMgG4E2XfaZij0",
      "$lyra2$m=8,t=2,p=2,sponge=blake2b,blocks=8,rounds=2,columns=16,outlen=16$"
      "c2FsdHNhbHRzYWx0c2FsdA$"
      "GgiUGYjOM1A99/RnAh1kJw",
      "$lyra2$m=4,t=1,p=1,variant=v2.5-rot128,sponge=blake2b$c2FsdHNhbHRzYWx0c2FsdA$"
      "tZGDYe04HBceJesFAgUvDIjZls4z9jTYuR06puZrEzs"};
  for (size_t i = 0; i < sizeof known / sizeof *known; ++i) {
    CHECK(verify(&any, "password", known[i]) == LYRA2_OK);
    CHECK(verify(&any, "Password", known[i]) == LYRA2_MISMATCH);
  }
}

static void test_round_trip(uint32_t threads) {
  lyra2_params params = small_params(threads);
  char first[LYRA2_STRING_SIZE];
  char second[LYRA2_STRING_SIZE];
  lyra2_arena* arena = NULL;
  CHECK(lyra2_arena_create(1U << 20U, &arena) == LYRA2_OK);
  CHECK(lyra2_hash_string(&params, "a\0b", 3, first, sizeof first) == LYRA2_OK);
  CHECK(lyra2_arena_hash_string(arena, &params, "a\0b", 3, second, sizeof second) == LYRA2_OK);
  CHECK(strcmp(first, second) != 0);
  CHECK(lyra2_arena_verify_string(arena, &any, "a\0b", 3, first, strlen(first)) == LYRA2_OK);
  CHECK(lyra2_verify_string(&any, "a\0b", 3, second, strlen(second)) == LYRA2_OK);
  CHECK(verify(&any, "a", first) == LYRA2_MISMATCH);
  lyra2_arena_destroy(arena);

  CHECK(!needs_rehash(&params, first));
  params.sponge = LYRA2_SPONGE_BLAKE2B;
  CHECK(needs_rehash(&params, first));
  params = small_params(threads);
  params.tcost = 2;
  CHECK(needs_rehash(&params, first));
}

static void test_limits(void) {
  const lyra2_params params = small_params(2);
  char string[LYRA2_STRING_SIZE];
  CHECK(lyra2_hash_string(&params, "p", 1, string, sizeof string - 1) == LYRA2_ERROR_STRING_SIZE);
  CHECK(lyra2_hash_string(&params, "p", 1, string, sizeof string) == LYRA2_OK);
  lyra2_limits exact;
  CHECK(lyra2_limits_of(&params, &exact) == LYRA2_OK);
  CHECK(exact.memory_bytes == UINT64_C(48) * 16 * 96 && exact.work == UINT64_C(2) * 48 * 64 &&
        exact.threads == 2);
  CHECK(verify(&exact, "p", string) == LYRA2_OK);
  lyra2_limits less = exact;
  --less.memory_bytes;
  CHECK(verify(&less, "p", string) == LYRA2_ERROR_MEMORY_LIMIT);
  less = exact;
  --less.work;
  CHECK(verify(&less, "p", string) == LYRA2_ERROR_WORK_LIMIT);
  less = exact;
  --less.threads;
  CHECK(verify(&less, "p", string) == LYRA2_ERROR_THREADS_LIMIT);
  CHECK(verify(NULL, "p", string) == LYRA2_ERROR_NULL);

#define TAIL "$c2FsdHNhbHRzYWx0c2FsdA$AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
  CHECK(verify(&exact, "p", "$lyra2$m=4294967295,t=1,p=1,columns=4294967295" TAIL) ==
        LYRA2_ERROR_MEMORY_LIMIT);
  CHECK(verify(&exact, "p", "$lyra2$m=3,t=4294967295,p=1,columns=1" TAIL) ==
        LYRA2_ERROR_WORK_LIMIT);
}

static void test_damaged_strings(void) {
  static const char* const damaged[] = {
      "",
      "$lyra2$m=3,t=1,p=1",
      "$argon2id$m=3,t=1,p=1" TAIL,
      "$lyra2$t=1,m=3,p=1" TAIL,
      "$lyra2$m=03,t=1,p=1" TAIL,
      "$lyra2$m=+3,t=1,p=1" TAIL,
      "$lyra2$m=2,t=1,p=1" TAIL,
      "$lyra2$m=3,t=0,p=1" TAIL,
      "$lyra2$m=4294967299,t=1,p=1" TAIL,
      "$lyra2$m=3,t=1,p=1,columns=256" TAIL,
      "$lyra2$m=3,t=1,p=1,sponge=keccak" TAIL,
      "$lyra2$m=3,t=1,p=1,outlen=16" TAIL,
      "$lyra2$m=3,t=1,p=1" TAIL "=",
      "$lyra2$m=3,t=1,p=1" TAIL "\n",
  };
  CHECK(verify(&any, "p", "$lyra2$m=3,t=1,p=1" TAIL) == LYRA2_MISMATCH);
  for (size_t i = 0; i < sizeof damaged / sizeof *damaged; ++i) {
    CHECK(verify(&any, "p", damaged[i]) == LYRA2_ERROR_STRING);
  }
}

/* A column that is too narrow cuts a string short, and no change of one byte may pass either. */
static void test_no_neighbour_passes(void) {
  lyra2_params params = small_params(1);
  params.mcost = 4;
  char string[LYRA2_STRING_SIZE];
  CHECK(lyra2_hash_string(&params, "p", 1, string, sizeof string) == LYRA2_OK);
  const size_t length = strlen(string);
  for (size_t at = 0; at < length; ++at) {
    CHECK(lyra2_verify_string(&any, "p", 1, string, at) == LYRA2_ERROR_STRING);
    const char right = string[at];
    for (int byte = 0; byte < 256; ++byte) {
      string[at] = (char)byte;
      CHECK((lyra2_verify_string(&any, "p", 1, string, length) == LYRA2_OK) ==
            (string[at] == right));
    }
    string[at] = right;
  }
}

int main(void) {
  test_known_strings();
  test_round_trip(1);
  test_round_trip(3);
  test_limits();
  test_damaged_strings();
  test_no_neighbour_passes();
  return 0;
}
