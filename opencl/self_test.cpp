#include "opencl/self_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/error.hpp"
#include "opencl/memory.hpp"
#include "opencl/program.hpp"

namespace gpubench::opencl {
namespace {

using Words = std::vector<std::uint64_t>;

// Results that the kernel does not write stay zero.
Words answers(const Words& input, std::uint64_t width) {
  const auto x = [&](std::uint64_t thread) { return input[2 * (thread ^ 1U)]; };
  const auto y = [&](std::uint64_t thread) { return input[2 * (thread ^ 1U) + 1]; };
  Words words;
  for (std::uint64_t thread = 0; thread < input.size() / 2; ++thread) {
    words.push_back(std::rotr(x(thread), 24) + std::rotr(x(thread), 32) + std::rotr(x(thread), 63));
    words.push_back(x(thread) + y(thread) + 2 * (x(thread) & max_u32) * (y(thread) & max_u32));
    words.push_back(1);
    words.push_back(width == 0 ? 0 : x(thread / 4 * 4 + (thread + 1) % 4));
    words.push_back(width == 0 ? 0 : y(thread | (width - 1)) & max_u32);
    words.push_back(thread % 2 == 1 ? x(thread) : 0);
  }
  return words;
}

std::span<std::uint8_t> bytes_of(Words& words) {
  return {reinterpret_cast<std::uint8_t*>(words.data()), words.size() * sizeof(std::uint64_t)};
}

}  // namespace

void self_test(const QueuePtr& queue, const DiskCache& cache, const Dialect& dialect) {
  // Two warps where the device allows, so that a shuffle across them would show.
  const std::uint64_t threads =
      std::clamp<std::uint64_t>(std::bit_floor(queue->hardware().limits().group_size), 4, 64);
  const std::uint64_t shared_bytes = 16 * threads;
  const std::string defines =
      fmt::format("#define GROUP_SIZE {}\n#define SHARED_BYTES {}\n#define SHUFFLE_WIDTH {}\n",
                  threads, shared_bytes, dialect.shuffle_width);
  const auto program = build_program(
      queue, cache, dialect.source(defines, gpu::joined_files({"self_test.cl"})), dialect.options);
  const auto kernel = program->kernel("self_test", threads, shared_bytes);

  Words input(2 * threads);
  for (std::uint64_t i = 0; i < input.size(); ++i) input[i] = (i + 1) * 0x9e3779b97f4a7c15;
  const Words expected = answers(input, dialect.shuffle_width);
  Words output(expected.size());
  Memory input_buffer(queue, bytes_of(input).size());
  Memory output_buffer(queue, bytes_of(output).size());
  input_buffer.write(bytes_of(input));
  output_buffer.fill(0);

  std::array<gpu::Buffer*, gpu::Arguments::buffer_count> buffers{};
  buffers.fill(&output_buffer);
  buffers[0] = &input_buffer;
  const std::array<std::uint64_t, gpu::Arguments::number_count> numbers{};
  kernel->launch(1, {buffers, numbers});
  output_buffer.read(bytes_of(output));
  if (output != expected) throw DeviceError("the self-test gave a wrong answer");
}

}  // namespace gpubench::opencl
