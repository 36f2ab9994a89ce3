#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/units.hpp"
#include "eval/ceiling.hpp"
#include "eval/table.hpp"
#include "tests/eval/fakes.hpp"

namespace gpubench::eval {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

const Catalogue catalogue;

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

json parsed(const Record& record) { return json::parse(to_json(record)); }

// The table, with each run of spaces and line breaks as one space.
std::string words_of(const std::vector<Record>& records) {
  std::string words;
  for (const char letter : format_table(records)) {
    const bool blank = letter == ' ' || letter == '\n';
    if (!blank || !words.ends_with(' ')) words += blank ? ' ' : letter;
  }
  return words;
}

// Round numbers, so that the bounds can be worked out on paper.
const Card round_card{.id = "round",
                      .memory_bytes = 1e9,
                      .bytes_per_second = 1e11,
                      .compute_units = 10,
                      .clock_hertz = 1e9,
                      .cache_bytes = 1e6,
                      .shared_bytes_per_unit = 4e4,
                      .register_bytes_per_unit = 6e4};
const Cost round_cost{.memory_bytes = 1'000'000,
                      .occupancy = 0.5,
                      .traffic_bytes = 1e7,
                      .operations = 1e7,
                      .chain_instructions = 1e5,
                      .chain_reads = 2e4};

TEST(Ceiling, IsTheLeastOfThreeBounds) {
  const Ceiling ceiling = ceiling_of(round_card, round_cost);
  EXPECT_DOUBLE_EQ(ceiling.chain_seconds, 1e-3);
  EXPECT_DOUBLE_EQ(ceiling.compute, 128'000);
  EXPECT_DOUBLE_EQ(ceiling.bandwidth, 10'000 + 2'000);
  EXPECT_DOUBLE_EQ(ceiling.capacity, 2'000'000);
  EXPECT_EQ(ceiling.hashes_per_second, ceiling.bandwidth);
  EXPECT_EQ(ceiling.in_flight, 12U);
  EXPECT_DOUBLE_EQ(ceiling_of(round_card, round_cost, {}, 2'000'000).hashes_per_second, 4'000);
}

TEST(Ceiling, ProbesOnlyRaiseIt) {
  const Ceiling slow = ceiling_of(round_card, round_cost, Probes{1e10, 8e-9, 1e11});
  EXPECT_DOUBLE_EQ(slow.hashes_per_second, 12'000);
  EXPECT_EQ(slow.basis, "catalogue:round");
  const Ceiling fast = ceiling_of(round_card, round_cost, Probes{2e11, 2e-9, 2e12});
  EXPECT_DOUBLE_EQ(fast.hashes_per_second, 24'000);
  EXPECT_DOUBLE_EQ(fast.compute, 200'000);
  EXPECT_EQ(fast.basis, "catalogue:round+probes");
}

TEST(Ceiling, AnUnknownCardNeedsProbesAndACpuHasNone) {
  DeviceInfo device{.kind = DeviceKind::gpu, .memory_bytes = 8 * GiB, .compute_units = 20};
  const Probes probes{3e11, 2e-9, 4e12};
  EXPECT_FALSE(ceiling_of(device, catalogue, *lyra2(), {}, unlimited));
  EXPECT_EQ(ceiling_of(device, catalogue, *lyra2(), probes, unlimited).value().basis,
            "driver+probes");
  device.kind = DeviceKind::cpu;
  EXPECT_FALSE(ceiling_of(device, catalogue, *lyra2(), probes, unlimited));
}

TEST(Model, AnH100IsBoundByComputeThenBandwidthThenCapacity) {
  const auto limit = [](const std::string& rows) {
    const Record record = model_record(catalogue.find("h100"), lyra2({{"mcost", rows}}), {});
    const Figures figures = record.figures.value();
    EXPECT_EQ(figures.rate.median, figures.ceiling.value().hashes_per_second);
    EXPECT_EQ(figures.tuning.batch, figures.ceiling.value().in_flight);
    EXPECT_LE(figures.device_memory_bytes, 80 * GiB);
    return figures.ceiling.value().limited_by;
  };
  EXPECT_EQ(limit("3"), "bandwidth");
  EXPECT_EQ(limit("1024"), "bandwidth");
  EXPECT_EQ(limit("16384"), "capacity");
  const ParamsPtr tiny = lyra2({{"mcost", "4"}, {"columns", "4"}});
  EXPECT_EQ(parsed(model_record(catalogue.find("h100"), tiny, {}))["limited_by"], "compute");
}

Figures modelled(const std::string& card, const ParamsPtr& params, const Options& options = {}) {
  return model_record(catalogue.find(card), params, options).figures.value();
}

TEST(Model, AnRtx4090LiesJustAboveHashcatsArgon2id) {
  const ParamsPtr params = find_scheme("argon2id").parse({{"memory", "64MiB"}, {"tcost", "3"}});
  const double ceiling = modelled("rtx4090", params).rate.median;
  EXPECT_GT(ceiling, 1703);
  EXPECT_LT(ceiling, 2000);
}

TEST(Model, TakesTheBestTradeOffThatFits) {
  const ParamsPtr params = find_scheme("scrypt").parse({{"memory", "128MiB"}});
  const Card& card = catalogue.find("rtx4090");
  const Ceiling best = modelled("rtx4090", params).ceiling.value();
  EXPECT_GT(best.keep, 1U);
  for (const Cost& attack : params->attacks()) {
    EXPECT_LE(ceiling_of(card, attack).hashes_per_second, best.hashes_per_second);
  }
  const Record record = model_record(card, params, {});
  EXPECT_EQ(parsed(record)["ceiling"]["keep"], best.keep);
  EXPECT_THAT(words_of({record}), HasSubstr("keeping 1 block in " + std::to_string(best.keep)));
  EXPECT_EQ(ceiling_of(model_info(card), catalogue, *params, {}, unlimited).value().keep,
            best.keep);

  const Figures cramped = modelled("rtx4090", params, {.memory_cap = MiB});
  EXPECT_GE(cramped.ceiling.value().keep, 128U);
  EXPECT_LE(cramped.device_memory_bytes, MiB);
}

TEST(Model, IsLabelledAndRefusesWhatDoesNotFit) {
  json fits = parsed(model_record(catalogue.find("T4"), lyra2(), {}));
  EXPECT_EQ(fits["source"], "modelled");
  EXPECT_EQ(fits["device"]["id"], "model:t4");
  EXPECT_EQ(fits["verified"], 0);
  EXPECT_FALSE(fits.contains("sampling"));

  json refused = parsed(model_record(catalogue.find("t4"), lyra2({{"mcost", "1048576"}}), {}));
  EXPECT_EQ(refused["status"], "infeasible");
  EXPECT_EQ(refused["bytes_needed"], 24 * GiB);
  EXPECT_EQ(refused["bytes_free"], 16 * GiB);
  EXPECT_EQ(model_record(catalogue.find("t4"), lyra2(), {.memory_cap = MiB}).bytes_free, MiB);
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
  EXPECT_THAT(words, HasSubstr("at least 5,000 guesses a second (50 times the defender's rate, "
                               "worth 200 defender cores), and with perfect code at most 20,000"));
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
              HasSubstr("phs:slow.so, multiply them by 10."));
  EXPECT_THAT(words_of({library, attacker()}), HasSubstr("≥ 500×"));
}

TEST(Table, NeverComparesAcrossParametersOrWithAFailure) {
  Record other = defender();
  other.params = lyra2({{"tcost", "2"}});
  Record failed = defender();
  failed.fail(Status::mismatch, "slot 0");
  const std::string words = words_of({other, failed, attacker()});
  EXPECT_THAT(words, HasSubstr("cpu mismatch: slot 0"));
  EXPECT_THAT(words, HasSubstr("No defender was measured"));
  EXPECT_THAT(words, Not(HasSubstr("×")));
  EXPECT_THAT(words_of({failed}), HasSubstr("No device gave a rate"));
}

TEST(Table, FitsATerminalAndCannotDriveIt) {
  Record failed = attacker();
  failed.device.name = "\x1b[2J";
  failed.fail(Status::error, join(std::vector<std::string>(60, "why"), " "));
  const Record model = model_record(catalogue.find("rx7900xtx"), lyra2(), {});
  Record program = defender();
  program.device.id = "cmd:" + join(std::vector<std::string>(30, "word"), " ");
  const std::string table =
      format_table(std::vector{defender(), program, attacker(), failed, model});
  EXPECT_THAT(table, Not(HasSubstr("\x1b")));
  for (const std::string& line : split(table, '\n')) {
    EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }), 120)
        << line;
  }
}

}  // namespace
}  // namespace gpubench::eval
