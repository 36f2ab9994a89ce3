#pragma once

#include <map>
#include <unordered_map>

#include "formats/input/containers/containers.hpp"
#include "schemes/stored.hpp"

namespace gpubench {

inline constexpr std::size_t most_spellings = 100'000;
inline constexpr const char* spellings_complaint = "more than the limit of 100,000 parameter sets";

// What each field of an export holds. A pipe is read only once, so every field is judged as if it
// were the password's, and that is chosen at the end. No value is kept.
class Tally {
 public:
  struct Seen {
    std::uint64_t count = 0;
    std::uint64_t first_line = 0;

    void add(std::uint64_t line) { first_line = count++ == 0 ? line : first_line; }
  };

  struct Field {
    std::string name{};
    std::string parent{};  // the key of the JSON object that it is in
    bool is_named_password = false;
    std::map<Stored, Seen> strings{};
    Seen labelled{};  // hashes that tell their scheme, whole or not
    Seen bare{};
    Seen wordy{};  // unknown, and long enough for a password
    Seen unknown{};
    std::string first_cause{};  // for which one is unknown
    std::uint64_t blanks = 0;
  };

  explicit Tally(const TextReader& reader) : reader_(&reader) {}

  // They refer to this object.
  FieldHandlers handlers();
  // The wanted fields, or else the one that holds stored strings. Throws a UsageError that lists
  // the choices. Where keys may be users' names, it lists such a one by its line alone.
  [[nodiscard]] std::vector<Field> choose(const std::vector<std::string>& wanted,
                                          bool keys_may_be_users) const;

 private:
  struct OpenObject {
    std::string key;
    Settings members{};
  };

  Field& field_named(std::string_view name, std::uint64_t line);
  void add(const FieldValue& value);
  void add_string(Field& field, std::string_view text, std::uint64_t line);
  bool add_json(Field& field, std::string_view text, std::uint64_t line);
  void add_reading(Field& field, std::uint64_t line, const auto& read);
  void note_member(const FieldValue& value);
  std::optional<OpenObject> close_object();

  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  const TextReader* reader_;
  std::unordered_map<std::string, Field, NameHash, std::equal_to<>> fields_;
  std::vector<OpenObject> open_;
  std::size_t spellings_ = 0;
  bool has_described_ = false;
};

}  // namespace gpubench
