#include <fmt/core.h>
#include <sodium.h>

#include <cstring>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/shared_library.hpp"
#include "core/units.hpp"
#include "cpu/pages.hpp"
#include "measure/batch_timer.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/samples.hpp"
#include "schemes/list.hpp"
#include "tests/bench/targets.hpp"

namespace gpubench::bench {
namespace {

// Does the rival's work on this input, and returns the time that took.
using Rival = std::function<double(const TrustedHash&)>;

void duel(Scoreboard& board, const std::string& what, Device& cpu, const ParamsPtr& params,
          Workload workload, const Rival& rival, double target, double seconds) {
  Checker checker(Machine::checker_for(cpu.info(), params->scheme()));
  const std::vector<TrustedHash> answers = checker.answers(params, 1, 0, 1);
  const auto hasher = cpu.prepare(params, {.workload = workload, .cores = 1});
  BatchTimer timer(*hasher, answers, 1);
  std::vector<double> ours;
  std::vector<double> theirs;
  std::vector<double> ratios;
  for (const double deadline = wall_clock() + seconds;
       ratios.size() < 5 || wall_clock() < deadline;) {
    ours.push_back(timer.time(1).seconds);
    theirs.push_back(rival(answers.front()));
    ratios.push_back(theirs.back() / ours.back());
  }
  const auto median = [](const std::vector<double>& values) {
    return summarise(values, "").median;
  };
  board.at_least(
      what, median(ratios), target,
      fmt::format("{} against {}", format_seconds(median(ours)), format_seconds(median(theirs))));
}

template <class Call>
Rival checked(Call call) {
  return [call](const TrustedHash& answer) {
    Bytes hash(answer.hash.size());
    int status = 0;
    const double seconds = seconds_for([&] { status = call(answer.input, hash); });
    if (status != 0 || hash != answer.hash) throw Mismatch("the rival gave another hash");
    return seconds;
  };
}

int sodium_argon2id(const Input& input, Bytes& hash) {
  if (input.salt.size() != crypto_pwhash_SALTBYTES)
    throw DeviceError("libsodium needs 16 bytes of salt");
  return crypto_pwhash(hash.data(), hash.size(),
                       reinterpret_cast<const char*>(input.password.data()), input.password.size(),
                       input.salt.data(), 3, 64 * MiB, crypto_pwhash_ALG_ARGON2ID13);
}

int sodium_scrypt(const Input& input, Bytes& hash) {
  return crypto_pwhash_scryptsalsa208sha256_ll(input.password.data(), input.password.size(),
                                               input.salt.data(), input.salt.size(), 65536, 8, 1,
                                               hash.data(), hash.size());
}

}  // namespace

void against_vertcoin(Scoreboard& board, const DevicePtr& cpu, const Peers& peers, double seconds) {
  const std::string what = "one warm Lyra2z330 hash: × Vertcoin's C";
  if (peers.vertcoin.empty()) {
    board.unmeasured(what, "needs --vertcoin");
    return;
  }
  using Word = std::uint64_t;
  const SharedLibrary library({peers.vertcoin});
  auto* const lyra2 =
      library.function<int(void*, Word, const void*, Word, const void*, Word, Word, Word, Word)>(
          "LYRA2");
  const auto theirs = [&](const Input& input, Bytes& hash) {
    return lyra2(hash.data(), hash.size(), input.password.data(), input.password.size(),
                 input.salt.data(), input.salt.size(), 2, 330, 256);
  };
  const ParamsPtr params = find_scheme("lyra2-v1").parse({{"mcost", "330"}, {"tcost", "2"}});
  duel(board, what, *cpu, params, Workload::warm_login, checked(theirs), 1.5, seconds);
  // Theirs gets the same memory back from malloc each time and never wipes it, so it does less.
  duel(board, "one Lyra2z330 hash in fresh pages, with wiping: × Vertcoin's C", *cpu, params,
       Workload::cold_login, checked(theirs), 1, seconds);
}

void other_schemes(Scoreboard& board, const DevicePtr& cpu, double seconds) {
  if (sodium_init() < 0) throw DeviceError("libsodium did not start");
  duel(board, "Argon2id with allocation, 64 MiB, t = 3: × libsodium", *cpu,
       find_scheme("argon2id").parse({{"memory", "64MiB"}, {"tcost", "3"}}), Workload::cold_login,
       checked(sodium_argon2id), 1, seconds);
  // Ours is libsodium's, so the true ratio is 1; the target allows for the noise.
  duel(board, "scrypt with allocation, 64 MiB: × libsodium", *cpu,
       find_scheme("scrypt").parse({{"memory", "64MiB"}}), Workload::cold_login,
       checked(sodium_scrypt), 0.97, seconds);

  const cpu::Pages from(2 * GiB);
  const cpu::Pages to(2 * GiB);
  std::memset(from.data(), 1, 2 * GiB);
  std::memset(to.data(), 2, 2 * GiB);
  const Rival move = [&](const TrustedHash&) {
    return seconds_for([&] { std::memmove(to.data(), from.data(), 2 * GiB); });
  };
  duel(board, "TigerPHS warm, 2 GiB, 3 multiplies, one thread: × memmove of 2 GiB", *cpu,
       find_scheme("tigerphs").parse({{"memory", "2GiB"}}), Workload::warm_login, move, 0.45,
       seconds);
}

}  // namespace gpubench::bench
