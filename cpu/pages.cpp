#include "cpu/pages.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench::cpu {

void wipe(void* memory, std::size_t bytes) { explicit_bzero(memory, bytes); }

Pages::Pages(std::uint64_t bytes) {
  constexpr std::size_t huge_page = 2 * MiB;
  // Below this, clearing a whole huge page costs more than the faults that it saves.
  const bool huge = bytes >= huge_page / 4;
  const std::size_t used = huge ? round_up(bytes, huge_page) : bytes;
  mapped_bytes_ = huge ? used + huge_page : used;
  mapping_ =
      mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) {
    throw DeviceError("the system refused " + format_size(bytes) + ": " + std::strerror(errno));
  }
  void* start = mapping_;
  if (huge) {
    std::size_t room = mapped_bytes_;
    std::align(huge_page, used, start, room);
    madvise(start, used, MADV_HUGEPAGE);  // advice only: small pages work too
  }
  data_ = static_cast<std::uint8_t*>(start);
}

Pages::~Pages() { munmap(mapping_, mapped_bytes_); }

}  // namespace gpubench::cpu
