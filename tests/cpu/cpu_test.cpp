#include <gtest/gtest.h>

#include <set>

#include "core/error.hpp"
#include "cpu/device.hpp"
#include "cpu/reference.hpp"
#include "cpu/team.hpp"
#include "tests/support/device_checks.hpp"
#include "tests/support/full_tests.hpp"

namespace gpubench::cpu {

extern const Loops emulated_avx512_loops;

namespace {

std::vector<InstructionSet> sets_to_test() {
  std::vector<InstructionSet> sets = instruction_sets();
#ifdef __x86_64__
  sets.push_back({"avx512_emulated", &emulated_avx512_loops, __builtin_cpu_supports("avx2") != 0});
#endif
  return sets;
}

class EachInstructionSet : public testing::TestWithParam<InstructionSet> {
 protected:
  void SetUp() override {
    if (!GetParam().usable) GTEST_SKIP() << "this processor has no " << GetParam().name;
  }

  void check_file(const std::string& name) {
    const std::vector<test::Vector> vectors = test::read_vectors(name);
    EXPECT_EQ(test::check_vectors(*device, vectors), vectors.size());
  }

  DevicePtr device = open_device("cpu", GetParam());
};

TEST_P(EachInstructionSet, KnownAnswers) { check_file("lyra2.jsonl"); }

TEST_P(EachInstructionSet, ThesisAndLargeAnswers) {
  // The thesis takes 750 million rounds, which is a minute of the reference's time.
  const bool fastest = GetParam().loops == best_instruction_set().loops;
  if (fastest || test::full_tests("lyra2-thesis.jsonl on this instruction set")) {
    check_file("lyra2-thesis.jsonl");
  }
  if (test::full_tests("lyra2-large.jsonl")) check_file("lyra2-large.jsonl");
}

TEST_P(EachInstructionSet, EveryKernelAgreesWithTheReference) {
  for (const std::string& kernel : device->kernel_names("lyra2")) {
    test::check_properties(*device, kernel, {.cases = 8});
    test::check_aliased_rows(*device, {.kernel = kernel});
  }
}

// Each width has loops of its own for each cell shape, so each must meet the vectors' parameters.
TEST_P(EachInstructionSet, InterleavedHashesKeepApart) {
  const std::vector<std::string> kernels = device->kernel_names("lyra2");
  for (const auto& group : test::by_cell_shape(test::read_vectors("lyra2.jsonl"))) {
    const ParamsPtr& params = group.front().params;
    const std::vector<Input> inputs = test::random_inputs(kernels.size(), 7);
    std::vector<Bytes> expected;
    expected.reserve(inputs.size());
    for (const Input& input : inputs) expected.push_back(lyra2_reference(*params, input));
    for (const std::string& kernel : kernels) {
      const auto hasher = device->prepare(params, {.tuning = {kernel}, .cores = 1});
      ASSERT_EQ(hasher->setup().tuning.kernel, kernel);
      ASSERT_EQ(hasher->hash(inputs), expected) << kernel << ' ' << params->describe();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, EachInstructionSet, testing::ValuesIn(sets_to_test()),
                         [](const auto& set) { return set.param.name; });

TEST(Lanes, AreRightOnAnyNumberOfThreads) {
  const DevicePtr device = open_device("cpu", best_instruction_set());
  const ParamsPtr params = test::lyra2_params({{"threads", "4"}, {"mcost", "136"}, {"tcost", "3"}});
  const std::vector<Input> inputs = test::random_inputs(3, 1);
  for (const Workload workload : {Workload::warm_login, Workload::cold_login}) {
    for (const std::uint64_t cores : {1U, 2U, 3U, 4U, 9U}) {
      const auto hasher = device->prepare(params, {.workload = workload, .cores = cores});
      EXPECT_EQ(hasher->setup().tuning.batch, cores == 9 ? 2U : 1U);
      const std::vector<Bytes> hashes = hasher->hash(inputs);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        EXPECT_EQ(hashes[i], lyra2_reference(*params, inputs[i])) << cores << " cores";
      }
    }
  }
}

TEST(CpuDevice, RefusesAMatrixThatDoesNotFit) {
  const DevicePtr device = open_device("cpu", best_instruction_set());
  EXPECT_THROW((void)device->prepare(test::lyra2_params({{"memory", "90TiB"}}), {}), Infeasible);
}

TEST(Team, UsesRealThreadsAndSurvivesAnException) {
  Team team(3);
  EXPECT_THROW(team.for_each(3,
                             [](std::uint64_t i) {
                               if (i == 2) throw DeviceError("in a helper");
                             }),
               DeviceError);
  std::vector<std::thread::id> ids(7);
  team.for_each(ids.size(), [&](std::uint64_t i) { ids[i] = std::this_thread::get_id(); });
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 3U);
}

}  // namespace
}  // namespace gpubench::cpu
