#pragma once

#include <string>
#include <string_view>

namespace gpubench {

// False, with errno set, if it could not.
bool write_all(int descriptor, std::string_view text);

// Leaves the file as it was, or whole with the new text. Throws a std::runtime_error naming it.
void replace_file(const std::string& path, std::string_view text);

}  // namespace gpubench
