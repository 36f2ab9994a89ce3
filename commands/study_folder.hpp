#pragma once

#include <filesystem>

#include "commands/study/study.hpp"
#include "measure/records/files/results.hpp"

namespace gpubench::commands {

// What a study leaves on the disk.
class Folder {
 public:
  explicit Folder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] std::string records_file() const { return path_ / "records.jsonl"; }
  [[nodiscard]] std::string page_file() const { return path_ / "index.html"; }
  // Throws a UsageError if it cannot be made, or if the study would overwrite someone's files.
  void claim_for(const study::Study& study) const;

  [[nodiscard]] Results results() const;
  // Those that this program computed for the inputs that the source prints.
  [[nodiscard]] std::vector<KnownAnswer> hashes() const;
  void compute_hashes(const study::Study& study, Device& cpu) const;
  [[nodiscard]] std::vector<study::RandomnessTest> randomness_tests() const;
  void save(std::span<const study::RandomnessTest> tests) const;

  // Returns what kept any figure from being drawn, or nothing.
  [[nodiscard]] std::string write_pages(const Document& page, const std::string& claims) const;

 private:
  std::filesystem::path path_;
};

}  // namespace gpubench::commands
