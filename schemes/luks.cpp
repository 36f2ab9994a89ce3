#include "schemes/luks.hpp"

#include "schemes/list.hpp"
#include "schemes/stored_parts.hpp"

namespace gpubench {

bool LuksDump::starts_with(std::string_view line) {
  line = trimmed(line);
  return line.starts_with("LUKS header information") || line == "Keyslots:";
}

std::optional<Stored> LuksDump::add(std::string_view line) {
  const std::size_t colon = std::min(line.find(':'), line.size());
  const std::string label = lower_case(trimmed(line.substr(0, colon)));
  const std::string value = lower_case(trimmed(line.substr(std::min(colon + 1, line.size()))));
  const bool is_section = value.empty() && (colon < line.size() || line.empty());
  const bool is_first_version = label.starts_with("key slot ");
  const bool is_entry = is_first_version || stored::is_digits(label);
  if (!is_section && !is_entry && !starts_with(line)) {
    (slot_ ? *slot_ : header_)[label] = value;
    return {};
  }
  const std::optional<Stored> ended = slot_ ? std::optional(slot()) : std::nullopt;
  slot_.reset();
  if (!is_entry) among_slots_ = label == "keyslots";
  if (is_first_version && value == "enabled")
    slot_ = {{"pbkdf", "pbkdf2"}, {"hash", header_["hash spec"]}, {"key", header_["mk bits"]}};
  if (among_slots_ && value.starts_with("luks2")) slot_.emplace();
  return ended;
}

Stored LuksDump::slot() const {
  const auto text = [&](const char* label) {
    const auto found = slot_->find(label);
    return found == slot_->end() ? "" : found->second.substr(0, found->second.find(' '));
  };
  const auto count = [&](const char* label) {
    return stored::number(text(label), fmt::format("key slot's \"{}\"", label));
  };
  if (text("pbkdf").empty()) throw UsageError("a key slot has no line PBKDF");
  Stored stored{.scheme = text("pbkdf")};
  if (stored.scheme == "pbkdf2") {
    stored.scheme += "-" + text("hash");
    stored.settings = {{"tcost", count("iterations")}};
  } else {
    stored.settings = {
        {"mcost", count("memory")}, {"tcost", count("time cost")}, {"threads", count("threads")}};
  }
  if (std::ranges::count(schemes(), stored.scheme, &Scheme::name) == 0)
    return {.kind = Stored::Kind::not_modelled, .scheme = printable(stored.scheme)};
  if (const char* key = text("cipher key").empty() ? "key" : "cipher key"; !text(key).empty())
    stored.settings["outlen"] = std::to_string(std::stoull(count(key)) / 8);
  return stored;
}

}  // namespace gpubench
