#include <fmt/core.h>

#include <utility>

#include "commands/kernel_files.hpp"
#include "commands/options.hpp"
#include "core/foreign.hpp"
#include "cpu/device.hpp"
#include "measure/records/files/json.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

using Views = std::vector<DevicePtr>;

Json line_for(const char* type, const DeviceInfo& info) {
  Json line{{"type", type}};
  line.update(json_of(info));
  return line;
}

Json hardware_line(const Views& views, const Card* card) {
  Json line = line_for("device", views.front()->info());
  for (const auto& view : views) {
    const std::string& id = view->info().id;
    line["ids"].push_back(id);
    for (const auto& scheme : schemes())
      line["kernels"][id][scheme.name] = view->kernel_names(scheme);
  }
  line["card"] = card != nullptr ? Json(card->id) : Json();
  return line;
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

void add_hardware(const Views& views, const Card* card, Table& table) {
  const DeviceInfo& info = views.front()->info();
  const bool is_gpu = info.kind == DeviceKind::gpu;
  std::vector<std::string> facts{
      is_gpu ? "GPU" : "CPU", format_size(info.memory_bytes),
      fmt::format("{} {}", info.compute_units, is_gpu ? "compute units" : "cores")};
  if (!info.pci_address.empty()) facts.push_back("PCI " + info.pci_address);
  if (card != nullptr) facts.push_back("rated as " + card->id);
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
    if (!is_native(own)) table.rows.push_back({"", "driver: " + own.driver});
  }
}

}  // namespace

DevicesResult devices(Session& session, const DevicesRequest& request) {
  if (!request.write_kernels.empty()) {
    write_kernels(session, request.write_kernels);
    return {};
  }
  const Catalogue& catalogue = session.environment.catalogue;
  DevicesResult result{{}, session.machine.hardware(), session.machine.backends()};
  Views cpu = Machine::cpus();
  cpu.insert(cpu.begin(), session.machine.open("cpu"));
  result.hardware.insert(result.hardware.begin(), cpu);

  Table table{.alignment = "lw"};
  for (const Views& views : result.hardware) {
    const Card* card = catalogue.match(views.front()->info());
    session.publish(hardware_line(views, card));
    add_hardware(views, card, table);
  }
  table.rows.insert(table.rows.end(), {{""}, {"GPU APIs"}});
  for (const auto& [api, state, detail, remedy, found] : result.backends) {
    session.publish({{"type", "backend"},
                     {"api", api},
                     {"state", state},
                     {"detail", detail},
                     {"remedy", remedy}});
    table.rows.push_back({"  " + api, state + (detail.empty() ? "" : ": " + detail)});
    if (!remedy.empty()) table.rows.push_back({"", "remedy: " + remedy});
  }
  table.rows.insert(
      table.rows.end(),
      {{""},
       {"Models: a ceiling from a card's listed figures, with no hardware and no measurement"}});
  for (const Card& card : catalogue.cards()) {
    const DeviceInfo info = model_info(card);
    session.publish(line_for("model", info));
    table.rows.push_back(
        {"  " + info.id, fmt::format("{} ({}, {} GB/s)", card.name, format_size(info.memory_bytes),
                                     format_number(card.bytes_per_second / 1e9))});
  }
  session.show({table});
  return result;
}

Command devices_command(Session& session) {
  Command command{
      "devices",
      "List the devices, their kernels, and what keeps a GPU API from working",
      {"devices", "devices --json --cards my-cards.json", "devices --write-kernels my-kernels"}};
  command.add("write_kernels", "DIR", "write the GPU kernels' text there, in place of the list",
              command.calls(devices, session).write_kernels);
  command.add_cards(session);
  return command;
}

}  // namespace gpubench::commands
