"""Every declared mix equals its stepped trace, and the mixes determine an event's weights.

The traces are those of tests/traces/, which x86_64.sh and aarch64.sh hold to the code.
"""

import json
import os
import subprocess
import unittest
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import TypedDict


class Probe(TypedDict):
    name: str
    special: bool
    each: dict[str, int]
    once: dict[str, int]


Traces = dict[tuple[str, int], list[str]]

CATALOGUES: dict[str, list[Probe]] = json.loads(
    subprocess.check_output([Path(os.environ["top_builddir"], "tests/stepping/declared")])
)
ABSENT_CLASSES: dict[str, set[str]] = {"x86_64": {"compare-branch"}, "aarch64": set()}


def read_traces(arch: str) -> Traces:
    traces: Traces = {}
    for line in Path(os.environ["top_srcdir"], f"tests/traces/{arch}.txt").read_text().splitlines():
        if line.startswith("probe "):
            _, name, iterations = line.split()
            classes = traces.setdefault((name, int(iterations)), [])
        elif not line.startswith("#"):
            classes.append(line.split("\t")[0])
    return traces


def rank(matrix: list[list[int]]) -> int:
    rows = [[Fraction(value) for value in row] for row in matrix]
    found = 0
    for column in range(len(matrix[0])):
        pivot = next((row for row in rows if row[column]), None)
        if pivot:
            found += 1
            rows = [[a - b * row[column] / pivot[column] for a, b in zip(row, pivot)] for row in rows]
    return found


class Mixes(unittest.TestCase):
    def test_every_probe_has_its_traces_and_no_trace_is_left_over(self) -> None:
        for arch, probes in CATALOGUES.items():
            expected = [(probe["name"], n) for probe in probes for n in (1, 2, 3)]
            self.assertEqual(list(read_traces(arch)), expected, arch)

    def test_declarations_equal_traces(self) -> None:
        for arch, probes in CATALOGUES.items():
            by_name = {probe["name"]: probe for probe in probes}
            for (name, n), classes in read_traces(arch).items():
                with self.subTest(arch=arch, probe=name, iterations=n):
                    each, once = by_name[name]["each"], by_name[name]["once"]
                    declared = {c: once[c] + n * each[c] for c in each if once[c] + n * each[c]}
                    self.assertEqual(declared, dict(Counter(classes)))
                    self.assertEqual(classes[-1], "system-call")

    def test_the_grid_has_full_rank_with_two_probes_to_spare(self) -> None:
        self.assertEqual(set(CATALOGUES), set(ABSENT_CLASSES))
        for arch, probes in CATALOGUES.items():
            classes = [c for c in probes[0]["each"] if c not in ABSENT_CLASSES[arch]]
            grid = [[probe["each"][c] for c in classes] for probe in probes if not probe["special"]]
            self.assertEqual(rank(grid), len(classes), arch)
            self.assertGreaterEqual(len(grid), len(classes) + 2, arch)

    def test_rank_sees_a_dependent_row(self) -> None:
        self.assertEqual(rank([[1, 2, 0], [0, 1, 1], [2, 5, 1]]), 2)

    def test_volatile_match_comes_first(self) -> None:
        for probes in CATALOGUES.values():
            self.assertEqual(probes[0]["name"], "volatile-match")


if __name__ == "__main__":
    unittest.main(verbosity=2)
