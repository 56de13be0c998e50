"""The sign-off sheet, which is the Markdown of the full level, as GitHub's parser reads it."""

import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from harness import DENIED, SOURCE, Case, Json, main

HYBRID = """core 0-3 golden-cove GenuineIntel/0x06/0x97/0x40000001
core 4-5 gracemont GenuineIntel/0x06/0x97/0x20000001
pmu cpu_core cpus=0-3 counters=8
pmu cpu_atom cpus=4-5 counters=6 type=10
set caps=root
"""
KINDS = {"golden-cove": range(4), "gracemont": range(4, 6)}
RESULTS = "exact within-bounds unconfirmed unavailable explained unmeasured wrong".split()
PAGE_LINES = 76

FEATURES = "groups cgroups precise-sampling branch-records branch-misses caches top-down".split()
BASIC = ("instructions", "branches", "taken-branches", "conditional-branches")

# The words of each cell, by event and check.
Grid = dict[tuple[str, str], str]


def text_of(element: ElementTree.Element) -> str:
    return "".join(element.itertext())


def read_grid(table: ElementTree.Element) -> Grid:
    events = [text_of(heading).removesuffix(" (ticks)") for heading in table.iter("th")][1:-1]
    grid: Grid = {}
    for row in table.findall("tbody/tr"):
        checks, *basic, others = map(text_of, row)
        cells = dict(zip(events, basic, strict=True))
        for group in others.split("; ") if others != "-" else []:
            names, _, result = group.rpartition(": ")
            cells |= dict.fromkeys(names.split(", "), result)
        for check in checks.split(", "):
            grid |= {(event, check): words for event, words in cells.items() if words != "-"}
    return grid


def worst_results(report: Json, cpus: range) -> Grid:
    grid: Grid = {}
    for cpu in (report["cpus"][number] for number in cpus):
        for event, checks in cpu["coverage"].items():
            for check, result in checks.items():
                earlier = grid.get((event, check), result)
                grid[event, check] = max(result, earlier, key=RESULTS.index)
    # A feature whose events all did alike is shown without their names.
    for feature in FEATURES:
        cells = [cell for cell in grid if cell[1] == feature and cell[0] not in BASIC]
        if len({grid[cell] for cell in cells}) == 1:
            grid["", feature] = [grid.pop(cell) for cell in cells][0]
    return grid


class Sheet(Case):
    def sheet(self, report: Json) -> tuple[str, ElementTree.Element, dict[str, Grid]]:
        text = self.show(report, "--format", "markdown").out
        html = subprocess.check_output(["cmark-gfm", "-e", "table"], input=text, text=True)
        page = ElementTree.fromstring(f"<body>{html}</body>")
        grids = {
            text_of(title).split()[0]: read_grid(table)
            for title, table in zip(page, page[1:])
            if title.tag == "p" and table.tag == "table"
        }
        return text, page, grids

    def test_the_recipe_of_the_manual_gives_every_cell_of_a_hybrid_on_one_page(self) -> None:
        manual = (SOURCE / "docs/validating.md").read_text()
        measure, show = re.findall(r"^(?:sudo )?pmucheck (.*)$", manual, re.MULTILINE)[:2]
        self.ended(self.on(HYBRID, *measure.replace("10m", "100ms").split()), 0)
        self.ended(self.host(*show.split()), 0)
        report = self.host("show", "board.json", "--format", "json").json
        text, page, grids = self.sheet(report)
        self.assertEqual(text, Path("board.md").read_text())
        self.assertEqual(grids, {kind: worst_results(report, on) for kind, on in KINDS.items()})
        self.assertEqual(grids["golden-cove"]["flops.single", "events"], "exact")
        self.assertEqual(grids["gracemont"]["branches", "soak"], "exact")
        self.assertLessEqual(len(text.splitlines()), PAGE_LINES)
        (omitted,) = (item for item in map(text_of, page.iter("li")) if "Not checked" in item)
        self.assertRegex(omitted, "top-down.*uncore")

    def test_a_result_that_only_some_cpus_have_names_them(self) -> None:
        faults = "fault zero cpus=1 event=0x3c\nfault mute-kernel cpus=4-5\n"
        run = self.ended(self.on(HYBRID + faults, "--level", "full", "--format", "json"), 1)
        _, page, grids = self.sheet(run.json)
        self.assertEqual(grids["golden-cove"]["cycles", "cycles"], "wrong on CPU 1")
        self.assertEqual(grids["golden-cove"]["branches", "privilege"], "within-bounds")
        self.assertEqual(grids["gracemont"]["cycles", "cycles"], "within-bounds")
        self.assertEqual(grids["gracemont"]["branches", "privilege"], "wrong")
        self.assertEqual({text_of(bold) for bold in page.iter("strong")}, {"wrong"})

    def test_cpus_that_counted_nothing_have_no_grid(self) -> None:
        for machine, kinds in ((DENIED, []), (HYBRID + "on 3 offline=1\n", list(KINDS))):
            run = self.on(machine, "--level", "full", "--cpus", "all", "--format", "json")
            self.assertEqual(list(self.sheet(self.ended(run, 3).json)[2]), kinds)


if __name__ == "__main__":
    main("cmark-gfm")
