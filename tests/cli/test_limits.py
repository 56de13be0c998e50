"""Each limit of src/expect/tolerance.c, with a reading just inside it and one just beyond."""

import copy
import re
from collections.abc import Callable
from dataclasses import dataclass

from harness import SOURCE, Case, Json, main

QUIET = "\nset caps=root\non 0-2 interrupt-gap=2^60\n"
SKYLAKE = "core 0-2 skylake GenuineIntel/0x06/0x5e" + QUIET
ZEN = "core 0-2 zen2 AuthenticAMD/0x17/0x31" + QUIET
M1 = "core 0-2 apple-m1-m2 0x61/0x023\npmu apple_firestorm_pmu counters=10" + QUIET
ARM = "core 0-2 arm-big 0x41/0xd0c" + QUIET
TICKS, INSTRUCTIONS = "conditional-branches", "instructions"


@dataclass
class Rows:
    """Those of a report's evidence, for changing what CPU 0 read."""

    report: Json

    def last(self, trial: str, role: str, **labels: object) -> Json:
        wanted = ({"trial": trial, "role": role, "conditions": None} | labels).items()
        rows: list[Json] = self.report["evidence"]
        return [row for row in rows if all(row.get(key) == value for key, value in wanted)][-1]

    def read(
        self, row: Json, values: dict[int, int], microseconds: int = 0, others: int | None = None
    ) -> None:
        """With `others`, the other CPUs read that in every window."""

        def result(cpus: str, counts: dict[int, int]) -> Json:
            durations = [[microseconds, times // 4] for times in counts.values()]
            return {"cpus": cpus, "readings": sorted(counts.items()), "durations": durations}

        rest = {others: sum(values.values())} if others is not None else values
        row["results"] = [result("0", values), result("1-2", rest)]

    def add(self, row: Json, amount: int, microseconds: int = 0, alone: bool = False) -> None:
        least = min(result["readings"][0][0] for result in row["results"])
        self.read(row, {least + amount: 64}, microseconds, least if alone else None)


@dataclass
class Limit:
    names: str
    machine: str
    check: str
    change: Callable[[Rows, int], None]
    last: int  # the last value that is allowed
    beyond: str  # a cause or a result that only the next value brings
    step: int = 1


def wrapped(microseconds: int) -> Callable[[Rows, int], None]:
    return lambda rows, n: rows.add(rows.last("long", INSTRUCTIONS), n, microseconds)


def wrapped_under_qemu(rows: Rows, amount: int) -> None:
    """QEMU's own PMU is known by the events that it lacks."""
    machine = rows.report["machine"]
    machine["environment"] |= {"guest": True, "hypervisor": "qemu"}
    sysfs = machine["pmus"][0]["sysfs"]
    machine["pmus"][0]["sysfs"] = {k: v for k, v in sysfs.items() if "events/" not in k}
    wrapped(99)(rows, amount)


def window(
    role: str, probe: str, count: int, iterations: int, microseconds: int = 0, alone: bool = False
) -> Callable[[Rows, int], None]:
    """One plain window, of a length whose computed count is given."""

    def change(rows: Rows, amount: int) -> None:
        row = rows.last("window", role, probe=probe)
        row["iterations"] = iterations
        rows.read(row, {count + amount: 64}, microseconds, count if alone else None)

    return change


def apart_at_length(rows: Rows, iterations: int) -> None:
    window(INSTRUCTIONS, "countdown", 2 * iterations + 11, iterations, alone=True)(rows, 100)


def constant(rows: Rows, amount: int) -> None:
    for row in rows.report["evidence"]:
        if row.get("role") == TICKS and row["trial"] == "window":
            rows.add(row, amount)


def system_call_weight(rows: Rows, weight: int) -> None:
    for row in rows.report["evidence"]:
        if row.get("role") == INSTRUCTIONS and row.get("probe") == "system-call":
            rows.add(row, (weight - 1) * row["iterations"])


def scaled(rows: Rows, amount: int) -> None:
    row = rows.last("scaled", TICKS)
    rows.read(row, {row["iterations"] + amount: 8})


def cycle_copies(rows: Rows, amount: int) -> None:
    rows.read(rows.last("chain", "cycles"), {30_000_000: 1})
    rows.read(rows.last("chain-copy", "cycles"), {30_000_000 - amount: 1})


def cycles(role: str) -> Callable[[Rows, int], None]:
    def change(rows: Rows, count: int) -> None:
        for trial in ("chain", "chain-copy") if role == "cycles" else ("chain",):
            rows.read(rows.last(trial, role), {count: 1}, others=30_000_000)

    return change


def kernel_mode(rows: Rows, growth: int) -> None:
    for iterations, count in ((100, 24), (4000, 24 + growth)):
        row = rows.last("kernel-mode", TICKS, probe="countdown", iterations=iterations)
        rows.read(row, {count: 16})


def cpu_wide(trial: str) -> Callable[[Rows, int], None]:
    return lambda rows, count: rows.read(rows.last(trial, TICKS), {count: 16})


def samples(trial: str) -> Callable[[Rows, int], None]:
    def change(rows: Rows, count: int) -> None:
        for row in rows.report["evidence"]:
            if row["check"] == "sampling" and row["trial"] in (trial, "samples-in-probe"):
                rows.read(row, {count: 1})

    return change


def skids(
    delays: Callable[[int], dict[int, int]], probe: str = "countdown", others: int | None = None
) -> Callable[[Rows, int], None]:
    def change(rows: Rows, n: int) -> None:
        for row in rows.report["evidence"]:
            if row["trial"] == "signalled":
                rows.read(row, {row["period"]: 2})
        row = rows.last("signalled", TICKS, probe=probe)
        counts = {row["period"] + delay: times for delay, times in delays(n).items()}
        rows.read(row, counts, others=others and row["period"] + others)

    return change


PERIOD = 100003
LOADS = 4 * 10**6 + 2
# fmt: off
LIMITS = [
    Limit("per_microsecond", SKYLAKE, "wrap", wrapped(99), 1600, "overcount"),
    Limit("usual", SKYLAKE, "wrap", wrapped(99), 1024, "within-bounds"),
    Limit("usual_microseconds", SKYLAKE, "wrap", wrapped(10**6), 11024, "within-bounds"),
    Limit("weight", SKYLAKE, "count", system_call_weight, 16, "overcount"),
    Limit("offset", SKYLAKE, "count", constant, 16, "wrong"),
    Limit("noise", M1, "count", window(INSTRUCTIONS, "jump", 823, 200), 823 + 1016, "wrong"),
    Limit("factor", M1, "count", window(INSTRUCTIONS, "jump", 400023, 10**5), 401039, "wrong"),
    Limit("measured_noise", SKYLAKE, "events", window("loads", "loads", 802, 200), -65, "wrong", -1),
    Limit("measured_factor", SKYLAKE, "events", window("loads", "loads", LOADS, 10**6), -6704, "wrong", -1),
    Limit("apart_percent", M1, "count", window(INSTRUCTIONS, "jump", 4011, 1000, alone=True), 401, "wrong"),
    Limit("shortest_compared", M1, "count", apart_at_length, 95, "wrong"),
    Limit("other_cpus_per_microsecond", ARM, "wrap", wrapped_under_qemu, 101600 + 15, "wrong"),
    Limit("speculation.percent speculation.noise iterations_divisor", ZEN, "events", window("loads", "loads", 128000, 32000), 67000, "unconfirmed"),
    Limit("vector_parts", ZEN, "events", window("loads", "vector-loads", 128000, 32000), 259000, "unconfirmed"),
    Limit("multiplex", SKYLAKE, "multiplex", scaled, 2097150, "unmeasured"),
    Limit("cycles.percent", SKYLAKE, "cycles", cycle_copies, 300_000, "cycles-miscount"),
    Limit("apart_factor", SKYLAKE, "cycles", cycles("cycles"), 60_000_001, "cycles-miscount"),
    Limit("reference_apart_factor", SKYLAKE, "cycles", cycles("ref-cycles"), 480_000_015, "cycles-miscount"),
    Limit("kernel_mode", SKYLAKE, "privilege", kernel_mode, 38, "privilege-miscount"),
    Limit("cpu_wide", SKYLAKE, "system-wide", cpu_wide("another-cpu"), 20201, "system-wide-miscount", -1),
    Limit("sampling", SKYLAKE, "sampling", samples("samples"), 27, "sampling-error", -1),
    Limit("sampling", SKYLAKE, "sampling", samples("samples-in-probe"), 27, "sampling-error", -1),
    Limit("near_multiple", SKYLAKE, "overflow", skids(lambda n: {0: 9, PERIOD + n: 1}), 65, "lost-interrupt", -1),
    Limit("prompt_divisor", SKYLAKE, "overflow", skids(lambda n: {n: 9, PERIOD: 1}), 10001, "lost-interrupt", -1),
    Limit("longest_skid", ZEN, "overflow", skids(lambda n: {20000: 9, n: 1}), 10**6, "unconfirmed"),
    Limit("rarely_late_divisor", ZEN, "overflow", skids(lambda n: {0: 994 - n, 20000: n}), 50, "skid"),
    Limit("dense_factor", SKYLAKE, "overflow", skids(lambda n: {n: 8}, "untaken-chain", 150), 300, "skid"),
    Limit("implausible_excess", SKYLAKE, "system-wide", cpu_wide("own-cpu"), 19984 + 2**30, "unconfirmed"),
]
# fmt: on


class Limits(Case):
    def seen(self, report: Json, limit: Limit, value: int) -> set[str]:
        rows = Rows(copy.deepcopy(report))
        limit.change(rows, value)
        judged = self.show(rows.report, "--format=json").json
        results = {cells.get(limit.check) for cells in judged["cpus"][0]["coverage"].values()}
        return results | {found["cause"] for found in judged["findings"] if 0 in found["cpus"]}

    def test_each_limit_lies_where_the_table_says(self) -> None:
        for limit in LIMITS:
            with self.subTest(limit.names):
                report = self.save(limit.machine, "r.json", "--level=full", "--only", limit.check)
                self.assertNotIn(limit.beyond, self.seen(report, limit, limit.last))
                self.assertIn(limit.beyond, self.seen(report, limit, limit.last + limit.step))

    def test_no_limit_is_left_out(self) -> None:
        table = (SOURCE / "src/expect/tolerance.c").read_text().partition("\n};")[0]
        tested = " ".join(limit.names for limit in LIMITS).split()
        self.assertEqual(len(re.findall(r"\.\w+ = [\dI]", table)), len(set(tested)))


if __name__ == "__main__":
    main()
