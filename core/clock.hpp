#pragma once

#include <chrono>
#include <functional>

namespace gpubench {

// Seconds from an arbitrary start. Tests pass a scripted one.
using Clock = std::function<double()>;

inline double wall_clock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Work>
double seconds_for(Work work) {
  const double start = wall_clock();
  work();
  return wall_clock() - start;
}

}  // namespace gpubench
