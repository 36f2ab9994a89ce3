"""The rules of docs/architecture.md, held against the source."""

import re
import unittest

from program import SOURCE

# A folder may include from its own files and from the layers before its own.
LAYERS = [
    {"core"},
    {"input", "document", "cpu", "gpu"},
    {"pebbling", "cuda", "opencl"},
    {"schemes"},
    {"ceiling", "lib"},
    {"records"},
    {"devices"},
    {"measure"},
    {"advice", "tradeoff", "study"},
    {"report"},
    {"cli"},
]
LEVEL = {folder: level for level, layer in enumerate(LAYERS) for folder in layer}
SCHEMES = sorted(path.parent.name for path in SOURCE.glob("schemes/*/scheme.cpp"))


def sources(folders):
    for folder in folders:
        for path in sorted((SOURCE / folder).rglob("*.[ch]pp")):
            yield str(path.relative_to(SOURCE)), path.read_text()


def includes(text):
    return re.findall(r'^#include "(\w+/[^"]+)"', text, re.M)


def upward_includes(files):
    return [
        f"{name} includes {header}"
        for name, text in files
        for header in includes(text)
        if (below := header.split("/")[0]) != (own := name.split("/")[0])
        and LEVEL.get(below, len(LAYERS)) >= LEVEL[own]
    ]


def mentions(pattern, files):
    return [
        f"{name}: {line.strip()}"
        for name, text in files
        for line in text.splitlines()
        if re.search(pattern, re.sub(r"(^|\s)//.*", "", line), re.I)
    ]


class Layout(unittest.TestCase):
    maxDiff = None

    def test_every_folder_of_source_has_a_layer(self):
        folders = {path.parent.name for path in SOURCE.glob("*/*.[ch]pp")}
        self.assertEqual(folders, {*LEVEL, "bench"})

    def test_no_include_points_up_or_sideways(self):
        self.assertEqual(upward_includes(sources(LEVEL)), [])

    def test_such_an_include_is_found(self):
        text = '#include "core/a.hpp"\n#include "cpu/b.hpp"\n#include "cli/c.hpp"\n'
        self.assertEqual(
            upward_includes([("gpu/x.cpp", text)]),
            ["gpu/x.cpp includes cpu/b.hpp", "gpu/x.cpp includes cli/c.hpp"],
        )

    def test_only_its_folder_names_a_scheme(self):
        self.assertIn("lyra2", SCHEMES)
        # This program is named after one of them, and so is one whose files it reads. libcrypt
        # only ends like one.
        pattern = rf"(?<!li)({'|'.join(SCHEMES)})(?![-_]gpubench|-java)"
        libraries = set(LEVEL) - {"schemes", "lib", "study", "cli"}
        self.assertEqual(mentions(pattern, sources(libraries)), [])

    def test_only_the_command_line_knows_the_terminal(self):
        pattern = r"std::(cout|cerr|clog)|fmt::print|\b(f?printf|f?puts|isatty)\("
        printing = {line.split(":")[0] for line in mentions(pattern, sources(set(LEVEL) - {"cli"}))}
        # The worker is a program of its own, and a runtime has no listener to tell of a fallback.
        self.assertEqual(printing, {"devices/foreign/worker_main.cpp", "opencl/runtime.cpp"})

    def test_a_reference_shares_no_fast_code(self):
        for scheme in SCHEMES:
            references = list(SOURCE.glob(f"schemes/{scheme}/reference*"))
            self.assertTrue(references, scheme)
            for path in references:
                for header in includes(path.read_text()):
                    self.assertNotRegex(header, r"loops|isa/|blake2_round|gpu|/sponge", path)
