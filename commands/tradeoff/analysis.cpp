#include "commands/tradeoff/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "commands/tradeoff/requests.hpp"
#include "commands/tradeoff/share.hpp"
#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/in_order.hpp"
#include "core/text.hpp"
#include "measure/checker.hpp"
#include "measure/records/samples.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench::tradeoff {
namespace {

// Unless --max-work is given: a few seconds of simulation, and a minute or two of execution.
constexpr std::uint64_t usual_work = 1U << 25U;
constexpr std::uint64_t least_penalty_cap = 16;
constexpr std::uint64_t most_penalty_cap = 10'000;
constexpr double usual_executed_operations = 3e11;

// A small graph is tuned on several inputs, since each is partly luck.
constexpr double steps_to_tune_on = 1024;
constexpr double most_samples = 4;

constexpr StepIndex most_planned_steps = 1U << 20U;  // some 500 MB of tables

std::optional<double> spread_of(const std::vector<double>& values) {
  if (values.size() < 2) return {};
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / real(values.size() - 1)) / mean;
}

std::vector<double> steps_of(const std::vector<Outcome>& outcomes) {
  std::vector<double> steps(outcomes.size());
  std::ranges::transform(outcomes, steps.begin(),
                         [](const Outcome& each) { return real(each.steps); });
  return steps;
}

double total(const std::vector<Outcome>& outcomes, auto part) {
  double sum = 0;
  for (const Outcome& outcome : outcomes) sum += static_cast<double>(std::invoke(part, outcome));
  return sum;
}

std::uint64_t peak_of(const std::vector<Outcome>& outcomes) {
  return std::ranges::max(outcomes, {}, &Outcome::peak_bytes).peak_bytes;
}

bool all_finished(const std::vector<Outcome>& outcomes) {
  return outcomes.back().ending == Ending::finished;
}

void end_without_figures(TradeoffRecord& record, Status status, std::string reason) {
  record.status = status;
  record.reason = std::move(reason);
  record.penalties.reset();
  record.execution.reset();
  record.payoffs.clear();
}

}  // namespace

Analysis::Analysis(Subject subject, TradeoffOptions options, std::vector<Target> targets,
                   std::stop_token stop)
    : subject_(std::move(subject)),
      options_(std::move(options)),
      targets_(std::move(targets)),
      stop_(std::move(stop)) {
  if (!subject_.graph.empty()) targets_.clear();
  if (!subject_.params) {
    samples_.push_back(named_graph(subject_.graph, subject_.nodes));
    return;
  }
  try {
    trace_inputs();
  } catch (const Infeasible& cause) {
    refusal_ = cause.what();
  }
}

void Analysis::trace_inputs() {
  const Params& params = *subject_.params;
  const DerivedGraph* derived = find_derived_graph(subject_.graph).second;
  const auto extend = derived != nullptr ? derived->extend : nullptr;
  const bool fixed = (derived != nullptr && extend == nullptr) || params.cost().chain_reads == 0;
  const auto samples = static_cast<std::uint64_t>(
      fixed ? 1 : std::clamp(steps_to_tune_on / params.graph_steps(), 1.0, most_samples));
  const std::uint64_t inputs = fixed ? 0 : subject_.input ? 1 : options_.inputs;
  check_traceable(params, samples + inputs);
  if (extend != nullptr) {
    const Graph setup = trace(params, {}, stop_).graphs.back().fixed_part();
    const auto graph = [&](std::uint64_t i) { return extend(setup, options_.seed + i); };
    for (std::uint64_t i = 0; i < samples; ++i) samples_.push_back(graph(max_u32 - i));
    for (std::uint64_t i = 0; i < inputs; ++i) traces_.push_back({{}, {graph(i)}});
    return;
  }

  for (std::uint64_t i = 0; i < samples; ++i) {
    Graph graph =
        std::move(trace(params, make_input(options_.seed, max_u32 - i), stop_).graphs.back());
    samples_.push_back(fixed ? graph.fixed_part() : std::move(graph));
  }
  for (std::uint64_t i = 0; i < inputs; ++i) {
    inputs_.push_back(subject_.input.value_or(make_input(options_.seed, i)));
    traces_.push_back(trace(params, inputs_.back(), stop_));
  }
}

Finding Analysis::find(double keep, bool plans) const {
  Finding finding{{.params = subject_.params,
                   .graph = subject_.graph,
                   .nodes = samples_.empty() ? 0 : samples_.front().size(),
                   .keep = keep,
                   .options = options_,
                   .provenance = here_and_now()}};
  TradeoffRecord& record = finding.record;
  if (!refusal_.empty()) {
    end_without_figures(record, Status::infeasible, refusal_);
  } else if (subject_.graph == random_requests) {
    request(record);
  } else {
    attack(finding, plans);
  }
  return finding;
}

void Analysis::attack(Finding& finding, bool plans) const {
  TradeoffRecord& record = finding.record;
  const Graph& graph = samples_.front();
  // The honest hash's running state is no part of its nominal memory, but it is of an attack's.
  const auto bytes = static_cast<std::uint64_t>(record.keep * real(memory_bytes()) * (1 + 1e-14));
  const Limits limits{record.keep == 1 ? graph.honest_bytes() : bytes,
                      record.keep == 1 ? graph.size() : work_cap(), stop_};
  if (record.keep < 1 && bytes < graph.working_bytes()) {
    record.least_keep = std::min(1.0, real(graph.working_bytes()) / real(memory_bytes()));
    end_without_figures(record, Status::infeasible,
                        fmt::format("too small for what one step works on; the least share is {}",
                                    format_share(*record.least_keep)));
    return;
  }

  std::optional<Choice> planned;
  std::vector<Outcome> planned_outcomes;
  if (plans && record.keep < 1 && may_try_least_harm(subject_, options_) &&
      graph.size() <= most_planned_steps) {
    const Policy policy{graph.size(),
                        subject_.params->scheme().attacks->algebras(*subject_.params)};
    planned_outcomes = simulate_all(policy, limits);
    planned = {least_harm, policy, planned_outcomes.back().ending,
               std::max(1.0, mean_of(steps_of(planned_outcomes)))};
    finding.planning = planned_outcomes.back().planning;
  }
  const std::vector<Choice> choices =
      search(samples_, limits, options_.strategy, options_.max_work != 0, planned);
  if (choices.empty()) {
    return end_without_figures(record, Status::infeasible,
                               options_.strategy == greedy
                                   ? "greedy needs fixed addresses, and at most 131,072 steps"
                               : options_.strategy == least_harm
                                   ? "least-harm plans at most 1,048,576 steps"
                                   : "too small for the rows that this strategy keeps from setup");
  }
  const Choice& best = choices.front();
  Penalties& penalties = record.penalties.emplace();
  penalties.honest_steps = graph.size();
  penalties.strategy = best.strategy;
  for (const Choice& choice : choices) {
    penalties.tried.push_back({choice.strategy, std::max(1.0, choice.steps / graph.size()),
                               choice.ending != Ending::finished});
  }

  std::vector<Outcome> outcomes{{best.ending, static_cast<std::uint64_t>(best.steps)}};
  if (best.policy.algebras) {
    outcomes = planned_outcomes;
  } else if (best.ending == Ending::finished) {
    outcomes = simulate_all(best.policy, limits);
  }
  const std::vector<double> steps = steps_of(outcomes);
  penalties.inputs = steps.size();
  penalties.steps = std::max(mean_of(steps), penalties.honest_steps);
  penalties.computation = penalties.steps / penalties.honest_steps;
  penalties.more_than = !all_finished(outcomes);

  if (penalties.more_than) {
    const Outcome& stopped = outcomes.back();
    record.reason = fmt::format(
        "{} {}{}{}", best.strategy,
        stopped.ending == Ending::out_of_room ? "ran out of room for its recomputations"
                                              : "reached the cap on work, which --max-work raises,",
        stopped.reached == 0 ? " while it was tuned"
                             : fmt::format(" {}% of the way through the hash",
                                           100 * std::uint64_t{stopped.reached} / graph.size()),
        subject_.execute ? "; not executed" : "");
    return;
  }

  const Saving saving = saving_of(outcomes);
  penalties.work = saving.computation;
  penalties.depth = total(outcomes, &Outcome::depth) / honest_depth();
  penalties.memory_time = saving.share * penalties.computation;
  penalties.spread = spread_of(steps);
  if (subject_.params) penalties.attack_bytes = peak_of(outcomes);
  std::vector<Saving> ways;
  if (record.keep < 1 && !targets_.empty()) {
    ways.push_back(saving);
    // Its steps may be the cheaper, though they are more.
    if (planned && all_finished(planned_outcomes)) ways.push_back(saving_of(planned_outcomes));
    add_frugal_ways(choices, limits, ways);
  }
  const Params* hash = subject_.stands_for ? subject_.stands_for.get() : subject_.params.get();
  for (const Target& target : targets_) record.payoffs.push_back(payoff_on(target, *hash, ways));
  if (subject_.execute) execute(record, best.policy, limits);
}

// Where hashes share a card's memory, each may do better to leave its spare part to the others.
void Analysis::add_frugal_ways(const std::vector<Choice>& choices, const Limits& limits,
                               std::vector<Saving>& ways) const {
  constexpr double dearest_that_pays = 64;
  for (const Choice& choice : choices) {
    if (choice.ending != Ending::finished || choice.steps > dearest_that_pays * choice.policy.steps)
      break;
    if (choice.policy.algebras) continue;
    Policy frugal = choice.policy;
    frugal.cache = false;
    const auto cap = std::min(limits.steps, static_cast<std::uint64_t>(4 * choice.steps));
    const std::vector<Outcome> outcomes = simulate_all(frugal, {limits.bytes, cap, stop_});
    if (all_finished(outcomes)) ways.push_back(saving_of(outcomes));
  }
}

// It stops at the first input that the attack does not finish.
std::vector<Outcome> Analysis::simulate_all(const Policy& policy, const Limits& limits) const {
  if (traces_.empty()) return {simulate(samples_.front(), policy, limits)};
  std::vector<Outcome> outcomes;
  make_in_order(
      traces_.size(), width_for(subject_),
      [&](std::size_t i) { return simulate(traces_[i].graphs.back(), policy, limits); },
      [&](const Outcome& outcome) {
        outcomes.push_back(outcome);
        return all_finished(outcomes);
      },
      [] {});
  return outcomes;
}

// Summed over the inputs.
double Analysis::honest_depth() const {
  std::uint64_t depth = traces_.empty() ? samples_.front().depth() : 0;
  for (const Trace& traced : traces_) depth += traced.graphs.back().depth();
  return real(depth);
}

// Of an attack that finished every input, with each rule at its real cost.
Saving Analysis::saving_of(const std::vector<Outcome>& outcomes) const {
  const Graph& graph = samples_.front();
  // As in the ceiling, the opening steps hold no memory, since they can be replayed.
  const auto held = [&](const Outcome& outcome) {
    return outcome.byte_steps -
           (graph.fixed_size() < graph.size() ? outcome.opening_byte_steps : 0);
  };
  const double time = total(outcomes, &Outcome::time);
  const double peak = real(peak_of(outcomes));
  // Whatever else the ceiling spares the honest hash, it spares the attack too.
  const Outcome honest =
      simulate(graph, {.steps = graph.size()}, {graph.honest_bytes(), graph.size(), stop_});
  const double simulated = held(honest) / honest.time / real(memory_bytes());
  const double spared = subject_.params ? subject_.params->cost().occupancy / simulated : 1;
  return {.share = std::min(1.0, peak / real(memory_bytes())),
          .computation = total(outcomes, &Outcome::work) / real(outcomes.size()) / graph.size(),
          .depth = time / honest_depth(),
          .occupancy = std::min(1.0, std::min(1.0, spared) * total(outcomes, held) / time / peak)};
}

void Analysis::request(TradeoffRecord& record) const {
  std::vector<double> means;
  Penalties& penalties = record.penalties.emplace();
  for (std::uint64_t i = 0; i < options_.inputs; ++i) {
    const Requests requests =
        sample_requests(samples_.front(), record.keep, options_.seed + i, work_cap(), stop_);
    means.push_back(1 + real(requests.steps) / real(requests.count));
    penalties.steps += real(requests.count + requests.steps) / real(options_.inputs);
    penalties.honest_steps += real(requests.count) / real(options_.inputs);
  }
  penalties.computation = mean_of(means);
  penalties.spread = spread_of(means);
  penalties.strategy = every_kth;
  penalties.inputs = options_.inputs;
}

void Analysis::execute(TradeoffRecord& record, const Policy& policy, const Limits& limits) const {
  const Params& params = *subject_.params;
  const double penalty = record.penalties.value_or(Penalties{}).computation;
  if (options_.max_work == 0 &&
      penalty * params.cost().operations * real(inputs_.size()) > usual_executed_operations) {
    record.reason = "not executed, as that would take minutes; give --max-work to allow it";
    return;
  }
  record.source = Source::measured;
  record.options.password_hex = to_hex(inputs_.front().password);
  record.options.salt_hex = to_hex(inputs_.front().salt);
  const Graph fixed_part = samples_.front().fixed_part();
  const auto run = params.scheme().attacks->execute;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    std::uint64_t simulated = 0;
    for (const Graph& graph : traces_[i].graphs) simulated += simulate(graph, policy, limits).steps;
    Executed executed;
    const double seconds =
        seconds_for([&] { executed = run(params, inputs_[i], fixed_part, policy, limits); });
    if (executed.hash.empty()) {
      return end_without_figures(
          record, Status::infeasible,
          "one of the mixes passed the cap on work, which --max-work raises");
    }
    if (executed.hash != traces_[i].hash) {
      return end_without_figures(record, Status::mismatch,
                                 fmt::format("the attack gave {}, and the reference {}",
                                             to_hex(executed.hash), to_hex(traces_[i].hash)));
    }
    if (executed.steps != simulated || executed.peak_bytes > limits.bytes) {
      return end_without_figures(
          record, Status::error,
          fmt::format("it took {} steps and {} bytes; the simulation has {} steps within {} bytes",
                      executed.steps, executed.peak_bytes, simulated, limits.bytes));
    }
    if (i > 0) continue;
    record.execution = {.hash_hex = to_hex(executed.hash),
                        .peak_bytes = executed.peak_bytes,
                        .bookkeeping_bytes = executed.table_bytes,
                        .steps = executed.steps,
                        .simulated_steps = simulated,
                        .seconds = seconds};
  }
}

std::uint64_t Analysis::memory_bytes() const {
  return subject_.params ? subject_.params->memory_bytes() : subject_.nodes;
}

std::uint64_t Analysis::work_cap() const {
  const std::uint64_t honest = samples_.front().size();
  if (options_.max_work != 0) return std::max(options_.max_work, honest);
  return std::clamp(usual_work, least_penalty_cap * honest, most_penalty_cap * honest);
}

}  // namespace gpubench::tradeoff
