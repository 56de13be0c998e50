"""What the guest tests share. A subclass of Machine is one boot of each kernel, for all its tests.

PMUCHECK_MATRIX chooses the boots: quick (the default), apple (the M1's), rest (all the others), or
a pattern for their names, such as '*zen2*'.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from shlex import join, quote, split
from typing import Any, ClassVar

Json = dict[str, Any]

SOURCE = Path(os.environ["top_srcdir"])
BUILD = Path(os.environ["top_builddir"])
BOOT = SOURCE / "tests/guest/boot"
SCHEMA = SOURCE / "data/report.schema.json"
RACE = SOURCE / "tests/guest/race"
X86_PROGRAMS = (
    "pmucheck-static",
    *(f"tests/guest/{name}" for name in ("deny-event.so", "racer", "sudo")),
)
ARM64_PROGRAMS = (
    "pmucheck-arm64",
    *(f"arm64/{name}" for name in ("deny-event.so", "hog", "hold", "interrupt", "racer", "sudo")),
)
RISCV64_PROGRAMS = ("pmucheck-riscv64", "riscv64/sudo")
KERNELS = ("6.1", "6.12", "new")
SKIPPED = 77

# Each machine of machines/, and its kind as `ready` knows it. No name is the installed QEMU's guest.
KINDS = {
    "": "stock",
    **dict.fromkeys(("haswell", "skylake", "tremont", "alder-lake", "arrow-lake"), "x86_64"),
    **dict.fromkeys(("sapphire-rapids", "piledriver", "zen2", "zen3", "zen4"), "x86_64"),
    **dict.fromkeys(("neoverse-n1", "neoverse-n2", "big-little"), "aarch64"),
    "m1": "apple",
}
# Apart from those, since rr does not run on them.
RISCV_KINDS = {
    "stock-riscv64": "stock-riscv64",
    **dict.fromkeys(("p550", "u74", "nameless"), "riscv64"),
}

TWO_PMUS = "--cpus 4 --pmu a55=0,2 --pmu a76=1,3"
A55, A76 = "armv8_cortex_a55", "armv8_cortex_a76"

# A command sees these, and the kernel's settings are put back for the next one.
PROLOGUE = """
json() { pmucheck "$@" --format json; }
setting() { echo "$2" >/proc/sys/kernel/perf_$1; }
read paranoid </proc/sys/kernel/perf_event_paranoid
user_access=$(cat /proc/sys/kernel/perf_user_access 2>/dev/null)
step() {
    echo "$1"
    (eval "$2") >/out/$1.out 2>/out/$1.err
    echo $? >/out/$1.status
    setting event_paranoid $paranoid
    [ -z "$user_access" ] || setting user_access $user_access
}
"""


@dataclass
class Run:
    status: int
    output: str
    errors: str

    @property
    def report(self) -> Json:
        report: Json = json.loads(self.output)
        return report

    def findings(self, **fields: str) -> list[Json]:
        return [f for f in self.report["findings"] if fields.items() <= f.items()]

    def causes(self, severity: str) -> set[str]:
        return {finding["cause"] for finding in self.findings(severity=severity)}

    def cpus_with(self, **fields: str) -> list[int]:
        return sorted({cpu for finding in self.findings(**fields) for cpu in finding["cpus"]})

    def by_cpu(self, field: str) -> dict[int, Any]:
        return {cpu["cpu"]: cpu[field] for cpu in self.report["cpus"]}

    def by_pmu(self, field: str) -> dict[str, Any]:
        return {pmu["name"]: pmu[field] for pmu in self.report["pmus"]}

    def check(self, name: str) -> dict[int, str]:
        return {cpu: checks[name] for cpu, checks in self.by_cpu("checks").items()}

    def is_report(self) -> bool:
        return self.output.startswith("{") and self.report.get("format") == "pmucheck-report"

    def __str__(self) -> str:
        if not self.is_report():
            return self.output + self.errors
        lines = (f"{f['cause']} {f['cpus']}: {f['message']}" for f in self.report["findings"])
        return "\n".join(["", *lines, self.errors])


def kind_of_machine(machine: str) -> str:
    return (KINDS | RISCV_KINDS)[machine]


def options_for(machine: str) -> list[str]:
    stock: dict[str, list[str]] = {"": [], "stock-riscv64": ["--arch", "riscv64"]}
    return stock.get(machine, ["--machine", machine])


def machine_with(cpus: int, *statements: str, perf: bool = False) -> str:
    words = [word for statement in statements for word in ("--with", statement)]
    return join(["--cpus", str(cpus), *words, *(["--package", "linux-perf"] if perf else [])])


def boot(
    machine: str, options: list[str], commands: dict[str, str], more: Sequence[Path] = ()
) -> dict[str, Run]:
    programs: Sequence[str] = RISCV64_PROGRAMS
    if machine in KINDS:
        programs = X86_PROGRAMS if KINDS[machine] == "x86_64" else ARM64_PROGRAMS
    with tempfile.TemporaryDirectory() as scratch:
        # In a file, since a few hundred commands outgrow an argument.
        steps = Path(scratch, "steps")
        steps.write_text("".join(f"step {name} {quote(text)}\n" for name, text in commands.items()))
        options = [*options, "--timeout", str(900 + 10 * len(commands)), "--save", scratch]
        files = [steps, RACE, *more, *(BUILD / name for name in programs)]
        script = f"{PROLOGUE}. /bin/steps"
        done = subprocess.run([BOOT, *options, script, *files], stdout=subprocess.PIPE, check=False)
        if done.returncode:
            begun = done.stdout.decode(errors="replace")
            raise RuntimeError(f"boot exited with {done.returncode}, after starting:\n{begun}")

        def read(name: str, suffix: str) -> str:
            return Path(scratch, f"{name}.{suffix}").read_text()

        return {n: Run(int(read(n, "status")), read(n, "out"), read(n, "err")) for n in commands}


class Machine(unittest.TestCase):
    machine: ClassVar[str] = ""
    options: ClassVar[str] = ""
    commands: ClassVar[dict[str, str]]
    # For /bin, besides the usual programs.
    files: ClassVar[Sequence[Path]] = ()
    kernels: ClassVar[tuple[str, ...]] = ("6.1", "6.12")
    # Those of the kernels that the quick matrix boots.
    quick: ClassVar[tuple[str, ...]] = ("6.12",)
    # Whether the options have --kvm, which needs more parts.
    kvm: ClassVar[bool] = False
    kernel: ClassVar[str]
    runs: ClassVar[dict[str, Run]]

    @classmethod
    def setUpClass(cls) -> None:
        options = [*options_for(cls.machine), "--kernel", cls.kernel, *split(cls.options)]
        start = time.monotonic()
        cls.runs = boot(cls.machine, options, {"release": "uname -r", **cls.commands}, cls.files)
        release, seconds = cls.runs["release"].output.strip(), time.monotonic() - start
        print(f"\nboot {join(options)}: Linux {release}, {seconds:.0f} s", file=sys.stderr)
        folder = os.environ.get("PMUCHECK_KEEP_REPORTS")
        for name, run in cls.runs.items():
            if folder and run.is_report():
                Path(folder).mkdir(parents=True, exist_ok=True)
                Path(folder, f"guest-{cls.__name__}-{name}.json").write_text(run.output)

    def passed(self, name: str) -> Run:
        run = self.ended(name, 0, "pass")
        self.assertEqual(run.causes("fault") | run.causes("blocked"), set(), run)
        self.assertEqual(set(run.by_cpu("verdict").values()), {"pass"}, run)
        return run

    def failed(self, name: str, cpus: list[int]) -> Run:
        run = self.ended(name, 1, "fail")
        self.assertEqual(run.cpus_with(severity="fault"), cpus, run)
        for cpu, verdict in run.by_cpu("verdict").items():
            self.assertEqual(verdict, "fail" if cpu in cpus else "pass", run)
        return run

    def unmeasured(self, name: str, causes: set[str]) -> Run:
        run = self.ended(name, 3, "unmeasured")
        self.assertEqual((run.causes("fault"), run.causes("blocked")), (set(), causes), run)
        return run

    def ended(self, name: str, status: int, verdict: str) -> Run:
        run = self.runs[name]
        self.assertEqual(run.status, status, run)
        self.assertEqual(run.report["verdict"], verdict, run)
        return run

    def test_each_cpu_with_a_fault_has_a_reproducer(self) -> None:
        """tests/reproduce runs one of each kind. The user's own loop would have to be given again."""
        for name, run in self.runs.items():
            for cpu in run.cpus_with(severity="fault") if run.is_report() else []:
                command = [os.environ["PMUCHECK"], "reproduce", "-", "--cpus", str(cpu)]
                done = subprocess.run(
                    command, input=run.output, capture_output=True, text=True, check=False
                )
                self.assertTrue(done.stdout or "--probe" in done.stderr, f"{name}: {done.stderr}")

    def test_reports_fit_the_schema(self) -> None:
        try:
            import jsonschema
        except ImportError:
            self.skipTest("needs python3-jsonschema")
        validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text()))
        for name, run in self.runs.items():
            if run.is_report():
                with self.subTest(name):
                    validator.validate(run.report)


def variant(base: type[Machine], name: str, **attributes: object) -> type[Machine]:
    return type(f"{base.__name__}-{name}", (base,), attributes)


def is_chosen(guest: type[Machine]) -> bool:
    matrix = os.environ.get("PMUCHECK_MATRIX", "quick")
    apple = kind_of_machine(guest.machine) == "apple"
    part = "apple" if apple else "quick" if guest.kernel in guest.quick else "rest"
    return matrix == part or fnmatch(guest.__name__, matrix)


def on_each_kernel(machine: type[Machine]) -> list[type[Machine]]:
    kernels = ("apple",) if kind_of_machine(machine.machine) == "apple" else machine.kernels
    return [variant(machine, kernel, kernel=kernel) for kernel in kernels]


def kind_of(guest: type[Machine]) -> str:
    return kind_of_machine(guest.machine) + "-kvm" * guest.kvm


def main(*machines: type[Machine]) -> None:
    chosen = [guest for machine in machines for guest in on_each_kernel(machine) if is_chosen(guest)]
    if not chosen:
        print("PMUCHECK_MATRIX chooses none of these guests")
    readiness = {
        kind: subprocess.run([SOURCE / "tests/guest/ready", kind], check=False).returncode
        for kind in sorted({kind_of(guest) for guest in chosen})
    }
    if set(readiness.values()) <= {SKIPPED}:
        sys.exit(SKIPPED)
    if not set(readiness.values()) <= {0, SKIPPED}:
        sys.exit(1)
    suite = unittest.TestSuite()
    for guest in chosen:
        if readiness[kind_of(guest)] == 0:
            suite.addTests(unittest.defaultTestLoader.loadTestsFromTestCase(guest))
    sys.exit(not unittest.TextTestRunner(verbosity=2).run(suite).wasSuccessful())
