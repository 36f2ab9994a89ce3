// The kernels on the installed OpenCL CPU device. A cold compilation takes seconds, so it is the
// number of cell shapes, not of hashes, that sets how long these tests run.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "gpu/device.hpp"
#include "opencl/runtime.hpp"
#include "schemes/list.hpp"
#include "tests/opencl/impostor.hpp"
#include "tests/support/device_checks.hpp"
#include "tests/support/full_tests.hpp"

namespace gpubench::opencl {
namespace {

using Lines = std::vector<test::Vector>;

constexpr const char* baseline = "one-thread";
constexpr std::array kernels{baseline,          "four-lane",      "rows-on-chip",
                             "one-row-on-chip", "matrix-on-chip", "chain-and-helper",
                             "staggered",       "replaying"};

DevicePtr open_cpu() { return gpu::open_device(open_runtime(first_cpu(), "opencl")); }

// What sends a cell shape down different paths in a kernel.
std::set<std::string> traits(const Params& params) {
  const auto value = [&](const char* key) { return test::field(params, key); };
  return {value("sponge"), value("variant"), value("blocks") + " blocks",
          value("threads") == "1" ? "one lane" : "several lanes",
          value("rounds") == "1" ? "one round" : "several rounds"};
}

// Takes from `groups` a few that together have every trait that the kernel is offered for.
Lines take_covering_lines(Device& device, const std::string& kernel, std::vector<Lines>& groups) {
  Lines taken;
  std::set<std::string> covered;
  const auto gain = [&](const Lines& group) -> std::ptrdiff_t {
    if (group.empty() || !test::offers(device, *group.back().params, kernel)) return 0;
    return std::ranges::count_if(traits(*group.back().params),
                                 [&](const auto& trait) { return !covered.contains(trait); });
  };
  while (true) {
    Lines& best = *std::ranges::max_element(groups, {}, gain);
    if (gain(best) == 0) return taken;
    covered.merge(traits(*best.back().params));
    // A matrix on chip is compiled for its size, so each further line would cost a compilation.
    const std::ptrdiff_t count = kernel == "matrix-on-chip" ? 1 : std::ssize(best);
    taken.insert(taken.end(), best.end() - count, best.end());
    best.erase(best.end() - count, best.end());
  }
}

// Each line goes to one kernel; the baseline, which compiles fastest, has those left over.
Lines share_of(Device& device, const std::string& kernel, const Lines& all) {
  std::vector<Lines> groups = test::by_cell_shape(all);
  for (const std::string other : std::span(kernels).subspan(1)) {
    Lines taken = take_covering_lines(device, other, groups);
    if (other == kernel) return taken;
  }
  Lines rest;
  for (const Lines& group : groups) rest.insert(rest.end(), group.begin(), group.end());
  return rest;
}

class Shape : public testing::TestWithParam<const char*> {
 protected:
  DevicePtr device = open_cpu();
  std::string kernel = GetParam();
};

INSTANTIATE_TEST_SUITE_P(OpenCL, Shape, testing::ValuesIn(kernels), [](const auto& each) {
  std::string name = each.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Shapes, AreAllTestedHere) {
  auto names = open_cpu()->kernel_names(find_scheme("lyra2"));
  EXPECT_FALSE(test::offers(*open_cpu(), *test::lyra2_params({{"mcost", "8"}}), "side-by-side"));
  std::erase(names, "side-by-side");
  EXPECT_EQ(std::set(names.begin(), names.end()),
            std::set<std::string>(kernels.begin(), kernels.end()));
}

TEST(Shapes, ShareOutEveryVector) {
  const Lines all = test::read_vectors("lyra2.jsonl");
  const DevicePtr device = open_cpu();
  std::set<std::string> origins;
  for (const char* kernel : kernels) {
    for (const auto& line : share_of(*device, kernel, all)) origins.insert(line.origin);
  }
  EXPECT_EQ(origins.size(), all.size());
}

TEST_P(Shape, HashesItsShareOfTheVectors) {
  const Lines all = test::read_vectors("lyra2.jsonl");
  const Lines share = share_of(*device, kernel, all);
  ASSERT_FALSE(share.empty());
  EXPECT_EQ(test::check_vectors(*device, share, {.kernel = kernel}), share.size());
  if (!test::full_tests(kernel + " on a quarter of the cell shapes")) return;
  const std::vector<Lines> shapes = test::by_cell_shape(all);
  std::size_t checked = 0;
  for (auto at = static_cast<std::size_t>(std::ranges::find(kernels, kernel) - kernels.begin()) % 4;
       at < shapes.size(); at += 4)
    checked += test::check_vectors(*device, shapes[at], {.kernel = kernel});
  EXPECT_GT(checked, 0U);
}

TEST_P(Shape, AgreesWithTheReferenceOnRandomCases) {
  const auto seed =
      static_cast<std::uint64_t>(std::ranges::find(kernels, kernel) - kernels.begin());
  const std::uint64_t cases = test::full_tests("four more random cases of " + kernel) ? 6 : 2;
  test::check_properties(*device, kernel, {.seed = seed, .cases = cases});
}

TEST_P(Shape, HonoursAliasedRows) { test::check_aliased_rows(*device, {.kernel = kernel}); }

TEST(Replaying, ReplaysTheLastWindow) { test::check_replays(*open_cpu()); }

TEST(MatrixOnChip, IsRightWithOneColumn) {
  test::check_aliased_rows(*open_cpu(), {.kernel = "matrix-on-chip"},
                           {{"columns", "1"}, {"blocks", "8"}, {"rounds", "2"}});
}

// Only two of the four lanes have a third word of such a cell, so they branch apart.
TEST(FourLane, IsRightWithOneColumnOfTenWords) {
  test::check_aliased_rows(*open_cpu(), {.kernel = "four-lane"},
                           {{"columns", "1"}, {"blocks", "10"}, {"sponge", "blake2b"}});
}

TEST(LongVectors, FromTheThesis) {
  if (!test::full_tests("lyra2-thesis.jsonl")) GTEST_SKIP();
  const auto vectors = test::read_vectors("lyra2-thesis.jsonl");
  EXPECT_EQ(test::check_vectors(*open_cpu(), vectors, {.kernel = baseline}), vectors.size());
}

TEST(LongVectors, WithLargeMatrices) {
  if (!test::full_tests("lyra2-large.jsonl")) GTEST_SKIP();
  const auto vectors = test::read_vectors("lyra2-large.jsonl");
  EXPECT_EQ(test::check_vectors(*open_cpu(), vectors, {.kernel = baseline}), vectors.size());
}

void check_over_buffers(Device& device, const ParamsPtr& params, std::uint64_t batch,
                        std::size_t buffers) {
  const Tuning tuning{.kernel = baseline, .batch = batch};
  EXPECT_EQ(device.prepare(params, {.tuning = tuning})->setup().boundary_slots.size(),
            2 * (buffers - 1));
  test::check_against_reference(device, params, tuning, batch);
}

TEST(Buffers, AllEightAreAddressed) {
  Impostor driver;
  driver.set<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 80 * KiB);
  const DevicePtr device = gpu::open_device(open_runtime(driver.hardware(), "opencl"));
  check_over_buffers(*device, test::lyra2_params({{"columns", "16"}, {"mcost", "16"}}), 23, 8);
}

// PoCL then has a device of 1 GiB, and allows a quarter of that in one buffer.
TEST(SmallDevice, SpreadsABatchOverBuffersAndRefusesWhatCannotFit) {
  if (host::environment("POCL_MEMORY_LIMIT") != "1") GTEST_SKIP() << "needs POCL_MEMORY_LIMIT=1";
  const DevicePtr device = open_cpu();
  const auto params = [](const char* memory) {
    return test::lyra2_params({{"columns", "16"}, {"memory", memory}});
  };
  check_over_buffers(*device, params("96MiB"), 3, 2);
  EXPECT_THROW((void)device->prepare(params("300MiB"), {}), Infeasible);
  EXPECT_THROW((void)device->prepare(params("2GiB"), {}), Infeasible);
}

TEST(Probes, GiveFinitePositiveFigures) {
  const Probes probes = open_cpu()->probe().value_or(Probes{});
  for (const double figure :
       {probes.copy_bytes_per_second, probes.instruction_seconds, probes.operations_per_second}) {
    EXPECT_TRUE(std::isfinite(figure) && figure > 0) << figure;
  }
}

}  // namespace
}  // namespace gpubench::opencl
