"""Every relative link in the pages leads to a file, and to a heading if it names one."""

import re
import unittest

from program import SOURCE

PAGES = ("*.md", "docs/*.md", "results/**/*.md", "tests/vectors/*.md")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_every_link_resolves(self):
        broken = []
        for page in (path for pattern in PAGES for path in SOURCE.glob(pattern)):
            for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
                target = page.parent / name if name else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.relative_to(SOURCE)}: {name}#{anchor}")
        self.assertEqual(broken, [], "\n".join(broken))
