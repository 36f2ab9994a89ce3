// Run by the build: writes a Python function for each command, and the same as a stub.
#include <fmt/core.h>

#include <fstream>

#include "commands/options.hpp"
#include "python/keywords.hpp"

namespace gpubench::python {
namespace {

std::string function_for(const commands::Command& command, bool is_stub) {
  using commands::Takes;
  std::string signature = command.files != nullptr ? "    *files: File,\n" : "    *,\n";
  std::string help = command.files != nullptr ? "    files: " + command.files_help + "\n" : "";
  for (const commands::Option& option : command.options) {
    const char* type = option.takes == Takes::nothing ? "bool = False"
                       : option.takes == Takes::one   ? "Value | None = None"
                                                      : "Value | Iterable[Value] | None = None";
    signature += fmt::format("    {}: {},\n", keyword_for(option.key), type);
    help += fmt::format("    {}: {}\n", keyword_for(option.key),
                        replaced(option.help, "\n", "\n        "));
  }
  return fmt::format(
      R"(

def {0}(
{1}    progress: Progress | None = None,
) -> Result:
    """{2}.

{3}    progress: is told what is being done
    """
{4})",
      command.name, signature, command.summary, help,
      is_stub ? "" : fmt::format("    return call(\"{}\", **locals())\n", command.name));
}

}  // namespace
}  // namespace gpubench::python

int main(int argc, char** argv) {
  gpubench::commands::Session session;
  for (const std::string path : std::span(argv + 1, argv + argc)) {
    std::ofstream file(path);
    file << "from collections.abc import Iterable\n\nfrom ._calls import File, Progress, Result, "
            "Value, call\n";
    for (const auto& command : gpubench::commands::all_commands(session))
      file << gpubench::python::function_for(command, path.ends_with(".pyi"));
    if (!file.flush()) return 1;
  }
}
