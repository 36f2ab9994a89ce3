#include "measure/devices/machine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "cpu/device.hpp"
#include "cpu/engine.hpp"
#include "cuda/backend.hpp"
#include "measure/devices/library_device.hpp"
#include "measure/devices/program_device.hpp"
#include "opencl/backend.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

std::string id_of(const cpu::InstructionSet& set) { return "cpu:" + set.name; }

std::string cpu_ids() {
  std::vector<std::string> ids{"cpu"};
  for (const auto& set : cpu::instruction_sets()) {
    if (set.usable) ids.push_back(id_of(set));
  }
  return join(ids);
}

// Null if `id` names no instruction set.
DevicePtr open_cpu(const std::string& id) {
  if (id == "cpu") return cpu::open_device(id, cpu::best_instruction_set());
  for (const auto& set : cpu::instruction_sets()) {
    if (id != id_of(set)) continue;
    if (set.usable) return cpu::open_device(id, set);
    throw UsageError(keyed("device"), id,
                     fmt::format("this processor lacks {}; it can run {}", set.name, cpu_ids()));
  }
  return nullptr;
}

// As DeviceInfo writes it, from the forms that lspci ("3b:00.0") and nvidia-smi
// ("00000000:3B:00.0") print. Empty if the text is no PCI address.
std::string pci_address(const std::string& id) {
  std::string text = lower_case(id);
  if (text.size() == 7) text.insert(0, "0000:");
  if (text.size() == 16 && text.starts_with("0000")) text.erase(0, 4);
  const auto fits = [](char given, char wanted) {
    return wanted == 'x' ? std::isxdigit(static_cast<unsigned char>(given)) != 0 : given == wanted;
  };
  return std::ranges::equal(text, std::string_view("xxxx:xx:xx.x"), fits) ? text : "";
}

// One driver lists a card once, so what it lists twice are two cards, or partitions of one. Where
// a driver tells no address, the name must do.
bool is_another_view(const std::vector<DevicePtr>& views, const DeviceInfo& device) {
  const DeviceInfo& first = views.front()->info();
  const bool is_same_card =
      first.pci_address.empty() || device.pci_address.empty()
          ? first.kind == DeviceKind::gpu && device.kind == first.kind && first.name == device.name
          : first.pci_address == device.pci_address;
  return is_same_card && std::ranges::none_of(views, [&](const DevicePtr& view) {
           return view->info().api == device.api && view->info().platform == device.platform;
         });
}

void add_kernel_names(const Device& device, std::vector<std::string>& names) {
  for (const auto& scheme : schemes()) {
    for (const auto& name : device.kernel_names(scheme)) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
}

}  // namespace

Machine::Machine() : Machine({{"cuda", cuda::discover}, {"opencl", opencl::discover}}) {}

DevicePtr Machine::open(const std::string& id) {
  if (auto device = open_cpu(id)) return device;
  for (const auto& api : apis_) {
    if (id == api.name || id.starts_with(api.name + ":")) return open_through(api, id);
  }
  for (const auto& [prefix, open_foreign] : {std::pair("lib:", &open_lib_device),
                                             {"worker:", &open_worker_device},
                                             {"phs:", &open_phs_device},
                                             {"cmd:", &open_cmd_device}}) {
    if (id.starts_with(prefix)) return open_foreign(id.substr(id.find(':') + 1));
  }
  if (const auto address = pci_address(id); !address.empty()) return open_at(address, id);
  if (id.starts_with(model_prefix)) {
    throw UsageError(keyed("device"), id,
                     "a model computes no hash, so only run takes one; give cpu, cuda:N or "
                     "opencl:N");
  }
  throw UsageError(
      keyed("device"), id,
      fmt::format("no such device; give {}, cuda:N, opencl:N, a PCI address, model:CARD, "
                  "lib:NAME, worker:COMMAND, phs:LIBRARY or cmd:TEMPLATE",
                  cpu_ids()));
}

DevicePtr Machine::open_through(const Api& api, const std::string& id) {
  const Backend& found = backend(api);
  if (found.devices.empty()) throw UsageError(keyed("device"), id, explain(found));
  if (id == api.name) return found.devices.front();
  std::vector<std::string> ids;
  for (const auto& device : found.devices) {
    if (device->info().id == id) return device;
    ids.push_back(device->info().id);
  }
  throw UsageError(keyed("device"), id, "no such device; this API has " + join(ids));
}

DevicePtr Machine::open_at(const std::string& address, const std::string& id) {
  std::vector<std::string> addresses;
  for (const auto& views : hardware()) {
    const std::string& own = views.front()->info().pci_address;
    if (own == address) return views.front();
    if (!own.empty()) addresses.push_back(own);
  }
  throw UsageError(keyed("device"), id,
                   addresses.empty() ? "no device here has a PCI address; `devices` lists their ids"
                                     : "no device has that address; give " + join(addresses));
}

std::vector<DevicePtr> Machine::cpus() {
  std::vector<DevicePtr> devices;
  for (const auto& set : cpu::instruction_sets()) {
    if (set.usable) devices.push_back(cpu::open_device(id_of(set), set));
  }
  return devices;
}

DevicePtr Machine::checker_for(const DeviceInfo& device, const Scheme& scheme) {
  const auto is_usable_avx2 = [](const auto& set) { return set.name == "avx2" && set.usable; };
  // Someone else's code may call the very library that ours does.
  const bool may_share_code =
      is_native(device) || (is_foreign(device) && scheme.engine->library != nullptr);
  const bool use_avx2 =
      !may_share_code && std::ranges::any_of(cpu::instruction_sets(), is_usable_avx2);
  return open_cpu(use_avx2 ? "cpu:avx2" : "cpu:reference");
}

const Backend& Machine::backend(const Api& api) {
  if (!discovered_.contains(api.name)) discovered_[api.name] = api.discover();
  return discovered_.at(api.name);
}

std::vector<Backend> Machine::backends() {
  std::vector<Backend> all;
  for (const auto& api : apis_) all.push_back(backend(api));
  return all;
}

std::vector<std::vector<DevicePtr>> Machine::hardware() {
  std::vector<std::vector<DevicePtr>> all;
  for (const auto& api : apis_) {
    for (const auto& device : backend(api).devices) {
      const auto same = std::ranges::find_if(
          all, [&](const auto& views) { return is_another_view(views, device->info()); });
      (same == all.end() ? all.emplace_back() : *same).push_back(device);
    }
  }
  return all;
}

std::string explain(const Backend& backend) {
  std::string text = backend.state;
  if (!backend.detail.empty()) text += fmt::format(" ({})", backend.detail);
  if (!backend.remedy.empty()) text += "; " + backend.remedy;
  return text;
}

bool has_kernel(const Device& device, const std::string& kernel) {
  std::vector<std::string> names;
  add_kernel_names(device, names);
  return std::ranges::find(names, kernel) != names.end();
}

void require_kernels(const std::vector<DevicePtr>& devices, const std::vector<std::string>& kernels,
                     std::string_view key) {
  for (const std::string& kernel : kernels) {
    std::vector<std::string> names;
    for (const auto& device : devices) add_kernel_names(*device, names);
    if (std::ranges::count(names, kernel) != 0) continue;
    throw UsageError(keyed(key), kernel,
                     names.empty() ? "it applies only to a measured attacker, and there is none"
                                   : "the chosen devices have only " + join(names));
  }
}

}  // namespace gpubench
