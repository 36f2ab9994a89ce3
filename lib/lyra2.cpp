// The C interface: it checks arguments, and turns exceptions into codes.
#include "lyra2.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "core/error.hpp"
#include "cpu/instruction_sets.hpp"
#include "lib/login.hpp"
#include "lib/params.hpp"
#include "lib/traces.hpp"
#include "schemes/lyra2/phc_string.hpp"

struct lyra2_arena {
  explicit lyra2_arena(std::size_t bytes) : matrix(bytes) {}

  gpubench::lib::Matrix matrix;
  std::mutex turn;
  pid_t maker = getpid();
};

namespace gpubench::lib {
namespace {

using lyra2::PhcString;

template <class Work>
[[gnu::noinline]] int status_of(Work work) noexcept {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return LYRA2_ERROR_MEMORY;
  } catch (const DeviceError&) {  // from Pages
    return LYRA2_ERROR_MEMORY;
  } catch (...) {
    return LYRA2_ERROR_INTERNAL;
  }
}

struct Call {
  lyra2_arena* arena;  // null for fresh memory
  const lyra2_params* params;
  const void* password;
  std::size_t password_len;
  const void* salt;
  std::size_t salt_len;
  const void* hash;
  std::size_t hash_len;
};

lyra2_status check(const Call& call) {
  if (const lyra2_status status = lib::check(call.params); status != LYRA2_OK) return status;
  if (call.hash == nullptr || (call.password == nullptr && call.password_len != 0) ||
      (call.salt == nullptr && call.salt_len != 0)) {
    return LYRA2_ERROR_NULL;
  }
  if (call.password_len > LYRA2_MAX_LENGTH) return LYRA2_ERROR_PASSWORD_LENGTH;
  if (call.salt_len > LYRA2_MAX_LENGTH) return LYRA2_ERROR_SALT_LENGTH;
  if (call.hash_len < 1 || call.hash_len > LYRA2_MAX_LENGTH) return LYRA2_ERROR_HASH_LENGTH;
  if (call.arena != nullptr && matrix_bytes(*call.params) > call.arena->matrix.size()) {
    return LYRA2_ERROR_ARENA_SIZE;
  }
  return LYRA2_OK;
}

// A forked child never waits: the thread that has the turn may have stayed in the parent.
std::unique_lock<std::mutex> take_turn(lyra2_arena* arena) {
  if (arena == nullptr) return {};
  if (arena->maker != getpid()) return {arena->turn, std::try_to_lock};
  return std::unique_lock(arena->turn);
}

void compute(const Call& call, Bytes& hash) {
  const Lyra2Shape shape = shape_of(*call.params, call.hash_len);
  const ByteView password(static_cast<const std::uint8_t*>(call.password), call.password_len);
  const ByteView salt(static_cast<const std::uint8_t*>(call.salt), call.salt_len);
  const auto turn = take_turn(call.arena);
  if (turn) {
    compute_hash(shape, password, salt, call.arena->matrix, hash.data());
  } else {
    compute_hash(shape, password, salt, Matrix(matrix_bytes(*call.params)), hash.data());
  }
}

// Every call that touches a password or a hash runs inside this.
template <class Work>
int guarded(Work work) {
#ifdef PTHREAD_CANCEL_DISABLE  // Android cannot cancel a thread
  // Joining a lane's thread is a cancellation point, and to be cancelled there would abort.
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
#endif
  const int status = status_of(work);
  wipe_thread_traces();
#ifdef PTHREAD_CANCEL_DISABLE
  pthread_setcancelstate(cancel_state, nullptr);
#endif
  return status;
}

// Hands the hash to `use`, which gives the status.
template <class Use>
int with_hash(const Call& call, Use use) {
  if (const lyra2_status status = check(call); status != LYRA2_OK) return status;
  Bytes hash(call.hash_len);
  const Wiper wiper(hash);
  compute(call, hash);
  return use(hash);
}

int compare(const Call& call) {
  return with_hash(call, [&](const Bytes& hash) {
    const auto* expected = static_cast<const std::uint8_t*>(call.hash);
    unsigned difference = 0;
    for (std::size_t i = 0; i < hash.size(); ++i) {
      difference |= static_cast<unsigned>(hash[i] ^ expected[i]);
      asm volatile("" : "+r"(difference));  // or the compiler could stop at the first difference
    }
    // LYRA2_OK or LYRA2_MISMATCH, with no branch.
    return -static_cast<int>((difference + 0xffU) >> 8U);
  });
}

int hash_into(void* output, const Call& call) {
  return guarded([&] {
    return with_hash(call, [&](const Bytes& hash) {
      std::ranges::copy(hash, static_cast<std::uint8_t*>(output));
      return LYRA2_OK;
    });
  });
}

int verify(const Call& call) {
  return guarded([&] { return compare(call); });
}

int hash_string(lyra2_arena* arena, const lyra2_params* params, const void* password,
                std::size_t password_len, char* string, std::size_t string_size) {
  static_assert(LYRA2_STRING_SIZE == sizeof(PhcString::Text));
  if (string_size < LYRA2_STRING_SIZE) return LYRA2_ERROR_STRING_SIZE;
  return guarded([&]() -> int {
    std::array<std::uint8_t, PhcString::usual_salt> salt{};
    if (getentropy(salt.data(), salt.size()) != 0) return LYRA2_ERROR_RANDOM;
    const Call call{arena,       params,      password, password_len,
                    salt.data(), salt.size(), string,   PhcString::usual_hash};
    return with_hash(call, [&](const Bytes& hash) {
      std::ranges::copy(lyra2::write_phc_string(shape_of(*params, hash.size()), salt, hash),
                        string);
      return LYRA2_OK;
    });
  });
}

// Hands a sound string and its parameters to `use`, which gives the status.
template <class Use>
int with_string(const char* string, std::size_t string_len, Use use) {
  if (string == nullptr) return LYRA2_ERROR_NULL;
  if (string_len >= LYRA2_STRING_SIZE) return LYRA2_ERROR_STRING;
  return guarded([&]() -> int {
    PhcString stored;
    if (stored.read({string, string_len}) != nullptr) return LYRA2_ERROR_STRING;
    const lyra2_params params = params_of(stored.shape);
    // A matrix that is too large for this machine is no fault of the string.
    const lyra2_status status = lib::check(&params);
    if (status != LYRA2_OK && status != LYRA2_ERROR_MEMORY) return LYRA2_ERROR_STRING;
    return use(stored, params);
  });
}

int verify_string(lyra2_arena* arena, const lyra2_limits* limits, const void* password,
                  std::size_t password_len, const char* string, std::size_t string_len) {
  if (limits == nullptr) return LYRA2_ERROR_NULL;
  return with_string(string, string_len, [&](const PhcString& stored, const lyra2_params& params) {
    if (const int status = lib::check(params, *limits); status != LYRA2_OK) return status;
    return compare({arena, &params, password, password_len, stored.salt.data(), stored.salt_bytes,
                    stored.hash.data(), static_cast<std::size_t>(stored.shape.outlen)});
  });
}

}  // namespace
}  // namespace gpubench::lib

namespace lib = gpubench::lib;
using gpubench::lyra2::PhcString;

int lyra2_hash(const lyra2_params* params, const void* password, size_t password_len,
               const void* salt, size_t salt_len, void* hash, size_t hash_len) {
  return lib::hash_into(hash,
                        {nullptr, params, password, password_len, salt, salt_len, hash, hash_len});
}

int lyra2_verify(const lyra2_params* params, const void* password, size_t password_len,
                 const void* salt, size_t salt_len, const void* hash, size_t hash_len) {
  return lib::verify({nullptr, params, password, password_len, salt, salt_len, hash, hash_len});
}

int lyra2_arena_hash(lyra2_arena* arena, const lyra2_params* params, const void* password,
                     size_t password_len, const void* salt, size_t salt_len, void* hash,
                     size_t hash_len) {
  if (arena == nullptr) return LYRA2_ERROR_NULL;
  return lib::hash_into(hash,
                        {arena, params, password, password_len, salt, salt_len, hash, hash_len});
}

int lyra2_arena_verify(lyra2_arena* arena, const lyra2_params* params, const void* password,
                       size_t password_len, const void* salt, size_t salt_len, const void* hash,
                       size_t hash_len) {
  if (arena == nullptr) return LYRA2_ERROR_NULL;
  return lib::verify({arena, params, password, password_len, salt, salt_len, hash, hash_len});
}

int lyra2_hash_string(const lyra2_params* params, const void* password, size_t password_len,
                      char* string, size_t string_size) {
  return lib::hash_string(nullptr, params, password, password_len, string, string_size);
}

int lyra2_verify_string(const lyra2_limits* limits, const void* password, size_t password_len,
                        const char* string, size_t string_len) {
  return lib::verify_string(nullptr, limits, password, password_len, string, string_len);
}

int lyra2_arena_hash_string(lyra2_arena* arena, const lyra2_params* params, const void* password,
                            size_t password_len, char* string, size_t string_size) {
  if (arena == nullptr) return LYRA2_ERROR_NULL;
  return lib::hash_string(arena, params, password, password_len, string, string_size);
}

int lyra2_arena_verify_string(lyra2_arena* arena, const lyra2_limits* limits, const void* password,
                              size_t password_len, const char* string, size_t string_len) {
  if (arena == nullptr) return LYRA2_ERROR_NULL;
  return lib::verify_string(arena, limits, password, password_len, string, string_len);
}

int lyra2_needs_rehash(const lyra2_params* params, const char* string, size_t string_len,
                       int* needed) {
  if (const lyra2_status status = lib::check(params); status != LYRA2_OK) return status;
  if (needed == nullptr) return LYRA2_ERROR_NULL;
  return lib::with_string(string, string_len, [&](const PhcString& stored, const lyra2_params&) {
    *needed = stored.shape != lib::shape_of(*params, PhcString::usual_hash) ||
              stored.salt_bytes != PhcString::usual_salt;
    return LYRA2_OK;
  });
}

int lyra2_limits_of(const lyra2_params* params, lyra2_limits* limits) {
  if (const lyra2_status status = lib::check(params); status != LYRA2_OK) return status;
  if (limits == nullptr) return LYRA2_ERROR_NULL;
  *limits = lib::demands_of(*params);
  return LYRA2_OK;
}

int lyra2_memory_bytes(const lyra2_params* params, size_t* bytes) {
  if (const lyra2_status status = lib::check(params); status != LYRA2_OK) return status;
  if (bytes == nullptr) return LYRA2_ERROR_NULL;
  *bytes = lib::matrix_bytes(*params);
  return LYRA2_OK;
}

int lyra2_arena_create(size_t bytes, lyra2_arena** arena) {
  if (arena == nullptr) return LYRA2_ERROR_NULL;
  *arena = nullptr;
  if (bytes == 0) return LYRA2_ERROR_ARENA_SIZE;
  if (bytes > PTRDIFF_MAX) return LYRA2_ERROR_MEMORY;
  return lib::status_of([&] {
    *arena = new lyra2_arena(bytes);
    // This takes the pages from the system now, and not during the first login.
    gpubench::cpu::wipe((*arena)->matrix.data(), bytes);
    return LYRA2_OK;
  });
}

void lyra2_arena_destroy(lyra2_arena* arena) { delete arena; }

const char* lyra2_version() { return LYRA2_VERSION_TEXT; }

const char* lyra2_instruction_set() { return gpubench::cpu::best_instruction_set().name.c_str(); }

int PHS(void* out, size_t outlen, const void* in, size_t inlen, const void* salt, size_t saltlen,
        unsigned int t_cost, unsigned int m_cost) {
  lyra2_params params = LYRA2_PARAMS_INIT;
  params.tcost = t_cost;
  params.mcost = m_cost;
  return lyra2_hash(&params, in, inlen, salt, saltlen, out, outlen);
}

const char* lyra2_strerror(int status) {
  switch (status) {
    case LYRA2_OK:
      return "success";
    case LYRA2_MISMATCH:
      return "the password does not match the hash";
    case LYRA2_ERROR_NULL:
      return "a pointer that is needed is NULL";
    case LYRA2_ERROR_PARAMS_SIZE:
      return "size must be sizeof(lyra2_params), with no field that is newer than this library set";
    case LYRA2_ERROR_VARIANT:
      return "variant must be a LYRA2_VARIANT_ constant";
    case LYRA2_ERROR_SPONGE:
      return "sponge must be a LYRA2_SPONGE_ constant";
    case LYRA2_ERROR_BLOCKS:
      return "blocks must be 8, 10 or 12";
    case LYRA2_ERROR_ROUNDS:
      return "rounds must be 1 to 12";
    case LYRA2_ERROR_COLUMNS:
      return "columns must be at least 1";
    case LYRA2_ERROR_THREADS:
      return "threads must be 1 to 1073741823";
    case LYRA2_ERROR_MCOST:
      return "mcost must be at least 3; with p > 1 threads, a multiple of 2p and at least 4p";
    case LYRA2_ERROR_TCOST:
      return "tcost must be at least 1";
    case LYRA2_ERROR_DRAFT:
      return "a draft variant takes only the BLAKE2b sponge, 12 blocks, 1 round and 1 thread";
    case LYRA2_ERROR_PASSWORD_LENGTH:
      return "the password must be at most 1048576 bytes";
    case LYRA2_ERROR_SALT_LENGTH:
      return "the salt must be at most 1048576 bytes";
    case LYRA2_ERROR_HASH_LENGTH:
      return "the hash must be 1 to 1048576 bytes";
    case LYRA2_ERROR_MEMORY:
      return "not enough memory";
    case LYRA2_ERROR_ARENA_SIZE:
      return "the arena must hold at least what lyra2_memory_bytes gives";
    case LYRA2_ERROR_INTERNAL:
      return "an internal error in liblyra2";
    case LYRA2_ERROR_STRING:
      return "the stored string is damaged, or is not one of Lyra2";
    case LYRA2_ERROR_STRING_SIZE:
      return "string_size must be at least LYRA2_STRING_SIZE";
    case LYRA2_ERROR_RANDOM:
      return "the system gave no random bytes for the salt";
    case LYRA2_ERROR_MEMORY_LIMIT:
      return "the stored string asks for more memory than the limit";
    case LYRA2_ERROR_WORK_LIMIT:
      return "the stored string asks for more work than the limit";
    case LYRA2_ERROR_THREADS_LIMIT:
      return "the stored string asks for more threads than the limit";
    default:
      return "not a status of liblyra2";
  }
}
