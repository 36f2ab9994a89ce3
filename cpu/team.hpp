#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gpubench::cpu {

// A fixed set of threads, the caller among them. It works with more tasks than threads and with
// more threads than cores, since a task never waits for another.
class Team {
 public:
  explicit Team(std::uint64_t size);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Runs task(0) ... task(count - 1) and waits for them all; task i always gets thread i mod size.
  // Rethrows the first exception.
  void for_each(std::uint64_t count, const std::function<void(std::uint64_t)>& task);

 private:
  void serve(std::uint64_t member);
  void do_share(std::uint64_t member);
  void dismiss();

  std::uint64_t size_;
  std::uint64_t count_ = 0;
  const std::function<void(std::uint64_t)>* task_ = nullptr;  // null tells the helpers to leave
  std::atomic<std::uint32_t> round_{0};
  std::atomic<std::uint32_t> working_{0};
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::vector<std::thread> helpers_;
};

}  // namespace gpubench::cpu
