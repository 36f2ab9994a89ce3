#include "cuda/context.hpp"

namespace gpubench::cuda {

Context::~Context() {
  if (handle_ != nullptr) driver_->cuDevicePrimaryCtxRelease(card_.handle);
}

const Driver& Context::enter() {
  if (spoiled_) {
    // If either fails, so will what follows, with a message.
    driver_->cuDevicePrimaryCtxReset(card_.handle);
    driver_->cuDevicePrimaryCtxRelease(card_.handle);
    handle_ = nullptr;
    spoiled_ = false;
  }
  if (handle_ == nullptr) {
    CUcontext fresh = nullptr;
    driver_->check(driver_->cuDevicePrimaryCtxRetain(&fresh, card_.handle),
                   (generation_ == 0 ? "opening " : "after a fault, only a new process can use ") +
                       card_.info.id);
    handle_ = fresh;
    ++generation_;
  }
  check(driver_->cuCtxSetCurrent(handle_), "selecting the context");
  return *driver_;
}

void Context::check(CUresult result, const std::string& action) {
  if (result == CUDA_SUCCESS) return;
  // Asking again tells a lasting error from a passing one, with no list of codes to keep up.
  spoiled_ = driver_->cuCtxSynchronize() != CUDA_SUCCESS;
  driver_->check(result, action + " on " + card_.info.id);
}

bool Context::enter_to_release(std::uint64_t generation) const {
  return generation == generation_ && handle_ != nullptr && !spoiled_ &&
         driver_->cuCtxSetCurrent(handle_) == CUDA_SUCCESS;
}

}  // namespace gpubench::cuda
