/* Stores a password, checks two logins against it, and then moves it to costlier parameters.
 *
 *   cc login.c $(pkg-config --cflags --libs lyra2) -o login && ./login
 */
#include <lyra2.h>
#include <stdio.h>
#include <string.h>

/* After a right password, `stored` may have been replaced, and should be saved again. */
static int log_in(const lyra2_params* params, const lyra2_limits* limits, const char* password,
                  char stored[LYRA2_STRING_SIZE]) {
  int outdated = 0;
  int status = lyra2_verify_string(limits, password, strlen(password), stored, strlen(stored));
  if (status == LYRA2_OK) status = lyra2_needs_rehash(params, stored, strlen(stored), &outdated);
  if (status != LYRA2_OK || !outdated) return status;
  return lyra2_hash_string(params, password, strlen(password), stored, LYRA2_STRING_SIZE);
}

static int failed(int status) {
  if (status != LYRA2_OK) fprintf(stderr, "login: %s\n", lyra2_strerror(status));
  return status != LYRA2_OK;
}

int main(void) {
  const char* password = "correct horse battery staple";
  char stored[LYRA2_STRING_SIZE];
  lyra2_params params = LYRA2_PARAMS_INIT;
  params.mcost = 1024; /* 24 MiB; take yours from `lyra2-gpubench tune` */
  if (failed(lyra2_hash_string(&params, password, strlen(password), stored, sizeof stored)))
    return 1;
  printf("stored: %s\n", stored);

  /* Some years later. No stored string may cost more than a new one does. */
  params.tcost = 2;
  lyra2_limits limits;
  if (failed(lyra2_limits_of(&params, &limits))) return 1;
  printf("wrong password: %s\n", lyra2_strerror(log_in(&params, &limits, "hunter2", stored)));
  printf("right password: %s\n", lyra2_strerror(log_in(&params, &limits, password, stored)));
  printf("stored: %s\n", stored);
  return 0;
}
