"""The files that a report writes, the text in them, and the commands that they give."""

import contextlib
import csv
import json
import os
import pty
import re
import shlex
import subprocess
import termios
from collections import Counter

from made_up import ReportTest, defender, failed, gpu, model, study, words_of
from program import PHS_DEVICE, PROGRAM, SOURCE, Json, execute, program

SWEEP = sorted(SOURCE.glob("results/sweep/*.jsonl"))


def on_a_terminal(columns, *words):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    with subprocess.Popen([PROGRAM, *words], stdout=theirs, stderr=subprocess.DEVNULL):
        os.close(theirs)
        shown = b""
        # Linux ends a terminal's output with an error.
        with os.fdopen(ours, "rb", 0) as terminal, contextlib.suppress(OSError):
            while part := terminal.read(4096):
                shown += part
    return shown.decode().replace("\r", "")


class Terminal(ReportTest):
    def test_a_report_fits_and_loses_no_word(self) -> None:
        wide = Counter(self.exits(0, program("report", *SWEEP)).out.split())
        for columns in (80, 100, 200):
            shown = on_a_terminal(columns, "report", *SWEEP)
            self.assertLessEqual(max(map(len, shown.splitlines())), columns)
            self.assertEqual(wide - Counter(shown.split()), Counter())

    def test_a_failure_runs_on_in_a_table_that_is_cut(self) -> None:
        records = self.file(
            [
                defender(16, 100),
                gpu(16, 1000),
                failed(gpu(32, 1), "error", "the card fell off the bus, and took its memory along"),
            ]
        )
        wide = Counter(self.exits(0, program("report", records)).out.split())
        for columns in range(60, 100, 3):
            shown = Counter(on_a_terminal(columns, "report", records).split())
            self.assertEqual(wide - shown, Counter(), columns)

    def test_a_long_report_leaves_its_details_to_a_file_which_says_each_note_once(self) -> None:
        printed = self.exits(0, program("report", *SWEEP)).out
        self.exits(0, program("report", *SWEEP, "-o", self.folder / "page.md"))
        page = (self.folder / "page.md").read_text()
        for detail in ("in flight", "lyra2-gpubench run"):
            self.assertNotIn(detail, printed)
            self.assertIn(detail, page)
        self.assertLessEqual(page.count("PCIe"), 2)


class Files(ReportTest):
    def test_bad_destinations_are_refused_before_anything_is_written(self) -> None:
        records = self.file([defender(16, 100)], "records.csv")
        before = records.read_text()
        (self.folder / "link.csv").symlink_to(records)
        (self.folder / "folder.md").mkdir()
        for flag, name, cause in (
            ("-o", "records.csv", "would overwrite an input"),
            ("-o", "link.csv", "would overwrite an input"),
            ("-o", "out.pdf", "must end in .html, .md, .tex or .csv"),
            ("-o", "folder.md", "is a folder"),
            ("-o", "nowhere/out.md", "its folder does not exist"),
            ("--figures", "records.csv", "must be a folder"),
        ):
            self.assertIn(
                cause, self.exits(2, program("report", records, flag, self.folder / name)).err
            )
        self.assertEqual(records.read_text(), before)
        self.assertEqual(len(list(self.folder.iterdir())), 3)
        self.assertIn("needs a file", self.exits(2, program("report")).err)

    def test_a_write_that_fails_leaves_the_old_file(self) -> None:
        records, out = self.file(study()), self.folder / "out.md"
        out.write_text("old")
        limited = 'trap "" XFSZ; ulimit -f 1; exec "$@"'
        result = execute(["bash", "-c", limited, "bash", PROGRAM, "report", records, "-o", out])
        self.assertIn("cannot write", self.exits(1, result).err)
        self.assertEqual(out.read_text(), "old")
        self.assertEqual(sorted(self.folder.iterdir()), [out, records])

    def test_without_gnuplot_the_tables_are_still_written(self) -> None:
        page = self.folder / "out.html"
        result = program("report", self.file(study()), "-o", page, PATH=str(self.folder))
        self.assertIn("install gnuplot-nox", self.exits(1, result).err)
        self.assertIn("<td>measured GPU</td>", page.read_text())
        self.exits(0, program("report", self.file(study()), PATH=str(self.folder)))

    def test_the_csv_is_a_plan(self) -> None:
        self.written(study(), "out.csv")
        result = program("run --device model:h100 --json --from", self.folder / "out.csv")
        self.assertEqual(len(self.exits(0, result).lines()), 15)

    def test_many_records_are_bounded_on_the_page_and_whole_in_the_csv(self) -> None:
        lines = [model(mib, 1e6 / mib) for mib in range(1, 1501)]
        lines.append(failed(gpu(701, 1), "mismatch", "the one wrong hash"))
        page = self.written(lines, "out.html")
        self.assertIn("list 500 of 1,500 parameter sets", page)
        self.assertIn("thinned to 100 points", page)
        self.assertIn("the one wrong hash", page)
        self.assertEqual(len(self.rows(lines)), 1501)


class HostileText(ReportTest):
    def test_gnuplot_draws_it_and_runs_none_of_it(self) -> None:
        names = ["`touch x`", "\";system('touch x')#", "@a_{b}%s\\n", "<b>&#x0;", "\n!touch x\n"]
        run = 'cd "$1" && exec "$2" report "$3" --figures .'
        for name in names:
            device = {"id": name, "name": name, "kind": "gpu"}
            path = self.file([gpu(mib, 9 / mib, device=device, curve=[]) for mib in (1, 2)])
            self.exits(0, execute(["bash", "-c", run, "bash", self.folder, PROGRAM, path]))
            self.assertFalse((self.folder / "x").exists())
            in_svg = words_of(self.folder / "rate-argon2id.svg")
            in_pdf = execute(["pdftotext", self.folder / "rate-argon2id.pdf", "-"]).out
            for drawn in (in_svg, in_pdf):
                self.assertIn(name.replace("\n", "\\x0a"), drawn)

    def test_no_cell_of_the_csv_is_a_formula(self) -> None:
        names = ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", "\r=1", " =1", 'a,"=1', "a;=1"]
        text = self.written([gpu(16, 9, name, name) for name in names], "out.csv")
        for delimiter in ",;":
            for row in csv.reader(text.splitlines(), delimiter=delimiter):
                self.assertEqual([cell for cell in row if re.match(r"\s*[=+\-@]", cell)], [])
        shown = [row["device_name"] for row in csv.DictReader(text.splitlines())]
        self.assertEqual((shown[0], shown[7], len(shown)), ("'=1+1", 'a,"=1', len(names)))

    def test_markdown_and_the_terminal_get_only_text(self) -> None:
        lines = study("|<i>[a](b)*c*\n# d\x1b[2J\u009b")
        prose = re.sub(r"(?ms)^```$.*?^```$", "", self.written(lines, "out.md"))
        self.assertIn(r"Test Card\|&lt;i&gt;\[a\](b)\*c\*\\x0a\# d", prose)
        self.assertNotRegex(prose, r"<|(?<!\\)[\[*]|\n# d")
        result = self.report(lines)
        self.assertNotRegex(result.out + result.err, "[\x1b\u009b]")


class Commands(ReportTest):
    def repeat(self, lines: list[Json]) -> list[Json]:
        """Runs the commands of the report through a shell."""
        commands = re.findall(r"(?m)^    lyra2-gpubench (.*)$", self.report(lines).out)
        script = "".join(f"{shlex.quote(PROGRAM)} {command} --json\n" for command in commands)
        return self.exits(0, execute(["bash", "-e", "-c", script])).lines()

    def test_they_repeat_the_runs(self) -> None:
        library = self.folder / "it's a $(library)\n.so"
        library.symlink_to(PHS_DEVICE.removeprefix("phs:"))
        quick = "run --json --max-time 20ms --cores 1 --mcost 8"
        lines = []
        for words, *more in (
            (f"{quick},16 --device cpu --tcost 2 --seed 7 --columns 16",),
            (f"{quick} --device cpu --role attacker --kernel single --batch 2 --scheme scrypt",),
            (f"{quick} --patience 7s --device", f"phs:{library}"),
            ("run --json --scheme tigerphs --mcost 9,10 --device model:h100",),
            ("run --json --memory 1GiB --device model:h100 --device-memory 1500MB",),
        ):
            lines += self.exits(0, program(words, *more)).lines()

        def asked(records: list[Json]) -> list[str]:
            keys = ("scheme", "params", "role", "source", "status", "cores", "options")
            return sorted(json.dumps([r["device"]["id"], *(r[k] for k in keys)]) for r in records)

        self.assertEqual(asked(self.repeat(lines)), asked(lines))

    def test_trade_offs_are_drawn_beside_published_figures_and_repeat(self) -> None:
        lines = []
        for words in (
            "--scheme scrypt,argon2d --memory 256KiB --keep 1/2,1/3,1/4",
            "--scheme scrypt --memory 256KiB --keep 1/4 --execute --password a --salt b",
            "--graph catena-2 --nodes 96 --keep 1/2",
            "--mcost 16 --keep 1/16",
        ):
            lines += self.exits(0, program("tradeoff --json " + words)).lines()
        text = self.words(lines, "--figures", self.folder)
        self.assertIn("costs of known attacks, not proofs", text)
        self.assertRegex(text, r"1/4 executed [\d.]+× \S+ 1.75×")
        self.assertIn("infeasible: ", text)
        key = words_of(self.folder / "tradeoff.svg")
        for label in ("argon2 (published)", "scrypt at 256 KiB (simulated)", "executed (measured)"):
            self.assertIn(label, key)
        self.assertEqual(len(self.rows(lines)), len(lines))

        def found(records: list[Json]) -> list[str]:
            keys = ("params", "graph", "keep", "options", "computation_penalty", "hash_hex")
            return sorted(json.dumps([r.get(k) for k in keys]) for r in records)

        self.assertEqual(found(self.repeat(lines)), found(lines))
