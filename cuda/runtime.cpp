#include "cuda/runtime.hpp"

#include "core/disk_cache.hpp"
#include "cuda/buffer.hpp"
#include "cuda/module.hpp"

namespace gpubench::cuda {
namespace {

// Everything goes to the default stream, which keeps it in order.
class Runtime final : public gpu::Runtime {
 public:
  Runtime(std::shared_ptr<Context> context, std::shared_ptr<const Compiler> compiler)
      : context_(std::move(context)), compiler_(std::move(compiler)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return context_->card().info; }
  gpu::Limits limits() override { return context_->card().limits; }

  std::uint64_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    context_->check(context_->enter().cuMemGetInfo(&free, &total), "reading the free memory");
    return free;
  }

  std::unique_ptr<gpu::Module> build(const std::string& defines, const std::string& text) override {
    require_no_fault();
    const std::string target = compiler_->target_for(context_->card().architecture);
    const std::string origin = "NVRTC " + compiler_->version() + " (" + target + ")";
    const std::string source = whole_source(defines, text, edits);
    const std::string key = origin + "\n" + source;
    const DiskCache cache = DiskCache::for_user("cuda");

    std::optional<std::string> image = cache.get(key);
    if (!image) {
      image = compiler_->compile(source, target).image;
      cache.put(key, *image);
    }
    return load_module(context_, *image, origin);
  }

  std::unique_ptr<gpu::Buffer> allocate(std::uint64_t bytes) override {
    return std::make_unique<Buffer>(context_, bytes);
  }

  void fill(gpu::Buffer& buffer, std::uint8_t byte) override {
    const Driver& driver = context_->enter();
    const Buffer& own = Buffer::from(buffer);
    context_->check(driver.cuMemsetD8(own.address(), byte, own.bytes()), "filling memory");
  }

  void write(gpu::Buffer& buffer, ByteView from) override {
    const Driver& driver = context_->enter();
    if (!from.empty()) {
      context_->check(driver.cuMemcpyHtoD(Buffer::from(buffer).address(), from.data(), from.size()),
                      "writing memory");
    }
    // From pageable memory the call may return with the transfer still under way.
    finish();
  }

  void read(gpu::Buffer& buffer, std::span<std::uint8_t> to) override {
    if (to.empty()) return;
    const Driver& driver = context_->enter();
    context_->check(driver.cuMemcpyDtoH(to.data(), Buffer::from(buffer).address(), to.size()),
                    "reading memory");
  }

  void finish() override { context_->wait(); }

 private:
  std::shared_ptr<Context> context_;
  std::shared_ptr<const Compiler> compiler_;
};

}  // namespace

std::unique_ptr<gpu::Runtime> open_runtime(std::shared_ptr<const Driver> driver,
                                           std::shared_ptr<const Compiler> compiler, Card card) {
  card.info.driver += ", NVRTC " + compiler->version();
  return std::make_unique<Runtime>(std::make_shared<Context>(std::move(driver), std::move(card)),
                                   std::move(compiler));
}

}  // namespace gpubench::cuda
