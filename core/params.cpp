#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/mix_cost.hpp"
#include "core/scheme.hpp"
#include "core/units.hpp"

namespace gpubench {
std::string Field::text() const {
  const auto* number = std::get_if<std::uint64_t>(&value);
  return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

double Cost::chain_cycles() const {
  return cycles_per_instruction * chain_instructions + read_cycles * chain_reads;
}

Cost Params::cost_with(const Saving& saving) const {
  Cost attack = cost();
  attack.memory_bytes =
      static_cast<std::uint64_t>(std::ceil(saving.share * real(attack.memory_bytes)));
  attack.occupancy = saving.occupancy;
  attack.steps *= saving.computation;
  attack.operations *= saving.computation;
  attack.lookups.rounds *= saving.computation;
  // A step that is computed again reads as the first time, but its result can stay on chip.
  attack.traffic_bytes *= (1 + saving.computation) / 2;
  // The same cache catches as much as before, though it is a greater share of what is kept.
  attack.caught.by_square_root *= std::sqrt(saving.share);
  attack.caught.by_cube_root *= std::cbrt(saving.share);
  // Its addresses are known, so it adds no dependent read, unless it reads S-boxes.
  attack.chain_instructions *= saving.depth;
  if (attack.lookups.rounds > 0) attack.chain_reads *= saving.depth;
  return attack;
}

std::string Params::describe() const {
  std::string text = scheme().name;
  for (const Field& field : fields()) text += fmt::format(" {}={}", field.key, field.text());
  return text;
}

Settings Params::settings() const {
  Settings values;
  for (const Field& field : fields()) values[field.key] = field.text();
  for (const Setting& setting : scheme().settings) {
    if (!setting.fallback.empty() && !setting.hash_only)
      values.try_emplace(setting.key, setting.fallback);
  }
  return values;
}

std::optional<std::uint64_t> Params::count(std::string_view key) const {
  for (const Field& field : fields()) {
    if (field.key == key) return std::get<std::uint64_t>(field.value);
  }
  return {};
}

std::optional<std::uint64_t> Params::costly_bytes() const {
  return scheme().has("mcost") ? std::optional(memory_bytes()) : std::nullopt;
}

std::string Params::swept_key() const {
  return scheme().has("mcost") ? "mcost" : scheme().time.key;
}

std::string Params::swept_text() const {
  const std::optional<std::uint64_t> bytes = costly_bytes();
  return bytes ? format_size(*bytes) : fmt::format("{}={}", swept_key(), swept_cost());
}

std::vector<Field> Params::family_fields() const {
  std::vector<Field> all = fields();
  const Field swept = *std::ranges::find(all, swept_key(), &Field::key);
  std::erase_if(all, [&](const Field& field) {
    return field.value == swept.value &&
           (field.key == swept.key || scheme().setting(field.key)->follows_mcost);
  });
  return all;
}

ParamsPtr Params::at_costs(std::uint64_t time, std::uint64_t bytes) const {
  Settings values;
  for (const Field& field : family_fields()) values[field.key] = field.text();
  values[scheme().time.key] = std::to_string(time);
  if (scheme().has("mcost")) values["mcost"] = std::to_string(scheme().mcost_within(values, bytes));
  return scheme().parse(values);
}

std::vector<Field> Params::notable_fields() const {
  std::vector<Field> all = fields();
  std::erase_if(all, [&](const Field& field) {
    return field.key != "tcost" && field.key != "threads" &&
           scheme().setting(field.key)->fallback == field.text();
  });
  return all;
}

void Params::check(const Input& input) const { refuse_extras(input, {}); }

void Params::refuse_extras(const Input& input, Extras allowed) const {
  const auto refuse = [&](const Bytes& given, bool takes, const char* key, const char* what) {
    if (given.empty() || takes) return;
    throw UsageError(keyed(key), to_hex(given),
                     fmt::format("{} takes no {} here", scheme().name, what));
  };
  refuse(input.data, allowed.data, "data_hex", "associated data");
  refuse(input.secret, allowed.secret, "secret_hex", "secret");
  refuse(input.prior, continues(), "from_hex", "earlier result");
}

}  // namespace gpubench
