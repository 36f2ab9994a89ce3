#include "tests/cuda/ptx/memory.hpp"

#include <atomic>
#include <cstring>
#include <sstream>

namespace ptx {
namespace {

constexpr Word window_mask = (Word{1} << window_bits) - 1;
// Just short of 4 GiB into the window, so that an address summed in 32 bits goes wrong at once.
constexpr Word allocation_start = (Word{1} << 32U) - 256;

unsigned char* within(std::span<unsigned char> block, Word offset, std::size_t bytes) {
  return offset < block.size() && bytes <= block.size() - offset ? &block[offset] : nullptr;
}

[[noreturn]] void refuse(Violation::Kind kind, Space space, Word address, unsigned bytes,
                         unsigned thread) {
  static constexpr std::array names{"generic", "global", "shared", "local", "parameter"};
  std::ostringstream message;
  message << "an access of " << bytes << " bytes at " << names.at(static_cast<std::size_t>(space))
          << " address 0x" << std::hex << address << " is "
          << (kind == Violation::alignment ? "misaligned" : "out of bounds");
  throw Violation(kind, thread % warp_size, message.str());
}

}  // namespace

Word GlobalMemory::allocate(std::size_t bytes) {
  static std::atomic<Word> next_window = 3;
  const Word window = next_window++;
  windows_.resize(window + 1);
  windows_[window].assign(bytes, garbage);
  allocated_bytes_ += bytes;
  return window << window_bits | allocation_start;
}

bool GlobalMemory::release(Word address) {
  if ((address & window_mask) != allocation_start || find(address, 1) == nullptr) return false;
  const std::vector<unsigned char> block = std::move(windows_[address >> window_bits]);
  allocated_bytes_ -= block.size();
  return true;
}

unsigned char* GlobalMemory::find(Word address, std::size_t bytes) {
  const Word window = address >> window_bits;
  if (window >= windows_.size()) return nullptr;
  return within(windows_[window], (address & window_mask) - allocation_start, bytes);
}

GroupMemory::GroupMemory(GlobalMemory& global, std::span<const Word> parameters, unsigned threads,
                         std::size_t shared_bytes, std::size_t local_bytes)
    : races((threads + warp_size - 1) / warp_size, shared_bytes),
      global_(global),
      parameters_(parameters.size_bytes()),
      shared_(shared_bytes, garbage),
      local_(threads * local_bytes, garbage),
      local_bytes_(local_bytes) {
  if (!parameters.empty()) std::memcpy(parameters_.data(), parameters.data(), parameters_.size());
}

GroupMemory::Place GroupMemory::find(Space space, Word address, unsigned bytes, unsigned thread) {
  if (space == Space::generic) {
    const Word window = address & ~window_mask;
    space = window == window_of(Space::shared)  ? Space::shared
            : window == window_of(Space::local) ? Space::local
                                                : Space::global;
    address -= window_of(space);
  } else if (space != Space::global) {
    address &= 0xffffffffU;  // it may come from a register of 32 bits
  }
  unsigned char* found = nullptr;
  if (space == Space::global) {
    found = global_.find(address, bytes);
  } else if (space == Space::shared) {
    found = within(shared_, address - shared_start, bytes);
  } else if (space == Space::local) {
    found = within(std::span(local_).subspan(thread * local_bytes_, local_bytes_), address, bytes);
  } else {
    found = within(parameters_, address, bytes);
  }
  if (found == nullptr) refuse(Violation::address, space, address, bytes, thread);
  if ((address & (bytes - 1)) != 0) refuse(Violation::alignment, space, address, bytes, thread);
  return {.bytes = found, .is_shared = space == Space::shared};
}

}  // namespace ptx
