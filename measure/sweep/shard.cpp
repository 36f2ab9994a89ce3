#include "measure/sweep/shard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::sweep {
namespace {

constexpr std::uint64_t most_shards = 100'000;

Shard numbered(std::uint64_t number, std::uint64_t count) {
  return {.index = (number + count - 1) % count, .count = count};
}

}  // namespace

std::string Shard::name() const { return fmt::format("{}/{}", index + 1, count); }

Shard parse_shard(std::string_view text) {
  const std::vector<std::string> parts = split(text, '/');
  try {
    if (parts.size() == 2) {
      const std::uint64_t count = parse_count("", parts[1], 1, most_shards);
      return numbered(parse_count("", parts[0], 0, count), count);
    }
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): one message serves every fault
  }
  throw UsageError(
      keyed("shard"), text,
      fmt::format("give I/N, as in 2/4, with N from 1 to {} and I at most N", most_shards));
}

std::optional<Shard> slurm_shard(const std::function<std::string(const char*)>& environment) {
  if (environment("SLURM_ARRAY_TASK_ID").empty()) return {};
  const auto number = [&](const char* name, std::uint64_t least) -> std::optional<std::uint64_t> {
    const std::string text = environment(name);
    if (text.empty()) return {};
    return parse_count(name, text, least, max_u32);
  };
  const std::uint64_t id = *number("SLURM_ARRAY_TASK_ID", 0);
  const std::uint64_t step = number("SLURM_ARRAY_TASK_STEP", 1).value_or(1);
  const auto count = number("SLURM_ARRAY_TASK_COUNT", 1);
  const auto first = number("SLURM_ARRAY_TASK_MIN", 0);
  const auto last = number("SLURM_ARRAY_TASK_MAX", 0);
  if (!count || *count > most_shards || (first && last && *first + (*count - 1) * step != *last)) {
    throw UsageError(
        "this job array's tasks are not one even range, so their shards cannot be told; give " +
        keyed("shard") + " $SLURM_ARRAY_TASK_ID/N, where N is the size of the whole array");
  }
  return numbered(id / step, *count);
}

// Longest first, each to the shard with least to do: within 4/3 of the best that can be done.
std::vector<std::uint64_t> deal(std::span<const double> seconds, std::uint64_t shards) {
  std::vector<std::size_t> order(seconds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t at) { return seconds[at]; });
  std::set<std::pair<double, std::uint64_t>> loads;
  for (std::uint64_t shard = 0; shard < shards; ++shard) loads.emplace(0, shard);
  std::vector<std::uint64_t> dealt(seconds.size());
  for (const std::size_t at : order) {
    const auto [load, shard] = loads.extract(loads.begin()).value();
    dealt[at] = shard;
    loads.emplace(load + seconds[at], shard);
  }
  return dealt;
}

}  // namespace gpubench::sweep
