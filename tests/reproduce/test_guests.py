"""A reproducer exits with 1 on a broken CPU, and with 0 on a healthy one of the same guest.

A first boot saves a report for each fault. The host makes the programs, and a second boot runs them.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from shlex import quote, split
from typing import ClassVar, NamedTuple

from programs import BODIES, NEOVERSE, SKYLAKE

sys.path.append(str(Path(__file__).resolve().parents[1] / "guest"))
from guest import KINDS, SOURCE, Machine, Run, boot, machine_with, main, variant
from test_tasks import EXITS, LEAKS, MISSES, MOUNT, TOP, with_mounts
from test_whole_pmu import ALL_COUNTERS, BARE_METAL, WATCHDOG_OFF

HOLD = SOURCE / "tests/guest/hold.c"
SETUP = (
    f"cd /proc/sys/kernel; [ ! -e nmi_watchdog ] || {WATCHDOG_OFF}; "
    "[ ! -e perf_user_access ] || setting user_access 1; "
    f"[ -d {TOP}/secret-ours ] || {{ {MOUNT}; mkdir {TOP}/secret-ours {TOP}/secret-theirs; }}"
)


class Fault(NamedTuple):
    name: str
    statements: str  # that break its CPU, which faults with the same ones share
    cause: str
    options: str  # of the run that finds it
    # If given, the report is the model's, with this fault. That saves time, needs no assembler in
    # the guest, and can strike under a single condition, as the emulator's faults cannot.
    modelled: str = ""
    witness: str = ""  # a third CPU
    alone: bool = False  # the report leaves out the healthy CPU, which would take long
    mounts: tuple[str, ...] = ()  # that break its cgroups
    argument: str = ""  # of the program, after the CPU

    def on_broken_cpu(self, command: str) -> str:
        return with_mounts(*self.mounts, command=command) if self.mounts else command


class Reproduced(Machine):
    faults: ClassVar[list[Fault]]
    healthy: ClassVar[int] = 0
    model: ClassVar[str] = ""
    reports: ClassVar[dict[str, str]]
    sources: ClassVar[dict[str, str]]

    @classmethod
    def cpu_of(cls, fault: Fault) -> int:
        different = list(dict.fromkeys(other.statements for other in cls.faults))
        return cls.healthy + 1 + different.index(fault.statements)

    @classmethod
    def guest_reports(cls) -> dict[str, str]:
        commands = {
            f.name: f"{SETUP}; "
            + f.on_broken_cpu(
                f"pmucheck {f.options} --format json --cpus {cls.cpu_of(f)}"
                + ("" if f.alone else f",{cls.healthy}{f.witness}")
            )
            for f in cls.faults
            if not f.modelled
        }
        options = ["--machine", cls.machine, "--kernel", cls.kernel, *split(cls.options)]
        runs = boot(cls.machine, options, commands) if commands else {}
        return {name: run.output for name, run in runs.items()}

    @classmethod
    def modelled_report(cls, fault: Fault, folder: Path) -> str:
        (folder / "machine").write_text(f"{cls.model}\nfault {fault.modelled}\n")
        command = [os.environ["PMUCHECK_MODEL_BIN"], *split(fault.options), "--format", "json"]
        settings = os.environ | {"PMUCHECK_MODEL": "machine"}
        done = subprocess.run(command, env=settings, cwd=folder, capture_output=True, check=False)
        return done.stdout.decode()

    @classmethod
    def build(cls, fault: Fault, folder: Path) -> Path:
        if fault.modelled:
            cls.reports[fault.name] = cls.modelled_report(fault, folder)
        probe = ["--probe", "body.s"] if "--probe" in fault.options else []
        command = [os.environ["PMUCHECK"], "reproduce", "-", "-o", "fault.c", *probe]
        subprocess.run(command, input=cls.reports[fault.name], cwd=folder, text=True, check=True)
        cls.sources[fault.name] = (folder / "fault.c").read_text()
        return cls.compile(folder / "fault.c", folder / f"repeat-{fault.name}")

    @classmethod
    def compile(cls, source: Path, program: Path) -> Path:
        compiler = "cc" if KINDS[cls.machine] == "x86_64" else "aarch64-linux-gnu-gcc"
        flags = ["-Wall", "-Wextra", "-Werror", "-static", "-s", f"-O{len(cls.sources) % 4}"]
        subprocess.run([compiler, *flags, "-o", program, source], check=True)
        return program

    @classmethod
    def setUpClass(cls) -> None:
        broken = {cls.cpu_of(fault): fault.statements for fault in cls.faults}
        cls.options += f" --cpus {max(broken) + 1}" + "".join(
            f" --with {quote(f'{cpu}-{cpu} {line}')}"
            for cpu, statements in broken.items()
            for line in statements.split("; ")
        )
        cls.commands = {}
        for fault in cls.faults:
            name, cpu = fault.name, cls.cpu_of(fault)
            healthy = f"repeat-{name} {cls.healthy}"
            broken_run = fault.on_broken_cpu(f"repeat-{name} {cpu} {fault.argument}")
            cls.commands[f"{name}-{cls.healthy}"] = f"{SETUP}; {healthy}"
            cls.commands[f"{name}-{cpu}"] = f"{SETUP}; {broken_run}"
        # These come last, since a program's child may hold the counters for a moment after it ends.
        for name in (fault.name for fault in cls.faults):
            held = f"hold-all 32 pinned repeat-{name} {cls.healthy}"
            cls.commands[f"{name}-held"] = f"{SETUP}; {held}"
        cls.reports, cls.sources = cls.guest_reports(), {}
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "body.s").write_text(BODIES[KINDS[cls.machine]])
            cls.files = [cls.build(fault, Path(scratch)) for fault in cls.faults]
            cls.files.append(cls.compile(HOLD, Path(scratch, "hold-all")))
            super().setUpClass()

    def test_each_program_tells_the_broken_cpu_from_the_healthy_one(self) -> None:
        for fault in self.faults:
            with self.subTest(fault.name):
                healthy = self.runs[f"{fault.name}-{self.healthy}"]
                broken = self.runs[f"{fault.name}-{self.cpu_of(fault)}"]
                lines = self.sources[fault.name].count("\n")
                print(f"\n{fault.name}, {lines} lines:\n{healthy}{broken}", end="", file=sys.stderr)
                self.assertEqual((healthy.status, broken.status), (0, 1))
                self.assertRegex(broken.output, r"expected .*\d, measured -?\d")

    def test_no_program_blames_a_healthy_cpu_whose_counters_are_taken(self) -> None:
        for fault in self.faults:
            with self.subTest(fault.name):
                run = self.runs[f"{fault.name}-held"]
                self.assertIn(run.status, (0, 2), run)

    def test_each_program_is_for_the_fault_that_was_meant(self) -> None:
        for fault in self.faults:
            with self.subTest(fault.name):
                words = " ".join(self.sources[fault.name].replace("\n *", "").split())
                findings = Run(1, self.reports[fault.name], "").findings(cause=fault.cause)
                headlines = [f["message"].splitlines()[0].partition(": ")[2] for f in findings]
                self.assertTrue(any(line in words for line in headlines), words[:600])


def guest(where: str, faults: list[Fault], quick: bool = False, **more: object) -> type[Machine]:
    machine, kernel = where.split()
    kernels = {"kernels": (kernel,), "quick": (kernel,) if quick else ()}
    name = f"{machine}-{faults[0].name}"
    return variant(Reproduced, name, machine=machine, faults=faults, **kernels, **more)


def sharing(*faults: Fault) -> list[Fault]:
    """Each CPU slows a guest down, so faults that do not hide each other get the same one."""
    statements = "; ".join(dict.fromkeys(fault.statements for fault in faults))
    return [fault._replace(statements=statements) for fault in faults]


def under(ticks: str, statements: str, *conditions: str) -> list[Fault]:
    """The guest's fault is wider than the model's, but strikes under these conditions too."""
    options = "--only count,context-switch,single-step,overflow,disturbance --cpus 0,1"
    causes = {"ring": "interrupt-overcount"}
    modelled = f"add amount=1 cpus=1 event={ticks} when="
    return [
        Fault(when, statements, causes.get(when, "overcount"), options, modelled + when)
        for when in conditions
    ]


def on_instruction(name: str, ticks: str, statements: str, pattern: str, options: str) -> Fault:
    modelled = f"instruction cpus=1 event={ticks} name={pattern} amount=1000000"
    return Fault(name, statements, "overcount", options, modelled)


def first_faults(ticks: str, form: str, in_body: str) -> list[Fault]:
    interrupts = f"event {ticks} interrupt"
    own = f"event {ticks} {in_body}"
    return [
        Fault("interrupts", interrupts, "overcount", "--only interrupts"),
        *under(ticks, interrupts, "ring"),
        *sharing(
            Fault("lost", "lose 1", "lost-interrupt", "--only overflow"),
            Fault("misread", "misread 10", "user-read-mismatch", "--only user-read"),
            Fault("form", f"event {ticks} {form}", "overcount", "--only catalogue"),
        ),
        *sharing(
            Fault("late", "delay 20000", "skid", "--only overflow"),
            Fault("dead-counter", "dead 0x4", "undercount", "--only each-counter"),
            on_instruction("own-probe", ticks, own, "[br][se][wv]*", "--only count --probe body.s"),
        ),
    ]


def further_faults(ticks: str, cycles: str, fixed: str, loads: str, flops: str) -> list[Fault]:
    faults, privilege = f"event {ticks} fault", "privilege-miscount"
    return [
        *sharing(
            Fault("page-faults", faults, "overcount", "--only interrupts"),
            *under(ticks, faults, "stepped"),
            Fault("no-cycles", f"scale {cycles} 0", "cycles-miscount", "--only cycles"),
            Fault("loads", f"scale {loads} 0.5", "undercount", "--only events"),
        ),
        *sharing(
            Fault("mute", f"mute {ALL_COUNTERS}", privilege, "--only privilege"),
            Fault("dead-fixed", f"dead {fixed}", "cycles-miscount", "--only cycles"),
            Fault("flops", flops, "undercount", "--only events"),
        ),
        *sharing(
            Fault("leak", f"leak {ALL_COUNTERS}", "kernel-leak", "--only count"),
            *under(ticks, f"leak {ALL_COUNTERS}", "traced", "inherited"),
        ),
        *under(ticks, f"event {ticks} system-call", "signal", "sleep", "fork", "migrate"),
    ]


def task_faults(ticks: str, arch: str) -> list[Fault]:
    exits, leak = f"event {ticks} {EXITS[arch]}", f"leak {ALL_COUNTERS}"
    children, cgroups = "--only child-tasks", "--only count,cgroups"
    model = f"{children} --cpus 0,1", f"add amount=1 cpus=1 event={ticks} when="
    return [
        *sharing(
            Fault("exited-child", exits, "overcount", children),
            Fault("exited-thread", exits, "overcount", model[0], model[1] + "thread"),
            Fault("group", "dead 0x4", "group-error", "--only groups"),
            Fault("cgroup-misses", exits, "cgroup-miscount", cgroups, mounts=MISSES),
            Fault(
                *("cgroup-leaks", exits, "cgroup-miscount", cgroups),
                mounts=LEAKS,
                argument=f"{TOP}/secret-theirs",
            ),
        ),
        Fault("running-child", leak, "overcount", model[0], model[1] + "running-child"),
        Fault("running-thread", leak, "overcount", model[0], model[1] + "running-child,thread"),
    ]


def law(name: str, statements: str, check: str) -> Fault:
    return Fault(name, statements, "law-broken", f"--only {check}")


def sampled(records: str = "") -> list[Fault]:
    """With `records`, for a machine that has branch records too."""
    precise = Fault("precise", "slip 1", "imprecise-samples", "--only precise-sampling")
    branches = Fault("records", records, "branch-record-error", "--only branch-records")
    return [precise, branches] if records else [precise]


TICKS = "0x1c4"
HALF_FLOPS = "event 0x10c7 double-256=0.5; combine 0xc7"
INTEL = [
    *further_faults(TICKS, "0x3c", "0x200000000", "0x81d0", HALF_FLOPS),
    *sharing(
        Fault("some-lost", "lose 5", "lost-interrupt", "--only overflow", "lost-interrupt every=3"),
        Fault("samples", "lose 5", "sampling-error", "--only sampling", "lost-samples"),
        Fault("mute-counter", "mute 0x8", "privilege-miscount", "--only privilege"),
        Fault("double-loads", "event 0x81d0 load=2", "overcount", "--only events"),
        Fault("fast-cycles", "scale 0x3c 3", "cycles-miscount", "--only cycles", witness=",4"),
        Fault("twice", "event 0xc0 bytes-0f45", "overcount", "--level full --only catalogue"),
    ),
    *sharing(
        Fault("dense", "delay 180; skid 0", "skid", "preflight"),
        Fault("reference", "dead 0x400000000", "cycles-miscount", "--only cycles"),
        Fault(
            "some-counters",
            "only 0x81d0 0x3",
            "undercount",
            "--level full --only events,combinations --cpus 0,1",
            "zero cpus=1 event=0x81d0 counter=2,3",
        ),
    ),
    *sharing(
        Fault(
            "rare",
            f"event {TICKS} fault=0.01",
            "overcount",
            "--only interrupts",
            f"add amount=1 cpus=1 event={TICKS} when=page-fault every=5",
        ),
        on_instruction("contended", TICKS, f"event {TICKS} locked", "*contended*", "--only catalogue"),
    ),
    Fault("all-dead", f"dead {ALL_COUNTERS}", "dead-counter", "--only count"),
]
ARM = [
    *first_faults("0x21", "bits-1a800000/7fe00c00", "bits-dac00c00/fffffc00"),
    *further_faults("0x21", "0x11", "0x80000000", "0x70", "scale 0x80c1 0.5"),
]
ZEN = [
    Fault("locks", "event 0x825 locked; event 0xd1 locked=0.02", "spec-lock-map", "--only quirks"),
    Fault("speculated", "event 0x825 locked", "spec-lock-map", "--only quirks"),
]
CARRY = [Fault("carry", "narrow 0x3f", "overcount", "--only wrap", alone=True)]
PILEDRIVER = [
    Fault("far-transfers", "event 0xc6 interrupt=0", "overcount", "--only interrupts"),
    Fault("far-faults", "event 0xc6 fault=0", "overcount", "--only interrupts"),
]
ATOM = [Fault("atom", "event 0x7ec4 all", "overcount", "--only count", "add-each amount=1 cpus=19")]
NEWER_INTEL = sharing(
    law("predictable", "event 0xc5 backward forward not-taken", "branch-misses"),
    law("cache-misses", "scale 0x412e 0", "caches"),
    law("back-end", "swap 0x8000 0x8300", "top-down"),
    *sampled("garble 20"),
)
OLDER_INTEL = sharing(
    law("first-level", "event 0x151 load", "caches"),
    law("retiring", "scale 0x2c2 0.05", "top-down"),
    *sampled("drop 20"),
    Fault("multiplexed", "dead 0xc", "multiplex-error", "--only multiplex"),
)
NO_SAMPLES = [Fault("no-records", "lose 1", "branch-record-error", "--only branch-records")]
NEWER_ARM = sharing(law("random", "scale 0x10 0", "branch-misses"), *sampled("drop 20"))
OLDER_EXTRAS = machine_with(1, "include skylake-topdown", "include skylake-pebs", "0-63 lbr 32")

GUESTS = [
    guest("skylake 6.12", first_faults(TICKS, "bytes-0f45", "bytes-0fca"), True, model=SKYLAKE),
    guest("skylake 6.12", INTEL, options=BARE_METAL, model=SKYLAKE),
    guest("neoverse-n2 6.12", ARM, model=NEOVERSE),
    guest("skylake 6.12", task_faults(TICKS, "x86_64"), model=SKYLAKE),
    guest("neoverse-n1 6.1", task_faults("0x21", "aarch64"), model=NEOVERSE),
    guest("sapphire-rapids 6.12", NEWER_INTEL),
    guest("skylake 6.1", OLDER_INTEL, options=OLDER_EXTRAS),
    guest("skylake 6.12", NO_SAMPLES, options=f"{OLDER_EXTRAS} {BARE_METAL}"),
    guest("neoverse-n2 new", NEWER_ARM, options=machine_with(1, "0-63 spe", "0-63 brbe")),
    guest("zen3 6.1", sampled()),
    guest("zen4 new", sharing(*sampled("garble 10")), options=machine_with(1, "0-63 ibs 1", "0-63 lbr 16")),
    guest("zen2 6.1", ZEN),
    guest("zen4 6.12", CARRY),
    guest("piledriver 6.12", PILEDRIVER),
    guest("alder-lake new", ATOM, healthy=1, model="include alder-lake"),
]

if __name__ == "__main__":
    main(*GUESTS)
