#include "measure/batch_timer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/host.hpp"

namespace gpubench {
namespace {

// From the first byte that differs, so that the two never look alike.
std::string difference_of(ByteView given, ByteView trusted) {
  constexpr std::size_t shown = 16;
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(given, trusted).in1 - given.begin());
  const auto excerpt = [&](ByteView hash) {
    const ByteView rest = hash.subspan(same);
    return (same == 0 ? "" : "...") + to_hex(rest.first(std::min(shown, rest.size()))) +
           (rest.size() > shown ? "..." : "");
  };
  return excerpt(given) + " instead of " + excerpt(trusted);
}

// Finds slots that were never written, among those with no trusted answer too.
void check_for_poison(ByteView outputs, std::uint64_t count) {
  const std::uint64_t length = outputs.size() / count;
  std::uint64_t poisoned = 0;
  std::uint64_t first = 0;
  for (std::uint64_t slot = 0; slot < count; ++slot) {
    if (std::ranges::all_of(outputs.subspan(slot * length, length),
                            [](std::uint8_t byte) { return byte == poison_byte; })) {
      if (poisoned == 0) first = slot;
      ++poisoned;
    }
  }
  // A hash of a few bytes can equal the poison honestly, so allow far more than chance gives.
  const double expected = real(count) * std::pow(256.0, -real(length));
  const double allowed = length >= 8 ? 0 : 2 * expected + 24;
  if (real(poisoned) > allowed) {
    throw Mismatch(fmt::format("{} of {} hashes were never written, the first in slot {}", poisoned,
                               count, first));
  }
}

}  // namespace

BatchTimer::BatchTimer(Hasher& hasher, std::vector<TrustedHash> answers, std::uint64_t seed,
                       Observer observer)
    : hasher_(&hasher),
      answers_(std::move(answers)),
      seed_(seed),
      observer_(std::move(observer)),
      random_(seed) {
  if (answers_.empty()) throw std::logic_error("a batch cannot be timed with no trusted answer");
}

std::uint64_t BatchTimer::answers_wanted(const Setup& setup) {
  return std::min<std::uint64_t>(setup.boundary_slots.size() + 3, setup.tuning.batch);
}

// No answer goes in two slots: they could then share memory by mistake and both be right.
std::vector<std::uint64_t> BatchTimer::slots_to_check(std::uint64_t count) {
  const std::uint64_t most = std::min<std::uint64_t>(count, answers_.size());
  std::vector<std::uint64_t> slots;
  const auto add = [&](std::uint64_t slot, std::uint64_t limit) {
    if (slot < count && slots.size() < limit && std::ranges::find(slots, slot) == slots.end()) {
      slots.push_back(slot);
    }
  };
  add(count - 1, most);
  add(0, most);
  // Too many boundaries take turns, and leave one answer for a random slot.
  std::vector<std::uint64_t> boundaries = hasher_->setup().boundary_slots;
  std::ranges::shuffle(boundaries, random_);
  for (const std::uint64_t slot : boundaries) add(slot, most - 1);
  while (slots.size() < most) add(random_() % count, most);
  return slots;
}

TimedBatch BatchTimer::time(std::uint64_t count) {
  if (count == 0) throw std::logic_error("a batch cannot be empty");
  std::vector<Input> inputs(count);
  for (Input& input : inputs) input = make_input(seed_, next_serial_++);
  // The answers move along each time, so that the output of the run before cannot pass.
  std::rotate(answers_.begin(), answers_.begin() + 1, answers_.end());
  const std::vector<std::uint64_t> slots = slots_to_check(count);
  for (std::size_t i = 0; i < slots.size(); ++i) inputs[slots[i]] = answers_[i].input;
  hasher_->load(inputs);

  TimedBatch batch{.hashes = count * hasher_->setup().hashes_per_input, .verified = slots.size()};
  if (observer_) observer_(true);
  const auto* foreign = dynamic_cast<const ForeignHasher*>(hasher_);
  const auto cpu_seconds = [&] {
    return foreign != nullptr ? foreign->cpu_seconds() : host::own_cpu_seconds();
  };
  const double cpu_start = cpu_seconds();
  batch.seconds = hasher_->run();
  batch.cpu_seconds = cpu_seconds() - cpu_start;
  if (observer_) observer_(false);
  batch.peak_memory_bytes = hasher_->peak_memory_bytes();

  const Bytes outputs = hasher_->outputs();
  const std::uint64_t length = answers_.front().hash.size();
  if (outputs.size() != count * length) {
    throw Mismatch(
        fmt::format("{} bytes came back for {} hashes of {} bytes", outputs.size(), count, length));
  }
  check_for_poison(outputs, count);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const ByteView hash = ByteView(outputs).subspan(slots[i] * length, length);
    if (!std::ranges::equal(hash, answers_[i].hash)) {
      throw Mismatch(fmt::format("slot {} of {} gave {}", slots[i], count,
                                 difference_of(hash, answers_[i].hash)));
    }
  }
  if (!std::isfinite(batch.seconds) || batch.seconds <= 0) {
    throw DeviceError(fmt::format("the device timed a batch at {} seconds", batch.seconds));
  }
  return batch;
}

}  // namespace gpubench
