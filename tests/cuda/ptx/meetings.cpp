#include "tests/cuda/ptx/meetings.hpp"

#include <algorithm>

namespace ptx {
namespace {

bool is_shuffle(Flow flow) { return flow >= Flow::shuffle_index && flow <= Flow::shuffle_down; }
bool is_barrier(Flow flow) { return flow == Flow::barrier || flow == Flow::barrier_arrival; }
unsigned first_of(Lanes lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }

unsigned operand(const Instruction& in, Warp& warp, std::size_t index, unsigned lane) {
  return static_cast<unsigned>(warp[in.operands[index]][lane]);
}

Lanes members(const Instruction& in, Warp& warp, unsigned lane) {
  return operand(in, warp, is_shuffle(in.flow) ? 5 : in.flow == Flow::warp_barrier ? 0 : 2, lane);
}

void let_go(Warp& warp, Lanes lanes) {
  for_each_lane(lanes, [&](unsigned lane) { ++warp.next[lane]; });
  warp.ready |= lanes;
}

// The lane to read, or -1 if it is out of range.
int shuffle_source(Flow flow, unsigned lane, unsigned choice, unsigned control) {
  const unsigned segment = control >> 8U & 31U;
  const unsigned bound = (lane & segment) | (control & 31U & ~segment);
  choice &= 31U;
  if (flow == Flow::shuffle_up)
    return lane >= bound + choice ? static_cast<int>(lane - choice) : -1;
  const unsigned source = flow == Flow::shuffle_index  ? (lane & segment) | (choice & ~segment)
                          : flow == Flow::shuffle_down ? lane + choice
                                                       : lane ^ choice;
  return source <= bound ? static_cast<int>(source) : -1;
}

}  // namespace

bool Meetings::settle(Warp& warp, Lanes arrived) {
  const bool some_ended = arrived == 0;
  if (!some_ended && !is_barrier(at(warp, first_of(arrived)).flow)) {
    while (arrived != 0) arrived &= ~try_within_warp(warp, first_of(arrived));
    return false;
  }
  for (Lanes left = some_ended ? warp.live & ~warp.ready : 0; left != 0;) {
    left &= ~try_within_warp(warp, first_of(left));
  }
  if (warp.live != 0 && warp.ready == 0) try_arriving(warp);
  bool opened = false;
  for (Barrier& barrier : barriers_) opened |= try_opening(barrier);
  return opened;
}

Lanes Meetings::try_within_warp(Warp& warp, unsigned lane) {
  const Instruction& in = at(warp, lane);
  const Lanes self = 1U << lane;
  if (is_barrier(in.flow)) return self;
  const Lanes mask = members(in, warp, lane);
  if ((mask & self) == 0) throw Violation(Violation::other, lane, "the mask leaves out the thread");
  const Lanes lanes = mask & warp.live;
  if ((lanes & warp.ready) != 0) return self;
  bool agree = true;
  for_each_lane(lanes, [&](unsigned other) {
    const Instruction& theirs = at(warp, other);
    agree = agree && theirs.flow == in.flow && members(theirs, warp, other) == mask;
  });
  if (!agree) return self;

  if (in.flow == Flow::warp_barrier)
    races_.meet(warp.index, lanes, lanes == warp.live);
  else if (is_shuffle(in.flow))
    shuffle(warp, lanes);
  else
    vote(warp, lanes, in.flow);
  let_go(warp, lanes);
  return lanes;
}

void Meetings::shuffle(Warp& warp, Lanes lanes) {
  std::array<Word, warp_size> offered{};
  offered.fill(garbage_word);
  for_each_lane(lanes,
                [&](unsigned lane) { offered[lane] = operand(at(warp, lane), warp, 2, lane); });
  for_each_lane(lanes, [&](unsigned lane) {
    const Instruction& in = at(warp, lane);
    const int source =
        shuffle_source(in.flow, lane, operand(in, warp, 3, lane), operand(in, warp, 4, lane));
    warp[in.operands[0]][lane] = offered[source < 0 ? lane : static_cast<unsigned>(source)];
    warp[in.operands[1]][lane] = source < 0 ? 0 : 1;
  });
}

void Meetings::vote(Warp& warp, Lanes lanes, Flow flow) {
  Lanes ballot = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    ballot |= (operand(at(warp, lane), warp, 1, lane) & 1U) << lane;
  });
  const bool any = ballot != 0;
  const bool all = ballot == lanes;
  const bool answer = flow == Flow::vote_any ? any : flow == Flow::vote_all ? all : all || !any;
  for_each_lane(lanes, [&](unsigned lane) {
    warp[at(warp, lane).operands[0]][lane] = flow == Flow::vote_ballot ? ballot : Lanes{answer};
  });
}

void Meetings::try_arriving(Warp& warp) {
  const unsigned first = first_of(warp.live);
  const Instruction& in = at(warp, first);
  if (!is_barrier(in.flow)) return;
  const unsigned id = operand(in, warp, 0, first);
  const bool counted = in.operands[1] != slot::none;
  const unsigned expected = counted ? operand(in, warp, 1, first) : 0;
  for (Lanes left = warp.live; left != 0; left &= left - 1) {
    const unsigned lane = first_of(left);
    const Instruction& theirs = at(warp, lane);
    if (theirs.flow != in.flow || operand(theirs, warp, 0, lane) != id) return;
    if (&theirs != &in && (in.aligned || theirs.aligned)) {
      throw Violation(Violation::other, lane, "a warp reaches an aligned barrier at two places");
    }
  }
  if (id >= barriers_.size() || (counted && (expected == 0 || expected % warp_size != 0))) {
    throw Violation(Violation::other, first, "a barrier is one of 16, and counts whole warps");
  }
  Barrier& barrier = barriers_[id];
  const auto in_threads = [&](Word count) {
    return count == 0 ? warps_.size() * warp_size : count;
  };
  if (barrier.arrived != 0 && in_threads(barrier.expected) != in_threads(expected)) {
    throw Violation(Violation::other, first, "the warps at a barrier give different counts");
  }
  barrier.expected = expected;
  barrier.arrived += warp_size;
  races_.arrive(warp.index, barrier.times);
  if (in.flow == Flow::barrier)
    barrier.waiting.push_back(&warp);
  else
    let_go(warp, warp.live);
}

bool Meetings::try_opening(Barrier& barrier) {
  if (barrier.arrived == 0) return false;
  const auto running =
      std::ranges::count_if(warps_, [](const Warp& warp) { return warp.live != 0; });
  const Word needed =
      barrier.expected != 0 ? barrier.expected : static_cast<Word>(running) * warp_size;
  if (barrier.arrived < needed) return false;
  if (barrier.expected == 0) {
    // A warp that has ended counts as there.
    for (const Warp& warp : warps_) {
      if (warp.live == 0) races_.arrive(warp.index, barrier.times);
    }
  }
  for (Warp* warp : barrier.waiting) {
    races_.leave(warp->index, barrier.times);
    let_go(*warp, warp->live);
  }
  barrier = {};
  return true;
}

}  // namespace ptx
