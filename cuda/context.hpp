#pragma once

#include <memory>

#include "cuda/card.hpp"

namespace gpubench::cuda {

// A card's primary context, made at first use. A fault in a kernel makes every later call in its
// context fail, so the next use after one starts a new context, and the sweep can go on.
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
  // As Driver::check, and notes whether the failure has spoiled the context.
  void check(CUresult result, const std::string& action);

  // Counts the contexts made so far. A handle from an earlier one is dead.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  // For destructors: enters, unless the handles of `generation` are gone already.
  [[nodiscard]] bool enter_to_release(std::uint64_t generation) const;

 private:
  std::shared_ptr<const Driver> driver_;
  Card card_;
  CUcontext handle_ = nullptr;
  std::uint64_t generation_ = 0;
  bool spoiled_ = false;
};

}  // namespace gpubench::cuda
