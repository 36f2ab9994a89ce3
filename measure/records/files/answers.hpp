#pragma once

#include <vector>

#include "formats/input/text.hpp"
#include "measure/records/files/vectors.hpp"
#include "schemes/list.hpp"

// What the readers of every format of known answers share.
namespace gpubench {

// An answer as its file gives it.
struct AnswerFields {
  std::string scheme = schemes().front().name;
  Settings settings{};
  Input input{};
  Bytes hash{};
  std::string hint{};
};

class Answers {
 public:
  explicit Answers(const TextReader& reader) : reader_(reader) {}

  // Checks it. The UsageError leaves it to the caller to say where.
  void add(AnswerFields fields, std::uint64_t line);
  [[nodiscard]] std::vector<KnownAnswer> take() { return std::move(answers_); }

 private:
  const TextReader& reader_;
  std::vector<KnownAnswer> answers_;
  std::uint64_t bytes_ = 0;
};

// Bytes in hex, with or without blanks between them.
Bytes parse_spaced_hex(std::string_view name, std::string_view text);

// What the authors' program prints for --testVectors, which does not state the rounds.
bool starts_authors_answer(std::string_view line);
void read_authors_answers(TextReader& reader, std::uint64_t rounds, Answers& answers);

// The test data of lyra2-java.
bool looks_like_yaml_answer(std::string_view line);
void read_yaml_answers(TextReader& reader, Answers& answers);

}  // namespace gpubench
