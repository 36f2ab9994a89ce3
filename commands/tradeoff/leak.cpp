#include "commands/tradeoff/leak.hpp"

#include <algorithm>
#include <cmath>

#include "commands/tradeoff/graphs.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/ceiling/custom_hardware.hpp"
#include "measure/checker.hpp"

namespace gpubench::tradeoff {
namespace {

// What it takes to get as far as one step. Steps differ in size between the levels of a hash, so
// work is the bytes of the blocks that they make.
struct Prefix {
  double work = 0;
  double last_step_work = 0;
  double dependent_work = 0;  // of the steps whose addresses depend on the password
  double chain_work = 0;      // on the longest chain
  double peak_bytes = 0;
  double held_work = 0;  // bytes held, summed over the work
  double traffic_bytes = 0;

  void add(const Prefix& later) {
    work += later.work;
    last_step_work = later.last_step_work;
    dependent_work += later.dependent_work;
    chain_work += later.chain_work;
    peak_bytes = std::max(peak_bytes, later.peak_bytes);
    held_work += later.held_work;
    traffic_bytes += later.traffic_bytes;
  }
};

// With fixed addresses, only the steps that `last` depends on are needed, and a value goes after
// its last use. Otherwise nobody knows beforehand what will be read, and a value goes when it is
// replaced.
Prefix prefix_to(const Graph& graph, StepIndex last) {
  const bool is_fixed = last < graph.fixed_size();
  std::vector<bool> is_needed(last + 1, !is_fixed);
  is_needed[last] = true;
  std::vector<StepIndex> last_use(graph.value(last + 1, 0), none);
  for (StepIndex index = last + 1; index-- > 0;) {
    if (!is_needed[index]) continue;
    for (const Value input : graph[index].inputs()) {
      is_needed[graph.maker(input)] = true;
      if (is_fixed && last_use[input] == none) last_use[input] = index;
    }
  }

  const double step_work = real(graph.shape().block_bytes);
  Prefix prefix{.last_step_work = step_work};
  std::vector<StepIndex> depths(last + 1);
  std::vector<StepIndex> latest(graph.lanes(), none);
  std::vector<bool> is_stored(last_use.size());
  double held = 0;
  for (StepIndex index = 0; index <= last; ++index) {
    if (!is_needed[index]) continue;
    const Step& step = graph[index];
    for (const Value input : step.inputs()) {
      const double bytes = real(graph.bytes(input));
      depths[index] = std::max(depths[index], depths[graph.maker(input)]);
      // What a lane has just made is still on chip. The rest is written once, and read each time.
      if (graph.maker(input) != latest[step.lane]) {
        prefix.traffic_bytes += is_stored[input] ? bytes : 2 * bytes;
        is_stored[input] = true;
      }
      if (last_use[input] != index) continue;
      last_use[input] = none;
      held -= bytes;
    }
    for (unsigned slot = 0; slot < graph.slots(); ++slot) {
      const Value made = graph.value(index, slot);
      const bool is_kept =
          is_fixed ? index == last || last_use[made] != none : step.slots[slot] == Step::fresh;
      if (step.writes(slot) && is_kept) held += real(graph.bytes(made));
    }
    held = std::min(held, real(graph.honest_bytes()));
    latest[step.lane] = index;
    prefix.work += step_work;
    prefix.dependent_work += index < graph.fixed_size() ? 0 : step_work;
    prefix.chain_work = std::max(prefix.chain_work, step_work * ++depths[index]);
    prefix.peak_bytes = std::max(prefix.peak_bytes, held);
    prefix.held_work += held * step_work;
  }
  return prefix;
}

Prefix whole_of(const Graph& graph) { return prefix_to(graph, graph.size() - 1); }

// The address comes from the lane's state, or where there is none from the block before.
StepIndex step_of_first_address(const Graph& graph) {
  const auto inputs = graph[graph.fixed_size()].inputs();
  return graph.maker(graph.shape().state_bytes > 0 ? inputs.back() : inputs.front());
}

StepIndex step_of_oldest_block(const Graph& graph) {
  StepIndex oldest = graph.size() - 1;
  for (const Value value : graph.blocks()) {
    if (value != none) oldest = std::min(oldest, graph.maker(value));
  }
  return oldest;
}

// Nothing if no address depends on the password.
std::optional<Prefix> prefix_for(const std::string& leak, const Params& params,
                                 std::span<const Graph> graphs) {
  const bool is_of_memory = leak == LeakRecord::memory;
  const auto telling =
      is_of_memory ? graphs.end() - 1 : std::ranges::find_if(graphs, [](const Graph& graph) {
        return graph.fixed_size() < graph.size();
      });
  if (telling == graphs.end()) return {};
  Prefix prefix;
  if (!params.scheme().attacks->fills_independently) {
    for (const Graph& earlier : std::span(graphs.begin(), telling)) prefix.add(whole_of(earlier));
  }
  prefix.add(prefix_to(
      *telling, is_of_memory ? step_of_oldest_block(*telling) : step_of_first_address(*telling)));
  return prefix;
}

// The first words of the last step may be enough to tell, so it costs next to nothing.
Cost cost_of(const Prefix& prefix, const Prefix& whole, const Params& params) {
  const Cost honest = params.cost();
  const auto share = [](double part, double all) {
    return all > 0 ? std::min(part / all, 1.0) : 0;
  };
  const double work = share(prefix.work - prefix.last_step_work, whole.work);
  const double chain = share(prefix.chain_work - prefix.last_step_work, whole.chain_work);
  const double memory = share(prefix.peak_bytes, real(honest.memory_bytes));
  Cost cost = honest;
  cost.memory_bytes = static_cast<std::uint64_t>(std::ceil(memory * real(honest.memory_bytes)));
  cost.occupancy =
      std::min(honest.occupancy, share(prefix.held_work / prefix.work, prefix.peak_bytes));
  cost.traffic_bytes = std::min(prefix.traffic_bytes, honest.traffic_bytes - honest.spared_bytes);
  cost.spared_bytes = 0;
  // The same cache holds a greater share of less memory, so it catches no smaller a share of the
  // reads.
  cost.caught.by_square_root *=
      share(cost.traffic_bytes, honest.traffic_bytes - honest.spared_bytes);
  cost.caught.by_cube_root *= share(cost.traffic_bytes, honest.traffic_bytes - honest.spared_bytes);
  cost.operations = std::max(work * honest.operations, sha256_operations);
  cost.chain_instructions = std::max(chain * honest.chain_instructions, 1.0);
  cost.lookups.rounds *= work;
  cost.chain_reads *=
      honest.lookups.rounds > 0 ? chain : share(prefix.dependent_work, whole.dependent_work);
  return cost;
}

}  // namespace

LeakRecord price_leak(const ParamsPtr& params, const std::string& leak,
                      const TradeoffOptions& options, std::span<const Target> targets,
                      const std::function<void()>& on_input) {
  LeakRecord record{
      .params = params, .leak = leak, .seed = options.seed, .provenance = here_and_now()};
  // Only which blocks survive differs from one input to the next.
  record.inputs =
      leak == LeakRecord::memory && params->cost().chain_reads != 0 ? options.inputs : 1;
  try {
    check_traceable(*params, record.inputs);
  } catch (const Infeasible& cause) {
    record.status = Status::infeasible;
    record.reason = cause.what();
    return record;
  }
  for (const Target& target : targets) {
    record.ceilings.push_back({target.id, target.card.name,
                               best_attack(target.card, *params, target.probes, target.memory_cap)
                                   .ceiling.hashes_per_second});
  }
  std::vector<double> seconds(targets.size());
  for (std::uint64_t input = 0; input < record.inputs; ++input) {
    on_input();
    const std::vector<Graph> graphs = trace(*params, make_input(options.seed, input)).graphs;
    const std::optional<Prefix> prefix = prefix_for(leak, *params, graphs);
    Prefix whole;
    for (const Graph& graph : graphs) {
      const double step_work = real(graph.shape().block_bytes);
      whole.add({.work = step_work * graph.size(),
                 .dependent_work = step_work * (graph.size() - graph.fixed_size()),
                 .chain_work = step_work * real(graph.depth())});
    }
    record.work_share += (prefix ? prefix->work / whole.work : 1) / real(record.inputs);
    record.memory_share +=
        (prefix ? std::min(prefix->peak_bytes / real(params->memory_bytes()), 1.0) : 1) /
        real(record.inputs);
    for (std::size_t at = 0; at < targets.size(); ++at) {
      const Target& target = targets[at];
      const double rate = prefix ? ceiling_of(target.card, cost_of(*prefix, whole, *params),
                                              target.probes, target.memory_cap)
                                       .hashes_per_second
                                 : 0;
      seconds[at] += 1 / std::max(rate, record.ceilings[at].honest_hashes_per_second);
    }
  }
  for (std::size_t at = 0; at < targets.size(); ++at)
    record.ceilings[at].hashes_per_second = real(record.inputs) / seconds[at];
  return record;
}

}  // namespace gpubench::tradeoff
