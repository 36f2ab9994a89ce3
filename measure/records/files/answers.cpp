#include "measure/records/files/answers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "core/units.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

// They are all held at once, and YAML's aliases can repeat one at no cost to the file.
constexpr std::uint64_t max_answers_bytes = 256 * MiB;

}  // namespace

void Answers::add(AnswerFields fields, std::uint64_t line) {
  const Input& input = fields.input;
  for (const auto& [name, bytes] :
       {std::pair<const char*, std::size_t>{"password", input.password.size()},
        {"salt", input.salt.size()},
        {"data", input.data.size()},
        {"secret", input.secret.size()},
        {"hash", fields.hash.size()}}) {
    if (bytes > max_input_bytes) {
      throw UsageError(fmt::format("the {} has {} bytes, which is over the limit of {}", name,
                                   bytes, format_size(max_input_bytes)));
    }
    bytes_ += bytes;
  }
  bytes_ += sizeof(KnownAnswer);
  if (bytes_ > max_answers_bytes) {
    throw UsageError("the answers are larger than the limit of " + format_size(max_answers_bytes));
  }
  const ParamsPtr params = find_scheme(fields.scheme).parse(fields.settings);
  if (params->continues()) {
    throw UsageError("a known answer starts from a password, and these parameters take none");
  }
  params->check(input);
  if (fields.hash.size() != params->output_bytes()) {
    throw UsageError(fmt::format("the hash holds {} bytes, but outlen is {}", fields.hash.size(),
                                 params->output_bytes()));
  }
  answers_.push_back({.origin = reader_.where(line),
                      .params = params,
                      .input = std::move(fields.input),
                      .hash = std::move(fields.hash),
                      .hint = std::move(fields.hint)});
}

Bytes parse_spaced_hex(std::string_view name, std::string_view text) {
  constexpr std::string_view blanks = " \t";
  Bytes bytes;
  while (!(text = trimmed(text)).empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    append(bytes, parse_hex(name, word));
    text.remove_prefix(word.size());
  }
  return bytes;
}

}  // namespace gpubench
