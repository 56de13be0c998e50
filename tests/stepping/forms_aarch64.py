"""Every row of the arm64 instruction catalogue retires what it declares, and says what it needs.

A row's mix is worked out from Capstone's decoding, or from objdump's where Capstone has none, and
from where each step landed. Unless this machine is arm64, the rows run in a guest on QEMU's `max`.
A row that the CPU cannot run is walked, unless it branches.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from pathlib import Path

from rows import BUILD, PROGRAMS, UNDEFINED_BRANCHES, UNDEFINED_FLOAT, UNDEFINED_MEMORY
from rows import Trace, by_capability, catalogue, check_conventions, output, parse_mix, table

GUEST = Path(os.environ["top_srcdir"], "tests/guest")

# The least -march for each capability.
VERSIONS = by_capability(
    {
        32: "3=8-a+aes 4=8-a+aes 5=8-a+sha2 6=8-a+sha2 7=8-a+crc 8=8-a+lse 9=8-a+fp16 10=8-a+fp16"
        " 12=8-a+rdma 13=8.3-a 14=8-a+compnum 15=8-a+rcpc 17=8.2-a+sha3 18=8.2-a+sm4 19=8.2-a+sm4"
        " 20=8.2-a+dotprod 21=8.2-a+sha3 22=8-a+sve 26=8.4-a 27=8-a+flagm 29=8-a+sb 30=8-a+pauth"
        " 31=8-a+pauth",
        96: "1=8-a+sve2 7=8.5-a 8=8.5-a 13=8.2-a+i8mm 14=8-a+bf16 18=8.5-a+memtag",
    }
)

UNCONDITIONAL = {
    "b": "jump",
    "br(a[ab]z?)?": "indirect-jump",
    "bl": "call",
    "blr(a[ab]z?)?": "indirect-call",
    "ret(a[ab])?": "return",
}
ACCESS = re.compile(r"(ld|st)u?r(?:s?[bhw])? (?:([wx])|[bhsdq])")
ANY_ACCESS = re.compile(r"ld|st|cas|swp|prf|clrex|(dc|ic|dmb|dsb|isb) ")
ARITHMETIC = re.compile(r"f(?:add|sub|mul|(n?madd|n?msub|ml[as])) (?:([sd])|v\d+\.(4s|2d))")
ANY_FLOAT = re.compile(r"f|[su]cvtf|bf(cvt|dot|m)|.*fp[cs]r")


def parse_trace(text: str) -> Trace:
    return [(int(at, 16), int(code, 16)) for at, code in re.findall(r"(\w+):(\w+)", text)]


def step() -> str:
    if platform.machine() == "aarch64":
        return output(PROGRAMS / "step-forms-aarch64")
    output(GUEST / "ready")
    # QEMU's own algorithm for signing pointers is far faster than the architecture's.
    options = ["--cpu", "max,pauth-impdef=on"]
    return output(GUEST / "boot", *options, "step-forms", BUILD / "arm64/step-forms")


def capstone(encodings: list[int]) -> dict[int, str]:
    given = "".join(code.to_bytes(4, "little").hex() + "\n" for code in encodings)
    lines = output(PROGRAMS / "disassemble", "aarch64", given=given).splitlines()
    return {code: line[2:] for code, line in zip(encodings, lines) if line != "0"}


def objdump(encodings: list[int]) -> dict[int, str]:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(b"".join(code.to_bytes(4, "little") for code in encodings))
        lines = table(output("aarch64-linux-gnu-objdump", "-D", "-bbinary", "-maarch64", file.name))
    return {int(line[1], 16): " ".join(line[2:]) + " " for line in lines if len(line) > 2}


def class_of(text: str, distance: int, flags: int) -> str:
    mnemonic = text.split()[0]
    assert mnemonic != ".inst", "it is no instruction"
    for pattern, kind in UNCONDITIONAL.items():
        if re.fullmatch(pattern, mnemonic):
            assert distance != 4, f"{text} leads to the very next instruction"
            return kind
    if re.match(r"b\.|[ct]bn?z", mnemonic):
        # Capstone was told that it lies at 0. Were this its target, taken would pass for not taken.
        assert int(text.rpartition("#")[2], 0) != 4, f"{text} skips nothing"
        if mnemonic[0] == "b" and distance != 4:
            return "cond-taken-forward" if distance > 0 else "cond-taken-back"
        if distance != 4:
            return "compare-branch"
        assert mnemonic[0] == "b" or flags & UNDEFINED_BRANCHES, "it must be UNDEFINED_BRANCHES"
        return "cond-not-taken"
    assert distance == 4, f"{text} did not fall through"
    assert mnemonic != "isb" or flags & UNDEFINED_BRANCHES, "it must be UNDEFINED_BRANCHES"
    return "system-call" if mnemonic == "svc" else "plain"


def accesses(text: str) -> list[str]:
    if match := ACCESS.match(text):
        return [("" if match[2] else "vector-") + {"ld": "load", "st": "store"}[match[1]]]
    assert not ANY_ACCESS.match(text), "it must be UNDEFINED_MEMORY"
    return []


def operations(text: str) -> list[str]:
    if match := ARITHMETIC.match(text):
        kinds = {"s": "single", "d": "double", "4s": "single-128", "2d": "double-128"}
        return [("fused-" if match[1] else "") + kinds[match[2] or match[3]]]
    assert not ANY_FLOAT.match(text), "it must be UNDEFINED_FLOAT"
    return []


def mix_of(trace: Trace, flags: int = 0) -> Counter[str]:
    """The last instruction only says where the one before it led."""
    mix: Counter[str] = Counter()
    for (address, code), (following, _) in zip(trace, trace[1:]):
        mix[class_of(TEXTS[code], following - address, flags)] += 1
        mix.update([] if flags & UNDEFINED_MEMORY else accesses(TEXTS[code]))
        mix.update([] if flags & UNDEFINED_FLOAT else operations(TEXTS[code]))
    return mix


class Catalogue(unittest.TestCase):
    def test_rows_retire_what_they_declare(self) -> None:
        runs = defaultdict(set)
        for kind, name, steps in STEPS:
            runs[name].add((kind, steps))
        tally: Counter[str] = Counter()
        for form in FORMS:
            with self.subTest(form.name):
                self.assertEqual(len(runs[form.name]), 1, "it does not always run alike")
                [(kind, steps)] = runs[form.name]
                trace = parse_trace(steps)
                if kind == "code" and any(form.mix[c] for c in UNCONDITIONAL.values()):
                    self.skipTest("this CPU cannot run it, and a branch cannot be walked")
                self.assertEqual(form.mix, mix_of(trace, form.flags))
                tally["rows ran" if kind == "form" else "were only walked"] += 1
                tally["needed objdump"] += any(code not in CAPSTONE for _, code in trace)
                tally["instructions in all"] += len(trace) - 1
        print(", ".join(f"{count} {words}" for words, count in tally.items()))

    def test_a_batch_retires_what_it_declares(self) -> None:
        windows = [(mix, steps) for kind, mix, steps in STEPS if kind == "window"]
        self.assertEqual(len(windows), 6)
        for mix, steps in windows:
            self.assertEqual(parse_mix(mix), mix_of(parse_trace(steps)))

    def test_rows_keep_the_conventions(self) -> None:
        check_conventions(self, FORMS, "[x14, 4088]")

    def test_rows_assemble_with_only_what_they_need(self) -> None:
        texts = defaultdict(list)
        for form in FORMS:
            texts[VERSIONS[max(form.needs)] if form.needs else "8-a"].append(form.text + "\n")
        for version, text in texts.items():
            with self.subTest(version):
                options = ["--fatal-warnings", f"-march=armv{version}", "-o", os.devnull]
                subprocess.run(
                    ["aarch64-linux-gnu-as", *options], input="".join(text), text=True, check=True
                )


if not (PROGRAMS / "disassemble").exists() or not shutil.which("aarch64-linux-gnu-objdump"):
    print("needs Capstone (libcapstone-dev) and binutils-aarch64-linux-gnu")
    sys.exit(77)
STEPS = table(step())
FORMS = catalogue("aarch64")
ENCODINGS = sorted({code for _, _, steps in STEPS for _, code in parse_trace(steps)})
CAPSTONE = capstone(ENCODINGS)
TEXTS = objdump(ENCODINGS) | CAPSTONE
unittest.main()
