#include "core/params.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/argon2.hpp"
#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/lyra2.hpp"
#include "core/mix_cost.hpp"
#include "core/scrypt.hpp"
#include "core/tigerphs.hpp"
#include "core/units.hpp"

namespace gpubench {
namespace {

ParamsPtr parse_by_memory(const Scheme& scheme, Settings settings) {
  const std::string text = settings.at("memory");
  if (settings.contains("mcost")) {
    throw UsageError("--memory", text, "give either --memory or --mcost, not both");
  }
  const std::uint64_t bytes = parse_size("--memory", text);
  settings["mcost"] = std::to_string(scheme.mcost_within(settings, bytes));
  ParamsPtr params = scheme.build(settings);
  const std::uint64_t taken = params->memory_bytes();
  if (taken > bytes) {
    throw UsageError("--memory", text,
                     fmt::format("{} needs at least {} ({} bytes) with these parameters",
                                 scheme.name, format_size(taken), taken));
  }
  // There is a valid size within a factor of four, until mcost runs out of bits.
  if (taken < bytes / 4) {
    throw UsageError(
        "--memory", text,
        fmt::format("{} takes at most {} with these parameters", scheme.name, format_size(taken)));
  }
  return params;
}

}  // namespace

std::string Field::text() const {
  const auto* number = std::get_if<std::uint64_t>(&value);
  return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

double Cost::chain_cycles() const {
  return cycles_per_instruction * chain_instructions + cycles_per_read * chain_reads;
}

Cost Params::cost_with(const Saving& saving) const {
  Cost attack = cost();
  attack.memory_bytes =
      static_cast<std::uint64_t>(std::ceil(saving.share * real(attack.memory_bytes)));
  attack.occupancy = saving.occupancy;
  attack.steps *= saving.computation;
  attack.operations *= saving.computation;
  // A step that is computed again reads as the first time, but its result can stay on chip.
  attack.traffic_bytes *= (1 + saving.computation) / 2;
  // The same cache catches as much as before, though it is a greater share of what is kept.
  attack.caught.by_square_root *= std::sqrt(saving.share);
  attack.caught.by_cube_root *= std::cbrt(saving.share);
  // Its addresses are known, so it adds no dependent read.
  attack.chain_instructions *= saving.depth;
  return attack;
}

std::string Params::describe() const {
  std::string text = scheme();
  for (const Field& field : fields()) text += fmt::format(" {}={}", field.key, field.text());
  return text;
}

void Params::check(const Input& input) const { refuse_extras(input, {}); }

void Params::refuse_extras(const Input& input, Extras allowed) const {
  const auto refuse = [&](const Bytes& given, bool takes, const char* flag, const char* what) {
    if (given.empty() || takes) return;
    throw UsageError(flag, to_hex(given), fmt::format("{} takes no {} here", scheme(), what));
  };
  refuse(input.data, allowed.data, "--data-hex", "associated data");
  refuse(input.secret, allowed.secret, "--secret-hex", "secret");
  refuse(input.prior, continues(), "--from-hex", "earlier result");
}

bool Scheme::has(std::string_view key) const {
  return key == "memory" || std::ranges::count(settings, key, &Setting::key) != 0;
}

ParamsPtr Scheme::parse(Settings given) const {
  for (const auto& [key, value] : given) {
    if (has(key)) continue;
    std::vector<std::string> flags;
    flags.reserve(settings.size());
    for (const Setting& setting : settings) flags.push_back(flag_for(setting.key));
    throw UsageError(printable(flag_for(key)), value,
                     fmt::format("{} has no such parameter; it takes {}", name, join(flags)));
  }
  for (const Setting& setting : settings) {
    if (!setting.fallback.empty()) given.try_emplace(setting.key, setting.fallback);
  }
  if (given.contains("memory")) return parse_by_memory(*this, given);
  if (!given.contains("mcost")) {
    throw UsageError("--mcost or --memory is needed, as in --memory 24MiB");
  }
  return build(given);
}

const std::vector<Scheme>& schemes() {
  static const std::vector<Scheme> all{lyra2_scheme(),
                                       argon2_scheme(Argon2Type::id),
                                       argon2_scheme(Argon2Type::i),
                                       argon2_scheme(Argon2Type::d),
                                       scrypt_scheme(),
                                       tigerphs_scheme()};
  return all;
}

const Scheme& find_scheme(std::string_view name) {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) {
    if (scheme.name == lower_case(trimmed(name))) return scheme;
    names.push_back(scheme.name);
  }
  throw UsageError("--scheme", name, "must be one of " + join(names));
}

std::string flag_for(std::string_view key) {
  std::string flag = "--" + std::string(key);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::uint64_t count_setting(const Settings& settings, const std::string& key, std::uint64_t least,
                            std::uint64_t most) {
  return parse_count(flag_for(key), settings.at(key), least, most);
}

std::size_t choice_setting(const Settings& settings, const std::string& key,
                           const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(trimmed(settings.at(key))));
  if (found == names.end()) {
    throw UsageError(flag_for(key), settings.at(key), "must be one of " + join(names));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace gpubench
