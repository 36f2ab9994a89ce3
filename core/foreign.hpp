#pragma once

#include <string_view>

#include "core/device.hpp"

// Someone else's code: lib:NAME, worker:COMMAND, phs:LIBRARY and cmd:TEMPLATE. It allocates for
// itself, so is always cold.
namespace gpubench {

inline bool is_foreign_api(std::string_view api) {
  return api == "lib" || api == "worker" || api == "phs" || api == "cmd";
}
inline bool is_foreign(const DeviceInfo& device) { return is_foreign_api(device.api); }
inline bool is_native(const DeviceInfo& device) { return device.api == "native"; }
inline bool can_defend(const DeviceInfo& device) { return is_native(device) || is_foreign(device); }
inline bool is_foreign_id(std::string_view id) {
  const std::size_t colon = id.find(':');
  return colon != std::string_view::npos && is_foreign_api(id.substr(0, colon));
}

// Whether the code may have parameters built in, so that `foreign_mismatch_hint` applies.
inline bool is_told_in_part(const DeviceInfo& device) {
  return device.api == "phs" || device.api == "cmd";
}

inline constexpr std::string_view foreign_mismatch_hint =
    "what the code is not told keeps its compile-time default, so give the parameters that it "
    "was compiled with";

// It runs in other processes, whose CPU time the system does not count as ours while they live.
class ForeignHasher : public Hasher {
 public:
  // Of all its runs so far.
  [[nodiscard]] virtual double cpu_seconds() const = 0;
};

inline double foreign_cpu_seconds(const Hasher& hasher) {
  const auto* foreign = dynamic_cast<const ForeignHasher*>(&hasher);
  return foreign != nullptr ? foreign->cpu_seconds() : 0;
}

}  // namespace gpubench
