#include "core/disk_cache.hpp"

#include <sodium/crypto_generichash.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/bytes.hpp"
#include "core/host.hpp"

namespace gpubench {

std::string digest(std::string_view text) {
  Bytes sum(crypto_generichash_BYTES_MIN);
  crypto_generichash(sum.data(), sum.size(), reinterpret_cast<const unsigned char*>(text.data()),
                     text.size(), nullptr, 0);
  return to_hex(sum);
}

std::string DiskCache::user_folder() {
  const std::string chosen = host::environment("XDG_CACHE_HOME");
  const std::string home = host::environment("HOME");
  return chosen.empty() && !home.empty() ? home + "/.cache" : chosen;
}

DiskCache DiskCache::for_user(std::string_view topic) {
  const std::string base = user_folder();
  return DiskCache(base.empty() ? "" : base + "/lyra2-gpubench/" + std::string(topic));
}

std::optional<std::string> DiskCache::get(std::string_view key) const {
  if (folder_.empty() || ignores_entries_) return std::nullopt;
  std::ifstream file(folder_ + "/" + digest(key), std::ios::binary);
  std::string checksum;
  std::ostringstream value;
  if (!std::getline(file, checksum)) return std::nullopt;
  value << file.rdbuf();
  if (digest(value.str()) != checksum) return std::nullopt;
  return value.str();
}

void DiskCache::put(std::string_view key, std::string_view value) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  const std::string path = folder_ + "/" + digest(key);
  // Renamed into place, so that another process or thread never reads half an entry.
  static std::atomic<std::uint64_t> drafts{0};
  const std::string draft = path + "." + std::to_string(getpid()) + "." + std::to_string(drafts++);
  std::ofstream(draft, std::ios::binary) << digest(value) << '\n' << value;
  std::filesystem::rename(draft, path, ignored);
}

}  // namespace gpubench
