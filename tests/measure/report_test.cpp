#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "commands/report/run.hpp"
#include "core/text.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/records/modelled.hpp"
#include "tests/measure/fakes.hpp"
#include "tests/measure/records.hpp"

namespace gpubench {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

Record defender() {
  return {.params = lyra2(),
          .device = {.id = "cpu", .name = "A CPU", .api = "native"},
          .role = Role::defender,
          .figures = Figures{.rate = summarise({99, 100, 101}, "converged"),
                             .warm_rate = summarise({200}, "max-time"),
                             .latency = summarise({0.04}, "max-time"),
                             .tuning = {.batch = 4}},
          .cores = 4};
}

Record attacker() {
  return {
      .params = lyra2(),
      .device = {.id = "cuda:0", .name = "A card", .kind = DeviceKind::gpu, .api = "cuda"},
      .figures = Figures{.rate = summarise({5000, 5000}, "converged"),
                         .tuning = {.kernel = "four-lane", .batch = 1024},
                         .device_memory_bytes = 3 * GiB,
                         .verified = 32,
                         .ceiling = Ceiling{.hashes_per_second = 20000, .limited_by = "bandwidth"},
                         .curve = {{.batch = 512, .hashes_per_second = 2600}},
                         .power = Power{.watts = 250}}};
}

// The table, with each run of spaces and line breaks as one space.
std::string words_of(const std::vector<Record>& records) {
  std::string words;
  for (const char letter : to_text(report::run_blocks({.records = records}))) {
    const bool blank = letter == ' ' || letter == '\n';
    if (!blank || !words.ends_with(' ')) words += blank ? ' ' : letter;
  }
  return words;
}

TEST(Json, HoldsTheFixedFields) {
  json line = parsed(attacker());
  EXPECT_EQ(line["schema"], 1);
  EXPECT_EQ(line["scheme"], "lyra2");
  EXPECT_EQ(line["params"], json::parse(R"({"variant": "v3", "sponge": "blamka", "blocks": 12,
    "rounds": 1, "columns": 256, "threads": 1, "mcost": 64, "tcost": 1, "outlen": 32})"));
  EXPECT_EQ(line["memory_bytes"], 64 * 256 * 96);
  EXPECT_EQ(line["device"]["kind"], "gpu");
  EXPECT_EQ(line["role"], "attacker");
  EXPECT_EQ(line["source"], "measured");
  EXPECT_EQ(line["hashes_per_second"], 5000);
  EXPECT_EQ(line["batch"], 1024);
  EXPECT_EQ(line["verified"], 32);
  EXPECT_EQ(line["ceiling_hashes_per_second"], 20000);
  EXPECT_EQ(line["limited_by"], "bandwidth");
  EXPECT_EQ(line["power"]["hashes_per_joule"], 20);
  EXPECT_EQ(line["curve"][0]["estimated"], true);

  line = parsed(defender());
  EXPECT_EQ(line["latency_seconds"], 0.04);
  EXPECT_EQ(line["warm_hashes_per_second"], 200);
  EXPECT_EQ(line["cores"], 4);
  EXPECT_EQ(line["sampling"]["rate"]["samples"], json::parse("[99, 100, 101]"));
  EXPECT_TRUE(line.at("ceiling_hashes_per_second").is_null());
}

TEST(Json, AFailedRecordHasNoRateOfAnyKind) {
  for (const Status status : {Status::infeasible, Status::error, Status::mismatch}) {
    Record record = attacker();
    record.fail(status, "two\nlines and a stray \xff");
    const std::string line = to_json(record);
    EXPECT_THAT(line, Not(HasSubstr("hashes_per")));
    EXPECT_THAT(line, Not(HasSubstr("latency")));
    EXPECT_THAT(line, Not(HasSubstr("\n")));
    EXPECT_EQ(json::parse(line)["status"], name_of(status));
  }
}

TEST(Json, EveryKeyIsInTheManual) {
  std::ostringstream manual;
  manual << std::ifstream(SOURCE_DIR "/docs/record.md").rdbuf();
  Record record = attacker();
  record.bytes_needed = 1;
  record.figures.value().probes = Probes{};
  const json flat = parsed(record).flatten();
  for (const auto& item : flat.items()) {
    if (item.key().starts_with("/params/")) continue;
    for (const std::string& key : split(item.key().substr(1), '/')) {
      if (key == "0" || key == "1") continue;
      EXPECT_NE(manual.str().find('`' + key + '`'), std::string::npos) << item.key();
    }
  }
}

TEST(Table, ComparesEachAttackerWithTheDefender) {
  Record model = attacker();
  model.source = Source::modelled;
  model.device.id = "model:card";
  model.figures.value().rate = {.median = 20000};
  const std::string words = words_of({defender(), attacker(), model});
  EXPECT_THAT(words, HasSubstr("1.5 MiB for one hash == " + lyra2()->describe()));
  EXPECT_THAT(words, HasSubstr("cpu measured CPU 4 4 40 ms (once) - 100 ±1.5% 200 (once)"));
  EXPECT_THAT(
      words,
      HasSubstr("cuda:0 measured GPU 5,000 ±0.0% 1,024 3 GiB 25% bandwidth ≥ 50× ≥ 200 cores"));
  EXPECT_THAT(
      words,
      HasSubstr("model:card modelled GPU 20,000 1,024 3 GiB 100% bandwidth ≤ 200× ≤ 800 cores"));
  EXPECT_THAT(words,
              testing::ContainsRegex("at least 5,000 guesses.* 50 times.*ceiling is 20,000"));
  EXPECT_THAT(words, HasSubstr("250 W, 20 guesses a joule"));
  EXPECT_THAT(words, Not(HasSubstr("No GPU was measured")));
  EXPECT_THAT(words_of({defender(), model}), HasSubstr("No GPU was measured"));
}

TEST(Table, CountsOnlyTheCoresThatTheDefenderUsedAndPrefersOurOwn) {
  Record library = defender();
  library.device = {.id = "phs:slow.so", .api = "phs"};
  library.figures.value().rate.median = 10;
  Record cramped = defender();
  cramped.figures.value().tuning.batch = 2;
  EXPECT_THAT(words_of({library, cramped, attacker()}), HasSubstr("≥ 50× ≥ 100 cores"));
  EXPECT_THAT(words_of({library, cramped, attacker()}),
              HasSubstr("phs:slow.so, multiply the advantages by 10."));
  EXPECT_THAT(words_of({library, attacker()}), HasSubstr("≥ 500×"));
}

TEST(Table, NeverComparesAcrossParametersOrWithAFailure) {
  Record other = defender();
  other.params = lyra2({{"tcost", "2"}});
  Record failed = defender();
  failed.fail(Status::mismatch, "slot 0");
  const std::string words = words_of({other, failed, attacker()});
  EXPECT_THAT(words, HasSubstr("cpu mismatch: slot 0"));
  EXPECT_THAT(words, HasSubstr("No defender has a rate for it"));
  EXPECT_THAT(words, Not(HasSubstr("×")));
  EXPECT_THAT(words_of({failed}), HasSubstr("No device gave a rate"));
}

TEST(Table, FitsATerminalAndCannotDriveIt) {
  Record failed = attacker();
  failed.device.name = "\x1b[2J";
  failed.fail(Status::error, join(std::vector<std::string>(60, "why"), " "));
  const Record model = model_record(built_in_cards().find("rx7900xtx"), lyra2(), {});
  Record program = defender();
  program.device.id = "cmd:" + join(std::vector<std::string>(30, "word"), " ");
  const std::string table = to_text(
      report::run_blocks({.records = std::vector{defender(), program, attacker(), failed, model}}));
  EXPECT_THAT(table, Not(HasSubstr("\x1b")));
  for (const std::string& line : split(table, '\n')) {
    EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }), 120)
        << line;
  }
}

}  // namespace
}  // namespace gpubench
