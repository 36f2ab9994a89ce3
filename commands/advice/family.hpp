#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "commands/advice/limits.hpp"
#include "core/scheme.hpp"

namespace gpubench::advice {

// A scheme, and the settings that the search must leave alone.
struct SearchSpace {
  const Scheme* scheme = nullptr;
  Settings pinned{};
  Limits least{}, most{};
  std::vector<std::string> devices{};  // the first that works is the defender; empty for the usual
};

struct Size {
  std::uint64_t mcost = 0;
  std::uint64_t bytes = 0;
};

// The parameter sets that differ only in memory and in T, the scheme's time cost.
class Family {
 public:
  // Throws a UsageError if the settings are not valid together, or not within the limits.
  Family(const Scheme& scheme, Settings settings, const Limits& least = {},
         const Limits& most = {});

  [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
  [[nodiscard]] std::uint64_t lanes() const { return lanes_; }
  // The value of the scheme's searched setting, such as its sponge. Empty if it has none.
  [[nodiscard]] std::string variety() const;
  [[nodiscard]] std::uint64_t least_t() const { return least_t_; }
  [[nodiscard]] std::uint64_t most_t() const { return most_t_; }

  // Round sizes a few percent apart, from `least_bytes` to `most_bytes`. If none lies between them,
  // it gives one that does not. A scheme with no memory cost has one, that of its state.
  [[nodiscard]] std::vector<Size> sizes(std::uint64_t least_bytes, std::uint64_t most_bytes) const;
  [[nodiscard]] ParamsPtr at(const Size& size, std::uint64_t t) const;
  [[nodiscard]] ParamsPtr typical() const { return at(typical_, least_t_); }
  // To three digits, since no timing tells one count of iterations from the next.
  [[nodiscard]] std::uint64_t rounded(std::uint64_t t, bool up) const;
  // The work at `t`, as a multiple of that at the least T.
  [[nodiscard]] double passes(std::uint64_t t) const;

 private:
  [[nodiscard]] Size size_within(std::uint64_t bytes) const;

  const Scheme* scheme_;
  Settings settings_;
  std::uint64_t least_t_ = 1;
  std::uint64_t most_t_ = 1;
  std::uint64_t lanes_ = 1;
  std::uint64_t least_bytes_ = 0;
  std::uint64_t most_bytes_ = 0;
  Size typical_;
  mutable std::map<std::uint64_t, double> passes_;
};

// One for each variety and count of lanes that is not pinned, the designers' default first. Throws
// a UsageError if the pinned settings allow none.
std::vector<Family> families_of(const SearchSpace& space, std::uint64_t most_lanes);

// The parameters that a search sets, and any other that is not its default: "--mcost 64 ...".
std::string flags_of(const Params& params);

// The least value from `least` to `most` for which `holds`, which must stay true above it; or
// `most` + 1.
std::uint64_t first_where(std::uint64_t least, std::uint64_t most, const auto& holds) {
  std::uint64_t end = least;
  while (end <= most && !holds(end)) {
    least = end + 1;
    end = std::min(2 * end + 1, most + 1);
  }
  while (least < end) {
    const std::uint64_t middle = (least + end) / 2;
    if (holds(middle)) {
      end = middle;
    } else {
      least = middle + 1;
    }
  }
  return end;
}

}  // namespace gpubench::advice
