"""The checks of the whole PMU on real kernels: events, cycles, privilege, system-wide, sampling.

Counting past 2^32 is slow under emulation, so `wrap` is left to test_drivers.py.
"""

from shlex import quote
from typing import ClassVar, NamedTuple

from guest import KINDS, SOURCE, Machine, Run, main, variant

CHECKS = ("events", "cycles", "privilege", "system-wide", "sampling")
ONLY = f"--only {','.join(CHECKS)}"
FULL = "--level full --skip wrap,caches,top-down"
WATCHDOG = "/proc/sys/kernel/nmi_watchdog"
WATCHDOG_OFF = f"[ $(cat {WATCHDOG}) = 0 ] || echo 0 >{WATCHDOG}"
ALL_COUNTERS = "0xffffffffff"
# Samples that go missing are a fault only where no host could have throttled them. An x86 guest
# can hide its firmware's name. An arm64 guest is known by its board.
BARE_METAL = "--with 'qemu -smbios type=0,vendor=None -smbios type=1,manufacturer=None,product=PC'"
GOOD = {"exact", "within-bounds"}
# These and the generic events have tests of their own.
FEATURES = {"groups", "cgroups", "precise-sampling", "branch-records", "caches", "top-down"}


def shortfalls(run: Run, cpu: int) -> dict[str, set[str]]:
    """For each check, a CPU's results that are neither exact nor within their bounds."""
    found: dict[str, set[str]] = {}
    for event, checks in run.by_cpu("coverage")[cpu].items():
        for check, result in checks.items():
            if result not in GOOD and check not in FEATURES and not event.startswith("generic."):
                found.setdefault(check, set()).add(result)
    return found


class Healthy(Machine):
    roles: ClassVar[set[str]]
    commands = {
        "watchdog": f"cat {WATCHDOG}",
        "as-booted": f"setting user_access 1; json {FULL},combinations",
        "user": f"setting event_paranoid 2; su user -c 'pmucheck {ONLY} --format json'",
        "load": f"""for cpu in 0 1; do taskset -c $cpu sh -c 'while :; do :; done' & busy="$busy $!"
            done; json {ONLY}; status=$?; kill $busy; exit $status""",
        "strict": f"{WATCHDOG_OFF}; setting user_access 1; json {FULL} --strict",
        "jobs": f"json {ONLY} --strict --jobs 2",
        "throttled": "setting event_max_sample_rate 1; json --only sampling --cpus 1",
    }

    def assert_out_of_reach(self, name: str, checks: set[str], cause: str) -> None:
        run = self.passed(name)
        for cpu in (0, 1):
            self.assertEqual(shortfalls(run, cpu), dict.fromkeys(checks, {"unavailable"}), run)
        self.assertEqual(run.cpus_with(cause=cause), [0, 1] if checks else [], run)

    def test_cpus_that_count_apart_are_measured_at_once(self) -> None:
        self.assertEqual(self.runs["jobs"].report["options"]["jobs"], 2)

    def test_root_passes_strictly(self) -> None:
        for name in ("strict", "jobs"):
            run = self.passed(name)
            for check in CHECKS:
                self.assertEqual(run.check(check), {0: "pass", 1: "pass"}, check)
            coverage = run.by_cpu("coverage")[0]
            further = {event.split(".")[0] for event in coverage if "events" in coverage[event]}
            self.assertEqual(further, self.roles | {"generic"})

    def test_the_watchdog_keeps_one_counter_out_of_reach(self) -> None:
        # On arm64 it would need pseudo-NMIs, which are off by default.
        has_counter = KINDS[self.machine] == "x86_64" and self.runs["watchdog"].output.strip() == "1"
        checks = {"each-counter"} if has_counter else set()
        self.assert_out_of_reach("as-booted", checks, "few-counters")

    def test_an_ordinary_user_is_told_what_needs_permission(self) -> None:
        self.assert_out_of_reach("user", {"privilege", "system-wide"}, "permission-needed")

    def test_load_leaves_only_system_wide_out_of_reach(self) -> None:
        run = self.passed("load")
        # Emulated CPUs take turns, so even a loaded one may stand still for one try.
        busy = run.cpus_with(cause="cpu-too-busy")
        for cpu in (0, 1):
            wanted = {"system-wide": {"unavailable"}} if cpu in busy else {}
            self.assertEqual(shortfalls(run, cpu), wanted, run)

    def test_throttling_is_named_and_is_no_fault(self) -> None:
        self.unmeasured("throttled", {"throttled"})


class Recipe(Machine):
    """The commands of docs/validating.md as they stand there, but shortened."""

    options = "--cpus 1"

    @classmethod
    def setUpClass(cls) -> None:
        manual = (SOURCE / "docs/validating.md").read_text()
        recipe = manual.split("```")[1].removeprefix("sh\n").replace("sudo ", "")
        recipe = recipe.replace("10m", "100ms --skip wrap")
        cls.commands = {"recipe": f"cd /tmp\n{recipe}status=$?; cat board.md; exit $status"}
        super().setUpClass()

    def test_a_healthy_machine_is_signed_off(self) -> None:
        run = self.runs["recipe"]
        self.assertEqual(run.status, 0, run)
        self.assertIn("pass (strict)", run.output)
        self.assertRegex(run.output, r"disturbance[^|]* \| exact \| exact")
        self.assertRegex(run.output, r"soak \| exact \| exact")
        self.assertNotIn("**", run.output)
        self.assertNotIn("sysctl", run.errors)


class Fault(NamedTuple):
    statements: str
    check: str
    cause: str
    words: str
    role: str = ""  # names it instead, where events that are wrong alike share a finding


class Broken(Machine):
    """CPU 0 is healthy, and each of the others has one of the faults."""

    faults: ClassVar[list[Fault]]
    commands = {"sweep": f"{WATCHDOG_OFF}; json {ONLY}"}

    def cpus_of(self, fault: Fault) -> list[int]:
        return [1 + self.faults.index(fault)]

    def test_each_fault_is_found_on_its_cpus_and_named(self) -> None:
        run = self.failed("sweep", sorted({cpu for f in self.faults for cpu in self.cpus_of(f)}))
        for fault in self.faults:
            with self.subTest(fault.statements):
                found = [
                    f
                    for f in run.findings(cause=fault.cause)
                    if fault.words in f["message"]
                    or ("several events" in f["message"] and fault.role in f["roles"])
                ]
                named = sorted({cpu for finding in found for cpu in finding["cpus"]})
                self.assertEqual(named, self.cpus_of(fault), run)

    def test_only_the_checks_with_a_fault_fail(self) -> None:
        run = self.runs["sweep"]
        for cpu in run.by_cpu("verdict"):
            checks = {fault.check for fault in self.faults if cpu in self.cpus_of(fault)}
            self.assertEqual(shortfalls(run, cpu), dict.fromkeys(checks, {"wrong"}), run)


class BrokenAlike(Broken):
    """Both CPUs have all of the faults, so that neither can be held against the other."""

    def cpus_of(self, fault: Fault) -> list[int]:
        return [0, 1]


def guest(base: type[Machine], where: str, quick: bool, **attributes: object) -> type[Machine]:
    machine, kernel = where.split()
    kernels = {"kernels": (kernel,), "quick": (kernel,) if quick else ()}
    return variant(base, machine, machine=machine, **kernels, **attributes)


def healthy(where: str, roles: str, quick: bool = False) -> type[Machine]:
    return guest(Healthy, where, quick, roles=set(roles.split()))


def amendments(cpus: str, fault: Fault) -> list[str]:
    return [f"--with {quote(f'{cpus} {line}')}" for line in fault.statements.split("; ")]


def with_faults(
    base: type[Machine], where: str, quick: bool, faults: list[Fault], options: list[str]
) -> type[Machine]:
    disguise = [BARE_METAL] if LOST_SAMPLES in faults else []
    return guest(base, where, quick, faults=faults, options=" ".join(options + disguise))


def broken(where: str, faults: list[Fault], quick: bool = False) -> type[Machine]:
    lines = [line for n, fault in enumerate(faults, 1) for line in amendments(f"{n}-{n}", fault)]
    return with_faults(Broken, where, quick, faults, [f"--cpus {len(faults) + 1}", *lines])


def broken_alike(where: str, faults: list[Fault], quick: bool = False) -> type[Machine]:
    lines = [line for fault in faults for line in amendments("0-1", fault)]
    return with_faults(BrokenAlike, where, quick, faults, lines)


def no_cycles(code: str) -> Fault:
    return Fault(f"event {code} all=0", "cycles", "cycles-miscount", f"cycles ({code}) read 0\n")


def dead_cycle_counter(mask: str, name: str) -> Fault:
    return Fault(f"dead {mask}", "cycles", "cycles-miscount", f"read 0 on {name}")


def mute_counter(number: int) -> Fault:
    words = f"counter {number} does not count kernel mode"
    return Fault(f"mute {1 << number}", "privilege", "privilege-miscount", words)


def scaled(role: str, code: str, factor: float) -> Fault:
    cause = "overcount" if factor > 1 else "undercount"
    return Fault(f"scale {code} {factor}", "events", cause, f"{code}) {cause}ed", role)


MUTE = Fault(f"mute {ALL_COUNTERS}", "privilege", "privilege-miscount", "does not count it")
LOST_SAMPLES = Fault("lose 20", "sampling", "sampling-error", "samples go missing")
DOUBLE_LOADS = Fault("event 0x81d0 load=2", "events", "overcount", "loads (0x81d0) overcounted")
HALF_FLOPS = Fault(
    "event 0x10c7 double-256=0.5; combine 0xc7", "events", "undercount", "flops.double-256"
)
INTEL = [MUTE, no_cycles("0x3c"), DOUBLE_LOADS, HALF_FLOPS, LOST_SAMPLES]
INTEL_COUNTERS = [
    dead_cycle_counter("0x200000000", "fixed counter 1"),
    Fault("dead 0x400000000", "cycles", "cycles-miscount", "reference cycles (0x300) read 0"),
    mute_counter(3),
]
HALF_STORES = scaled("stores", "0x229", 0.5)
AMD = [MUTE, no_cycles("0x76"), scaled("returns", "0xc8", 3), HALF_STORES, LOST_SAMPLES]
ARM = [MUTE, no_cycles("0x11"), scaled("loads", "0x70", 0.5), scaled("flops", "0x80c1", 0.5)]

GUESTS = [
    healthy("skylake 6.1", "calls returns loads stores flops"),
    healthy("alder-lake 6.12", "calls returns loads stores flops"),
    healthy("piledriver 6.12", "returns loads stores flops"),
    healthy("zen2 6.1", "returns loads stores flops"),
    healthy("zen4 new", "returns loads stores flops"),
    healthy("neoverse-n1 6.1", "returns loads stores"),
    healthy("neoverse-n2 new", "returns loads stores flops"),
    guest(Recipe, "neoverse-n1 6.12", quick=False),
    broken("skylake 6.12", INTEL + INTEL_COUNTERS, quick=True),
    broken_alike("skylake new", INTEL),
    broken("zen4 6.12", [*AMD, scaled("flops", "0x1f03", 0.5), mute_counter(5)]),
    broken_alike("piledriver 6.1", [*AMD, scaled("flops", "0xff03", 0.5)]),
    broken("neoverse-n2 6.12", [*ARM, dead_cycle_counter("0x80000000", "one counter")]),
    broken_alike("neoverse-n2 6.1", ARM),
]

if __name__ == "__main__":
    main(*GUESTS)
