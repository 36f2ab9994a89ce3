#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "cli/command.hpp"
#include "cli/grid.hpp"
#include "cli/input_flags.hpp"
#include "cli/parameter_flags.hpp"
#include "cli/record_output.hpp"
#include "cli/terminal.hpp"
#include "commands/report/tradeoff_run.hpp"
#include "commands/tradeoff/curve.hpp"
#include "commands/tradeoff/share.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/files/record_file.hpp"

namespace gpubench {
namespace {

constexpr const char* default_card = "model:h100";

void refuse_any(const Arguments& arguments, const std::vector<std::string>& flags,
                std::string_view why) {
  for (const std::string& flag : flags) {
    if (arguments.has(flag)) throw UsageError(fmt::format("{} {}", flag, why));
  }
}

std::optional<Input> parse_input(const Arguments& arguments) {
  const std::vector<std::string> flags{"--password", "--password-hex", "--salt", "--salt-hex"};
  if (!arguments.has("--execute")) refuse_any(arguments, flags, "needs --execute");
  if (std::ranges::none_of(flags, [&](const auto& flag) { return arguments.has(flag); })) return {};
  refuse_any(arguments, {"--inputs"}, "makes its own inputs, so it takes no password or salt");
  const auto password = bytes_from(arguments, "--password");
  const auto salt = bytes_from(arguments, "--salt");
  if (!password || !salt) throw UsageError("give both --password and --salt, or neither");
  return Input{*password, *salt};
}

std::vector<tradeoff::Subject> parse_subjects(const Arguments& arguments) {
  tradeoff::Subject subject{.graph = arguments.text("--graph").value_or(""),
                            .execute = arguments.has("--execute"),
                            .input = parse_input(arguments)};
  if (arguments.has("--graph")) {
    if (std::ranges::count(tradeoff::named_graphs(), subject.graph) == 0) {
      throw UsageError("--graph", subject.graph,
                       "must be one of " + join(tradeoff::named_graphs()));
    }
    refuse_any(arguments, {"--against", "--cards", "--device-memory"},
               "needs a whole hash, not --graph");
  }
  if (arguments.has("--graph") && tradeoff::find_derived_graph(subject.graph).second == nullptr) {
    for (const Flag& flag : parameter_flags(Offer::whole_hashes)) {
      refuse_any(arguments, {flag.name}, "does not apply to this graph; give --nodes");
    }
    subject.nodes = arguments.count("--nodes", 4, tradeoff::max_graph_steps)
                        .value_or(tradeoff::usual_nodes(subject.graph));
    tradeoff::check_nodes(subject.graph, subject.nodes);
    return {subject};
  }
  refuse_any(arguments, {"--nodes"}, "is for a --graph with no hash; give --mcost or --memory");
  Sweep sweep = parse_sweep(arguments);
  // A preset may hold a scheme that nobody asked for by name.
  const auto has_memory = [](const ParamsPtr& params) {
    return params->costly_bytes().has_value();
  };
  if (!arguments.has("--scheme") && std::ranges::any_of(sweep.points, has_memory) &&
      std::erase_if(sweep.points, std::not_fn(has_memory)) != 0) {
    sweep.notes.emplace_back("the settings with no memory cost are left out");
  }
  for (const auto& note : sweep.notes) say("note", note);
  std::vector<tradeoff::Subject> subjects(sweep.points.size(), subject);
  for (std::size_t i = 0; i < subjects.size(); ++i) subjects[i].params = sweep.points[i];
  return subjects;
}

std::vector<tradeoff::Target> parse_targets(const Arguments& arguments) {
  Catalogue catalogue;
  for (const auto& path : arguments.all("--cards")) catalogue.add_file(path);
  const auto cap = arguments.text("--device-memory");
  std::vector<std::string> ids = arguments.all("--against");
  if (ids.empty()) ids.emplace_back(default_card);

  Machine machine;
  std::vector<tradeoff::Target> targets;
  for (const std::string& id : ids) {
    if (std::ranges::count(targets, id, &tradeoff::Target::id) != 0) continue;
    tradeoff::Target target{id, {}, {}, cap ? parse_size("--device-memory", *cap) : unlimited};
    if (id.starts_with(model_prefix)) {
      target.card = catalogue.find(id.substr(model_prefix.size()));
    } else {
      const auto refuse = [&] {
        return UsageError("--against", id, "must be model:CARD, or a GPU whose speeds are known");
      };
      if (is_foreign_id(id)) throw refuse();
      const DevicePtr device = machine.open(id);
      if (device->info().kind == DeviceKind::gpu) target.probes = device->probe();
      const auto card = card_of(device->info(), catalogue, target.probes);
      if (!card) throw refuse();
      target.card = *card;
      target.card.name = device->info().name;
    }
    targets.push_back(target);
  }
  return targets;
}

int find_tradeoffs(const Arguments& arguments) {
  const std::optional<std::string> keep = arguments.text("--keep");
  const std::vector<double> given = keep ? tradeoff::parse_shares(*keep) : std::vector<double>{};
  TradeoffOptions options;
  options.seed = arguments.count("--seed", 0, unlimited).value_or(options.seed);
  options.inputs = arguments.count("--inputs", 1, 100).value_or(options.inputs);
  options.max_work = arguments.count("--max-work", 1, tradeoff::most_steps).value_or(0);
  options.strategy = arguments.text("--strategy").value_or("");
  const std::vector<tradeoff::Subject> subjects = parse_subjects(arguments);
  for (const tradeoff::Subject& subject : subjects) tradeoff::check(subject, options);
  const std::vector<tradeoff::Target> targets = parse_targets(arguments);
  const std::unique_ptr<RecordFile> file = open_records(arguments.text("--output"));

  const bool json = arguments.has("--json");
  bool failed = false;
  Progress progress;
  for (const tradeoff::Subject& subject : subjects) {
    const std::string name = subject.params ? subject.params->scheme().name : subject.graph;
    const std::vector<TradeoffRecord> records = tradeoff::curve(
        subject, options, targets, keep ? given : tradeoff::parse_shares(usual_shares(subject)),
        [&](double share) { progress.show(name + ": keeping " + tradeoff::format_share(share)); });
    for (const TradeoffRecord& record : records) {
      const std::string line = to_json(record);
      if (file) file->append(line);
      if (json) print(line + "\n");
      if (record.status == Status::ok || record.status == Status::infeasible) continue;
      say(name_of(record.status), record.reason);
      failed = true;
    }
    if (json) continue;
    show(report::tradeoff_run_blocks(records));
    print("\n");
  }
  if (!json)
    show(
        {Paragraph{std::string("Penalties are multiples of the honest hash. ") + tradeoff_caveat}});
  return failed ? exit_failed : exit_done;
}

}  // namespace

Command tradeoff_command() {
  std::vector<Flag> flags = parameter_flags(Offer::whole_hashes);
  flags.insert(
      flags.end(),
      {{"--keep", "SHARES",
        "of the memory, as 3/4, 0.5 or 25% (default: a few that show the scheme's curve)"},
       {"--execute", "", "really compute the hash in that memory: lyra2 or scrypt"},
       {"--password", "TEXT", "for --execute (default: inputs made from the seed)"},
       {"--password-hex", "HEX", "the same, as bytes"},
       {"--salt", "TEXT", "goes with --password"},
       {"--salt-hex", "HEX", "the same, as bytes"},
       {"--graph", "NAME", "pebble a fixed graph: " + join(tradeoff::named_graphs())},
       {"--nodes", "N", "of that graph (default: as published)"},
       {"--strategy", "NAME", "only one of " + join(tradeoff::strategy_names())},
       {"--against", "ID",
        fmt::format("a card on which it may pay; may be repeated (default {})", default_card),
        true},
       {"--device-memory", "SIZE", "the most of that card's memory that an attacker may use"},
       {"--cards", "FILE", "add the cards of a JSON file to the catalogue", true},
       {"--inputs", "N", "to average over (default 3)"},
       {"--max-work", "STEPS", "after which one run is given up (default: a few seconds' worth)"},
       {"--seed", "N", "of the inputs (default 1)"},
       {"--output", "FILE", "append the records as JSON Lines", false, "-o"},
       {"--json", "", "print the records as JSON Lines, in place of the table"}});
  return {.name = "tradeoff",
          .summary = "Find what known attacks pay for using less memory, and whether that pays",
          .flags = flags,
          .examples =
              {"tradeoff --memory 3MiB --keep 15/16,7/8",
               "tradeoff --scheme scrypt,argon2id --memory 16MiB --keep 1/2,1/4 -o tradeoffs.jsonl",
               "tradeoff --mcost 128 --keep 7/8 --execute --password secret --salt pepper",
               "tradeoff --scheme argon2d --memory 256MiB --keep 1/2 --against model:rtx4090",
               "tradeoff --graph catena-3 --nodes 1024 --keep 1/8"},
          .run = find_tradeoffs};
}

}  // namespace gpubench
