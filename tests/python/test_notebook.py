"""The notebook's cells, run in their order."""

import contextlib
import json
import os

from program import SOURCE, ProgramTest


class Notebook(ProgramTest):
    def test_it_goes_from_a_sweep_to_a_figure(self):
        os.environ["MPLBACKEND"] = "Agg"
        names = {}
        with contextlib.chdir(self.folder):
            for cell in json.loads((SOURCE / "examples/python/sweep.ipynb").read_text())["cells"]:
                if cell["cell_type"] == "code":
                    exec("".join(cell["source"]), names)
        self.assertEqual(names["advantage"].shape, (4, 2))
        self.assertTrue((names["advantage"] > 0).all(axis=None))
        self.assertTrue((self.folder / "advantage.pdf").read_bytes().startswith(b"%PDF"))
