"""One-CPU machines of the model, one for each identity of tests/model/cores.tsv."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "model"), str(TESTS / "data")]

import scenarios  # noqa: E402
import tables  # noqa: E402

Row = tables.Row
CORES = {core["name"]: core for core in tables.CORES}
EVENTS = tables.EVENTS
BASIC_ROLES = ("instructions", "branches", "taken-branches", "conditional-branches")
require_model, run_model = scenarios.require_binary, scenarios.run_model


class Machine(NamedTuple):
    arch: str
    identity: str
    uarch: str
    ticks: str
    skid: str
    more: str = ""

    def run(self, *arguments: str, stdin: str = "") -> Row:
        """The report. A refused table or a broken model is an error, never a finding."""
        description = f"core 0 {self.uarch} {self.identity}\n{self.more}"
        outcome = scenarios.run_model(description, [*arguments, "--format", "json"], stdin)
        if outcome.status not in (0, 1, 3):
            raise RuntimeError(f"{description}: exit {outcome.status}: {outcome.stderr}")
        report: Row = json.loads(outcome.stdout)
        return report

    def core(self) -> str:
        """The model names x86 cores one by one, but the others only by how they count."""
        if self.arch == "x86_64":
            return "hygon-dhyana" if self.identity.startswith("Hygon") else self.uarch
        if self == UNLISTED:
            return "riscv-sbi"
        maker, part, *_ = self.identity.split("/")
        arch = "arm64" if self.arch == "aarch64" else self.arch
        cpu = tables.Cpu(arch, int(maker, 16), int(part, 16))
        (name,) = {
            name
            for name, core in CORES.items()
            for match in core["match"]
            if cpu in tables.cpus_of(match)
        }
        return str(name)


MACHINES = [
    Machine(*line.split("\t"))
    for line in (TESTS / "model/cores.tsv").read_text().splitlines()
    if not line.startswith("#")
]
# No known core has the SBI's generic event for branches in its row.
UNLISTED = Machine("riscv64", "0x7ff/0x1/0x1", "riscv-other", "-", "-")


def complaints(report: Row) -> set[str]:
    """The causes that fail, block or doubt a count. A clean run has none."""
    return {
        finding["cause"]
        for finding in report["findings"]
        if finding["severity"] != "note" or finding["cause"] in scenarios.DOUBTS
    }


def lacks_weights(core: str) -> bool:
    """Whether no source says what one of the core's basic events counts."""
    events = (EVENTS[name] for name in CORES[core]["events"])
    return any(
        weight is None and feature != "system-call"
        for event in events
        if event["role"] in BASIC_ROLES
        for feature, weight in event["weights"].items()
    )


def inexact_roles(core: str) -> list[str]:
    events = (EVENTS[name] for name in CORES[core]["events"])
    return [event["role"] for event in events if event["standing"] == "inexact"]
