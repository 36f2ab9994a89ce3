#include "cpu/pages.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <new>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "cpu/team.hpp"

namespace gpubench::cpu {
namespace {

constexpr std::align_val_t cache_line{64};

// AddressSanitizer does not know where a mapping's contents end, unless it is told.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t guard = 64 * KiB;
void forbid(void* memory, std::size_t bytes) { ASAN_POISON_MEMORY_REGION(memory, bytes); }
void allow(void* memory, std::size_t bytes) { ASAN_UNPOISON_MEMORY_REGION(memory, bytes); }
#else
constexpr std::size_t guard = 0;
void forbid(void* /*memory*/, std::size_t /*bytes*/) {}
void allow(void* /*memory*/, std::size_t /*bytes*/) {}
#endif

}  // namespace

// What glibc's explicit_bzero does. Android's C library has none.
void wipe(void* memory, std::size_t bytes) {
  std::memset(memory, 0, bytes);
  asm volatile("" : : "r"(memory) : "memory");
}

void wipe(Team& team, std::uint8_t* memory, std::uint64_t bytes) {
  const std::uint64_t share = divide_up(bytes, team.size());
  const auto wipe_share = [&](std::uint64_t part) {
    wipe(memory + part * share, static_cast<std::size_t>(std::min(share, bytes - part * share)));
  };
  // By reference, so that wiping never needs memory.
  team.for_each(divide_up(bytes, share), std::ref(wipe_share));
}

Pages::Pages(std::uint64_t bytes) {
  // As with malloc: a mapping would cost a small hash more than the hashing does.
  if (bytes < 128 * KiB) {
    data_ = static_cast<std::uint8_t*>(::operator new(static_cast<std::size_t>(bytes), cache_line));
    return;
  }
  constexpr std::size_t huge_page = 2 * MiB;
  // Below this, clearing a whole huge page costs more than the faults that it saves.
  const bool huge = bytes >= huge_page / 4;
  const auto used = static_cast<std::size_t>(huge ? round_up(bytes, huge_page) : bytes);
  mapped_bytes_ = (huge ? used + huge_page : used) + 2 * guard;
  mapping_ =
      mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) {
    const std::string cause = std::strerror(errno);
    throw DeviceError("the system refused " + std::to_string(bytes) + " bytes: " + cause);
  }
  void* start = static_cast<std::uint8_t*>(mapping_) + guard;
  if (huge) {
    std::size_t room = mapped_bytes_ - 2 * guard;
    std::align(huge_page, used, start, room);
    madvise(start, used, MADV_HUGEPAGE);  // advice only: small pages work too
  }
  data_ = static_cast<std::uint8_t*>(start);
  forbid(mapping_, mapped_bytes_);
  allow(data_, static_cast<std::size_t>(bytes));
}

Pages::~Pages() {
  if (mapping_ == nullptr) {
    ::operator delete(data_, cache_line);
    return;
  }
  allow(mapping_, mapped_bytes_);
  munmap(mapping_, mapped_bytes_);
}

}  // namespace gpubench::cpu
