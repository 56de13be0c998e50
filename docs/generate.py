"""Writes the pages that follow from data/. With --check, only says whether they are current."""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SOURCE = Path(__file__).resolve().parent.parent
VENDORS = {
    "intel": "Intel",
    "atom": "Intel Atom",
    "amd": "AMD and Hygon",
    "zhaoxin": "Zhaoxin",
    "apple": "Apple",
    "arm": "Arm",
    "riscv": "RISC-V",
}
BASIC_ROLES = ("instructions", "branches", "taken-branches", "conditional-branches")
FURTHER_ROLES = ("calls", "returns", "loads", "stores", "flops")
MARKS = {"proven": "", "documented": " d", "inexact": " x"}
HEADINGS = {"blocked": "Could not measure", "fault": "Faults", "note": "Notes"}
EFFECTS = {
    "always": "It stops rr.",
    "if-ticks": "It stops rr if it concerns the event that rr counts.",
    "if-refused": "It stops some versions of rr.",
    "warns": "",
    "never": "",
}
PLACEHOLDERS = {"cpus": "CPUS", "cpu": "N", "fit": "CPUS", "passed": "CPUS", "pmu": "PMU", "value": "VALUE", "paranoid": "1", "upgrade": "VERSION", "report": "pmucheck report"}


def load(name: str) -> Json:
    table: Json = json.loads((SOURCE / "data" / f"{name}.json").read_text())
    return table


def event_words(event: Json, core: Json) -> str:
    config = f"**{event['config']}**" if event["role"] == core.get("ticks") else event["config"]
    return f"{config}{' s' if event.get('speculative') else MARKS[event['standing']]}"


def role_cells(core: Json, events: Json, roles: tuple[str, ...]) -> list[str]:
    own = [events[name] for name in core["events"]]
    return [", ".join(event_words(e, core) for e in own if e["role"] == role) for role in roles]


def table_lines(headings: list[str], rows: list[list[str]]) -> list[str]:
    """Nothing for a table without rows."""
    lines = [f"| {' | '.join(row)} |" for row in [headings, *rows]]
    return ["", lines[0], "|---" * len(headings) + "|", *lines[1:]] if rows else []


def vendor_lines(cores: list[Json], events: Json) -> list[str]:
    basic, further = [], []
    for core in cores:
        name, verified = f"`{core['name']}`", ", ".join(core.get("verified", [])) or "nothing"
        basic.append([name, *role_cells(core, events, BASIC_ROLES), verified])
        if any(cells := role_cells(core, events, FURTHER_ROLES)):
            further.append([name, *cells])
    headings = ["core", "instructions", "branches", "taken", "conditional", "verified against"]
    return table_lines(headings, basic) + table_lines(["core", *FURTHER_ROLES], further)


def cores_page() -> list[str]:
    tables = {name: load(name) for name in VENDORS}
    events = {name: event for table in tables.values() for name, event in table["events"].items()}
    lines = [
        "# Supported cores",
        "",
        "`make docs` writes this page from `data/`, where each row has its models and sources.",
        "",
        "The event that rr counts, or would count, is in bold. An event is proven unless it is marked",
        "`d` (documented), `s` (documented, and speculative) or `x` (inexact): see",
        "[verdicts.md](verdicts.md). The `-architectural` rows and `riscv-sbi` serve cores that no other row knows.",
        "",
        "A vendor's second table has the events that only the full level checks. An empty cell means that",
        "no source gives a suitable event. Where a cell has several, each counts a part: Intel has one for",
        "each width and precision of arithmetic, and Apple one for integer and one for vector registers.",
        "Cycles are left out, since the kernel or the firmware says how they are encoded.",
        "",
        "No row has been verified on silicon. `model`: a sweep passes on the tests' model of it.",
        "`libpfm4`: that library has the same encodings, as far as it knows them. `guest`: its",
        "instructions event counts exactly on a real kernel under QEMU.",
    ]
    for name, table in tables.items():
        lines += ["", f"## {VENDORS[name]}", *vendor_lines(table["cores"], events)]
    return lines


# The conditions of remedies whose names do not speak for themselves.
CIRCUMSTANCES = {
    "after-sleep": "wrong only after a sleep",
    "alternative": "another encoding is exact",
    "blocks-rr": "it stops rr",
    "busy-sibling": "wrong only beside a busy SMT sibling",
    "context-switch": "wrong only across a context switch",
    "emulated": "only instructions that the hypervisor emulates are missing",
    "explained": "a known erratum or setting explains it",
    "files": "too many open files",
    "gap-offline": "an offline CPU makes the gap",
    "good": "the counters are good",
    "has-rr": "x86 or arm64",
    "hopeless": "other findings stop every rr",
    "host-may-throttle": "samples are missing in a guest",
    "legacy-driver": "the kernel has no driver for the SBI's PMU",
    "linux-host": "the host runs Linux",
    "microarch": "a --microarch value fits",
    "newer": "rr is newer than pmucheck knows",
    "no-acpi-irq": "ACPI gives the PMU no interrupt",
    "no-load": "--load could not start",
    "no-perf": "the kernel lacks perf events",
    "no-release": "no release of rr fixes it",
    "no-sysfs": "/sys is not mounted",
    "old-kernel": "the kernel is too old for the event",
    "one-counter": "wrong on only one counter",
    "only-watchdog": "only the NMI watchdog holds a counter",
    "other": "no seccomp filter",
    "other-core": "another CPU is the cause",
    "other-pmu": "the event went to another PMU",
    "others-fit": "other CPUs are fit for rr",
    "others-pass": "other CPUs passed",
    "own-row": "the core's row is from --tables",
    "past-32-bits": "wrong only past 2^32",
    "rare-on-intel": "a rare overcount on Intel",
    "rate-locked": "perf_cpu_time_max_percent is 0 or 100",
    "shared-pmu": "all cores share one PMU",
    "smi-counted": "freeze_on_smi is off",
    "soak-starved": "a soak got too little of the CPU",
    "switch": "the kernel has a setting for it",
    "tsx": "the core has TSX",
    "uncovered": "only some CPUs have a PMU",
    "unidentified": "the core could not be identified",
    "upgrade": "a later rr fixes it",
    "upgrade-too": "a later rr fixes this but not everything",
    "zen-locks": "wrong around locked instructions on Zen",
}


def condition_words(tag: str) -> str:
    key, _, values = tag.partition("=")
    if not values:
        return CIRCUMSTANCES.get(tag, tag)
    if key == "user-access":
        return f"perf_user_access is {values}"
    if key == "jump":
        return f"off by 2^{values}"
    text = re.sub(r"\.\.(?=[\d])", " before ", re.sub(r"([\d.]+\d)\.\.", r"from \1..", values))
    text = " ".join(text.replace("..", "").replace("|", " or ").split())
    return text if key in ("hypervisor", "container", "cause") else f"{key} {text}"


def remedy_lines(remedy: Json, titles: dict[str, str]) -> list[str]:
    tags = remedy.get("when", "").split()
    wanted = [condition_words(tag) for tag in tags if tag[0] != "!"]
    condition = f"*({'; '.join(wanted or ['otherwise'])})* " if tags else ""
    if "use" in remedy:
        title = titles[remedy["use"]]
        return [f"- {condition}See [{title}](#{title.lower().replace(' ', '-')})."]
    lines = []
    for text in remedy["text"]:
        text = re.sub(r"\{(\w+)\}", lambda match: PLACEHOLDERS[match[1]], text)
        lines.append(f"`{text.strip()}`" if text.startswith(" ") else text)
    if "source" in remedy:
        lines.append(f"(Source: {remedy['source']}.)")
    return [f"- {condition}{lines[0]}", *(f"  {line}" for line in lines[1:])]


def troubleshooting_page() -> list[str]:
    table = load("causes")
    titles = {shared["id"]: shared["title"] for shared in table["shared_remedies"]}
    lines = [
        "# Troubleshooting",
        "",
        "Search this page for the cause that pmucheck printed in brackets, such as `no-pmu`, or for the",
        "message that rr gave you. One message from rr can have several causes; `pmucheck preflight`",
        "tells you which one applies.",
        "",
        "pmucheck prints only the remedies that fit your machine, with the CPU numbers and names filled",
        "in. This page lists them all, each after the circumstances in which it applies. For example,",
        "*(vmware)* marks a remedy for a guest of VMware. In a container, run the commands that have",
        "`sudo` on the host. Words in capitals, such as CPUS or VALUE, stand for what is filled in.",
        "",
        "A *probe* is a small loop whose instructions pmucheck knows exactly, and a *window* is one run",
        "of a probe between two reads of the counter.",
        "",
        "`make docs` writes this page from `data/causes.json`.",
    ]
    for severity, heading in HEADINGS.items():
        lines += ["", f"## {heading}"]
        for cause in (cause for cause in table["causes"] if cause["severity"] == severity):
            effect = "" if " rr" in cause["explanation"] else EFFECTS[cause["blocks_rr"]]
            lines += ["", f"### {cause['id']}", "", f"{cause['explanation']} {effect}".strip(), ""]
            if "rr_says" in cause:
                lines += ["rr may say:", "", *(f"    {text}" for text in cause["rr_says"]), ""]
            lines += [line for remedy in cause["remedies"] for line in remedy_lines(remedy, titles)]
    lines += ["", "## Remedies that several causes share"]
    for shared in table["shared_remedies"]:
        lines += ["", f"### {shared['title']}", ""]
        lines += [line for remedy in shared["remedies"] for line in remedy_lines(remedy, titles)]
    return lines


def main() -> None:
    for name, lines in (("cores", cores_page()), ("troubleshooting", troubleshooting_page())):
        path, text = SOURCE / "docs" / f"{name}.md", "\n".join(lines) + "\n"
        if sys.argv[1:] != ["--check"]:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path.name} is out of date: run `make docs`")


if __name__ == "__main__":
    main()
