/* liblyra2 when the system refuses it, cancels its caller, forks it, or counts its steps. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "stingy_system.h"

static lyra2_params params;
static unsigned char hash[32];

static void store(lyra2_params chosen) {
  params = chosen;
  CHECK(lyra2_hash(&params, "password", 8, "salt", 4, hash, sizeof hash) == LYRA2_OK);
}

static int log_in(void) {
  return lyra2_verify(&params, "password", 8, "salt", 4, hash, sizeof hash);
}

static int log_in_with_an_arena(void) {
  lyra2_arena* arena = NULL;
  int status = lyra2_arena_create(1U << 20U, &arena);
  if (status != LYRA2_OK) return status;
  status = lyra2_arena_verify(arena, &params, "password", 8, "salt", 4, hash, sizeof hash);
  lyra2_arena_destroy(arena);
  return status;
}

static void survives_each_refusal(int (*call)(void)) {
  int failures = 0;
  for (int granted = 0, refused = 1; refused > 0; ++granted) {
    refuse_after(granted);
    const int status = call();
    refused = refusals();
    refuse_after(-1);
    CHECK(status == LYRA2_OK || (status == LYRA2_ERROR_MEMORY && refused > 0));
    failures += status != LYRA2_OK;
  }
  CHECK(failures >= 5);
}

static void* log_in_cancelled(void* status) {
  pthread_cancel(pthread_self());
  for (int i = 0; i < 50; ++i) *(int*)status |= log_in();
  pthread_testcancel();
  return NULL;
}

static void is_no_cancellation_point(void) {
  pthread_t thread;
  int status = 0;
  void* result = NULL;
  CHECK(pthread_create(&thread, NULL, log_in_cancelled, &status) == 0);
  CHECK(pthread_join(thread, &result) == 0);
  CHECK(result == PTHREAD_CANCELED && status == LYRA2_OK);
}

/* The instructions that a login runs, with one byte of the stored hash changed by `change`. */
static long steps_of_login(size_t byte, unsigned char change) {
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    hash[byte] ^= change;
    CHECK(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    raise(SIGSTOP);
    _exit(-log_in());
  }
  long steps = 0;
  int state = 0;
  for (; waitpid(child, &state, 0) == child && WIFSTOPPED(state); ++steps) {
    CHECK(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) == 0);
  }
  CHECK(WIFEXITED(state) && WEXITSTATUS(state) == (change != 0));
  return steps;
}

static void compares_in_constant_time(void) {
  lyra2_params tiny = small_params(1);
  tiny.mcost = 3;
  tiny.columns = 1;
  store(tiny);
  const long right = steps_of_login(0, 0);
  CHECK(right > 1000);
  CHECK(steps_of_login(0, 0xff) == right);
  CHECK(steps_of_login(sizeof hash - 1, 1) == right);
}

static lyra2_arena* busy_arena;
static atomic_bool is_busy;

static int log_in_to_the_busy_arena(void) {
  return lyra2_arena_verify(busy_arena, &params, "password", 8, "salt", 4, hash, sizeof hash);
}

static void* keep_busy(void* unused) {
  while (is_busy) CHECK(log_in_to_the_busy_arena() == LYRA2_OK);
  return unused;
}

static void serves_a_child_forked_during_a_login(void) {
  lyra2_params slow = small_params(1);
  slow.tcost = 200;
  store(slow);
  CHECK(lyra2_arena_create(1U << 20U, &busy_arena) == LYRA2_OK);
  is_busy = 1;
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, keep_busy, NULL) == 0);
  for (int i = 0; i < 20; ++i) {
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
      alarm(60); /* ends a child that hangs */
      _exit(-log_in_to_the_busy_arena());
    }
    int state = 0;
    CHECK(waitpid(child, &state, 0) == child && state == 0);
  }
  is_busy = 0;
  CHECK(pthread_join(thread, NULL) == 0);
  lyra2_arena_destroy(busy_arena);
}

int main(void) {
  for (uint32_t threads = 1; threads <= 3; threads += 2) {
    store(small_params(threads));
    survives_each_refusal(log_in);
    survives_each_refusal(log_in_with_an_arena);
  }
  refuse_threads(1);
  CHECK(log_in() == LYRA2_OK);
  refuse_threads(0);
  is_no_cancellation_point();
  compares_in_constant_time();
  serves_a_child_forked_during_a_login();
  return 0;
}
