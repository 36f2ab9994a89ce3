#include "core/device.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace gpubench {

std::vector<Bytes> Hasher::hash(std::span<const Input> inputs) {
  load(inputs);
  run();
  const Bytes all = outputs();
  const auto length = static_cast<std::ptrdiff_t>(all.size() / inputs.size());
  std::vector<Bytes> hashes;
  for (auto at = all.begin(); at != all.end(); at += length) hashes.emplace_back(at, at + length);
  return hashes;
}

std::uint64_t fit_batch(const Request& request, std::uint64_t preferred,
                        std::uint64_t bytes_per_hash, std::uint64_t free_bytes,
                        const std::string& where) {
  const std::uint64_t wanted = request.tuning.batch != 0 ? request.tuning.batch : preferred;
  const std::uint64_t least = request.exact_batch && request.tuning.batch != 0 ? wanted : 1;
  const std::uint64_t usable = std::min(free_bytes, request.memory_cap);
  if (least > usable / bytes_per_hash) {
    throw Infeasible(usable < free_bytes ? "--device-memory" : where,
                     saturating_product(least, bytes_per_hash), usable);
  }
  return std::min(wanted, usable / bytes_per_hash);
}

}  // namespace gpubench
