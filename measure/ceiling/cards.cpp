#include "measure/ceiling/cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/input/json_input.hpp"
#include "measure/ceiling/embedded.hpp"

namespace gpubench {
namespace {

// The ranges are wide for a card, and narrow enough to catch a figure in the wrong unit.
struct Figure {
  std::string_view key;
  double Card::* member;
  double unit;
  double least;
  double most;
  bool required;
};

constexpr std::array<Figure, 10> figures{{
    {"memory_gib", &Card::memory_bytes, GiB, 0.01, 4096, true},
    {"bandwidth_gb_per_second", &Card::bytes_per_second, 1e9, 5, 1e6, true},
    {"compute_units", &Card::compute_units, 1, 1, 4096, true},
    {"clock_mhz", &Card::clock_hertz, 1e6, 50, 2e4, true},
    {"cache_mib", &Card::cache_bytes, MiB, 0, 4096, true},
    {"shared_kib", &Card::shared_bytes_per_unit, KiB, 0, 4096, true},
    {"registers_kib", &Card::register_bytes_per_unit, KiB, 0, 4096, false},
    {"operations_per_cycle", &Card::operations_per_cycle, 1, 1, 65536, false},
    {"l1_kib", &Card::l1_bytes_per_unit, KiB, 0, 4096, false},
    {"link_gb_per_second", &Card::link_bytes_per_second, 1e9, 0, 1e6, false},
}};

std::string take_name(JsonObject& object, const std::string& key, const std::string& fallback) {
  const auto entry = object.extract(key);
  if (entry.empty() && fallback.empty()) throw UsageError(fmt::format("\"{}\" is missing", key));
  if (entry.empty()) return fallback;
  const JsonValue& value = entry.mapped();
  if (!value.is_string || trimmed(value.text).empty()) {
    throw UsageError(key, value.text, "must be a name in quotes");
  }
  return printable(trimmed(value.text));
}

Card parse_card(JsonObject object) {
  Card card;
  card.id = lower_case(take_name(object, "id", ""));
  card.name = take_name(object, "name", card.id);
  if (object.contains("source")) card.source = take_name(object, "source", "");
  for (const auto& [key, value] : object) {
    if (std::ranges::find(figures, key, &Figure::key) != figures.end()) continue;
    std::string keys = "id, name, source";
    for (const Figure& figure : figures) keys += fmt::format(", {}", figure.key);
    throw UsageError(fmt::format("unknown key \"{}\"; the keys are {}", printable(key), keys));
  }
  for (const Figure& figure : figures) {
    const auto entry = object.find(figure.key);
    if (entry == object.end()) {
      if (figure.required) throw UsageError(fmt::format("\"{}\" is missing", figure.key));
      continue;
    }
    const double number = entry->second.number.value_or(-1);
    if (number < figure.least || number > figure.most) {
      throw UsageError(
          figure.key, entry->second.text,
          fmt::format("must be a number from {} to {}, without quotes", figure.least, figure.most));
    }
    card.*figure.member = number * figure.unit;
  }
  return card;
}

// Makers, brands, memory sizes and the usual package do not tell one model from another.
bool names_the_model(const std::string& word) {
  constexpr std::array<std::string_view, 7> brands{"nvidia", "geforce",  "tesla", "amd",
                                                   "radeon", "instinct", "oam"};
  const bool is_size =
      word.ends_with("gb") && word.find_first_not_of("0123456789") + 2 == word.size();
  return std::ranges::find(brands, word) == brands.end() && !is_size && !word.starts_with("sxm") &&
         !word.starts_with("hbm");
}

// "NVIDIA H100 80GB HBM3" gives "h100", and "NVIDIA H100 PCIe" gives "h100pcie".
std::string model_of(std::string_view name) {
  std::string spaced = lower_case(name);
  std::ranges::replace_if(
      spaced, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  std::string model;
  for (const std::string& word : split(spaced, ' ')) {
    if (names_the_model(word)) model += word;
  }
  return model;
}

bool is_card(const DeviceInfo& device, const Card& card) {
  // Drivers hold some memory back, and AMD's may count units in pairs.
  const double memory_share = real(device.memory_bytes) / card.memory_bytes;
  const double units = real(device.compute_units);
  return device.kind == DeviceKind::gpu && memory_share > 0.85 && memory_share < 1.05 &&
         (units == card.compute_units || 2 * units == card.compute_units) &&
         is_same_model(device.name, card.name);
}

}  // namespace

bool is_same_model(std::string_view one, std::string_view other) {
  return one == other || model_of(one) == model_of(other);
}

std::vector<Card> read_cards(TextReader reader) {
  std::vector<Card> cards;
  std::set<std::string> ids;
  read_json_objects(reader, {.on_object = [&](const Json& object, std::uint64_t) {
                      cards.push_back(parse_card(flatten(object)));
                      if (!ids.insert(cards.back().id).second) {
                        throw UsageError("id", cards.back().id,
                                         "must differ from those of the cards before it");
                      }
                    }});
  if (cards.empty()) reader.fail(0, "holds no cards");
  return cards;
}

Catalogue::Catalogue()
    : cards_(read_cards(TextReader(ceiling::embedded_file("cards.json"), "cards.json"))) {}

void Catalogue::add_file(const std::string& path) {
  for (Card& card : read_cards(TextReader(path))) {
    std::erase_if(cards_, [&](const Card& known) { return known.id == card.id; });
    cards_.push_back(std::move(card));
  }
}

const Card& Catalogue::find(std::string_view id, std::string_view key) const {
  const auto found = std::ranges::find(cards_, lower_case(id), &Card::id);
  if (found != cards_.end()) return *found;
  std::vector<std::string> ids;
  ids.reserve(cards_.size());
  for (const Card& card : cards_) ids.push_back(card.id);
  throw UsageError(keyed(key), fmt::format("model:{}", id), "the known cards are " + join(ids));
}

const Card* Catalogue::match(const DeviceInfo& device) const {
  const Card* last = nullptr;  // users' cards come last, and win
  for (const Card& card : cards_) {
    if (is_card(device, card)) last = &card;
  }
  return last;
}

const Card* Catalogue::match_name(const DeviceInfo& device) const {
  if (device.kind != DeviceKind::gpu || device.compute_units != 0) return match(device);
  const Card* best = nullptr;
  for (const Card& card : cards_) {
    if (device.name != card.id && !is_same_model(device.name, card.name)) continue;
    if (best == nullptr || card.bytes_per_second > best->bytes_per_second) best = &card;
  }
  return best;
}

const Catalogue& built_in_cards() {
  static const Catalogue catalogue;
  return catalogue;
}

}  // namespace gpubench
