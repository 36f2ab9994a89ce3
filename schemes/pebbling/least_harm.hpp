#pragma once

#include "schemes/pebbling/attack.hpp"
#include "schemes/pebbling/prices.hpp"

namespace gpubench::tradeoff {

// Holds real pieces, and applies the rules to them. An attack without one only counts.
class RuleWorker {
 public:
  virtual ~RuleWorker() = default;
  virtual void apply(const Rule& rule) = 0;
  virtual void drop(Piece piece) = 0;
};

// Computes a graph in limited memory. It keeps every state, gets a missing piece by its cheapest
// rule, and makes room by dropping the piece whose loss does the least harm. It reads a step only
// when its turn has come, so the graph may grow between calls of `advance`.
class LeastHarm {
 public:
  LeastHarm(const Graph& graph, const Policy& policy, const Limits& limits,
            RuleWorker* worker = nullptr);

  // Does the hash's next step, and whatever must be recovered for it. False if it gave up.
  bool advance();

  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] std::uint64_t table_bytes() const;

 private:
  // When something is there, if every recovery has all the processors that it can use.
  struct Moment {
    std::uint32_t depth = 0;
    double time = 0;
  };
  // A piece that is present but not held serves one planned rule, and then goes.
  struct Entry {
    bool is_present = false;
    bool is_put_off = false;  // its place in the queue is for the sake of a plan
    std::uint32_t uses = 0;   // by rules that are planned
    std::uint32_t locks = 0;  // by rules that are under way
    std::uint32_t plan = 0;   // the last that has it
    float harm = 0;           // as it stands in the queue
    Moment ready{};
  };

  void check_pace();
  void run_step(StepIndex index);
  void fetch(std::span<const Piece> wanted, unsigned nesting);
  void add_to_plan(Piece piece, std::vector<Rule>& plan);
  void apply(const Rule& rule);
  void hold(Piece piece);
  void release(Piece piece, std::uint32_t Entry::* claims);
  void make_room(std::uint64_t bytes);
  void widen();
  void enqueue(Piece piece, float harm);
  void free(Piece piece);

  const Graph& graph_;
  Policy policy_;
  Limits limits_;
  RuleWorker* worker_;
  Prices prices_;
  std::vector<Entry> entries_;
  PieceQueue queue_;  // of the held pieces, by harm
  std::vector<Moment> lanes_;
  Moment now_{};  // when the running step's addresses became known
  std::uint64_t bytes_ = 0;
  std::uint64_t step_peak_ = 0;
  std::uint32_t plans_ = 0;
  Outcome outcome_;
};

}  // namespace gpubench::tradeoff
