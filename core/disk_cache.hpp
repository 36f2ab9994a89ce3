#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gpubench {

// BLAKE2b-128, in hex.
std::string digest(std::string_view text);

// Keeps what is slow to make again. A folder that is missing or read-only, or a damaged entry,
// only costs time.
class DiskCache {
 public:
  // An empty folder keeps nothing.
  explicit DiskCache(std::string folder) : folder_(std::move(folder)) {}
  // $XDG_CACHE_HOME, by default ~/.cache; empty for a user with no home.
  static std::string user_folder();
  // In lyra2-gpubench/`topic` under that folder.
  static DiskCache for_user(std::string_view topic);

  [[nodiscard]] std::optional<std::string> get(std::string_view key) const;
  void put(std::string_view key, std::string_view value) const;
  // From now on `get` finds nothing, so that what is `put` replaces what was there.
  void ignore_entries() { ignores_entries_ = true; }

 private:
  std::string folder_;
  bool ignores_entries_ = false;
};

}  // namespace gpubench
