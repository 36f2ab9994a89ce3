#include "measure/devices/choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "measure/ceiling/ceiling.hpp"

namespace gpubench {
namespace {

constexpr const char* stand_in_gpu = "model:h100";

std::vector<std::string> default_ids(Machine& machine, bool all, std::vector<std::string>& notes) {
  std::vector<std::string> gpus;
  std::vector<std::string> others;
  for (const auto& views : machine.hardware()) {
    const DeviceInfo& info = views.front()->info();
    (info.kind == DeviceKind::gpu ? gpus : others).push_back(info.id);
  }
  for (const Backend& backend : machine.backends()) {
    // OpenCL is missed only if nothing else reaches a GPU.
    if (backend.devices.empty() && (backend.api == "cuda" || gpus.empty())) {
      notes.push_back(fmt::format("{} is not used: {}", backend.api, explain(backend)));
    }
  }

  std::vector<std::string> ids{"cpu"};
  ids.insert(ids.end(), gpus.begin(), gpus.end());
  if (gpus.empty()) {
    if (!all && !others.empty()) others.resize(1);
    ids.insert(ids.end(), others.begin(), others.end());
    ids.emplace_back(stand_in_gpu);
    notes.push_back(fmt::format(
        "no GPU was found, so only CPUs are measured; {} is a computed ceiling", stand_in_gpu));
  }
  return ids;
}

// Someone else's code is a login's. It attacks only when asked to.
std::vector<Role> roles_of(const DeviceInfo& device, std::optional<Role> wanted) {
  if (!can_defend(device)) return {Role::attacker};
  if (wanted) return {*wanted};
  if (is_foreign(device)) return {Role::defender};
  return {Role::defender, Role::attacker};
}

}  // namespace

std::vector<std::string> with_every_model(const std::vector<std::string>& ids,
                                          const Catalogue& catalogue) {
  std::vector<std::string> all;
  for (const std::string& id : ids) {
    if (id != "model:all") all.push_back(id);
    for (const Card& card : catalogue.cards()) {
      if (id == "model:all") all.push_back("model:" + card.id);
    }
  }
  return all;
}

ChosenDevice open_device(Machine& machine, const Catalogue& catalogue, const std::string& id) {
  if (id.starts_with(model_prefix)) {
    const Card& card = catalogue.find(id.substr(model_prefix.size()));
    return {.info = model_info(card), .card = card};
  }
  const DevicePtr device = machine.open(id);
  return {.info = device->info(), .device = device};
}

DeviceChoice choose_devices(Machine& machine, const Catalogue& catalogue,
                            const std::vector<std::string>& ids, std::optional<Role> role) {
  DeviceChoice choice;
  const bool all = std::ranges::find(ids, "all") != ids.end();
  std::vector<std::string> named;
  if (ids.empty() || all) {
    named = role == Role::defender ? std::vector<std::string>{"cpu"}
                                   : default_ids(machine, all, choice.notes);
  }
  const std::size_t chosen_by_all = all ? named.size() : 0;
  std::ranges::remove_copy(with_every_model(ids, catalogue), std::back_inserter(named), "all");
  for (std::size_t at = 0; at < named.size(); ++at) {
    const std::string& id = named[at];
    ChosenDevice chosen = open_device(machine, catalogue, id);
    chosen.works_with_others =
        at < chosen_by_all && chosen.device && chosen.info.kind == DeviceKind::gpu;
    const auto is_same = [&](const ChosenDevice& other) { return other.info.id == chosen.info.id; };
    if (std::ranges::any_of(choice.devices, is_same)) continue;
    for (const Role own : roles_of(chosen.info, role)) {
      if (role && own != *role) {
        throw UsageError(
            keyed("device"), id,
            "only cpu, cpu:SET, lib:, worker:, phs: and cmd: can be the defender; leave out " +
                keyed("role"));
      }
      chosen.role = own;
      choice.devices.push_back(chosen);
    }
  }
  std::ranges::stable_partition(
      choice.devices, [](const ChosenDevice& chosen) { return chosen.role == Role::defender; });
  return choice;
}

}  // namespace gpubench
