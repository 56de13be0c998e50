#!/usr/bin/python3
"""Each remedy that is a command: its problem is provoked, and goes when the user follows it."""

from guest import main
from remedy import Followed, Remedy

QUICK = "pmucheck --cpus 0 --only count"
# Without --verbose, a note on what is normal is only named.
NOTES = "pmucheck --verbose --cpus 0 --only count"
PREFLIGHT = "pmucheck preflight --cpus 0"
ONLINE = "/sys/devices/system/cpu/cpu{}/online"
# The command was itself another run of pmucheck.
ITS_OUTPUT = "cat followed"
REBOOT = "sysctl -qp /etc/sysctl.d/*.conf && rm /etc/sysctl.d/*.conf"
REPLAY = "rr replay -a | grep ^raced"
# On a slow clock, rr would do nothing but deliver the racer's timer signals.
RECORD_ECHO = f"taskset -c 0 rr record echo raced && {REPLAY}"
LATER_VERSION = '[ "$1" != --version ] || exec echo rr version 99.0.0'
ALL_BRANCHES_AS_TICKS = """{"format": "pmucheck-table", "version": 1, "cores": [{"name": "skylake",
    "vendor": "intel", "events": ["intel-instructions", "intel-branches"], "ticks": "branches",
    "source": "a test"}]}"""


def other_rr(script: str) -> str:
    """Puts a program called rr first on PATH. It can run the real one as $rr."""
    return f"printf '%s\\n' '#!/bin/sh' rr=$(command -v rr) '{script}' >rr && chmod +x rr"


def now_and_for_good(name: str, cause: str, problem: str, run: str) -> dict[str, Remedy]:
    return {
        name: Remedy(cause, "sysctl kernel", problem, run),
        f"{name}-for-good": Remedy(cause, "sysctl.d", problem, run, then=REBOOT),
    }


class Settings(Followed):
    machine = "skylake"
    options = "--package libcap2-bin"
    remedies = {
        **now_and_for_good("paranoid", "denied", "setting event_paranoid 3", QUICK),
        **now_and_for_good(
            "ptrace",
            "ptrace-denied",
            "sysctl -q kernel.yama.ptrace_scope=2",
            "pmucheck --cpus 0 --only count,single-step",
        ),
        **now_and_for_good(
            "watchdog",
            "few-counters",
            "sysctl -q kernel.nmi_watchdog=1",
            f"{NOTES},each-counter",
        ),
        "rr-paranoid": Remedy(
            "rr-paranoid", "sysctl kernel", "setting event_paranoid 2", PREFLIGHT, rr="5.6"
        ),
        "rr-only-root": Remedy(
            "rr-only-root",
            "sysctl kernel",
            "setting event_paranoid 3",
            f"sudo {PREFLIGHT} --rr-version 5.10",
        ),
        "rr-capabilities": Remedy(
            "rr-capabilities",
            "setcap",
            "cp -R /opt/rr-new rr-new; /sbin/setcap cap_perfmon=ep rr-new/bin/rr; "
            "PATH=$PWD/rr-new/bin:$PATH",
            PREFLIGHT,
        ),
        "kernel-mode-and-whole-cpu": Remedy(
            "permission-needed",
            "sysctl",
            "setting event_paranoid 2",
            f"{NOTES},privilege,system-wide",
        ),
        "rdpmc": Remedy(
            "user-read-disabled", "/rdpmc", "echo 0 >/sys/devices/cpu/rdpmc", f"{NOTES},user-read"
        ),
        "sample-rate": Remedy(
            "throttled",
            "sysctl kernel.perf_event_max",
            "setting event_max_sample_rate 1",
            f"{QUICK},sampling",
        ),
        "sample-rate-locked": Remedy(
            "throttled",
            "perf_cpu_time_max_percent",
            "setting event_max_sample_rate 1; setting cpu_time_max_percent 0",
            f"{QUICK},sampling",
        ),
        **{
            cause: Remedy(
                cause, "mlock_kb", "setting event_mlock_kb 0", f"ulimit -l 0; {QUICK},{check}"
            )
            for cause, check in (
                ("no-locked-memory", "interrupts"),
                ("ring-buffer-refused", "sampling"),
            )
        },
        "offline": Remedy(
            "cpu-unavailable", "online", f"echo 0 >{ONLINE.format(1)}", "pmucheck --cpus 1"
        ),
        "affinity": Remedy(
            "cpu-unavailable", "taskset", "", "taskset -c 0 pmucheck --cpus 1", again=ITS_OUTPUT
        ),
        "ticks-that-interrupts-add-to": Remedy(
            "rr-ticks-vary",
            "discover",
            f"echo '{ALL_BRANCHES_AS_TICKS}' >core.json",
            f"{PREFLIGHT} --tables core.json",
            shows="best for ticks +0x1c4",
            again=PREFLIGHT,
        ),
        "broken-rr": Remedy(
            "rr-broken",
            "command -v",
            other_rr("echo libcapnp is missing; exit 127"),
            PREFLIGHT,
            shows="/rr\nlibcapnp is missing",
            status="127",
            then='rm "$(head -n 1 followed)"',
        ),
        "rr-cannot-record": Remedy(
            "rr-failed",
            "--internal-race",
            other_rr('_RR_TRACE_DIR=/proc/full exec $rr "$@"'),
            f"{PREFLIGHT} --confirm",
            shows="Can.t write to trace directory",
            status="134",
            then="rm rr",
        ),
    }


class Hybrid(Followed):
    """CPU 0 is a large core. The last of the small ones loses interrupts, and another is late."""

    machine = "alder-lake"
    options = "--cpus 4 --with '3-3 lose 1' --with '2-2 delay 3000'"
    remedies = {
        "cpus-that-passed": Remedy(
            "lost-interrupt",
            "./prog",
            "echo 'exec pmucheck' >prog",
            "pmucheck",
            again=ITS_OUTPUT,
        ),
        **{
            f"cpus-without-{cause}": Remedy(
                cause,
                "rr record",
                "",
                "pmucheck preflight",
                shows="raced",
                again="pmucheck preflight --cpus 0-1",
                record=REPLAY,
            )
            for cause in ("lost-interrupt", "skid")
        },
        "plain-event": Remedy(
            "plain-event-one-pmu",
            "./prog",
            "echo 'exec pmucheck --verbose' >prog",
            "pmucheck --verbose --cpus 0-1",
            shows="note  CPU 0 .* counts only on these",
            again=ITS_OUTPUT,
            avoided=True,
        ),
        "another-encoding": Remedy(
            "event-meaning",
            "--event",
            "",
            "pmucheck --cpus 1 --event taken-branches=0x20c4",
            status="1",
            again="$(grep -m 1 '^ *pmucheck --event ' before) --cpus 0-1",
        ),
    }


class HybridSettings(Followed):
    machine, options = "alder-lake", "--cpus 4 --package systemd-standalone-tmpfiles"
    remedies = {
        **{
            f"freeze-on-smi-by-{word}": Remedy(
                "freeze-on-smi",
                word,
                "echo 0 >/sys/devices/cpu_core/freeze_on_smi",
                "pmucheck --cpus 0",
                then=then,
            )
            for word, then in (("echo", ""), ("tmpfiles", "systemd-tmpfiles --create"))
        },
        "gap-in-the-cpu-list": Remedy(
            "rr-cpu-list-gap",
            "online",
            f"echo 0 >{ONLINE.format(2)}",
            "pmucheck preflight --cpus 1",
        ),
        "a-later-rr-that-still-minds-the-gap": Remedy(
            "rr-cpu-list-gap",
            "--confirm",
            f"echo 0 >{ONLINE.format(2)}; " + other_rr(f'{LATER_VERSION}; exec $rr "$@"'),
            "pmucheck preflight",
            shows="tried on CPU 1",
            again=ITS_OUTPUT,
            avoided=True,
        ),
    }


class MovedEvent(Followed):
    """Taken branches have an encoding that no table has for them, on what seems to be bare metal."""

    machine = "skylake"
    options = (
        "--with 'qemu -smbios type=0,vendor=Board -smbios type=1,manufacturer=Board,product=One'"
        " --with '0-1 remove 0x20c4'"
        " --with '0-1 event 0xf9c4 backward forward jump indirect-jump call indirect-call return'"
    )
    remedies = {
        cause: Remedy(
            cause,
            "discover",
            "",
            f"pmucheck {options}",
            shows="best for taken-branches +0xf9c4",
            again="pmucheck --event taken-branches=0xf9c4",
        )
        for cause, options in (
            ("event-meaning", "--event taken-branches=0x1c4"),
            ("event-unavailable", ""),
        )
    }


AS_SKYLAKE = "rr record --microarch=Skylake racer && rr replay -a --microarch=Skylake | grep ^raced"


class UnknownCore(Followed):
    machine = "skylake"
    options = "--with 'cpu vendor=GenuineIntel,family=6,model=250,stepping=0,level=0xd'"
    remedies = {
        "table": Remedy(
            "unknown-cpu", "discover -o", "", "pmucheck", again=ITS_OUTPUT, record=AS_SKYLAKE
        ),
        "ticks": Remedy(
            "no-ticks",
            "discover",
            "",
            "pmucheck preflight",
            shows="0x1c4",
            again="pmucheck --event ticks=0x1c4",
            record=AS_SKYLAKE,
        ),
    }


class OlderRr(Followed):
    """rr 5.6.0 is older than Raptor Lake."""

    machine = "alder-lake"
    options = "--with 'cpu vendor=GenuineIntel,family=6,model=183,stepping=1,level=0x20'"
    remedies = {
        "microarch": Remedy(
            "rr-unknown-cpu",
            "--microarch",
            "",
            "pmucheck preflight --verbose",
            shows="raced",
            again=QUICK,
            avoided=True,
            record="taskset -c 0 rr replay -a $(grep -m 1 -o -e '--microarch=[^ ]*' before)",
            rr="5.6",
        ),
    }


class Zen(Followed):
    """The kernel leaves two counters unused, and the densest probe's interrupts are late for rr."""

    machine = "zen2"
    options = "--append clearcpuid=perfctr_core --with '0-63 delay 10600' --with '0-63 skid 0'"
    remedies = {
        "retry": Remedy(
            "rare-skid",
            "--retry",
            "",
            "pmucheck preflight; rr record racer",
            shows="raced",
            again=QUICK,
        ),
        "boot-log": Remedy(
            "counters-differ", "dmesg", "", QUICK, shows="generic registers: +4", avoided=True
        ),
    }


class Arm(Followed):
    machine = "neoverse-n1"
    remedies = {
        "user-access": Remedy("user-read-disabled", "sysctl", "", f"{NOTES},user-read"),
        "offline": Remedy(
            "rr-offline-cpu", "online", f"echo 0 >{ONLINE.format(1)}", "pmucheck preflight"
        ),
        "sysfs": Remedy("no-sysfs", "mount", "umount /sys", QUICK),
        "profiler": Remedy(
            "busy",
            "find",
            "hold 6 pinned sleep 1000 & usleep 20000",
            QUICK,
            then="kill $(grep -o '/proc/[0-9]*' followed | cut -d / -f 3 | uniq) && usleep 20000",
        ),
    }


class LaterRr(Followed):
    """No release knows a Cortex-A725, but one that does would treat it as a Neoverse N1."""

    machine, options = "neoverse-n1", "--with '0-1 midr 0x410fd870'"
    remedies = {
        "confirm": Remedy(
            "rr-unknown-cpu",
            "--confirm",
            other_rr(f'{LATER_VERSION}; exec $rr --microarch=n1 "$@"'),
            "pmucheck preflight",
            again=ITS_OUTPUT,
            record="race 0",
        ),
    }


class Starved(Followed):
    """A slow clock shortens the spinning. Later kernels keep some time for other tasks."""

    machine, kernels, options = "neoverse-n1", ("6.1",), "--icount 5 --append isolcpus=1"
    remedies = {
        "real-time-task": Remedy(
            "cpu-unavailable",
            "ps -eLo",
            "sysctl -q kernel.sched_rt_runtime_us=-1; taskset -c 1 hog & usleep 100000",
            "taskset -c 0-1 pmucheck --only count",
            shows="hog",
            then="kill $(awk '{ print $4 }' followed | tail -n 1)",
            record=RECORD_ECHO,
        ),
    }


class Unlucky(Followed):
    """Two CPUs lose interrupts, which the watchdog's would hide. A slow clock shortens the soak."""

    machine, options = "skylake", "--cpus 3 --icount 5 --append nmi_watchdog=0 --with '1-2 lose 90'"
    remedies = {
        "soak": Remedy(
            "rr-too-few-trials",
            "soak",
            "",
            "pmucheck preflight",
            shows="can record on CPU 0",
            # Another interrupt may deliver a lost one, which then only counts as late.
            status="0|1",
            again=ITS_OUTPUT,
            record=RECORD_ECHO,
        ),
    }


GUESTS = (
    Settings,
    Hybrid,
    HybridSettings,
    MovedEvent,
    UnknownCore,
    OlderRr,
    Zen,
    Arm,
    LaterRr,
    Starved,
    Unlucky,
)


if __name__ == "__main__":
    main(*GUESTS)
