#include "schemes/bcrypt/pi.hpp"

#include "schemes/bcrypt/params.hpp"

namespace gpubench::bcrypt {
namespace {

// The whole part, the fraction's words, and two more that take up the errors of rounding. A word
// may stray beyond 32 bits until the carries are made.
using Fixed = std::vector<std::int64_t>;
constexpr std::size_t fixed_words = 1 + BcryptParams::state_words + 2;

// Adds factor × arctan(1/x), as 1/x − 1/3x³ + 1/5x⁵ − ...
template <std::int64_t x>
void add_arctangent(Fixed& sum, std::int64_t factor) {
  Fixed power(fixed_words);
  power[0] = factor * x;
  std::size_t leading_zeros = 0;
  for (std::int64_t divisor = 1, sign = 1; leading_zeros < fixed_words;
       divisor += 2, sign = -sign) {
    std::int64_t power_rest = 0;
    std::int64_t term_rest = 0;
    for (std::size_t i = leading_zeros; i < fixed_words; ++i) {
      power_rest = (power_rest << 32U) + power[i];
      power[i] = power_rest / (x * x);
      power_rest %= x * x;
      term_rest = (term_rest << 32U) + power[i];
      sum[i] += sign * (term_rest / divisor);
      term_rest %= divisor;
    }
    if (power[leading_zeros] == 0) ++leading_zeros;
  }
}

std::vector<std::uint32_t> by_machins_formula() {
  Fixed pi(fixed_words);
  add_arctangent<5>(pi, 16);
  add_arctangent<239>(pi, -4);
  for (std::size_t i = fixed_words - 1; i > 0; --i) pi[i - 1] += pi[i] >> 32U;
  return {pi.begin() + 1, pi.end() - 2};
}

}  // namespace

const std::vector<std::uint32_t>& pi_words() {
  static const std::vector<std::uint32_t> words = by_machins_formula();
  return words;
}

}  // namespace gpubench::bcrypt
