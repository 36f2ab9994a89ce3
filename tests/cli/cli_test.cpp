// What the end-to-end tests cannot reach: machines with GPUs, and sweeps too large to run.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "commands/commands.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "measure/devices/choice.hpp"
#include "measure/devices/foreign/printed_hash.hpp"

namespace gpubench {
namespace {

using commands::expand;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class ListedDevice final : public Device {
 public:
  explicit ListedDevice(DeviceInfo info) : info_(std::move(info)) {}
  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::vector<std::string> kernel_names(const Scheme&) const override { return {}; }
  std::vector<Tuning> candidates(const Params&) override { return {}; }
  std::unique_ptr<Hasher> prepare(const ParamsPtr&, const Request&) override { return nullptr; }

 private:
  DeviceInfo info_;
};

DevicePtr listed(const std::string& id, const std::string& address,
                 DeviceKind kind = DeviceKind::gpu, std::uint64_t platform = 0) {
  return std::make_shared<ListedDevice>(DeviceInfo{.id = id,
                                                   .name = "Card",
                                                   .kind = kind,
                                                   .api = id.substr(0, id.find(':')),
                                                   .pci_address = address,
                                                   .memory_bytes = GiB,
                                                   .platform = platform});
}

Backend one_nvidia_card() { return {.api = "cuda", .devices = {listed("cuda:0", "0000:3b:00.0")}}; }

Backend partitioned_card() {
  return {.api = "cuda",
          .devices = {listed("cuda:0", "0000:3b:00.0"), listed("cuda:1", "0000:3b:00.0")}};
}

Backend no_nvrtc() { return {.api = "cuda", .state = "no NVRTC", .remedy = "install it"}; }

Backend cpu_and_two_cards() {
  return {.api = "opencl",
          .devices = {listed("opencl:0", "", DeviceKind::cpu), listed("opencl:1", "0000:3b:00.0"),
                      listed("opencl:2", "0000:af:00.0")}};
}

Backend must_not_load() { throw std::logic_error("a GPU API was loaded"); }

Machine machine_with(Machine::Discover cuda, Machine::Discover opencl = cpu_and_two_cards) {
  return Machine({{"cuda", cuda}, {"opencl", opencl}});
}

std::vector<std::string> hardware_ids(Machine machine) {
  std::vector<std::string> all;
  for (const auto& views : machine.hardware()) {
    std::string& ids = all.emplace_back();
    for (const auto& view : views) ids += "[" + view->info().id + "]";
  }
  return all;
}

std::vector<std::string> devices(const DeviceChoice& choice) {
  std::vector<std::string> names;
  for (const auto& chosen : choice.devices) {
    names.push_back(chosen.info.id + " " + std::string(name_of(chosen.role)));
  }
  return names;
}

TEST(Machine, ACardSeenThroughTwoApisIsOneCard) {
  EXPECT_THAT(hardware_ids(machine_with(one_nvidia_card)),
              ElementsAre("[cuda:0][opencl:1]", "[opencl:0]", "[opencl:2]"));
}

TEST(Machine, ACardUnderTwoOpenClPlatformsIsOneCard) {
  const auto two_cards_thrice = []() -> Backend {
    constexpr DeviceKind gpu = DeviceKind::gpu;
    return {.api = "opencl",
            .devices = {listed("opencl:0", "0000:3b:00.0"), listed("opencl:1", "0000:af:00.0"),
                        listed("opencl:2", "0000:af:00.0", gpu, 1),
                        listed("opencl:3", "0000:3b:00.0", gpu, 1), listed("opencl:4", "", gpu, 2),
                        listed("opencl:5", "", gpu, 2)}};
  };
  EXPECT_THAT(hardware_ids(machine_with(no_nvrtc, two_cards_thrice)),
              ElementsAre("[opencl:0][opencl:3][opencl:4]", "[opencl:1][opencl:2][opencl:5]"));
}

TEST(Machine, PartitionsOfACardStayApart) {
  EXPECT_THAT(hardware_ids(machine_with(partitioned_card)),
              ElementsAre("[cuda:0][opencl:1]", "[cuda:1]", "[opencl:0]", "[opencl:2]"));
}

TEST(Machine, FindsCardsByAddressAsTheUsualToolsPrintIt) {
  Machine machine = machine_with(one_nvidia_card);
  for (const char* address : {"0000:3b:00.0", "3b:00.0", "00000000:3B:00.0"}) {
    EXPECT_EQ(machine.open(address)->info().id, "cuda:0");
  }
  EXPECT_EQ(machine.open("af:00.0")->info().id, "opencl:2");
  EXPECT_THAT([&] { machine.open("01:00.0"); },
              ThrowsMessage<UsageError>(HasSubstr("0000:3b:00.0, 0000:af:00.0")));
}

TEST(Machine, LoadsOnlyTheApiThatIsNamed) {
  EXPECT_EQ(machine_with(must_not_load, must_not_load).open("cpu")->info().api, "native");
  EXPECT_EQ(machine_with(must_not_load).open("opencl")->info().id, "opencl:0");
}

TEST(Machine, SaysWhyAnApiHasNoDevice) {
  EXPECT_THAT([] { machine_with(no_nvrtc).open("cuda:0"); },
              ThrowsMessage<UsageError>("device cuda:0: no NVRTC; install it"));
}

TEST(DeviceChoice, TakesEachGpuOnceAndPrefersCuda) {
  Machine machine = machine_with(one_nvidia_card);
  const DeviceChoice choice = choose_devices(machine, {}, {}, {});
  EXPECT_THAT(devices(choice),
              ElementsAre("cpu defender", "cpu attacker", "cuda:0 attacker", "opencl:2 attacker"));
  EXPECT_THAT(choice.notes, IsEmpty());
}

TEST(DeviceChoice, SaysSoWhenOpenClStandsInForCuda) {
  Machine machine = machine_with(no_nvrtc);
  const DeviceChoice choice = choose_devices(machine, {}, {}, Role::attacker);
  EXPECT_THAT(devices(choice),
              ElementsAre("cpu attacker", "opencl:1 attacker", "opencl:2 attacker"));
  EXPECT_THAT(choice.notes, ElementsAre(HasSubstr("no NVRTC")));
}

TEST(DeviceChoice, NamedDevicesAreTakenOnceWithDefendersFirst) {
  Machine machine = machine_with(one_nvidia_card);
  EXPECT_THAT(devices(choose_devices(machine, {}, {"cuda", "opencl:1", "3b:00.0", "cpu"}, {})),
              ElementsAre("cpu defender", "cuda:0 attacker", "opencl:1 attacker", "cpu attacker"));
}

TEST(Sweep, ExpandsListsAndRanges) {
  EXPECT_THAT(expand("tcost", "1,3..5,10..35:10"),
              ElementsAre("1", "3", "4", "5", "10", "20", "30"));
  EXPECT_THAT(expand("mcost", "4..64:x4"), ElementsAre("4", "16", "64"));
  EXPECT_THAT(expand("memory", "1.5KiB..6KiB"), ElementsAre("1536B", "3072B", "6144B"));
  EXPECT_THAT(expand("memory", "1kB..2kB:500B"), ElementsAre("1000B", "1500B", "2000B"));
  EXPECT_THAT(expand("variant", "v2.5-rot128,v3"), ElementsAre("v2.5-rot128", "v3"));
}

TEST(Sweep, AFactorThatOverflowsEndsTheRange) {
  EXPECT_THAT(expand("mcost", "4294967296..1152921504606846976:x4294967296"),
              ElementsAre("4294967296"));
}

TEST(Sweep, TakesTheMostPointsAndNoMore) {
  commands::Grid grid{
      .axes = {{"mcost", expand("mcost", "3..1002")}, {"tcost", expand("tcost", "1..100")}}};
  EXPECT_EQ(sweep_of(grid).points.size(), commands::max_points);
  grid.axes[0].values.emplace_back("1003");
  EXPECT_THROW(sweep_of(grid), UsageError);
}

TEST(Commands, AreCallsFromATypedRequestToAResult) {
  commands::Session session;
  const commands::RunResult result =
      run(session, {.parameters = {.axes = {{"mcost", {"64", "128"}}}}, .devices = {"model:h100"}});
  ASSERT_EQ(result.records.size(), 2U);
  EXPECT_EQ(result.records[1].params->count("mcost"), 128U);
  EXPECT_TRUE(result.passed);
  EXPECT_FALSE(check(session, {.parameters = {.presets = {"aspnet-old"}}}).passed);
}

TEST(Commands, StopWhenTheListenerCancelsAndRecordNoError) {
  std::string lines;
  commands::Session session(
      {.progress = [](const std::string& step) { return step.find("sample") == std::string::npos; },
       .data = [&](std::string_view more) { lines += more; }});
  EXPECT_THROW(run(session, {.parameters = {.axes = {{"mcost", {"8"}}}}, .devices = {"cpu"}}),
               commands::Cancelled);
  EXPECT_THAT(lines, IsEmpty());
}

TEST(PrintedHash, IsFoundInEachKnownForm) {
  const std::string argon2_tool =
      "Type:\t\tArgon2id\nIterations:\t10\nMemory:\t\t64 KiB\nHash:\t\t1f03a000\n"
      "Encoded:\t$argon2id$v=19$m=64,t=10,p=1$c2FsdHNhbHQ$AAAAAA\n0.000 seconds\nVerification ok\n";
  const std::string authors_c =
      "Inputs: \n\tPassword: 11223344\n\tOutput Length: 32\n------\nOutput: \n\n\tK: 1f|3|a0|0|\n"
      "------\n\tSalt: 55667788\n";
  for (const std::string& output : std::vector<std::string>{
           argon2_tool, authors_c, "Output:\n1F 03 \nA0 00 \n\n", "1f03a000", "1F03\r\nA000\r\n",
           "$argon2id$v=19$m=64,t=1,p=1$c2FsdHNhbHQ$HwOgAA\n"}) {
    EXPECT_EQ(to_hex(foreign::printed_hash(output, 4)), "1f03a000") << output;
  }
}

TEST(PrintedHash, OfAnotherLengthIsAMismatchAndNoneIsAnError) {
  EXPECT_THROW(foreign::printed_hash("1f03a000ff\n", 4), Mismatch);
  for (const char* output : {"", "nRows must be >= 3\n", "Password: 1f03a000\n", "1f03a00\n"}) {
    EXPECT_THROW(foreign::printed_hash(output, 4), DeviceError) << output;
  }
}

}  // namespace
}  // namespace gpubench
