#include <gmock/gmock.h>

#include <random>

#include "core/text.hpp"
#include "measure/records/files/results.hpp"
#include "tests/input/every_reader.hpp"
#include "tests/input/forms.hpp"
#include "tests/measure/fakes.hpp"

namespace gpubench {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// No two values are alike, so that a field read into another's place shows.
Record full_record() {
  return {
      .params = lyra2({{"tcost", "7"}, {"threads", "2"}}),
      .device = {"cuda:1", "Kärtchen \"😀\" {[", DeviceKind::gpu, "cuda", "580", "0000:3b:00.0", 1,
                 2, 3.5, 4.5, 5, 6},
      .figures = Figures{.rate = summarise({0.1, 1.0 / 3, 7e9}, "converged"),
                         .warm_rate = summarise({8}, "max-time"),
                         .latency = summarise({9, 10}, "max-samples"),
                         .warm_latency = summarise({11}, "max-time"),
                         .tuning = {"four-lane", 12, 13, 14, 15, 16},
                         .tuning_source = "searched",
                         .device_memory_bytes = 17,
                         .hashes_timed = 18,
                         .verified = 19,
                         .cpu_seconds_per_hash = 20.5,
                         .peak_memory_bytes = 21,
                         .ceiling = Ceiling{22.5, "capacity", 23, 24, 25, 67, 26, 27, 28, 0.29,
                                            "driver", 66},
                         .probes = Probes{30, 31, 32, 58, 59},
                         .curve = {{33, 34, 35.5, false}, {36, 37, 38.5, true}},
                         .power = Power{39, 40, 41, {"thermal"}, 42, 60, 61},
                         .explanation = Explanation{62, 63, 64, 65, "nvml", "traffic", "because"}},
      .cores = 43,
      .checked_against = "cpu:avx2",
      .options = {44.5, 45, "one-thread", 46, 47, 48, ~std::uint64_t{0}, 49.5, {"a", "b"}},
      .times = {50, 51, 52, 53, 54, 55},
      .warnings = {{"overrun", "late"}, {"outliers", "odd"}},
      .notes = {"a\nb", "{\"schema\":"},
      .shard = "2/4",
      .provenance = {"9.9", "abc", "2026-01-31T12:00:00Z", {"host", "os", "cpu", 56, 57, "never"}}};
}

const std::string least =
    R"({"schema":1,"scheme":"scrypt","params":{"mcost":16},"device":{"id":"cuda:0","kind":"gpu"},)"
    R"("role":"attacker","source":"measured","status":"ok","hashes_per_second":5})";

const std::string least_tradeoff =
    R"({"schema":1,"kind":"tradeoff","graph":"catena-3","keep":0.5,"computation_penalty":3})";

Results read(const std::string& bytes) {
  TextReader reader(bytes, "f");
  Results results;
  read_results(reader, results);
  return results;
}

std::string complaint(const std::string& bytes) {
  return complaint_of([&] { read(bytes); });
}

std::string lines_of(const Results& results) {
  std::string lines;
  for (const Record& record : results.records) lines += to_json(record) + "\n";
  return lines;
}

TEST(Results, EveryFieldComesBackHoweverTheFileWasSaved) {
  Record refused = full_record();
  refused.refuse(Infeasible("the card", 9, 8));
  const std::string lines = to_json(full_record()) + "\n" + to_json(refused) + "\n";
  EXPECT_EQ(lines_of(read(lines)), lines);
  for (const auto& [form, bytes] : saved_forms(lines))
    EXPECT_EQ(lines_of(read(bytes)), lines) << form;
  const std::string indented = with(lines, ",\"", ",\n  \"");
  EXPECT_EQ(lines_of(read(indented)), lines);
  EXPECT_EQ(lines_of(read("[" + with(indented, "}\n{", "},\n{") + "]")), lines);
  EXPECT_EQ(lines_of(read(lines + "\xef\xbb\xbf" + lines)), lines + lines);
}

TEST(Results, CharactersAndLineEndsMayStraddleAReadFromDisk) {
  const ScratchFolder folder;
  for (std::size_t before = 8187; before < 8194; ++before) {
    const std::string first = std::string(before, 'x') + "😀";
    TextReader reader(folder.write("f", encode(first + "\r\nü", "UTF-16LE")));
    EXPECT_EQ(reader.next()->text, first);
    EXPECT_EQ(reader.peek()->number, 2U);
    EXPECT_EQ(reader.next()->text, "ü");
  }
  EXPECT_EQ(TextReader("\xff\xfe\x3d\xd8\x00\xde\x00\xdc"s, "f").next()->text, "😀\ufffd");
  EXPECT_EQ(TextReader("\xfc 1\xe9", "f").next()->text, "ü 1\ufffd");
}

// Detectors that go by the statistics of prose misread each of these in one encoding or both.
TEST(Text, ShortAndNearlyAsciiFilesAreNotMisread) {
  const std::string prose = "this is the one that we are using in production and it is in Z";
  for (const auto& [text, windows] : {std::pair{"latency µs"s, "latency \xb5s"s},
                                      {"64\u00a0MiB", "64\xa0MiB"},
                                      {prose + "ürich", prose + "\xfcrich"}}) {
    for (const std::string& bytes : {text, windows, encode(text, "UTF-16LE")})
      EXPECT_EQ(TextReader(bytes, "f").next()->text, text);
  }
}

// Never change this sample: users keep such files.
TEST(Results, ThoseOfSchemaOneStillOpen) {
  const Results results = read(sample("schema-1.jsonl"));
  EXPECT_THAT(results.warnings, testing::IsEmpty());
  std::string seen;
  for (const Record& record : results.records) {
    seen += std::string(name_of(record.source)) + " " + std::string(name_of(record.status)) + ",";
  }
  EXPECT_EQ(seen,
            "measured ok,measured ok,modelled ok,modelled infeasible,measured error,measured "
            "mismatch,measured ok,imported ok,imported ok,");
  EXPECT_EQ(results.records.at(0).figures->rate.median, 131.27321894917932);
  EXPECT_EQ(results.records.at(2).figures->ceiling->limited_by, "compute");
  EXPECT_TRUE(results.records.at(6).advice);
  EXPECT_EQ(results.tradeoffs.size(), 4U);
}

TEST(Results, NeedFewFieldsAndMayHaveOthers) {
  const Results results =
      read(with(least, "\"role", R"("new":{"schema":[2]},"batch":12.0,"power":null,"role)"));
  const Record& record = results.records.at(0);
  EXPECT_EQ(record.params->describe(), "scrypt mcost=16 blocks=8 threads=1 outlen=32");
  EXPECT_EQ(record.device.name + " " + record.device.api, "cuda:0 cuda");
  EXPECT_EQ(record.figures->rate.median, 5);
  EXPECT_EQ(record.figures->tuning.batch, 12U);
  EXPECT_THAT(results.warnings, testing::IsEmpty());

  EXPECT_THAT(read(with(least, "16", "16,\"salt\":1") + "\n{\"schema\":1,\"kind\":\"x\"}").warnings,
              ElementsAre("f:1: ignored \"salt\", which is no parameter of scrypt",
                          "f:2: passed over a record of the unknown kind \"x\""));
  EXPECT_FALSE(read(with(least, "\"ok", "\"mismatch")).records.at(0).figures);
}

TEST(Results, ALineTornAtAnyByteCostsOnlyItself) {
  const std::string line = to_json(full_record());
  const std::string zeros(9, '\0');
  for (std::size_t length = 1; length < line.size(); ++length) {
    const std::string torn = line.substr(0, length);
    // After it: the end, a later run, another writer at once, or the zeros of a crash.
    const std::vector<std::string> files{
        least + "\n" + least + "\n" + torn, least + "\n" + torn + "\n" + least,
        least + "\n" + torn + least, torn + zeros + "\n" + least + least,
        torn + zeros + "\":1}}\n" + least + least};
    for (std::size_t i = length % 2; i < files.size(); i += 2) {
      const Results results = read(files[i]);
      ASSERT_EQ(results.records.size(), 2U) << files[i];
      ASSERT_THAT(results.warnings,
                  ElementsAre(testing::EndsWith(": passed over a record that was cut short")));
    }
  }
  EXPECT_THAT(read(least + "\n\n" + zeros + "\n{\n" + least).warnings,
              ElementsAre(testing::MatchesRegex("f:3: .*cut short.*1 more.*line 4.*")));
}

// As the first release printed them.
const std::string printed_table =
    "note: no GPU was found\n== 24 MiB for one hash ==\n"
    "lyra2 variant=v3 sponge=blamka mcost=1024 tcost=1 outlen=32\n\n"
    "attacker       source         hashes/s  in flight  memory\n"
    "cmd:f {salt}   measured CPU  112 ±1.3%          2  48 MiB\n\n"
    "One login takes 20.2 ms and 24 MiB; 2 cores serve 89.3 a second.\n";

TEST(Results, OutputBetweenThemCostsNone) {
  const std::string line = to_json(full_record()) + "\n";
  const std::string file = printed_table + line + line + printed_table + line + printed_table;
  const Results results = read(file);
  EXPECT_EQ(lines_of(results), line + line + line);
  EXPECT_THAT(results.warnings,
              ElementsAre(testing::AllOf(StartsWith("f:1: passed over text that is no record"),
                                         testing::EndsWith("(and 17 more, the last on line 27)"))));
  const ScratchFolder folder;
  EXPECT_EQ(read_earlier_results(folder.write("f", file)).records.size(), 3U);
  EXPECT_EQ(read_plan(folder.write("f", file)).points.size(), 1U);
}

TEST(Results, OutputOverThemCostsOnlyWhatItCovers) {
  const std::string line = to_json(full_record()) + "\n";
  for (std::size_t covered = 1; covered + 1 < line.size(); ++covered) {
    const Results results = read(printed_table + line.substr(covered) + line);
    ASSERT_EQ(lines_of(results), line) << covered;
    ASSERT_THAT(results.warnings,
                ElementsAre(HasSubstr("may have replaced some records"),
                            "f:9: passed over a record whose beginning is damaged"))
        << covered;
  }
  EXPECT_EQ(read("# " + line + least).records.size(), 1U);
  EXPECT_THAT(complaint(printed_table + with(least, ":5", ":x") + "\n" + least),
              StartsWith("f:9: not JSON"));
}

TEST(Results, DatesMayBeCountedFrom1970) {
  const auto dated = [](const std::string& date) {
    return read(with(least, ":5", ":5,\"date\":" + date));
  };
  for (const char* date :
       {"1769860800000", "1769860800000.0", "1769860800", "1769860800000000000"}) {
    EXPECT_EQ(dated(date).records.at(0).provenance.date, "2026-01-31T12:00:00Z") << date;
  }
  EXPECT_THAT(dated("\"01/02/2026\"").warnings, ElementsAre(HasSubstr("counts as the oldest")));
}

TEST(Results, AFaultIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {least + " hello", "expected a JSON object"},
      {with(least, "16", "16,\"N\":32,\"r\":1"), "params has \"r\", which a record calls blocks"},
      {with(least, ":5", ":5,\"date\":46000"), "date 46000: must be a date"},
      {"{\"a\" 1}", "not JSON"},
      {"{\"schema\":2}", "schema 2 is newer"},
      {"{\"mcost\":8}", "not a result record"},
      {with(least, ":5", ":\"5\""), "hashes_per_second \"5\": must be a number"},
      {with(least, ":5", ":0"), "hashes_per_second 0"},
      {with(least, ":5", ":1e999"), "overflow"},
      {with(least, ":5", ":NaN"), "not JSON"},
      {with(least, ":5", ":null"), "\"hashes_per_second\" is missing"},
      {with(least, ":5", ":5,\"status\":\"error\""), "\"status\" is given twice"},
      {with(least, "gpu", "tpu"), "device.kind \"tpu\": must be one of cpu, gpu"},
      {with(least, "16", "17"), "mcost 17"},
      {with(least, "16", "-16"), "params.mcost -16"},
      {with(least, "measured", "imported"), "\"imported_from\" is missing"},
      {with(least, "scrypt", "md5"), "md5"},
      {with(least, ":5", R"(:5,"recommended":"yes")"),
       "recommended \"yes\": must be true or false"},
      {with(least, ":5", R"(:5,"recommended":2)"), "recommended 2: must be true or false"},
      {with(least, ":5", R"(:5,"recommended":true,"advice":{"run":7})"),
       "advice.run 7: must be text"},
      {with(least, ":5", R"(:5,"recommended":true,"advice":{"load":{"hash_samples":[-1]}})"),
       "advice.load.hash_samples -1"},
      {with(least, ":5", R"(:5,"sampling":{"rate":{"samples":[5,null]}})"),
       "\"sampling.rate.samples\" is missing"},
      {with(least_tradeoff, "0.5", "1.5"), "keep 1.5: must be at most 1"},
      {with(least_tradeoff, ":3", ":1e300"), "computation_penalty 1e+300"},
      {with(least_tradeoff, ":3", R"(:3,"against":[{"in_flight":0.5}])"), "against.in_flight 0.5"}};
  for (const auto& [line, message] : faults) {
    EXPECT_THAT(complaint(least + "\r\n\r\n" + line + "\n" + least),
                testing::AllOf(StartsWith("f:3: "), HasSubstr(message)));
  }
  EXPECT_THAT(complaint("hello\n{\"mcost\":8}"), StartsWith("f:1: expected a JSON object"));
  EXPECT_THAT(complaint("[" + least), HasSubstr("never closed"));
}

TEST(Results, AFileWithNoUsableLineIsAnError) {
  EXPECT_EQ(complaint("\n"), "f: holds no records");
  EXPECT_EQ(complaint("[]"), "f: holds no records");
  EXPECT_THAT(complaint(least.substr(0, 30)), HasSubstr("cut short, and the file holds no other"));
  EXPECT_THAT(complaint("PK\3\4"), HasSubstr("save the sheet as CSV"));
}

TEST(Results, LimitsHoldOnBothSides) {
  const auto nested = [](std::size_t levels) {
    return with(least, ":5",
                ":5,\"x\":" + std::string(levels - 1, '[') + std::string(levels - 1, ']'));
  };
  EXPECT_EQ(read(nested(64)).records.size(), 1U);
  EXPECT_EQ(complaint(nested(65)), "f:1: nested deeper than the limit of 64 levels");
  EXPECT_THAT(complaint("[" + nested(64) + "]"), HasSubstr("64 levels"));
  EXPECT_THAT(complaint(std::string(100000, '[')), HasSubstr("64 levels"));
  const std::string longest = least + std::string(16 * MiB - least.size(), ' ');
  EXPECT_EQ(read(longest).records.size(), 1U);
  EXPECT_EQ(complaint(longest + " "), "f:1: the line is longer than the limit of 16 MiB");
  EXPECT_THAT(complaint_of([] { read_results({"/dev/zero"}); }), HasSubstr("16 MiB"));
}

TEST(EarlierResults, TakeMoreLinesWhereverTheyWereCutAndInAnyEncoding) {
  const ScratchFolder folder;
  for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE"}) {
    const std::string whole = encode(least + "\n" + least + "\n", encoding);
    for (std::size_t cut = 0; cut < 9; ++cut) {
      const std::string left = whole.substr(0, whole.size() - cut);
      const std::string path = folder.write("f", left);
      const std::size_t before = read_earlier_results(path).records.size();
      const Results after = read(left + bytes_to_append(path, to_json(full_record())));
      EXPECT_GE(after.records.size(), before + 1) << cut;
      EXPECT_EQ(to_json(after.records.back()), to_json(full_record()));
    }
  }
}

TEST(EarlierResults, MayBeAbsentButMayNotBeSomethingElse) {
  const ScratchFolder folder;
  EXPECT_TRUE(read_earlier_results(folder.path + "/new").records.empty());
  EXPECT_EQ(bytes_to_append(folder.path + "/new", "{}"), "{}\n");
  EXPECT_EQ(read_earlier_results(folder.write("torn", "{\"sch")).warnings.size(), 1U);
  for (const std::string& text :
       {sample("imports.csv"), "[" + least + "]", "{\"mcost\":8}"s, "\0\1\2 binary"s}) {
    const std::string path = folder.write("other", text);
    EXPECT_THAT(complaint_of([&] { read_earlier_results(path); }), StartsWith(path + ":1: "));
  }
}

TEST(Readers, SurviveMutatedFiles) {
  std::vector<std::string> seeds{least, to_json(full_record()),
                                 content_of(SOURCE_DIR "/measure/ceiling/cards.json"),
                                 content_of(SOURCE_DIR "/tests/vectors/argon2-netbsd.jsonl")};
  for (const char* name :
       {"plan.csv", "plan.json", "imports.csv", "answers.yml", "answers.txt", "hashcat.txt"})
    seeds.push_back(sample(name));
  std::ranges::copy_if(
      split(sample("schema-1.jsonl"), '\n'), std::back_inserter(seeds),
      [](const std::string& line) { return line.find("\"tradeoff\"") != std::string::npos; });
  const std::vector<std::string> pieces = split(
      "\" , ; \t \n \r { } [ ] : - . # * & = \\ 0 e9 null --- \xff \0 18446744073709551616"s, ' ');
  std::mt19937_64 random(1);
  for (const std::string& seed : seeds) {
    int accepted = 0;
    for (int trial = 0; trial < 400; ++trial) {
      std::string bytes = seed;
      for (int edit = 0; edit <= trial % 3; ++edit) {
        const std::string piece = random() % 4 != 0
                                      ? pieces[random() % pieces.size()]
                                      : seed.substr(random() % seed.size(), random() % 20);
        const std::size_t at = random() % (bytes.size() + 1);
        bytes.replace(at, random() % 3, piece);
      }
      ASSERT_NO_THROW(accepted += feed_every_reader(bytes)) << printable(bytes);
    }
    EXPECT_GT(accepted, 0) << "every mutant was refused, so little was tested: " << seed;
  }
}

}  // namespace
}  // namespace gpubench
