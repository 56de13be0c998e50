"""The tables of data/, read without pmucheck's own loader, for the tests beside this file."""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

Row = dict[str, Any]

TOP = Path(__file__).resolve().parents[2]


def read(name: str) -> Row:
    document: Row = json.loads((TOP / "data" / name).read_text(), object_pairs_hook=unique_keys)
    return document


def unique_keys(pairs: list[tuple[str, Any]]) -> Row:
    """Python would let the later of two equal keys win, and hide a pasted line."""
    row = dict(pairs)
    if len(row) != len(pairs):
        raise ValueError(f"a key is repeated among {[key for key, _ in pairs]}")
    return row


NAMES = ("intel", "atom", "amd", "zhaoxin", "apple", "arm", "riscv", "rr", "causes")
TABLES = {name: read(f"{name}.json") for name in NAMES}
EVENTS: dict[str, Row] = {k: v for t in TABLES.values() for k, v in t.get("events", {}).items()}
CORES: list[Row] = [core for table in TABLES.values() for core in table.get("cores", [])]
RR: Row = TABLES["rr"]["rr"]
RELEASES: list[str] = [release["version"] for release in RR["releases"]]


class Cpu(NamedTuple):
    """An x86 CPU; or a core whose maker's number is its family, and its own number its model."""

    vendor: str
    family: int
    model: int
    core_type: str | None = None
    native_model: int | None = None

    def __str__(self) -> str:
        return f"{self.vendor} {self.family:#x} {self.model:#x} {self.core_type or ''}".strip()

    def overlaps(self, other: "Cpu") -> bool:
        return all(a is None or b is None or a == b for a, b in zip(self, other))


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(77)


def numbers(text: str) -> list[int]:
    """The one or two numbers of a config or a model range."""
    return [int(part, 16) for part in text.split("-")]


def is_range(match: Row) -> bool:
    return "-" in match.get("model", "")


def cpus_of(match: Row) -> list[Cpu]:
    """Every CPU that a match names; none for a fallback's."""
    if "part" in match:
        return [Cpu("arm64", int(match["implementer"], 16), int(match["part"], 16))]
    if "mvendorid" in match:
        return [Cpu("riscv64", int(match["mvendorid"], 16), int(match["marchid"], 16))]
    if "model" not in match:
        return []
    ends = numbers(match["model"])
    kind = match.get("core_type"), match.get("native_model")
    family = int(match["family"], 16)
    return [Cpu(match["vendor"], family, model, *kind) for model in range(ends[0], ends[-1] + 1)]


def events_of(core: Row) -> dict[str, Row]:
    """A core's events by role, or by role and variant."""
    events = (EVENTS[name] for name in core["events"])
    return {"/".join(filter(None, (e["role"], e.get("variant")))): e for e in events}


def releases_of(row: Row) -> list[str]:
    """The releases to which a row of rr.json applies."""
    last = row.get("until", RELEASES[-1])
    return RELEASES[RELEASES.index(row["since"]) : RELEASES.index(last) + 1]


def microarchs_of(release: str) -> list[Row]:
    return [entry for entry in RR["microarchs"] if release in releases_of(entry)]


def rr_microarch(release: str, cpu: Cpu) -> Row | None:
    """What a release of rr takes a CPU for."""
    for row in RR["cpus"]:
        named = (other for match in row["match"] for other in cpus_of(match))
        if release in releases_of(row) and any(map(cpu.overlaps, named)):
            return next(e for e in microarchs_of(release) if e["id"] == row["microarch"])
    return None
