#include <gmock/gmock.h>

#include <set>

#include "measure/ceiling/cards.hpp"
#include "measure/records/files/vectors.hpp"
#include "schemes/list.hpp"
#include "tests/input/forms.hpp"
#include "tests/measure/fakes.hpp"

namespace gpubench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// A fault made by replacing some text, and what the message must then say.
struct Fault {
  std::string from;
  std::string to;
  std::string message;

  [[nodiscard]] std::string in(std::string text) const {
    return text.replace(text.find(from), from.size(), to);
  }
};

const std::string answer_line = R"({"scheme":"lyra2","mcost":8,"outlen":2,)"
                                R"("password_hex":"00ff","salt_hex":"","hash_hex":"0102"})";

TEST(KnownAnswers, SurviveWindowsAndBlankLines) {
  const ScratchFolder folder;
  const std::string as_float = Fault{"8", "8.0", ""}.in(answer_line);
  const std::string path =
      folder.write("a", "\xef\xbb\xbf\r\n" + answer_line + "\r\n \n" + as_float);
  const std::vector<KnownAnswer> answers = read_known_answers(path);
  ASSERT_EQ(answers.size(), 2U);
  EXPECT_EQ(answers[1].origin, path + ":4");
  for (const KnownAnswer& answer : answers) {
    EXPECT_EQ(answer.params->describe(), lyra2({{"mcost", "8"}, {"outlen", "2"}})->describe());
    EXPECT_EQ(answer.input.password, (Bytes{0, 255}));
    EXPECT_EQ(answer.hash, (Bytes{1, 2}));
  }
}

TEST(KnownAnswers, AFaultIsNamedWithItsLine) {
  const std::vector<Fault> faults{
      {"}", "", "not JSON"},
      {answer_line, "[1]", "JSON object"},
      {"lyra2", "md5", "md5"},
      {"mcost", "m_cost", "unknown key \"m_cost\""},
      {"8", "2", "mcost 2"},
      {"8", "8.5", "mcost 8.5"},
      {"8", "1e999", "overflow"},
      {"00ff", "00f", "password_hex"},
      {"\"0102\"", "102", "hash_hex 102: must be in quotes"},
      {"\"salt_hex\":\"\",", "", "\"salt_hex\" is missing"},
      {"\"salt_hex", R"("secret_hex":"00","salt_hex)", "lyra2 takes no secret"},
      {"0102", "01", "outlen is 2"}};
  for (const Fault& fault : faults) {
    const std::string text = answer_line + "\n" + fault.in(answer_line);
    EXPECT_THAT(complaint_of([&] { parse_known_answers(text, "f"); }),
                AllOf(StartsWith("f:2: "), HasSubstr(fault.message), Not(HasSubstr("\n"))));
  }
}

TEST(KnownAnswers, AnUnknownKeyIsOnlyAHint) {
  const auto answers = parse_known_answers(with(answer_line, "\"mcost", "\"id\":1,\"MCost"), "f");
  EXPECT_THAT(answers.at(0).hint, HasSubstr("\"id\""));
}

TEST(KnownAnswers, InputsMayHaveOneMebibyte) {
  const std::string longest(2 * MiB, 'a');
  EXPECT_EQ(
      parse_known_answers(with(answer_line, "00ff", longest), "f").at(0).input.password.size(),
      MiB);
  EXPECT_THAT(
      complaint_of([&] { parse_known_answers(with(answer_line, "00ff", longest + "aa"), "f"); }),
      testing::ContainsRegex("password.*1048577.*limit of 1 MiB"));
}

TEST(KnownAnswers, InYamlEveryValueIsText) {
  const std::vector<KnownAnswer> answers = parse_known_answers(sample("answers.yml"), "f");
  ASSERT_EQ(answers.size(), 2U);
  EXPECT_EQ(answers[0].hash, (Bytes{0x09, 0x10, 0x1e}));
  EXPECT_EQ(answers[0].input.salt, to_bytes("007"));
  EXPECT_EQ(answers[1].origin, "f:14");
  const std::string aliased =
      with(with(sample("answers.yml"), "password", "&p 1e3"), "'007'", "*p");
  EXPECT_EQ(parse_known_answers(aliased, "f").at(0).input.salt, to_bytes("1e3"));
}

TEST(KnownAnswers, AFaultInAnotherFormatIsNamedWithItsLine) {
  const std::map<std::string, std::vector<Fault>> faults{
      {"answers.yml",
       {{"1e]", "1e5]", "f:4: \"1e5\" is not a byte"},
        {"klen: 3", "klen: 4", "f:1: the hash holds 3 bytes, but outlen is 4"},
        {"tcost: 1\n", "\n", "f:1: \"tcost\" is missing"},
        {"tcost", "tcots", "f:11: unknown key"},
        {"password", "null", "f:7: pass has no value"},
        {"'007'", "'007", "f:13: not YAML"},
        {"threads: 1", "mcost: 4", "f:12: \"mcost\" is given twice"},
        {"'10'", "*first", "f:3: an alias"},
        {"'10'", "&a [1, 1], &b [*a, *a]", "f:3: nested too deeply"},
        {"'10'", std::string(100000, '['), "f:3: nested deeper than the limit of 64"},
        {"---\n", "---\n,\n", "f:14: not YAML"}}},
      {"answers.txt",
       {{"inlen: 2", "inlen: 3", "f:2: In holds 2 bytes, but inlen is 3"},
        {"R: 8", "8", "f:5: m_costs"},
        {"Blake2", "Keccak", "f:2: sponge keccak"},
        {"0a 0b", "a b", "f:10: salt a"},
        {"Salt: 0a 0b", "", "f:2: this answer has no line \"salt:\""},
        {"Salt", "Pepper", "f:10: not a line"},
        {"Salt", "In", "f:10: an answer must"},
        {" 1e", "", "f:2: the hash holds 2 bytes"}}}};
  for (const auto& [name, list] : faults) {
    for (const Fault& fault : list) {
      const std::string text = fault.in(sample(name));
      EXPECT_THAT(complaint_of([&] { parse_known_answers(text, "f"); }), StartsWith(fault.message));
    }
  }
}

TEST(KnownAnswers, AFileWithNoneIsAnError) {
  const ScratchFolder folder;
  const auto complaint = [](const std::string& path) {
    return complaint_of([&] { read_known_answers(path); });
  };
  EXPECT_THAT(complaint(folder.write("empty", "\n\n")), HasSubstr("holds no known answers"));
  EXPECT_THAT(complaint(folder.write("packed", "\x1f\x8b")), HasSubstr("gunzip"));
  EXPECT_THAT(complaint(folder.path + "/absent"), HasSubstr("No such file"));
  EXPECT_THAT(complaint(folder.path), HasSubstr("Is a directory"));
}

TEST(KnownAnswers, TheBuiltInOnesAreAWideSubsetOfTheVectors) {
  const auto identity = [](const KnownAnswer& answer) {
    return answer.params->describe() + " " + to_hex(answer.input.password) + " " +
           to_hex(answer.input.salt) + " " + to_hex(answer.hash);
  };
  std::set<std::string> vectors;
  for (const std::string name : {"lyra2", "argon2", "scrypt", "tigerphs", "bcrypt", "yescrypt",
                                 "pbkdf2", "argon2-v16", "lyra2-v1"}) {
    for (const KnownAnswer& answer :
         read_known_answers(SOURCE_DIR "/tests/vectors/" + name + ".jsonl")) {
      vectors.insert(identity(answer));
    }
  }
  std::string covered;
  for (const KnownAnswer& answer : built_in_answers()) {
    EXPECT_TRUE(vectors.contains(identity(answer))) << answer.origin;
    covered += answer.params->describe() + " ";
  }
  for (const Scheme& scheme : schemes()) EXPECT_THAT(covered, HasSubstr(scheme.name + " "));
  for (const char* setting :
       {"=blake2b ", "=blamka ", "=half-round-blamka ", "blocks=8 ", "blocks=10 ", "blocks=12 ",
        "threads=2 ", "threads=3 ", "mcost=3 ", "mcost=4 ", "=v2.5-rot128 ", "=v2.5-rot256 "}) {
    EXPECT_THAT(covered, HasSubstr(setting));
  }
}

std::string matched(const Catalogue& catalogue, const std::string& name, std::uint64_t mebibytes,
                    std::uint64_t units) {
  const Card* card = catalogue.match({.name = name,
                                      .kind = DeviceKind::gpu,
                                      .memory_bytes = mebibytes * MiB,
                                      .compute_units = units});
  return card != nullptr ? card->id : "none";
}

TEST(Cards, AreMatchedUnderTheirDriversNames) {
  const Catalogue cards;
  EXPECT_EQ(matched(cards, "NVIDIA H100 80GB HBM3", 81559, 132), "h100");
  EXPECT_EQ(matched(cards, "NVIDIA H200", 143771, 132), "h200");
  EXPECT_EQ(matched(cards, "NVIDIA A100-SXM4-80GB", 81920, 108), "a100");
  EXPECT_EQ(matched(cards, "NVIDIA L4", 22500, 58), "l4");
  EXPECT_EQ(matched(cards, "Tesla T4", 15000, 40), "t4");
  EXPECT_EQ(matched(cards, "Radeon RX 7900 XTX", 24560, 48), "rx7900xtx");
  EXPECT_EQ(matched(cards, "NVIDIA H100 PCIe", 81559, 114), "h100pcie");
  EXPECT_EQ(matched(cards, "Tesla V100-SXM2-16GB", 16384, 80), "v100");
}

TEST(Cards, EachHasASourceAndIsToldFromTheOthers) {
  const Catalogue cards;
  EXPECT_EQ(cards.cards().size(), 39U);
  for (const Card& card : cards.cards()) {
    EXPECT_THAT(card.source, StartsWith("https://")) << card.id;
    EXPECT_EQ(matched(cards, card.name, static_cast<std::uint64_t>(card.memory_bytes) / MiB,
                      static_cast<std::uint64_t>(card.compute_units)),
              card.id);
  }
}

TEST(Cards, AreNotMistakenForTheirRelations) {
  const Catalogue cards;
  // Each has the figures of the listed card, so that only its name can rule it out.
  for (const char* name :
       {"NVIDIA H100 PCIe", "NVIDIA H100 NVL", "NVIDIA H100 80GB HBM3 MIG 7g.80gb"}) {
    EXPECT_EQ(matched(cards, name, 81559, 132), "none") << name;
  }
  EXPECT_EQ(matched(cards, "NVIDIA L40", 22500, 58), "none");
  EXPECT_EQ(matched(cards, "NVIDIA GeForce RTX 4090 Laptop GPU", 24564, 128), "none");
  EXPECT_EQ(matched(cards, "NVIDIA A100-SXM4-40GB", 40960, 108), "a100-40");
  EXPECT_EQ(matched(cards, "NVIDIA H100 80GB HBM3", 81559, 114), "none");
}

const std::string card_text = R"({"id": "Mine", "name": "Acme X1", "memory_gib": 8,
  "bandwidth_gb_per_second": 500, "compute_units": 20, "clock_mhz": 1500, "cache_mib": 4,
  "shared_kib": 64})";

TEST(Cards, AUsersFileAddsAndReplaces) {
  const ScratchFolder folder;
  Catalogue cards;
  const std::size_t before = cards.cards().size();
  EXPECT_THAT(complaint_of([&] { (void)cards.find("mine"); }), HasSubstr("h100, h200"));
  cards.add_file(folder.write("one", card_text));
  EXPECT_EQ(cards.find("mine").bytes_per_second, 500e9);
  EXPECT_EQ(matched(cards, "ACME X1 8GB", 8000, 20), "mine");
  cards.add_file(folder.write("list", "[" + Fault{"Mine", "h100", ""}.in(card_text) + "]"));
  EXPECT_EQ(cards.find("h100").clock_hertz, 1.5e9);
  EXPECT_EQ(cards.cards().size(), before + 1);
}

TEST(Cards, AFaultIsNamedWithItsLine) {
  const ScratchFolder folder;
  const std::vector<Fault> faults{{"500", "0", ":1: bandwidth_gb_per_second 0"},
                                  {"1500", "1.5", "clock_mhz 1.5: must be a number from 50"},
                                  {"20", "\"20\"", "without quotes"},
                                  {"cache_mib", "l2", "unknown key \"l2\""},
                                  {"\"memory_gib\": 8,", "", "\"memory_gib\" is missing"},
                                  {"\"Mine\"", "7", "id 7"},
                                  {"}", "}," + card_text, ":3: id mine"},
                                  {"}", ",}", ":3: not JSON"},
                                  {card_text, "", "holds no cards"}};
  for (const Fault& fault : faults) {
    const std::string path = folder.write("cards", "[" + fault.in(card_text) + "]");
    EXPECT_THAT(complaint_of([&] { Catalogue().add_file(path); }),
                AllOf(StartsWith(path), HasSubstr(fault.message)));
  }
}

}  // namespace
}  // namespace gpubench
