"""The manual page and the completions, in the real groff and shells, against --help."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from program import ProgramTest, execute, program

HELP = Path(os.environ["BUILD"]) / "cli/help"
COMMANDS = re.findall(r"^  ([a-z]+)  ", program("--help").out, re.MULTILINE)

BASH = """
source "$1"
COMP_LINE=$2 COMP_POINT=${#2}
_lyra2_gpubench lyra2-gpubench "${2##*[ :=]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""

# Zsh completes only at a terminal. This types the line and a tab, and lists what was offered.
ZSH = r"""
zmodload zsh/zpty
export TERM=xterm COLUMNS=250 LINES=200
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D; PS1=re''ady:"
zpty -r shell screen '*ready:*'
zpty -w shell "zstyle ':completion:*' verbose no; bindkey '^I' list-choices; unsetopt listtypes"
zpty -r shell screen '*ready:*'
zpty -w shell "$2"$'\t\C-u'exit
zpty -r shell screen '*exit*'
print -r -- "$screen"
"""


def options_of(command: str) -> set[str]:
    return set(re.findall(r"^  (?:-\w,)?(--[a-z0-9-]+)", program(f"{command} --help").out, re.M))


class Help(ProgramTest):
    def need(self, tool: str) -> None:
        if not shutil.which(tool):
            self.skipTest(f"there is no {tool}")

    def test_the_manual_page_has_every_option_and_example(self) -> None:
        self.need("groff")
        shown = execute(["groff", "-man", "-ww", "-Tutf8", "-P-cbou", HELP / "lyra2-gpubench.1"])
        self.assertEqual(self.exits(0, shown).err, "")
        sections = dict(re.findall(r"^COMMAND: (\w+)\n(.*?)(?=^\S)", shown.out, re.M | re.S))
        self.assertEqual(list(sections), COMMANDS)
        for command, section in sections.items():
            for option in options_of(command) - {"--help"}:
                self.assertRegex(section, rf"\n +(-\w, )?{option}\s")
            for example in program(f"{command} --help").out.split("Examples:\n")[1].splitlines():
                self.assertIn(" ".join(example.split()), " ".join(section.split()))

    def completes(self, offers: Callable[[str], str]) -> None:
        def words(typed: str) -> set[str]:
            lines = offers("lyra2-gpubench " + typed).splitlines()
            return {line.split("\t")[0].removeprefix("cpu:").rstrip("=") for line in lines if line}

        self.assertIn("run", COMMANDS)
        self.assertLessEqual(set(COMMANDS), words(""))
        for command in COMMANDS:
            self.assertEqual(words(f"{command} --"), options_of(command), command)
        self.assertEqual(words("run --scheme argon2i"), {"argon2i", "argon2id"})
        self.assertEqual(words("run --device cpu --device cpu:ref"), {"reference"})

    def test_bash(self) -> None:
        script = HELP / "lyra2-gpubench.bash"
        self.completes(lambda line: execute(["bash", "-c", BASH, "-", script, line]).out)

    def test_zsh(self) -> None:
        self.need("zsh")

        def offers(line: str) -> str:
            screen = execute(["timeout", "60", "zsh", "-fc", ZSH, "-", HELP, line]).out
            # The list starts on the line below, and ends where the cursor goes back up.
            listed = re.split(r"\x1b\[\d*A", screen.split("\n", 1)[1])[0]
            return "\n".join(re.sub(r"\x1b\[[\d;?]*\w", " ", listed).split())

        self.completes(offers)

    def test_fish(self) -> None:
        self.need("fish")
        command = ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]"]
        script = HELP / "lyra2-gpubench.fish"
        self.completes(lambda line: execute([*command, script, line], HOME=str(self.folder)).out)
