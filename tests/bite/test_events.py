"""No weight or encoding of data/ can be wrong without the model showing it.

Each event goes through --tables as it is, which must be clean, and then once for every change.
"""

import itertools
import json
import unittest
from collections.abc import Iterator

from machines import (
    BASIC_ROLES,
    CORES,
    EVENTS,
    MACHINES,
    UNLISTED,
    Machine,
    Row,
    complaints,
    inexact_roles,
    lacks_weights,
    require_model,
)

# An erratum excuses any mismatch. So these cores are played by a relative that has the same
# encodings and counts exactly, and --require withdraws the excuse.
WITHOUT_ERRATUM = {"arm-isb": "arm-little-v9", "apple-m1-m2": "apple-m3"}

PROBE_SETS = {"loads": "memory", "stores": "memory", "flops": "float", "cycles": None}

WITHOUT_NOISE = {"amd-15h-flops": "event 0 0xff03 single-lane=1 double-lane=1 counters=3"}

# Exactly these changes cannot be seen.
UNSEEN = {
    # No source gives their weight for a call or a return, which is also a store or a load.
    *itertools.product(
        ("wudaokou-branches", "lujiazui-branches", "arm-branches-common"), ("load 1", "store 1")
    ),
    # Cycles have only a floor, of one for each multiplication, and instructions reach it.
    ("sbi-cycles", "config generic:instructions"),
}


def machine_for(name: str) -> Machine:
    machines = [m for m in MACHINES if name in CORES[m.core()]["events"]] or [UNLISTED]
    if EVENTS[name]["role"] not in BASIC_ROLES:
        # The newest core has the widest vectors, and so the most probes.
        wide = any(feature.endswith("-512") for feature in EVENTS[name]["weights"])
        more = "set extensions=avx,fma,avx512" if wide else WITHOUT_NOISE.get(name, "")
        return machines[-1]._replace(more=more)
    machine = machines[0]
    if inexact_roles(machine.core()):
        return machine._replace(uarch=WITHOUT_ERRATUM.get(machine.uarch, machine.uarch))
    return machine


def count(machine: Machine, name: str, event: Row) -> Row:
    table = {"format": "pmucheck-table", "version": 1, "events": {name: event}}
    if event["role"] not in BASIC_ROLES:
        check = "cycles" if event["role"] == "cycles" else "events"
        return machine.run(f"--only={check}", "--tables=-", stdin=json.dumps(table))
    required = [f"--require={role}" for role in inexact_roles(machine.core())]
    return machine.run("--only=count", "--tables=-", *required, stdin=json.dumps(table))


def said(report: Row) -> tuple[list[str], list[str]]:
    """An event without any weight draws no finding, but drops out of the grid."""
    (cpu,) = report["cpus"]
    return [finding["message"] for finding in report["findings"]], list(cpu["coverage"])


def wrong_weights(event: Row, classes: list[str]) -> Iterator[tuple[str, Row]]:
    for name in classes:
        weight = event["weights"].get(name, 0)
        # What a system call adds is measured, unless the row is proven.
        if weight is not None and (name != "system-call" or event["standing"] == "proven"):
            # Of a speculative event only the floor is known.
            wrong = weight - 1 if weight and not event.get("speculative") else weight + 1
            yield f"{name} {wrong}", {**event, "weights": {**event["weights"], name: wrong}}


def wrong_encodings(event: Row, core: str) -> Iterator[tuple[str, Row]]:
    """Each half with a slip in its last bit; the first half alone; and another role's event."""
    halves = event["config"].split("-")
    configs = {halves[0]}
    for i, half in enumerate([] if event["config"].startswith("generic:") else halves):
        configs.add("-".join([*halves[:i], hex(int(half, 16) ^ 1), *halves[i + 1 :]]))
    configs.update(EVENTS[other]["config"] for other in CORES[core]["events"])
    for config in sorted(configs - {event["config"]}):
        yield f"config {config}", {**event, "config": config}


class Events(unittest.TestCase):
    def survivors(self, name: str) -> set[str]:
        machine, event = machine_for(name), EVENTS[name]
        clean = count(machine, name, event)
        doubts = {"unconfirmed-expectation"} if lacks_weights(machine.core()) else set()
        doubts |= {"unknown-cpu"} if machine == UNLISTED else set()
        self.assertEqual((clean["verdict"], complaints(clean)), ("pass", doubts))
        probe_set = PROBE_SETS.get(event["role"], "branch")
        probes = [probe for probe in clean["probes"] if probe_set in probe["sets"]]
        classes = sorted({c for probe in probes for c in probe["each"]})
        self.assertLessEqual(set(event["weights"]), set(classes))
        mutants = [*wrong_weights(event, classes), *wrong_encodings(event, machine.core())]
        print(f"{name} on {machine.core()}: {len(mutants)} changes")
        return {change for change, row in mutants if said(count(machine, name, row)) == said(clean)}

    def test_every_change_shows(self) -> None:
        for name in EVENTS:
            with self.subTest(name):
                unseen = {change for event, change in UNSEEN if event == name}
                self.assertEqual(self.survivors(name), unseen)


if __name__ == "__main__":
    require_model()
    unittest.main(verbosity=2)
