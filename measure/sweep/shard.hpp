#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/host.hpp"

// One sweep, shared out among the tasks of a cluster.
namespace gpubench::sweep {

struct Shard {
  std::uint64_t index = 0;  // below the count
  std::uint64_t count = 1;

  // "I/N", with I from 1 to N.
  [[nodiscard]] std::string name() const;
  bool operator==(const Shard&) const = default;
};

// Job arrays count from 0 or from 1, so 0/N is taken as N/N, and either way covers the sweep.
Shard parse_shard(std::string_view text);

// That of this task, in a Slurm job array.
std::optional<Shard> slurm_shard(
    const std::function<std::string(const char*)>& environment = host::environment);

// The shard of each piece of work, so that the shards' times come out nearly equal. It depends on
// nothing but its arguments, so tasks agree without talking to each other.
std::vector<std::uint64_t> deal(std::span<const double> seconds, std::uint64_t shards);

}  // namespace gpubench::sweep
