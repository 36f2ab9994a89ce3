#pragma once

#include <array>
#include <map>

#include "formats/document/figure.hpp"
#include "schemes/list.hpp"

namespace gpubench {

// The colours of one figure. A scheme has the same hue in all, and a shade for each of its series.
class Palette {
 public:
  std::size_t next(const Scheme& scheme) {
    // In the list's order. The schemes that are most often compared lie furthest apart.
    constexpr std::array<std::size_t, hue_count - 1> hues{0, 1, 4, 5, 2, 3, 6, 8, 9, 10, 11, 12};
    const auto number = static_cast<std::size_t>(&scheme - schemes().data());
    return hues.at(number % hues.size()) + hue_count * used_[&scheme]++;
  }

 private:
  std::map<const Scheme*, std::size_t> used_;
};

}  // namespace gpubench
