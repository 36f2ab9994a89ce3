// With the real NVRTC, which must be installed beside the headers that this was built with.
#include <gmock/gmock.h>

#include <set>

#include "core/text.hpp"
#include "schemes/list.hpp"
#include "tests/cuda/machine_code.hpp"
#include "tests/support/full_tests.hpp"
#include "tests/support/scheme_cases.hpp"

namespace gpubench::test {
namespace {

void expect_no_spills(const gpu::Source& source, int architecture) {
  const cuda::Compiled compiled = compile_verbosely(source, architecture);
  EXPECT_TRUE(compiled.image.starts_with("\177ELF"));
  std::size_t reports = 0;
  for (const std::string& line : split(compiled.log, '\n')) {
    if (line.find("stack frame") == std::string::npos) continue;
    ++reports;
    EXPECT_THAT(
        line, testing::HasSubstr(" 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"))
        << source.defines << compiled.log;
  }
  EXPECT_GE(reports, source.kernels.size()) << compiled.log;
  for (const std::string& kernel : source.kernels) {
    EXPECT_THAT(compiled.log, testing::HasSubstr("entry function '" + kernel + "'"));
  }
}

class Nvrtc : public testing::TestWithParam<int> {};

constexpr std::array architectures{75, 80, 86, 89, 90, 100, 120};

bool is_far_apart(int architecture) {
  return architecture == 75 || architecture == 90 || architecture == 120;
}

TEST_P(Nvrtc, EveryShapeCompilesWithoutSpills) {
  const bool more = full_tests("every architecture, tuning, sponge and cell width");
  if (!more && !is_far_apart(GetParam())) GTEST_SKIP();
  std::vector<Settings> cells{{{"sponge", "blamka"}}, {{"sponge", "blake2b"}, {"threads", "2"}}};
  // The architectures take turns, since the whole product would take an hour.
  std::size_t turn = 0;
  for (const char* sponge : {"blake2b", "blamka", "half-round-blamka"}) {
    for (const char* blocks : {"8", "10", "12"}) {
      if (more && architectures.at(turn++ % architectures.size()) == GetParam())
        cells.push_back({{"sponge", sponge}, {"blocks", blocks}});
    }
  }
  std::set<std::string> compiled;
  std::set<std::string> kernels;
  for (const Settings& cell : cells) {
    const bool every_tuning = more && is_far_apart(GetParam()) && cell == cells.front();
    for (const Shape& shape : shapes(cell, GetParam(), every_tuning)) {
      SCOPED_TRACE(shape.tuning.kernel);
      kernels.insert(shape.tuning.kernel);
      for (const gpu::Source& source : shape.sources) {
        if (compiled.insert(source.defines + source.text()).second) {
          expect_no_spills(source, GetParam());
        }
      }
    }
  }
  EXPECT_THAT(kernels,
              testing::IsSupersetOf({"one-thread", "four-lane", "rows-on-chip", "one-row-on-chip",
                                     "matrix-on-chip", "chain-and-helper", "staggered",
                                     "side-by-side", "replaying"}));
  expect_no_spills(gpu::probe_source(), GetParam());
}

TEST_P(Nvrtc, TheOtherSchemesCompileWithoutSpills) {
  if (!is_far_apart(GetParam()) && !full_tests("the other schemes on this architecture"))
    GTEST_SKIP();
  std::set<std::string> compiled;
  for (const SchemeCase& each : scheme_cases()) {
    const ParamsPtr params = find_scheme(each.scheme).parse(each.typical);
    for (const gpu::Source& source : gpu::sources(*params, {each.kernel}, limits_of(GetParam()))) {
      if (compiled.insert(source.defines + source.text()).second)
        expect_no_spills(source, GetParam());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Sm, Nvrtc, testing::ValuesIn(architectures),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gpubench::test
