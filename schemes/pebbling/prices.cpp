#include "schemes/pebbling/prices.hpp"

#include <algorithm>
#include <cmath>

namespace gpubench::tradeoff {
namespace {

// The share of the steps behind a rule's cheaper inputs that its dearest input needs anyway.
constexpr float shared_steps = 0.5F;
// In steps. It only has to be small, and more than nothing.
constexpr float xor_price = 0.05F;
// Up to here an xor still shows in a price, so that rules cannot form a ring.
constexpr float farthest_horizon = 1U << 18U;

}  // namespace

void Prices::learn(std::span<const Rule> rules) {
  const std::size_t pieces = prices_.size() + pieces_per_step;
  prices_.resize(pieces, INFINITY);
  best_.resize(pieces, none);
  is_current_.resize(pieces);
  takers_.resize(pieces);
  makers_.resize(pieces);
  for (const Rule& rule : rules) {
    const auto number = static_cast<std::uint32_t>(rules_.size());
    rules_.push_back(rule);
    makers_[rule.out].push_back(number);
    for (const Piece input : rule.inputs()) takers_[input].push_back({number, rule.out});
  }
}

float Prices::price_by(std::uint32_t number) const {
  const Rule& rule = rules_[number];
  float total = 0;
  float dearest = 0;
  for (const Piece input : rule.in) {
    total += prices_[input];
    dearest = std::max(dearest, prices_[input]);
  }
  const float price = shared_steps * dearest + (1 - shared_steps) * total +
                      (rule.move == Move::exclusive_or ? xor_price : 1);
  return price <= horizon_ ? price : INFINITY;
}

void Prices::take_cheapest(Piece piece) {
  for (const std::uint32_t rule : makers_[piece]) {
    const float offer = price_by(rule);
    if (offer < prices_[piece]) prices_[piece] = offer, best_[piece] = rule;
  }
  if (best_[piece] != none) cheaper_.emplace(prices_[piece], piece);
}

template <class Replaced>
void Prices::spread(Replaced on_replaced) {
  while (!cheaper_.empty()) {
    const auto [price, piece] = cheaper_.top();
    cheaper_.pop();
    if (price != prices_[piece]) continue;
    ++visits_;
    for (const auto [rule, out] : takers_[piece]) {
      if (prices_[out] <= price) continue;
      const float offer = price_by(rule);
      if (offer >= prices_[out]) continue;
      prices_[out] = offer;
      cheaper_.emplace(offer, out);
      if (best_[out] != none && best_[out] != rule) on_replaced(rules_[best_[out]]);
      best_[out] = rule;
    }
  }
}

void Prices::hold(Piece piece, std::vector<Piece>& relieved) {
  prices_[piece] = 0;
  best_[piece] = none;
  cheaper_.emplace(0, piece);
  spread([&](const Rule& rule) { std::ranges::copy(rule.inputs(), std::back_inserter(relieved)); });
}

float Prices::try_drop(Piece piece, float limit, bool is_needed) {
  dependents_ = {{piece, 0, none}};
  for (std::size_t i = 0; i < dependents_.size(); ++i) {
    const Piece dependent = dependents_[i].piece;
    prices_[dependent] = INFINITY;
    for (const auto [rule, out] : takers_[dependent]) {
      if (best_[out] == rule)
        dependents_.push_back({out, prices_[out], std::exchange(best_[out], none)});
    }
  }
  for (const Before& dependent : dependents_) take_cheapest(dependent.piece);
  spread([](const Rule&) {});

  float harm = is_needed && !is_current_[piece] ? prices_[piece] : 0;
  for (const Before& dependent : dependents_) {
    if (is_current_[dependent.piece]) harm += prices_[dependent.piece] - dependent.price;
  }
  if (harm <= limit && std::isfinite(harm)) return harm;
  for (const Before& dependent : dependents_) {
    prices_[dependent.piece] = dependent.price;
    best_[dependent.piece] = dependent.rule;
  }
  return harm;
}

bool Prices::widen() {
  if (horizon_ >= farthest_horizon) return false;
  horizon_ *= 2;
  for (Piece piece = 0; piece < prices_.size(); ++piece) {
    if (std::isinf(prices_[piece])) take_cheapest(piece);
  }
  spread([](const Rule&) {});
  return true;
}

std::uint64_t Prices::table_bytes() const {
  std::uint64_t bytes = rules_.capacity() * sizeof(Rule);
  for (std::size_t piece = 0; piece < prices_.size(); ++piece) {
    bytes += sizeof(Before) + 2 * sizeof(std::vector<Use>) +
             takers_[piece].capacity() * sizeof(Use) + makers_[piece].capacity() * sizeof(Piece);
  }
  return bytes;
}

}  // namespace gpubench::tradeoff
