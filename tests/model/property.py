#!/usr/bin/python3
"""Breaks one cell of the grid on a random machine, and sees that exactly that is reported.

usage: property.py [COUNT [FIRST-SEED]]

Each seed builds a healthy machine, which must pass. Its report shows which cells there are. One is
then broken, on one CPU or on all of a kind, in either direction and by any amount that
src/expect/tolerance.c does not excuse. The other CPUs must still pass, the cell must not be called
right, and its CPUs must fail unless a finding says why pmucheck cannot tell.
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import scenarios
from scenarios import Json

sys.path.append(str(Path(__file__).resolve().parents[1] / "data"))

import tables  # noqa: E402

BASIC = {"instructions", "branches", "taken-branches", "conditional-branches"}
RIGHT = {"exact", "within-bounds"}
# More than interrupts could add to the longest window, which passes 2^32.
BEYOND_INTERRUPTS = 2**40


@dataclass(frozen=True)
class Kind:
    uarch: str
    identity: str
    pmu: str


LAYOUTS = [
    [Kind("skylake", "GenuineIntel/0x06/0x55", "cpu")],
    [Kind("golden-cove", "GenuineIntel/0x06/0x8f", "cpu")],
    [Kind("goldmont", "GenuineIntel/0x06/0x5f", "cpu")],
    [Kind("piledriver", "AuthenticAMD/0x15/0x02", "cpu")],
    [Kind("zen3", "AuthenticAMD/0x19/0x01", "cpu")],
    [Kind("arm-big", "0x41/0xd40", "armv8_pmuv3_0")],
    [
        Kind("raptor-cove", "GenuineIntel/0x06/0xb7/0x40000001", "cpu_core"),
        Kind("gracemont", "GenuineIntel/0x06/0xb7/0x20000001", "cpu_atom"),
    ],
    [
        Kind("lion-cove", "GenuineIntel/0x06/0xc5/0x40000003", "cpu_core"),
        Kind("skymont", "GenuineIntel/0x06/0xc5/0x20000003", "cpu_atom"),
        Kind("crestmont", "GenuineIntel/0x06/0xc5/0x20000002", "cpu_lowpower"),
    ],
    [
        Kind("apple-m1-m2", "0x61/0x022", "apple_icestorm_pmu"),
        Kind("apple-m1-m2", "0x61/0x023", "apple_firestorm_pmu"),
    ],
    [
        Kind("arm-big", "0x41/0xd41", "armv8_cortex_a78"),
        Kind("arm-big", "0x41/0xd44", "armv8_cortex_x1"),
    ],
]


@dataclass(frozen=True)
class Cell:
    cpu: Json
    event: str
    check: str

    def row(self) -> Json:
        """The event's row in the tables; empty for one that has none."""
        (core,) = (core for core in tables.CORES if core["name"] == self.cpu["core"])
        rows = (tables.EVENTS[name] for name in core["events"])
        config = self.cpu["events"].get(self.event)
        return next((row for row in rows if row["config"] == config), {})


def cpu_list(cpus: list[int]) -> str:
    return ",".join(map(str, sorted(cpus)))


def any_size(rng: random.Random, least: int) -> int:
    return least + rng.randrange(2 ** rng.choice([0, 1, 3, 6, 10, 20, 31, 40]))


def amount(rng: random.Random, cell: Cell, least: int = 1) -> int:
    """What to add to a window that interrupts may fall into."""
    row = cell.row()
    inflated = row.get("inflated") or row.get("erratum") or row.get("standing") == "inexact"
    if rng.random() < 0.5 and not (inflated and "-" in row["config"]):
        short = cell.check in ("count", "events")
        return -any_size(rng, BEYOND_INTERRUPTS if inflated and not short else least)
    return any_size(rng, BEYOND_INTERRUPTS if inflated else least)


def count_faults(rng: random.Random, cell: Cell) -> list[str]:
    """For an event that runs alone on its probes."""
    gross = ["zero", f"scale amount={rng.choice([10000, 250000])}"]
    if cell.row().get("speculative"):
        return gross
    return [
        *gross,
        f"scale amount={rng.choice([500000, 900000, 990000, 1010000, 1100000, 3000000])}",
        f"add amount={amount(rng, cell)} every={rng.randint(2, 20)}",
        f"add amount={any_size(rng, 1)} rate=0.8",
        f"add amount={any_size(rng, 40)}",
        f"add-each amount={rng.choice([-1, 1, 2, 100])}",
        f"weight class=cond-taken-back amount={rng.choice([2, 5, 1000])}",
        f"kernel-leak amount={rng.randint(40, 900)}",
    ]


def faults_for(rng: random.Random, cell: Cell) -> list[str]:
    """Faults of the model, each of which breaks this cell."""

    def when(*circumstances: str, least: int = 1) -> list[str]:
        adding = [f"add amount={amount(rng, cell, least)} when={word}" for word in circumstances]
        # Interrupts may lower a difference by more than the whole count of a stepped window.
        if cell.check == "single-step" and "-" in cell.row()["config"]:
            return adding
        return adding + [f"zero when={word}" for word in circumstances]

    if cell.event == "steps":
        return [f"steps amount={rng.choice([-7, -1, 1, 100])}"]
    # The laws have wide margins, and scenarios of their own.
    if cell.event not in cell.cpu["events"] and cell.event != "watchpoint":
        return []
    if cell.event == "ref-cycles":
        return ["zero"]
    far_off = rng.choice([100000, 600000, 1400000, 5000000])
    # On another counter or another way back from the kernel, a system call may weigh anything up to 16.
    row = cell.row()
    binding = row.get("standing") == "proven" and row["weights"].get("system-call", 0) == 0
    other_path = 1 if binding else 33
    # Only the full level has every pair, and a signal's window is shorter than that weight.
    full = any("wrap" in checks for checks in cell.cpu["coverage"].values())
    combined = rng.choice(["traced,signal", "inherited"]) if full and binding else "inherited"
    zen = cell.cpu["core"].startswith("zen")
    # Apple's branch events fit only counters 5 to 7.
    counter = rng.randint(5, 7) if "apple" in cell.cpu["pmu"] else rng.randint(2, 5)
    faults: dict[str, list[str]] = {
        "count": [*count_faults(rng, cell), "never-stops", *when("company", least=other_path)],
        "interrupts": when("page-fault", "interrupt"),
        "routing": when("generic", least=other_path),
        "overflow": ["lost-interrupt", f"early-interrupt amount={rng.randint(40, 9000)}"]
        + ["period-ignored", *when("overflow")],
        "user-read": [f"user-add amount={rng.choice([-1, 1]) * any_size(rng, 2**31)}"],
        "context-switch": when("traced", least=other_path),
        "breakpoint": [f"add amount={rng.choice([-1, 1]) * any_size(rng, 1)}", "zero"],
        "single-step": when("stepped", least=other_path),
        "quirks": when("locked") if zen else [],
        "multiplex": ["no-rotation", f"scale amount={far_off} when=multiplexed"],
        "each-counter": [f"add-each amount={rng.choice([-1, 1, 9])} counter={counter}"],
        "wrap": [*when("wrap"), "add amount=-2^32 when=wrap"],
        "disturbance": when("signal", "sleep", "fork", least=other_path * 8),
        "events": count_faults(rng, cell),
        "cycles": ["zero", "scale amount=100000"],
        "privilege": ["mute-kernel", "user-as-kernel"],
        "system-wide": ["cross-talk", "zero when=cpu-wide", "scale amount=900000 when=cpu-wide"],
        "groups": [f"add-each amount=9 counter={counter}"] if cell.event in BASIC else [],
        "child-tasks": when("thread", "running-child", least=other_path * 8),
        "cgroups": ["cgroup-leak", "zero when=cgroup"],
        "combinations": when(combined, least=other_path * 8) if cell.event in BASIC else [],
        "catalogue": [f"instruction name={rng.choice(['add*', 'cmp*'])} amount={any_size(rng, 10**9)} rate=0.9"]
        if cell.event == "conditional-branches"
        else [],
        "groups": [f"add-each amount={rng.choice([-1, 1, 9])} counter={counter}"],
        "child-tasks": [f"add amount={amount(rng, cell, other_path * 8)} when=inherited"],
        "cgroups": [],
        "sampling": ["lost-samples", "extra-samples", "stray-samples", *when("ring")],
    }
    return faults[cell.check]


def random_machine(rng: random.Random, seed: int) -> str:
    layout = rng.choice(LAYOUTS)
    kinds = layout + rng.choices(layout, k=rng.randint(0, 3))
    rng.shuffle(kinds)
    kernel = rng.choice(["5.10.0", "6.1.0", "6.12.0", "7.3.0"] if len(layout) == 1 else ["6.12.0"])
    lines = [
        f"set seed={seed} kernel={kernel} watchdog={rng.randint(0, 1)}",
        f"set user-access={rng.randint(0, 1)} paranoid={rng.randint(-1, 2)}",
        f"set coarse-clock={int(rng.random() < 0.2)}",
    ]
    for kind in layout:
        cpus = cpu_list([cpu for cpu, other in enumerate(kinds) if other == kind])
        lines.append(f"core {cpus} {kind.uarch} {kind.identity}")
        lines.append(f"pmu {kind.pmu} cpus={cpus} counters={10 if 'apple' in kind.pmu else 6}")
        lines.append(f"on {cpus} interrupt-gap={rng.choice([30000, 100000, 4000000])}")
    return "\n".join(lines)


def random_fault(rng: random.Random, healthy: Json) -> tuple[Cell, str] | None:
    """The check is chosen first, so that one with few cells is broken as often as any."""
    cpu = rng.choice(healthy["cpus"])
    cells = [
        Cell(cpu, event, check)
        for event, checks in cpu["coverage"].items()
        for check, result in checks.items()
        if result in RIGHT and check != "baseline"
    ]
    # One CPU has no other whose work it could count.
    cells = [cell for cell in cells if cell.check != "system-wide" or len(healthy["cpus"]) > 1]
    cells = [cell for cell in cells if faults_for(rng, cell)]
    if not cells:
        return None
    check = rng.choice(sorted({cell.check for cell in cells}))
    cell = rng.choice([cell for cell in cells if cell.check == check])
    fault = rng.choice(faults_for(rng, cell))
    if cell.event == "watchpoint":
        return cell, f"{fault} event=breakpoint"
    # The others concern a counter or the PMU. Of a difference, the first event is broken.
    if cell.event != "steps" and check not in ("each-counter", "routing", "multiplex"):
        fault += f" event={cpu['events'][cell.event].partition('-')[0]}"
    return cell, fault


def misjudged(report: Json, cell: Cell, broken: list[int]) -> Iterator[str]:
    for cpu in report["cpus"]:
        number = cpu["cpu"]
        results = cpu["coverage"].get(cell.event, {})
        if number not in broken:
            if cpu["verdict"] != "pass":
                yield f"CPU {number} is sound, and its verdict is {cpu['verdict']}"
            continue
        if results.get(cell.check) in RIGHT:
            yield f"CPU {number}: the broken cell is {results[cell.check]}"
        doubted = any(
            number in finding["cpus"] and finding["cause"] in scenarios.DOUBTS
            for finding in report["findings"]
        )
        if cpu["verdict"] == "pass" and not doubted:
            yield f"CPU {number} passes without a word of doubt"


def problems(seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    machine = random_machine(rng, seed)
    level = rng.choice(["quick", "full", "full"])
    arguments = ["check", "--level", level, "--jobs", str(rng.randint(1, 4)), "--format", "json"]
    healthy = json.loads(scenarios.run_model(machine, arguments).stdout)
    chosen = random_fault(rng, healthy)
    if healthy["verdict"] != "pass" or not chosen:
        yield from (finding["message"] for finding in healthy["findings"])
        yield f"a healthy machine did not pass {' '.join(arguments)}:\n{machine}"
        return
    cell, fault = chosen
    alike = [cpu["cpu"] for cpu in healthy["cpus"] if cpu["pmu"] == cell.cpu["pmu"]]
    broken = rng.choice([[cell.cpu["cpu"]], alike])
    machine += f"\nfault {fault} cpus={cpu_list(broken)}"
    outcome = scenarios.run_model(machine, arguments)
    if outcome.status not in (0, 1, 3):
        yield f"exit status {outcome.status}: {outcome.stderr}\n{machine}"
        return
    found = list(misjudged(json.loads(outcome.stdout), cell, broken))
    found += scenarios.judged_again(machine, arguments, outcome)
    summary = scenarios.run_model(machine, ["show", "-"], outcome.stdout).stdout
    if f"{len(healthy['cpus'])} of {len(healthy['cpus'])} CPUs count exactly" in summary:
        found.append("the summary says that all count exactly")
    if found:
        yield from found
        yield f"{cell.event} in {cell.check}, with {' '.join(arguments)}:\n{machine}"


def main(problems_of: Callable[[int], Iterator[str]], count: int = 100, first: int = 1) -> int:
    scenarios.require_binary()
    failed = 0
    print(f"1..{count}")
    for number, seed in enumerate(range(first, first + count), 1):
        found = "\n".join(problems_of(seed))
        print(f"{'not ok' if found else 'ok'} {number} - seed {seed}", flush=True)
        print("".join(f"#   {line}\n" for line in found.splitlines()), end="")
        failed += bool(found)
    print(f"# {count - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(problems, *map(int, sys.argv[1:])))
