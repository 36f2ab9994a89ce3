#include "cpu/reference.hpp"

#include <map>

namespace gpubench::cpu {

Bytes reference_hash(const Params& params, const Input& input) {
  static const std::map<std::string, Bytes (*)(const Params&, const Input&)> references{
      {"lyra2", lyra2_reference},    {"argon2id", argon2_reference},
      {"argon2i", argon2_reference}, {"argon2d", argon2_reference},
      {"scrypt", scrypt_reference},  {"tigerphs", tigerphs_reference}};
  return references.at(params.scheme())(params, input);
}

}  // namespace gpubench::cpu
