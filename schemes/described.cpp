#include "schemes/described.hpp"

#include "schemes/list.hpp"
#include "schemes/stored_parts.hpp"

namespace gpubench {
namespace {

// The first of the members that is there, or else nothing.
std::optional<std::string> first_of(const Settings& members,
                                    std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const auto found = members.find(key);
    if (found == members.end()) continue;
    // A data frame writes 3 as 3.0.
    const std::string& value = found->second;
    return lower_case(value.ends_with(".0") ? value.substr(0, value.size() - 2) : value);
  }
  return {};
}

std::string scheme_described(const Settings& members) {
  if (const auto number = first_of(members, {"kdftype", "kdf"}))
    return *number == "0" ? "pbkdf2-sha256" : *number == "1" ? "argon2id" : "";
  const std::string name = first_of(members, {"algorithm", "type"}).value_or("");
  if (name == "argon2") return name + first_of(members, {"type"}).value_or("");
  if (name == "pbkdf2") return name + "-" + first_of(members, {"hash"}).value_or("sha1");
  return replaced(name, "_", "-");
}

bool is_described(const std::string& scheme) {
  return (scheme.starts_with("argon2") || scheme.starts_with("pbkdf2")) &&
         std::ranges::count(schemes(), scheme, &Scheme::name) != 0;
}

}  // namespace

bool may_describe(std::string_view key) {
  static const std::vector<std::string> keys = split(
      "algorithm type hash kdf kdftype iterations hashiterations kdfiterations time memory "
      "kdfmemory parallelism kdfparallelism cpus version hashlength key_size salt keyslots digits "
      "credentialpublickey remainingcodes",
      ' ');
  return std::ranges::find(keys, key) != keys.end();
}

bool guards_no_password(const Settings& members) {
  return first_of(members, {"keyslots", "digits", "credentialpublickey", "remainingcodes"}) &&
         first_of(members, {"type"}) != "password";
}

bool describes_hash(const Settings& members) {
  if (guards_no_password(members)) return false;
  return first_of(members, {"hashiterations", "kdfiterations"}) ||
         (members.contains("salt") && first_of(members, {"iterations", "memory"})) ||
         (first_of(members, {"iterations", "time"}) && is_described(scheme_described(members)));
}

Stored read_described(const Settings& members) {
  Stored found{.scheme = scheme_described(members)};
  if (!is_described(found.scheme))
    return {.kind = Stored::Kind::cost_unknown, .scheme = "another function or digest"};
  const auto count = [&](std::string_view what, std::initializer_list<std::string_view> keys) {
    return stored::number(first_of(members, keys).value_or(""), what);
  };
  found.settings["tcost"] =
      count("count of iterations", {"hashiterations", "kdfiterations", "iterations", "time"});
  if (found.scheme.starts_with("argon2")) {
    const std::uint64_t unit = members.contains("kdfmemory") ? 1024 : 1;
    found.settings["mcost"] =
        std::to_string(unit * std::stoull(count("memory", {"kdfmemory", "memory"})));
    found.settings["threads"] = count("count of lanes", {"parallelism", "kdfparallelism", "cpus"});
    if (first_of(members, {"version"}) == "1") found.settings["argon2_version"] = "16";
  }
  if (first_of(members, {"hashlength", "key_size"}))
    found.settings["outlen"] = count("length", {"hashlength", "key_size"});
  // Only the whole key can open a key slot.
  if (members.contains("key_size") && find_scheme(found.scheme).parse(found.settings)->shortcut())
    found.settings["pbkdf2_use"] = "key";
  return found;
}

}  // namespace gpubench
