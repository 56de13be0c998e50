"""A reproducer exits with 1 on a broken CPU, and with 0 on a healthy one of the same guest.

A first boot saves a report for each fault. The host makes the programs, and a second boot runs them.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shlex import quote, split
from typing import ClassVar, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "guest"))
from guest import KINDS, Machine, Run, boot, main, variant
from test_whole_pmu import ALL_COUNTERS, BARE_METAL, WATCHDOG_OFF

SETUP = (
    f"cd /proc/sys/kernel; [ ! -e nmi_watchdog ] || {WATCHDOG_OFF}; "
    "[ ! -e perf_user_access ] || setting user_access 1"
)
BODIES = {"x86_64": "add $1, %eax\nbswap %edx\n", "aarch64": "add x0, x0, 1\nrev x1, x1\n"}


class Fault(NamedTuple):
    name: str
    statements: str  # that break its CPU
    cause: str
    options: str  # of the run that finds it
    # If given, the report is the model's, with this fault. That is quicker than a soak, needs no
    # assembler in the guest, and can strike under a single condition, as the emulator's cannot.
    modelled: str = ""
    witnesses: str = "0"


class Reproduced(Machine):
    faults: ClassVar[list[Fault]]
    found: ClassVar[dict[str, str]]
    sources: ClassVar[dict[str, str]]
    model: ClassVar[str] = ""

    @classmethod
    def cpu_of(cls, fault: Fault) -> int:
        """CPU 0 is healthy."""
        return 1 + list(dict.fromkeys(f.statements for f in cls.faults)).index(fault.statements)

    @classmethod
    def reports(cls) -> dict[str, str]:
        commands = {
            fault.name: f"{SETUP}; time pmucheck {fault.options} --format json --cpus {fault.witnesses},{cls.cpu_of(fault)}"
            for fault in cls.faults
            if not fault.modelled
        }
        options = ["--machine", cls.machine, "--kernel", cls.kernel, *split(cls.options)]
        runs = boot(cls.machine, options, commands)
        print({n: r.errors.split("real")[-1][:10] for n, r in runs.items()}) # DEBUG
        return {name: run.output for name, run in runs.items()}

    @classmethod
    def modelled_report(cls, fault: Fault, folder: Path) -> str:
        description = folder / f"{fault.name}.txt"
        description.write_text(f"{cls.model}\nfault {fault.modelled} cpus=1\n")
        command = [os.environ["PMUCHECK_MODEL_BIN"], *split(fault.options), "--format", "json"]
        settings = os.environ | {"PMUCHECK_MODEL": str(description)}
        done = subprocess.run(command, env=settings, cwd=folder, stdout=subprocess.PIPE, check=False)
        return done.stdout.decode()

    @classmethod
    def build(cls, fault: Fault, report: str, folder: Path) -> Path:
        program = folder / f"repeat-{fault.name}"
        source = program.with_suffix(".c")
        probe = ["--probe", str(folder / "body.s")] if "--probe" in fault.options else []
        command = [os.environ["PMUCHECK"], "reproduce", "-", "-o", str(source), *probe]
        subprocess.run(command, input=report, text=True, check=True)
        cls.sources[fault.name] = source.read_text()
        compiler = "cc" if KINDS[cls.machine] == "x86_64" else "aarch64-linux-gnu-gcc"
        level = f"-O{cls.faults.index(fault) % 3}"
        flags = ["-Wall", "-Wextra", "-Werror", "-static", "-s", level]
        subprocess.run([compiler, *flags, "-o", program, source], check=True)
        return program

    @classmethod
    def setUpClass(cls) -> None:
        broken = {cls.cpu_of(fault): fault.statements for fault in cls.faults}
        cls.options += f" --cpus {len(broken) + 1}" + "".join(
            f" --with {quote(f'{cpu}-{cpu} {line}')}"
            for cpu, statements in broken.items()
            for line in statements.split("; ")
        )
        body = BODIES[KINDS[cls.machine]]
        cls.found, cls.sources = cls.reports(), {}
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
            folder = Path(os.environ.get("KEEP", scratch), cls.machine)
            folder.mkdir(exist_ok=True)
            (folder / "body.s").write_text(body)
            cls.found |= {f.name: cls.modelled_report(f, folder) for f in cls.faults if f.modelled}
            for name, text in cls.found.items():
                (folder / f"{name}.json").write_text(text)
            cls.files = list(pool.map(lambda f: cls.build(f, cls.found[f.name], folder), cls.faults))
            cls.commands = {
                f"{fault.name}-{cpu}": f"{SETUP}; time repeat-{fault.name} {cpu}"
                for fault in cls.faults
                for cpu in (0, cls.cpu_of(fault))
            }
            super().setUpClass()

    def test_each_program_tells_the_broken_cpu_from_the_healthy_one(self) -> None:
        for fault in self.faults:
            with self.subTest(fault.name):
                healthy, broken = (self.runs[f"{fault.name}-{n}"] for n in (0, self.cpu_of(fault)))
                lines = self.sources[fault.name].count("\n")
                print(f"{fault.name}, {lines} lines:\n{healthy.output}{broken.output}{healthy.errors.split('real')[-1][:10]}{broken.errors.split('real')[-1][:10]}", file=sys.stderr)
                self.assertEqual((healthy.status, broken.status), (0, 1), f"{healthy}{broken}")
                self.assertRegex(broken.output, r"expected .*\d, measured -?\d")

    def test_each_program_is_for_the_fault_that_was_meant(self) -> None:
        for fault in self.faults:
            with self.subTest(fault.name):
                words = " ".join(self.sources[fault.name].replace("\n *", "").split())
                findings = Run(1, self.found[fault.name], "").findings(cause=fault.cause)
                headlines = [f["message"].splitlines()[0].partition(": ")[2] for f in findings]
                self.assertTrue(any(line in words for line in headlines), words[:600])


def guest(where: str, faults: list[Fault], quick: bool = False, **more: str) -> type[Machine]:
    machine, kernel = where.split()
    kernels = {"kernels": (kernel,), "quick": (kernel,) if quick else ()}
    name = f"{machine}-{faults[0].name}"
    return variant(Reproduced, name, machine=machine, faults=faults, **kernels, **more)


def counts(ticks: str, instructions: str, cycles: str, loads: str, fixed: str) -> list[Fault]:
    leak, mute = f"leak {ALL_COUNTERS}", f"mute {ALL_COUNTERS}"
    return [
        Fault("page-faults", f"event {ticks} fault", "overcount", "--only interrupts"),
        Fault("leak", leak, "kernel-leak", "--only count"),
        Fault("mute", mute, "privilege-miscount", "--only privilege"),
        Fault("mute-counter", "mute 0x8", "privilege-miscount", "--only privilege"),
        Fault("no-cycles", f"scale {cycles} 0", "cycles-miscount", "--only cycles"),
        Fault("dead-fixed", f"dead {fixed}", "cycles-miscount", "--only cycles"),
        Fault("loads", f"scale {loads} 0.5", "undercount", "--only events"),
    ]


def interrupts(ticks: str) -> list[Fault]:
    return [
        Fault("interrupts", f"event {ticks} interrupt", "overcount", "--only interrupts"),
        Fault("lost", "lose 1", "lost-interrupt", "--only overflow"),
        Fault("late", "delay 20000", "skid", "--only overflow"),
        Fault("dead-counter", "dead 0x4", "undercount", "--only each-counter"),
        Fault("misread", "misread 10", "user-read-mismatch", "--only user-read"),
    ]


def instruction(ticks: str, form: str, in_body: str, mnemonic: str) -> list[Fault]:
    modelled = f"instruction event={ticks} name={mnemonic}* amount=1000000"
    return [
        Fault("form", f"event {ticks} {form}", "overcount", "--only catalogue"),
        Fault("own", f"event {ticks} {in_body}", "overcount", "--only count --probe body.s", modelled),
    ]


def conditions(ticks: str) -> list[Fault]:
    """The guest's fault is wider than the model's, and strikes under each condition."""
    calls, faults = f"event {ticks} system-call", f"event {ticks} fault"
    wider = dict.fromkeys(("signal", "sleep", "fork", "migrate"), calls)
    wider |= dict.fromkeys(("traced", "inherited"), f"event {ticks} all")
    wider |= {"stepped": faults, "ring": f"event {ticks} interrupt", "company": "dead 0x4"}
    return [
        Fault(
            when,
            statements,
            "interrupt-overcount" if when == "ring" else "overcount",
            "--level full --skip wrap",
            f"add amount=1 event={ticks} when={when}",
        )
        for when, statements in wider.items()
    ]


SKYLAKE = "core 0-3 skylake GenuineIntel/0x06/0x5e\npmu cpu counters=4 chip=skylake"
NEOVERSE = "core 0-3 arm-big 0x41/0xd49\npmu armv8_pmuv3_0"
INTEL = [
    *counts("0x1c4", "0xc0", "0x3c", "0x81d0", "0x200000000"),
    Fault("some-lost", "lose 5", "lost-interrupt", "preflight"),
    Fault("samples", "lose 20", "sampling-error", "--only sampling", "lost-samples"),
    Fault("dense", "delay 180; skid 0", "skid", "preflight"),
    Fault("all-dead", "dead 0xffffffffff", "dead-counter", "--only count"),
    Fault("dead-general", "dead 0xf", "undercount", "--only count"),
    Fault("some-counters", "only 0x81d0 0x3", "undercount", "--level full --only events,combinations"),
    Fault("double-loads", "event 0x81d0 load=2", "overcount", "--only events"),
    Fault("flops", "event 0x10c7 double-256=0.5; combine 0xc7", "undercount", "--only events"),
    Fault("fast-cycles", "scale 0x3c 3", "cycles-miscount", "--only cycles", witnesses="0,1"),
    Fault("reference", "dead 0x400000000", "cycles-miscount", "--only cycles"),
    Fault("rare", "event 0x1c4 fault=0.01", "overcount", "--only interrupts", "add amount=1 event=0x1c4 when=page-fault every=5"),
    Fault("twice", "event 0xc0 bytes-0f45", "overcount", "--level full --only catalogue"),
    Fault("contended", "event 0x1c4 locked", "overcount", "--only catalogue", "instruction event=0x1c4 name=*contended* amount=1000000"),
    *conditions("0x1c4"),
]
ARM = [
    *interrupts("0x21"),
    *instruction("0x21", "bits-1a800000/7fe00c00", "bits-dac00c00/fffffc00", "rev"),
    *counts("0x21", "0x08", "0x11", "0x70", "0x80000000"),
    Fault("flops", "scale 0x80c1 0.5", "undercount", "--only events"),
    *conditions("0x21"),
]
ZEN = [
    Fault("locks", "event 0x825 locked; event 0xd1 locked=0.02", "spec-lock-map", "--only quirks"),
    Fault("speculated", "event 0x825 locked", "spec-lock-map", "--only quirks"),
    Fault("late", "delay 100000", "skid", "preflight"),
]
PILEDRIVER = [
    Fault("far-transfers", "event 0xc6 interrupt=0", "overcount", "preflight"),
    Fault("far-faults", "event 0xc6 fault=0", "overcount", "preflight"),
    Fault("dead-counter", "dead 0x4", "overcount", "preflight"),
]
QUICK = [*interrupts("0x1c4"), *instruction("0x1c4", "bytes-0f45", "bytes-0fca", "bswap")]

GUESTS = [
    guest("skylake 6.12", QUICK, quick=True, model=SKYLAKE),
    guest("skylake 6.12", INTEL, options=BARE_METAL, model=SKYLAKE),
    guest("neoverse-n2 6.12", ARM, model=NEOVERSE),
    guest("zen2 6.1", ZEN),
    guest("piledriver 6.12", PILEDRIVER),
]

if __name__ == "__main__":
    main(*GUESTS)
