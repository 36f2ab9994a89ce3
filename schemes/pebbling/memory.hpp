#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "schemes/pebbling/graph.hpp"
#include "schemes/pebbling/index_set.hpp"
#include "schemes/pebbling/policy.hpp"

namespace gpubench::tradeoff {

// For each slot of a step, the input whose memory the output takes over, or `none`.
using Takeovers = std::array<Value, max_slots>;

// Holds real values, and computes. An attack without one only counts.
class Worker {
 public:
  virtual ~Worker() = default;
  // Every input is there. An output may be too, and then keeps its memory.
  virtual void compute(StepIndex index, const Takeovers& takeovers) = 0;
  virtual void drop(Value value) = 0;
};

enum class Worth : std::uint8_t { cheap, dear, checkpoint };

// Which values an attacker holds, and which goes next when room is needed. Cheap values go before
// dear ones, and checkpoints last. Within a kind the order is:
//   1. overwritten versions that no planned step reads, the oldest first;
//   2. other values that no planned step reads, the oldest first;
//   3. the value whose planned use is farthest away.
// It is all inline because an attack spends its time here.
class Memory {
 public:
  // A planned reading of a value. The greater it is, the sooner it comes.
  using Use = std::uint32_t;
  static constexpr Use no_use = 0;

  Memory(const Graph& graph, const Policy& policy, std::uint64_t budget, Worker* worker)
      : graph_(graph),
        worker_(worker),
        budget_(budget),
        cache_(policy.cache),
        spare_first_(policy.early > 0),
        count_(policy.steps * graph.slots()),
        values_(count_) {
    for (Queue& queue : queues_) queue.spare.grow(2 * std::size_t{count_});
  }

  [[nodiscard]] bool has(Value value) const { return values_[value].present; }
  [[nodiscard]] bool wanted(Value value) const { return values_[value].use != no_use; }
  // Whether nothing but `locks` locks stands against overwriting it.
  [[nodiscard]] bool expendable(Value value, std::uint32_t locks) const {
    const Entry& entry = values_[value];
    return entry.use == no_use && entry.worth != Worth::checkpoint && !entry.newest &&
           entry.locks == locks;
  }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] bool fits(std::uint64_t more) const { return bytes_ + more <= budget_; }
  [[nodiscard]] std::uint64_t scratch_bytes() const { return budget_ - checkpoint_bytes_; }

  // Of dear values with a planned use.
  [[nodiscard]] std::uint64_t promised_bytes() const { return promised_bytes_; }

  void allow_uses(std::size_t count) {
    if (count <= used_by_.size()) return;
    used_by_.resize(count + count / 2);
    for (Queue& queue : queues_) queue.planned.grow(used_by_.size());
  }
  // Returns the use that was the next until now.
  Use set_next_use(Value value, Use use) {
    Use before = no_use;
    change(value, [&](Entry& entry) {
      before = std::exchange(entry.use, use);
      if (use < entry.gathered_for) entry.gathered_for = no_use;
    });
    return before;
  }
  // It is dear until that use has passed.
  void gather(Value value, Use use) {
    change(value, [&](Entry& entry) {
      if (entry.gathered_for == no_use) entry.gathered_for = use;
    });
  }
  void lock(Value value) {
    change(value, [](Entry& entry) { ++entry.locks; });
  }
  void unlock(Value value) {
    change(value, [](Entry& entry) { --entry.locks; });
  }
  // A lane's newest outputs stay, since its next step is not known yet.
  void set_newest(Value value, bool newest) {
    change(value, [&](Entry& entry) { entry.newest = newest; });
  }
  void set_overwritten(Value value) {
    change(value, [](Entry& entry) { entry.overwritten = true, entry.newest = false; });
  }

  // Both are for a value that is locked.
  void add(Value value, Worth worth) {
    values_[value].present = true;
    values_[value].worth = worth;
    bytes_ += graph_.bytes(value);
    if (worth == Worth::checkpoint) checkpoint_bytes_ += graph_.bytes(value);
  }
  void remove(Value value) {
    values_[value].present = false;
    bytes_ -= graph_.bytes(value);
    if (values_[value].worth == Worth::checkpoint) checkpoint_bytes_ -= graph_.bytes(value);
  }

  // False if all that is left is locked.
  bool make_room(std::uint64_t more) {
    while (!fits(more)) {
      const Value victim = next_victim();
      if (victim == none) return false;
      withdraw(victim, values_[victim]);
      drop(victim);
    }
    return true;
  }

  [[nodiscard]] std::uint64_t table_bytes() const {
    return values_.capacity() * sizeof(Entry) + used_by_.capacity() * sizeof(Value) +
           queues_.size() * (queues_[0].spare.table_bytes() + queues_[0].planned.table_bytes());
  }

 private:
  struct Entry {
    Use use = no_use;
    Use gathered_for = no_use;
    std::uint32_t locks = 0;
    bool present = false;
    Worth worth = Worth::cheap;
    bool newest = false;
    bool overwritten = false;

    [[nodiscard]] Worth worth_now() const {
      return gathered_for == no_use ? worth : std::max(worth, Worth::dear);
    }
    [[nodiscard]] bool can_go() const { return present && locks == 0 && !newest; }
  };

  template <class Change>
  void change(Value value, Change apply) {
    Entry& entry = values_[value];
    if (entry.can_go()) withdraw(value, entry);
    apply(entry);
    if (entry.can_go()) offer(value, entry);
  }

  // Those that may go, of one worth.
  struct Queue {
    IndexSet spare;
    IndexSet planned;
  };

  [[nodiscard]] std::uint32_t spare_rank(Value value, const Entry& entry) const {
    return entry.overwritten ? value : count_ + value;
  }
  Queue& queue_of(const Entry& entry) {
    return queues_[static_cast<std::size_t>(entry.worth_now())];
  }

  void offer(Value value, const Entry& entry) {
    if (entry.use != no_use) {
      queue_of(entry).planned.insert(entry.use);
      used_by_[entry.use] = value;
      if (entry.worth_now() == Worth::dear) promised_bytes_ += graph_.bytes(value);
    } else if (cache_ || entry.worth == Worth::checkpoint) {
      queue_of(entry).spare.insert(spare_rank(value, entry));
    } else {
      drop(value);
    }
  }

  void withdraw(Value value, const Entry& entry) {
    if (entry.use != no_use) {
      queue_of(entry).planned.erase(entry.use);
      if (entry.worth_now() == Worth::dear) promised_bytes_ -= graph_.bytes(value);
    } else {
      queue_of(entry).spare.erase(spare_rank(value, entry));
    }
  }

  [[nodiscard]] Value oldest_spare(Queue& queue) const {
    const std::uint32_t rank = queue.spare.least();
    return rank != none && rank >= count_ ? rank - count_ : rank;
  }

  [[nodiscard]] Value next_victim() {
    for (Queue& queue : queues_) {
      Value spare = oldest_spare(queue);
      // Early values take much scratch to make again, so they outlast dear ones that are spare.
      if (spare == none && spare_first_) spare = oldest_spare(queues_[1]);
      if (spare != none) return spare;
      if (const Use use = queue.planned.least(); use != none) return used_by_[use];
    }
    return none;
  }

  void drop(Value value) {
    remove(value);
    if (worker_ != nullptr) worker_->drop(value);
  }

  const Graph& graph_;
  Worker* worker_;
  std::uint64_t budget_;
  bool cache_;
  bool spare_first_;
  std::uint32_t count_;
  std::uint64_t bytes_ = 0;
  std::uint64_t checkpoint_bytes_ = 0;
  std::uint64_t promised_bytes_ = 0;
  std::vector<Entry> values_;
  std::vector<Value> used_by_;
  std::array<Queue, 3> queues_;
};

}  // namespace gpubench::tradeoff
