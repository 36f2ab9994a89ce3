#include "commands/study_devices.hpp"

#include <fmt/core.h>

#include "core/foreign.hpp"
#include "measure/duration_guard.hpp"
#include "measure/memmove.hpp"
#include "measure/sweep/forecast.hpp"

namespace gpubench::commands {
namespace {

// The records then name this program without its folder, and so match wherever it is installed.
void put_self_on_path() {
  const std::string folder = host::program_folder();
  const std::string path = host::environment("PATH");
  if (folder.empty() || path.starts_with(folder + ":")) return;
  setenv("PATH", (folder + ":" + (path.empty() ? "/bin:/usr/bin" : path)).c_str(), 1);
}

}  // namespace

StudyDevices::StudyDevices(Session& session, const study::Study& study, ReproduceRequest request)
    : session_(&session),
      request_(std::move(request)),
      resources_{.quick = request_.quick, .cores = host::cores()} {
  put_self_on_path();
  resources_.computes = [this](const auto& id, const auto& params) { return computes(id, params); };
  for (const DevicePtr& cpu : Machine::cpus())
    resources_.instruction_sets.push_back(cpu->info().id);

  const bool is_usual = request_.devices.empty();
  if (is_usual && !study.takes_gpus) return;
  for (const ChosenDevice& one : choose_devices(session.machine, session.environment.catalogue,
                                                request_.devices, Role::attacker)
                                     .devices) {
    if (!is_usual || (one.device && one.info.kind == DeviceKind::gpu)) admit(study, one);
  }
  if (!study.takes_gpus) return;
  if (is_usual && resources_.attackers.empty())
    notes_.emplace_back("no GPU was found, so cards are only modelled");
  if (resources_.models.empty()) resources_.models = {"model:h100", "model:rtx4090"};
}

void StudyDevices::admit(const study::Study& study, const ChosenDevice& chosen) {
  const std::string& id = chosen.info.id;
  if (id == "cpu") return;
  const bool is_program = is_foreign(chosen.info);
  if (is_native(chosen.info) || (is_program ? study.programs.empty() : !study.takes_gpus)) {
    throw UsageError(
        keyed("device"), id,
        fmt::format("{} has no use for it; it takes {}", study.name,
                    study.takes_gpus         ? "GPUs and models"
                    : study.programs.empty() ? "no device"
                                             : study.programs + ", as cmd:, phs: or lib:"));
  }
  chosen_.emplace(id, chosen);
  (is_program    ? resources_.programs
   : chosen.card ? resources_.models
                 : resources_.attackers)
      .push_back(id);
}

const ChosenDevice& StudyDevices::chosen(const std::string& id) {
  if (!chosen_.contains(id))
    chosen_[id] = open_device(session_->machine, session_->environment.catalogue, id);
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
  Options options = stage.options;
  if (request_.max_seconds > 0) options.max_seconds = request_.max_seconds;
  if (request_.patience_seconds > 0) options.patience_seconds = request_.patience_seconds;
  ChosenDevice player = chosen(id);
  player.role = role;
  const std::string key =
      fmt::format("{} {} {} {} {} {} {} {}", name_of(role), options.max_seconds, options.cores,
                  options.group, options.seed, stage.times_memmove, options.kernel, id);
  sweep::SweepDevice& found =
      devices_.try_emplace(key, player, options, session_->environment).first->second;
  if (stage.times_memmove) found.complete = add_memmove;
  return found;
}

std::vector<sweep::Point> StudyDevices::points_of(const std::vector<study::Stage>& stages) {
  const Names& parts = request_.parts;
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

}  // namespace gpubench::commands
