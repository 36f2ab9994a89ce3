#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "commands/study/claim.hpp"
#include "commands/study/dieharder.hpp"
#include "measure/records/files/vectors.hpp"
#include "measure/records/record.hpp"

namespace gpubench::study {

using Records = std::vector<const Record*>;

// This program, run as a command for each hash, to time a whole process.
inline constexpr const char* own_command =
    "cmd:lyra2-gpubench hash --sponge {sponge} --columns {columns} --mcost {mcost} --tcost {tcost} "
    "--password {password} --salt {salt}";

// The records that a study is judged on: those that stand, for each seed. Ratios across processors
// mean nothing, so only the processor of the last defender counts; GPUs may be anywhere.
class Evidence {
 public:
  // The records must outlive it.
  explicit Evidence(std::span<const Record> records, std::vector<KnownAnswer> hashes = {},
                    std::vector<RandomnessTest> tests = {});

  // Those with figures, but for a device that gave a wrong hash at any point.
  [[nodiscard]] Records where(const std::function<bool(const Record&)>& wanted) const;
  [[nodiscard]] Records logins(const std::string& device) const;
  // Null if there is none with figures.
  [[nodiscard]] const Record* login(const std::string& device, const ParamsPtr& params,
                                    std::uint64_t seed = 1) const;
  // Whether it was measured, whatever came of it.
  [[nodiscard]] bool was_tried(const std::string& device, const ParamsPtr& params) const;
  // Whether an error or a wrong hash stands for any point.
  [[nodiscard]] bool has_failure() const;
  // The ids of someone else's code, whatever came of it.
  [[nodiscard]] std::vector<std::string> programs() const;
  // For a claim that lacks records of this device.
  [[nodiscard]] std::string lack_of(const std::string& device) const;

  [[nodiscard]] const std::vector<KnownAnswer>& hashes() const { return hashes_; }
  [[nodiscard]] const std::vector<RandomnessTest>& randomness_tests() const { return tests_; }
  // That made the records of the CPU.
  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] std::size_t left_out() const { return left_out_; }

 private:
  Records records_;
  std::set<std::string> distrusted_;
  std::vector<KnownAnswer> hashes_;
  std::vector<RandomnessTest> tests_;
  Host host_;
  std::size_t left_out_ = 0;
};

// A parameter's value. The scheme must have it.
std::uint64_t number(const Record& record, const std::string& key);
std::string word(const Record& record, const std::string& key);

bool was_busy(const Record* record);
// Of a record with figures.
Estimate latency(const Record& login);
Estimate warm_latency(const Record& login);
Estimate rate(const Record& record);

// A device's id; for someone else's code, the name of its file.
std::string code_name(const std::string& id);
bool is_measured_gpu(const Record& record);
// "NVIDIA H100 (cuda)"; cards of one kind on any host share it.
std::string card_name(const Record& record);

}  // namespace gpubench::study
