#include <gmock/gmock.h>

#include "commands/report/run.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/ceiling/published.hpp"
#include "measure/records/modelled.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

Record model(const std::string& card, const std::string& scheme, const Settings& settings,
             const Options& options = {}) {
  return model_record(built_in_cards().find(card), find_scheme(scheme).parse(settings), options);
}

Record argon2id(Settings settings, const Options& options = {}) {
  settings.emplace("mcost", "65536");
  return model("rtx4090", "argon2id", settings, options);
}

bool is_since_turing(const Card& card) {
  return testing::Value(card.name, ContainsRegex("^NVIDIA")) &&
         !testing::Value(card.name, ContainsRegex("V100|TITAN V|GTX 10"));
}

TEST(Published, NoRateLiesAboveItsCeiling) {
  ASSERT_GE(published_rates().size(), 58U);
  for (const PublishedRate& rate : published_rates()) {
    const Record record = model_record(built_in_cards().find(rate.card), rate.params, {});
    EXPECT_LE(rate.hashes_per_second, record.figures.value().rate.median)
        << rate.card << ", " << rate.params->describe() << ", " << rate.credit();
    EXPECT_GE(best_published(record).value().hashes_per_second, rate.hashes_per_second);
  }
}

// Published code keeps its S-boxes in shared memory, so the bound of that store alone must be
// close.
TEST(Published, BcryptComesNearItsCeilingOnNvidiaCardsSinceTuring) {
  const auto median_share = [](bool near_stores_only) {
    std::vector<double> shares;
    for (const PublishedRate& rate : published_rates()) {
      Card card = built_in_cards().find(rate.card);
      if (rate.params->scheme().name != "bcrypt" || !is_since_turing(card)) continue;
      if (near_stores_only) {
        card.register_bytes_per_unit = card.cache_bytes = card.bytes_per_second = 0;
      }
      shares.push_back(rate.hashes_per_second / ceiling_of(card, rate.params->cost()).lookups);
    }
    EXPECT_GE(shares.size(), 20U);
    std::ranges::sort(shares);
    return shares.at((shares.size() - 1) / 2);
  };
  EXPECT_GE(median_share(true), 0.35);
  EXPECT_GE(median_share(false), 0.2);
}

TEST(Published, Pbkdf2ComesNearItsCeilingOnNvidiaCardsSinceTuring) {
  for (const std::string scheme : {"pbkdf2-sha256", "pbkdf2-sha512", "pbkdf2-sha1"}) {
    std::vector<double> shares;
    for (const PublishedRate& rate : published_rates()) {
      const Card& card = built_in_cards().find(rate.card);
      if (rate.params->scheme().name != scheme || !is_since_turing(card)) continue;
      shares.push_back(rate.hashes_per_second /
                       ceiling_of(card, rate.params->cost()).hashes_per_second);
    }
    ASSERT_GE(shares.size(), 7U) << scheme;
    std::ranges::sort(shares);
    EXPECT_GE(shares[(shares.size() - 1) / 2], 0.35) << scheme;
  }
}

TEST(Published, Pbkdf2ScalesWithItsIterationsAndNotWithItsOutput) {
  const Record record = model("h100", "pbkdf2-sha512", {{"tcost", "10240"}, {"outlen", "200"}});
  EXPECT_DOUBLE_EQ(best_published(record).value().hashes_per_second, 217'050);
}

TEST(Published, BcryptHalvesWithEachStepOfItsCost) {
  const PublishedRate rate = best_published(model("h100", "bcrypt", {{"tcost", "12"}})).value();
  EXPECT_NEAR(rate.hashes_per_second, 330'900.0 * (65 * 521 + 192) / (8193 * 521 + 192), 0.01);
}

TEST(Published, ScalesWithPassesByTheRatioThatClaimsLess) {
  const auto rate_at = [](const char* passes) {
    const Record record = argon2id({{"tcost", passes}});
    const double rate = best_published(record).value().hashes_per_second;
    EXPECT_LT(rate, record.figures.value().rate.median);
    return rate;
  };
  EXPECT_EQ(rate_at("3"), 1722);
  EXPECT_NEAR(rate_at("1"), 1722 * 3, 1);
  EXPECT_DOUBLE_EQ(rate_at("7"), 1722.0 * 8 / 20);
  const PublishedRate parts =
      best_published(model("rtx4090", "scrypt", {{"mcost", "16384"}, {"threads", "5"}})).value();
  EXPECT_DOUBLE_EQ(parts.hashes_per_second, 9750.0 / 5);
  EXPECT_THAT(parts.credit(), HasSubstr("scaled from threads=1"));
}

TEST(Published, EveryMinersRateCountsAndSaysWhatElseItIncludes) {
  std::size_t rates = 0;
  for (const PublishedRate& rate : published_rates()) {
    if (rate.params->scheme().name != "lyra2-v1") continue;
    ++rates;
    EXPECT_THAT(rate.credit(), HasSubstr("other hashes included"));
  }
  EXPECT_EQ(rates, 13U);
  Settings lyra2rev2{{"mcost", "4"}, {"columns", "4"}};
  EXPECT_EQ(best_published(model("gtx1080ti", "lyra2-v1", lyra2rev2)).value().hashes_per_second,
            78e6);
  lyra2rev2["variant"] = "rev3";
  EXPECT_FALSE(best_published(model("gtx1080ti", "lyra2-v1", lyra2rev2)));
}

TEST(Published, IsNotLentToOtherParametersOrCards) {
  EXPECT_FALSE(best_published(argon2id({{"threads", "4"}})));
  EXPECT_FALSE(best_published(argon2id({{"argon2_version", "16"}})));
  EXPECT_FALSE(best_published(argon2id({{"mcost", "32768"}})));
  EXPECT_FALSE(best_published(argon2id({{"outlen", "4096"}})));
  EXPECT_FALSE(best_published(argon2id({}, {.memory_cap = GiB})));
  EXPECT_FALSE(best_published(model("rtx4090", "argon2d", {{"mcost", "65536"}})));
  EXPECT_FALSE(best_published(model("h100", "argon2id", {{"mcost", "65536"}})));
  EXPECT_FALSE(best_published(model("rtx4090", "scrypt", {{"mcost", "32768"}, {"blocks", "4"}})));
}

TEST(Published, StandsBesideTheCeilingWithItsSource) {
  const Record record = argon2id({{"tcost", "3"}});
  const std::string table = to_text(report::run_blocks({.records = std::vector{record}}));
  EXPECT_THAT(table, ContainsRegex("published +imported GPU +1,722 "));
  EXPECT_THAT(table, HasSubstr("https://github.com/hashcat/hashcat/commit/d9918d7e"));
  EXPECT_THAT(to_json(record),
              HasSubstr(R"("published":{"hashes_per_second":1722.0,"source":"imported")"));
}

}  // namespace
}  // namespace gpubench
