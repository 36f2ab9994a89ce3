#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "input/text.hpp"

namespace gpubench {

using Json = nlohmann::ordered_json;

struct JsonHandlers {
  // What it throws is given the file and the line on which the object begins.
  std::function<void(const Json& object, std::uint64_t line)> on_object{};
  // If set, a record that a crash cut short is no fault.
  std::function<void(std::uint64_t line)> on_torn{};
};

// Judges by the first lines, and leaves them unread.
bool holds_json(TextReader& reader);

// Reads objects one at a time, whether each has a line or many, in an array or not.
void read_json_objects(TextReader& reader, const JsonHandlers& handlers);

std::string one_line(const Json& json);

}  // namespace gpubench
