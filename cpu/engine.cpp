#include "cpu/engine.hpp"

#include <map>

#include "cpu/lyra2/hash.hpp"
#include "cpu/lyra2/reference.hpp"

namespace gpubench::cpu {

const Engine& engine_for(const std::string& scheme) {
  static const std::map<std::string, Engine> engines{{"lyra2", {lyra2_reference, lyra2_hash}}};
  return engines.at(scheme);
}

}  // namespace gpubench::cpu
