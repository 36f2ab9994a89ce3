#include <gmock/gmock.h>

#include <array>
#include <thread>

#include "core/error.hpp"
#include "cuda/runtime.hpp"
#include "tests/cuda/stand_in.hpp"

namespace gpubench::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class Error = DeviceError, class Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

using Discovery = WithStandIn;

void expect_lacking(const std::string& state, const std::string& detail,
                    const std::string& remedy) {
  const Backend backend = cuda::discover();
  EXPECT_EQ(backend.state, state);
  EXPECT_THAT(backend.detail, HasSubstr(detail));
  EXPECT_THAT(backend.remedy, HasSubstr(remedy));
  EXPECT_TRUE(backend.devices.empty());
}

TEST_F(Discovery, DescribesEachCard) {
  const ScopedVariable two("STAND_IN_DEVICES", "2");
  const Backend backend = cuda::discover();
  ASSERT_EQ(backend.devices.size(), 2);
  const DeviceInfo& info = backend.devices[1]->info();
  EXPECT_EQ(info.id, "cuda:1");
  EXPECT_EQ(info.kind, DeviceKind::gpu);
  EXPECT_EQ(info.pci_address, "0000:3c:00.0");
  EXPECT_EQ(info.driver, "CUDA 13.0, NVRTC 13.99");
  EXPECT_EQ(info.memory_bytes, 512 * MiB);
  EXPECT_EQ(info.shared_bytes_per_unit, 228 * KiB);
  EXPECT_DOUBLE_EQ(info.clock_hertz, 1.98e9);
  EXPECT_NEAR(info.bytes_per_second, 3.35e12, 0.01e12);  // from an H100's memory clock and bus
}

TEST_F(Discovery, ABrokenCardIsNamedAndHidesNoOther) {
  const ScopedVariable two("STAND_IN_DEVICES", "2");
  const ScopedVariable broken("STAND_IN_BROKEN_DEVICE", "0");
  const Backend backend = cuda::discover();
  ASSERT_EQ(backend.devices.size(), 1);
  EXPECT_EQ(backend.devices[0]->info().id, "cuda:1");
  EXPECT_THAT(backend.detail, HasSubstr("cuda:0"));
}

TEST_F(Discovery, NoDriver) {
  const ScopedVariable missing("LYRA2_GPUBENCH_CUDA_DRIVER", "/missing/libcuda.so.1");
  expect_lacking("no driver", "/missing/libcuda.so.1", "install NVIDIA's driver");
}

TEST_F(Discovery, ADriverThatCannotStart) {
  const auto start_with = [](CUresult result, const char* state, const char* detail,
                             const char* remedy) {
    const ScopedVariable failing("STAND_IN_INIT_RESULT", std::to_string(result));
    expect_lacking(state, detail, remedy);
  };
  start_with(CUDA_ERROR_STUB_LIBRARY, "no driver", "stub", "stubs folder");
  start_with(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "no driver", "803", "restart");
  start_with(CUDA_ERROR_SYSTEM_NOT_READY, "no driver", "802", "fabricmanager");
  start_with(CUDA_ERROR_UNKNOWN, "no driver", "999", "nvidia-smi");
  start_with(CUDA_ERROR_NO_DEVICE, "no device", "NO_DEVICE", "CUDA_VISIBLE_DEVICES");
}

TEST_F(Discovery, NoDevice) {
  const ScopedVariable none("STAND_IN_DEVICES", "0");
  expect_lacking("no device", "lists no card", "nvidia-smi");
}

TEST_F(Discovery, NoNvrtc) {
  const ScopedVariable missing("LYRA2_GPUBENCH_NVRTC", "/missing/libnvrtc.so");
  expect_lacking("no NVRTC", "/missing/libnvrtc.so",
                 "CUDA toolkit or `pip install nvidia-cuda-nvrtc`");
  const ScopedVariable older("STAND_IN_DRIVER_VERSION", "12040");
  expect_lacking("no NVRTC", "/missing/libnvrtc.so", "`pip install nvidia-cuda-nvrtc-cu12`");
}

using Power = WithStandIn;

PowerReading read_power() {
  const auto meter = cuda::open_power_meter("0000:3b:00.0");
  return meter ? meter->read().value_or(PowerReading{.watts = -1}) : PowerReading{.watts = -2};
}

TEST_F(Power, ReadsWattsClocksAndThrottling) {
  const ScopedVariable idle_capped_and_hot("STAND_IN_THROTTLING", std::to_string(0x25));
  const PowerReading reading = read_power();
  EXPECT_DOUBLE_EQ(reading.watts, 312.5);
  EXPECT_DOUBLE_EQ(reading.core_megahertz, 1755);
  EXPECT_DOUBLE_EQ(reading.memory_megahertz, 2619);
  EXPECT_THAT(reading.throttling, ElementsAre("power cap", "temperature"));
}

TEST_F(Power, FallsBackToTheMeanAndThenToNoReading) {
  const ScopedVariable only_mean("STAND_IN_POWER", "1");
  EXPECT_DOUBLE_EQ(read_power().watts, 250);
  const ScopedVariable neither("STAND_IN_POWER", "0");
  EXPECT_DOUBLE_EQ(read_power().watts, -1);
}

TEST_F(Power, NoMeterWithoutTheCardOrTheLibrary) {
  EXPECT_FALSE(cuda::open_power_meter(""));
  EXPECT_FALSE(cuda::open_power_meter("0000:af:00.0"));
  const ScopedVariable missing("LYRA2_GPUBENCH_NVML", "/missing/libnvidia-ml.so.1");
  EXPECT_FALSE(cuda::open_power_meter("0000:3b:00.0"));
}

constexpr const char* small_kernels = R"(
#define ARGUMENTS u64* out, u8*, u8*, u8*, u8*, u8*, u8*, u8*, u8*, u8*, u8*, u64* last_buffer, \
                  u64 first, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64 last
KERNEL swap(ARGUMENTS) {
  DECLARE_SHARED(shared);
  u64* end = (u64*)(shared + SHARED_BYTES);
  const int t = thread_in_group();
  end[-1 - t] = first + last * t;
  group_sync();
  last_buffer[t] = shuffle64(end[-4 + t], t ^ 1, 4);
}
KERNEL overrun(ARGUMENTS) { out[thread_in_group() + 1] = 0; }
)";

// A runtime with the small kernels above, which ask for more than the plain 48 KiB.
struct Rig {
  using Words = std::array<std::uint64_t, 4>;
  static constexpr std::uint64_t shared_bytes = 100 * KiB;

  static std::unique_ptr<gpu::Runtime> open(int ordinal = 0) {
    const auto driver = std::make_shared<const cuda::Driver>();
    driver->check(driver->cuInit(0), "starting");
    return cuda::open_runtime(driver, std::make_shared<const cuda::Compiler>(driver->version()),
                              cuda::describe_card(*driver, ordinal));
  }

  [[nodiscard]] Words run(gpu::Kernel& kernel, gpu::Buffer& buffer) const {
    std::array<gpu::Buffer*, gpu::Arguments::buffer_count> buffers{};
    buffers.fill(&buffer);
    std::array<std::uint64_t, gpu::Arguments::number_count> numbers{};
    numbers.front() = 5 * GiB;
    numbers.back() = 10;
    runtime->fill(buffer, 1);
    kernel.launch(1, {.buffers = buffers, .numbers = numbers});
    runtime->finish();
    Words words{};
    runtime->read(buffer, {reinterpret_cast<std::uint8_t*>(words.data()), sizeof words});
    return words;
  }

  [[nodiscard]] Words run(const std::string& name) const {
    return run(*module->kernel(name, 4, shared_bytes), *runtime->allocate(sizeof(Words)));
  }

  std::unique_ptr<gpu::Runtime> runtime = open();
  std::unique_ptr<gpu::Module> module =
      runtime->build("#define GROUP_SIZE 4\n#define SHARED_BYTES 102400\n", small_kernels);
};

constexpr Rig::Words swapped{5 * GiB + 20, 5 * GiB + 30, 5 * GiB, 5 * GiB + 10};

using Runtime = WithStandIn;

TEST_F(Runtime, PassesArgumentsAndOptsInToSharedMemory) {
  const Rig rig;
  EXPECT_EQ(rig.run("swap"), swapped);
  EXPECT_EQ(rig.runtime->limits().shared_bytes, 227 * KiB);
  EXPECT_EQ(rig.module->kernel("swap", 4, Rig::shared_bytes)->resident_groups(), 2 * 2);
  EXPECT_THROW((void)rig.module->kernel("swap", 4, 228 * KiB), DeviceError);
  EXPECT_THAT(error_from([&] { (void)rig.run("absent"); }), HasSubstr("kernel absent"));
}

TEST_F(Runtime, FollowsItsCallerAcrossThreadsAndCards) {
  const ScopedVariable two("STAND_IN_DEVICES", "2");
  const Rig first;
  const Rig second{.runtime = Rig::open(1)};
  EXPECT_EQ(first.run("swap"), swapped);
  EXPECT_EQ(second.run("swap"), swapped);
  std::thread([&] { EXPECT_EQ(first.run("swap"), swapped); }).join();
}

TEST_F(Runtime, AFailedAllocationSpoilsNothing) {
  const auto runtime = Rig::open();
  const auto buffer = runtime->allocate(MiB);
  runtime->write(*buffer, to_bytes("kept"));
  EXPECT_EQ(runtime->free_bytes(), 511 * MiB);
  EXPECT_THROW((void)runtime->allocate(4 * GiB + 1), OutOfDeviceMemory);
  Bytes kept(4);
  runtime->read(*buffer, kept);
  EXPECT_EQ(kept, to_bytes("kept"));
}

TEST_F(Runtime, AFaultEndsCudaForTheProcessAndEveryLaterUseNamesIt) {
  EXPECT_TRUE(in_new_process([] {
    const ScopedVariable two("STAND_IN_DEVICES", "2");
    const Rig rig;
    const Rig other_card{.runtime = Rig::open(1)};
    EXPECT_EQ(rig.run("swap"), swapped);
    const auto names_it =
        AllOf(HasSubstr("kernel overrun faulted on cuda:0: CUDA_ERROR_ILLEGAL_ADDRESS"),
              HasSubstr("PTX line"), HasSubstr("only a new process can use the card"));
    EXPECT_THAT(error_from([&] { (void)rig.run("overrun"); }), names_it);
    EXPECT_THAT(error_from([&] { (void)rig.run("swap"); }), names_it);
    EXPECT_THAT(error_from([&] { (void)other_card.run("swap"); }), names_it);
    EXPECT_THAT(error_from([&] { (void)rig.runtime->build("", "not compiled"); }), names_it);
    EXPECT_THAT(error_from([] { (void)Rig::open()->free_bytes(); }), names_it);
    EXPECT_THAT(cuda::discover().detail, names_it);
    CUcontext fresh = nullptr;
    EXPECT_EQ(cuda::Driver().cuDevicePrimaryCtxRetain(&fresh, 1), CUDA_ERROR_ILLEGAL_ADDRESS);
    return !HasFailure();
  }));
}

TEST_F(Runtime, KeepsCompiledCodeForEachArchitecture) {
  EXPECT_EQ(Rig().run("swap"), swapped);
  const ScopedVariable no_compiling("STAND_IN_NO_COMPILING", "1");
  EXPECT_EQ(Rig().run("swap"), swapped);
  const ScopedVariable other_card("STAND_IN_ARCHITECTURE", "86");
  EXPECT_THAT(error_from([] { const Rig rig; }), HasSubstr("could not compile for sm_86"));
}

TEST_F(Runtime, NamesBothVersionsWhenTheDriverRefusesTheCode) {
  const ScopedVariable old_driver("STAND_IN_DRIVER_VERSION", "12040");
  EXPECT_THAT(error_from([] { const Rig rig; }),
              AllOf(HasSubstr("NVRTC 13.99"), HasSubstr("CUDA 12.4"), HasSubstr("update")));
}

TEST_F(Runtime, ReportsACompileErrorOnOneLine) {
  EXPECT_THAT(error_from([] { (void)Rig::open()->build("#define GROUP_SIZE 4", "nonsense x;"); }),
              AllOf(HasSubstr("nonsense"), Not(HasSubstr("\n"))));
}

TEST_F(Runtime, ServesCardsThatNvrtcDoesNotKnow) {
  const cuda::Compiler compiler(13000);
  EXPECT_EQ(compiler.target_for(90), "sm_90");
  EXPECT_EQ(compiler.target_for(121), "sm_120");
  EXPECT_EQ(compiler.target_for(130), "compute_120");
  EXPECT_THAT(error_from([&] { (void)compiler.target_for(70); }), HasSubstr("older toolkit"));
  const ScopedVariable future_card("STAND_IN_ARCHITECTURE", "130");
  EXPECT_EQ(Rig().run("swap"), swapped);
}

TEST_F(Runtime, GivesTegraCodeOnlyToItsOwnChip) {
  const cuda::Compiler compiler(13000);
  EXPECT_EQ(compiler.target_for(87), "sm_87");
  EXPECT_EQ(compiler.target_for(103), "sm_100");
  EXPECT_EQ(compiler.target_for(110), "compute_100");
  const ScopedVariable as_release_11_7("STAND_IN_NEWEST_TARGET", "87");
  EXPECT_EQ(cuda::Compiler(13000).target_for(89), "sm_86");
  EXPECT_EQ(cuda::Compiler(13000).target_for(90), "compute_86");
  const ScopedVariable older_still("STAND_IN_NEWEST_TARGET", "86");
  EXPECT_EQ(cuda::Compiler(13000).target_for(87), "compute_86");
}

TEST_F(Runtime, AsksForANewerNvrtcWhenTheCodeIsForAnotherCard) {
  const ScopedVariable refused("STAND_IN_LOAD_RESULT",
                               std::to_string(CUDA_ERROR_NO_BINARY_FOR_GPU));
  EXPECT_THAT(error_from([] { const Rig rig; }),
              AllOf(HasSubstr("new enough to know this card, sm_90"), Not(HasSubstr("update"))));
}

TEST_F(Runtime, TheStandInRefusesAnInstructionThatItDoesNotKnow) {
  EXPECT_THAT(error_from([] {
                (void)Rig::open()->build("#define GROUP_SIZE 4", "KERNEL k() { asm(\"brkpt;\"); }");
              }),
              AllOf(HasSubstr("CUDA_ERROR_INVALID_PTX"), HasSubstr("unknown instruction `brkpt`")));
}

}  // namespace
}  // namespace gpubench::test
