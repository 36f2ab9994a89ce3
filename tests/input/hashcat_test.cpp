#include <gmock/gmock.h>

#include "measure/records/files/results.hpp"
#include "tests/input/forms.hpp"
#include "tests/measure/fakes.hpp"

namespace gpubench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Results read_hashcat_output(const std::string& text) {
  TextReader reader(text, "input");
  Results results;
  read_results(reader, results);
  return results;
}

std::string benchmark(const std::string& version, const std::string& heading) {
  return (version.empty() ? "" : "hashcat (" + version + ") starting in benchmark mode...\n") +
         "* Device #1: GeForce GTX 1080, 2028/8114 MB allocatable, 20MCU\n" + heading +
         "\nSpeed.#1.........:     1234 H/s (1.00ms)\n";
}

TEST(Hashcat, GivesTheFastestRateOfOneCardHoweverItWasSaved) {
  const std::string text = sample("hashcat.txt");
  auto forms = saved_forms(text);
  forms["quoted in a post"] = "$ hashcat -b\n```\n    " + with(text, "\n", "\n    ") + "```\n";
  forms["in colour"] = "\x1b[1;32m" + with(text, "\n", "\x1b[0m\n\x1b[33m");
  for (const auto& [name, form] : forms) {
    SCOPED_TRACE(name);
    const Results results = read_hashcat_output(form);
    ASSERT_EQ(results.records.size(), 2U);
    EXPECT_EQ(results.records[0].params->describe(),
              "scrypt mcost=16384 blocks=1 threads=1 outlen=32");
    EXPECT_EQ(results.records[0].figures.value().rate.median, 100'500);
    const Record& argon2 = results.records[1];
    EXPECT_EQ(argon2.params->describe(), "argon2id mcost=65536 tcost=3 threads=1 outlen=32");
    EXPECT_EQ(argon2.figures.value().rate.median, 1600);
    EXPECT_EQ(argon2.source, Source::imported);
    EXPECT_EQ(argon2.imported_from, "hashcat v7.0.0 -b");
    EXPECT_EQ(argon2.device.name, "NVIDIA GeForce RTX 4090");
    EXPECT_THAT(results.warnings, ElementsAre(HasSubstr("passed over 1 of hashcat's modes")));
  }
}

TEST(Hashcat, TakesTheParametersOfItsVersion) {
  const auto params = [](const char* version, const char* heading) {
    return read_hashcat_output(benchmark(version, heading)).records.at(0).params->describe();
  };
  const auto old = HasSubstr("mcost=1024 blocks=1 threads=1");
  const auto later = HasSubstr("mcost=16384 blocks=8 threads=1");
  EXPECT_THAT(params("v4.0.0", "Hashmode: 8900 - scrypt"), old);
  EXPECT_THAT(params("v6.1.1", "Hashmode: 8900 - scrypt (Iterations: 1)"), old);
  EXPECT_THAT(params("v6.1.1-300-gabc", "Hashmode: 8900 - scrypt (Iterations: 16384)"), later);
  EXPECT_THAT(params("v6.2.6", "* Hash-Mode 8900 (scrypt) [Iterations: 16384]"), later);
  EXPECT_THAT(params("", "* Hash-Mode 8900 (scrypt) [Iterations: 16384]"), later);
  EXPECT_THAT(params("v5.1.0", "Hashmode: 15700 - Ethereum Wallet, SCRYPT (Iterations: 1)"),
              HasSubstr("mcost=262144 blocks=1 threads=8"));
  EXPECT_THAT(params("v6.0.0", "Hashmode: 15700 - Ethereum Wallet, SCRYPT (Iterations: 1)"),
              HasSubstr("mcost=262144 blocks=8 threads=1"));
  EXPECT_EQ(params("v6.2.6", "* Hash-Mode 10900 (PBKDF2-HMAC-SHA256) [Iterations: 999]"),
            "pbkdf2-sha256 tcost=1000 outlen=32");
  EXPECT_EQ(params("v6.2.6", "* Hash-Mode 7100 (macOS v10.8+ (PBKDF2-SHA512)) [Iterations: 1023]"),
            "pbkdf2-sha512 tcost=1024 outlen=64");
}

TEST(Hashcat, RefusesParametersThatCannotBeTold) {
  for (const auto& [version, heading] :
       {std::pair{"", "Hashmode: 8900 - scrypt"},
        {"v6.1.1", "Hashmode: 8900 - scrypt"},
        {"v6.2.6", "Hashmode: 8900 - scrypt (Iterations: 1)"},
        {"v5.1.0", "Hashmode: 7100 - macOS v10.8+ (PBKDF2-SHA512) (Iterations: 35000)"},
        {"v5.1.0-42-gabc", "Hashmode: 15700 - Ethereum Wallet, SCRYPT (Iterations: 1)"},
        {"v7.0.0", "* Hash-Mode 34000 (Argon2) [Iterations: 16]"},
        {"v7.1.2", "* Hash-Mode 34000 (Argon2) [m=1024, t=3, p=1]"},
        {"v8.0.0", "* Hash-Mode 34000 (Argon2) [Iterations: 12]"},
        {"0cc43e5", "* Hash-Mode 34000 (Argon2) [Iterations: 12]"}}) {
    EXPECT_THAT(complaint_of([text = benchmark(version, heading)] { read_hashcat_output(text); }),
                HasSubstr("its parameters cannot be told"))
        << version << " " << heading;
  }
}

TEST(Hashcat, NeverCreditsASpeedToAnotherModeOrDevice) {
  const auto complaint = [](std::string_view from, std::string_view to) {
    return complaint_of([&] { read_hashcat_output(with(sample("hashcat.txt"), from, to)); });
  };
  EXPECT_THAT(complaint("* Hash-Mode 34000", "Mode"), HasSubstr("input:32: this speed has no"));
  EXPECT_THAT(complaint("[Iterations: 12]", "\nSession..........: hashcat"), HasSubstr("has no"));
  EXPECT_THAT(complaint("Device #02:", "Device #02 -> #01:"), HasSubstr("names device #2"));
  EXPECT_THAT(complaint("1600 H/s", "1,600 H/s"), HasSubstr("is not a speed"));
  EXPECT_THAT(complaint("1600 H/s", "1.600 H/s"), HasSubstr("is not a speed"));
  EXPECT_THAT(complaint_of([] { read_hashcat_output("1:34000:2790:10251:17.00:1600\n"); }),
              HasSubstr("without --machine-readable"));
}

TEST(Hashcat, AProcessorIsNoGpu) {
  const std::string text = with(sample("hashcat.txt"), "NVIDIA GeForce RTX 4090", "AMD Ryzen 9");
  EXPECT_EQ(read_hashcat_output(text).records.at(0).device.kind, DeviceKind::cpu);
}

}  // namespace
}  // namespace gpubench
