#include "cli/study_devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "cli/sweep.hpp"
#include "core/error.hpp"
#include "core/foreign.hpp"
#include "measure/duration_guard.hpp"
#include "measure/memmove.hpp"
#include "measure/sweep/forecast.hpp"

namespace gpubench::reproduce {
namespace {

// The records then name this program without its folder, and so match wherever it is installed.
void put_self_on_path() {
  std::error_code ignored;
  const std::string folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  const std::string path = host::environment("PATH");
  if (folder.empty() || path.starts_with(folder + ":")) return;
  setenv("PATH", (folder + ":" + (path.empty() ? "/bin:/usr/bin" : path)).c_str(), 1);
}

}  // namespace

StudyDevices::StudyDevices(const study::Study& study, Arguments arguments, Machine& machine)
    : arguments_(std::move(arguments)),
      machine_(&machine),
      environment_(sweep::parse_environment(arguments_)),
      resources_{.quick = arguments_.has("--quick"), .cores = host::cores()} {
  put_self_on_path();
  resources_.computes = [this](const auto& id, const auto& params) { return computes(id, params); };
  for (const DevicePtr& cpu : Machine::cpus())
    resources_.instruction_sets.push_back(cpu->info().id);

  const std::vector<std::string> named = arguments_.all("--device");
  if (!named.empty()) {
    for (const ChosenDevice& one :
         choose_devices(machine, environment_.catalogue, named, Role::attacker).devices) {
      admit(study, one);
    }
  }
  if (!study.takes_gpus) return;
  if (named.empty()) {
    const DeviceChoice usual = choose_devices(machine, environment_.catalogue, {}, Role::attacker);
    for (const ChosenDevice& one : usual.devices) {
      if (one.device && one.info.kind == DeviceKind::gpu) admit(study, one);
    }
    if (resources_.attackers.empty())
      notes_.emplace_back("no GPU was found, so cards are only modelled");
  }
  if (resources_.models.empty()) resources_.models = {"model:h100", "model:rtx4090"};
}

void StudyDevices::admit(const study::Study& study, const ChosenDevice& chosen) {
  const std::string& id = chosen.info.id;
  if (id == "cpu") return;
  const bool is_program = is_foreign(chosen.info);
  if (chosen.info.api == "native" || (is_program ? study.programs.empty() : !study.takes_gpus)) {
    throw UsageError("--device", id,
                     fmt::format("{} has no use for it; it takes {}", study.name,
                                 study.takes_gpus         ? "GPUs and models"
                                 : study.programs.empty() ? "no device"
                                                          : study.programs + ", as cmd: or phs:"));
  }
  chosen_.emplace(id, chosen);
  (is_program    ? resources_.programs
   : chosen.card ? resources_.models
                 : resources_.attackers)
      .push_back(id);
}

const ChosenDevice& StudyDevices::chosen(const std::string& id) {
  if (!chosen_.contains(id)) {
    chosen_[id] =
        choose_devices(*machine_, environment_.catalogue, {id}, Role::attacker).devices.front();
  }
  return chosen_.at(id);
}

bool StudyDevices::computes(const std::string& id, const ParamsPtr& params) {
  const std::vector<Input> inputs{make_input(1, 0)};
  const Request request{.tuning = {.batch = 1}, .patience_seconds = default_patience(*params)};
  try {
    return chosen(id).device->prepare(params, request)->hash(inputs) ==
           chosen("cpu").device->prepare(params, request)->hash(inputs);
  } catch (const std::runtime_error&) {
    // The measurement will meet the same fault, and record it.
    return false;
  }
}

sweep::SweepDevice& StudyDevices::device(const std::string& id, Role role,
                                         const study::Stage& stage) {
  const Options options = sweep::parse_options(arguments_, stage.options);
  ChosenDevice player = chosen(id);
  player.role = role;
  const std::string key =
      fmt::format("{} {} {} {} {} {} {} {}", name_of(role), options.max_seconds, options.cores,
                  options.group, options.seed, stage.times_memmove, options.kernel, id);
  sweep::SweepDevice& found =
      devices_.try_emplace(key, player, options, environment_).first->second;
  if (stage.times_memmove) found.complete = add_memmove;
  return found;
}

std::vector<sweep::Point> StudyDevices::points_of(const std::vector<study::Stage>& stages) {
  const std::vector<std::string> parts = arguments_.all("--part");
  std::vector<sweep::Point> points;
  for (const study::Stage& stage : stages) {
    if (!parts.empty() && std::ranges::count(parts, stage.part) == 0) continue;
    std::vector<sweep::SweepDevice*> devices;
    for (const auto& id : stage.defenders) devices.push_back(&device(id, Role::defender, stage));
    for (const auto& id : stage.attackers) devices.push_back(&device(id, Role::attacker, stage));
    for (const ParamsPtr& params : stage.points) {
      sweep::Point point{params, devices, 0};
      std::erase_if(point.devices, [&](const sweep::SweepDevice* one) {
        return !given_.emplace(one, params->describe()).second;
      });
      if (point.devices.empty()) continue;
      const bool is_modelled = std::ranges::all_of(
          point.devices,
          [](const sweep::SweepDevice* one) { return one->chosen().card.has_value(); });
      point.nominal_seconds = is_modelled ? 1e-3 : sweep::nominal_seconds(params, stage.options);
      points.push_back(point);
    }
  }
  return points;
}

}  // namespace gpubench::reproduce
