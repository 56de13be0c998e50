"""Ticks miscount on an instruction that is drawn from libc, another one on each CPU but the first.

PMUCHECK_SEEDS=FIRST-LAST boots a guest of each architecture for each of those seeds.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from shlex import quote
from typing import ClassVar

from guest import SOURCE, Machine, main, variant

sys.path.insert(0, str(SOURCE / "tests/catalogue"))
import libraries  # noqa: E402

BROKEN = range(1, 8)
# Legacy prefixes and an opcode. A VEX or EVEX prefix has register numbers in it, so none is drawn.
OPCODE = re.compile(r"((?:66|f0|f2|f3|2e|64)*)(?:4.)?(?!c4|c5|62)(0f3[8a]..|0f..|..)")
# The first row whose value an arm64 instruction has under the first mask gives the bits that are
# no register number and no immediate.
ARM64_OPCODES = [
    (0x10000000, 0x1F000000, 0x9F000000),  # adr, adrp
    (0x10000000, 0x1C000000, 0xFF800000),  # with an immediate
    (0x14000000, 0x7C000000, 0xFC000000),  # b, bl
    (0x34000000, 0x7C000000, 0x7F000000),  # cbz, tbz
    (0x54000000, 0xFF000000, 0xFF00001F),  # b.cond
    (0xD5000000, 0xFF000000, 0xFFFFFFE0),  # hints, barriers and system registers
    (0x28000000, 0x3A000000, 0xFFC00000),  # pairs
    (0x39000000, 0x3B000000, 0xFFC00000),  # loads and stores with an offset
    (0x38000000, 0x3B000000, 0xFFE00C00),  # the other loads and stores
    (0x0A000000, 0x1E000000, 0xFF200000),  # with a shifted register
    (0x1A400000, 0x1FE00000, 0xFFE00C00),  # ccmp
    (0x1A800000, 0x1FE00000, 0xFFE00C00),  # csel
    (0x1B000000, 0x1B000000, 0xFFE08000),  # multiply-adds
    (0, 0, 0xFF20FC00),
]
ARM64_EXTENSIONS = ".arch armv8.6-a+sve+memtag"


def class_of(arch: str, code: bytes) -> str | None:
    """The emulator's name for the instructions that have this one's opcode."""
    if arch == "x86_64":
        opcode = OPCODE.match(code.hex())
        return f"bytes-{opcode[1]}{opcode[2]}" if opcode else None
    word = int.from_bytes(code, "little")
    mask = next(mask for value, group, mask in ARM64_OPCODES if word & group == value)
    return f"bits-{word & mask:08x}/{mask:08x}"


@cache
def classes_in_libc(arch: str) -> list[str]:
    """Each comes as often as libc has it. The emulated CPUs have no SVE, MTE or TSX."""
    lines = (SOURCE / f"tests/catalogue/{arch}-excluded.txt").read_text().splitlines()
    excluded = [line.split("\t")[0] for line in lines if "\t" in line]
    excluded += ["irg", "gmi", "ldg", "st*g", "rdpkru", "dc", "mrs", "cnt?", "ptrue", "whilelo"]
    skipped = cache(lambda mnemonic: any(fnmatch(mnemonic, pattern) for pattern in excluded))
    found = (
        class_of(arch, instruction.bytes)
        for instruction in libraries.instructions(arch)
        if not skipped(instruction.mnemonic) and not re.search(r"\b[zp]\d", instruction.operands)
    )
    return [name for name in found if name]


def draw(arch: str, seed: int) -> list[str]:
    """Two by how common they are, and the others evenly among the opcodes."""
    generator, every = random.Random(seed), classes_in_libc(arch)
    return generator.sample(every, 2) + generator.sample(sorted(set(every)), len(BROKEN) - 2)


def classes_in_form(arch: str, name: str) -> set[str | None]:
    text = re.sub(r" \([a-z][^%]*\)$", "", name)
    source = f"{ARM64_EXTENSIONS * (arch == 'aarch64')}\n1: 2: 3: {text}\n1: 2: 3:\n"
    with tempfile.TemporaryDirectory() as scratch:
        code = Path(scratch, "form.o")
        subprocess.run([libraries.tool(arch, "as"), "-o", code], input=source.encode(), check=True)
        return {
            class_of(arch, b"".join(bytes.fromhex(part)[::-1] for part in line[1].split()))
            for line in libraries.listing(arch, code)
        }


def is_named(form: str, headline: str) -> bool:
    mnemonic = re.sub(r"^.*; |^\{\w+\} ", "", form).split()[0]
    return mnemonic in re.split("[ ,`]+", headline)


class Drawn(Machine):
    arch: ClassVar[str]
    ticks: ClassVar[str]
    seed: ClassVar[int]
    drawn: ClassVar[list[str]]
    kernels = ("6.12",)
    commands = {"preflight": "json preflight"}

    @classmethod
    def setUpClass(cls) -> None:
        cls.drawn = draw(cls.arch, cls.seed)
        faults = (f"{n}-{n} event {cls.ticks} {c}=0.137" for n, c in zip(BROKEN, cls.drawn))
        cls.options = "--cpus 8 " + " ".join(f"--with {quote(fault)}" for fault in faults)
        super().setUpClass()

    def test_only_the_healthy_cpu_is_cleared(self) -> None:
        run = self.runs["preflight"]
        self.assertEqual(run.report["rr"]["cpus"], [0], run)
        self.assertEqual(run.cpus_with(severity="fault"), list(BROKEN), run)

    def test_each_finding_names_its_instruction(self) -> None:
        faults = self.runs["preflight"].findings(severity="fault")
        for cpu, name in zip(BROKEN, self.drawn):
            with self.subTest(name):
                own = [fault for fault in faults if cpu in fault["cpus"]]
                self.assertEqual(len(own), 1, own)
                # A call needs its return, and a push its pop, so such a pair is named together.
                headline = own[0]["message"].splitlines()[0]
                named = [f for f in own[0].get("instructions", []) if is_named(f, headline)]
                self.assertTrue(any(name in classes_in_form(self.arch, f) for f in named), own)


class DrawnOnX86(Drawn):
    machine, arch, ticks = "skylake", "x86_64", "0x1c4"


class DrawnOnArm64(Drawn):
    machine, arch, ticks = "neoverse-n1", "aarch64", "0x21"
    quick = ()


PROBE = "# expect instructions=3 ticks=1\ntest %eax, %eax\njnz 1f\nsetp %dl\n1:\n"


class Oddities(Machine):
    machine = "skylake"
    kernels = ("6.12",)
    quick = ()
    options = (
        "--cpus 3 --rr new --package binutils-x86-64-linux-gnu "
        "--with '0-2 event 0x1c4 bytes-0f45' --with '2-2 event 0xc0 bytes-0f9a'"
    )
    commands = {
        "setup": f"ln -s x86_64-linux-gnu-as $(dirname $(which x86_64-linux-gnu-as))/as; "
        f"printf %s {quote(PROBE)} >/p.s; sed s/=3/=4/ /p.s >/wrong.s",
        "preflight": "json preflight --confirm",
        "full": "json --level full --only events,catalogue",
        "probe": "json --probe /p.s",
        "probe-healthy": "json --probe /p.s --cpus 0-1 --level full --skip wrap,multiplex",
        "probe-wrong": "json --probe /wrong.s --cpus 0-1",
        "discover": "json discover --probe /p.s 0x1c4 0xc0",
    }

    def test_rr_works_with_an_oddity_that_all_cpus_share(self) -> None:
        run = self.passed("preflight")
        self.assertEqual(run.report["rr"]["cpus"], [0, 1, 2], run)
        (note,) = run.findings(cause="odd-instruction")
        self.assertIn("`cmovne %edx, %eax` counts 1 more", note["message"])

    def test_the_full_level_holds_every_event_to_the_catalogue(self) -> None:
        faults = self.failed("full", [2]).findings(severity="fault")
        self.assertIn((["instructions"], [["instruction=setp"]]), [(f["roles"], f["where"]) for f in faults])

    def test_a_probe_that_differs_on_one_cpu_fails_it(self) -> None:
        self.assertEqual(self.failed("probe", [2]).check("probe"), {0: "pass", 1: "pass", 2: "fail"})

    def test_a_probe_passes_under_every_condition(self) -> None:
        report = self.passed("probe-healthy").report
        tried = {c for row in report["evidence"] if row.get("probe") == "p.s" for c in row.get("conditions", [])}
        self.assertLessEqual({"timer", "traced", "stepped", "inherited", "each-counter", "ring"}, tried)

    def test_a_wrong_expectation_does_not_stop_rr(self) -> None:
        run = self.failed("probe-wrong", [0, 1])
        self.assertEqual((run.causes("fault"), run.report["rr"]["cpus"]), ({"probe-mismatch"}, [0, 1]))

    def test_discover_lists_the_odd_instructions(self) -> None:
        events = {e["config"]: e for e in self.runs["discover"].report["pmus"][0]["events"]}
        self.assertEqual((events["0x1c4"]["result"], events["0x1c4"]["probe"]), ("exact", 1))
        self.assertEqual(events["0x1c4"]["odd_instructions"]["cmovne %edx, %eax"], 1)
        self.assertEqual(events["0xc0"]["result"], "differs")


FIRST, _, LAST = os.environ.get("PMUCHECK_SEEDS", "1-1").partition("-")
main(
    Oddities,
    *(
        variant(drawn, str(seed), seed=seed)
        for seed in range(int(FIRST), int(LAST) + 1)
        for drawn in (DrawnOnX86, DrawnOnArm64)
    ),
)
