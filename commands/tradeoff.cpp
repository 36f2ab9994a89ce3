#include <fmt/core.h>

#include "commands/options.hpp"
#include "commands/report/leaks.hpp"
#include "commands/report/tradeoffs.hpp"
#include "commands/tradeoff/curve.hpp"
#include "commands/tradeoff/graphs.hpp"
#include "commands/tradeoff/leak.hpp"
#include "commands/tradeoff/search.hpp"
#include "commands/tradeoff/share.hpp"
#include "core/foreign.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

void refuse_if(bool is_given, const std::string& key, const std::string& why) {
  if (is_given) throw UsageError(keyed(key) + " " + why);
}

std::optional<Input> own_input(const TradeoffRequest& request) {
  if (!request.password && !request.salt) return {};
  refuse_if(!request.execute, request.password ? "password" : "salt", "needs " + keyed("execute"));
  refuse_if(request.inputs != 0, "inputs", "makes its own inputs, so it takes no password or salt");
  if (!request.password || !request.salt)
    throw UsageError(
        fmt::format("give both {} and {}, or neither", keyed("password"), keyed("salt")));
  return Input{*request.password, *request.salt};
}

std::vector<tradeoff::Subject> subjects_of(const Session& session, const TradeoffRequest& request) {
  const std::string& graph = request.graph;
  tradeoff::Subject subject{
      .graph = graph, .execute = request.execute, .input = own_input(request)};
  if (!graph.empty() && std::ranges::count(tradeoff::named_graphs(), graph) == 0)
    throw UsageError(keyed("graph"), graph, "must be one of " + join(tradeoff::named_graphs()));
  if (!graph.empty() && tradeoff::find_derived_graph(graph).second == nullptr) {
    const std::string key = request.parameters.any_key();
    refuse_if(!key.empty(), key, "does not apply to this graph; give " + keyed("nodes"));
    subject.nodes = request.nodes != 0 ? request.nodes : tradeoff::usual_nodes(graph);
    tradeoff::check_nodes(graph, subject.nodes);
    return {subject};
  }
  refuse_if(request.nodes != 0, "nodes",
            fmt::format("is for a {} with no hash; give {} or {}", keyed("graph"), keyed("mcost"),
                        keyed("memory")));
  Sweep sweep = sweep_of(request.parameters);
  // A preset may hold a scheme that nobody asked for by name.
  const auto has_memory = [](const ParamsPtr& params) {
    return params->costly_bytes().has_value();
  };
  if (request.parameters.schemes.empty() && std::ranges::any_of(sweep.points, has_memory) &&
      std::erase_if(sweep.points, std::not_fn(has_memory)) != 0) {
    sweep.notes.emplace_back("the settings with no memory cost are left out");
  }
  session.note(sweep.notes);
  std::vector<tradeoff::Subject> subjects;
  for (const ParamsPtr& params : sweep.points) subjects.emplace_back(subject).params = params;
  return subjects;
}

std::vector<tradeoff::Target> targets_of(Session& session, const TradeoffRequest& request) {
  std::vector<tradeoff::Target> targets;
  for (const std::string& id : request.against.empty() ? Names{usual_card} : request.against) {
    if (std::ranges::count(targets, id, &tradeoff::Target::id) != 0) continue;
    ChosenDevice chosen = is_foreign_id(id) ? ChosenDevice{} : session.open_attacker(id);
    std::optional<Probes> probes;
    if (chosen.device && chosen.info.kind == DeviceKind::gpu) {
      probes = chosen.device->probe();
      chosen.card = card_of(chosen.info, session.environment.catalogue, probes);
    }
    if (!chosen.card)
      throw UsageError(keyed("against"), id, "must be model:CARD, or a GPU whose speeds are known");
    chosen.card->name = chosen.info.name;
    targets.push_back({id, *chosen.card, probes, request.device_memory});
  }
  return targets;
}

// A leak is a question about the schemes, so with no more than a size it is asked of all that can
// leak.
TradeoffRequest with_usual_leaks(TradeoffRequest request) {
  Grid& grid = request.parameters;
  if (request.leak.empty() || !grid.presets.empty() || !grid.like.empty()) return request;
  const auto has = [&](const char* key) {
    return std::ranges::count(grid.axes, key, &Grid::Axis::key) != 0;
  };
  if (!has("memory") && !has("mcost")) grid.axes.push_back({"memory", {"16MiB"}});
  if (!grid.schemes.empty() || grid.axes.size() > 1 || has("mcost")) return request;
  for (const Scheme& scheme : schemes()) {
    if (scheme.has("mcost")) grid.schemes.push_back(scheme.name);
  }
  return request;
}

std::string parse_leak(std::string_view subject, const std::string& text) {
  if (text == LeakRecord::addresses || text == LeakRecord::memory) return text;
  throw UsageError(subject, text, "must be addresses or memory");
}

}  // namespace

TradeoffResult tradeoff(Session& session, const TradeoffRequest& request) {
  TradeoffOptions options = request.options;
  if (request.inputs != 0) options.inputs = request.inputs;
  const std::vector<tradeoff::Subject> subjects = subjects_of(session, with_usual_leaks(request));
  for (const tradeoff::Subject& subject : subjects) tradeoff::check(subject, options);
  const std::vector<tradeoff::Target> targets = targets_of(session, request);
  const std::unique_ptr<RecordFile> file = session.open_records(request.output);

  const auto publish = [&](const std::string& line) {
    if (file) file->append(line);
    if (session.listener.data) session.listener.data(line + "\n");
  };

  TradeoffResult result;
  for (const tradeoff::Subject& subject : subjects) {
    const std::string name = subject.params ? subject.params->scheme().name : subject.graph;
    if (!request.leak.empty()) {
      publish(to_json(result.leaks.emplace_back(
          tradeoff::price_leak(subject.params, parse_leak(keyed("leak"), request.leak), options,
                               targets, [&] { session.progress("tracing " + name); }))));
      continue;
    }
    const std::vector<TradeoffRecord> records = tradeoff::curve(
        subject, options, targets,
        request.shares.empty() ? tradeoff::parse_shares(usual_shares(subject)) : request.shares,
        [&](double share) {
          session.progress(name + ": keeping " + tradeoff::format_share(share));
        });
    for (const TradeoffRecord& record : records) {
      publish(to_json(result.records.emplace_back(record)));
      if (record.status == Status::ok || record.status == Status::infeasible) continue;
      session.note({record.reason}, name_of(record.status));
      result.passed = false;
    }
  }
  session.show(request.leak.empty() ? report::tradeoff_run_blocks(result.records)
                                    : report::leak_blocks(result.leaks));
  return result;
}

Command tradeoff_command(Session& session) {
  Command command{
      "tradeoff",
      "Find what known attacks pay for using less memory, or gain from a side channel",
      {"tradeoff --memory 3MiB --keep 15/16,7/8",
       "tradeoff --scheme scrypt,argon2id --memory 16MiB --keep 1/2,1/4 -o tradeoffs.jsonl",
       "tradeoff --mcost 128 --keep 7/8 --execute --password secret --salt pepper",
       "tradeoff --scheme argon2d --memory 256MiB --keep 1/2 --against model:rtx4090",
       "tradeoff --leak addresses --memory 64MiB",
       "tradeoff --graph catena-3 --nodes 1024 --keep 1/8"}};
  TradeoffRequest& request = command.calls(tradeoff, session);
  command.add_parameters(request.parameters, Command::Offer::sweep);
  command.add(
      "keep", "SHARES",
      "of the memory, as 3/4, 0.5 or 25% (default: a few that show the scheme's curve)",
      request.shares, [](const auto&, auto& text) { return tradeoff::parse_shares(text); },
      Takes::list);
  command.add("leak", "WHAT", "price a side channel in place of less memory: addresses or memory",
              request.leak, parse_leak);
  command.add("execute", "really compute the hash in that memory: lyra2 or scrypt",
              request.execute);
  command.add_bytes("password", "for --execute (default: inputs made from the seed)",
                    request.password);
  command.add_bytes("salt", "goes with --password", request.salt);
  command.add("graph", "NAME", "pebble a fixed graph: " + join(tradeoff::named_graphs()),
              request.graph);
  command.add_count("nodes", "of that graph (default: as published)", request.nodes, 4,
                    tradeoff::max_graph_steps);
  command.add("strategy", "NAME", "only one of " + join(tradeoff::strategy_names()),
              request.options.strategy);
  command.add("against", "ID", "a card on which it may pay (default model:h100)", request.against);
  command.add("device_memory", "SIZE", "the most of that card's memory that an attacker may use",
              request.device_memory, parse_size);
  command.add_cards(session);
  command.add_count("inputs", "to average over (default 3)", request.inputs, 1, 100);
  command.add_count("max_work",
                    "steps after which one run is given up (default: a few seconds' worth)",
                    request.options.max_work, 1, tradeoff::most_steps);
  command.add_count("seed", "of the inputs (default 1)", request.options.seed, 0, unlimited);
  command.add("output", "FILE", "append the records as JSON Lines", request.output);
  command.check_keys = [](const Arguments& given) {
    for (const char* key : {"keep", "execute", "graph", "nodes", "strategy", "max_work"})
      refuse_if(given.contains("leak") && given.contains(key), key,
                "does not go with " + keyed("leak"));
    for (const char* key : {"against", "cards", "device_memory"})
      refuse_if(given.contains("graph") && given.contains(key), key,
                "needs a whole hash, not " + keyed("graph"));
  };
  return command;
}

}  // namespace gpubench::commands
