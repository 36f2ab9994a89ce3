#include "cuda/context.hpp"

#include <algorithm>
#include <mutex>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench::cuda {
namespace {

constexpr const char* only_a_new_process = "; only a new process can use the card";

// Returns the process's first fault, which is `latest` if there was none. Empty means none.
std::string first_fault(const std::string& latest = {}) {
  static std::mutex mutex;
  static std::string first;
  const std::scoped_lock lock(mutex);
  if (first.empty()) first = latest;
  return first;
}

}  // namespace

void require_no_fault() {
  if (const std::string fault = first_fault(); !fault.empty()) {
    throw DeviceError("CUDA was lost earlier, when " + fault + only_a_new_process);
  }
}

Context::~Context() {
  if (handle_ != nullptr) driver_->cuDevicePrimaryCtxRelease(card_.handle);
}

const Driver& Context::enter() {
  require_no_fault();
  if (handle_ == nullptr) {
    CUcontext fresh = nullptr;
    driver_->check(driver_->cuDevicePrimaryCtxRetain(&fresh, card_.handle),
                   "opening " + card_.info.id);
    handle_ = fresh;
  }
  check(driver_->cuCtxSetCurrent(handle_), "selecting the context");
  return *driver_;
}

bool Context::enter_to_release() const {
  return first_fault().empty() && driver_->cuCtxSetCurrent(handle_) == CUDA_SUCCESS;
}

void Context::check(CUresult result, const std::string& action) {
  if (result == CUDA_SUCCESS) return;
  // Asking again tells a lasting error from a passing one, with no list of codes to keep up.
  const CUresult lasting = driver_->cuCtxSynchronize();
  if (lasting == CUDA_SUCCESS) driver_->check(result, action + " on " + card_.info.id);
  require_no_fault();
  const std::string culprit = unfinished_.empty() ? action : "kernel " + join(unfinished_, " or ");
  throw DeviceError(
      first_fault(culprit + " faulted on " + card_.info.id + ": " + driver_->describe(lasting)) +
      only_a_new_process);
}

void Context::note_launch(const std::string& kernel) {
  if (std::ranges::find(unfinished_, kernel) == unfinished_.end()) unfinished_.push_back(kernel);
}

void Context::wait() {
  check(enter().cuCtxSynchronize(), "running");
  unfinished_.clear();
}

}  // namespace gpubench::cuda
