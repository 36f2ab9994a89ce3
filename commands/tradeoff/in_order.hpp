#pragma once

#include <cstddef>
#include <deque>
#include <future>

namespace gpubench::tradeoff {

// Makes `count` results, up to `width` at once, and hands them to `take` in order until it
// returns false.
template <class Make, class Take>
void make_in_order(std::size_t count, std::size_t width, Make make, Take take) {
  const auto policy = width > 1 ? std::launch::async : std::launch::deferred;
  std::deque<std::future<decltype(make(count))>> running;
  for (std::size_t next = 0; next < count || !running.empty(); running.pop_front()) {
    for (; next < count && running.size() < width; ++next) {
      running.push_back(std::async(policy, make, next));
    }
    if (!take(running.front().get())) return;
  }
}

}  // namespace gpubench::tradeoff
