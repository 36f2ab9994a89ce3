"""The docs and figures are what the records in results/ give."""

import shutil

from program import PROGRAM, SOURCE, ProgramTest, execute


class Results(ProgramTest):
    def test_nothing_has_drifted_but_what_is_changed_here(self) -> None:
        """One run shows both that the check passes the rest, and that it can fail."""
        shutil.copy(SOURCE / "README.md", self.folder)
        for name in ("docs", "results"):
            shutil.copytree(SOURCE / name, self.folder / name)
        changed = {"docs/ceilings.md": "**", "results/studies/parity/README.md": "at most"}
        for name, words in changed.items():
            path = self.folder / name
            path.write_text(path.read_text().replace(words, "1"))

        script = SOURCE / "tools/rebuild-docs"
        result = execute([script, "--check", "--program", PROGRAM, "--root", self.folder])
        print(result.out.split("\n")[0] if "skipped" in result.out else "")
        drifted = {
            line.split()[0] for line in result.out.splitlines() if line.endswith("from the records")
        }
        self.assertEqual((result.status, drifted), (1, set(changed)), result.out + result.err)
