#include <fmt/core.h>

#include "commands/kernel_files.hpp"
#include "commands/options.hpp"
#include "cuda/backend.hpp"
#include "measure/records/files/json.hpp"
#include "measure/tuned.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

void publish_fault(const Session& session, const char* kind, const std::string& id,
                   const std::string& what, const std::string& why) {
  session.publish({{"type", "fault"},
                   {"device", id},
                   {"fault", lower_case(kind)},
                   {"what", what},
                   {"reason", why}},
                  plain_line(fmt::format("{} on {}: {}: {}", kind, id, what, why)));
}

void publish_counts(const Session& session, const std::string& id, const Verification& counts,
                    const std::string& words, VerifyResult& result) {
  session.publish(
      {{"type", "device"},
       {"device", id},
       {"passed", counts.passed()},
       {"right", counts.right},
       {"wrong", counts.wrong},
       {"not_run", counts.not_run},
       {"left_out", counts.unsuited}},
      plain_line(fmt::format("{}: {}; {}", id, counts.passed() ? "ok" : "FAILED", words)));
  result.devices[id] = counts;
  result.passed = result.passed && counts.passed();
}

std::string summary_of(const Verification& counts, const std::string& kernel) {
  Names parts;
  for (const auto& [name, count] : counts.right) parts.push_back(fmt::format("{} {}", name, count));
  std::string text = "right: " + (parts.empty() ? "none" : join(parts));
  if (counts.wrong > 0) text += fmt::format("; wrong: {}", counts.wrong);
  if (counts.not_run > 0) text += fmt::format("; could not run: {}", counts.not_run);
  if (counts.unsuited > 0)
    text += fmt::format("; not for {}, so left out: {}", kernel.empty() ? "this code" : kernel,
                        counts.unsuited);
  return text;
}

DevicePtr compiler_for(const std::string& target) {
  const std::string digits = target.substr(target.starts_with("sm_") ? 3 : 0);
  for (unsigned capability = 30; capability < 200; ++capability) {
    if (digits == std::to_string(capability)) return cuda::open_compiler(capability);
  }
  throw UsageError(keyed("compile_for"), target,
                   "give a card's compute capability, such as sm_86 for 8.6");
}

VerifyResult check_compiling(const Session& session, const VerifyRequest& request,
                             const std::vector<KnownAnswer>& answers) {
  const VerifyOptions& options = request.options;
  if (!request.devices.empty() || options.batch != 0)
    throw UsageError(fmt::format("{} runs nothing, so it takes no {}", keyed("compile_for"),
                                 keyed(request.devices.empty() ? "batch" : "device")));
  const DevicePtr device = compiler_for(request.compile_for);
  const DeviceInfo& info = device->info();
  require_kernels({device}, options.kernels);
  edit_kernels(session, request.kernel_dir, {device});
  // With no file, the parameters that people use come before those of the small known answers.
  std::vector<ParamsPtr> all;
  for (const Scheme& scheme : schemes()) {
    if (request.files.empty())
      all.push_back(
          scheme.parse(scheme.has("memory") ? Settings{{"memory", "32MiB"}} : Settings{}));
  }
  for (const KnownAnswer& answer : answers) all.push_back(answer.params);

  std::set<std::string> tried;  // by scheme and kernel
  std::set<std::string> failed;
  for (const ParamsPtr& params : all) {
    std::set<std::string> done = request.files.empty() ? tried : std::set<std::string>{};
    for (Tuning tuning : device->candidates(*params)) {
      const std::string name = params->scheme().name + " " + tuning.kernel;
      if (done.contains(name) || !options.allows(tuning.kernel)) continue;
      if (!options.all_tunings) done.insert(name);
      const std::string what = params->scheme().name + " " + describe(tuning);
      session.progress("compiling " + what);
      tried.insert(name);
      tuning.batch = 1;
      try {
        std::ignore = device->prepare(params, {.tuning = tuning});
      } catch (const DeviceError& error) {
        publish_fault(session, "NOT COMPILED", info.id, what, error.what());
        failed.insert(name);
      }
    }
  }
  // No hash is right or wrong here, so the counts are not those of a device.
  const std::size_t good = tried.size() - failed.size();
  const bool passed = good > 0 && failed.empty();
  session.publish({{"type", "compiler"},
                   {"device", info.id},
                   {"passed", passed},
                   {"compiled", good},
                   {"not_compiled", failed}},
                  plain_line(fmt::format("{}: {}; {} compiled {} of {} for {}; none was run",
                                         info.id, passed ? "ok" : "FAILED", info.driver, good,
                                         counted(tried.size(), "kernel"), info.name)));
  return {{passed}};
}

}  // namespace

VerifyResult verify(Session& session, const VerifyRequest& request) {
  std::vector<KnownAnswer> answers;
  if (request.files.empty()) answers = built_in_answers();
  for (const std::string& file : request.files)
    std::ranges::move(read_known_answers(file, request.rounds), std::back_inserter(answers));
  if (!request.compile_for.empty()) return check_compiling(session, request, answers);

  std::vector<DevicePtr> chosen;
  std::vector<std::pair<std::string, std::string>> left_out;  // and why
  for (const std::string& id : request.devices) chosen.push_back(session.machine.open(id));
  if (chosen.empty()) {
    chosen = Machine::cpus();
    for (const Backend& backend : session.machine.backends()) {
      chosen.insert(chosen.end(), backend.devices.begin(), backend.devices.end());
      if (backend.devices.empty()) left_out.emplace_back(backend.api, explain(backend));
    }
  }
  const Names& kernels = request.options.kernels;
  const std::string names = join(kernels, " or ");
  require_kernels(chosen, kernels);
  if (!request.kernel_dir.empty())
    chosen = edit_kernels(session, request.kernel_dir, chosen).devices;

  session.show(plain_line(fmt::format("Known answers: {}. Each goes through {} that fits it.",
                                      answers.size(),
                                      names.empty() ? "every kernel" : "each chosen kernel")));
  VerifyResult result;
  for (const DevicePtr& device : chosen) {
    const std::string& id = device->info().id;
    const auto has = [&](const std::string& kernel) { return has_kernel(*device, kernel); };
    if (!kernels.empty() && std::ranges::none_of(kernels, has)) {
      left_out.emplace_back(id, "it has no kernel " + names);
      continue;
    }
    const auto on_start = [&](const std::string& what) {
      session.progress(fmt::format("verifying {} on {}", what, id));
    };
    const auto on_fault = [&](bool is_mismatch, const std::string& what, const std::string& why) {
      publish_fault(session, is_mismatch ? "MISMATCH" : "NOT RUN", id, what, why);
    };
    const Verification counts =
        verify_device(*device, answers, request.options, {on_start, on_fault});
    publish_counts(session, id, counts, summary_of(counts, names), result);
  }
  for (const auto& [id, why] : left_out)
    session.publish({{"type", "unverified"}, {"device", id}, {"reason", why}},
                    plain_line(fmt::format("{}: not verified: {}", id, why)));
  return result;
}

Command verify_command(Session& session) {
  Command command{
      "verify",
      "Check each device's kernels against known answers",
      {"verify", "verify tests/vectors/lyra2.jsonl --device cpu:avx2",
       "verify --device cuda:0 --kernel four-lane --batch 257", "verify --compile-for sm_86"},
      "known answers: JSON Lines, lyra2-java's YAML or --testVectors output (default: a few that "
      "are built in)"};
  VerifyRequest& request = command.calls(verify, session);
  VerifyOptions& options = request.options;
  command.files = &request.files;
  command.add("device", "ID", "as `devices` lists it (default: every device here)",
              request.devices);
  command.add("kernel", "NAMES", "only these kernels (default: each one that fits)",
              options.kernels, Takes::list);
  command.add_kernel_dir(request.kernel_dir);
  command.add_count("batch", "exactly N hashes at once, all checked (default: up to 5)",
                    options.batch, 1, max_u32);
  command.add("all_tunings", "every group size, depth and keep that the tuner may choose",
              options.all_tunings);
  command.add("compile_for", "sm_NN",
              "only compile each CUDA kernel for this target; needs no card", request.compile_for);
  command.add_count("rounds", "of --testVectors output, which does not state them (default: 1)",
                    request.rounds, 1, 12);
  return command;
}

}  // namespace gpubench::commands
