#include <gmock/gmock.h>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "schemes/list.hpp"
#include "schemes/lyra2/schedule.hpp"

namespace gpubench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

ParamsPtr parse(const Settings& settings) { return find_scheme("lyra2").parse(settings); }

TEST(Units, SizesTakeAnyCaseAndSpacing) {
  EXPECT_EQ(parse_size("--memory", "64MiB"), 64 * MiB);
  EXPECT_EQ(parse_size("--memory", " 64 mib "), 64 * MiB);
  EXPECT_EQ(parse_size("--memory", "2.25MiB"), 2304 * KiB);
  EXPECT_EQ(parse_size("--memory", "3MB"), 3000000U);
  EXPECT_EQ(parse_seconds("--max-time", "250ms"), 0.25);
  EXPECT_EQ(parse_seconds("--max-time", "2 minutes"), 120);
  EXPECT_EQ(parse_rate("--attacker-below", "1.5 kH/s"), 1500);
}

TEST(Units, RefuseWhatIsAmbiguousOrOutOfRange) {
  for (const char* text : {"", "256", "256M", "MiB", "-1MiB", "0MiB", "1.2.3MiB", "1,5MiB", "nanB",
                           "1e3MiB", "99999999999999TiB"}) {
    EXPECT_THROW(parse_size("--memory", text), UsageError) << text;
  }
  for (const char* text : {"10", "0s", "-1s", "infs"}) {
    EXPECT_THROW(parse_seconds("--max-time", text), UsageError) << text;
  }
  for (const char* text : {"", "-1", "1.5", "0x10", "11", "18446744073709551617"}) {
    EXPECT_THROW(parse_count("--n", text, 0, 10), UsageError) << text;
  }
}

TEST(Units, Format) {
  EXPECT_EQ(format_size(2304 * KiB), "2.25 MiB");
  EXPECT_EQ(format_size(unlimited), "16 EiB");
  EXPECT_EQ(format_number(999.7), "1,000");
  EXPECT_EQ(format_number(1234567), "1,234,567");
  EXPECT_EQ(format_number(0.12345), "0.123");
  EXPECT_EQ(format_seconds(0.0123), "12.3 ms");
}

TEST(Hex, RoundTripsAndRefuses) {
  EXPECT_EQ(to_hex(parse_hex("--salt-hex", "00Ff7a")), "00ff7a");
  EXPECT_THAT([] { parse_hex("--salt-hex", "abc"); }, ThrowsMessage<UsageError>(HasSubstr("even")));
  EXPECT_THAT([] { parse_hex("--salt-hex", "a\n"); },
              ThrowsMessage<UsageError>(HasSubstr("--salt-hex a\\x0a:")));
}

TEST(Lyra2Params, NameEveryDefault) {
  EXPECT_EQ(parse({{"memory", "24MiB"}})->describe(),
            "lyra2 variant=v3 sponge=blamka blocks=12 rounds=1 columns=256 threads=1 mcost=1024 "
            "tcost=1 outlen=32");
  EXPECT_THAT(parse({{"mcost", "3"}, {"variant", "v2.5-rot256"}})->describe(),
              HasSubstr("sponge=blake2b"));
}

TEST(Counts, MayBePowersOfTwo) {
  EXPECT_EQ(parse_count("n", " 2^17", 0, max_size_bytes), 131072);
  for (const char* bad : {"2^", "2^64", "2^-1", "2^1.5", "3^2", "2^61"})
    EXPECT_THROW(parse_count("n", bad, 0, max_size_bytes), UsageError) << bad;
}

TEST(Lyra2Params, MemoryRoundsDownToRowsThatFitTheLanes) {
  EXPECT_EQ(parse({{"memory", "1MiB"}})->memory_bytes(), 42 * 24 * KiB);
  EXPECT_EQ(parse({{"memory", "1MiB"}, {"threads", "4"}})->memory_bytes(), 40 * 24 * KiB);
}

TEST(Lyra2Params, ErrorsNameTheKeyTheValueAndWhatIsValid) {
  const std::vector<std::pair<Settings, std::string>> cases{
      {{{"mcost", "8"}, {"tcost", "0"}}, "tcost 0: must be a whole number from 1"},
      {{{"mcost", "2"}}, "mcost 2: must be a whole number from 3"},
      {{{"mcost", "256M"}}, "use memory"},
      {{{"mcost", "20"}, {"threads", "3"}}, "the nearest are 18 and 24"},
      {{{"mcost", "6"}, {"threads", "3"}}, "the nearest is 12"},
      {{{"mcost", "8"}, {"blocks", "9"}}, "blocks 9: must be one of 8, 10, 12"},
      {{{"mcost", "8"}, {"rounds", "13"}}, "from 1 to 12"},
      {{{"mcost", "4294967295"}, {"columns", "4294967295"}}, "overflows"},
      {{{"mcost", "8"}, {"variant", "v2.5-rot128"}, {"sponge", "blamka"}}, "takes only blake2b"},
      {{{"mcost", "8"}, {"multiplies", "3"}}, "no such parameter"},
      {{{"memory", "1KiB"}}, "at least 72 KiB"},
      {{{"memory", "100000TiB"}}, "at most 96 TiB"},
      {{{"memory", "1MiB"}, {"mcost", "8"}}, "not both"}};
  for (const auto& example : cases) {
    EXPECT_THAT([&] { parse(example.first); },
                ThrowsMessage<UsageError>(HasSubstr(example.second)));
  }
}

TEST(OtherSchemes, MemoryRoundsDownToAValidSize) {
  const auto taken = [](const char* scheme, const char* memory, const char* threads) {
    return find_scheme(scheme).parse({{"memory", memory}, {"threads", threads}})->memory_bytes();
  };
  EXPECT_EQ(taken("argon2id", "1MiB", "3"), 1020 * KiB);
  EXPECT_EQ(taken("scrypt", "100MiB", "3"), 64 * MiB);
  EXPECT_EQ(taken("tigerphs", "100MiB", "1"), 64 * MiB);
  EXPECT_EQ(taken("tigerphs", "1MiB", "3"), 768 * KiB);
}

TEST(ScryptCost, KeepingEveryFourthBlockCostsSevenQuarters) {
  const std::vector<Cost> costs = find_scheme("scrypt").parse({{"mcost", "1024"}})->attacks();
  ASSERT_EQ(costs.at(3).keep, 4U);
  EXPECT_EQ(costs[3].operations / costs[0].operations, 1.75);
  EXPECT_EQ(costs[3].memory_bytes, 256 * KiB);
  EXPECT_EQ(costs[0].occupancy, 0.5);
}

TEST(Lyra2Cost, TrafficTendsToThreePlusFourT) {
  const ParamsPtr large = parse({{"mcost", "65536"}, {"tcost", "2"}});
  EXPECT_NEAR(large->cost().traffic_bytes / real(large->memory_bytes()), 11, 0.01);
  // Three rows are written once; a pass then brings in 3 * 5/9 * 4/9 rows, and writes them back.
  const ParamsPtr least = parse({{"mcost", "3"}});
  EXPECT_NEAR(least->cost().traffic_bytes / real(least->memory_bytes()), 1 + 40.0 / 27, 1e-9);
}

// The vectors reach 180,000 rows; the closed forms must hold beyond them.
TEST(Lyra2Schedule, MatchesTheSpecificationsWalk) {
  constexpr std::uint64_t rows = 1200000;
  for (const bool draft : {false, true}) {
    const ParamsPtr params = parse({{"mcost", std::to_string(draft ? rows : 2 * rows)},
                                    {"threads", draft ? "1" : "2"},
                                    {"variant", draft ? "v2.5-rot128" : "v3"}});
    const auto& p = dynamic_cast<const Lyra2Params&>(*params);
    std::uint64_t old = 1, window = 2, stride = 1, root = 2, meet = 4;
    bool positive = true;
    std::vector<std::uint64_t> meetings;
    for (std::uint64_t r = 3; r < rows; ++r) {
      ASSERT_EQ(lyra2::revisited_row(p, r), old) << r;
      old = (old + stride) % window;
      if (old == 0) {
        stride = (draft ? window : root) + (positive ? 2 : 0) - 1;
        window *= 2;
        positive = !positive;
        root *= positive ? 1 : 2;
      }
      if (r == meet) {
        meet += root / 2;
        meetings.push_back(r + 1);
      }
    }
    EXPECT_EQ(lyra2::setup_meetings(p), meetings);
    EXPECT_EQ(lyra2::wandering_period(p), root);
  }
}

TEST(FitBatch, ShrinksUnlessTheBatchIsExact) {
  EXPECT_EQ(fit_batch({}, 100, 10, 55, "the card"), 5U);
  EXPECT_EQ(fit_batch({.memory_cap = 31}, 100, 10, 55, "the card"), 3U);
  EXPECT_THAT([] { fit_batch({.tuning = {.batch = 6}, .exact_batch = true}, 1, 10, 55, "it"); },
              ThrowsMessage<Infeasible>(HasSubstr("needs 60 bytes (60 B), but it has 55 bytes")));
  EXPECT_THROW(fit_batch({.tuning = {.batch = GiB * 4}, .exact_batch = true}, 1, GiB * 4, GiB, ""),
               Infeasible);
}

}  // namespace
}  // namespace gpubench
