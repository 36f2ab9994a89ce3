// Run by the build: writes the manual page and the completions into a folder.
#include <cstdio>
#include <fstream>

#include "cli/help/help.hpp"

int main(int argc, char** argv) {
  using namespace gpubench;
  if (argc != 2) {
    std::fputs("usage: write_help FOLDER\n", stderr);
    return exit_usage;
  }
  commands::Session session;
  const std::vector<Command> commands = program_commands(session);
  for (const auto& [name, text] : {std::pair{"lyra2-gpubench.1", help::manual_page(commands)},
                                   {"lyra2-gpubench.bash", help::bash_completion(commands)},
                                   {"_lyra2-gpubench", help::zsh_completion(commands)},
                                   {"lyra2-gpubench.fish", help::fish_completion(commands)}}) {
    const std::string path = std::string(argv[1]) + "/" + name;
    if (!(std::ofstream(path) << text << std::flush)) {
      std::perror(path.c_str());
      return exit_failed;
    }
  }
  return exit_done;
}
