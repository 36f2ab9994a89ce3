#include "tests/cuda/ptx/arithmetic.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace ptx {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

// The instruction's last type, which for most is the only one.
struct Types : Type {
  Type first;

  [[nodiscard]] Wide value(Word x) const { return Wide{rank(x)} - Wide{sign}; }
  [[nodiscard]] Word high(Word a, Word b) const {
    return static_cast<Word>(UnsignedWide(value(a)) * UnsignedWide(value(b)) >> bits);
  }
};

Word low32(Word x) { return x & 0xffffffffU; }
Word joined(Word low, Word high) { return high << 32U | low32(low); }
Word ones(Word count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }

Word shift_right(Types t, Word a, Word count) {
  const Word fill = (a & t.sign) != 0 ? ~Word{0} : 0;
  return low32(count) >= 64 ? fill : ((t.extend(a) ^ fill) >> low32(count)) ^ fill;
}

Word extract(Types t, Word a, Word at, Word length) {
  at &= 0xffU;
  length &= 0xffU;
  const Word field = shift_right(t, a, at) & ones(length);
  const bool negative =
      t.sign != 0 && length != 0 && (shift_right(t, a, at + length - 1) & 1U) != 0;
  return negative ? field | ~ones(length) : field;
}

Word insert(Word field, Word into, Word at, Word length) {
  at &= 0xffU;
  if (at >= 64) return into;
  const Word place = ones(length & 0xffU) << at;
  return (into & ~place) | (field << at & place);
}

Word permute(Word a, Word b, Word choices) {
  Word result = 0;
  for (unsigned i = 0; i < 4; ++i, choices >>= 4U) {
    const Word byte = joined(a, b) >> 8 * (choices & 7U) & 0xffU;
    result |= ((choices & 8U) != 0 ? (byte >> 7U) * 0xff : byte) << 8 * i;
  }
  return result;
}

Word look_up(Word a, Word b, Word c, Word table) {
  Word result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if ((table >> row & 1U) == 0) continue;
    result |= ((row & 4U) != 0 ? a : ~a) & ((row & 2U) != 0 ? b : ~b) & ((row & 1U) != 0 ? c : ~c);
  }
  return result;
}

Word dot(Types t, Word a, Word b, Word sum) {
  const Type first{.bits = 8, .mask = 0xff, .sign = t.first.sign >> 24U};
  const Type second{.bits = 8, .mask = 0xff, .sign = t.sign >> 24U};
  for (unsigned at = 0; at < 32; at += 8) sum += first.extend(a >> at) * second.extend(b >> at);
  return sum;
}

Word reverse(Types t, Word a) {
  Word result = 0;
  for (unsigned i = 0; i < t.bits; ++i) result = result << 1U | (a >> i & 1U);
  return result;
}

template <class Formula, std::size_t... source>
void apply(const Instruction& in, Warp& warp, Lanes lanes) {
  const Types types{in.type, in.first_type};
  const std::array<const Word*, sizeof...(source)> from{warp[in.operands[1 + source]]...};
  Word* to = warp[in.operands[0]];
  const auto result = [&](unsigned lane) {
    return static_cast<Word>(Formula()(types, from[source][lane]...));
  };
  if (lanes != ~Lanes{0}) {
    for_each_lane(lanes, [&](unsigned lane) { to[lane] = result(lane); });
    return;
  }
  // By way of a copy, which lets the compiler use vectors.
  std::array<Word, warp_size> all;
  for (unsigned lane = 0; lane < warp_size; ++lane) all[lane] = result(lane);
  std::ranges::copy(all, to);
}

// The formula gives the exact sum, of the operands and then the carry.
template <class Formula, bool carries_in, bool carries_out, std::size_t... source>
void apply_with_carry(const Instruction& in, Warp& warp, Lanes lanes) {
  const Types types{in.type, in.first_type};
  for_each_lane(lanes, [&](unsigned lane) {
    Word& carry = warp[slot::carry][lane];
    const Wide sum =
        Formula()(types, warp[in.operands[1 + source]][lane]..., carries_in ? carry & 1U : 0);
    warp[in.operands[0]][lane] = static_cast<Word>(sum);
    if (carries_out) carry = static_cast<Word>(sum >> types.bits);
  });
}

template <class Formula, class... Words>
constexpr std::size_t arity() {
  if constexpr (std::is_invocable_v<Formula, Types, Words...>)
    return sizeof...(Words);
  else
    return arity<Formula, Word, Words...>();
}

class Table {
 public:
  Table();

  [[nodiscard]] Handler find(const std::string& stem, std::size_t operands) const {
    const auto found = entries_.find(stem);
    return found != entries_.end() && found->second.second == operands ? found->second.first
                                                                       : nullptr;
  }

 private:
  template <class Formula>
  void add(const char* stem, Formula /*formula*/) {
    [&]<std::size_t... source>(std::index_sequence<source...>) {
      entries_[stem] = {apply<Formula, source...>, 1 + sizeof...(source)};
    }(std::make_index_sequence<arity<Formula>()>());
  }

  template <class Formula>
  void add_carrying(const std::string& name, const std::string& half, Formula /*formula*/) {
    [&]<std::size_t... source>(std::index_sequence<source...>) {
      constexpr std::size_t operands = 1 + sizeof...(source);
      entries_[name + half + ".cc"] = {apply_with_carry<Formula, false, true, source...>, operands};
      entries_[name + "c" + half] = {apply_with_carry<Formula, true, false, source...>, operands};
      entries_[name + "c" + half + ".cc"] = {apply_with_carry<Formula, true, true, source...>,
                                             operands};
    }(std::make_index_sequence<arity<Formula>() - 1>());
  }

  std::unordered_map<std::string, std::pair<Handler, std::size_t>> entries_;
};

Table::Table() {
  using W = Word;
  using T = Types;
  add("mov", [](T, W a) { return a; });
  add("cvt", [](T t, W a) { return t.first.extend(t.extend(a)); });
  add("selp", [](T, W a, W b, W p) { return (p & 1U) != 0 ? a : b; });

  add("add", [](T, W a, W b) { return a + b; });
  add("sub", [](T, W a, W b) { return a - b; });
  add("neg", [](T, W a) { return -a; });
  add("abs", [](T t, W a) { return (a & t.sign) != 0 ? -a : a; });
  add("min", [](T t, W a, W b) { return t.rank(a) < t.rank(b) ? a : b; });
  add("max", [](T t, W a, W b) { return t.rank(a) < t.rank(b) ? b : a; });
  add("mul.lo", [](T, W a, W b) { return a * b; });
  add("mul.hi", [](T t, W a, W b) { return t.high(a, b); });
  add("mul.wide", [](T t, W a, W b) { return t.extend(a) * t.extend(b); });
  add("mad.lo", [](T, W a, W b, W c) { return a * b + c; });
  add("mad.hi", [](T t, W a, W b, W c) { return t.high(a, b) + c; });
  add("mad.wide", [](T t, W a, W b, W c) { return t.extend(a) * t.extend(b) + c; });
  add("div",
      [](T t, W a, W b) { return t.value(b) != 0 ? t.value(a) / t.value(b) : garbage_word; });
  add("rem",
      [](T t, W a, W b) { return t.value(b) != 0 ? t.value(a) % t.value(b) : garbage_word; });
  add("dp4a", [](T t, W a, W b, W c) { return dot(t, a, b, c); });

  add_carrying("add", "", [](T t, W a, W b, W k) { return Wide{a & t.mask} + (b & t.mask) + k; });
  add_carrying("sub", "", [](T t, W a, W b, W k) { return Wide{a & t.mask} - (b & t.mask) - k; });
  add_carrying("mad", ".lo",
               [](T t, W a, W b, W c, W k) { return Wide{a * b & t.mask} + (c & t.mask) + k; });
  add_carrying("mad", ".hi", [](T t, W a, W b, W c, W k) {
    return Wide{t.high(a, b) & t.mask} + (c & t.mask) + k;
  });

  add("and", [](T, W a, W b) { return a & b; });
  add("or", [](T, W a, W b) { return a | b; });
  add("xor", [](T, W a, W b) { return a ^ b; });
  add("not", [](T, W a) { return ~a; });
  add("lop3", [](T, W a, W b, W c, W table) { return look_up(a, b, c, table); });
  add("shl", [](T, W a, W n) { return low32(n) >= 64 ? 0 : a << low32(n); });
  add("shr", [](T t, W a, W n) { return shift_right(t, a, n); });
  add("shf.l.wrap", [](T, W a, W b, W n) { return joined(a, b) << (n & 31U) >> 32U; });
  add("shf.r.wrap", [](T, W a, W b, W n) { return joined(a, b) >> (n & 31U); });
  add("shf.l.clamp",
      [](T, W a, W b, W n) { return joined(a, b) << std::min(low32(n), W{32}) >> 32U; });
  add("shf.r.clamp", [](T, W a, W b, W n) { return joined(a, b) >> std::min(low32(n), W{32}); });
  add("bfe", [](T t, W a, W at, W length) { return extract(t, a, at, length); });
  add("bfi", [](T, W a, W b, W at, W length) { return insert(a, b, at, length); });
  add("prmt", [](T, W a, W b, W c) { return permute(a, b, c); });
  add("popc", [](T t, W a) { return std::popcount(a & t.mask); });
  add("clz", [](T t, W a) { return t.bits - W(std::bit_width(a & t.mask)); });
  add("bfind",
      [](T t, W a) { return W(std::bit_width(((a & t.sign) != 0 ? ~a : a) & t.mask)) - 1; });
  add("brev", [](T t, W a) { return reverse(t, a); });

  add("setp.eq", [](T t, W a, W b) { return t.rank(a) == t.rank(b); });
  add("setp.ne", [](T t, W a, W b) { return t.rank(a) != t.rank(b); });
  add("setp.lt", [](T t, W a, W b) { return t.rank(a) < t.rank(b); });
  add("setp.le", [](T t, W a, W b) { return t.rank(a) <= t.rank(b); });
  add("setp.gt", [](T t, W a, W b) { return t.rank(a) > t.rank(b); });
  add("setp.ge", [](T t, W a, W b) { return t.rank(a) >= t.rank(b); });
}

}  // namespace

Handler find_arithmetic(const std::string& stem, std::size_t operands) {
  static const Table table;
  return table.find(stem, operands);
}

}  // namespace ptx
