#pragma once

// The same tests of the schemes other than Lyra2, for each GPU API. The including file first
// defines the fixture `DeviceUnderTest`, with a function `open` that gives the device.
#include <gtest/gtest.h>

#include "schemes/list.hpp"
#include "tests/support/device_checks.hpp"
#include "tests/support/full_tests.hpp"
#include "tests/support/scheme_cases.hpp"

namespace gpubench::test {

class OtherSchemes : public DeviceUnderTest, public testing::WithParamInterface<SchemeCase> {};

INSTANTIATE_TEST_SUITE_P(Each, OtherSchemes, testing::ValuesIn(scheme_cases()),
                         [](const auto& each) { return each.param.name(); });

TEST_P(OtherSchemes, KnownAnswers) {
  std::vector<Vector> vectors = read_vectors(GetParam().vectors);
  // A variant with a case of its own checks its own lines.
  std::erase_if(vectors, [cases = scheme_cases()](const Vector& vector) {
    if (vector.params->memory_bytes() > GetParam().most_bytes) return true;
    const std::string& name = vector.params->scheme().name;
    return name != GetParam().scheme && std::ranges::count(cases, name, &SchemeCase::scheme) != 0;
  });
  if (!full_tests("every second line")) {
    for (std::size_t at = 0; 2 * at < vectors.size(); ++at) vectors[at] = vectors[2 * at];
    vectors.resize((vectors.size() + 1) / 2);
  }
  ASSERT_FALSE(vectors.empty());
  EXPECT_EQ(check_vectors(*open(), vectors, {.kernel = GetParam().kernel, .group = least_group}),
            vectors.size());
}

TEST_P(OtherSchemes, RandomParametersBatchesAndSlices) {
  const bool more = full_tests("six random parameter sets for this kernel, not two");
  check_properties(
      *open(), GetParam().kernel,
      {.cases = more ? 6U : 2U, .batches = {1, more ? 33U : 9U}, .scheme = GetParam().scheme});
}

class OtherAnswers : public DeviceUnderTest {};

TEST_F(OtherAnswers, FromTheRfcs) {
  check_every_line(*open(), "rfc.jsonl", {.group = least_group});
}

TEST_F(OtherAnswers, OfArgon2Version16) {
  check_every_line(*open(), "argon2-v16.jsonl", {.kernel = "warp"});
  if (full_tests("Argon2 version 16 in the staggered kernel"))
    check_every_line(*open(), "argon2-v16.jsonl", {.kernel = "staggered"});
}

TEST_F(OtherAnswers, TigerPhsInParts) { check_tigerphs_parts(*open()); }

// Groups of a card's size, the last of which is part full.
TEST_F(OtherAnswers, SBoxesOfAGroupKeepApart) {
  const DevicePtr device = open();
  const std::uint64_t group = full_tests("an H100's 56 hashes in a group, not 8") ? 56 : 8;
  check_against_reference(*device, find_scheme("bcrypt").parse({{"tcost", "4"}}),
                          {.batch = group + 1, .group = group}, 1);
  const ParamsPtr params =
      find_scheme("yescrypt")
          .parse({{"mcost", "32"}, {"blocks", "6"}, {"threads", "3"}, {"tcost", "2"}});
  check_against_reference(*device, params, {.batch = 5, .group = 24}, 2);
}

TEST_F(OtherAnswers, ScryptKeepingEveryKthBlock) {
  const DevicePtr device = open();
  const ParamsPtr params =
      find_scheme("scrypt").parse({{"mcost", "16"}, {"blocks", "2"}, {"threads", "2"}});
  for (const std::string& kernel : device->kernel_names(find_scheme("scrypt"))) {
    for (const std::uint64_t keep : {2U, 3U, 16U}) {
      check_against_reference(
          *device, params, {.kernel = kernel, .batch = 9, .slice = keep + 4, .keep = keep}, keep);
    }
  }
}

}  // namespace gpubench::test
