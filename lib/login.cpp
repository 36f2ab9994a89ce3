#include "lib/login.hpp"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <csignal>
#include <optional>

#include "cpu/instruction_sets.hpp"
#include "lib/traces.hpp"
#include "schemes/lyra2/hash.hpp"

namespace gpubench::lib {
namespace {

std::uint64_t cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return CPU_SETSIZE;
  return static_cast<std::uint64_t>(CPU_COUNT(&allowed));
}

// A thread for each lane, as far as there are cores. If the system refuses one, the team stays
// empty.
void try_to_gather(std::optional<cpu::Team>& team, std::uint64_t lanes) {
  // The new threads inherit this mask, so the program's handlers never run in them.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  try {
    team.emplace(std::min(lanes, cores()));
  } catch (const std::exception&) {
    team.reset();
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

Matrix::Matrix(std::size_t bytes) : pages_(bytes), bytes_(bytes) {
  madvise(data(), bytes, MADV_DONTDUMP);
  madvise(data(), bytes, MADV_WIPEONFORK);
}

void compute_hash(const Lyra2Shape& shape, ByteView password, ByteView salt, const Matrix& matrix,
                  std::uint8_t* hash) {
  Input input;
  const Wiper wiper(input.password);
  input.password.assign(password.begin(), password.end());
  input.salt.assign(salt.begin(), salt.end());
  const cpu::Job job{&input, matrix.data(), hash};
  const cpu::Isa isa = cpu::best_instruction_set().isa;

  std::optional<cpu::Team> team;
  if (shape.lanes > 1) try_to_gather(team, shape.lanes);
  // One thread gives the same hash, only later.
  if (!team) team.emplace(1);

  // Neither step allocates, so neither can fail.
  const auto wipe_all = [&] {
    cpu::wipe(*team, matrix.data(), shape.rows * shape.row_bytes());
    team->for_each(team->size(), [](std::uint64_t member) {
      if (member != 0) wipe_thread_traces();
    });
  };
  try {
    cpu::lyra2_hash_jobs(shape, isa, {&job, 1}, *team);
  } catch (...) {
    wipe_all();
    throw;
  }
  wipe_all();
}

}  // namespace gpubench::lib
