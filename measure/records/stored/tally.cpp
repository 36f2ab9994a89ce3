#include "measure/records/stored/tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "measure/records/stored/field_names.hpp"
#include "schemes/described.hpp"
#include "schemes/stored_parts.hpp"
#include "schemes/stray_hashes.hpp"

namespace gpubench {
namespace {

constexpr std::size_t longest_field_name = 400;

// Most values are dates, numbers and words, which need not be tried against every form.
bool may_be_stored(std::string_view text) {
  constexpr std::size_t shortest_bare = 32;
  return (text.size() >= shortest_bare && text.find('@') == std::string_view::npos) ||
         text.find('$') != std::string_view::npos || text.ends_with("...") ||
         std::string_view("{*!").find(text.front()) != std::string_view::npos;
}

// Dumps write a binary column as 0xHEX or \xHEX. It may hold a string, or a digest's own bytes.
std::optional<std::string> blob_in(std::string_view text) {
  if (!(text.starts_with("0x") || text.starts_with("\\x"))) return {};
  text.remove_prefix(2);
  if (text.size() % 2 != 0 || !stored::is_hex(text)) return {};
  const Bytes bytes = parse_hex("", text);
  const bool is_text =
      std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte > 0 && byte < 0x80; });
  return is_text ? std::string(bytes.begin(), bytes.end()) : std::string(text);
}

void add_unknown(Tally::Field& field, std::uint64_t line, std::string_view cause) {
  if (field.unknown.count == 0) field.first_cause = cause;
  field.unknown.add(line);
}

// Where it first shows that it may be the password's; 0 if it never does.
std::uint64_t telling_line(const Tally::Field& field, bool takes_bare) {
  if (field.labelled.count != 0) return field.labelled.first_line;
  if (field.bare.count != 0 && (field.is_named_password || takes_bare))
    return field.bare.first_line;
  return field.is_named_password ? field.wordy.first_line : 0;
}

bool is_called(const Tally::Field& field, const std::string& wanted) {
  const std::string name = "." + lower_case(field.name);
  return !field.name.empty() && name.ends_with("." + lower_case(trimmed(wanted)));
}

std::string choices_among(std::vector<const Tally::Field*> fields, bool keys_may_be_users) {
  std::ranges::sort(fields, {}, [](const Tally::Field* field) {
    return std::pair(telling_line(*field, true), field->name);
  });
  std::vector<std::string> choices;
  for (const Tally::Field* field : fields) {
    const bool is_safe =
        !holds_hash(field->name) && (!keys_may_be_users || names_account_field(field->name));
    choices.push_back(fmt::format("{} (line {})",
                                  field->name.empty() ? "text outside any field"
                                  : is_safe           ? shortened(field->name, 80)
                                                      : "a key that may be a user's name",
                                  telling_line(*field, true)));
  }
  return listed(choices, 10);
}

}  // namespace

FieldHandlers Tally::handlers() {
  return {.on_value = [this](const FieldValue& value) { add(value); },
          .on_open = [this](std::string_view key) { open_.push_back({std::string(key)}); },
          .on_close =
              [this](std::uint64_t line) {
                const std::optional<OpenObject> object = close_object();
                if (!object || !describes_hash(object->members)) return;
                has_described_ = true;
                add_reading(field_named(object->key, line), line,
                            [&] { return read_described(object->members); });
              }};
}

Tally::Field& Tally::field_named(std::string_view name, std::uint64_t line) {
  name = name.substr(0, longest_field_name);
  if (const auto known = fields_.find(name); known != fields_.end()) return known->second;
  if (fields_.size() == most_fields) reader_->fail(line, fields_complaint);
  return fields_[std::string(name)] = {
             .name = std::string(name),
             .parent = open_.empty() ? "" : open_.back().key.substr(0, longest_field_name),
             .is_named_password = names_password(name)};
}

void Tally::note_member(const FieldValue& value) {
  if (open_.empty() || value.field.empty()) return;
  if (std::string key = lower_case(value.field); may_describe(key))
    open_.back().members.try_emplace(std::move(key), value.text.substr(0, longest_field_name));
}

// Nothing if it cannot describe a hash by itself.
std::optional<Tally::OpenObject> Tally::close_object() {
  OpenObject object = std::move(open_.back());
  open_.pop_back();
  if (object.members.empty()) return {};
  if (open_.empty()) return object;
  // Keycloak and LUKS spread a hash's members over two levels, in any order.
  OpenObject& outer = open_.back();
  const bool is_of_slot =
      object.key == "kdf" && outer.key != "kdf" && !describes_hash(outer.members);
  if (!is_of_slot && object.key != "additionalParameters") return object;
  object.members.merge(outer.members);
  outer.members = std::move(object.members);
  if (is_of_slot) outer.key = object.key;
  return {};
}

void Tally::add(const FieldValue& value) {
  if (value.field.empty()) {
    if (holds_long_labelled_hash(value.text)) field_named("", value.line).labelled.add(value.line);
    return;
  }
  note_member(value);
  Field& field = field_named(value.field, value.line);
  const std::string_view text = trimmed(value.text);
  if (is_null(text)) {
    ++field.blanks;
  } else if (const std::optional<std::string> blob = blob_in(text)) {
    add_string(field, *blob, value.line);
  } else if (!add_json(field, text, value.line)) {
    add_string(field, text, value.line);
  }
}

// `read` gives nothing for a value of no known form, and throws for a broken one.
void Tally::add_reading(Field& field, std::uint64_t line, const auto& read) {
  std::optional<Stored> found;
  try {
    found = read();
  } catch (const UsageError& error) {
    field.labelled.add(line);
    return add_unknown(field, line, error.what());
  }
  if (!found) return add_unknown(field, line, "it is of no known form");
  if (found->kind != Stored::Kind::no_hash)
    (found->remarks.is_bare ? field.bare : field.labelled).add(line);
  const auto [place, is_new] = field.strings.try_emplace(std::move(*found));
  if (is_new && ++spellings_ > most_spellings) reader_->fail(line, spellings_complaint);
  place->second.add(line);
}

void Tally::add_string(Field& field, std::string_view text, std::uint64_t line) {
  constexpr std::size_t shortest_password = 6;  // so not "false"
  add_reading(field, line, [&] {
    std::optional<Stored> found = may_be_stored(text) ? read_stored_value(text) : std::nullopt;
    if (found) return found;
    if (holds_long_labelled_hash(text))
      throw UsageError("it is of no known form, or stands among other text");
    if (text.size() >= shortest_password) field.wordy.add(line);
    return found;
  });
}

// A value that is JSON counts for each hash within it.
bool Tally::add_json(Field& field, std::string_view text, std::uint64_t line) {
  if (!text.starts_with('{') || !text.ends_with('}')) return false;
  bool is_accounted_for = false;
  std::vector<OpenObject> outer = std::exchange(open_, {});
  const auto on_value = [&](const FieldValue& value) {
    note_member(value);
    if (is_null(value.text) ||
        !(holds_long_labelled_hash(value.text) || names_password(value.field)))
      return;
    is_accounted_for = true;
    add_string(field, value.text, line);
  };
  const auto on_close = [&](std::uint64_t /*line*/) {
    const std::optional<OpenObject> object = close_object();
    if (!object || !(guards_no_password(object->members) || describes_hash(object->members)))
      return;
    is_accounted_for = true;
    if (describes_hash(object->members))
      add_reading(field, line, [&] { return read_described(object->members); });
  };
  const bool is_json = read_json_fields(text, {on_value, handlers().on_open, on_close});
  open_ = std::move(outer);
  if (is_json && !is_accounted_for) add_unknown(field, line, "it is of no known form");
  return is_json;
}

std::vector<Tally::Field> Tally::choose(const std::vector<std::string>& wanted,
                                        bool keys_may_be_users) const {
  const auto those = [&](const auto& holds) {
    std::vector<const Field*> found;
    for (const auto& [name, field] : fields_) {
      if (holds(field)) found.push_back(&field);
    }
    return found;
  };
  const auto possible = those([](const Field& field) { return telling_line(field, true) != 0; });
  const auto refuse = [&](const std::string& cause, const std::vector<const Field*>& choices) {
    reader_->fail(0, choices.empty()
                         ? cause
                         : fmt::format("{}; give {} for each that holds passwords: {}", cause,
                                       keyed("field"), choices_among(choices, keys_may_be_users)));
  };
  for (const std::string& name : wanted) {
    if (those([&](const Field& field) { return is_called(field, name); }).empty())
      refuse(fmt::format("it has no field {}", shortened(name, 80)), possible);
  }
  const auto chosen = those([&](const Field& field) {
    // Beside parameters that are spelt out, these are a function's name and its output.
    const bool is_a_part = has_described_ && field.labelled.count + field.bare.count == 0 &&
                           (field.name == "hash" || field.name == "digest");
    if (wanted.empty()) return !is_a_part && telling_line(field, false) != 0;
    return std::ranges::any_of(wanted,
                               [&](const std::string& name) { return is_called(field, name); });
  });
  if (chosen.empty()) {
    refuse(possible.empty()
               ? "no field holds stored strings, and this is no plan, which would name "
                 "a scheme and its parameters"
               : "only bare hex was found, which may be no password's",
           possible);
  }
  if (wanted.empty() && chosen.size() > 1) refuse("hashes stand in more than one place", chosen);
  if (chosen.front()->name.empty())
    reader_->fail(chosen.front()->labelled.first_line, "a hash seems to stand outside any field");

  std::vector<Field> fields;
  for (const Field* field : chosen) {
    Field& copy = fields.emplace_back(*field);
    // Such as an account whose list of credentials is empty.
    const auto parent = fields_.find(field->parent);
    if (parent != fields_.end() && std::ranges::count(chosen, &parent->second) == 0)
      copy.blanks += parent->second.blanks;
  }
  return fields;
}

}  // namespace gpubench
