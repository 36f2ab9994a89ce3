#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/study/evidence.hpp"
#include "formats/document/figure.hpp"

namespace gpubench::study {

// One GPU against the CPU, over the sizes of one scheme.
struct Crossing {
  std::string card;
  bool is_ceiling = false;
  bool was_busy = false;                // the host of some record
  Records attacks{};                    // by rising memory, with or without a login beside them
  std::vector<Coordinate> advantage{};  // where both were measured; never empty
  const Record* last_login = nullptr;
  std::optional<double> parity{};  // the memory from which on the GPU is no faster

  [[nodiscard]] Origin origin() const { return is_ceiling ? Origin::modelled : Origin::measured; }
  // Whether the GPU is no faster from some size on, which may be the first.
  [[nodiscard]] bool falls() const;
  // "at 4 MiB", "none up to 1 GiB, where it is 12× as fast", ...
  [[nodiscard]] std::string outcome() const;
};

// Only logins that had every core of the CPU count.
std::vector<Crossing> crossings(const Evidence& evidence, const std::string& scheme);

}  // namespace gpubench::study
