#include "schemes/luks.hpp"

#include "schemes/described.hpp"
#include "schemes/stored_parts.hpp"

namespace gpubench {
namespace {

// "Label: value", more bytes of a salt, a comment, or the command that made the dump.
bool may_be_in_dump(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon != std::string_view::npos && trimmed(line.substr(colon + 1, 1)).empty()) return true;
  return std::ranges::all_of(stored::parts_of(trimmed(line), ' '),
                             [](std::string_view byte) {
                               return byte.empty() || (byte.size() == 2 && stored::is_hex(byte)) ||
                                      byte == "...";
                             }) ||
         line.starts_with("# ") || line.find("luksDump") != std::string_view::npos;
}

}  // namespace

bool LuksDump::starts_with(std::string_view line) {
  line = trimmed(line);
  return line.starts_with("LUKS header information") || line == "Keyslots:";
}

std::optional<Stored> LuksDump::add(std::string_view line) {
  const std::size_t colon = std::min(line.find(':'), line.size());
  const std::string label = lower_case(trimmed(line.substr(0, colon)));
  const std::string value = lower_case(trimmed(line.substr(std::min(colon + 1, line.size()))));
  if (!starts_with(line) && !may_be_in_dump(line))
    throw UsageError("this is no line of a luksDump; give other hashes a file of their own");
  const bool is_first_version = label.starts_with("key slot ");
  if (!is_first_version && !stored::is_digits(label) && !starts_with(line) && !line.empty()) {
    const bool is_cost =
        label == "pbkdf" || label == "iterations" || label == "time cost" || label == "memory";
    if (is_cost && (slot_ ? slot_->contains(label) : !in_digest_ || label != "iterations"))
      throw UsageError("this cost belongs to no key slot; the line that starts one is missing");
    (slot_ ? *slot_ : header_)[label] = value;
    return {};
  }
  const std::optional<Stored> ended = slot_ ? std::optional(slot()) : std::nullopt;
  slot_.reset();
  in_digest_ = value == "pbkdf2";
  if (is_first_version && value == "enabled")
    slot_ = {{"pbkdf", "pbkdf2"}, {"hash", header_["hash spec"]}, {"key", header_["mk bits"]}};
  if (value == "luks2" || value.starts_with("luks2 ")) slot_.emplace();
  return ended;
}

Stored LuksDump::slot() const {
  const auto text = [&](const char* label) {
    const auto found = slot_->find(label);
    return found == slot_->end() ? "" : found->second.substr(0, found->second.find(' '));
  };
  if (text("pbkdf").empty()) throw UsageError("a key slot has no line PBKDF");
  Settings members{{"type", text("pbkdf")},
                   {"hash", text("hash")},
                   {"iterations", text(text("pbkdf") == "pbkdf2" ? "iterations" : "time cost")},
                   {"memory", text("memory")},
                   {"cpus", text("threads")}};
  if (const std::string bits = text(text("cipher key").empty() ? "key" : "cipher key");
      !bits.empty())
    members["key_size"] = std::to_string(std::stoull(stored::number(bits, "key's size")) / 8);
  return read_described(members);
}

}  // namespace gpubench
