"""`pmucheck perf` on Linux's drivers: its laws pass, are absent or fail, and its commands work."""

from typing import ClassVar

from guest import Machine, Run, machine_with, main

LAWS = ("branch-misses", "caches", "top-down")
ONLY = f"json --only events,{','.join(LAWS)}"
SAMPLERS = {"precise-sampling", "branch-records"}
WATCHDOG_OFF = "echo 0 2>/dev/null >/proc/sys/kernel/nmi_watchdog"
CGROUPS = "cd /sys/fs/cgroup; mount -t cgroup2 none .; echo +pids >$PWD/cgroup.subtree_control"
GOOD = {"exact", "within-bounds"}
WORK = """echo $$ >/sys/fs/cgroup/CGROUP/cgroup.procs
    i=0; while [ $i -lt 300 ]; do i=$((i + 1)); done"""


def advised(cpu: int) -> str:
    """Runs each command of the table as it is printed."""
    return f"""cd /tmp; mkdir /sys/fs/cgroup/CGROUP; echo '{WORK}' >work
        pmucheck show /out/perf.out | grep -Eo 'perf (stat|record) .*' | while read -r advice; do
            echo "ran $advice"; eval "taskset -c {cpu} $advice sh work" 2>&1 </dev/null || exit
        done"""


def uses_short_of_good(run: Run, cpu: int) -> dict[str, str]:
    return {use: result for use, result in run.by_cpu("uses")[cpu].items() if result not in GOOD}


class Healthy(Machine):
    kernels: ClassVar[tuple[str, ...]] = ("6.12",)
    quick: ClassVar[tuple[str, ...]] = ()
    options = machine_with(1, perf=True)
    commands = {
        "perf": f"setting user_access 1; {CGROUPS}; json perf",
        "text": "pmucheck show /out/perf.out",
        "advised": advised(0),
    }
    cpu: ClassVar[int] = 0
    lacks: ClassVar[set[str]]

    def test_it_has_each_use_that_it_should(self) -> None:
        run = self.passed("perf")
        self.assertEqual(len(run.by_cpu("uses")[self.cpu]), 12)
        wanted = dict.fromkeys(self.lacks, "unavailable")
        self.assertEqual(uses_short_of_good(run, self.cpu), wanted, run)

    def test_it_says_what_the_kernel_was_seen_to_do(self) -> None:
        text = " ".join(self.runs["text"].output.split())
        self.assertRegex(text, r"A group runs with up to \d+ branch events, or with cycles and \d")
        self.assertIn("A reset does not clear the counts of exited children", text)

    def test_the_advised_commands_work(self) -> None:
        run = self.runs["advised"]
        self.assertEqual(run.status, 0, run)
        outputs = run.output.split("ran ")[1:]
        # `user-reads` has no command.
        self.assertEqual(len(outputs), 11 - len(self.lacks), run)
        for output in outputs:
            if not output.startswith("perf stat -dd"):
                self.assertNotRegex(output, "<not (supported|counted)>")


class Everything(Healthy):
    machine, quick = "sapphire-rapids", ("6.12",)
    lacks = set()


class SmallCore(Healthy):
    machine = "alder-lake"
    options = "--package linux-perf"
    commands = Healthy.commands | {
        "perf": f"{Healthy.commands['perf']} --cpus 1",
        "advised": advised(1),
    }
    cpu, lacks = 1, SAMPLERS | {"top-down"}


class Zen(Healthy):
    machine, lacks = "zen4", SAMPLERS | {"top-down"}


class BigLittle(SmallCore):
    machine = "big-little"


class Faulty(Machine):
    """CPU 0 is healthy, and each of the others breaks one use."""

    kernels: ClassVar[tuple[str, ...]] = ("6.12",)
    quick: ClassVar[tuple[str, ...]] = ()
    commands = {"laws": f"{WATCHDOG_OFF}; {ONLY}"}
    # The statement, the check that fails, and words of its finding.
    faults: ClassVar[list[tuple[str, str, str]]]
    base: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def setUpClass(cls) -> None:
        lines = (f"{cpu}-{cpu} {fault[0]}" for cpu, fault in enumerate(cls.faults, 1))
        cls.options = machine_with(len(cls.faults) + 1, *cls.base, *lines)
        super().setUpClass()

    def test_each_fault_fails_its_own_check_on_its_own_cpu(self) -> None:
        run = self.failed("laws", list(range(1, len(self.faults) + 1)))
        for cpu, (_, check, words) in enumerate(self.faults, 1):
            failed = {name for name, outcome in run.by_cpu("checks")[cpu].items() if outcome == "fail"}
            self.assertEqual(failed, {check}, run)
            said = [f["message"] for f in run.findings(cause="law-broken") if cpu in f["cpus"]]
            self.assertIn(words, " ".join(said), run)
        for check in {fault[1] for fault in self.faults}:
            self.assertEqual(run.check(check)[0], "pass", run)


class FaultyIntel(Faulty):
    machine, quick = "sapphire-rapids", ("6.12",)
    faults = [
        ("event 0xc5 backward forward not-taken", "branch-misses", "too high on predictable"),
        ("scale 0x412e 0", "caches", "cache-misses is too low"),
        ("swap 0x8000 0x8300", "top-down", "back-end share is too low"),
    ]


class FaultyOlderIntel(Faulty):
    machine, kernels, base = "skylake", ("6.1",), ("include skylake-topdown",)
    faults = [
        ("event 0x151 load", "caches", "L1-dcache-load-misses is too high"),
        ("scale 0xe08 0", "caches", "dTLB-load-misses is too low"),
        ("scale 0x2c2 0.05", "top-down", "retiring slots is too low"),
    ]


class FaultyArm(Faulty):
    machine = "neoverse-n1"
    faults = [
        ("scale 0x10 0", "branch-misses", "too low on random"),
        ("scale 0x37 0", "caches", "LLC-load-misses is too low"),
    ]


class FaultyCounters(Machine):
    """Lost samples are left to test_whole_pmu.py."""

    machine, kernels, quick = "skylake", ("6.12",), ()
    options = machine_with(3, "1-1 dead 0xc", "2-2 misread 100")
    commands = {
        "perf": f"{WATCHDOG_OFF}; json perf",
        "no-reads": "echo 0 >/sys/devices/cpu/rdpmc; json perf --cpus 0",
        # It comes last, since the limit stays.
        "no-ring": """setting event_paranoid 2; setting event_mlock_kb 0
            su user -c 'ulimit -l 0; pmucheck perf --cpus 0 --format json'""",
    }

    def test_each_fault_spoils_only_its_own_uses(self) -> None:
        uses = self.failed("perf", [1, 2]).by_cpu("uses")
        wrong = [{use for use in uses[cpu] if uses[cpu][use] == "wrong"} for cpu in range(3)]
        # Multiplexing is also checked by reads from user space.
        wanted = [{"counting", "groups", "multiplexing"}, {"user-reads", "multiplexing"}]
        self.assertEqual(wrong, [set(), *wanted])

    def test_user_reads_can_be_absent(self) -> None:
        self.assertEqual(self.passed("no-reads").by_cpu("uses")[0]["user-reads"], "unavailable")

    def test_sampling_is_absent_without_a_ring_buffer(self) -> None:
        run = self.unmeasured("no-ring", {"no-locked-memory"})
        self.assertEqual(run.by_cpu("uses")[0]["sampling"], "unavailable")


class NoPmu(Machine):
    kernels = ("6.12",)
    options = "--cpu neoverse-n1,pmu=off"
    commands = {"perf": "json perf"}

    def test_no_use_is_trusted(self) -> None:
        uses = self.unmeasured("perf", {"no-pmu"}).by_cpu("uses")[0]
        self.assertEqual(list(uses.values()), ["unmeasured"] * 12)


class Filtered(Machine):
    """A host that lets events open, and counts nothing for them."""

    machine, kernels, quick = "sapphire-rapids", ("6.12",), ()
    options = machine_with(
        1, "0-63 metrics 0", *(f"0-63 scale {code} 0" for code in ("0xc5", "0x412e", "0xe124"))
    )
    commands = {"perf": "json perf", "text": "pmucheck show /out/perf.out"}

    def test_each_event_that_reads_0_is_named_and_left_out(self) -> None:
        found = uses_short_of_good(self.passed("perf"), 0)
        self.assertEqual([found[use] for use in LAWS], ["unavailable"] * 3)
        text = " ".join(self.runs["text"].output.split())
        for event in ("branch-misses", "cache-misses", "L1-dcache-load-misses"):
            self.assertIn(f"{event} opens, but reads 0", text)
        self.assertIn("perf stat -e LLC-load-misses:u,dTLB-load-misses:u ", text)


class Apple(Machine):
    machine = "m1"
    commands = {"perf": "json perf --cpus 0"}

    def test_linux_has_no_generic_cache_events_for_it(self) -> None:
        uses = self.passed("perf").by_cpu("uses")[0]
        self.assertEqual({uses[use] for use in (*SAMPLERS, "caches", "top-down")}, {"unavailable"})
        self.assertLessEqual({uses[use] for use in ("groups", "child-tasks", "sampling")}, GOOD)


if __name__ == "__main__":
    main(
        *(Everything, SmallCore, Zen, BigLittle),
        *(FaultyIntel, FaultyOlderIntel, FaultyArm, FaultyCounters),
        *(NoPmu, Filtered, Apple),
    )
