"""Measures pmucheck against its targets, side by side. docs/performance.md has the method."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

SOURCE = Path(os.environ["top_srcdir"])
BUILD = Path(os.environ["top_builddir"])
PMUCHECK = BUILD / "pmucheck"
MODEL = BUILD / "tests/model/pmucheck-model"
KERNELS = ("6.1", "6.12")
ROUNDS = 9
# The kernel takes its perf hooks out a second after the last event, and putting them back is slow.
PAUSE = 2


class Timing(NamedTuple):
    ms: float
    kb: int
    status: int


class Figure(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


def timing(line: str, statuses: tuple[int, ...] = (0,)) -> Timing:
    nanoseconds, kb, status = map(int, line.split())
    if status not in statuses:
        sys.exit(f"bench: a timed command exited {status}")
    return Timing(nanoseconds / 1e6, kb, status)


def on_host(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> Timing:
    line = subprocess.check_output([BUILD / "bench/stopwatch", *command], text=True)
    return timing(line, statuses)


def in_guest(kernel: str, options: str, script: str) -> str:
    programs = [BUILD / "pmucheck-arm64", BUILD / "arm64/stopwatch"]
    boot = [str(SOURCE / "tests/guest/boot"), "--kernel", kernel, "--timeout", "600"]
    return subprocess.check_output([*boot, *options.split(), script, *map(str, programs)], text=True)


def describe(scratch: Path, cpus: int) -> None:
    machine = scratch / "machine.txt"
    machine.write_text(f"core 0-{cpus - 1} golden-cove GenuineIntel/0x6/0x8f\n")
    os.environ["PMUCHECK_MODEL"] = str(machine)


def guest_sweep(_scratch: Path) -> Iterator[Figure]:
    loop = "for c in 0 1 2 3; do taskset -c $c perf stat -e instructions true || exit; done"
    script = f"""for round in $(seq {ROUNDS}); do
        sleep {PAUSE}; stopwatch pmucheck-arm64
        sleep {PAUSE}; stopwatch sh -c '{loop}'
    done"""
    for kernel in KERNELS:
        options = "--cpus 4 --pmu a55=0,2 --pmu a76=1,3 --package linux-perf"
        times = [timing(line).ms for line in in_guest(kernel, options, script).splitlines()]
        ours, perf = median(times[0::2]), median(times[1::2])
        target = f"half of perf's {perf:.0f} ms"
        yield Figure(f"quick sweep, two PMUs, {kernel}", f"{ours:.0f} ms", target, ours <= perf / 2)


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


def guest_lab(_scratch: Path) -> Iterator[Figure]:
    script = "stopwatch pmucheck-arm64 --level full; pmucheck-arm64 soak -q --duration 2s --format json"
    for kernel in KERNELS:
        first, rest = in_guest(kernel, "", script).split("\n", 1)
        seconds, report = timing(first).ms / 1000, json.loads(rest)
        rate = report["cpus"][0]["soak"]["windows"] * 1000 / report["soaked_ms"]
        yield Figure(f"full level, one CPU, {kernel}", f"{seconds:.2f} s", "6 s", seconds < 6)
        yield Figure(f"soak, one CPU, {kernel}", f"{rate:,.0f} windows/s", "80,000", rate >= 80000)


def model_scaling(scratch: Path) -> Iterator[Figure]:
    for cpus in (64, 512, 4096):
        costs = []
        for size in (1, cpus):
            describe(scratch, size)
            runs = [on_host(MODEL, "--format", "json") for _ in range(5)]
            costs.append((median(run.ms for run in runs), median(run.kb for run in runs)))
        ms, kb = ((costs[1][i] - costs[0][i]) / (cpus - 1) for i in (0, 1))
        measured = f"{ms:.2f} ms, {kb:.0f} KB"
        yield Figure(f"each CPU of {cpus}, model", measured, "1 ms, 64 KB", ms < 1 and kb < 64)


def fleet(scratch: Path) -> Iterator[Figure]:
    describe(scratch, 128)
    report = scratch / "report.json"
    on_host(MODEL, "report", "-o", report)
    size = report.stat().st_size / 1000
    yield Figure("report of 128 CPUs, model", f"{size:.0f} KB", "300 KB", size < 300)
    for count in (250, 1000):
        run = on_host(PMUCHECK, "compare", *[report] * count)
        measured = f"{run.ms / 1000:.1f} s, {run.kb / 1000:.0f} MB"
        met = run.ms < 60 * count and run.kb < 200_000
        yield Figure(f"compare {count} of them", measured, f"{60 * count // 1000} s, 200 MB", met)


def main() -> None:
    benches: list[Callable[[Path], Iterator[Figure]]]
    benches = [guest_sweep, host_sweep, guest_lab, model_scaling, fleet]
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for bench in benches:
            if sys.argv[1:] and bench.__name__ not in sys.argv[1:]:
                continue
            for what, measured, target, met in bench(Path(scratch)):
                print(f"{what:30} {measured:20} {target:22} {'ok' if met else 'MISSED'}", flush=True)
                missed += not met
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
