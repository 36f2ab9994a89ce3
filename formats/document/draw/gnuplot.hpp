#pragma once

#include <string>
#include <string_view>

namespace gpubench {

// A string of gnuplot's language. All but letters, digits and spaces are written as octal escapes,
// so that gnuplot's scanner never meets a quote, a backtick, a macro or a line break of the text.
std::string gnuplot_string(std::string_view text);

// Starts gnuplot with no shell and no start-up file, and returns what it drew.
std::string run_gnuplot(std::string_view script);

}  // namespace gpubench
