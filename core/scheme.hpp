#pragma once

#include <array>
#include <map>
#include <optional>

#include "core/library.hpp"
#include "core/params.hpp"

namespace gpubench {

// The code that a scheme hands to the layers that run it.
namespace cpu {
struct Engine;
}
namespace gpu {
struct SchemeKernels;
}
namespace tradeoff {
struct KnownAttacks;
}

// A stored string, split at each $.
using StoredParts = std::vector<std::string_view>;
// What a stored string tells besides its parameters.
struct StoredRemarks {
  static constexpr const char* no_salt = "no salt";

  std::string flaw{};    // that no cost makes up for
  bool is_bare = false;  // it names no scheme, and is known by its length
  bool has_data = false;
  bool has_secret = false;
  bool alters_password = false;  // before the scheme gets it

  auto operator<=>(const StoredRemarks&) const = default;
};
// Gives nothing if the string is not of this scheme. schemes/stored_parts.hpp has the rules.
using StoredReader = std::optional<Settings>(const Scheme&, const StoredParts&, StoredRemarks&);
// The stored string of a hash. Throws a UsageError if its form cannot hold these.
using StoredWriter = std::string(const Params&, const Input&, ByteView hash);

// A gate assumes no cost, and passes over nothing that it is given.
enum class Purpose : std::uint8_t { measuring, gate };

struct Setting {
  std::string key;
  std::string fallback;  // empty if it has none, or if it follows from other settings
  std::string meaning;
  std::vector<std::string> aliases{};   // in files, such as the letter of the scheme's paper
  std::vector<std::string> searched{};  // the values that `tune` tries, the designers' first
  bool follows_mcost = false;           // unless it is given
  bool hash_only = false;               // picks a part of the hash, which `run` has no use for
  bool attacker_only = false;           // changes how many steps a guess takes, and not the hash
  bool may_be_weaker = false;           // than its fallback, so a gate must be told it
  std::string synonym{};                // a second flag for it, in the word of the scheme's users
};

// The setting that adds time and no memory, and the values of it that `tune` tries.
struct TimeCost {
  std::string key = "tcost";
  std::uint64_t least = 1;
  std::uint64_t most = std::uint64_t{1} << 20U;
};

// The parameters that one mode of `hashcat -b` times, in a range of its versions.
struct HashcatBenchmark {
  using Version = std::array<int, 3>;
  static constexpr Version newest{7, 99, 99};

  std::uint64_t mode;
  Version first;
  Version last;
  std::uint64_t iterations;  // as the heading of the mode has them
  Settings settings;
};

// All that the rest of the program knows of a scheme. Its memory cost, if it has one, has the key
// "mcost".
struct Scheme {
  std::string name;
  std::string title;  // as a sentence spells it
  std::vector<Setting> settings;
  TimeCost time{};
  // Both are given settings with the fallbacks filled in.
  std::shared_ptr<Params> (*build)(const Settings&);
  // The greatest mcost that takes at most `bytes`, or the least valid one if none does.
  std::uint64_t (*mcost_within)(const Settings&, std::uint64_t bytes) = nullptr;

  const cpu::Engine* engine;
  const gpu::SchemeKernels* kernels;
  const tradeoff::KnownAttacks* attacks;

  // A scheme may leave out any of the rest.
  StoredReader* read_stored = nullptr;
  StoredWriter* write_stored = nullptr;
  std::vector<LibraryUse> libraries{};
  std::vector<HashcatBenchmark> hashcat{};

  // By its key or its synonym; null if it has none.
  [[nodiscard]] const Setting* setting(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const {
    return setting(key == "memory" ? "mcost" : key) != nullptr;
  }
  // How the library of a lib: device computes it, whatever path the id ends with. Null if not.
  [[nodiscard]] const LibraryUse* use_on(std::string_view device) const;
  // With each synonym replaced by its key.
  [[nodiscard]] Settings with_own_keys(Settings given) const;
  // Throws a UsageError if `parse` would fill in a cost that may be lower.
  void require_costs(const Settings& given) const;
  // Validates. The key "memory" may stand for "mcost", and rounds down.
  [[nodiscard]] ParamsPtr parse(Settings given) const;
};

template <class Own, auto... leading>
std::shared_ptr<Params> build_params(const Settings& settings) {
  return std::make_shared<Own>(leading..., settings);
}

// "start_mcost" is "--start-mcost".
std::string flag_for(std::string_view key);
std::uint64_t count_setting(const Settings& settings, const std::string& key, std::uint64_t least,
                            std::uint64_t most);
// The setting's position among `names`.
std::size_t choice_setting(const Settings& settings, const std::string& key,
                           const std::vector<std::string>& names);

}  // namespace gpubench
