// The parameter sets that users' files hold, and how often.
#pragma once

#include <map>

#include "schemes/stored.hpp"

namespace gpubench {

class TextReader;

// It keeps nothing of a stored string but its parameters, so its size does not grow with a file's.
class Inventory {
 public:
  struct Group {
    ParamsPtr params{};  // null for a scheme that is known and not modelled
    std::string unmodelled{};
    std::string flaw{};         // that no cost makes up for
    bool cost_unknown = false;  // as Stored::Kind has it
    std::uint64_t count = 0;
  };

  explicit Inventory(Purpose purpose) : purpose_(purpose) {}

  // Stored strings one to a line, `cryptsetup luksDump`, or whatever `read_plan` takes. Throws a
  // UsageError that names the file and the line, and no salt, hash or user, also for a hash that
  // would otherwise be passed over.
  void read(TextReader& reader);
  void add(const Stored& stored);
  void add(const ParamsPtr& params, const std::string& flaw = "");

  std::vector<Group> groups;  // in the order first met
  std::uint64_t without_hash = 0;
  std::vector<std::string> notes;

 private:
  void read_strings(TextReader& reader);
  void read_luks_dump(TextReader& reader);
  std::size_t group_of(Group group);

  Purpose purpose_;
  std::map<Stored, std::size_t> by_spelling_;
  std::map<std::string, std::size_t> by_description_;
};

}  // namespace gpubench
