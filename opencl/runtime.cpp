#include "opencl/runtime.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "opencl/memory.hpp"
#include "opencl/program.hpp"
#include "opencl/self_test.hpp"

namespace gpubench::opencl {
namespace {

class Runtime final : public gpu::Runtime {
 public:
  Runtime(const Hardware& hardware, const std::string& id)
      : hardware_(hardware), info_(hardware.info(id)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  gpu::Limits limits() override {
    start();
    gpu::Limits limits = hardware_.limits();
    limits.shuffle_width = dialect_.shuffle_width;
    return limits;
  }

  std::uint64_t free_bytes() override {
    return hardware_.free_bytes(queue_ ? queue_->held_bytes : 0);
  }

  std::unique_ptr<gpu::Module> build(const std::string& defines, const std::string& text) override {
    start();
    return build_program(queue_, cache_, dialect_.source(defines, text, edits), dialect_.options);
  }

  std::unique_ptr<gpu::Buffer> allocate(std::uint64_t bytes) override {
    start();
    return std::make_unique<Memory>(queue_, bytes);
  }

  void fill(gpu::Buffer& buffer, std::uint8_t byte) override { Memory::of(buffer).fill(byte); }
  void write(gpu::Buffer& buffer, ByteView from) override { Memory::of(buffer).write(from); }
  void read(gpu::Buffer& buffer, std::span<std::uint8_t> to) override {
    Memory::of(buffer).read(to);
  }
  void finish() override {
    if (queue_) queue_->finish();
  }

 private:
  void start() {
    // Once nothing of a failed context is in use, the next record gets a new one.
    if (queue_ && queue_->has_failed && queue_.use_count() == 1)
      queue_ = std::make_shared<Queue>(hardware_);
    if (queue_) return;
    const std::vector<Dialect> choices = dialects(hardware_);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      // A context of its own for each trial: a kernel that crashes takes its context with it.
      auto queue = std::make_shared<Queue>(hardware_);
      // The last is standard OpenCL C, with nothing to fall back on.
      const bool is_last = i + 1 == choices.size();
      if (is_last || passes(queue, choices[i], choices[i + 1])) {
        dialect_ = choices[i];
        queue_ = std::move(queue);
        return;
      }
    }
  }

  [[nodiscard]] bool passes(const QueuePtr& queue, const Dialect& dialect,
                            const Dialect& next) const {
    try {
      self_test(queue, cache_, dialect);
      return true;
    } catch (const OutOfDeviceMemory&) {
      throw;  // no fault of the dialect's
    } catch (const DeviceError& error) {
      fmt::print(stderr,
                 "warning: {} cannot use {}, and falls back on {}, which may be slower: {}\n",
                 info_.id, dialect.name, next.name, error.what());
      return false;
    }
  }

  Hardware hardware_;
  DeviceInfo info_;
  DiskCache cache_ = DiskCache::for_user("opencl");
  Dialect dialect_;
  QueuePtr queue_;
};

}  // namespace

std::unique_ptr<gpu::Runtime> open_runtime(const Hardware& hardware, const std::string& id) {
  return std::make_unique<Runtime>(hardware, id);
}

}  // namespace gpubench::opencl
