#include "measure/ceiling/published.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/arithmetic.hpp"
#include "measure/ceiling/cards.hpp"
#include "measure/ceiling/embedded.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

std::vector<PublishedRate> read_rates() {
  std::vector<PublishedRate> rates;
  for (Settings& row : ceiling::embedded_rows("published_rates.csv")) {
    const auto take = [&](const std::string& key) {
      std::string cell = row.at(key);
      row.erase(key);
      return cell;
    };
    const auto scheme = std::ranges::find(schemes(), take("scheme"), &Scheme::name);
    PublishedRate rate{.card = take("card"),
                       .hashes_per_second = std::stod(take("hashes_per_second")),
                       .software = take("software"),
                       .source = take("source")};
    const bool is_listed = std::ranges::count(built_in_cards().cards(), rate.card, &Card::id) != 0;
    if (scheme == schemes().end() || !is_listed) continue;
    rate.params = scheme->parse(row);
    rates.push_back(std::move(rate));
  }
  return rates;
}

// The rate for `wanted`, if that only repeats the same work in the same memory more or less often.
std::optional<PublishedRate> scaled(PublishedRate rate, const Params& wanted) {
  // Up to here the output is one call of the last hash function.
  constexpr std::uint64_t longest_output = 64;
  const Params& given = *rate.params;
  if (given.parallelism() != wanted.parallelism() || wanted.output_bytes() > longest_output) {
    return {};
  }
  std::vector<Field> ours = wanted.fields();
  std::erase_if(
      ours, [&](const Field& field) { return wanted.scheme().setting(field.key)->attacker_only; });
  if (ours.size() != given.fields().size()) return {};
  for (const Field& field : given.fields()) {
    const auto same_key = std::ranges::find(ours, field.key, &Field::key);
    if (field.key == "outlen" || same_key->value == field.value) continue;
    // With equal parallelism, threads are parts that run one after another.
    if (field.key != "tcost" && field.key != "threads") return {};
    rate.scaled_from = field.key + "=" + field.text();
  }
  // A first pass moves less than a later one, so take the ratio that claims less.
  const Cost from = given.cost();
  const Cost to = wanted.cost();
  const double by_steps = from.steps / to.steps;
  rate.hashes_per_second *=
      to.traffic_bytes == 0 ? by_steps : std::min(by_steps, from.traffic_bytes / to.traffic_bytes);
  return rate;
}

}  // namespace

std::string PublishedRate::credit() const {
  return fmt::format("imported from {} ({}){}", software, source,
                     scaled_from.empty() ? "" : " and scaled from " + scaled_from);
}

const std::vector<PublishedRate>& published_rates() {
  static const std::vector<PublishedRate> rates = read_rates();
  return rates;
}

std::optional<PublishedRate> best_published(const DeviceInfo& device, const Params& params) {
  const Card* card = built_in_cards().match(device);
  if (card == nullptr) return {};
  const std::optional<Shortcut> shortcut = params.shortcut();
  std::optional<PublishedRate> best;
  for (const PublishedRate& rate : published_rates()) {
    if (rate.card != card->id || rate.params->memory_bytes() != params.memory_bytes() ||
        rate.params->scheme().name != params.scheme().name) {
      continue;
    }
    std::optional<PublishedRate> next = scaled(rate, shortcut ? *shortcut->params : params);
    if (next && (!best || next->hashes_per_second > best->hashes_per_second))
      best = std::move(next);
  }
  return best;
}

std::optional<PublishedRate> legacy_rate(std::string_view card, std::string_view scheme,
                                         std::uint64_t rounds) {
  static const std::vector<Settings> rows = ceiling::embedded_rows("legacy_rates.csv");
  for (const Settings& row : rows) {
    if (row.at("card") != card || row.at("scheme") != scheme) continue;
    const double share = rounds == 0 ? 1 : std::stod(row.at("iterations")) / real(rounds);
    return PublishedRate{.card = row.at("card"),
                         .hashes_per_second = share * std::stod(row.at("hashes_per_second")),
                         .software = row.at("software"),
                         .source = row.at("source"),
                         .scaled_from = share == 1 ? "" : "tcost=" + row.at("iterations")};
  }
  return {};
}

}  // namespace gpubench
