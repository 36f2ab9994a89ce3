#pragma once

#include <memory>
#include <vector>

#include "cuda/card.hpp"

namespace gpubench::cuda {

// A card's primary context, made at first use. A fault in a kernel takes CUDA from the whole
// process, on every card, and no new context mends that. So each later use fails at once, naming
// the first fault.
class Context {
 public:
  Context(std::shared_ptr<const Driver> driver, Card card)
      : driver_(std::move(driver)), card_(std::move(card)) {}
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const Card& card() const { return card_; }
  [[nodiscard]] const Driver& driver() const { return *driver_; }

  // Makes it current. Each call must, since the caller may have changed thread or card.
  const Driver& enter();
  // For destructors: enters, unless a fault has taken all handles with it.
  [[nodiscard]] bool enter_to_release() const;
  // As Driver::check, and notes whether the failure is a fault.
  void check(CUresult result, const std::string& action);

  // A fault shows only at a later call, so it is laid to the kernels launched since the last wait.
  void note_launch(const std::string& kernel);
  void wait();

 private:
  std::shared_ptr<const Driver> driver_;
  Card card_;
  CUcontext handle_ = nullptr;
  std::vector<std::string> unfinished_;
};

// Throws a DeviceError if a kernel has faulted in this process.
void require_no_fault();

}  // namespace gpubench::cuda
