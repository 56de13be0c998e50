#!/usr/bin/python3
"""Runs pmucheck on the described machines of scenarios/*.txt and checks its answers.

usage: scenarios.py [NAME-OR-PATTERN...]
"""

import fnmatch
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
SKIP = 77
HANG_SECONDS = 300
STATEMENTS = {"include", "core", "event", "pmu", "on", "set", "fault", "file", "unreadable", "log"}
TEXT_COMMANDS = {"preflight", "discover"}

# A clean pass may hold these only if its scenario expects them: they are how a wrong weight or
# encoding shows in an event that is not trusted enough to fail.
DOUBTS = {
    "config-bits-dropped",
    "constant-offset",
    "event-unavailable",
    "known-erratum",
    "sampling-refused",
    "skid",
    "spec-lock-map",
    "unconfirmed-expectation",
    "unknown-cpu",
}

Json = dict[str, Any]


@dataclass
class Run:
    arguments: list[str]
    expectations: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Scenario:
    name: str
    description: list[str] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    report: Json = field(default_factory=dict)
    previous: Json = field(default_factory=dict)


def binary() -> Path:
    return Path(os.environ.get("PMUCHECK_MODEL_BIN", "tests/model/pmucheck-model")).resolve()


def require_binary() -> None:
    if not binary().exists():
        print(f"{binary()} is not built; run `make check`, or set PMUCHECK_MODEL_BIN")
        sys.exit(SKIP)


def run_model(description: str, arguments: list[str], stdin: str = "") -> Outcome:
    """Runs pmucheck on the machine that the text describes."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        file.write(description + "\n")
        file.flush()
        done = subprocess.run(
            [str(binary()), *arguments],
            env={**os.environ, "PMUCHECK_MODEL": file.name},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=HANG_SECONDS,
            check=False,
        )
    return Outcome(done.returncode, done.stdout, done.stderr)


def parse_cpus(text: str) -> set[int]:
    cpus: set[int] = set()
    for span in [] if text == "none" else text.split(","):
        first, _, last = span.partition("-")
        cpus.update(range(int(first), int(last or first) + 1))
    return cpus


def parse(text: str, origin: str = "scenario") -> list[Scenario]:
    scenarios: list[Scenario] = []
    for number, line in enumerate(text.splitlines(), 1):
        word, _, rest = line.strip().partition(" ")
        if not word or word.startswith("#"):
            continue
        if word == "scenario":
            scenarios.append(Scenario(rest))
        elif scenarios and word == "run":
            scenarios[-1].runs.append(Run(shlex.split(rest)))
        elif scenarios and word in STATEMENTS and not scenarios[-1].runs:
            scenarios[-1].description.append(line)
        elif scenarios and word in EXPECTATIONS and scenarios[-1].runs:
            scenarios[-1].runs[-1].expectations.append((word, rest))
        else:
            raise ValueError(f"{origin}:{number}: unexpected '{word}'")
    for scenario in scenarios:
        if not scenario.runs or any("exit" not in dict(r.expectations) for r in scenario.runs):
            raise ValueError(f"{origin}: {scenario.name} needs a run, and each run an exit")
    return scenarios


def load() -> list[Scenario]:
    paths = sorted((FOLDER / "scenarios").glob("*.txt"))
    return [scenario for path in paths for scenario in parse(path.read_text(), path.name)]


def findings_of(outcome: Outcome, causes: str) -> list[Json]:
    findings = outcome.report["findings"]
    return [f for f in findings if causes == "*" or f["cause"] in causes.split("|")]


def words_of(outcome: Outcome, causes: str) -> str:
    found = findings_of(outcome, causes)
    return "\n".join(f"{f['message']} / {f.get('remedy') or ''}" for f in found)


def differs(what: str, got: object, wanted: object) -> Iterator[str]:
    if got != wanted:
        yield f"{what}: got {got}, expected {wanted}"


def expect_exit(outcome: Outcome, rest: str) -> Iterator[str]:
    yield from differs("exit status", outcome.status, int(rest))


def expect_finding(outcome: Outcome, rest: str) -> Iterator[str]:
    severity, causes, cpus = rest.split()
    found = findings_of(outcome, causes)
    if not found:
        yield f"no {causes}"
        return
    yield from differs(f"severity of {causes}", {f["severity"] for f in found}, {severity})
    if cpus != "any":
        flagged = {cpu for finding in found for cpu in finding["cpus"]}
        yield from differs(f"CPUs of {causes}", sorted(flagged), sorted(parse_cpus(cpus)))


def expect_faulty(outcome: Outcome, rest: str) -> Iterator[str]:
    faults = [f for f in outcome.report["findings"] if f["severity"] == "fault"]
    flagged = {cpu for fault in faults for cpu in fault["cpus"]}
    yield from differs("CPUs with a fault", sorted(flagged), sorted(parse_cpus(rest)))


def expect_absent(outcome: Outcome, rest: str) -> Iterator[str]:
    for finding in findings_of(outcome, rest):
        yield f"unwanted {finding['cause']}: {finding['message']}"


def expect_once(outcome: Outcome, rest: str) -> Iterator[str]:
    yield from differs(f"findings of {rest}", len(findings_of(outcome, rest)), 1)


def expect_says(outcome: Outcome, rest: str) -> Iterator[str]:
    causes, _, text = rest.partition(" ")
    if text not in words_of(outcome, causes):
        yield f"{causes} does not say '{text}': {words_of(outcome, causes)}"


def expect_omits(outcome: Outcome, rest: str) -> Iterator[str]:
    causes, _, text = rest.partition(" ")
    if text in words_of(outcome, causes):
        yield f"{causes} says '{text}': {words_of(outcome, causes)}"


def expect_rr(outcome: Outcome, rest: str) -> Iterator[str]:
    cpus, *blockers = rest.split()
    rr = outcome.report["rr"]
    yield from differs("rr ready", rr["ready"], cpus != "none")
    yield from differs("rr CPUs", rr["cpus"], sorted(parse_cpus(cpus)))
    for blocker in blockers:
        if not set(blocker.split("|")) & set(rr["blockers"]):
            yield f"{blocker} is not among rr's blockers {rr['blockers']}"


def expect_cpus(outcome: Outcome, rest: str) -> Iterator[str]:
    cpus, *pairs = rest.split()
    entries = [entry for entry in outcome.report["cpus"] if entry["cpu"] in parse_cpus(cpus)]
    yield from differs("CPUs listed", [e["cpu"] for e in entries], sorted(parse_cpus(cpus)))
    for path, wanted in (pair.split("=") for pair in pairs):
        values = entries
        for key in path.split("."):
            values = [value.get(key) for value in values]
        got = {"null" if value is None else str(value) for value in values}
        yield from differs(f"{path} of CPUs {cpus}", got, {wanted})


def expect_selected(outcome: Outcome, rest: str) -> Iterator[str]:
    selected = [entry["cpu"] for entry in outcome.report["cpus"]]
    yield from differs("selected CPUs", selected, sorted(parse_cpus(rest)))


def expect_same(outcome: Outcome, rest: str) -> Iterator[str]:
    for key in rest.split():
        if outcome.report[key] != outcome.previous[key]:
            yield f"'{key}' differs from the run before"


def expect_stdout(outcome: Outcome, rest: str) -> Iterator[str]:
    yield from differs("standard output", outcome.stdout.strip(), rest)


def expect_prints(outcome: Outcome, rest: str) -> Iterator[str]:
    if rest not in " ".join((outcome.stdout + outcome.stderr).split()):
        yield f"'{rest}' is not in the output: {outcome.stdout + outcome.stderr}"


def expect_shows(outcome: Outcome, rest: str) -> Iterator[str]:
    yield from expect_prints(run_model("include skylake", ["show", "-"], outcome.stdout), rest)


EXPECTATIONS: dict[str, Callable[[Outcome, str], Iterator[str]]] = {
    "exit": expect_exit,
    "expect": expect_finding,
    "faulty": expect_faulty,
    "absent": expect_absent,
    "once": expect_once,
    "says": expect_says,
    "omits": expect_omits,
    "shows": expect_shows,
    "rr": expect_rr,
    "cpus": expect_cpus,
    "selected": expect_selected,
    "same": expect_same,
    "stdout": expect_stdout,
    "prints": expect_prints,
}


def unexpected_findings(run: Run, outcome: Outcome) -> Iterator[str]:
    expected = {
        cause
        for word, rest in run.expectations
        if word == "expect"
        for cause in rest.split()[1].split("|")
    }
    allowed = {"note", "fault"} if "faulty" in dict(run.expectations) else {"note"}
    for finding in outcome.report["findings"]:
        doubt = outcome.status == 0 and finding["cause"] in DOUBTS
        if (doubt or finding["severity"] not in allowed) and finding["cause"] not in expected:
            yield f"unexpected {finding['cause']} on {finding['cpus'][:24]}: {finding['message']}"


def judged_again(description: str, arguments: list[str], outcome: Outcome) -> Iterator[str]:
    """`show` must need nothing but the report, and any table file that the run had."""
    options = ["--format", "json"]
    if "--tables" in arguments:
        options += ["--tables", arguments[arguments.index("--tables") + 1]]
    shown = run_model(description, ["show", *options, "-"], outcome.stdout)
    # That of preflight tells of rr, and that of show of the counters.
    if arguments[0] != "preflight":
        yield from differs("exit status of show", shown.status, outcome.status)
    if shown.stdout != outcome.stdout:
        yield f"show does not repeat the report {shown.stderr.strip()}"


def keep(name: str, outcome: Outcome) -> None:
    folder = os.environ.get("PMUCHECK_KEEP_REPORTS")
    if folder:
        Path(folder).mkdir(parents=True, exist_ok=True)
        (Path(folder) / f"{name}.json").write_text(outcome.stdout)


def problems(scenario: Scenario) -> Iterator[str]:
    """Everything in which pmucheck's answers differ from the scenario's."""
    description = "\n".join(scenario.description)
    previous: Json = {}
    with tempfile.TemporaryDirectory() as scratch:
        for number, run in enumerate(scenario.runs, 1):
            arguments = [word.replace("$TMP", scratch) for word in run.arguments]
            reports = arguments[0] not in TEXT_COMMANDS or "json" in arguments
            outcome = run_model(description, arguments + ["--format", "json"] * reports)
            if outcome.status not in (0, 1, 3):
                yield f"{shlex.join(arguments)}: exit status {outcome.status}: {outcome.stderr}"
                return
            if reports:
                outcome.report, outcome.previous = json.loads(outcome.stdout), previous
                previous = outcome.report
            if reports and arguments[0] != "identify":
                keep(f"{scenario.name}-{number}", outcome)
                yield from unexpected_findings(run, outcome)
                yield from judged_again(description, arguments, outcome)
            for word, rest in run.expectations:
                yield from EXPECTATIONS[word](outcome, rest)


def run_all(scenarios: list[Scenario], describe: bool = False) -> int:
    """Prints TAP, and returns the exit status."""
    failed = 0
    print(f"1..{len(scenarios)}")
    for number, scenario in enumerate(scenarios, 1):
        found = list(problems(scenario))
        print(f"{'not ok' if found else 'ok'} {number} - {scenario.name}", flush=True)
        if found and describe:
            found += scenario.description
        for line in "\n".join(found).splitlines():
            print(f"#   {line}")
        failed += bool(found)
    print(f"# {len(scenarios) - failed} passed, {failed} failed")
    return 1 if failed else 0


def main(patterns: list[str]) -> int:
    require_binary()
    chosen = [s for s in load() if any(fnmatch.fnmatch(s.name, p) for p in patterns or ["*"])]
    if not chosen:
        print(f"no scenario matches {' '.join(patterns)}", file=sys.stderr)
        return 2
    return run_all(chosen)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
