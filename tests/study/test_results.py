"""The docs and figures are what the records in results/ give."""

import json
import re
import shutil

from program import PROGRAM, SOURCE, ProgramTest, execute


def commits_in(path):
    """Nothing for a file that is made from others here, or is an input."""
    if path.name == "targets.md":
        return re.findall(r"^lyra2-gpubench \S+ \((\S+)\)", path.read_text(), re.M) or [None]
    if path.name == "output.txt":
        return commits_in(path.with_name("records.jsonl"))
    # A study's hashes are judged against those that its source prints, whoever made them.
    if path.suffix != ".jsonl" or path.name in ("claims.jsonl", "hashes.jsonl"):
        return []
    return [json.loads(line).get("commit") for line in path.read_text().splitlines()]


class Results(ProgramTest):
    def test_every_file_is_from_a_clean_commit_of_this_history(self):
        git = ["git", "-C", SOURCE]
        is_whole = execute([*git, "rev-parse", "--is-shallow-repository"]).out == "false\n"
        if not is_whole:
            print("the search of the history ... skipped: this is no whole clone")
        history = {name[:12] for name in execute([*git, "rev-list", "HEAD"]).out.split()}
        for path in sorted(SOURCE.glob("results/**/*.*")):
            for commit in set(commits_in(path)):
                with self.subTest(path.name, folder=path.parent.name):
                    self.assertRegex(str(commit), r"\A[0-9a-f]{12}\Z")
                    self.assertTrue(commit in history or not is_whole, commit)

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
