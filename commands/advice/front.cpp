#include "commands/advice/front.hpp"

#include <map>
#include <numeric>

#include "measure/records/standing.hpp"

namespace gpubench::advice {
namespace {

bool is_choice(const Record& record) { return record.advice && record.advice->recommended; }

// What fitted a smaller budget fits this one too, so a slow spell cannot make the front rise.
void keep_falling(std::vector<Record>& answer, const std::vector<Record>& before,
                  Attacker& attacker) {
  const auto ceiling = [&](const Record& record) {
    return attacker.ceiling(*record.params).hashes_per_second;
  };
  for (const Record& earlier : before) {
    if (!is_choice(earlier)) continue;
    const auto later = std::ranges::find_if(answer, [&](const Record& record) {
      return is_choice(record) && &record.params->scheme() == &earlier.params->scheme();
    });
    if (later == answer.end() || ceiling(*later) <= ceiling(earlier) ||
        later->advice->budget.attacker_below > 0)
      continue;
    Advice advice = *later->advice;
    advice.load = earlier.advice->load;
    advice.minimums = earlier.advice->minimums;
    advice.equal_time_factor *= ceiling(*later) / ceiling(earlier);
    *later = earlier;
    later->advice = std::make_shared<Advice>(advice);
    later->provenance = here_and_now();
  }
}

}  // namespace

std::vector<Record> advise_front(Question question, const std::vector<double>& latencies,
                                 TestHost test_host, Attacker& attacker,
                                 const std::function<void(double seconds)>& on_overrun) {
  test_host.known = std::make_shared<KnownTimings>();
  question.front = new_run_name();
  const double all = std::accumulate(latencies.begin(), latencies.end(), 0.0);
  const double max_seconds = question.max_seconds;
  bool has_told = false;
  std::vector<Record> records;
  std::vector<Record> before;
  for (const double latency : latencies) {
    question.budget.latency_seconds = latency;
    question.max_seconds = max_seconds * latency / all;
    std::vector<Record> answer = advise(question, test_host, attacker, [&](double seconds) {
      if (!std::exchange(has_told, true)) on_overrun(seconds * all / latency);
    });
    keep_falling(answer, before, attacker);
    records.insert(records.end(), answer.begin(), answer.end());
    before = std::move(answer);
  }
  return records;
}

std::vector<Answer> gather_front(std::span<const Record> records, const std::string& against) {
  std::vector<const Record*> advised;
  for (const Record& record : records) {
    if (record.advice && !record.advice->run.empty()) advised.push_back(&record);
  }
  sort_by_date(advised);
  if (advised.empty() || advised.back()->advice->front.empty()) return {};
  std::map<double, std::string> runs;
  for (const Record* record : advised) {
    if (record->advice->front == advised.back()->advice->front)
      runs[record->advice->budget.latency_seconds] = record->advice->run;
  }
  std::vector<Answer> front;
  for (const auto& [latency, run] : runs) front.push_back(gather(records, against, run));
  return front;
}

}  // namespace gpubench::advice
