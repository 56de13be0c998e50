#!/usr/bin/python3
"""Measures pmucheck against its targets, side by side. docs/performance.md has the method."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("top_builddir", SOURCE / "build"))
PMUCHECK = BUILD / "pmucheck"
MODEL = BUILD / "tests/model/pmucheck-model"
KERNELS = ("6.1", "6.12")
ARM64_MACHINE = "neoverse-n1"
X86_PROGRAMS = ("pmucheck-static", "bench/stopwatch")
ARM64_PROGRAMS = ("pmucheck-arm64", "arm64/stopwatch")
# With this bit of CPUID, the kernel allocates its PEBS and BTS buffers as it does on bare metal.
DEBUG_STORE = "0-63 cpuid 1 * 0 0 4 0x200000"
RELEASE_0_2 = "678cd7c"
ROUNDS = 9
SWEEPS = 100
# The kernel takes its perf hooks out a second after the last event, and putting them back is slow.
PAUSE = 2
TICK_MICROSECONDS = 4000


class Timing(NamedTuple):
    ms: float
    cpu_ms: float
    kb: int
    status: int


class Figure(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


def timing(line: str, statuses: tuple[int, ...] = (0,)) -> Timing:
    nanoseconds, cpu_nanoseconds, kb, status = map(int, line.split())
    if status not in statuses:
        sys.exit(f"bench: a timed command exited {status}")
    return Timing(nanoseconds / 1e6, cpu_nanoseconds / 1e6, kb, status)


def on_host(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> Timing:
    line = subprocess.check_output([BUILD / "bench/stopwatch", *command], text=True)
    return timing(line, statuses)


def in_guest(options: str, script: str) -> str:
    on_x86 = "--machine" in options and ARM64_MACHINE not in options
    programs = X86_PROGRAMS if on_x86 else ARM64_PROGRAMS
    boot = [str(SOURCE / "tests/guest/boot"), "--timeout", "3600", *shlex.split(options), script]
    return subprocess.check_output([*boot, *(str(BUILD / name) for name in programs)], text=True)


def side_by_side(options: str, *commands: str, rounds: int = ROUNDS) -> list[list[float]]:
    """Each command's milliseconds in each round. It must say `timed` before what is to be timed."""
    # A wait for RCU ends on a timer tick. Equal pauses would start every round at the same phase.
    pause = f"$(({PAUSE} * 1000000 + round * {TICK_MICROSECONDS} / {rounds}))"
    script = f"""timed() {{ usleep {pause}; stopwatch "$@"; }}
        for round in $(seq {rounds}); do {"; ".join(commands)}; done"""
    times = [timing(line).ms for line in in_guest(options, script).splitlines()]
    return [times[i :: len(commands)] for i in range(len(commands))]


def sweep_and_perf_loop(options: str, rounds: int = ROUNDS) -> tuple[list[float], float]:
    loop = "for c in 0 1 2 3; do taskset -c $c perf stat -e instructions true || exit; done"
    options += " --cpus 4 --package linux-perf"
    ours, perf = side_by_side(options, "timed pmucheck", f"timed sh -c '{loop}'", rounds=rounds)
    return ours, median(perf)


def describe(scratch: Path, cpus: int, more: str = "") -> None:
    machine = scratch / "machine.txt"
    machine.write_text(f"core 0-{cpus - 1} golden-cove GenuineIntel/0x6/0x8f\n{more}")
    os.environ["PMUCHECK_MODEL"] = str(machine)


def watchdog(_scratch: Path) -> Iterator[Figure]:
    """The watchdog's events keep the kernel from freeing the debug store's buffers."""
    options = f"--machine skylake --cpus 16 --with '{DEBUG_STORE}'"
    sweeps = [f"echo {on} >/proc/sys/kernel/nmi_watchdog || exit; timed pmucheck" for on in (0, 1)]
    off, on = (median(times) for times in side_by_side(options, *sweeps, rounds=3))
    measured = f"{off / on:.2f} ({off:.0f} / {on:.0f} ms)"
    yield Figure("16 Skylakes, watchdog off / on", measured, "1.15", off <= 1.15 * on)


def x86_sweep(_scratch: Path) -> Iterator[Figure]:
    """The times fall into two groups of about equal size, so their median would jump."""
    times, perf = sweep_and_perf_loop("--machine skylake", rounds=61)
    ours = mean(times)
    measured = f"{ours / perf:.3f} ({ours:.1f} / {perf:.0f} ms)"
    yield Figure("four Skylakes, sweep / perf stat", measured, "0.20", ours <= 0.20 * perf)


def preflight(_scratch: Path) -> Iterator[Figure]:
    commands = "timed pmucheck preflight", "timed rr record true"
    options = "--machine skylake --cpus 4 --rr new"
    ours, rr = (median(times) for times in side_by_side(options, *commands, rounds=5))
    measured = f"{ours / rr:.2f} ({ours:.0f} / {rr:.0f} ms)"
    yield Figure("four Skylakes, preflight / rr record", measured, "0.25", ours <= 0.25 * rr)


def identify(_scratch: Path) -> Iterator[Figure]:
    (times,) = side_by_side("--machine skylake --cpus 1", "timed pmucheck identify")
    yield Figure("identify, one Skylake", f"{median(times):.1f} ms", "6 ms", median(times) <= 6)


def arm64_sweep(_scratch: Path) -> Iterator[Figure]:
    for kernel in KERNELS:
        times, perf = sweep_and_perf_loop(f"--kernel {kernel} --pmu a55=0,2 --pmu a76=1,3")
        best, worst = min(times) / perf, max(times) / perf
        measured = f"{best:.2f} to {worst:.2f} of {perf:.0f} ms"
        yield Figure(f"two Arm PMUs, sweep / perf stat, {kernel}", measured, "0.45", worst <= 0.45)


def soak(_scratch: Path) -> Iterator[Figure]:
    script = "pmucheck soak --quiet --duration 2s --format json"
    report = json.loads(in_guest("--machine skylake --cpus 1", script))
    for what, target in (("windows", 50_000), ("overflows", 5_000)):
        rate = report["cpus"][0]["soak"][what] * 1000 / report["soaked_ms"]
        yield Figure("soak, one Skylake", f"{rate:,.0f} {what}/s", f"{target:,}", rate >= target)


def false_alarms(_scratch: Path) -> Iterator[Figure]:
    script = f"for sweep in $(seq {SWEEPS}); do pmucheck --quiet >/dev/null; echo $?; done"
    for machine in ("alder-lake", "zen2", "zen4"):
        alarms = SWEEPS - in_guest(f"--machine {machine}", script).split().count("0")
        yield Figure(f"false alarms, {machine}", f"{alarms} in {SWEEPS} sweeps", "0", not alarms)


def host_sweep(_scratch: Path) -> Iterator[Figure]:
    cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    for name, pause, rounds in (("after a pause", PAUSE, ROUNDS), ("back to back", 0, 101)):
        times: tuple[list[float], list[float]] = [], []
        for _ in range(rounds):
            time.sleep(pause)
            times[0].append(on_host(PMUCHECK, "--cpus", cpus, statuses=(0, 1, 3)).ms)
            time.sleep(pause)
            times[1].append(on_host("perf", "stat", "true").ms)
        ours, perf = median(times[0]), median(times[1])
        yield Figure(f"host, {name}", f"{ours:.1f} ms", f"perf's {perf:.1f} ms", ours <= perf)


def probe_times(_scratch: Path) -> Iterator[Figure]:
    """Ratios that hold only if the probes really miss. docs/perf-margins.md has the method."""
    lines = subprocess.check_output([BUILD / "bench/probe-times"], text=True).splitlines()
    ns = {name: float(each) for name, _bytes, each in map(str.split, lines)}
    for slow, fast, target in (
        ("last-level", "first-level", 1.5),
        ("beyond-caches", "last-level", 8),
        ("new-seeds", "no-seed", 1.5),
    ):
        ratio = ns[slow] / ns[fast]
        measured = f"{ratio:.1f} ({ns[slow]:.1f} / {ns[fast]:.1f} ns)"
        yield Figure(f"host, {slow} / {fast}", measured, f"at least {target}", ratio >= target)


def full_level(_scratch: Path) -> Iterator[Figure]:
    """As root, with cgroups and room for the pointer chase, so that every check runs."""
    runs = (f"stopwatch pmucheck --level full --cpus {cpus}" for cpus in ("0", "0-1"))
    script = f"mount -t cgroup2 none /sys/fs/cgroup; {'; '.join(runs)}"
    for machine in ("skylake", "sapphire-rapids", "zen4", ARM64_MACHINE):
        lines = in_guest(f"--machine {machine} --cpus 2 --with 'qemu -m 2048'", script)
        one, two = (timing(line).ms / 1000 for line in lines.splitlines())
        measured = f"{two - one:.2f} s ({one:.1f} s the first)"
        yield Figure(f"full level, a further {machine}", measured, "1 s", two - one <= 1)


def whole_pmu(_scratch: Path) -> Iterator[Figure]:
    """On one CPU of two, since `system-wide` needs a second."""
    script = "stopwatch pmucheck --cpus 0 --only events,cycles,privilege,system-wide,sampling"
    for machine in ("skylake", "zen4", ARM64_MACHINE):
        ms = timing(in_guest(f"--machine {machine} --cpus 2", script)).ms
        yield Figure(f"whole-PMU checks, {machine}", f"{ms:.0f} ms", "1 s", ms < 1000)


def perf_command(_scratch: Path) -> Iterator[Figure]:
    """One CPU bears the whole cost of building the pointer chase."""
    script = "mount -t cgroup2 none /sys/fs/cgroup; stopwatch pmucheck perf --cpus 0"
    for machine in ("sapphire-rapids", "zen3", ARM64_MACHINE):
        ms = timing(in_guest(f"--machine {machine} --cpus 2 --with 'qemu -m 2048'", script)).ms
        yield Figure(f"perf, one CPU of {machine}", f"{ms:.0f} ms", "1 s", ms < 1000)


def model_scaling(scratch: Path) -> Iterator[Figure]:
    for cpus in (64, 512, 4096):
        costs = []
        for size in (1, cpus):
            describe(scratch, size)
            runs = [on_host(MODEL, "--format=json", "--jobs=1") for _ in range(5)]
            costs.append((median(run.cpu_ms for run in runs), median(run.kb for run in runs)))
        ms, kb = ((costs[1][i] - costs[0][i]) / (cpus - 1) for i in (0, 1))
        measured = f"{ms:.2f} ms, {kb:.0f} KB"
        yield Figure(f"each CPU of {cpus}, model", measured, "1 ms, 64 KB", ms < 1 and kb < 64)


def build_release(folder: Path) -> Path:
    folder.mkdir()
    script = f"""git -C {shlex.quote(str(SOURCE))} archive {RELEASE_0_2} | tar x &&
        ./configure && make -j{os.cpu_count()} pmucheck tests/model/pmucheck-model"""
    done = subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"bench: cannot build 0.2.0 from git's history:\n{done.stderr.decode()}")
    return folder


def save_fleet(folder: Path, build: Path) -> list[Path]:
    """Each report has a label and a time of its own, and one in fifty a faulty CPU."""
    report, texts = folder / "report.json", []
    for seed in range(25):
        fault = f"fault add-each cpus={seed} amount=1\n" if seed < 5 else ""
        describe(folder, 128, f"set seed={seed}\n{fault}")
        on_host(build / MODEL.relative_to(BUILD), "report", "--label", "LABEL", "-o", report)
        texts.append(report.read_text())
    faulty, healthy = texts[:5], texts[5:]
    paths = [folder / f"node{n}.json" for n in range(1000)]
    for n, path in enumerate(paths):
        text = healthy[n % len(healthy)] if n % 50 else faulty[n // 50 % len(faulty)]
        saved = time.strftime('"time": "%Y-%m-%dT%H:%M:%SZ"', time.gmtime(1_800_000_000 + n))
        path.write_text(re.sub('"time": "[^"]*"', saved, text.replace("LABEL", path.stem)))
    return paths


def fleet(scratch: Path) -> Iterator[Figure]:
    paths = save_fleet(scratch, BUILD)
    size = max(path.stat().st_size for path in paths[1:50]) / 1000
    yield Figure("report of 128 CPUs, model", f"{size:.0f} KB", "300 KB", size < 300)

    release = build_release(scratch / "release")
    commands: list[tuple[str | Path, ...]] = [
        (PMUCHECK, "compare", *paths),
        (release / "pmucheck", "compare", *save_fleet(release, release)),
    ]
    rounds = [[on_host(*command, statuses=(1,)) for command in commands] for _ in range(5)]
    ours, before = (median(runs[side].ms for runs in rounds) / 1000 for side in (0, 1))
    measured = f"{ours / before:.3f} ({ours:.1f} / {before:.1f} s)"
    yield Figure("compare 1,000 of them / 0.2.0", measured, "0.20", ours <= 0.20 * before)
    mb = rounds[0][0].kb / 1000
    yield Figure("its memory", f"{mb:.0f} MB", "200 MB", mb < 200)


def worst_cases(scratch: Path) -> Iterator[Figure]:
    """The commands and inputs that cost the most for each CPU."""
    faults = "fault add rate=0.002 amount=7\nfault add cpus=0-63 when=sleep rate=0.5 amount=3\n"
    events = [{"EventName": f"E{n}", "ConfigCode": hex(0x5000 + n)} for n in range(400)]
    listed, saved = scratch / "list.json", scratch / "saved.json"
    listed.write_text(json.dumps(events))
    cases: list[tuple[str, int, str, tuple[str | Path, ...], float]] = [
        ("report, faulty", 4096, faults, ("report", "-o", saved), 1),
        ("show --verbose of that", 4096, "", ("show", "--verbose", saved), 0.5),
        ("full level, faulty", 256, faults, ("report", "--level", "full", "-o", saved), 20),
        ("discover 400 events", 256, "", ("discover", "--list", listed, "--save", saved), 15),
        ("show of that", 256, "", ("show", saved), 4),
    ]
    for what, cpus, more, arguments, target in cases:
        describe(scratch, cpus, more)
        ms = on_host(MODEL, *arguments, statuses=(0, 1)).cpu_ms / cpus
        yield Figure(f"{what}, {cpus} CPUs", f"{ms:.2f} ms a CPU", f"{target} ms", ms <= target)


def audit(scratch: Path) -> Iterator[Figure]:
    """Exact events cost the most, since they run every probe to the end."""
    codes = ("0xc0", "0xc4", "0x1c4", "0x81d0")
    events = [{"EventName": f"E{n}", "ConfigCode": codes[n % len(codes)]} for n in range(400)]
    script = f"echo '{json.dumps(events)}' >list.json; stopwatch pmucheck discover --list list.json"
    seconds = timing(in_guest("--machine skylake --cpus 2", script)).ms / 1000 / 2
    yield Figure("400 exact events, each Skylake", f"{seconds:.2f} s", "2 s", seconds < 2)

    meanings = "event 0-255 0x5000-0x500f return=1\nevent 0-255 0x5010-0x57cf varies=20000\n"
    describe(scratch, 256, meanings)
    events = [{"EventName": f"E{n}", "ConfigCode": hex(0x5000 + n)} for n in range(2000)]
    (scratch / "list.json").write_text(json.dumps(events))
    mb = on_host(MODEL, "discover", "--list", scratch / "list.json", "--format", "json").kb / 1000
    yield Figure("2,000 events on 256 CPUs, model", f"{mb:.0f} MB", "64 MB", mb < 64)


BENCHMARKS: list[Callable[[Path], Iterator[Figure]]] = [
    watchdog,
    x86_sweep,
    preflight,
    identify,
    arm64_sweep,
    soak,
    full_level,
    whole_pmu,
    perf_command,
    host_sweep,
    probe_times,
    model_scaling,
    fleet,
    worst_cases,
    audit,
    false_alarms,
]


def main() -> None:
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    if not set(sys.argv[1:]) <= set(by_name):
        sys.exit(f"usage: run.py [{'|'.join(by_name)}]...")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or by_name:
            for what, measured, target, met in by_name[name](Path(scratch)):
                print(f"{what:38} {measured:24} {target:18} {'ok' if met else 'MISSED'}", flush=True)
                missed += not met
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
