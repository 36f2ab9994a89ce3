#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device.hpp"

// The rates that others have published, from published_rates.csv.
namespace gpubench {

struct PublishedRate {
  ParamsPtr params{};
  std::string card{};  // an id of the built-in catalogue
  double hashes_per_second = 0;
  std::string software{};
  std::string source{};
  std::string scaled_from{};  // the published parameters that differ, as "tcost=3"; mostly empty

  // "imported from hashcat v7.0.0 (https://...)", and how it was scaled.
  [[nodiscard]] std::string credit() const;
};

// The rows whose scheme and card this program models.
const std::vector<PublishedRate>& published_rates();

// The best rate on that card, of those for these parameters or for another number of passes.
std::optional<PublishedRate> best_published(const DeviceInfo& device, const Params& params);
// For a scheme that is not modelled, and so with no `params`. With no rounds, it has those
// published.
std::optional<PublishedRate> legacy_rate(std::string_view card, std::string_view scheme,
                                         std::uint64_t rounds);

}  // namespace gpubench
