// The kernels on the installed OpenCL CPU device. A cold compilation takes seconds, so it is the
// number of cell shapes, not of hashes, that sets how long these tests run.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <set>

#include "core/error.hpp"
#include "gpu/device.hpp"
#include "opencl/runtime.hpp"
#include "tests/opencl/impostor.hpp"
#include "tests/support/device_checks.hpp"
#include "tests/support/full_tests.hpp"

namespace gpubench::opencl {
namespace {

using Group = std::vector<test::Vector>;

constexpr const char* baseline = "one-thread";
constexpr std::array kernels{baseline, "four-lane", "rows-on-chip", "one-row-on-chip",
                             "matrix-on-chip"};

DevicePtr open_cpu() { return gpu::open_device(open_runtime(first_cpu(), "opencl")); }

// What sends a cell shape down different paths in a kernel.
std::set<std::string> traits(const Params& params) {
  const auto value = [&](const char* key) { return test::field(params, key); };
  const std::string lanes = value("threads") == "1" ? "one lane, " : "several lanes, ";
  return {value("sponge"), value("variant"), lanes + value("blocks") + " blocks",
          value("rounds") == "1" ? "one round" : "several rounds"};
}

// The kernel for each group: every other kernel takes a few that together have all the traits it
// is offered for, and the baseline takes the rest.
std::vector<std::string> share_out(Device& device, const std::vector<Group>& groups) {
  std::vector<std::string> owners(groups.size(), baseline);
  for (const std::string kernel : std::span(kernels).subspan(1)) {
    std::set<std::string> covered;
    const auto gain = [&](std::size_t index) -> std::ptrdiff_t {
      const auto fits = [&](const auto& each) {
        return test::offers(device, *each.params, kernel);
      };
      if (owners[index] != baseline || !std::ranges::all_of(groups[index], fits)) return 0;
      return std::ranges::count_if(traits(*groups[index].front().params),
                                   [&](const auto& trait) { return !covered.contains(trait); });
    };
    while (true) {
      std::size_t best = 0;
      for (std::size_t index = 1; index < groups.size(); ++index) {
        if (gain(index) > gain(best)) best = index;
      }
      if (gain(best) == 0) break;
      owners[best] = kernel;
      covered.merge(traits(*groups[best].front().params));
    }
  }
  return owners;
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
  const auto names = open_cpu()->kernel_names("lyra2");
  EXPECT_EQ(std::set(names.begin(), names.end()),
            std::set<std::string>(kernels.begin(), kernels.end()));
}

// Between them the shapes hash every line.
TEST_P(Shape, HashesItsShareOfTheVectors) {
  const auto groups = test::by_cell_shape(test::read_vectors("lyra2.jsonl"));
  const auto owners = share_out(*device, groups);
  const bool all = test::full_tests(kernel + " on the lines of lyra2.jsonl that other shapes hash");
  std::size_t checked = 0;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const bool is_own = owners[index] == kernel;
    if (!is_own && !all) continue;
    const std::size_t count = test::check_vectors(*device, groups[index], {.kernel = kernel});
    if (is_own) {
      EXPECT_EQ(count, groups[index].size());
    }
    checked += count;
  }
  std::cout << kernel << " hashed " << checked << " lines\n";
  EXPECT_GT(checked, 0U);
}

TEST_P(Shape, AgreesWithTheReferenceOnRandomCases) {
  const auto seed =
      static_cast<std::uint64_t>(std::ranges::find(kernels, kernel) - kernels.begin());
  const std::uint64_t cases = test::full_tests("10 more random cases of " + kernel) ? 12 : 2;
  test::check_properties(*device, kernel, {.seed = seed, .cases = cases});
}

TEST_P(Shape, HonoursAliasedRows) { test::check_aliased_rows(*device, {.kernel = kernel}); }

TEST(LongVectors, FromTheThesis) {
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
