#pragma once

#include <string_view>

namespace gpubench::eval {

// cards.json or known_answers.jsonl, as the build found it.
std::string_view embedded_file(std::string_view name);

}  // namespace gpubench::eval
