#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace gpubench {

class TextReader;

// What a ceiling needs to know of a GPU.
struct Card {
  std::string id{};  // as model:CARD takes it
  std::string name{};
  double memory_bytes = 0;
  double bytes_per_second = 0;
  double compute_units = 0;
  double clock_hertz = 0;
  double cache_bytes = 0;
  double shared_bytes_per_unit = 0;
  double register_bytes_per_unit = 256 * KiB;
  double operations_per_cycle = 128;     // of one unit
  double l1_bytes_per_unit = 32 * KiB;   // beyond the shared memory
  double link_bytes_per_second = 128e9;  // to the host, both ways together: PCIe 5
  std::string source{};                  // of the figures
};

// A JSON object for each card. Throws a UsageError.
std::vector<Card> read_cards(TextReader reader);

// Whether two names are of one model, whatever they say of maker, brand, memory and package.
bool is_same_model(std::string_view one, std::string_view other);

class Catalogue {
 public:
  // The built-in cards.
  Catalogue();

  // Adds the cards of a JSON file; one with a known id replaces that card. Throws a UsageError.
  void add_file(const std::string& path);

  [[nodiscard]] const std::vector<Card>& cards() const { return cards_; }
  // Throws a UsageError that lists the ids.
  [[nodiscard]] const Card& find(std::string_view id, std::string_view key = "device") const;
  // The card that a present device is, or null. Its model name, memory and unit count must all
  // agree: a near relation's figures would give a false ceiling.
  [[nodiscard]] const Card* match(const DeviceInfo& device) const;
  // The same for a device of which only a name may be known. Of cards that share a name, it is the
  // one with the most bandwidth.
  [[nodiscard]] const Card* match_name(const DeviceInfo& device) const;

 private:
  std::vector<Card> cards_;
};

const Catalogue& built_in_cards();

}  // namespace gpubench
