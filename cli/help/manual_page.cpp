#include <fmt/core.h>

#include <map>

#include "cli/help/help.hpp"
#include "core/version.hpp"

namespace gpubench::help {
namespace {

// Text that roff shows as it is, so that an example can be pasted into a shell.
std::string roff(std::string_view text) {
  static const std::map<char, std::string> replacements{
      {'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"}, {'"', "\\(dq"},
      {'`', "\\(ga"}, {'^', "\\(ha"}, {'~', "\\(ti"},  {'\n', "\n.br\n\\&"}};
  std::string result = "\\&";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < 0x80) {
      result += replacements.contains(text[at]) ? replacements.at(text[at]) : std::string{text[at]};
      continue;
    }
    const int more = byte >= 0xf0 ? 3 : byte >= 0xe0 ? 2 : 1;  // of this UTF-8 sequence
    unsigned code = byte & (0x3fU >> more);
    for (int i = 0; i < more; ++i)
      code = code << 6U | (static_cast<unsigned>(text.at(++at)) & 0x3fU);
    result += fmt::format("\\[u{:04X}]", code);
  }
  return result;
}

std::string describe(const Option& flag) {
  std::string text = fmt::format(".TP\n\\fB{}\\fR", roff(join(spellings(flag))));
  if (!flag.value.empty()) text += fmt::format(" \\fI{}\\fR", roff(flag.value));
  return fmt::format("{}\n{}\n", text, roff(flag.help));
}

std::string describe(const Command& command) {
  std::string text = fmt::format(".SH \"COMMAND: {}\"\n{}.\n", command.name, roff(command.summary));
  if (command.files != nullptr)
    text += fmt::format(".TP\n.I ARGUMENT\n{}\n", roff(command.files_help));
  std::string group;
  for (const Option& flag : command.options) {
    if (flag.group != group) text += fmt::format(".SS {}\n", roff(flag.group));
    group = flag.group;
    text += describe(flag);
  }
  text += ".SS Examples\n";
  for (const std::string& example : command.examples) {
    text += fmt::format(".HP 4\n{} {}\n", roff(program_name), roff(example));
  }
  return text;
}

constexpr const char* closing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
A wrong hash, a failed device, or a budget that cannot be met.
.TP
.B 2
Bad usage or input.
.SH FILES
.TP
.I \(ti/.cache/lyra2\-gpubench
Compiled kernels and the tuner's choices; under
.B $XDG_CACHE_HOME
if that is set.
It is safe to delete, and need not be writable.
.SH SEE ALSO
The manual, in
.I share/doc/lyra2\-gpubench
of the folder that this program was installed to, covers devices, the method and its limits,
the record, and the C library
.BR liblyra2 .
)";

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
  const std::string name = roff(program_name);
  std::string text = fmt::format(
      ".TH LYRA2\\-GPUBENCH 1 \"\" \"{0} {1}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\n{0} \\- {2}\n"
      ".SH SYNOPSIS\n.B {3}\n.I COMMAND\n.RI [ OPTIONS ]\n.br\n"
      ".B {3}\n.RI [ COMMAND ]\n.B \\-\\-help\n.br\n.B {3} \\-\\-version\n"
      ".SH DESCRIPTION\n"
      "Measures Lyra2 and other password hashes as a defender's CPU and an attacker's GPU\n"
      "compute them.\nIt hashes only inputs that it makes itself.\n"
      "Tables go to standard output, and progress and warnings to standard error.\n",
      program_name, version(), program_summary, name);
  for (const Command& command : commands) {
    text += fmt::format(".TP\n.B {}\n{}\n", command.name, roff(command.summary));
  }
  for (const Command& command : commands) text += describe(command);
  return text + closing;
}

}  // namespace gpubench::help
