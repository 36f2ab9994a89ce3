#include <gtest/gtest.h>

#include "formats/input/cells.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/ceiling/custom_hardware.hpp"
#include "measure/ceiling/rents.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

ParamsPtr owasp_argon2() {
  return find_scheme("argon2id").parse({{"memory", "19MiB"}, {"tcost", "2"}});
}

double billion_on(const std::string& card, const Params& params) {
  const Rents rents;
  const Rent& rent =
      *std::ranges::find(rents.all(), card, [](const Rent& one) { return one.card.id; });
  return 1e9 *
         GuessCost{rent, best_attack(rent.card, params, {}, unlimited).ceiling.hashes_per_second}
             .dollars();
}

TEST(Costs, ABillionGuessesOfArgon2idOnFourCards) {
  for (const auto& [card, dollars] :
       {std::pair("h100", 13.07), {"rtx4090", 6.35}, {"rtx3080", 3.20}, {"gtx1080ti", 2.94}})
    EXPECT_NEAR(billion_on(card, *owasp_argon2()), dollars, 0.006) << card;
}

TEST(Costs, NoCardIsCheaperThanTheCheapest) {
  const Rents rents;
  EXPECT_EQ(rents.all().size(), 33U);
  const double least = 1e9 * rents.cheapest(*owasp_argon2()).dollars();
  for (const Rent& rent : rents.all()) EXPECT_LE(least, billion_on(rent.card.id, *owasp_argon2()));
  const GuessCost given = Rents(built_in_cards(), {{"model:H100", 0.01}}).cheapest(*owasp_argon2());
  EXPECT_EQ(given.rent.card.id, "h100");
  EXPECT_EQ(given.rent.date, "");
}

TEST(Costs, ACardThatCannotHoldOneHashIsNotTheCheapest) {
  const ParamsPtr vast = find_scheme("argon2id").parse({{"memory", "100GiB"}, {"tcost", "2"}});
  EXPECT_GT(Rents().cheapest(*vast).rent.card.memory_bytes, 100.0 * GiB);
}

TEST(Costs, CustomHardwareAgainstARented4090) {
  const auto gain = [](const char* scheme, const Settings& settings) {
    const ParamsPtr params = find_scheme(scheme).parse(settings);
    return billion_on("rtx4090", *params) / (1e9 * custom_dollars(*params));
  };
  EXPECT_NEAR(gain("pbkdf2-sha256", {{"tcost", "600000"}}) / 13'000, 1, 0.04);
  EXPECT_NEAR(gain("bcrypt", {{"tcost", "10"}}) / 490, 1, 0.04);
  EXPECT_NEAR(gain("argon2id", {{"memory", "19MiB"}, {"tcost", "2"}}) / 990, 1, 0.04);
  // One pass has a trade-off that pays on such chips, which raises the gain from 48.
  const Settings one_pass{{"memory", "1GiB"}, {"tcost", "1"}};
  const ParamsPtr large = find_scheme("argon2id").parse(one_pass);
  EXPECT_NEAR(billion_on("rtx4090", *large) / (1e9 * custom_cost(demand_of(large->cost())).least()),
              48, 2);
  EXPECT_NEAR(gain("argon2id", one_pass), 64, 2);
}

// Real machines, each with the ratio of the model's cost to its own.
TEST(Costs, TheModelFitsMiningChips) {
  const std::map<std::string, double> modelled{
      {"sha256d", custom_cost({.operations = 2 * sha256_operations}).least()},
      {"scrypt N=1024 r=1 p=1",
       custom_dollars(*find_scheme("scrypt").parse({{"mcost", "1024"}, {"blocks", "1"}}))},
      {"ethash", custom_cost({.traffic_bytes = 8192}).in_hbm},
      // Twelve rounds of eight mixes.
      {"blake2b", custom_cost({.operations = 12 * 8 * blake2b_mix.operations}).least()},
      {"bcrypt cost=5", custom_dollars(*find_scheme("bcrypt").parse({{"tcost", "5"}}))}};
  for (const auto& [name, dollars] : {std::pair("sha256d", 3.6e-19),
                                      {"scrypt N=1024 r=1 p=1", 5.4e-15},
                                      {"ethash", 1.8e-14},
                                      {"blake2b", 3.2e-19},
                                      {"bcrypt cost=5", 2.0e-13}})
    EXPECT_NEAR(modelled.at(name) / dollars, 1, 0.03) << name;

  TextReader reader(SOURCE_DIR "/tests/input/samples/custom-hardware.csv");
  read_cells(reader, ',');
  int machines = 0;
  for (; reader.peek() != nullptr; ++machines) {
    const Cells row = read_cells(reader, ',');
    const auto figure = [&](std::size_t at) { return std::stod("0" + row[at]); };
    EXPECT_NEAR(modelled.at(row[1]) / machine_dollars(figure(2), figure(3), figure(4)) / figure(5),
                1, 0.05)
        << row[0];
  }
  EXPECT_EQ(machines, 22);
}

}  // namespace
}  // namespace gpubench
