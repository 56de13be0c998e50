"""Every declared mix equals its stepped trace, and the mixes determine an event's weights.

The traces are those of tests/traces/, which ARCH.sh holds to the code.
"""

import json
import os
import subprocess
import unittest
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypedDict


class Probe(TypedDict):
    name: str
    sets: int
    needs: int
    each: dict[str, int]
    once: dict[str, int]


class Instruction(NamedTuple):
    mnemonic: str
    features: list[str]  # its class first


Traces = dict[tuple[str, int], list[Instruction]]

CATALOGUES: dict[str, list[Probe]] = json.loads(
    subprocess.check_output([Path(os.environ["top_builddir"], "tests/stepping/declared")])
)
BRANCH, MEMORY, FLOAT = 1, 2, 4
AVX, FMA, AVX512 = 1, 2, 4

FEATURES = list(CATALOGUES["x86_64"][0]["each"])
FIRST_MEMORY, FIRST_FLOAT = FEATURES.index("load"), FEATURES.index("single")
FEATURES_OF_SET = {
    BRANCH: FEATURES[:FIRST_MEMORY],
    MEMORY: ["plain", *FEATURES[FIRST_MEMORY:FIRST_FLOAT]],
    FLOAT: ["plain", *FEATURES[FIRST_FLOAT:]],
    BRANCH | MEMORY | FLOAT: FEATURES,
}
# Every kind of CPU that the probes tell apart.
CPUS = [("aarch64", 0), ("riscv64", 0)]
CPUS += [("x86_64", e) for e in (0, AVX, AVX | FMA, AVX | FMA | AVX512)]


def exists(feature: str, arch: str, extensions: int) -> bool:
    if arch == "riscv64" and feature.endswith("-128"):
        return False
    if feature.endswith("-512"):
        return bool(extensions & AVX512)
    if arch == "x86_64" and feature.startswith("fused-"):
        return bool(extensions & FMA)
    if feature.endswith("-256") or feature.startswith("wide-"):
        return bool(extensions & AVX)
    return feature != "compare-branch" or arch == "aarch64"


def read_traces(arch: str) -> Traces:
    traces: Traces = {}
    for line in Path(os.environ["top_srcdir"], f"tests/traces/{arch}.txt").read_text().splitlines():
        if line.startswith("probe "):
            _, name, iterations = line.split()
            window = traces.setdefault((name, int(iterations)), [])
        elif not line.startswith("#"):
            kind, mnemonic, *features = line.split("\t")
            window.append(Instruction(mnemonic, [kind, *features]))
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
            for (name, n), window in read_traces(arch).items():
                with self.subTest(arch=arch, probe=name, iterations=n):
                    each, once = by_name[name]["each"], by_name[name]["once"]
                    declared = {c: once[c] + n * each[c] for c in each if once[c] + n * each[c]}
                    self.assertEqual(declared, dict(Counter(f for i in window for f in i.features)))
                    self.assertEqual(window[-1].features, ["system-call"])

    def test_each_set_has_full_rank_and_probes_to_spare_on_every_kind_of_cpu(self) -> None:
        for arch, extensions in CPUS:
            for sets, features in FEATURES_OF_SET.items():
                with self.subTest(arch=arch, extensions=extensions, sets=sets):
                    present = [f for f in features if exists(f, arch, extensions)]
                    grid = [
                        [probe["each"][f] for f in present]
                        for probe in CATALOGUES[arch]
                        if probe["sets"] & sets and not probe["needs"] & ~extensions
                    ]
                    self.assertEqual(rank(grid), len(present))
                    self.assertGreaterEqual(len(grid), len(present) + (2 if sets & BRANCH else 1))

    def test_no_probe_runs_an_instruction_that_its_needs_do_not_cover(self) -> None:
        for arch, probes in CATALOGUES.items():
            traces = read_traces(arch)
            for probe in probes:
                for mnemonic, features in traces[probe["name"], 1]:
                    with self.subTest(arch=arch, probe=probe["name"], mnemonic=mnemonic):
                        self.assertTrue(all(exists(f, arch, probe["needs"]) for f in features))
                        if arch == "x86_64" and mnemonic.startswith("v"):
                            self.assertTrue(probe["needs"] & AVX)

    def test_a_probe_that_uses_avx_ends_with_vzeroupper(self) -> None:
        traces = read_traces("x86_64")
        for probe in CATALOGUES["x86_64"]:
            mnemonics = [i.mnemonic for i in traces[probe["name"], 1]]
            if probe["needs"]:
                self.assertEqual(mnemonics[mnemonics.index("ret") - 1], "vzeroupper", probe["name"])

    def test_the_chain_has_eight_multiplications(self) -> None:
        for arch in CATALOGUES:
            window = read_traces(arch)["multiply-chain", 3]
            self.assertEqual(sum(i.mnemonic in ("imul", "mul") for i in window), 3 * 8, arch)

    def test_rank_sees_a_dependent_row(self) -> None:
        self.assertEqual(rank([[1, 2, 0], [0, 1, 1], [2, 5, 1]]), 2)

    def test_each_set_begins_with_its_simplest_probe(self) -> None:
        for probes in CATALOGUES.values():
            for sets in (MEMORY, FLOAT):
                self.assertEqual(next(p["name"] for p in probes if p["sets"] & sets), "countdown")
            self.assertEqual(probes[0]["sets"], BRANCH)
            self.assertEqual(probes[0]["name"], "volatile-match")

    def test_a_report_has_room_for_the_catalogue(self) -> None:
        for probes in CATALOGUES.values():
            self.assertLessEqual(len(probes), 64)


if __name__ == "__main__":
    unittest.main(verbosity=2)
