"""The CSV in pandas, and the tables in LaTeX."""

import re
import textwrap

from made_up import ReportTest, defender, failed, gpu, model, study
from program import SOURCE, execute, program

HOSTILE = r"\input{x} $a_b^c$ & 50% #1 ~ <é> | [x] --y"


class Exports(ReportTest):
    def test_the_manuals_recipe_for_pandas(self):
        lines = [
            make(mib, rate / mib / tcost, tcost=tcost)
            for make, rate in ((defender, 10), (model, 1000))
            for mib in (1, 2)
            for tcost in (1, 4)
        ]
        self.written([*lines, model(1, 7, scheme="scrypt")], "results.csv")
        manual = (SOURCE / "docs/commands.md").read_text()
        recipe = textwrap.dedent(
            re.search(r"^    import pandas.*\n(?:    .*\n|\n)+", manual, re.M)[0]
        )
        script = f"import os\nos.chdir({str(self.folder)!r})\n{recipe}"
        out = self.exits(0, execute(["/usr/bin/python3", "-c", script])).out
        self.assertRegex(" ".join(out.split()), r"tcost 1 4 .*1024 1000.0 250.0 .*2048 500.0 125.0")

    def test_a_csv_of_several_schemes_is_still_a_plan(self):
        file = self.folder / "all.jsonl"
        words = "run --device model:t4 --scheme"
        self.exits(
            0,
            program(words, "lyra2,argon2id,scrypt,tigerphs,yescrypt", "--memory=8MiB", "-o", file),
        )
        self.exits(0, program(words, "bcrypt,pbkdf2-sha1", "-o", file))
        self.exits(0, program("report", file, "-o", self.folder / "all.csv"))
        saved = self.folder / "saved.csv"
        script = "import pandas, sys; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"
        self.exits(0, execute(["/usr/bin/python3", "-c", script, self.folder / "all.csv", saved]))

        def plan(path):
            records = self.exits(0, program("run --device model:t4 --json --from", path)).lines()
            return [(record["scheme"], record["params"]) for record in records]

        self.assertEqual(len(plan(file)), 7)
        self.assertCountEqual(plan(self.folder / "all.csv"), plan(file))
        self.assertCountEqual(plan(saved), plan(file))
        saved.write_text(saved.read_text().replace(",256.0,", ",128,"))
        error = self.exits(2, program("run --from", saved)).err
        self.assertIn('as "128" under "columns" and as "256" under "parameters"', error)

    def test_latex_typesets_the_tables_and_text_stays_text(self):
        lines = [*study(), *(model(mib, 5) for mib in range(300, 400))]
        lines.append(failed(gpu(3, 1), "error", HOSTILE))
        tables = self.written(lines, "tables.tex", "--gpu-price", "2/h")
        self.assertIn(r"\toprule", tables)
        (self.folder / "paper.tex").write_text(
            r"\documentclass{article}\usepackage{booktabs,graphicx}"
            r"\begin{document}\input{tables}\end{document}"
        )
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
        log = self.exits(0, execute(["env", "-C", self.folder, *command])).out
        self.assertNotIn("Overfull", log)
        text = execute(["pdftotext", "-layout", self.folder / "paper.pdf", "-"]).out
        for words in (r"\input{x}", "& 50% #1", "[x]", "--y", "399 MiB"):
            self.assertIn(words, text)
