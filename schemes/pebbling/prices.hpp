#pragma once

#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "schemes/pebbling/rules.hpp"

namespace gpubench::tradeoff {

// The least first.
using PieceQueue = std::priority_queue<std::pair<float, Piece>,
                                       std::vector<std::pair<float, Piece>>, std::greater<>>;

// For each piece, the cheapest rule that gives it from those that are held, and an estimate of the
// steps that this takes. They are shortest paths, found as by Dijkstra, over rules with several
// inputs.
class Prices {
 public:
  // The rules of the next step.
  void learn(std::span<const Rule> rules);
  // Whether the hash may still ask for it.
  void set_current(Piece piece, bool is_current) { is_current_[piece] = is_current; }

  // `relieved` gets the inputs of each rule that is then no longer the cheapest.
  void hold(Piece piece, std::vector<Piece>& relieved);
  // Returns the harm of dropping a held piece, and drops it if that is within the limit. The harm
  // is the rise in the prices of the current pieces, among which one that is needed counts.
  float try_drop(Piece piece, float limit, bool is_needed);

  // Prices past a horizon count as infinite, which spares repricing the distant past. This doubles
  // it, and is false if that can no longer help.
  bool widen();

  [[nodiscard]] float of(Piece piece) const { return prices_[piece]; }
  [[nodiscard]] bool is_held(Piece piece) const { return prices_[piece] == 0; }
  // Null if it is held, or past the horizon.
  [[nodiscard]] const Rule* rule_for(Piece piece) const {
    return best_[piece] == none ? nullptr : &rules_[best_[piece]];
  }
  // Pieces repriced so far, which is a measure of the time spent.
  [[nodiscard]] std::uint64_t visits() const { return visits_; }
  [[nodiscard]] std::uint64_t table_bytes() const;

 private:
  struct Use {
    std::uint32_t rule;
    Piece out;
  };
  struct Before {
    Piece piece;
    float price;
    std::uint32_t rule;
  };

  [[nodiscard]] float price_by(std::uint32_t number) const;
  void take_cheapest(Piece piece);
  template <class Replaced>
  void spread(Replaced on_replaced);

  std::vector<Rule> rules_;
  // The rest are by piece.
  std::vector<float> prices_{0};
  std::vector<std::uint32_t> best_;
  std::vector<bool> is_current_;
  std::vector<std::vector<Use>> takers_;
  std::vector<std::vector<std::uint32_t>> makers_;
  PieceQueue cheaper_;  // whose takers have yet to hear of it
  std::vector<Before> dependents_;
  float horizon_ = 16;
  std::uint64_t visits_ = 0;
};

}  // namespace gpubench::tradeoff
