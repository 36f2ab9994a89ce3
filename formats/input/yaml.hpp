#pragma once

#include "formats/input/json_stream.hpp"

namespace gpubench {

// One small document, in which every scalar is a string. JSON is YAML too.
Json read_yaml(TextReader& reader);

}  // namespace gpubench
