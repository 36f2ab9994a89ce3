#include <gmock/gmock.h>

#include "tests/input/tables.hpp"
#include "tests/measure/fakes.hpp"

namespace gpubench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string imported_lines(const std::string& bytes) {
  std::string lines;
  for (const Record& record : imports_in(bytes)) lines += to_json(record) + "\n";
  return lines;
}

const std::string sample_points =
    "lyra2 variant=v3 sponge=blake2b blocks=12 rounds=1 columns=256 threads=1 mcost=2048 tcost=2 "
    "outlen=32\n"
    "lyra2 variant=v3 sponge=blamka blocks=12 rounds=1 columns=256 threads=2 mcost=1200 tcost=1 "
    "outlen=32\n"
    "argon2id mcost=1572864 tcost=3 threads=4 outlen=32\n"
    "scrypt mcost=16384 blocks=8 threads=1 outlen=32\n";

TEST(Plans, MeanTheSameHoweverTheyWereSaved) {
  for (const char* name : {"plan.csv", "plan.json"}) {
    EXPECT_EQ(points_in(sample(name)), sample_points);
    EXPECT_THAT(plan_in(sample(name)).notes, IsEmpty());
    for (const auto& [form, bytes] : saved_forms(sample(name)))
      EXPECT_EQ(points_in(bytes), sample_points) << name << form;
  }
}

TEST(Plans, MeanTheSameHoweverTheyWereLaidOut) {
  const std::string csv = sample("plan.csv");
  const std::string header = csv.substr(0, csv.find('\n'));
  const std::string german = with(with(with(csv, ",", ";"), "1.5", "1,5"), "16384", "16.384");
  for (const std::string& text :
       {with(csv, ",", ";"),
        with(csv, ",", "\t"),
        with(csv, ",", " , "),
        german,
        "sep=;\n" + german,
        "\"" + with(with(csv, ",", "\",\""), "\n", "\"\n\"") + "\"",
        with(csv, header, "Scheme,MEMORY,m_cost,T cost,--threads,Sponge"),
        with(csv, header, "algorithm,Memory size,M,\"Time\ncost\",Parallelism,sponge"),
        "Our plan, for May\nMemory\n,,,\n" + csv,
        "# scheme, tcost\n" + csv + "# the end",
        "# " + csv,
        "[draft] plan\n" + csv,
        with(csv, "\n", ",,\n") + ",,,,,\n",
        csv + csv,
        with(csv, "48 MiB", "48mib"),
        with(csv, "48 MiB", "48\u00a0MiB"),
        with(csv, "48 MiB", "50 331 648 B"),
        with(csv, "1200", "\"1,200\""),
        with(csv, "1200", "1200.0"),
        with(csv, "1200", "1.2E+03"),
        with(csv, "MiB,,", "MiB,2048,"),
        with(csv, "scrypt,,16384,", "SCRYPT,n/a,16384,-"),
        with(csv, ",\n", "\n"),
        with(with(csv, "sponge\n", "sponge\n---,:-:\n"), ",", " | ")}) {
    EXPECT_EQ(points_in(text), sample_points) << text;
  }
}

TEST(Plans, TakeUnitsInHeadingsAndThePapersLetters) {
  const std::string argon2 = "argon2i mcost=65536 tcost=3 threads=1 outlen=32\n";
  for (const char* text :
       {"tcost,Memory (MiB),scheme\n3,64,argon2i", "scheme;t;memory_bytes\nargon2i;3;67.108.864",
        "scheme,parameters\nargon2i,\"m=65536,t=3\"", "parameters\nargon2i memory = 64 MiB, t=3",
        "{\"scheme\":\"argon2i\",\n\"Memory_KiB\":65536,\"tcost\":\"3\",\"threads\":null}"}) {
    EXPECT_EQ(points_in(text), argon2) << text;
  }
  EXPECT_THAT(points_in("{\"memory\":\" 48\u00a0MiB\"}"), HasSubstr("mcost=2048 "));
  EXPECT_THAT(points_in("R,C,T\n8,16,3"), HasSubstr("columns=16 threads=1 mcost=8 tcost=3"));
  EXPECT_THAT(points_in("scheme,N,r,p\nscrypt,32,2,3"), HasSubstr("mcost=32 blocks=2 threads=3"));
  EXPECT_THAT(points_in("memory\n1,5 MiB"), HasSubstr("mcost=64 "));
}

TEST(Plans, ComeFromRecordsOnceEach) {
  const std::string lines = imported_lines(sample("imports.csv"));
  EXPECT_EQ(plan_in(lines).points.size(), 3U);
  EXPECT_EQ(points_in(lines + "{\"schema\":1,\"sch"), points_in(sample("imports.csv")));
}

TEST(Plans, SayWhatTheyIgnoreOrRound) {
  EXPECT_THAT(plan_in("mcost,notes\n,small ones\n8,").notes,
              ElementsAre(StartsWith("f:2: passed over a row")));
  EXPECT_THAT(plan_in("memory,owner,device,comment\n1 MiB,a,cpu,c").notes,
              ElementsAre(StartsWith("f:2: memory \"1 MiB\" is rounded down to 1008 KiB"),
                          "f:1: ignored the columns \"owner\" and \"device\""));
  EXPECT_THAT(plan_in("{\"mcost\":8,\"owner\":1}").notes,
              ElementsAre("f:1: ignored the key \"owner\""));
  EXPECT_THAT(plan_in("mcost,tcost\n8\n#9,1").notes,
              ElementsAre(StartsWith("f:2: the row ends before \"tcost\""),
                          StartsWith("f:3: passed over")));
}

TEST(Plans, RefuseWhatIsWrongOrCouldMeanTwoThings) {
  const Cases cases{
      {"", "f: holds no parameter sets"},
      {"mcost\n", "f:1: there are no rows"},
      {"8,1\n9,1", "f:1: expected records"},
      {"mcost,tcots\n8,2", "f:1: \"tcots\" is not known; if it means tcost"},
      {"mcost,colums\n8,2", "f:1: \"colums\" is not known; if it means columns"},
      {"schema,mcost\nscrypt,8", "f:1: \"schema\" is not known"},
      {"t,mcost (log2)\n1,8", "f:1: \"mcost (log2)\" is not known"},
      {"m,Time cost\n8,0", "f:2: Time cost 0: must be"},
      {"algorithm,N\nscrypt,9", "f:2: N 9: scrypt"},
      {"algorithm,m\nmd5,8", "f:2: algorithm md5: must be one of"},
      {R"({"memoryCost":2})", "f:1: memoryCost 2: must be"},
      {"{\"mcost\":8}\n{\"mcost\":8,\"thread\":2}", "f:2: \"thread\" is not known"},
      {"{\"mcost\":8}\n{\"mcost\":9\n{\"mcost\":7}", "f:2: not JSON"},
      {"[\n{\"mcost\":8},\n{\n\"mcost\":x}]", "f:4: not JSON"},
      {"// plan\n[\n{\"mcost\":8,\"tcost\":2}]", "f:1: expected a JSON object"},
      {"{\"mcost\":[8,9]}", "f:1: mcost [8,9]"},
      {"{\"schema\":2,\"mcost\":8}", "f:1: schema 2 is newer"},
      {"tcost\n2", "f:2: mcost or memory is needed"},
      {"memory\n\n64", "f:3: memory 64: needs a unit"},
      {"memory\n64M", "f:2: memory 64M: must be one number with a known unit"},
      {"mcost\n64MiB", "f:2: mcost 64MiB"},
      {"mcost;tcost\n8;1,5", "f:2: tcost 1,5"},
      {"mcost;tcost\n8.000;1", "f:2: mcost \"8.000\" could mean 8 or 8000"},
      {"memory;t\n1,024 MiB;1", "f:2: memory \"1,024 MiB\" could mean 1.024 or 1024"},
      {"tcost,mcost\n1,4,096", "f:2: cell 3, \"096\", has no heading"},
      {"mcost,memory\n8,64MiB", "f:2: mcost 8 takes 192 KiB, but the memory is 64 MiB"},
      {"mcost,tcost,t\n8,1,2", "f:2: tcost is given twice"},
      {"mcost,rows\n8,9", "f:2: mcost is given twice"},
      {"scheme,mcost\nscrypt,8\n,16", "f:3: the scheme is empty"},
      {"Scheme: scrypt\nmcost,threads\n8,1", "f:1: scheme stands above the header"},
      {"scheme,mcost,tcost\nscrypt,8,2", "f:2: tcost 2: scrypt has no such"},
      {"parameters\nmcost=8 speed=2", "f:2: parameters"},
      {"mcost,notes\n8,\"open\n9,", "f:2: a quote opens here"}};
  for (const auto& example : cases) {
    EXPECT_THAT(complaint_of([&] { plan_in(example.first); }), StartsWith(example.second));
  }
}

TEST(Plans, HoldAtMostAHundredThousandPoints) {
  std::string text = "mcost\n3\n";
  for (int rows = 3; rows < 100'004; ++rows) text += std::to_string(rows) + "\n";
  EXPECT_EQ(complaint_of([&] { plan_in(text); }),
            "f:100003: more than the limit of 100,000 parameter sets");
}

TEST(Imports, BecomeLabelledRecords) {
  const std::vector<Record> records = imports_in(sample("imports.csv"));
  ASSERT_EQ(records.size(), 4U);
  for (const Record& record : records) EXPECT_EQ(record.source, Source::imported);
  EXPECT_EQ(records[0].params->describe(), "argon2id mcost=65536 tcost=3 threads=1 outlen=32");
  EXPECT_EQ(records[0].device.kind, DeviceKind::gpu);
  EXPECT_EQ(records[0].figures->rate.median, 1703.5);
  EXPECT_EQ(records[0].imported_from, "An invented list, page 2");
  EXPECT_EQ(records[1].figures->rate.median, 7100);
  EXPECT_EQ(records[1].imported_from, "The \"same\" list");
  EXPECT_EQ(records[2].device.kind, DeviceKind::cpu);
  EXPECT_DOUBLE_EQ(records[2].figures->latency->median, 0.4125);
  EXPECT_DOUBLE_EQ(records[2].figures->rate.median, 1 / 0.4125);
  EXPECT_EQ(records[2].cores, 1U);
  EXPECT_THAT(records[2].notes, ElementsAre(HasSubstr("one hash at a time")));
  EXPECT_EQ(records[3].figures->rate.median, 1250);
  EXPECT_EQ(records[3].cores, 16U);
}

TEST(Imports, MeanTheSameHoweverTheyWereSaved) {
  const std::string csv = sample("imports.csv");
  const std::string lines = imported_lines(csv);
  for (const auto& [form, bytes] : saved_forms(csv))
    EXPECT_EQ(imported_lines(bytes), lines) << form;
  EXPECT_EQ(imported_lines(with(csv, "ü", "\xfc")), lines);
  const std::string german =
      with(with(with(with(csv, ",", ";"), "list; ", "list, "), ".", ","), "1250", "1.250");
  EXPECT_EQ(imported_lines(german), lines);
  EXPECT_EQ(imported_lines(lines), lines);
}

TEST(Imports, ReadRatesAsPeopleWriteThem) {
  const auto rate = [](const std::string& heading, const std::string& cell) {
    return imports_in("mcost;device;source;" + heading + "\n8;a;b;" + cell)
        .at(0)
        .figures->rate.median;
  };
  for (const char* cell :
       {"1234567.5", "1234567,5", "1,234,567.5", "1.234.567,5", "1 234 567,5", "1’234’567.5",
        "12,34,567.5", "1.2345675e6", "1234.5675 kH/s", "1.2345675MH/s", "1234567.5/s"}) {
    EXPECT_DOUBLE_EQ(rate("Speed", cell), 1234567.5) << cell;
  }
  EXPECT_EQ(rate("hashes_per_second", "0.125"), 0.125);
  EXPECT_EQ(rate("Rate (kH/s)", "2"), 2000);
  EXPECT_EQ(rate("Latency [µs]", "250"), 4000);
  for (const char* cell :
       {"1.234", "1,234", "1,2,3", "1 2", "0", "-5", "inf", "1e999", "5 ms", "5%", "5-6", "~5"}) {
    EXPECT_THAT(complaint_of([&] { rate("rate", cell); }),
                AllOf(StartsWith("f:2: "), HasSubstr(cell)));
  }
}

TEST(Imports, NeedAFigureADeviceAndASource) {
  const Cases cases{
      {"a,,5,,", "the source is missing"}, {"a,,5,,measured", "who published"},
      {",,5,,b", "the device is missing"}, {"a,,,,b", "needs a rate or a latency"},
      {"a,,,5,b", "needs a unit"},         {"a,attacker,,5ms,b", "an attacker needs a rate"},
      {"a,,5,5ms,b", "give the role"},     {"a,victim,5,,b", "must be defender or attacker"}};
  for (const auto& example : cases) {
    EXPECT_THAT(complaint_of([&] {
                  imports_in("mcost,device,role,rate,latency,source\n8," + example.first);
                }),
                AllOf(StartsWith("f:2: "), HasSubstr(example.second)));
  }
}

}  // namespace
}  // namespace gpubench
