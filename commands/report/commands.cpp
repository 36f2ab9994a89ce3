#include "commands/report/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "commands/report/naming.hpp"
#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

constexpr std::string_view program = "lyra2-gpubench run";
constexpr std::size_t most_sizes_in_a_command = 64;

std::string decimal_word(double number) {
  std::string digits = fmt::format("{:.9f}", number);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

std::string seconds_word(double seconds) { return decimal_word(seconds) + "s"; }

std::string size_word(std::uint64_t bytes) {
  const std::string size = replaced(format_size(bytes), " ", "");
  const bool exact =
      bytes % 1024 == 0 && bytes < (std::uint64_t{1} << 50U) && parse_size("size", size) == bytes;
  return exact ? size : fmt::format("{}B", bytes);
}

// The options that bear on this record. `run` would refuse some of the others.
std::string option_words(const Record& record) {
  const Options& options = record.options;
  const Options defaults;
  const bool attacks = record.role == Role::attacker;
  std::string words;
  if (attacks && options.memory_cap != unlimited) {
    words += " --device-memory " + size_word(options.memory_cap);
  }
  if (record.source != Source::measured) return words;
  if (attacks && !options.kernel.empty()) words += " --kernel " + shell_word(options.kernel);
  if (!options.kernel_dir.empty()) words += " --kernel-dir " + shell_word(options.kernel_dir);
  for (const std::string& kernel : options.skipped_kernels) {
    if (attacks) words += " --skip-kernel " + shell_word(kernel);
  }
  if (attacks && options.batch != 0) words += fmt::format(" --batch {}", options.batch);
  if (attacks && options.group != 0) words += fmt::format(" --group {}", options.group);
  if (record.cores != 0) words += fmt::format(" --cores {}", record.cores);
  if (options.max_seconds != defaults.max_seconds)
    words += " --max-time " + seconds_word(options.max_seconds);
  if (is_foreign(record.device) && options.patience_seconds > 0) {
    words += " --patience " + seconds_word(options.patience_seconds);
  }
  if (options.round > 1) words += fmt::format(" --repeat {}", options.round);
  if (options.seed != defaults.seed) words += fmt::format(" --seed {}", options.seed);
  return words;
}

// Without --role, `run` gives the program's own CPU code both roles and any other device its one.
std::string device_words(const DeviceInfo& device, const std::set<Role>& roles) {
  const std::string words = " --device " + shell_word(device.id);
  const Role usual = is_foreign(device) ? Role::defender : Role::attacker;
  const bool needs_role = is_native(device) ? roles.size() == 1 : *roles.begin() != usual;
  return needs_role ? fmt::format("{} --role {}", words, name_of(*roles.begin())) : words;
}

std::string words_of(const Params& params, const std::string& swept_costs,
                     const std::vector<Field>& fields) {
  std::string words = fmt::format(" --scheme {} {} {}", params.scheme().name,
                                  flag_for(params.swept_key()), swept_costs);
  for (const Field& field : fields) {
    words += fmt::format(" {} {}", flag_for(field.key), shell_word(field.text()));
  }
  return words;
}

// The swept costs of one family that one device ran under the same options, by the roles that it
// took.
struct Runs {
  const Record* record = nullptr;
  std::map<std::uint64_t, std::set<Role>> sizes;
};

void add_commands(const Runs& runs, const std::string& options,
                  std::vector<std::string>& commands) {
  const Params& params = *runs.record->params;
  std::vector<Field> fields = params.family_fields();
  std::erase_if(fields, [&](const Field& field) {
    return params.scheme().setting(field.key)->fallback == field.text();
  });
  std::map<std::set<Role>, std::vector<std::string>> lists;
  for (const auto& [cost, roles] : runs.sizes) {
    if (is_native(runs.record->device)) {
      lists[roles].push_back(std::to_string(cost));
      continue;
    }
    for (const Role role : roles) lists[{role}].push_back(std::to_string(cost));
  }
  for (const auto& [roles, sizes] : lists) {
    for (auto from = sizes.begin(); from != sizes.end();) {
      const auto to = from + std::min<std::ptrdiff_t>(most_sizes_in_a_command, sizes.end() - from);
      commands.push_back(fmt::format("{}{}{}{}", program,
                                     words_of(params, join({from, to}, ","), fields),
                                     device_words(runs.record->device, roles), options));
      from = to;
    }
  }
}

}  // namespace

std::string shell_word(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:,./_-";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos)
    return std::string(word);
  if (printable(word) == word) return "'" + replaced(std::string(word), "'", R"('\'')") + "'";
  // Only this form holds a control character on one line.
  return "$'" + replaced(printable(replaced(std::string(word), "\\", R"(\\)")), "'", R"(\x27)") +
         "'";
}

std::string parameter_words(const Params& params, const std::string& swept_costs) {
  return words_of(params, swept_costs, params.family_fields());
}

std::string command_for(const Record& record) {
  if (record.source == Source::imported) return "";
  return fmt::format("{}{}{}{}", program,
                     parameter_words(*record.params, std::to_string(record.params->swept_cost())),
                     device_words(record.device, {record.role}), option_words(record));
}

std::string command_for(const std::vector<advice::Answer>& answers) {
  const advice::Answer& answer = answers.back();
  const Budget& budget = answer.budget;
  std::vector<std::string> latencies;
  for (const advice::Answer& one : answers)
    latencies.push_back(seconds_word(one.budget.latency_seconds));
  std::string words = "lyra2-gpubench tune";
  if (budget.latency_seconds > 0) words += " --latency " + join(latencies, ",");
  for (const auto& [flag, bytes] : {std::pair("--memory", budget.memory_bytes),
                                    {"--min-memory", budget.least_memory_bytes},
                                    {"--total-memory", budget.total_memory_bytes}}) {
    if (bytes != 0) words += fmt::format(" {} {}", flag, size_word(bytes));
  }
  for (const auto& [flag, rate] : {std::pair("--rate", budget.logins_per_second),
                                   {"--attacker-below", budget.attacker_below}}) {
    if (rate > 0) words += fmt::format(" {} {}/s", flag, decimal_word(rate));
  }
  std::set<std::string> schemes;
  for (const auto* sets : {&answer.choices, &answer.refusals, &answer.withdrawn}) {
    for (const advice::AdvisedSet& entry : *sets) schemes.insert(entry.scheme());
  }
  return fmt::format("{} --percentile {} --cores {} --policy {} --scheme {}", words,
                     budget.percentile, budget.core_share(),
                     shell_word(budget.policy.empty() ? "none" : budget.policy),
                     join({schemes.begin(), schemes.end()}, ",")) +
         (budget.stack.empty() ? "" : " --stack " + shell_word(budget.stack)) +
         (answer.attacker.id.empty() ? "" : " --against " + shell_word(answer.attacker.id));
}

std::vector<HostCommands> commands_for(const Join& join) {
  // By host, family, device and options.
  std::map<std::tuple<std::string, std::size_t, std::string, std::string>, Runs> all;
  for (const ParameterSet& set : join.sets) {
    for (const Entry& entry : set.entries) {
      const Record& record = *entry.record;
      if (record.source == Source::imported) continue;
      const std::string& name = record.provenance.host.name;
      const std::string host =
          record.source == Source::modelled ? "" : (name.empty() ? "an unnamed host" : name);
      Runs& runs = all[{host, set.family, record.device.id, option_words(record)}];
      runs.record = &record;
      runs.sizes[set.params->swept_cost()].insert(record.role);
    }
  }
  std::vector<HostCommands> hosts;
  for (const auto& [key, runs] : all) {
    const auto& [host, family, device, options] = key;
    if (hosts.empty() || hosts.back().host != host) hosts.push_back({.host = host});
    add_commands(runs, options, hosts.back().commands);
  }
  std::ranges::stable_partition(hosts, [](const HostCommands& one) { return !one.host.empty(); });
  return hosts;
}

}  // namespace gpubench::report
