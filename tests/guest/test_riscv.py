"""RISC-V, where firmware programs the counters: healthy cores, broken ones, and what boards lack."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from shlex import quote, split
from typing import ClassVar, NamedTuple

from guest import Machine, boot, main, options_for

# Firmware that gives instructions a general counter, as the sum of all the kinds that retire.
MAPPED = "--with '0-63 map 0x2 0x3fffe00'"
BRANCHES = "0x4000"
COUNT = "--only count"
FULL = "json --level full --skip wrap"
SOAK = "json soak --duration 100ms"


class RiscV(Machine):
    kernels: ClassVar[tuple[str, ...]] = ("6.12",)
    quick: ClassVar[tuple[str, ...]] = ()
    options = "--cpus 1"


class Everyday(RiscV):
    machine, quick = "p550", ("6.12",)
    options = f"--cpus 1 {MAPPED}"
    # Of the command that the finding prints.
    word = "perf_user_access=1"
    commands = {
        "quick": "json",
        "text": f"pmucheck {COUNT} --verbose",
        "preflight": "pmucheck preflight",
        "legacy": f"""chmod u+s /bin/sudo; setting event_paranoid 2; setting user_access 2
            su user -c 'pmucheck {COUNT}' | tee before
            su user -c "$(grep -m 1 '^ *sudo .*{word}' before)" >/dev/null
            json {COUNT} >followed""",
        "followed": "cat followed",
    }

    def test_a_known_core_passes_with_its_own_branch_event(self) -> None:
        run = self.passed("quick")
        self.assertIn(BRANCHES, run.by_cpu("events")[0].values())
        self.assertEqual(run.findings(cause="unknown-cpu"), [])
        for check in ("count", "interrupts", "overflow", "user-read", "catalogue"):
            self.assertEqual(run.check(check), {0: "pass"}, check)

    def test_single_stepping_does_not_apply(self) -> None:
        run = self.runs["quick"]
        self.assertEqual(run.check("single-step"), {0: "skipped"})
        self.assertEqual(run.cpus_with(cause="no-single-step"), [0], run)

    def test_all_that_is_said_of_rr_is_that_it_does_not_run(self) -> None:
        run, sentence = self.runs["preflight"], "rr does not run on riscv64"
        self.assertEqual((run.status, str(run).count(sentence)), (1, 1), run)
        for name in ("preflight", "quick", "text"):
            rest = str(self.runs[name]).replace(sentence, "", 1).replace("rr-architecture", "")
            self.assertNotRegex(rest, r"\b(rr|ticks)\b")

    def test_the_remedy_for_legacy_user_access_works_as_printed(self) -> None:
        self.assertIn("[kernel-leak]", self.runs["legacy"].output)
        self.passed("followed")


class Healthy(RiscV):
    commands = {"full": FULL, "soak": SOAK}

    def test_the_full_level_passes(self) -> None:
        run = self.passed("full")
        for check in ("overflow", "multiplex", "each-counter", "disturbance", "privilege", "sampling"):
            self.assertEqual(run.check(check), {0: "pass"}, check)
        self.assertNotRegex(str(run), "watchdog|never runs")

    def test_a_soak_finds_no_error(self) -> None:
        soak = self.passed("soak").by_cpu("soak")[0]
        self.assertEqual((soak["errors"], soak["overflow_errors"]), (0, 0))
        self.assertGreater(soak["overflows"], 0)


class HealthyP550(Healthy):
    machine = "p550"
    options = f"--cpus 1 {MAPPED}"


class HealthyNameless(Healthy):
    machine = "nameless"


class Fault(NamedTuple):
    statement: str
    check: str
    cause: str
    words: str = ""


class Broken(RiscV):
    """CPU 0 is healthy, and each of the others has one of the faults."""

    machine = "p550"
    faults = [
        Fault(f"event {BRANCHES} bits-02000033/fe00707f", "catalogue", "overcount", "mul"),
        Fault(f"event {BRANCHES} bits-00008c21/0000fc63", "catalogue", "overcount", "c.xor"),
        Fault(f"event {BRANCHES} interrupt", "interrupts", "overcount"),
        # The instruction that chooses the system call exit.
        Fault(f"event {BRANCHES} bits-05d00893/ffffffff", "child-tasks", "overcount"),
        Fault(f"event {BRANCHES} fault", "interrupts", "overcount"),
        Fault("lose 1", "overflow", "lost-interrupt"),
        Fault("dead 0x10", "each-counter", "undercount"),
        Fault("leak 0x78", "count", "kernel-leak"),
        Fault("misread 10", "user-read", "user-read-mismatch"),
    ]

    @classmethod
    def setUpClass(cls) -> None:
        cls.options, cls.commands = f"--cpus {len(cls.faults) + 1} {MAPPED}", {}
        for cpu, fault in enumerate(cls.faults, 1):
            cls.options += f" --with {quote(f'{cpu}-{cpu} {fault.statement}')}"
            cls.commands[f"cpu{cpu}"] = f"json --only {fault.check} --cpus 0,{cpu}"
        # Without rr, no skid is too long, so it shares a CPU with a fault of another check.
        cls.options += " --with '1-1 delay 20000'"
        cls.commands["late"] = "json --only overflow --cpus 0,1"
        super().setUpClass()

    def test_late_interrupts_show_as_skid(self) -> None:
        skids = self.passed("late").by_cpu("skid")
        self.assertLess(skids[0], 1000)
        self.assertGreater(skids[1], 10000)

    def test_each_fault_is_found_on_its_cpu_alone(self) -> None:
        for cpu, fault in enumerate(self.faults, 1):
            with self.subTest(fault.statement):
                run = self.failed(f"cpu{cpu}", [cpu])
                messages = [f["message"] for f in run.findings(severity="fault", cause=fault.cause)]
                self.assertRegex("\n".join(messages), rf"\b{re.escape(fault.words)}\b", run)

    def test_each_reproducer_tells_the_broken_cpu_from_the_healthy_one(self) -> None:
        flags = ["-Wall", "-Wextra", "-Werror", "-O2", "-static", "-s"]
        cpus = range(1, len(self.faults) + 1)
        with tempfile.TemporaryDirectory() as scratch:
            source, programs = Path(scratch, "fault.c"), [Path(scratch, f"fault{n}") for n in cpus]
            for cpu, program in zip(cpus, programs):
                command = [os.environ["PMUCHECK"], "reproduce", "-", "-o", str(source)]
                subprocess.run(command, input=self.runs[f"cpu{cpu}"].output, text=True, check=True)
                subprocess.run(["riscv64-linux-gnu-gcc", *flags, "-o", program, source], check=True)
            commands = {f"{n}-on-{cpu}": f"fault{n} {cpu}" for n in cpus for cpu in (0, n)}
            options = [*options_for(self.machine), *split(self.options)]
            runs = boot(self.machine, options, commands, programs)
        for name, run in runs.items():
            self.assertEqual(run.status, int(not name.endswith("-0")), f"{name}: {run}")


class StockQemu(RiscV):
    machine = "stock-riscv64"
    commands = {"count": f"json {COUNT}"}

    def test_its_missing_filter_is_a_kernel_leak(self) -> None:
        self.assertEqual(self.failed("count", [0]).causes("fault"), {"kernel-leak"})


class WithoutSscofpmf(RiscV):
    machine = "u74"
    commands = {"quick": "json"}

    def test_the_missing_extension_is_named(self) -> None:
        self.unmeasured("quick", {"no-sscofpmf"})


class Unmapped(RiscV):
    machine = "p550"
    options = "--cpus 1 --with '0-63 unmap'"
    commands = {"count": f"json {COUNT}"}

    def test_the_firmware_is_named_and_instret_leaks(self) -> None:
        run = self.failed("count", [0])
        self.assertEqual(run.causes("fault"), {"kernel-leak"}, run)
        self.assertEqual(run.cpus_with(cause="unmapped-events"), [0], run)


if __name__ == "__main__":
    main(Everyday, HealthyP550, HealthyNameless, Broken, StockQemu, WithoutSscofpmf, Unmapped)
