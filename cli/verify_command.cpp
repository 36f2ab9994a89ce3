#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/compile_check.hpp"
#include "cli/kernel_flags.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "measure/devices/machine.hpp"
#include "measure/records/files/vectors.hpp"
#include "measure/verifier.hpp"

namespace gpubench {
namespace {

std::string summary_of(const Verification& counts, const std::string& kernel) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : counts.right) parts.push_back(fmt::format("{} {}", name, count));
  std::string text = fmt::format("{}; right: {}", counts.passed() ? "ok" : "FAILED",
                                 parts.empty() ? "none" : join(parts));
  if (counts.wrong > 0) text += fmt::format("; wrong: {}", counts.wrong);
  if (counts.not_run > 0) text += fmt::format("; could not run: {}", counts.not_run);
  if (counts.unsuited > 0)
    text += fmt::format("; not for {}, so left out: {}", kernel.empty() ? "this code" : kernel,
                        counts.unsuited);
  return text;
}

std::vector<KnownAnswer> answers_in(const std::vector<std::string>& files,
                                    std::uint64_t unstated_rounds) {
  if (files.empty()) return built_in_answers();
  std::vector<KnownAnswer> answers;
  for (const auto& file : files) {
    std::ranges::move(read_known_answers(file, unstated_rounds), std::back_inserter(answers));
  }
  return answers;
}

int verify(const Arguments& arguments) {
  VerifyOptions choices{.kernels = {},
                        .batch = arguments.count("--batch", 1, max_u32).value_or(0),
                        .all_tunings = arguments.has("--all-tunings")};
  const auto answers =
      answers_in(arguments.files, arguments.count("--rounds", 1, 12).value_or(usual_rounds));

  if (arguments.has("--compile-for")) return check_compiling(arguments, answers);

  Machine machine;
  std::vector<DevicePtr> devices;
  std::vector<std::string> left_out;
  for (const auto& id : arguments.all("--device")) devices.push_back(machine.open(id));
  if (devices.empty()) {
    devices = Machine::cpus();
    for (const Backend& backend : machine.backends()) {
      devices.insert(devices.end(), backend.devices.begin(), backend.devices.end());
      if (backend.devices.empty())
        left_out.push_back(backend.api + ": not verified: " + explain(backend));
    }
  }
  choices.kernels = chosen_kernels(arguments, devices);
  const std::string names = join(choices.kernels, " or ");
  if (arguments.has("--kernel-dir")) devices = edit_kernels(arguments, devices).devices;

  show_line(fmt::format("Known answers: {}. Each goes through {} that fits it.", answers.size(),
                        names.empty() ? "every kernel" : "each chosen kernel"));
  bool passed = true;
  Progress progress;
  for (const auto& device : devices) {
    const auto has = [&](const std::string& kernel) { return has_kernel(*device, kernel); };
    if (!names.empty() && std::ranges::none_of(choices.kernels, has)) {
      left_out.push_back(device->info().id + ": not verified: it has no kernel " + names);
      continue;
    }
    const std::string& id = device->info().id;
    const Verification counts = verify_device(
        *device, answers, choices,
        {.on_start =
             [&](const std::string& what) {
               progress.show(fmt::format("verifying {} on {}", what, id));
             },
         .on_fault =
             [&](bool is_mismatch, const std::string& what, const std::string& why) {
               show_line(fmt::format("{} on {}: {}: {}", is_mismatch ? "MISMATCH" : "NOT RUN", id,
                                     what, why));
             }});
    show_line(id + ": " + summary_of(counts, names));
    passed = passed && counts.passed();
  }
  for (const auto& line : left_out) show_line(line);
  return passed ? exit_done : exit_failed;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Check each device's kernels against known answers",
      .flags = {{"--device", "ID", "may be repeated (default: every device here)", true},
                {"--kernel", "NAMES", "only these kernels (default: each one that fits)"},
                kernel_dir_flag,
                {"--batch", "N", "exactly N hashes at once, all checked (default: up to 5)"},
                {"--all-tunings", "", "every group size, depth and keep that the tuner may choose"},
                {"--compile-for", "sm_NN",
                 "only compile each CUDA kernel for this target; needs no card"},
                {"--rounds", "N",
                 "of --testVectors output, which does not state them (default: 1)"}},
      .files =
          "known answers: JSON Lines, lyra2-java's YAML or --testVectors output (default: "
          "a few that are built in)",
      .examples = {"verify", "verify tests/vectors/lyra2.jsonl --device cpu:avx2",
                   "verify --device cuda:0 --kernel four-lane --batch 257",
                   "verify --compile-for sm_86"},
      .run = verify};
}

}  // namespace gpubench
