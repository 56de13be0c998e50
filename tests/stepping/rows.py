"""What the tests of the arm64 and riscv64 catalogues have in common."""

import os
import re
import subprocess
import sys
import unittest
from collections import Counter
from pathlib import Path
from typing import NamedTuple

BUILD = Path(os.environ["top_builddir"])
PROGRAMS = BUILD / "tests/stepping"
UNDEFINED_BRANCHES, UNDEFINED_MEMORY, UNDEFINED_FLOAT, CONTENDED = 1, 2, 4, 8


class Form(NamedTuple):
    name: str
    text: str
    flags: int
    needs: frozenset[int]
    mix: Counter[str]


Trace = list[tuple[int, int]]  # addresses and encodings


def output(*command: str | Path, given: str = "") -> str:
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        print(done.stdout[-1000:])
        sys.exit(done.returncode)
    return done.stdout


def table(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.splitlines()]


def parse_mix(text: str) -> Counter[str]:
    return +Counter({name: int(count) for name, count in re.findall(r"(\S+)=(\S+)", text)})


def by_capability(words: dict[int, str]) -> dict[int, str]:
    """Each word's first number in sets.h has a text of BIT=NAME pairs."""
    return {
        first + int(bit): name
        for first, bits in words.items()
        for bit, name in (pair.split("=") for pair in bits.split())
    }


def catalogue(arch: str) -> list[Form]:
    return [
        Form(name, text, int(flags), frozenset(map(int, needs.split())), parse_mix(mix))
        for name, text, flags, needs, mix in table(output(PROGRAMS / "forms", arch))
    ]


def check_conventions(test: unittest.TestCase, forms: list[Form], loads_contended: str) -> None:
    names = Counter(form.name for form in forms)
    test.assertEqual([name for name, count in names.items() if count > 1], [])
    test.assertEqual(forms[0].name, "nop")
    for form in forms:
        with test.subTest(form.name):
            test.assertEqual(bool(form.flags & CONTENDED), loads_contended in form.text)
            labels = re.findall(r"(?<![:\w])(\w+):", form.text)
            test.assertLessEqual(set(labels), set("1234567"))
