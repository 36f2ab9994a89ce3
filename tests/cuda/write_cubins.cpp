// For tools/sass-report: writes each scheme's main kernels for sm_90 into a folder, and prints a
// line of JSON for each, with the batch and the schedule that the host logic gives it on an H100.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "gpu/schedule.hpp"
#include "schemes/list.hpp"
#include "tests/cuda/machine_code.hpp"
#include "tests/gpu/noting_runtime.hpp"

namespace gpubench::test {
namespace {

constexpr int architecture = 90;

std::uint64_t registers_in(const std::string& log) {
  return std::stoull(log.substr(log.find("Used ") + std::string_view("Used ").size()));
}

// 1 where the source does not define it.
std::uint64_t defined(const std::string& name, const gpu::Source& source) {
  const std::string start = "#define " + name + " ";
  const std::size_t at = source.defines.find(start);
  return at == std::string::npos ? 1 : std::stoull(source.defines.substr(at + start.size()));
}

// As cuOccupancyMaxActiveBlocksPerMultiprocessor gives it. Each of four schedulers has a quarter
// of the registers, and hands them out 256 at a time.
std::uint64_t groups_per_unit(const gpu::Program& program, std::uint64_t registers) {
  const std::uint64_t warps =
      std::min<std::uint64_t>(16384 / round_up(32 * registers, 256) * 4, 64);
  return std::min({warps / divide_up(program.group_size, 32),
                   228 * KiB / (program.shared_bytes + KiB), std::uint64_t{32}});
}

class Writer {
 public:
  explicit Writer(std::string folder) : folder_(std::move(folder)) {}

  void write(const std::string& scheme, const Settings& settings, const Tuning& tuning,
             bool for_rate) {
    const ParamsPtr params = find_scheme(scheme).parse(settings);
    const gpu::LaunchPlan plan = gpu::plan_for(*params, tuning, limits_of(architecture));
    const gpu::Stage& stage = plan.stages[plan.main_stage];
    const gpu::Program& program = plan.programs[stage.program];
    const auto& [cubin, log] = compiled(program.source);

    gpu::Card card;
    card.resident_groups = card.info.compute_units * groups_per_unit(program, registers_in(log));
    const Setup setup = gpu::open_device(std::make_unique<gpu::NotingRuntime>(card))
                            ->prepare(params, {.tuning = tuning})
                            ->setup();
    const gpu::Schedule schedule = gpu::schedule_for(plan, setup.tuning.batch);
    const std::uint64_t groups =
        gpu::groups_for(plan, schedule, plan.main_stage, setup.tuning.batch);
    std::vector<std::uint64_t> unit_at{0, stage.units()};
    if (schedule.ticks > 1)
      unit_at.assign(schedule.unit_at.begin(), schedule.unit_at.begin() + schedule.ticks + 1);

    const std::vector<Cost> attacks = params->attacks();
    const Cost cost =
        tuning.keep > 1 ? *std::ranges::find(attacks, tuning.keep, &Cost::keep) : params->cost();
    nlohmann::json parameters;
    for (const Field& field : params->fields()) {
      std::visit([&](const auto& value) { parameters[field.key] = value; }, field.value);
    }
    std::cout << nlohmann::json{{"scheme", scheme},
                                {"kernel", tuning.kernel},
                                {"parameters", parameters},
                                {"mib", params->memory_bytes() / MiB},
                                {"for_rate", for_rate},
                                {"architecture", "sm_" + std::to_string(architecture)},
                                {"nvrtc", nvrtc().version()},
                                {"cubin", cubin},
                                {"log", log},
                                {"registers", registers_in(log)},
                                {"group", setup.tuning.group},
                                {"warps_in_unit", divide_up(groups, card.info.compute_units) *
                                                      divide_up(program.group_size, 32)},
                                {"chains_in_warp", defined("CHAINS", program.source)},
                                {"depth", setup.tuning.depth},
                                {"keep", setup.tuning.keep},
                                {"batch", setup.tuning.batch},
                                {"unit_at", unit_at},
                                {"fills_memory", setup.memory_bytes > card.free / 10 * 9},
                                {"steps", cost.steps},
                                {"traffic_bytes", setup.traffic_bytes},
                                {"least_traffic_bytes", cost.traffic_bytes},
                                {"clock_hertz", card.info.clock_hertz},
                                {"bytes_per_second", card.info.bytes_per_second}}
              << '\n';
  }

 private:
  // The file's path, and the compiler's log.
  const std::pair<std::string, std::string>& compiled(const gpu::Source& source) {
    const auto [entry, is_new] = written_.try_emplace(source.defines + source.text());
    if (is_new) {
      const cuda::Compiled code = compile_verbosely(source, architecture);
      entry->second = {folder_ + "/" + std::to_string(written_.size()) + ".cubin", code.log};
      std::ofstream file;
      file.exceptions(std::ios::failbit | std::ios::badbit);
      file.open(entry->second.first, std::ios::binary);
      file << code.image;
    }
    return entry->second;
  }

  std::string folder_;
  std::map<std::string, std::pair<std::string, std::string>> written_;
};

void write_cubins(const std::string& folder) {
  Writer writer(folder);
  for (const std::string& kernel : find_scheme("lyra2").kernels->names) {
    for (const char* sponge : {"blake2b", "blamka"}) {
      Settings settings{{"sponge", sponge}, {"memory", "384MiB"}};
      if (kernel == "matrix-on-chip")
        settings = {{"sponge", sponge}, {"mcost", "8"}, {"columns", "16"}};
      writer.write("lyra2", settings, {kernel}, false);
    }
  }
  for (const char* kernel : {"chain-and-helper", "staggered"}) {
    for (const char* memory : {"24MiB", "96MiB"}) {
      writer.write("lyra2", {{"sponge", "blamka"}, {"memory", memory}}, {kernel}, true);
    }
    // Of the groups that the tuner tries, the fastest at these sizes.
    for (const char* memory : {"384MiB", "1536MiB"}) {
      writer.write("lyra2", {{"sponge", "blamka"}, {"memory", memory}},
                   {.kernel = kernel, .group = 128}, true);
    }
  }
  for (const std::string& kernel : find_scheme("argon2id").kernels->names) {
    for (const bool for_rate : {false, true}) {
      writer.write("argon2id", {{"memory", "1GiB"}, {"tcost", "1"}}, {kernel}, for_rate);
    }
  }
  // The most that leaves each warp a scheduler of its own, as the model assumes.
  constexpr std::uint64_t keep = 6;
  for (const std::string& kernel : find_scheme("scrypt").kernels->names) {
    writer.write("scrypt", {{"mcost", "131072"}}, {.kernel = kernel, .keep = keep}, false);
  }
  writer.write("scrypt", {{"mcost", "131072"}}, {.kernel = "blocks-on-chip", .keep = keep}, true);
  writer.write("tigerphs", {{"memory", "64MiB"}}, {"eight-lane"}, false);
  for (const bool for_rate : {false, true}) {
    writer.write("bcrypt", {{"tcost", "5"}}, {"boxes-on-chip"}, for_rate);
    writer.write("yescrypt", {{"memory", "16MiB"}}, {"boxes-on-chip"}, for_rate);
  }
  // At the iterations of hashcat's benchmarks.
  for (const auto& [scheme, iterations] :
       {std::pair{"pbkdf2-sha256", "1000"}, {"pbkdf2-sha512", "1024"}, {"pbkdf2-sha1", "1000"}}) {
    for (const std::string& kernel : find_scheme(scheme).kernels->names) {
      for (const bool for_rate : {false, true})
        writer.write(scheme, {{"tcost", iterations}}, {kernel}, for_rate);
    }
  }
}

}  // namespace
}  // namespace gpubench::test

int main(int count, char** arguments) {
  try {
    if (count != 2) throw std::invalid_argument("usage: write_cubins FOLDER");
    gpubench::test::write_cubins(arguments[1]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
