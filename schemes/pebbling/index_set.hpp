#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "schemes/pebbling/graph.hpp"

namespace gpubench::tradeoff {

// A set of small numbers whose least is found in a few instructions: a bit for each number, under
// two levels of bits that say which words may not be empty. Those are cleared only when a
// search finds them stale.
class IndexSet {
 public:
  explicit IndexSet(std::size_t size = 0) { grow(size); }

  void grow(std::size_t size) {
    for (auto& level : levels_) {
      size = size / 64 + 1;
      if (size > level.size()) level.resize(size);
    }
  }

  void insert(std::uint32_t index) {
    for (auto& level : levels_) {
      level[index / 64] |= std::uint64_t{1} << (index % 64);
      index /= 64;
    }
  }

  void erase(std::uint32_t index) { levels_[0][index / 64] &= ~(std::uint64_t{1} << (index % 64)); }

  // Or `none`.
  [[nodiscard]] std::uint32_t least() {
    for (std::uint32_t top = 0; top < levels_[2].size(); ++top) {
      for (std::uint64_t& high = levels_[2][top]; high != 0; high &= high - 1) {
        const std::uint32_t middle = descend(2, top);
        for (std::uint64_t& bits = levels_[1][middle]; bits != 0; bits &= bits - 1) {
          const std::uint32_t word = descend(1, middle);
          if (levels_[0][word] != 0) return descend(0, word);
        }
      }
    }
    return none;
  }

  [[nodiscard]] std::uint64_t table_bytes() const {
    return 8 * (levels_[0].capacity() + levels_[1].capacity() + levels_[2].capacity());
  }

 private:
  [[nodiscard]] std::uint32_t descend(unsigned level, std::uint32_t word) const {
    return 64 * word + static_cast<std::uint32_t>(std::countr_zero(levels_[level][word]));
  }

  std::array<std::vector<std::uint64_t>, 3> levels_;
};

}  // namespace gpubench::tradeoff
