#pragma once

#include <stdexcept>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "gpu/runtime.hpp"

// A runtime that only takes notes, so that the host logic can run at the sizes of a real card.
namespace gpubench::gpu {

using Range = std::pair<std::uint64_t, std::uint64_t>;

// An H100, until a test changes it.
struct Card {
  DeviceInfo info{.id = "card:0",
                  .kind = DeviceKind::gpu,
                  .memory_bytes = 80 * GiB,
                  .compute_units = 132,
                  .clock_hertz = 1980e6,
                  .bytes_per_second = 3350e9,
                  .shared_bytes_per_unit = 228 * KiB};
  Limits limits{
      .group_size = 1024, .shared_bytes = 227 * KiB, .shuffle_width = 32, .free_warps = true};
  std::uint64_t free = 79 * GiB;
  std::uint64_t really_free = unlimited;  // a launch fails while more than this is allocated
  std::uint64_t resident_groups = 0;      // 0 leaves it to the host logic
  std::uint64_t allocated = 0;
  std::uint64_t allocations = 0;
  std::vector<Range> passes{};
  Bytes fills{};
};

struct NotedBuffer : Buffer {
  NotedBuffer(Card& owner, std::uint64_t size) : card(owner), bytes(size) {
    card.allocated += bytes;
    ++card.allocations;
  }
  ~NotedBuffer() override { card.allocated -= bytes; }
  Card& card;
  std::uint64_t bytes;
};

struct NotedKernel : Kernel {
  NotedKernel(Card& owner, bool is_main) : card(owner), main(is_main) {}
  void launch(std::uint64_t /*groups*/, const Arguments& arguments) override {
    if (card.allocated > card.really_free) throw OutOfDeviceMemory("launch refused");
    if (main) card.passes.emplace_back(arguments.numbers[4], arguments.numbers[5]);
  }
  [[nodiscard]] std::uint64_t resident_groups() const override { return card.resident_groups; }
  Card& card;
  bool main;
};

struct NotedModule : Module {
  explicit NotedModule(Card& owner) : card(owner) {}
  std::unique_ptr<Kernel> kernel(const std::string& name, std::uint64_t, std::uint64_t) override {
    return std::make_unique<NotedKernel>(card, name.ends_with("_mix"));
  }
  Card& card;
};

struct NotingRuntime : Runtime {
  explicit NotingRuntime(Card& owner) : card(owner) {}
  [[nodiscard]] const DeviceInfo& info() const override { return card.info; }
  Limits limits() override { return card.limits; }
  std::uint64_t free_bytes() override { return card.free; }
  std::unique_ptr<Module> build(const std::string&, const std::string&) override {
    return std::make_unique<NotedModule>(card);
  }
  std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override {
    if (bytes > card.limits.buffer_bytes) throw std::logic_error("a buffer over the cap");
    return std::make_unique<NotedBuffer>(card, bytes);
  }
  void fill(Buffer&, std::uint8_t byte) override { card.fills.push_back(byte); }
  void write(Buffer&, ByteView) override {}
  void read(Buffer&, std::span<std::uint8_t>) override {}
  void finish() override {}
  Card& card;
};

}  // namespace gpubench::gpu
