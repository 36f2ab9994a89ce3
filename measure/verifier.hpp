#pragma once

#include <algorithm>
#include <functional>
#include <map>

#include "core/device.hpp"
#include "measure/records/files/vectors.hpp"

namespace gpubench {

struct VerifyOptions {
  std::vector<std::string> kernels{};  // none is every kernel
  std::uint64_t batch = 0;             // 0 is a few
  bool all_tunings = false;

  [[nodiscard]] bool allows(const std::string& kernel) const {
    return kernels.empty() || std::ranges::count(kernels, kernel) != 0;
  }
};

struct VerifyListener {
  // `what` is the answer's place and the tuning.
  std::function<void(const std::string& what)> on_start;
  std::function<void(bool is_mismatch, const std::string& what, const std::string& why)> on_fault;
};

// What came of each pair of an answer and a tuning.
struct Verification {
  std::map<std::string, std::uint64_t> right{};  // by kernel
  std::uint64_t wrong = 0;
  std::uint64_t not_run = 0;
  std::uint64_t unsuited = 0;  // answers that the chosen kernel, or a library, does not take

  [[nodiscard]] bool passed() const { return wrong + not_run == 0 && !right.empty(); }
};

Verification verify_device(Device& device, std::span<const KnownAnswer> answers,
                           const VerifyOptions& options, const VerifyListener& listener);

}  // namespace gpubench
