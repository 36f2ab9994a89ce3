"""The rules of docs/architecture.md, held against the source."""

import re
import unittest

from program import SOURCE

# A folder may include from its own files and from the layers before its own. Those with a slash
# are parts of a top-level folder, which keep an order among themselves.
LAYERS = [
    {"core"},
    {"formats/input", "formats/document", "cpu", "gpu"},
    {"schemes/pebbling", "cuda", "opencl"},
    {"schemes"},
    {"measure/ceiling", "lib"},
    {"measure/records"},
    {"measure/devices"},
    {"measure"},
    {"commands/advice", "commands/tradeoff", "commands/study"},
    {"commands/report"},
    {"commands"},
    {"cli", "python"},
]
LEVEL = {folder: level for level, layer in enumerate(LAYERS) for folder in layer}
SCHEMES = sorted(path.parent.name for path in SOURCE.glob("schemes/*/scheme.cpp"))


def folder_of(name):
    part = "/".join(name.split("/")[:2])
    return part if part in LEVEL else name.split("/")[0]


def sources(folders):
    for folder in folders:
        for path in sorted((SOURCE / folder).rglob("*.[ch]pp")):
            if folder_of(name := str(path.relative_to(SOURCE))) == folder:
                yield name, path.read_text()


def includes(text):
    return re.findall(r'^#include "(\w+/[^"]+)"', text, re.M)


def upward_includes(files):
    return [
        f"{name} includes {header}"
        for name, text in files
        for header in includes(text)
        if (below := folder_of(header)) != (own := folder_of(name))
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
        paths = [*SOURCE.glob("*/*.[ch]pp"), *SOURCE.glob("*/*/*.[ch]pp")]
        folders = {folder_of(str(path.relative_to(SOURCE))) for path in paths}
        self.assertEqual(
            {name for name in folders if not name.startswith(("build", "."))}, {*LEVEL, "tests"}
        )

    def test_no_include_points_up_or_sideways(self):
        self.assertEqual(upward_includes(sources(LEVEL)), [])

    def test_such_an_include_is_found(self):
        text = '#include "core/a.hpp"\n#include "cpu/b.hpp"\n#include "cli/c.hpp"\n'
        self.assertEqual(
            upward_includes([("gpu/x.cpp", text)]),
            ["gpu/x.cpp includes cpu/b.hpp", "gpu/x.cpp includes cli/c.hpp"],
        )
        inner = [("measure/records/x.cpp", '#include "measure/tuner.hpp"\n')]
        self.assertEqual(len(upward_includes(inner)), 1)

    def test_only_its_folder_names_a_scheme(self):
        self.assertIn("lyra2", SCHEMES)
        # This program is named after one of them, and so is one whose files it reads. libcrypt
        # only ends like one.
        pattern = rf"(?<!li)({'|'.join(SCHEMES)})(?![-_]gpubench|-java)"
        libraries = set(LEVEL) - {"schemes", "lib", "commands/study", "commands", "cli", "python"}
        self.assertEqual(mentions(pattern, sources(libraries)), [])

    def test_a_command_names_keys_and_not_flags_in_its_errors(self):
        thrown = [
            f"{name}: {error}"
            for name, text in sources(set(LEVEL) - {"cli"})
            for error in re.findall(r"UsageError\(.*?\);", text, re.S)
            if re.search(r'"--[a-z]', error) and "hashcat" not in name
        ]
        self.assertEqual(thrown, [])

    def test_only_the_command_line_knows_the_terminal(self):
        pattern = r"std::(cout|cerr|clog)|fmt::print|\b(f?printf|f?puts|isatty)\("
        printing = {line.split(":")[0] for line in mentions(pattern, sources(set(LEVEL) - {"cli"}))}
        # The worker is a program of its own, and a runtime has no listener to tell of a fallback.
        self.assertEqual(
            printing, {"measure/devices/foreign/worker_main.cpp", "opencl/runtime.cpp"}
        )

    def test_a_reference_shares_no_fast_code(self):
        for scheme in SCHEMES:
            references = list(SOURCE.glob(f"schemes/{scheme}/reference*"))
            self.assertTrue(references, scheme)
            for path in references:
                for header in includes(path.read_text()):
                    self.assertNotRegex(header, r"loops|isa/|blake2_round|gpu|/sponge", path)
