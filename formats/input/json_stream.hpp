#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "formats/input/text.hpp"

namespace gpubench {

using Json = nlohmann::ordered_json;

struct JsonHandlers {
  // What it throws is given the file and the line on which the object begins.
  std::function<void(const Json& object, std::uint64_t line)> on_object{};
  // If set, a record that a crash cut short is no fault, nor is a line of text among records.
  std::function<void(std::uint64_t line, std::string_view remark)> on_damage{};
};

// Whether a line to come is a record as this program writes it. They all stay unread.
bool holds_record(TextReader& reader);
// Whether that is so, or the first lines are JSON.
bool holds_json(TextReader& reader);

// Reads objects one at a time, whether each has a line or many, in an array or not.
void read_json_objects(TextReader& reader, const JsonHandlers& handlers);

std::string one_line(const Json& json);

}  // namespace gpubench
