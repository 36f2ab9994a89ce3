#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "core/device.hpp"
#include "measure/checker.hpp"

namespace gpubench {

struct TimedBatch {
  double seconds = 0;          // wall time
  double cpu_seconds = 0;      // of this process, or of those that run someone else's code
  std::uint64_t hashes = 0;    // whole ones, which may be several for each input
  std::uint64_t verified = 0;  // those compared with a trusted answer
  std::optional<std::uint64_t> peak_memory_bytes{};

  [[nodiscard]] double rate() const { return real(hashes) / seconds; }
};

// The one timing loop: no time leaves it unless the hashes of that very run were right.
class BatchTimer {
 public:
  // Told `true` just before the hasher runs and `false` just after.
  using Observer = std::function<void(bool running)>;

  // `answers` are a Checker's for the same seed. The hasher must outlive the timer.
  BatchTimer(Hasher& hasher, std::vector<TrustedHash> answers, std::uint64_t seed,
             Observer observer = {});

  // How many answers it takes to check the first and last slots, the boundaries and one more.
  static std::uint64_t answers_wanted(const Setup& setup);

  // Hashes `count` inputs, at most the hasher's max_inputs. Throws Mismatch if any is wrong.
  TimedBatch time(std::uint64_t count);

 private:
  [[nodiscard]] std::vector<std::uint64_t> slots_to_check(std::uint64_t count);

  Hasher* hasher_;
  std::vector<TrustedHash> answers_;
  std::uint64_t seed_;
  Observer observer_;
  std::mt19937_64 random_;
  std::uint64_t next_serial_ = Checker::most_answers;
};

}  // namespace gpubench
