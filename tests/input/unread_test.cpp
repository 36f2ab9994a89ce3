// Something that a reader passes over must not change the answer.
#include <gmock/gmock.h>

#include "tests/input/tables.hpp"
#include "tests/measure/fakes.hpp"

namespace gpubench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string figure_header = "scheme,memory,device,rate,source\n";

double rate_in(const std::string& bytes) { return imports_in(bytes).at(0).figures->rate.median; }

TEST(Unread, ASchemeIsReadUnderAnyHeadingAndASizeInAnyUnit) {
  for (const char* text :
       {"type,memory_cost,time_cost,parallelism\nargon2id,65536,3,4",
        R"({"type":"argon2id","memoryCost":65536,"timeCost":3,"parallelism":4,"hashLength":32})",
        "KDF,m,t,p\nArgon2-ID,65536,3,4", "scheme,m (MiB),t,p\nargon2id,64,3,4",
        "scheme,mcost_kib,Iterations (t),p (lanes)\nargon2id,65536,3,4",
        "scheme,name,m,unit,t,p\nargon2id,argon2id,64,MiB,3,4",
        R"({"scheme":"argon2id","memory":64,"memoryUnit":"MiB","t":3,"p":4})"}) {
    EXPECT_EQ(points_in(text), "argon2id mcost=65536 tcost=3 threads=4 outlen=32\n") << text;
    EXPECT_THAT(plan_in(text).notes, IsEmpty()) << text;
  }
  EXPECT_THAT(points_in("kdf,iterations\nPBKDF2 SHA256,9000"),
              StartsWith("pbkdf2-sha256 tcost=9000"));
  const std::vector<Record> records =
      imports_in("type,memory,t,p,device,rate,source\nargon2id,48MiB,3,1,RTX 4090,1703,hashcat");
  EXPECT_EQ(records.at(0).params->describe(), "argon2id mcost=49152 tcost=3 threads=1 outlen=32");
}

TEST(Unread, WhatMayChangeAPlanIsRefusedByName) {
  const Cases cases{
      {"scheme,memory,time,parallelism\nargon2id,64MiB,3,4",
       "f:2: \"time\" holds \"3\", which may give tcost"},
      {"mcost,numThreads\n8,2", "f:2: \"numThreads\" holds \"2\", which may give threads"},
      {"mcost,extra\n8,\"t=3,p=2\"", "f:2: \"extra\" holds \"t=3,p=2\", which may give tcost"},
      {R"({"mcost":8,"options":{"timeCost":3}})", "f:1: \"options\" holds"},
      {"mcost,paralellism\n8,2", "f:1: \"paralellism\" is not known; if it means threads"},
      {"mcost,t (log2)\n8,2", "f:1: \"t (log2)\" is not known; if it means tcost"},
      {"type,mcost\nballoon,8", "f:2: \"type\" holds \"balloon\", so the scheme may not be lyra2"},
      {R"({"type":2,"memoryCost":65536})", "f:1: \"type\" holds \"2\", so the scheme"},
      {"label,mcost\nArgon2 (v19),8", "f:2: \"label\" holds \"Argon2 (v19)\", so the scheme"},
      {"scrypt run,mcost\nyes,8", "f:2: \"scrypt run\" holds"},
      {"Argon2id settings\nmcost,t\n8,1", "f:3: the title holds \"Argon2id settings\", so"},
      {"All at t=3\nmcost,p\n8,1", "f:3: the title holds \"All at t=3\", which may give tcost"},
      {"scheme,type,mcost\nargon2id,argon2i,8",
       "f:2: scheme is given twice, as \"argon2id\" under \"scheme\" and as \"argon2i\" under"},
      {"mcost,scale\n64,MiB", "f:2: \"scale\" holds \"MiB\", which may give a unit"},
      {"memory,unit\n64 KiB,MiB", "f:2: \"unit\" holds \"MiB\", but \"memory\" has another"}};
  for (const auto& example : cases)
    EXPECT_THAT(complaint_of([&] { plan_in(example.first); }), StartsWith(example.second));
}

TEST(Unread, WhatCannotChangeAPlanIsPassedOver) {
  const std::string plain = points_in("mcost\n8");
  for (const char* text :
       {"mcost,time\n8,250 ms", "mcost,time (ms),timeout\n8,250,10", "mcost,t,time\n8,1,250",
        "mcost,notes\n8,slower than scrypt at t=3", "# not scrypt\nmcost\n8",
        "Lyra2 plan\nmcost,compute units,type\n8,4,gpu", "mcost,class,MB,host\n8,B,64,vm"}) {
    EXPECT_EQ(points_in(text), plain) << text;
  }
}

TEST(Unread, AUnitInItsOwnColumnIsReadOrRefused) {
  const std::string table = "scheme,memory,device,rate,unit,source\nargon2id,64MiB,G,1.7,kH/s,s";
  EXPECT_EQ(rate_in(table), 1700);
  EXPECT_DOUBLE_EQ(rate_in(with(table, "kH/s", "kH/min")), 1700 / 60.0);
  EXPECT_EQ(rate_in(with(table, "1.7", "1.7 kH/s")), 1700);
  const Cases cases{{with(table, "kH/s", "thousands"), "\"unit\" holds \"thousands\""},
                    {with(table, "kH/s", "ms"), "\"unit\" holds \"ms\""},
                    {with(table, "1.7", "1.7 H/s"), "but \"rate\" has another"},
                    {with(table, "unit", ""), "holds \"kH/s\""},
                    {with(table, "unit", "notes"), "\"notes\" holds \"kH/s\""},
                    {"Rates in kH/s\n" + figure_header + "argon2id,64MiB,G,1.7,s", "the title"},
                    {figure_header + "argon2id,64MiB,G,1.7 кH/s,s", "a known unit"}};
  for (const auto& example : cases)
    EXPECT_THAT(complaint_of([&] { imports_in(example.first); }), HasSubstr(example.second));
}

TEST(Unread, AQuoteNeverSwallowsRows) {
  for (const char* rows :
       {"argon2id,64MiB,G,100,\"see 5\nargon2id,32MiB,H,900,s2\nargon2id,16MiB,H,1900,a 24\" "
        "screen",
        "argon2id,64MiB,B,200,\"\nargon2id,64MiB,C,9000,\"",
        "argon2id,64MiB,\"B\nargon2id,32MiB,C\",9000,s", "\",64MiB,B,200,s\n\",64MiB,C,9000,s"}) {
    EXPECT_THAT(complaint_of([&] { imports_in(figure_header + "argon2id,64MiB,A,1,s\n" + rows); }),
                StartsWith("f:3: a quote opens here"))
        << rows;
  }
  for (const char* text : {"mcost\n\"8\n900\"", "mcost,\"notes\n8,x\"\n9,y"})
    EXPECT_THAT(complaint_of([&] { plan_in(text); }), HasSubstr("a quote opens here")) << text;
}

TEST(Unread, QuotesThatSwallowNothingAreRead) {
  for (const auto& [cell, source] : Cases{{"a 24\" screen", "a 24\" screen"},
                                          {"\"Best\" list", "\"Best\" list"},
                                          {"\"a list,\npage 2\"", "a list, page 2"}}) {
    const std::string row = "argon2id,64MiB,G,100," + cell + "\n";
    const std::vector<Record> records = imports_in(figure_header + row + row);
    ASSERT_EQ(records.size(), 2U) << cell;
    EXPECT_EQ(records[1].imported_from, source);
  }
}

TEST(Unread, AKindThatIsAssumedIsSaidSo) {
  const auto read = [](const std::string& text) {
    TextReader reader(text, "f");
    Results results;
    read_results(reader, results);
    return results;
  };
  const std::string ryzen = figure_header + "argon2id,64MiB,AMD Ryzen 9 7950X,100,s";
  EXPECT_EQ(read(ryzen).records.at(0).device.kind, DeviceKind::cpu);
  EXPECT_THAT(read(ryzen).warnings,
              ElementsAre(testing::MatchesRegex("f:2: assumed .*7950X.* CPU.*\"kind\".*")));
  const std::string unknown = with(ryzen, "AMD Ryzen 9 7950X", "M2");
  EXPECT_THAT(read(unknown).warnings, ElementsAre(HasSubstr("\"M2\" is a GPU")));
  EXPECT_THAT(read(with(unknown, "M2", "RTX 4090")).warnings, IsEmpty());
  const Results typed = read(with(unknown, "source", "source,type") + ",CPU");
  EXPECT_EQ(typed.records.at(0).device.kind, DeviceKind::cpu);
  EXPECT_THAT(typed.warnings, IsEmpty());
}

TEST(Imports, ReadARateAsTheProgramPrintsIt) {
  for (const char* cell : {"1,703 H/s", "1,703/s", "1,703"})
    EXPECT_EQ(rate_in(figure_header + "argon2id,64MiB,G,\"" + cell + "\",s"), 1703) << cell;
  EXPECT_THAT(complaint_of([] { imports_in(figure_header + "argon2id,64MiB,G,\"1,703 kH/s\",s"); }),
              StartsWith("f:2: rate \"1,703 kH/s\" could mean 1.703 or 1703"));
}

}  // namespace
}  // namespace gpubench
