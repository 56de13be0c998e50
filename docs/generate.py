"""Writes the pages that follow from data/. With --check, only says whether they are current."""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SOURCE = Path(__file__).resolve().parent.parent
VENDORS = {"intel": "Intel", "atom": "Intel Atom", "amd": "AMD and Hygon", "apple": "Apple", "arm": "Arm"}
ROLES = ("instructions", "branches", "taken-branches", "conditional-branches")
MARKS = {"proven": "", "documented": " d", "inexact": " x"}
HEADINGS = {"blocked": "Could not measure", "fault": "Faults", "note": "Notes"}
EFFECTS = {
    "always": "It stops rr.",
    "if-ticks": "It stops rr if it concerns the event that rr counts.",
    "if-refused": "It stops some versions of rr.",
    "never": "",
}
PLACEHOLDERS = {"cpus": "CPUS", "cpu": "N", "fit": "CPUS", "pmu": "PMU", "value": "VALUE", "paranoid": "1"}


def load(name: str) -> Json:
    table: Json = json.loads((SOURCE / "data" / f"{name}.json").read_text())
    return table


def core_row(core: Json, events: Json) -> str:
    cells = dict.fromkeys(ROLES, "")
    for event in (events[name] for name in core["events"]):
        config = f"**{event['config']}**" if event["role"] == core.get("ticks") else event["config"]
        cells[event["role"]] = config + MARKS[event["standing"]]
    verified = ", ".join(core.get("verified", [])) or "nothing"
    return f"| `{core['name']}` | {' | '.join(cells.values())} | {verified} |"


def cores_page() -> list[str]:
    tables = {name: load(name) for name in VENDORS}
    events = {name: event for table in tables.values() for name, event in table["events"].items()}
    lines = [
        "# Supported cores",
        "",
        "`make docs` writes this page from `data/`, where each row has its models and sources.",
        "",
        "The event that rr counts, or would count, is in bold. An event is proven unless it is marked",
        "`d` (documented) or `x` (inexact): see [verdicts.md](verdicts.md). The `-architectural` rows",
        "serve cores that no other row knows.",
        "",
        "No row has been verified on silicon. `model`: a sweep passes on the tests' model of it.",
        "`libpfm4`: that library has the same encodings, as far as it knows them. `guest`: its",
        "instructions event counts exactly on a real kernel under QEMU.",
    ]
    for name, table in tables.items():
        lines += ["", f"## {VENDORS[name]}", ""]
        lines += ["| core | instructions | branches | taken | conditional | verified against |"]
        lines += ["|---" * 6 + "|"] + [core_row(core, events) for core in table["cores"]]
    return lines


def remedy_lines(remedy: Json) -> list[str]:
    tags = [f"not {tag[1:]}" if tag[0] == "!" else tag for tag in remedy.get("when", "").split()]
    wanted = [tag for tag in tags if not tag.startswith("not ")] or tags
    lines = []
    for text in remedy["text"]:
        text = re.sub(r"\{(\w+)\}", lambda match: PLACEHOLDERS[match[1]], text)
        lines.append(f"`{text.strip()}`" if text.startswith(" ") else text)
    condition = f"*({', '.join(wanted)})* " if wanted else ""
    return [f"- {condition}{lines[0]}", *(f"  {line}" for line in lines[1:])]


def troubleshooting_page() -> list[str]:
    causes = load("causes")["causes"]
    lines = [
        "# Troubleshooting",
        "",
        "Search this page for the message that rr gave you, or for the cause that pmucheck named in",
        "brackets. One message of rr's can have several causes: `pmucheck preflight` tells which it is,",
        "and prints only the remedies that fit your machine. Here, each has its condition in italics.",
        "",
        "`make docs` writes this page from `data/causes.json`.",
    ]
    for severity, heading in HEADINGS.items():
        lines += ["", f"## {heading}"]
        for cause in (cause for cause in causes if cause["severity"] == severity):
            effect = "" if " rr" in cause["explanation"] else EFFECTS[cause["blocks_rr"]]
            lines += ["", f"### {cause['id']}", "", f"{cause['explanation']} {effect}".strip(), ""]
            if "rr_says" in cause:
                lines += ["rr may say:", "", *(f"    {text}" for text in cause["rr_says"]), ""]
            lines += [line for remedy in cause["remedies"] for line in remedy_lines(remedy)]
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
