"""The code has the shape that docs/architecture.md describes."""

import os
import re
import unittest
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE = Path(os.environ["top_srcdir"])
PAGE = (SOURCE / "docs/architecture.md").read_text()
CODE = {
    str(path.relative_to(SOURCE / "src")): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
    for path in sorted((SOURCE / "src").rglob("*.[ch]"))
}


def folder(name: str) -> str:
    return name.rpartition("/")[0]


def includes(name: str) -> set[str]:
    return set(re.findall(r'^#include "(.*)"', CODE[name], re.M)) & CODE.keys()


def exported(name: str) -> set[str]:
    """A definition starts in the first column, and its body on a line of its own."""
    heads = re.findall(r"^(?!static\b)\w[^;{}#]*?\)\n\{", CODE[name], re.M)
    return {re.findall(r"(\w+)\(", head)[0] for head in heads if "\nstatic " not in head}


class Layers(unittest.TestCase):
    def assert_no_circle(self, graph: dict[str, set[str]]) -> None:
        self.assertGreater(sum(map(len, graph.values())), len(graph))
        try:
            TopologicalSorter({name: uses - {name} for name, uses in graph.items()}).prepare()
        except CycleError as error:
            self.fail(" <- ".join(error.args[1]))

    def test_no_folders_include_each_other(self) -> None:
        graph: dict[str, set[str]] = {}
        for name in CODE:
            graph.setdefault(folder(name), set()).update(map(folder, includes(name)))
        self.assert_no_circle(graph)

    def test_no_files_call_each_other(self) -> None:
        files = [name for name in CODE if name.endswith(".c")]
        home = {function: name for name in files for function in exported(name)}
        graph = {}
        for name in files:
            own = set(re.findall(r"^static [^;{(]*?(\w+)\(", CODE[name], re.M))
            called = set(re.findall(r"(?<![\w.>])(\w+)\(", CODE[name])) - own
            graph[name] = {home[function] for function in called & home.keys()}
        self.assert_no_circle(graph)

    def test_the_runner_includes_nothing_of_the_judge(self) -> None:
        below = {"measure", "plan", "expect", "evidence"}
        used = {folder(other) for name in CODE if folder(name) in below for other in includes(name)}
        self.assertEqual(used & {"results", "findings", "rr", "judge", "report"}, set())

    def test_only_an_architectures_own_folder_names_it(self) -> None:
        naming = "ARCH_(X86|AARCH|RISCV)|__x86_64__|__aarch64__|__riscv"
        asking = {name for name in CODE if re.search(naming, CODE[name])}
        self.assertEqual(set(map(folder, asking)), {"arch/x86_64", "arch/aarch64", "arch/riscv64"})

    def test_the_page_names_every_folder_and_only_code_that_exists(self) -> None:
        self.assertEqual(set(re.findall(r"`src/([\w/]+)/`", PAGE)), set(map(folder, CODE)))
        words = set(re.findall(r"\w+", "".join(CODE.values())))
        names = set(re.findall(r"`([a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+)`", PAGE))
        self.assertGreater(len(names), 10)
        self.assertEqual(names - words, set())


if __name__ == "__main__":
    unittest.main(verbosity=2)
