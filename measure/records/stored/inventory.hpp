// The parameter sets that users' files hold, and how often.
#pragma once

#include <map>

#include "measure/records/stored/stored_set.hpp"
#include "schemes/stored.hpp"

namespace gpubench {

class TextReader;
struct Layout;

// It keeps nothing of a stored string but its parameters, so its size does not grow with a file's.
class Inventory {
 public:
  explicit Inventory(Purpose purpose) : purpose_(purpose) {}

  // Any file that docs/check.md lists. `fields` names the password's in an export, if it is known.
  // Throws a UsageError that names the file and the line, and no salt, hash or user, also for a
  // hash that would otherwise be passed over.
  void read(TextReader& reader, const std::vector<std::string>& fields = {});
  void add(const Stored& stored, std::uint64_t count = 1);
  void add(const ParamsPtr& params, const std::string& flaw = "");

  std::vector<StoredSet> groups;  // in the order first met
  std::uint64_t without_hash = 0;
  bool has_only_accounts = true;  // and no plan, whose counts are of parameter sets
  std::vector<std::string> notes;

 private:
  void read_fields(TextReader& reader, const Layout& layout,
                   const std::vector<std::string>& wanted);
  void read_strings(TextReader& reader);
  void read_luks_dump(TextReader& reader);
  void read_checked(TextReader& reader);
  std::size_t group_of(StoredSet set);

  Purpose purpose_;
  std::map<Stored, std::size_t> by_spelling_;
  std::map<std::string, std::size_t> by_description_;
};

}  // namespace gpubench
