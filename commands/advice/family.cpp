#include "commands/advice/family.hpp"

#include <algorithm>
#include <bit>
#include <exception>

#include "core/arithmetic.hpp"
#include "core/device.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench::advice {
namespace {

// The values to try for `key`. An empty one leaves it as it is.
std::vector<std::string> values_for(const SearchSpace& space, const std::string& key,
                                    std::vector<std::string> values) {
  if (!space.scheme->has(key) || space.pinned.contains(key)) return {""};
  return values;
}

// One with no key if the scheme has none.
Setting searches_setting(const Scheme& scheme) {
  for (const Setting& setting : scheme.settings) {
    if (!setting.searched.empty()) return setting;
  }
  return {};
}

}  // namespace

Family::Family(const Scheme& scheme, Settings settings, const Limits& least, const Limits& most)
    : scheme_(&scheme),
      settings_(std::move(settings)),
      least_t_(limit_for(least, scheme.time.key, scheme.time.least)),
      most_t_(std::min(scheme.time.most, limit_for(most, scheme.time.key, unlimited))),
      least_bytes_(limit_for(least, "memory", 0)),
      most_bytes_(limit_for(most, "memory", unlimited)) {
  most_t_ = std::max(most_t_, least_t_);
  if (settings_.contains(scheme.time.key))
    least_t_ = most_t_ = count_setting(settings_, scheme.time.key, 0, max_u32);
  for (const Setting& setting : scheme.settings) {
    if (!setting.fallback.empty()) settings_.try_emplace(setting.key, setting.fallback);
  }
  typical_ = size_within(std::min(GiB, most_bytes_));
  const ParamsPtr params = typical();
  // Other settings can lower the limit, as scrypt's r does that on its p.
  const auto is_invalid = [&](std::uint64_t t) {
    try {
      return at(typical_, t) == nullptr;
    } catch (const UsageError&) {
      return true;
    }
  };
  if (is_invalid(most_t_)) most_t_ = first_where(least_t_, most_t_, is_invalid) - 1;
  lanes_ = params->parallelism();
  std::string key = key_over(most, *params);
  if (typical_.bytes < least_bytes_) key = "memory";
  if (least_t_ < limit_for(least, scheme.time.key, 0)) key = scheme.time.key;
  if (!key.empty())
    throw UsageError(scheme.name + "'s " + key +
                     " would lie outside the limits of the stack or the policy");
}

std::string Family::variety() const {
  const auto found = settings_.find(searches_setting(*scheme_).key);
  return found != settings_.end() ? found->second : "";
}

Size Family::size_within(std::uint64_t bytes) const {
  if (!scheme_->has("mcost")) return {.bytes = at({}, least_t_)->memory_bytes()};
  Size size{.mcost = settings_.contains("mcost") ? count_setting(settings_, "mcost", 0, max_u32)
                                                 : scheme_->mcost_within(settings_, bytes)};
  size.bytes = at(size, least_t_)->memory_bytes();
  return size;
}

std::vector<Size> Family::sizes(std::uint64_t least_bytes, std::uint64_t most_bytes) const {
  least_bytes = std::max(least_bytes, least_bytes_);
  most_bytes = std::min(most_bytes, most_bytes_);
  std::vector<Size> sizes;
  const auto add = [&](std::uint64_t bytes) {
    try {
      const Size size = size_within(bytes);
      if (size.bytes < least_bytes_ || size.bytes > most_bytes_) return;
      if (sizes.empty() || size.bytes > sizes.back().bytes) sizes.push_back(size);
    } catch (const UsageError&) {
      return;  // a pinned setting rules this size out
    }
  };
  // A size rounds down to whole rows or blocks, so the first must be asked for with a little more.
  const std::uint64_t first =
      least_bytes == 0 ? 0 : first_where(least_bytes, 4 * least_bytes, [&](std::uint64_t bytes) {
        try {
          return size_within(bytes).bytes >= least_bytes;
        } catch (const UsageError&) {
          return false;
        }
      });
  if (first != 0) add(first);
  for (std::uint64_t bytes = 8 * KiB; bytes < most_bytes;) {
    if (bytes > first) add(bytes);
    bytes += std::bit_floor(bytes) / (bytes < MiB ? 2 : 16);
  }
  add(most_bytes);
  if (sizes.empty()) sizes.push_back(typical_);
  return sizes;
}

ParamsPtr Family::at(const Size& size, std::uint64_t t) const {
  Settings settings = settings_;
  if (scheme_->has("mcost")) settings["mcost"] = std::to_string(size.mcost);
  settings[scheme_->time.key] = std::to_string(t);
  return scheme_->parse(std::move(settings));
}

std::uint64_t Family::rounded(std::uint64_t t, bool up) const {
  std::uint64_t unit = 1;
  while (t / unit >= 1000) unit *= 10;
  return std::clamp(up ? round_up(t, unit) : t / unit * unit, least_t_, most_t_);
}

double Family::passes(std::uint64_t t) const {
  const auto [known, is_new] = passes_.try_emplace(t);
  if (is_new) known->second = at(typical_, t)->cost().steps / at(typical_, least_t_)->cost().steps;
  return known->second;
}

std::string flags_of(const Params& params) {
  std::vector<std::string> flags;
  for (const Field& field : params.notable_fields())
    flags.push_back(flag_for(field.key) + " " + field.text());
  return join(flags, " ");
}

std::vector<Family> families_of(const SearchSpace& space, std::uint64_t most_lanes) {
  std::vector<std::string> lane_counts;
  for (std::uint64_t lanes = 1; lanes <= most_lanes; lanes *= 2) {
    lane_counts.push_back(std::to_string(lanes));
  }
  if (space.scheme->time.key == "threads") lane_counts = {""};

  std::vector<Family> families;
  std::exception_ptr refusal;
  const Setting searched = searches_setting(*space.scheme);
  for (const auto& variety : values_for(space, searched.key, searched.searched)) {
    for (const std::string& lanes : values_for(space, "threads", lane_counts)) {
      Settings settings = space.pinned;
      if (!variety.empty()) settings[searched.key] = variety;
      if (!lanes.empty()) settings["threads"] = lanes;
      try {
        families.emplace_back(*space.scheme, settings, space.least, space.most);
      } catch (const UsageError&) {
        if (!refusal) refusal = std::current_exception();
      }
    }
  }
  if (families.empty()) std::rethrow_exception(refusal);
  return families;
}

}  // namespace gpubench::advice
