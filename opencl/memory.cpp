#include "opencl/memory.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench::opencl {
namespace {

constexpr std::uint64_t huge_page = 2 * MiB;
// Smaller ones may be cut from memory that the driver already holds.
constexpr std::uint64_t large_buffer = 64 * MiB;

class HugePages {
 public:
  explicit HugePages(std::uint64_t bytes)
      : mapped_bytes_(round_up(bytes, huge_page) + huge_page),
        mapping_(mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                      -1, 0)) {
    if (mapping_ == MAP_FAILED) throw OutOfDeviceMemory("the host refused " + format_size(bytes));
    madvise(mapping_, mapped_bytes_, MADV_HUGEPAGE);  // small pages only cost time
  }
  HugePages(const HugePages&) = delete;
  HugePages& operator=(const HugePages&) = delete;
  ~HugePages() { munmap(mapping_, mapped_bytes_); }

  [[nodiscard]] void* start() const {
    const auto address = reinterpret_cast<std::uintptr_t>(mapping_);
    return static_cast<std::uint8_t*>(mapping_) + (round_up(address, huge_page) - address);
  }

 private:
  std::uint64_t mapped_bytes_;
  void* mapping_;
};

void CL_CALLBACK free_pages(cl_mem /*memory*/, void* pages) {
  delete static_cast<HugePages*>(pages);
}

}  // namespace

Memory::Memory(QueuePtr queue, std::uint64_t bytes)
    : queue_(std::move(queue)),
      bytes_(std::max<std::uint64_t>(bytes, 1)),  // OpenCL has no empty buffers
      memory_(nullptr, queue_->api().clReleaseMemObject) {
  if (queue_->hardware().kind() == DeviceKind::cpu && bytes_ >= huge_page) {
    create_in_huge_pages();
  } else if (bytes_ >= large_buffer && queue_->hardware().spills_to_host()) {
    create_on_card();
  } else {
    create(0, nullptr);
  }
  queue_->held_bytes += bytes_;
}

// Queued commands would keep the memory alive, and the next batch may need it at once.
Memory::~Memory() {
  queue_->drain();
  queue_->held_bytes -= bytes_;
}

void Memory::create(cl_mem_flags flags, void* host_memory) {
  cl_int status = CL_SUCCESS;
  memory_.reset(queue_->api().clCreateBuffer(queue_->context(), CL_MEM_READ_WRITE | flags, bytes_,
                                             host_memory, &status));
  check_allocating("clCreateBuffer", status);
}

// A CPU runtime works in the pages that it is given, and its own are small ones: random reads of a
// large matrix would miss the TLB.
void Memory::create_in_huge_pages() {
  auto pages = std::make_unique<HugePages>(bytes_);
  create(CL_MEM_USE_HOST_PTR, pages->start());
  // From here the buffer owns the pages, since only the driver knows when it has done with them.
  check("clSetMemObjectDestructorCallback",
        queue_->api().clSetMemObjectDestructorCallback(handle(), free_pages, pages.release()));
}

// Hashes in host memory would be right, and many times too slow. The only sign is that the card's
// free memory does not fall.
void Memory::create_on_card() {
  const Hardware& hardware = queue_->hardware();
  const std::optional<std::uint64_t> before = hardware.stated_free_bytes();
  create(0, nullptr);
  write(Bytes{0});  // a driver may wait for the first use
  const std::uint64_t after = hardware.stated_free_bytes().value_or(0);
  if (before && saturating_difference(*before, after) < bytes_ / 2) {
    throw OutOfDeviceMemory("the driver put " + format_size(bytes_) + " in host memory");
  }
}

void Memory::fill(std::uint8_t byte) {
  // In pieces, for drivers that count a fill's bytes in 32 bits.
  for (std::uint64_t offset = 0; offset < bytes_; offset += GiB) {
    cl_event event = nullptr;
    check_allocating(
        "clEnqueueFillBuffer",
        queue_->api().clEnqueueFillBuffer(queue_->handle(), handle(), &byte, 1, offset,
                                          std::min(GiB, bytes_ - offset), 0, nullptr, &event));
    queue_->submit(event);
  }
}

// Each transfer waits first, so that an earlier command's failure is not taken for its own.
void Memory::write(ByteView from) {
  queue_->finish();
  if (from.empty()) return;
  check_allocating("clEnqueueWriteBuffer", queue_->api().clEnqueueWriteBuffer(
                                               queue_->handle(), handle(), CL_TRUE, 0, from.size(),
                                               from.data(), 0, nullptr, nullptr));
  // A blocking write may return once the driver has its own copy of the bytes.
  queue_->finish();
}

void Memory::read(std::span<std::uint8_t> to) {
  queue_->finish();
  if (to.empty()) return;
  check("clEnqueueReadBuffer",
        queue_->api().clEnqueueReadBuffer(queue_->handle(), handle(), CL_TRUE, 0, to.size(),
                                          to.data(), 0, nullptr, nullptr));
}

}  // namespace gpubench::opencl
