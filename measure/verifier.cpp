#include "measure/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/foreign.hpp"
#include "measure/checker.hpp"
#include "measure/devices/machine.hpp"
#include "measure/duration_guard.hpp"

namespace gpubench {

namespace {

class Verifier {
 public:
  Verifier(Device& device, const VerifyOptions& options, const VerifyListener& listener)
      : device_(&device), options_(options), listener_(listener) {}

  void check(const KnownAnswer& answer) {
    const std::vector<Tuning> tunings = tunings_for(*answer.params);
    if (tunings.empty() && !options_.kernels.empty()) ++counts.unsuited;
    if (tunings.empty() && options_.kernels.empty()) {
      report(false, answer.origin, "no kernel fits these parameters");
    }
    fillers_.clear();
    trusted_ = Machine::checker_for(device_->info(), answer.params->scheme());
    for (const Tuning& tuning : tunings) {
      std::string what = fmt::format("{}, kernel {}", answer.origin, tuning.kernel);
      if (options_.all_tunings)
        what += fmt::format(" (group {}, depth {})", tuning.group, tuning.depth);
      if (tuning.keep > 1) what += fmt::format(", keep {}", tuning.keep);
      listener_.on_start(what);
      try {
        check(answer, tuning);
        ++counts.right[tuning.kernel];
      } catch (const Mismatch& error) {
        std::string why = error.what();
        if (is_told_in_part(device_->info())) why += fmt::format("; {}", foreign_mismatch_hint);
        if (!answer.hint.empty()) why += "; " + answer.hint;
        report(true, what, why);
      } catch (const Unsupported& error) {
        // No library has every scheme. Other code is named for the answers that it is given.
        if (is_told_in_part(device_->info())) {
          report(false, what, error.what());
        } else {
          ++counts.unsuited;
        }
      } catch (const Infeasible& error) {
        report(false, what, error.what());
      } catch (const DeviceError& error) {
        report(false, what, error.what());
      }
    }
  }

  Verification counts;

 private:
  void report(bool is_mismatch, const std::string& what, const std::string& why) {
    ++(is_mismatch ? counts.wrong : counts.not_run);
    listener_.on_fault(is_mismatch, what, why);
  }

  [[nodiscard]] std::vector<Tuning> tunings_for(const Params& params) const {
    std::vector<Tuning> chosen;
    for (const Tuning& tuning : device_->candidates(params)) {
      if (!options_.allows(tuning.kernel)) continue;
      if (options_.all_tunings || std::ranges::count(chosen, tuning.kernel, &Tuning::kernel) == 0) {
        chosen.push_back(tuning);
      }
    }
    return chosen;
  }

  // The known input goes last, after others whose hashes come from the trusted code: were all
  // alike, slots that shared memory by mistake could still agree.
  void check(const KnownAnswer& answer, const Tuning& tuning) {
    // Five fill the widest CPU kernel and leave one over.
    const std::uint64_t few =
        std::clamp<std::uint64_t>(256 * MiB / answer.params->memory_bytes(), 1, 5);
    Request request{.tuning = tuning,
                    .exact_batch = options_.batch != 0,
                    .patience_seconds = default_patience(*answer.params)};
    request.tuning.batch = request.exact_batch ? options_.batch : few;
    auto hasher = device_->prepare(answer.params, request);

    std::vector<Input> inputs;
    const std::uint64_t count = std::min(request.tuning.batch, hasher->setup().max_inputs);
    for (std::uint64_t slot = 0; slot + 1 < count; ++slot) inputs.push_back(make_input(1, slot));
    inputs.push_back(answer.input);
    const std::vector<Bytes> hashes = hasher->hash(inputs);
    hasher.reset();  // the trusted code may need its memory

    compare(hashes.back(), answer.hash, "the known answer is");
    if (fillers_.size() + 1 < count) {
      const Request login{.workload = Workload::warm_login};
      fillers_ = trusted_->prepare(answer.params, login)->hash(std::span(inputs).first(count - 1));
    }
    for (std::uint64_t slot = 0; slot + 1 < count; ++slot) {
      if (hashes[slot] == fillers_[slot]) continue;
      compare(hashes[slot], fillers_[slot],
              fmt::format("in slot {} of {}, {} gives", slot, count, trusted_->info().id));
    }
  }

  static void compare(const Bytes& got, const Bytes& expected, const std::string& source) {
    if (got == expected) return;
    throw Mismatch(fmt::format("got {}, but {} {}", to_hex(got), source, to_hex(expected)));
  }

  Device* device_;
  DevicePtr trusted_;
  const VerifyOptions& options_;
  const VerifyListener& listener_;
  std::vector<Bytes> fillers_;  // trusted hashes of the other slots, for the answer in hand
};

}  // namespace

Verification verify_device(Device& device, std::span<const KnownAnswer> answers,
                           const VerifyOptions& options, const VerifyListener& listener) {
  Verifier verifier(device, options, listener);
  for (const KnownAnswer& answer : answers) verifier.check(answer);
  return verifier.counts;
}

}  // namespace gpubench
