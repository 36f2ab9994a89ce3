#include "commands/advice/logins.hpp"

#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "commands/advice/queue.hpp"
#include "core/foreign.hpp"
#include "measure/batch_timer.hpp"

namespace gpubench::advice {
namespace {

// Hands out the logins in the order of their arrival, and collects their times.
class LoginQueue {
 public:
  LoginQueue(const LoginPlan& plan, double start)
      : plan_(plan), start_(start), arrivals_(plan.per_second, plan.seed) {}

  // When the next login is due, or nothing if the run is over.
  std::optional<double> take(double now) {
    const std::scoped_lock lock(mutex_);
    const double due = plan_.per_second > 0 ? start_ + arrivals_.next() : now;
    const bool enough =
        taken_ >= plan_.most || due > start_ + plan_.seconds || late_ > plan_.late_allowed;
    if (failure_ || (enough && taken_ >= plan_.least)) return {};
    ++taken_;
    return due;
  }

  void finish(double wait, double hash) {
    const std::scoped_lock lock(mutex_);
    logins_.hash_seconds.push_back(hash);
    logins_.latencies.push_back(wait + hash);
    if (wait + hash > plan_.late_seconds) ++late_;
  }

  void fail() {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }

  [[nodiscard]] Logins result() const {
    if (failure_) std::rethrow_exception(failure_);
    return logins_;
  }

 private:
  LoginPlan plan_;
  double start_;
  Arrivals arrivals_;
  std::mutex mutex_;
  std::uint64_t taken_ = 0;
  std::uint64_t late_ = 0;
  Logins logins_;
  std::exception_ptr failure_;
};

}  // namespace

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

Logins serve_logins(Device& device, const ParamsPtr& params,
                    const std::vector<TrustedHash>& answers, const LoginPlan& plan,
                    const Environment& environment, const Sleep& sleep) {
  const Clock& clock = environment.clock;
  std::vector<std::unique_ptr<Hasher>> hashers(plan.slots);
  for (auto& hasher : hashers) {
    hasher = device.prepare(params, {.tuning = {.batch = 1},
                                     .workload = Workload::cold_login,
                                     .cores = plan.cores_each,
                                     .patience_seconds = plan.patience_seconds});
  }
  const auto others_cpu = [&] {
    double seconds = environment.others_cpu();
    for (const auto& hasher : hashers) seconds -= foreign_cpu_seconds(*hasher);
    return seconds;
  };
  const double others_before = others_cpu();
  const double start = clock();
  LoginQueue queue(plan, start);
  const auto serve = [&](Hasher& hasher) {
    try {
      BatchTimer timer(hasher, answers, plan.seed);
      while (const auto due = queue.take(clock())) {
        if (const double early = *due - clock(); early > 0) sleep(early);
        const double wait = plan.per_second > 0 ? clock() - *due : 0;
        const TimedBatch login = timer.time(1);
        queue.finish(wait, plan.counts_cpu_time ? login.cpu_seconds : login.seconds);
      }
    } catch (...) {
      queue.fail();
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t slot = 1; slot < hashers.size(); ++slot) {
      others.emplace_back(serve, std::ref(*hashers[slot]));
    }
    serve(*hashers.front());
  }
  Logins logins = queue.result();
  logins.seconds = clock() - start;
  logins.others_cpu_seconds = others_cpu() - others_before;
  return logins;
}

}  // namespace gpubench::advice
