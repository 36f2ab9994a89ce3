#pragma once

#include <string>
#include <vector>

#include "core/scheme.hpp"

namespace gpubench::test {

// One known answer.
struct Vector {
  std::string origin;  // "lyra2.jsonl:17"
  ParamsPtr params;
  Input input;
  Bytes hash;
};

// Every line of a file in tests/vectors. Throws if the file is missing or empty.
std::vector<Vector> read_vectors(const std::string& file_name);

// Lyra2 parameters, with defaults for the keys left out.
ParamsPtr lyra2_params(const Settings& settings);

// The value of one parameter, as text.
std::string field(const Params& params, const std::string& key);

// The vectors, in groups that differ only in what no kernel is compiled for: the two costs, the
// output length and the input. Groups are in order of first appearance.
std::vector<std::vector<Vector>> by_cell_shape(const std::vector<Vector>& vectors);

}  // namespace gpubench::test
