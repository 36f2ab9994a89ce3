#include "cpu/team.hpp"

#include <utility>

#include "core/clock.hpp"

namespace gpubench::cpu {
namespace {

// Lanes meet every few hundred microseconds, and waking a sleeping core can take as long.
void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t from) {
  constexpr double spin_seconds = 200e-6;
  for (const double start = wall_clock(); wall_clock() - start < spin_seconds;) {
    if (value.load() != from) return;
    std::this_thread::yield();
  }
  value.wait(from);
}

}  // namespace

Team::Team(std::uint64_t size) : size_(size) {
  try {
    for (std::uint64_t member = 1; member < size; ++member) {
      helpers_.emplace_back([this, member] { serve(member); });
    }
  } catch (...) {
    dismiss();
    throw;
  }
}

Team::~Team() { dismiss(); }

void Team::dismiss() {
  task_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Team::for_each(std::uint64_t count, const std::function<void(std::uint64_t)>& task) {
  count_ = count;
  task_ = &task;
  working_ = static_cast<std::uint32_t>(helpers_.size());
  ++round_;
  if (!helpers_.empty()) round_.notify_all();
  do_share(0);
  while (const std::uint32_t left = working_.load()) await_change(working_, left);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Team::serve(std::uint64_t member) {
  for (std::uint32_t seen = 0;; ++seen) {
    await_change(round_, seen);
    if (task_ == nullptr) return;
    do_share(member);
    if (--working_ == 0) working_.notify_one();
  }
}

void Team::do_share(std::uint64_t member) {
  try {
    for (std::uint64_t i = member; i < count_; i += size_) (*task_)(i);
  } catch (...) {
    const std::scoped_lock lock(failure_mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

}  // namespace gpubench::cpu
