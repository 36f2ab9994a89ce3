// For tools/sass-report: writes each scheme's main kernels into a folder, and prints a line of JSON
// for each tuning, with the batch and the schedule that the host logic gives it on a card.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/disk_cache.hpp"
#include "gpu/schedule.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/tuner.hpp"
#include "schemes/list.hpp"
#include "tests/cuda/machine_code.hpp"
#include "tests/gpu/noting_runtime.hpp"

namespace gpubench::test {
namespace {

using nlohmann::json;

std::uint64_t registers_in(const std::string& log) {
  return std::stoull(log.substr(log.find("Used ") + std::string_view("Used ").size()));
}

json defines_of(const gpu::Source& source) {
  json defines;
  std::istringstream lines(source.defines);
  std::string directive;
  std::string name;
  for (std::uint64_t value = 0; lines >> directive >> name >> value;) defines[name] = value;
  return defines;
}

json parameters_of(const Params& params) {
  json parameters;
  for (const Field& field : params.fields()) {
    std::visit([&](const auto& value) { parameters[field.key] = value; }, field.value);
  }
  return parameters;
}

void write_file(const std::string& path, const std::string& bytes) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << bytes;
}

class Writer {
 public:
  Writer(std::string folder, const Card& card, int architecture)
      : folder_(std::move(folder)), card_(card), architecture_(architecture) {
    runtime_.info = model_info(card);
    runtime_.free = runtime_.info.memory_bytes - GiB;
    runtime_.limits.shared_bytes = runtime_.info.shared_bytes_per_unit - KiB;
  }

  // With the kernel's default tuning, for its line of cycles.
  void write_loops(const std::string& scheme, const Settings& settings, const Tuning& tuning) {
    write(find_scheme(scheme).parse(settings), tuning, false);
  }

  void write_rate(const std::string& scheme, const Settings& settings, const Tuning& tuning) {
    write(find_scheme(scheme).parse(settings), tuning, true);
  }

  // What the tuner may try: each candidate, and smaller batches of it.
  void write_rates(const std::string& scheme, const Settings& settings) {
    const ParamsPtr params = find_scheme(scheme).parse(settings);
    for (Tuning tuning : gpu::candidates(*params, limits())) {
      for (const std::uint64_t batch : batches_near(write(params, tuning, true))) {
        tuning.batch = batch;
        write(params, tuning, true);
      }
    }
  }

 private:
  [[nodiscard]] gpu::Limits limits() const {
    return gpu::limits_on(runtime_.info, runtime_.limits);
  }

  // Returns the batch.
  std::uint64_t write(const ParamsPtr& params, const Tuning& tuning, bool for_rate) {
    const gpu::LaunchPlan plan = gpu::plan_for(*params, tuning, limits());
    const gpu::Stage& stage = plan.stages[plan.main_stage];
    const gpu::Program& program = plan.programs[stage.program];
    const auto [cubin, log] = compiled(program.source);

    const std::uint64_t units = runtime_.info.compute_units;
    runtime_.resident_groups = units * groups_per_unit(program, registers_in(log));
    const Setup setup = gpu::open_device(std::make_unique<gpu::NotingRuntime>(runtime_))
                            ->prepare(params, {.tuning = tuning})
                            ->setup();
    const std::uint64_t batch = setup.tuning.batch;
    const gpu::Schedule schedule = gpu::schedule_for(plan, batch);
    const std::uint64_t groups = gpu::groups_for(plan, schedule, plan.main_stage, batch);
    std::vector<std::uint64_t> unit_at{0, stage.units()};
    if (schedule.ticks > 1)
      unit_at.assign(schedule.unit_at.begin(), schedule.unit_at.begin() + schedule.ticks + 1);

    const std::vector<Cost> attacks = params->attacks();
    const Cost cost =
        tuning.keep > 1 ? *std::ranges::find(attacks, tuning.keep, &Cost::keep) : params->cost();
    std::cout << json{{"scheme", params->scheme().name},
                      {"kernel", tuning.kernel},
                      {"parameters", parameters_of(*params)},
                      {"mib", (params->memory_bytes() + MiB / 2) / MiB},
                      {"for_rate", for_rate},
                      {"card", card_.id},
                      {"architecture", "sm_" + std::to_string(architecture_)},
                      {"nvrtc", nvrtc().version()},
                      {"cubin", cubin},
                      {"log", log},
                      {"registers", registers_in(log)},
                      {"defines", defines_of(program.source)},
                      {"group", setup.tuning.group},
                      {"groups_in_unit", for_rate ? divide_up(groups, units) : 1},
                      {"depth", setup.tuning.depth},
                      {"keep", setup.tuning.keep},
                      {"batch", batch},
                      {"unit_at", unit_at},
                      {"holding_ticks", schedule.holding_ticks},
                      {"first_dry_tick", schedule.first_dry_tick},
                      {"replays", schedule.replays},
                      {"fills_memory", setup.memory_bytes > runtime_.free / 10 * 9},
                      {"steps", cost.steps},
                      {"traffic_bytes", setup.traffic_bytes},
                      {"ceiling",
                       best_attack(card_, *params, {}, unlimited).ceiling.hashes_per_second},
                      {"clock_hertz", card_.clock_hertz},
                      {"bytes_per_second", card_.bytes_per_second},
                      {"cache_bytes", card_.cache_bytes}}
              << '\n';
    return batch;
  }

  // As cuOccupancyMaxActiveBlocksPerMultiprocessor gives it. Each of four schedulers has a quarter
  // of the registers, and hands them out 256 at a time.
  [[nodiscard]] std::uint64_t groups_per_unit(const gpu::Program& program,
                                              std::uint64_t registers) const {
    const bool is_server = architecture_ == 80 || architecture_ == 90;
    const std::uint64_t warps =
        std::min<std::uint64_t>(16384 / round_up(32 * registers, 256) * 4, is_server ? 64 : 48);
    return std::min<std::uint64_t>(
        {warps / divide_up(program.group_size, 32),
         runtime_.info.shared_bytes_per_unit / (program.shared_bytes + KiB),
         is_server ? 32U : 16U});
  }

  // The file's path, and the compiler's log. The folder may have both from an earlier run.
  [[nodiscard]] std::pair<std::string, std::string> compiled(const gpu::Source& source) const {
    const std::string name = folder_ + "/" +
                             digest(nvrtc().version() + " " + std::to_string(architecture_) +
                                    cuda::whole_source(source.defines, source.text()));
    if (!std::filesystem::exists(name + ".log")) {
      const cuda::Compiled code = compile_verbosely(source, architecture_);
      write_file(name + ".cubin", code.image);
      write_file(name + ".log", code.log);
    }
    std::ostringstream log;
    log << std::ifstream(name + ".log").rdbuf();
    return {name + ".cubin", log.str()};
  }

  std::string folder_;
  Card card_;
  int architecture_;
  gpu::Card runtime_;
};

void write_lyra2(Writer& writer, std::span<char*> tcosts) {
  for (const std::string& kernel : find_scheme("lyra2").kernels->names) {
    for (const char* sponge : {"blake2b", "blamka"}) {
      Settings settings{{"sponge", sponge}, {"memory", "384MiB"}};
      if (kernel == "matrix-on-chip")
        settings = {{"sponge", sponge}, {"mcost", "8"}, {"columns", "16"}};
      writer.write_loops("lyra2", settings, {kernel});
    }
  }
  for (const char* memory : {"8MiB", "24MiB", "64MiB", "96MiB", "384MiB", "1536MiB"}) {
    for (const char* tcost : tcosts) {
      writer.write_rates("lyra2", {{"sponge", "blamka"}, {"memory", memory}, {"tcost", tcost}});
    }
  }
}

void write_others(Writer& writer) {
  const auto write = [&](const std::string& scheme, const Settings& settings,
                         const Tuning& tuning) {
    writer.write_loops(scheme, settings, tuning);
    writer.write_rate(scheme, settings, tuning);
  };
  for (const std::string& kernel : find_scheme("argon2id").kernels->names) {
    write("argon2id", {{"memory", "1GiB"}, {"tcost", "1"}}, {kernel});
  }
  // The most that leaves each warp of an H100 a scheduler of its own, as the model assumes.
  constexpr std::uint64_t keep = 6;
  write("scrypt", {{"mcost", "131072"}}, {.kernel = "blocks-on-chip", .keep = keep});
  writer.write_loops("scrypt", {{"mcost", "131072"}}, {.kernel = "blocks-in-memory", .keep = keep});
  writer.write_loops("tigerphs", {{"memory", "64MiB"}}, {"eight-lane"});
  write("bcrypt", {{"tcost", "5"}}, {"boxes-on-chip"});
  write("yescrypt", {{"memory", "16MiB"}}, {"boxes-on-chip"});
  // At the iterations of hashcat's benchmarks.
  for (const auto& [scheme, iterations] :
       {std::pair{"pbkdf2-sha256", "1000"}, {"pbkdf2-sha512", "1024"}, {"pbkdf2-sha1", "1000"}}) {
    for (const std::string& kernel : find_scheme(scheme).kernels->names) {
      write(scheme, {{"tcost", iterations}}, {kernel});
    }
  }
}

}  // namespace
}  // namespace gpubench::test

int main(int count, char** arguments) {
  using namespace gpubench;
  try {
    if (count < 5) throw std::invalid_argument("usage: write_cubins FOLDER CARD SM TCOST...");
    const Card& card = built_in_cards().find(arguments[2]);
    test::Writer writer(arguments[1], card, std::stoi(arguments[3]));
    test::write_lyra2(writer, {arguments + 4, arguments + count});
    // Their loops are told apart by sm_90's instructions, and their tunings were picked for it.
    if (card.id == "h100") test::write_others(writer);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
