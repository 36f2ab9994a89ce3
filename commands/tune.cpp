#include <fmt/core.h>

#include <cmath>

#include "commands/advice/front.hpp"
#include "commands/advice/server.hpp"
#include "commands/options.hpp"
#include "commands/report/run.hpp"
#include "commands/stacks.hpp"
#include "commands/tune_question.hpp"
#include "core/foreign.hpp"
#include "cpu/engine.hpp"
#include "cuda/backend.hpp"
#include "measure/records/files/json.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

DevicePtr open_defender(Machine& machine, const std::string& id) {
  DevicePtr device = id.starts_with(model_prefix) ? nullptr : machine.open(id);
  if (device && can_defend(device->info())) return device;
  throw UsageError(
      keyed("device"), id,
      "only cpu, cpu:SET, lib:, worker:, phs: and cmd: can be the defender; name a GPU with " +
          keyed("against"));
}

// The reference is too slow for every login, so our own code is checked on another instruction set,
// unless a library does the work on all of them.
DevicePtr quick_checker_for(const DeviceInfo& defender, const Scheme& scheme) {
  if (is_foreign(defender) || scheme.engine->library != nullptr)
    return Machine::checker_for(defender, scheme);
  std::vector<DevicePtr> cpus = Machine::cpus();
  std::erase_if(cpus, [&](const DevicePtr& cpu) { return cpu->info().driver == defender.driver; });
  return cpus.back();
}

std::string usual_attacker(Session& session) {
  for (const auto& views : session.machine.hardware()) {
    if (views.front()->info().kind == DeviceKind::gpu) return views.front()->info().id;
  }
  session.note(
      {fmt::format("no GPU was found, so the attacker is {}, a computed ceiling", usual_card)});
  return usual_card;
}

advice::Attacker attacker_of(Session& session, const std::string& id) {
  const ChosenDevice chosen = session.open_attacker(id.empty() ? usual_attacker(session) : id);
  const Catalogue& catalogue = session.environment.catalogue;
  if (chosen.card) return {*chosen.card, catalogue};
  const std::string& address = chosen.info.pci_address;
  return {chosen.device, Machine::checker_for(chosen.info, schemes().front()), catalogue,
          address.empty() ? nullptr : cuda::open_power_meter(address)};
}

// All but the choices are run too briefly for their warnings to be news.
void tell_doubts(const Session& session, std::vector<Record> records) {
  std::erase_if(records, [](const Record& record) {
    return record.advice && (record.advice->rank > 1 || !record.advice->kind.empty());
  });
  session.note(report::warnings_of(records), "warning");
  std::set<std::string> said;
  for (const Record& record : records) {
    for (const std::string& note : record.notes) {
      if (said.insert(note).second)
        session.note({printable(report::place_of(record) + ": " + note)});
    }
  }
}

// The advice does not need a library that is missing here, but a wrong hash is always a failure.
bool spoils_advice(const Record& record) {
  const bool is_library = record.advice && record.advice->kind == Advice::library;
  return record.failed() && (!is_library || record.status == Status::mismatch);
}

std::vector<advice::Answer> answers_in(std::span<const Record> records,
                                       const std::string& against) {
  std::vector<advice::Answer> answers = advice::gather_front(records, against);
  if (answers.empty()) answers.push_back(advice::gather(records, against));
  return answers;
}

TuneResult judged(std::vector<Record> records, std::vector<advice::Answer> answers) {
  TuneResult result{
      {std::ranges::none_of(records, spoils_advice)}, std::move(records), std::move(answers)};
  for (const advice::Answer& answer : result.answers) {
    result.passed = result.passed && !answer.choices.empty() && answer.missing == 0;
    result.verdicts.push_back(report::verdict(answer));
  }
  return result;
}

std::string json_lines(const TuneResult& result) {
  Names lines;
  for (const Record& record : result.records) {
    Json json = json_of(record);
    for (std::size_t at = 0; record.advice && at < result.answers.size(); ++at) {
      if (record.advice->budget.latency_seconds != result.answers[at].budget.latency_seconds)
        continue;
      const auto& [outcome, names, text] = result.verdicts[at];
      json["verdict"] = {{"outcome", outcome}, {"schemes", names}, {"text", text}};
    }
    lines.push_back(one_line(json));
  }
  return join(lines, "\n");
}

void tell_in_notes(const Session& session, const advice::Answer& answer,
                   const report::Verdict& verdict) {
  for (const advice::AdvisedSet& entry : answer.refusals) {
    if (!entry.defender.failed()) session.note({report::explain_refusal(entry)});
  }
  for (const advice::AdvisedSet& entry : answer.libraries) {
    if (!entry.fits()) session.note({report::explain_library(answer, entry)});
  }
  for (const advice::AdvisedSet& entry : answer.choices) {
    if (!entry.advice.stood_in_for.empty()) session.note({report::explain_stand_in(entry)});
  }
  if (answer.current) session.note({report::explain_current(answer)});
  session.note({verdict.text}, "verdict");
}

// `all` has the attackers' records too.
void publish_answer(const Session& session, const TuneResult& result, const Results& all,
                    const Rents& rents) {
  for (const Record& record : result.records) {
    if (spoils_advice(record)) session.tell_failure(record);
  }
  tell_doubts(session, result.records);
  if (session.listener.data) session.listener.data(json_lines(result) + "\n");
  if (session.listener.page) {
    return session.show(result.answers.size() > 1
                            ? report::front_blocks(all)
                            : report::answer_blocks(result.answers.front(), rents));
  }
  for (std::size_t at = 0; at < result.answers.size(); ++at)
    tell_in_notes(session, result.answers[at], result.verdicts[at]);
}

TuneResult retell(const Session& session, const TuneRequest& request, const Rents& rents) {
  Results results = read_results(request.from);
  const std::vector<advice::Answer> answers = answers_in(results.records, request.against);
  session.note(results.warnings, "warning");
  std::vector<Record> records;
  for (const advice::Answer& answer : answers) {
    for (const auto* sets : {&answer.choices, &answer.runners_up, &answer.refusals,
                             &answer.compared, &answer.withdrawn, &answer.libraries}) {
      for (const advice::AdvisedSet& entry : *sets)
        records.emplace_back(entry.defender).advice = std::make_shared<Advice>(entry.advice);
    }
    if (answer.current) records.push_back(answer.current->defender);
  }
  if (!request.against.empty()) report::keep_only({{"device", {request.against}}}, results);
  TuneResult result = judged(records, answers);
  publish_answer(session, result, results, rents);
  return result;
}

std::vector<double> parse_latencies(const std::string& text) {
  constexpr std::size_t most_budgets = 100;
  std::set<double> latencies;
  for (const std::string& value : expand("latency", text)) {
    const double seconds = parse_seconds(keyed("latency"), value);
    if (seconds < 1e-6 || seconds > advice::longest_login_seconds)
      throw UsageError(keyed("latency"), text, "must be from 1us to 1min");
    latencies.insert(seconds);
  }
  if (latencies.size() > most_budgets)
    throw UsageError(keyed("latency"), text, "give at most 100 budgets");
  return {latencies.begin(), latencies.end()};
}

}  // namespace

TuneResult tune(Session& session, const TuneRequest& request) {
  const Rents rents = session.rents(request.prices);
  if (!request.from.empty()) return retell(session, request, rents);
  std::optional<Stack> stack;
  if (!request.budget.stack.empty()) stack.emplace(request.budget.stack);
  const DevicePtr defender =
      open_defender(session.machine, request.device.empty() ? "cpu" : request.device);
  Names notes;
  const advice::Question question = question_of(request, defender->info(), stack, rents, notes);
  const advice::TestHost test_host{
      .defender = defender,
      .leads_with_libraries = request.device.empty(),
      .checker_for = quick_checker_for,
      .open_library = [&](const std::string& id) { return session.machine.open(id); },
      .environment = session.environment,
      .visible_cores = host::visible_cores(),
      .has_whole_core = host::core_share() >= 1,
      .seed = request.seed,
      .patience_seconds = request.patience_seconds};
  advice::Attacker attacker = attacker_of(session, request.against);
  const std::unique_ptr<RecordFile> file = session.open_records(request.output);
  session.note(notes);

  const auto on_overrun = [&](double seconds) {
    session.note({fmt::format("this needs about {:.0f} s, which is more than {}",
                              std::ceil(seconds), keyed("max_time"))});
  };
  Results all{.records = request.latencies.size() > 1
                             ? advice::advise_front(question, request.latencies, test_host,
                                                    attacker, on_overrun)
                             : advice::advise(question, test_host, attacker, on_overrun)};
  for (Record& record : all.records) {
    if (stack) stack->complete(record);
  }
  TuneResult result = judged(all.records, answers_in(all.records, ""));
  // In one piece, so that a full disk takes none of it. The answer is told even then.
  try {
    if (file) file->append(json_lines(result));
  } catch (const std::runtime_error&) {
    publish_answer(session, result, all, rents);
    throw;
  }
  publish_answer(session, result, all, rents);
  return result;
}

Command tune_command(Session& session) {
  Command command{
      "tune",
      "Find the parameters that fit a login budget and cost an attacker most",
      {"tune --latency 250ms --memory 256MiB --rate 40/s --cores 16 -o server.jsonl",
       "tune --latency 100ms --memory 64MiB --threads 1 --against model:rtx4090",
       "tune --latency 250ms --rate 10/s --cores 500m --min-memory 19MiB --current owasp",
       "tune --latency 250ms --rate 10/s --stack django --current stored.jsonl",
       "tune --latency 25ms..400ms --scheme lyra2,argon2id,scrypt --policy none --device cpu",
       "tune --attacker-below 1000/s",
       "tune --latency 250ms --rate 40/s --like '$argon2id$v=19$m=65536,t=3,p=4$...'",
       "tune --from server.jsonl --from gpu.jsonl"}};
  TuneRequest& request = command.calls(tune, session);
  Budget& budget = request.budget;
  command.add(
      "latency", "TIME",
      "the longest that a login may take, with any wait; a list or a range gives the best at each",
      request.latencies, [](const auto& /*subject*/, auto& text) { return parse_latencies(text); },
      Takes::list);
  command.add("percentile", "P", "of logins that must meet --latency, 50 to 99.99 (default 99)",
              budget.percentile, [](const auto& subject, auto& text) {
                return parse_percent(subject, text, 50, 99.99);
              });
  command.add("memory", "SIZE", "the most that one login may take", budget.memory_bytes,
              parse_size);
  command.add("min_memory", "SIZE", "the least that one login must take", budget.least_memory_bytes,
              parse_size);
  command.add("total_memory", "SIZE", "the most that all logins at once may take",
              budget.total_memory_bytes, parse_size);
  command.add("rate", "RATE", "logins that arrive at random, such as 40/s (default: no queue)",
              budget.logins_per_second, parse_rate);
  command.add("cores", "N",
              "of the server, or a share such as 0.5 or 500m (default: what there is here)",
              request.cores, [](const auto& subject, auto& text) {
                return parse_cores(subject, text, advice::most_cores);
              });
  command.add("attacker_below", "RATE", "find the cheapest parameters whose ceiling is under this",
              budget.attacker_below, parse_rate);
  command.add("policy", "NAME",
              "a preset or a file that gives the least to advise, or none (default owasp)",
              budget.policy);
  command.add(
      "stack", "NAME",
      "advise only what it can express, and print its settings: django, spring, keycloak, php, "
      "node, go, cryptsetup, login.defs or passwd.conf",
      budget.stack);
  command.add("current", "STRING",
              "today's parameters: a stored hash, a preset, or a file that check reads",
              request.current);
  for (Option& option : command.options) option.group = "Budget";
  command.add_parameters(request.parameters, Command::Offer::search);
  command.add("against", "ID",
              "the attacker: a GPU or model:CARD (default: the GPU here, or model:h100)",
              request.against);
  command.add(
      "device", "ID",
      "the defender: cpu, cpu:SET, lib:, worker:, phs: or cmd: (default: the fastest library)",
      request.device);
  command.add("max_time", "TIME",
              "for the whole run (default: about 200 hashes' time a scheme, 20s or more)",
              request.max_seconds, parse_seconds);
  command.add_patience(request.patience_seconds);
  command.add_prices(request.prices);
  command.add_cards(session);
  command.add_count("seed", "of the inputs and of the arrivals (default 1)", request.seed, 0,
                    unlimited);
  command.add("from", "FILE", "give the last answer in these records again", request.from);
  command.add("output", "FILE", "append the records as JSON Lines", request.output);
  command.check_keys = [](const Arguments& given) {
    for (const auto& [key, values] : given) {
      if (!given.contains("from") || key == "from" || key == "against" || key == "gpu_price")
        continue;
      throw UsageError(
          fmt::format("{} does not go with {}, which measures nothing and takes only {} and {}",
                      keyed(key), keyed("from"), keyed("against"), keyed("gpu_price")));
    }
  };
  return command;
}

}  // namespace gpubench::commands
