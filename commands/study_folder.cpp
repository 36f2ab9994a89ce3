#include "commands/study_folder.hpp"

#include <fmt/core.h>

#include <atomic>
#include <fstream>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "cpu/team.hpp"
#include "formats/document/files.hpp"
#include "measure/records/files/json.hpp"

namespace gpubench::commands {
namespace {

constexpr const char* name_file = "study";
constexpr const char* hashes_file = "hashes.jsonl";
constexpr const char* tests_file = "dieharder.jsonl";
constexpr const char* markdown_file = "README.md";
constexpr const char* figure_folder = "figures";

}  // namespace

void Folder::claim_for(const study::Study& study) const {
  const auto refuse = [&](const std::string& why) {
    return UsageError(keyed("output"), path_.string(),
                      why + "; give a folder for this study alone");
  };
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) throw refuse(error.message());
  const auto has = [&](const char* name) { return std::filesystem::exists(path_ / name, error); };
  // The name is looked for last, because another shard writes it first.
  const bool has_pages = has(markdown_file) || has("index.html") || has(figure_folder) ||
                         has(hashes_file) || has(tests_file);
  if (std::string owner; std::ifstream(path_ / name_file) >> owner) {
    if (owner != study.name) throw refuse("it holds the study " + printable(owner));
    return;
  }
  if (has_pages) throw refuse("it has files that the study's would replace");
  try {
    replace_file(path_ / name_file, study.name + "\n");
  } catch (const std::runtime_error& failure) {
    throw refuse(failure.what());
  }
}

Results Folder::results() const { return read_earlier_results(records_file()); }

std::vector<KnownAnswer> Folder::hashes() const {
  if (!std::filesystem::exists(path_ / hashes_file)) return {};
  return read_known_answers(path_ / hashes_file);
}

void Folder::compute_hashes(const study::Study& study, Device& cpu) const {
  std::vector<KnownAnswer> answers = study::printed_hashes(study);
  std::atomic<std::size_t> next = 0;
  cpu::Team team(std::min<std::uint64_t>(host::cores(), answers.size()));
  team.for_each(team.size(), [&](std::uint64_t) {
    for (std::size_t at = next++; at < answers.size(); at = next++) {
      KnownAnswer& answer = answers[at];
      const Request one{.tuning = {.batch = 1}, .workload = Workload::warm_login, .cores = 1};
      answer.hash = cpu.prepare(answer.params, one)->hash({&answer.input, 1}).front();
    }
  });
  std::string lines;
  for (const KnownAnswer& answer : answers) {
    Json described;
    add_params(described, *answer.params);
    Json json{{"scheme", described["scheme"]}};
    json.update(described["params"]);
    json.update({{"password_hex", to_hex(answer.input.password)},
                 {"salt_hex", to_hex(answer.input.salt)},
                 {"hash_hex", to_hex(answer.hash)}});
    lines += one_line(json) + "\n";
  }
  replace_file(path_ / hashes_file, lines);
}

std::vector<study::RandomnessTest> Folder::randomness_tests() const {
  if (!std::filesystem::exists(path_ / tests_file)) return {};
  return study::read_randomness_tests(path_ / tests_file);
}

void Folder::save(std::span<const study::RandomnessTest> tests) const {
  replace_file(path_ / tests_file, study::to_json_lines(tests));
}

std::string Folder::write_pages(const Document& page, const std::string& claims) const {
  replace_file(path_ / "claims.jsonl", claims);
  const Page html = to_html(page);
  replace_file(page_file(), html.html);
  const bool can_draw = html.trouble.empty();
  replace_file(path_ / markdown_file, to_markdown(page, can_draw ? figure_folder : ""));
  for (const Figure* figure : page.figures()) {
    if (can_draw) write_figure(*figure, path_ / figure_folder);
  }
  return html.trouble;
}

}  // namespace gpubench::commands
