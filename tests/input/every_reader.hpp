#pragma once

#include <string_view>

namespace gpubench {

// Gives the bytes to each reader of users' files, and returns how many accepted them. Throws if one
// does anything but accept them with a sound result, or refuse them in one line that names the
// file.
int feed_every_reader(std::string_view bytes);

}  // namespace gpubench
