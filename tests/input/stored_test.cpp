#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "core/error.hpp"
#include "input/text.hpp"
#include "records/files/inventory.hpp"

namespace gpubench {
namespace {

// Everything that reading the line lets a user see.
std::string shown_for(const std::string& line) {
  try {
    TextReader reader("$2b$10$...\n" + line, "input");
    Inventory inventory;
    inventory.read(reader);
    const Inventory::Group& last = inventory.groups.back();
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

}  // namespace
}  // namespace gpubench
