#pragma once

#include <fstream>
#include <map>
#include <sstream>
#include <string>

#include "core/text.hpp"
#include "formats/input/text.hpp"

namespace gpubench {

inline std::string content_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline std::string sample(const std::string& name) {
  return content_of(SOURCE_DIR "/tests/input/samples/" + name);
}

inline std::string with(std::string text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) throw std::logic_error("nothing to replace");
  return replaced(std::move(text), from, to);
}

inline std::string encode(std::string text, std::string_view encoding) {
  return take_converted(text, utf8, encoding);
}

// The same text, as different programs save it.
inline std::map<std::string, std::string> saved_forms(const std::string& text) {
  const std::string mark = "\xef\xbb\xbf";
  const std::string windows = with(text, "\n", "\r\n");
  return {{"BOM", mark + text},
          {"CRLF", windows},
          {"CR", with(text, "\n", "\r")},
          {"blank lines", "\n" + with(text, "\n", "\n \n\n")},
          {"no last newline", text.substr(0, text.size() - 1)},
          {"fenced", "```text\n" + text + "```\n"},
          {"Ctrl-Z", windows + "\x1a"},
          {"UTF-16LE", encode(mark + windows, "UTF-16LE")},
          {"UTF-16BE", encode(mark + text, "UTF-16BE")},
          {"bare UTF-16LE", encode(text, "UTF-16LE")},
          {"bare UTF-16BE", encode(windows, "UTF-16BE")}};
}

}  // namespace gpubench
