#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/ceiling/cards.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/record.hpp"

// Who takes part in `run`, and in which role.
namespace gpubench {

struct ChosenDevice {
  DeviceInfo info;
  Role role = Role::attacker;
  DevicePtr device{};              // null for a model
  std::optional<Card> card{};      // only for a model
  bool works_with_others = false;  // a GPU that `all` chose
};

struct DeviceChoice {
  std::vector<ChosenDevice> devices;  // defenders first
  std::vector<std::string> notes;
};

// Any id that names one device, a model included.
ChosenDevice open_device(Machine& machine, const Catalogue& catalogue, const std::string& id);

// Exactly the devices in `ids`. With none: the CPU and each GPU once, or where there is no GPU,
// the CPU, an OpenCL CPU device and a modelled H100. The id `all` stands for those too, with
// every OpenCL CPU device in place of the first, and with the GPUs at work together.
// `role` keeps only that role.
DeviceChoice choose_devices(Machine& machine, const Catalogue& catalogue,
                            const std::vector<std::string>& ids, std::optional<Role> role);

// With every card of the catalogue in place of model:all.
std::vector<std::string> with_every_model(const std::vector<std::string>& ids,
                                          const Catalogue& catalogue);

}  // namespace gpubench
