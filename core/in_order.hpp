#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <future>

namespace gpubench {

// Makes `count` results, up to `width` at once, and hands them to `take` in order until it
// returns false. `waiting` is called as each is first awaited, and then once a second. Both run on
// this thread, and no other outlives the call.
void make_in_order(std::size_t count, std::size_t width, auto make, auto take, auto waiting) {
  std::deque<std::future<decltype(make(count))>> running;
  for (std::size_t next = 0; next < count || !running.empty(); running.pop_front()) {
    for (; next < count && running.size() < width; ++next) {
      running.push_back(std::async(std::launch::async, make, next));
    }
    do {
      waiting();
    } while (running.front().wait_for(std::chrono::seconds(1)) == std::future_status::timeout);
    if (!take(running.front().get())) return;
  }
}

}  // namespace gpubench
