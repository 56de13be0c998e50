"""Guests of Linux's KVM, which runs on the emulated machines. Their PMU is KVM's virtual one."""

from shlex import join, quote
from typing import ClassVar

from guest import KERNELS, Machine, Run, boot, main, variant
from oracle import PREFLIGHT

AMD, ARM = "zen4", "neoverse-n1"
TICKS = {AMD: "0xd1", ARM: "0x21"}

USER_ACCESS = "[ ! -e /proc/sys/kernel/perf_user_access ] || setting user_access 1"
# The pre-flight has `combinations` for ticks. For all events, two layers of emulation are too slow.
FULL = f"{USER_ACCESS}; json --level full --skip wrap,combinations,caches,top-down"

# These are for the host. Debian's x86 kernels start with the watchdog on.
NO_WATCHDOG = "[ $(uname -m) != x86_64 ] || sysctl -q kernel.nmi_watchdog=0"
BUSY = "while :; do :; done &"
PERF_STAT = """
perf stat -I 100 -o counts {} &
until grep -qs '[0-9]  *instructions' counts; do kill -0 $! || exit; sleep 0.1; done
"""
# Puts virtual CPU N on the host's CPU N, if QEMU has `-name debug-threads=on`.
PIN_VCPUS = """
for cpu in 0 1; do
    until name=$(grep -ls "^CPU $cpu/KVM" /proc/$(pidof qemu)/task/*/comm); do sleep 0.1; done
    taskset -pc $cpu $(basename $(dirname $name)) >/dev/null
done &
"""


def remedies(run: Run, **fields: str) -> str:
    return "\n".join(finding["remedy"] or "" for finding in run.findings(**fields))


class Guest(Machine):
    kernels: ClassVar[tuple[str, ...]] = ("6.12",)
    quick: ClassVar[tuple[str, ...]] = ()
    kvm = True
    # The host has as many CPUs as the guest.
    cpus: ClassVar[list[int]] = [0]
    qemu: ClassVar[str] = ""
    host: ClassVar[tuple[str, ...]] = (NO_WATCHDOG,)
    steps: ClassVar[dict[str, str]] = {}

    @classmethod
    def setUpClass(cls) -> None:
        count = str(len(cls.cpus))
        kvm = ["--kvm", f"-smp {count} {cls.qemu}".strip(), "--host", "\n".join(cls.host)]
        cls.options += " " + join(["--cpus", count, "--rr", "new", *kvm])
        cls.commands = {
            "quick": f"{USER_ACCESS}; json",
            "preflight": PREFLIGHT,
            **{f"race-{cpu}": f"race {cpu}" for cpu in cls.cpus},
            **cls.steps,
        }
        super().setUpClass()

    def rr_works_on(self, cpus: list[int]) -> None:
        """The pre-flight and rr itself must both say so."""
        preflight = self.runs["preflight"]
        self.assertEqual([cpu for cpu in self.cpus if self.runs[f"race-{cpu}"].status == 0], cpus)
        self.assertEqual(preflight.report["rr"]["cpus"], cpus, preflight)
        self.assertEqual(preflight.status == 0, bool(cpus), preflight)

    def test_it_is_known_to_be_a_guest(self) -> None:
        self.assertTrue(self.runs["quick"].report["machine"]["environment"]["guest"])


class Exact(Guest):
    def test_the_quick_level_passes(self) -> None:
        run = self.passed("quick")
        self.assertEqual(run.check("overflow"), dict.fromkeys(self.cpus, "pass"))

    def test_the_cpus_are_cleared_and_rr_replays(self) -> None:
        self.rr_works_on(self.cpus)


class Sound(Exact):
    """Whatever the host does, the guest gets all its counters."""

    steps = {"full": f"{FULL} --cpus 0"}

    def test_the_full_level_passes(self) -> None:
        run = self.passed("full")
        for check in ("multiplex", "each-counter", "privilege", "system-wide", "sampling"):
            self.assertEqual(run.check(check), {0: "pass"}, check)


class Healthy(Sound):
    cpus, kernels = [0, 1], KERNELS

    def test_no_setting_is_advised_that_is_already_made(self) -> None:
        """On arm64, a 6.1 host clears PMUSERENR_EL0 under its guest, whose direct reads then trap."""
        self.assertNotIn("perf_user_access=1", remedies(self.runs["quick"]))


class PerfStatOnHost(Sound):
    """KVM's events are pinned, so the host's must give way."""

    machine, options = AMD, "--package linux-perf"
    host = (NO_WATCHDOG, PERF_STAT.format("-a -e " + ",".join(["cycles", "instructions"] * 4)))


class BusyHost(Sound):
    """The virtual CPU gets half of the host's only one."""

    machine, options = "zen2", "--host-kernel new"
    host: ClassVar[tuple[str, ...]] = (NO_WATCHDOG, BUSY)
    steps = {**Sound.steps, "soak": "json soak --duration 100ms"}

    def test_a_soak_passes(self) -> None:
        self.passed("soak")


class BusyHostWithPerfStat(BusyHost):
    machine, options, host = ARM, PerfStatOnHost.options, (*PerfStatOnHost.host, BUSY)


class ShortOfCounters(Guest):
    """KVM offers six counters, but the host has pinned some. The guest's last ones then read 0."""

    steps = {"full": FULL}
    short: ClassVar[list[int]]

    def test_the_fault_is_named_on_its_cpu(self) -> None:
        run = self.failed("full", self.short)
        self.assertEqual({run.check("each-counter")[cpu] for cpu in self.short}, {"fail"})
        self.assertIn("host", remedies(run, severity="fault"))

    def test_one_cause_makes_one_finding(self) -> None:
        run = self.runs["full"]
        self.assertEqual(len(run.findings(severity="fault")), 1, run)

    def test_rr_needs_few_counters_and_works(self) -> None:
        self.rr_works_on(self.cpus)

    def test_the_fault_is_no_obstacle_for_rr(self) -> None:
        """This run leaves out `combinations`, and so cannot clear a CPU by itself."""
        self.assertEqual(self.runs["full"].report["rr"]["blockers"], ["rr-not-checked"])


class WatchdogOnHost(ShortOfCounters):
    machine, short = AMD, [0]
    host = ("sysctl -q kernel.nmi_watchdog=1",)
    word = "kernel.nmi_watchdog=0"

    def test_the_remedy_works_when_a_user_of_the_host_follows_it(self) -> None:
        lines = remedies(self.runs["full"], severity="fault").splitlines()
        (command,) = (line for line in lines if self.word in line)
        host = f"{self.host[0]}; chmod u+s /bin/sudo; su user -c {quote(command)}"
        options = ["--machine", AMD, "--cpus", "1", "--rr", "new", "--kvm", "", "--host", host]
        for run in boot(AMD, options, {"full": "json --only each-counter", "race": "race 0"}).values():
            self.assertEqual(run.status, 0, run)


class PinnedEventsOnOneHostCpu(ShortOfCounters):
    machine, cpus, short = ARM, [0, 1], [1]
    options, qemu = "--package linux-perf", "-name debug-threads=on"
    host = (PERF_STAT.format("-C 1 -e instructions:D,instructions:D"), PIN_VCPUS)


class PmuDisabledOnHost(Guest):
    machine = AMD
    host = ("modprobe kvm enable_pmu=0",)

    def test_there_is_no_pmu(self) -> None:
        self.unmeasured("quick", {"no-pmu"})
        self.rr_works_on([])

    def test_the_remedy_names_the_parameter(self) -> None:
        """The guest already has `-cpu host`, and on AMD QEMU's pmu=on changes nothing."""
        self.assertIn("enable_pmu", remedies(self.runs["quick"], cause="no-pmu"))


class TicksFiltered(Guest):
    def test_the_event_is_missing_but_nothing_miscounts(self) -> None:
        run = self.passed("quick")
        self.assertEqual(run.cpus_with(cause="event-unavailable"), [0], run)
        self.assertIn("host", remedies(run, cause="event-unavailable"))

    def test_rr_is_refused_for_that(self) -> None:
        self.rr_works_on([])
        self.assertEqual(self.runs["preflight"].report["rr"]["blockers"], ["event-unavailable"])


def ticks_filtered(machine: str) -> type[Machine]:
    preload = f"export LD_PRELOAD=/bin/deny-event.so DENIED_EVENT={TICKS[machine]}"
    return variant(TicksFiltered, machine, machine=machine, host=(NO_WATCHDOG, preload))


class NamedModel(Exact):
    """A Zen 2 without PerfMonV2, on a Zen 4."""

    machine, qemu = AMD, "-cpu EPYC-Rome,check=off"

    def test_the_named_core_is_recognised(self) -> None:
        self.assertEqual(self.runs["quick"].by_cpu("core"), {0: "zen2"})


class DefaultModel(Guest):
    """QEMU's default has an identity that no real core has, and four counters that work."""

    machine, qemu = AMD, "-cpu qemu64"

    def test_the_counters_pass_but_rr_does_not_know_the_core(self) -> None:
        self.passed("quick")
        self.rr_works_on([])

    def test_the_remedy_is_another_model(self) -> None:
        self.assertIn("-cpu host", remedies(self.runs["preflight"]))


if __name__ == "__main__":
    main(
        variant(Healthy, AMD, machine=AMD),
        variant(Healthy, ARM, machine=ARM),
        PerfStatOnHost,
        BusyHost,
        BusyHostWithPerfStat,
        WatchdogOnHost,
        PinnedEventsOnOneHostCpu,
        PmuDisabledOnHost,
        ticks_filtered(AMD),
        ticks_filtered(ARM),
        NamedModel,
        DefaultModel,
    )
