#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "cli/command.hpp"
#include "cli/kernel_flags.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "cpu/device.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/files/json.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

// Every way of reaching one piece of hardware.
using Views = std::vector<DevicePtr>;

std::vector<Views> all_hardware(Machine& machine) {
  Views cpu = Machine::cpus();
  cpu.insert(cpu.begin(), machine.open("cpu"));
  std::vector<Views> all = machine.hardware();
  all.insert(all.begin(), cpu);
  return all;
}

void print_line(const Json& line) { print(one_line(line) + "\n"); }

Json line_for(const char* type, const DeviceInfo& info) {
  Json line{{"type", type}};
  line.update(Json::parse(to_json(info)));
  return line;
}

void print_json(Machine& machine, const Catalogue& catalogue) {
  for (const Views& views : all_hardware(machine)) {
    Json line = line_for("device", views.front()->info());
    for (const auto& view : views) {
      const std::string& id = view->info().id;
      line["ids"].push_back(id);
      for (const auto& scheme : schemes()) {
        line["kernels"][id][scheme.name] = view->kernel_names(scheme);
      }
    }
    const Card* card = catalogue.match(views.front()->info());
    line["card"] = card != nullptr ? Json(card->id) : Json();
    print_line(line);
  }
  for (const Backend& backend : machine.backends()) {
    print_line({{"type", "backend"},
                {"api", backend.api},
                {"state", backend.state},
                {"detail", backend.detail},
                {"remedy", backend.remedy}});
  }
  for (const auto& card : catalogue.cards()) print_line(line_for("model", model_info(card)));
}

// Neighbouring schemes that have the same kernels share a line.
std::vector<std::string> kernel_lines(const Device& device) {
  std::vector<std::string> lines;
  std::vector<std::string> names;
  const std::vector<Scheme>& all = schemes();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::vector<std::string> kernels = device.kernel_names(all[i]);
    names.push_back(all[i].name);
    if (i + 1 < all.size() && device.kernel_names(all[i + 1]) == kernels) continue;
    lines.push_back(fmt::format("{} kernels: {}", join(std::exchange(names, {})), join(kernels)));
  }
  return lines;
}

void add_hardware(const Views& views, const Catalogue& catalogue, Table& table) {
  const DeviceInfo& info = views.front()->info();
  const bool is_gpu = info.kind == DeviceKind::gpu;
  std::vector<std::string> facts{
      is_gpu ? "GPU" : "CPU", format_size(info.memory_bytes),
      fmt::format("{} {}", info.compute_units, is_gpu ? "compute units" : "cores")};
  if (!info.pci_address.empty()) facts.push_back("PCI " + info.pci_address);
  if (const Card* card = catalogue.match(info)) facts.push_back("rated as " + card->id);
  table.rows.push_back({fmt::format("{} ({})", info.name, join(facts))});

  for (const auto& view : views) {
    const DeviceInfo& own = view->info();
    if (own.id == "cpu") {
      table.rows.push_back(
          {"  " + own.id, "the fastest of these: cpu:" + cpu::best_instruction_set().name});
      continue;
    }
    std::string label = own.id;
    for (const std::string& line : kernel_lines(*view))
      table.rows.push_back({"  " + std::exchange(label, ""), line});
    if (own.api != "native") table.rows.push_back({"", "driver: " + own.driver});
  }
}

void print_text(Machine& machine, const Catalogue& catalogue) {
  Table table{.alignment = "lw"};
  for (const Views& views : all_hardware(machine)) add_hardware(views, catalogue, table);
  table.rows.insert(table.rows.end(), {{""}, {"GPU APIs"}});
  for (const Backend& backend : machine.backends()) {
    table.rows.push_back({"  " + backend.api,
                          backend.state + (backend.detail.empty() ? "" : ": " + backend.detail)});
    if (!backend.remedy.empty()) table.rows.push_back({"", "remedy: " + backend.remedy});
  }
  table.rows.insert(
      table.rows.end(),
      {{""},
       {"Models: a ceiling from a card's listed figures, with no hardware and no measurement"}});
  for (const auto& card : catalogue.cards()) {
    const DeviceInfo info = model_info(card);
    table.rows.push_back(
        {"  " + info.id, fmt::format("{} ({}, {} GB/s)", card.name, format_size(info.memory_bytes),
                                     format_number(card.bytes_per_second / 1e9))});
  }
  show({table});
}

int devices(const Arguments& arguments) {
  if (const auto folder = arguments.text("--write-kernels")) {
    write_kernels(*folder);
    return exit_done;
  }
  Catalogue catalogue;
  for (const auto& path : arguments.all("--cards")) catalogue.add_file(path);
  Machine machine;
  (arguments.has("--json") ? print_json : print_text)(machine, catalogue);
  return exit_done;
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "List the devices, their kernels, and what keeps a GPU API from working",
          .flags = {{"--json", "", "print JSON Lines"},
                    {"--write-kernels", "DIR",
                     "write the GPU kernels' text there, in place of the list"},
                    {"--cards", "FILE", "add the cards of a JSON file to the models", true}},
          .examples = {"devices", "devices --json --cards my-cards.json",
                       "devices --write-kernels my-kernels"},
          .run = devices};
}

}  // namespace gpubench
