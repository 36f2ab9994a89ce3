#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/input/text.hpp"
#include "measure/records/stored/inventory.hpp"

namespace gpubench {
namespace {

// Everything that reading the line lets a user see.
std::string shown_for(const std::string& line) {
  try {
    TextReader reader("$2b$10$...\n" + line, "input");
    Inventory inventory(Purpose::gate);
    inventory.read(reader);
    const StoredSet& last = inventory.groups.back();
    return last.params ? last.params->describe() : last.unmodelled;
  } catch (const UsageError& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("input:2: ")) << error.what();
    return error.what();
  }
}

TEST(StoredStrings, NoDamageCrashesOrShowsASaltAHashOrAName) {
  const std::vector<std::string> pieces{"",  "$",           "$$", ":", ",", "=", "...",
                                        "0", "99999999999", "z",  "{", "}", " ", "\xff"};
  std::mt19937_64 random(1);
  std::ifstream samples(SOURCE_DIR "/tests/input/samples/stored-strings.jsonl");
  int forms = 0;
  for (std::string sample; std::getline(samples, sample); ++forms) {
    const std::string whole = nlohmann::json::parse(sample).at("string");
    for (int trial = 0; trial < 500; ++trial) {
      std::string line = (trial % 2 == 0 ? "" : "Zoe_Q:") + whole;
      for (int edit = 0; edit <= trial % 3; ++edit)
        line.replace(random() % (line.size() + 1), random() % (trial % 5 == 0 ? 30 : 3),
                     pieces[random() % pieces.size()]);
      const std::string shown = shown_for(line);
      ASSERT_EQ(shown.find("Zoe_Q"), std::string::npos) << line;
      // Every sample ends with more than so many letters of salt and hash.
      for (std::size_t at = whole.size() - 44; at + 6 <= whole.size(); ++at)
        ASSERT_EQ(shown.find(whole.substr(at, 6)), std::string::npos) << line << "\n" << shown;
    }
  }
  EXPECT_GT(forms, 30);
}

// Whether nothing is refused, and every set is one of the sound ones below.
bool passes(const std::string& file) try {
  TextReader reader(file, "input");
  Inventory inventory(Purpose::gate);
  inventory.read(reader);
  return std::ranges::all_of(inventory.groups, [](const StoredSet& group) {
    return group.params && group.flaw.empty() && group.params->count("tcost") >= 12 &&
           group.params->count("tcost") != 1000;
  });
} catch (const UsageError&) {
  return false;
}

TEST(StoredStrings, AWeakHashAnywhereKeepsAFileFromPassing) {
  const std::string bcrypt = "$2b$12$DekpEK.i3VXgWXgHZleTF.XGal/sEob0X8RPAsndvjEY7Qz4PW8Ne";
  std::string long_list;
  for (int line = 0; line < 60; ++line) long_list += bcrypt + "\n";
  const std::string dump =
      "LUKS header information\nLabel: (none)\nKeyslots:\n 0: luks2\n PBKDF: pbkdf2\n Hash: "
      "sha512\n"
      " Iterations: 900000\n Salt: 01 02\n 03 04\nDigests:\n 0: pbkdf2\n Iterations: 1000\n";
  const std::vector<std::string> files{
      "password_hash\n" + long_list,
      "# accounts\nroot:*:1:0:9:7:::\nann:" + bcrypt + ":1:0:9:7:::\nbin:!:1::::::\n",
      "```\nann:{CRYPT}" + bcrypt + ":1000:1000:Ann Lee:/home/ann:/bin/sh\n```\n",
      "pbkdf2:sha256:600000$saltsalt$" + std::string(64, 'a') +
          "\n$argon2id$v=19$m=65536,t=12,p=1$c2FsdHNhbHQ$...\n",
      "Our plan\nscheme,cost,notes\nbcrypt,12,since May\n# the end\n",
      "[{\"scheme\": \"bcrypt\",\n \"cost\": 12, \"notes\": \"\"}]\n",
      dump};
  const std::vector<std::string> weak{"$1$saE5VjNp$VbxNrVkxu0Scs5UT8du99/",
                                      "$2b$04$" + bcrypt.substr(7),
                                      "{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=",
                                      "5f4dcc3b5aa765d61d8327deb882cf99",
                                      "*7B804FE6F808991799DFAF96E41292D0406EA434",
                                      "pbkdf2_sha256$1000$salt$...",
                                      "scrypt:16:1:1$saltsalt$..."};
  const std::vector<std::string> before{"",     "!",     "!!", "*",   "* ",  "#",    "# ",     "- ",
                                        "bob:", "#bob:", "\"", "```", "{x}", "*LK*", "Label: "};
  const std::vector<std::string> joints{"\n", "\n", " ", "\t", ":", ",", ";", "|"};
  std::mt19937_64 random(1);
  const auto any = [&](const std::vector<std::string>& all) { return all[random() % all.size()]; };
  for (const std::string& file : files) {
    ASSERT_TRUE(passes(file)) << file;
    for (int trial = 0; trial < 1500; ++trial) {
      std::size_t at = random() % (file.size() + 1);
      if (trial % 2 == 0) at = std::min(file.find_first_of("\n:,", at), file.size());
      const std::string spoilt = file.substr(0, at) + any(joints) + any(before) + any(weak) +
                                 any(joints) + file.substr(at);
      ASSERT_FALSE(passes(spoilt)) << spoilt;
    }
  }
}

TEST(Exports, AWeakHashKeepsEachContainerFromPassing) {
  const std::string sound = "$2b$12$DekpEK.i3VXgWXgHZleTF.XGal/sEob0X8RPAsndvjEY7Qz4PW8Ne";
  // An @ stands for a password's value.
  const std::vector<std::string> files{
      "Accounts\nid,name,password,note\n1,ann,@,\"a,\nb\"\n2,bob,@,\n# the end\n",
      "1\tann\t@\n2\tbob\t@\n",
      "-- a dump\nCREATE TABLE u (id int, pw text);\nINSERT INTO u VALUES (1,'@'),(2,'@');\n",
      "/*!40101 SET x=1 */;\nINSERT INTO `u` (`note`,`pw`) VALUES ('it\\'s','@');\n",
      "COPY public.u (id, pw, note) FROM stdin;\n1\t@\t\\N\n2\t@\tx\n\\.\n",
      R"([{"pk": 1, "fields": {"password": "@", "note": ""}}, {"fields": {"password": "@"}}])",
      "{\"id\":1,\"hash\":\"@\"}\n{\"id\":2,\"hash\":\"@\",\"more\":\"{\\\"a\\\":\\\"b\\\"}\"}\n",
      "# people\ndn: uid=ann\nuserPassword: {CRYPT}@\n\ndn: uid=bob\ncn: Bob\nuserPassword: @\n"};
  const std::vector<std::string> labelled{
      "$1$saE5VjNp$VbxNrVkxu0Scs5UT8du99/", "$2b$04$" + sound.substr(7),
      "{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=",  "*7B804FE6F808991799DFAF96E41292D0406EA434",
      "pbkdf2_sha256$1000$salt$...",        "scrypt:16:1:1$saltsalt$..."};
  const std::vector<std::string> joints{"",  "\n", " ",  "\t", ":",  ",",
                                        ";", "'",  "\"", "!",  "# ", "-- "};
  std::mt19937_64 random(1);
  const auto any = [&](const std::vector<std::string>& all) { return all[random() % all.size()]; };
  for (const std::string& form : files) {
    const std::string file = replaced(form, "@", sound);
    ASSERT_TRUE(passes(file)) << file;
    // Only as the password's value can these be told from a token or a note.
    for (const char* weak :
         {"5f4dcc3b5aa765d61d8327deb882cf99", "hunter2", "abJnggxhB/yWI", "123"}) {
      for (const std::size_t at : {form.find('@'), form.rfind('@')})
        ASSERT_FALSE(passes(replaced(std::string(form).replace(at, 1, weak), "@", sound)))
            << form << weak;
    }
    for (int trial = 0; trial < 1000; ++trial) {
      const std::string spoilt = std::string(file).insert(
          random() % (file.size() + 1), any(joints) + any(labelled) + any(joints));
      ASSERT_FALSE(passes(spoilt)) << spoilt;
    }
  }
}

}  // namespace
}  // namespace gpubench
