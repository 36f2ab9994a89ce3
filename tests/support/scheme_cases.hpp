#pragma once

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/scheme.hpp"

namespace gpubench::test {

// A GPU kernel of a scheme other than Lyra2.
struct SchemeCase {
  std::string scheme;
  std::string kernel;
  std::string vectors;
  Settings typical;
  Settings tiny;  // with several lanes, and little enough work for a simulator
  std::uint64_t most_bytes = unlimited;  // of the hashes that it is offered for

  [[nodiscard]] std::string name() const {
    std::string text = scheme + "_" + kernel;
    std::ranges::replace(text, '-', '_');
    return text;
  }
};

inline void PrintTo(const SchemeCase& each, std::ostream* out) { *out << each.name(); }

inline std::vector<SchemeCase> scheme_cases() {
  const Settings scrypt_tiny{{"mcost", "8"}, {"blocks", "2"}, {"threads", "2"}};
  std::vector<SchemeCase> cases{
      {"argon2id",
       "warp",
       "argon2.jsonl",
       {{"memory", "64MiB"}, {"tcost", "3"}},
       {{"mcost", "24"}, {"threads", "2"}, {"tcost", "2"}}},
      {"argon2id",
       "staggered",
       "argon2.jsonl",
       {{"memory", "1GiB"}, {"tcost", "1"}},
       {{"mcost", "24"}, {"tcost", "1"}}},
      {"scrypt", "blocks-on-chip", "scrypt.jsonl", {{"memory", "128MiB"}}, scrypt_tiny},
      {"scrypt", "blocks-in-memory", "scrypt.jsonl", {{"memory", "128MiB"}}, scrypt_tiny},
      {"tigerphs",
       "eight-lane",
       "tigerphs.jsonl",
       {{"memory", "64MiB"}},
       {{"mcost", "1"}, {"start_mcost", "0"}, {"tcost", "1"}}},
      {"bcrypt", "boxes-on-chip", "bcrypt.jsonl", {{"tcost", "12"}}, {{"tcost", "4"}}},
      {"yescrypt",
       "boxes-on-chip",
       "yescrypt.jsonl",
       {{"memory", "16MiB"}},
       {{"mcost", "16"}, {"blocks", "2"}, {"threads", "3"}, {"tcost", "3"}}}};
  for (const char* scheme : {"pbkdf2-sha256", "pbkdf2-sha512", "pbkdf2-sha1"}) {
    for (const char* kernel : {"both-pipes", "plain-sums"})
      cases.push_back({scheme, kernel, "pbkdf2.jsonl", {}, {{"tcost", "13"}, {"outlen", "70"}}});
  }
  const Settings v1_tiny{{"variant", "rev3"}, {"mcost", "6"}, {"columns", "2"}, {"tcost", "2"}};
  const Settings lyra2rev3{{"variant", "rev3"}, {"mcost", "4"}, {"columns", "4"}};
  const Settings lyra2z{{"mcost", "8"}, {"columns", "8"}, {"tcost", "8"}};
  const Settings lyra2z330{{"mcost", "330"}, {"tcost", "2"}};
  cases.insert(cases.end(),
               {{"lyra2-v1", "one-thread", "lyra2-v1.jsonl", lyra2z330, v1_tiny},
                {"lyra2-v1", "four-lane", "lyra2-v1.jsonl", lyra2z330, v1_tiny},
                {"lyra2-v1", "matrix-on-chip", "lyra2-v1.jsonl", lyra2z, v1_tiny, 48 * KiB},
                {"lyra2-v1", "thread-on-chip", "lyra2-v1.jsonl", lyra2rev3, v1_tiny, 6 * KiB}});
  return cases;
}

}  // namespace gpubench::test
