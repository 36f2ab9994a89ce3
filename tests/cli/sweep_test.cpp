#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <numeric>
#include <random>
#include <set>

#include "core/error.hpp"
#include "measure/sweep/forecast.hpp"
#include "measure/sweep/runner.hpp"
#include "schemes/list.hpp"

namespace gpubench::sweep {
namespace {

ParamsPtr lyra2(const std::string& rows = "8") {
  return find_scheme("lyra2").parse({{"mcost", rows}, {"columns", "4"}});
}

std::optional<Shard> in_array(std::map<std::string, std::string> task) {
  return slurm_shard(
      [&](const char* name) { return task[name + std::strlen("SLURM_ARRAY_TASK_")]; });
}

TEST(Shards, CountFromZeroOrFromOne) {
  EXPECT_EQ(parse_shard("1/4"), (Shard{0, 4}));
  EXPECT_EQ(parse_shard("0/4"), parse_shard("4/4"));
  for (const char* text : {"5/4", "1/0", "1", "-1/4", "1/2/3", "a/b", "", "1/100001"}) {
    EXPECT_THROW(parse_shard(text), UsageError) << text;
  }
}

TEST(Shards, EveryEvenArrayCoversTheSweepOnce) {
  for (const int first : {0, 1, 10}) {
    for (const int step : {1, 2, 4}) {
      std::set<std::uint64_t> indices;
      for (int task = 0; task < 4; ++task) {
        indices.insert(in_array({{"ID", std::to_string(first + task * step)},
                                 {"MIN", std::to_string(first)},
                                 {"MAX", std::to_string(first + 3 * step)},
                                 {"STEP", std::to_string(step)},
                                 {"COUNT", "4"}})
                           ->index);
      }
      EXPECT_THAT(indices, testing::ElementsAre(0, 1, 2, 3)) << first << " by " << step;
    }
  }
  EXPECT_EQ(in_array({{"ID", "2"}, {"COUNT", "4"}}), parse_shard("2/4"));
  EXPECT_EQ(in_array({}), std::nullopt);
  EXPECT_THROW(in_array({{"ID", "3"}, {"MIN", "1"}, {"MAX", "7"}, {"COUNT", "3"}}), UsageError);
}

TEST(Shards, DifferByNoMoreThanOnePoint) {
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<double> seconds(1 + random() % 60);
    for (double& one : seconds) one = real(1ULL << random() % 12);
    std::vector<double> loads(1 + random() % 8);
    const std::vector<std::uint64_t> shards = deal(seconds, loads.size());
    for (std::size_t at = 0; at < seconds.size(); ++at) loads.at(shards[at]) += seconds[at];
    EXPECT_LE(std::ranges::max(loads) - std::ranges::min(loads), std::ranges::max(seconds));
  }
  EXPECT_THAT(deal(std::vector{1.0, 1.0, 1.0, 3.0}, 2), testing::ElementsAre(1, 1, 1, 0));
}

TEST(Forecast, LearnsThatTheMachineIsSlower) {
  Forecast forecast(1000);
  EXPECT_EQ(forecast.bar(), "|................| about 17 min left");
  forecast.finished(500, 1500);
  EXPECT_NEAR(forecast.seconds_left(), 1500, 50);
  EXPECT_THAT(forecast.bar(), testing::StartsWith("|########........|"));
}

Record attack() {
  return {.params = lyra2(),
          .device = {.id = "cuda:0", .name = "card", .driver = "1", .memory_bytes = 100},
          .figures = Figures{},
          .provenance = {.version = "1", .commit = "a", .host = {.name = "n1", .cpu = "x"}}};
}

bool answers(const Record& earlier, const Record& wanted) {
  EarlierRecords records;
  records.add({earlier});
  return records.find(wanted) != nullptr;
}

TEST(EarlierRecords, TellsApartWhateverChangesAResult) {
  const std::vector<void (*)(Record&)> changes{[](Record& r) { r.params = lyra2("9"); },
                                               [](Record& r) { r.role = Role::defender; },
                                               [](Record& r) { r.source = Source::imported; },
                                               [](Record& r) { r.provenance.host.name = "n2"; },
                                               [](Record& r) { r.provenance.host.cpu = "y"; },
                                               [](Record& r) { r.provenance.commit = "b"; },
                                               [](Record& r) { r.provenance.version = "2"; },
                                               [](Record& r) { r.device.id = "cuda:1"; },
                                               [](Record& r) { r.device.name = "other"; },
                                               [](Record& r) { r.device.driver = "2"; },
                                               [](Record& r) { r.cores = 2; },
                                               [](Record& r) { r.options.kernel = "four-lane"; },
                                               [](Record& r) { r.options.skipped_kernels = {"a"}; },
                                               [](Record& r) { r.options.batch = 8; },
                                               [](Record& r) { r.options.group = 8; },
                                               [](Record& r) { r.options.memory_cap = 50; },
                                               [](Record& r) { r.options.seed = 2; },
                                               [](Record& r) { r.options.max_seconds = 1; },
                                               [](Record& r) { r.fail(Status::error, ""); },
                                               [](Record& r) { r.fail(Status::mismatch, ""); }};
  for (std::size_t at = 0; at < changes.size(); ++at) {
    Record earlier = attack();
    changes[at](earlier);
    EXPECT_FALSE(answers(earlier, attack())) << at;
  }
}

TEST(EarlierRecords, IgnoresWhatDoesNot) {
  Record earlier = attack();
  earlier.provenance.date = "2020";
  earlier.device.pci_address = "0000:01:00.0";
  earlier.options.max_seconds = 60;
  earlier.options.patience_seconds = 5;
  EXPECT_TRUE(answers(earlier, attack()));

  earlier.provenance.host.name = "n2";
  Record sharded = attack();
  sharded.shard = "1/2";
  EXPECT_TRUE(answers(earlier, sharded));

  Record login = attack();
  login.role = Role::defender;
  Record asked = login;
  asked.options.batch = 8;
  EXPECT_TRUE(answers(login, asked));
}

TEST(EarlierRecords, RetuningRepeatsOnlyWhatWasNotSearched) {
  for (const std::string source : {"remembered", "searched"}) {
    Record earlier = attack();
    earlier.figures->tuning_source = source;
    EarlierRecords records;
    records.add({earlier});
    EXPECT_EQ(records.find(attack(), true) != nullptr, source == "searched");
  }
}

TEST(EarlierRecords, MemoryThatOthersHeldMayBeFreeNow) {
  Record record = attack();
  record.refuse(Infeasible("card", 100, 10));
  EXPECT_TRUE(lacked_free_memory(record));
  record.refuse(Infeasible("card", 101, 10));
  EXPECT_FALSE(lacked_free_memory(record));
}

// Cards meet here, which they can only do if they work at the same time.
struct Meeting {
  std::mutex mutex;
  std::condition_variable arrival;
  std::map<std::string, int> arrived;  // by parameter set
  std::string order;                   // 'g' or 'c' for each hasher prepared
};

// The CPU's code, under another name.
class Disguise final : public Device {
 public:
  Disguise(const std::string& id, DeviceKind kind, Meeting& meeting)
      : info_(cpu_->info()), meeting_(&meeting) {
    info_.id = id;
    info_.kind = kind;
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::vector<std::string> kernel_names(const Scheme& scheme) const override {
    return cpu_->kernel_names(scheme);
  }
  std::vector<Tuning> candidates(const Params& params) override {
    if (info_.kind == DeviceKind::gpu) {
      std::unique_lock lock(meeting_->mutex);
      int& arrived = ++meeting_->arrived[params.describe()];
      meeting_->arrival.notify_all();
      if (!meeting_->arrival.wait_for(lock, std::chrono::minutes(1),
                                      [&] { return arrived >= 2; })) {
        throw DeviceError("no other card came");
      }
    }
    return cpu_->candidates(params);
  }
  std::unique_ptr<Hasher> prepare(const ParamsPtr& params, const Request& request) override {
    const std::scoped_lock lock(meeting_->mutex);
    meeting_->order += info_.kind == DeviceKind::gpu ? 'g' : 'c';
    return cpu_->prepare(params, request);
  }

 private:
  DevicePtr cpu_ = Machine().open("cpu");
  DeviceInfo info_;
  Meeting* meeting_;
};

TEST(Runner, CardsWorkAtOnceAndTheProcessorAlone) {
  Meeting meeting;
  std::deque<SweepDevice> devices;
  std::vector<SweepDevice*> everyone;
  for (const char* id : {"cpu", "card:0", "card:1"}) {
    const bool is_card = !everyone.empty();
    const auto device =
        std::make_shared<Disguise>(id, is_card ? DeviceKind::gpu : DeviceKind::cpu, meeting);
    everyone.push_back(&devices.emplace_back(
        ChosenDevice{.info = device->info(), .device = device, .works_with_others = is_card},
        Options{.max_seconds = 0.02}, Environment{}));
  }
  const std::vector<Record> records =
      Runner({}, nullptr)
          .run(std::vector<Point>{{lyra2("8"), everyone, 0}, {lyra2("9"), everyone, 0}}, {});

  ASSERT_EQ(records.size(), 6U);
  for (std::size_t at = 0; at < records.size(); ++at) {
    const bool is_card = at % 3 != 0;
    ASSERT_EQ(records[at].status, Status::ok) << records[at].reason;
    EXPECT_EQ(records[at].device.id, everyone[at % 3]->chosen().info.id);
    EXPECT_EQ(std::ranges::count(records[at].notes, "2 cards of this host worked at once"),
              is_card);
    EXPECT_NE(records[at].figures->cpu_seconds_per_hash.has_value(), is_card);
  }
  EXPECT_THAT(meeting.order, testing::MatchesRegex("c+g+c+g+"));

  // With a list of kernels a card has several turns, and must not share itself between them.
  const std::vector<SweepDevice*> turns{everyone[1], everyone[2], everyone[1]};
  EXPECT_EQ(first_together(turns).size(), 2U);
}

}  // namespace
}  // namespace gpubench::sweep
