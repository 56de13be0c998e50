"""What the tests of the command line share. Each report that a run makes meets the schema."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SOURCE = Path(__file__).resolve().parents[2]
HOST = Path(os.environ.get("PMUCHECK", "pmucheck")).resolve()
MODEL = Path(os.environ.get("PMUCHECK_MODEL_BIN", "tests/model/pmucheck-model")).resolve()
FORMATS = ("text", "json", "markdown", "tap", "junit")
COMMANDS = ("check", "preflight", "report", "show", "compare", "soak", "discover", "identify")
STATUS = {"pass": 0, "fail": 1, "unmeasured": 3}
HANG_SECONDS = 120
# Well past the windows that the checks before a soak take on one CPU.
SOAKING = 20_000

HEALTHY = "core 0-3 skylake GenuineIntel/0x06/0x5e\npmu cpu counters=4 chip=skylake\n"
FAULTY = HEALTHY + "fault add-each cpus=2 event=0x1c4 amount=1\n"
NO_PMU = "core 0-3 skylake GenuineIntel/0x06/0x5e\npmu none\n"
DENIED = HEALTHY + "set paranoid=3 ban=3\n"
MACHINES = {"pass": HEALTHY, "fail": FAULTY, "unmeasured": NO_PMU}

validated: set[str] = set()


def zen(cpus: int) -> str:
    every = f"0-{cpus - 1}"
    return f"core {every} zen4 AuthenticAMD/0x19/0x61\non {every} smt=1 skid=400\npmu cpu\n"


def pause(cpu: int, window: int) -> str:
    """A line of a machine's description. `Case.pass_pause` waits for it."""
    return f"fault pause cpus={cpu} nth={window}\n"


def data(name: str) -> Json:
    document: Json = json.loads((SOURCE / "data" / name).read_text())
    return document


def ticks_table(**changes: Any) -> Json:
    """A user's table that replaces the event which HEALTHY has for ticks."""
    event = data("intel.json")["events"]["intel-cond-1c4"] | changes
    return {"format": "pmucheck-table", "version": 1, "events": {"intel-cond-1c4": event}}


@cache
def validator() -> Any:
    """None without jsonschema, whose absence test_scenarios.py makes known."""
    try:
        from jsonschema import Draft202012Validator
    except ImportError:
        return None
    Draft202012Validator.check_schema(data("report.schema.json"))
    return Draft202012Validator(data("report.schema.json"))


def unseen(key: str, items: list[Any]) -> list[Any]:
    texts = {key + json.dumps(item): item for item in items}
    fresh = [item for text, item in texts.items() if text not in validated]
    validated.update(texts)
    return fresh or items[:1]


def validate(report: Json) -> None:
    """Validation is slow and reports are much alike, so an equal entry is not looked at twice."""
    if validator():
        lists = {k: unseen(k, report[k]) for k in ("cpus", "findings", "probes", "evidence")}
        machine = report["machine"] | {"topology": unseen("", report["machine"]["topology"])}
        validator().validate(report | lists | {"machine": machine})


def validate_if_report(text: str) -> None:
    if text.startswith("{") and '"pmucheck-report"' in text[:80]:
        validate(json.loads(text))


def without_header(shown: str) -> str:
    """`show` describes the machine, which a run on that machine does not."""
    return re.sub(r"^Processor  .*?\n\n", "", shown, flags=re.M | re.S)


def long_lines(text: str) -> list[str]:
    """Commands stay on one line, so that they can be pasted. A remedy indents its own further."""
    command = re.compile(r"Next: | {6}Again: | {8}\S|\s*(cpus=\$\()?pmucheck [-a-z]|  perf stat ")
    return [line for line in text.splitlines() if len(line) > 80 and not command.match(line)]


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self) -> Json:
        document: Json = json.loads(self.out)
        return document

    @property
    def words(self) -> str:
        """Standard output, wherever its lines were wrapped."""
        return " ".join(self.out.split())

    def causes(self, *severities: str) -> set[str]:
        return {f["cause"] for f in self.json["findings"] if f["severity"] in severities}

    def faults(self) -> set[tuple[str, int]]:
        found = [f for f in self.json["findings"] if f["severity"] == "fault"]
        return {(fault["cause"], cpu) for fault in found for cpu in fault["cpus"]}


class Case(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    maxDiff = None

    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.addCleanup(os.chdir, os.getcwd())
        (self.scratch / "cwd").mkdir()
        os.chdir(self.scratch / "cwd")

    def start(
        self, machine: str | None, *arguments: str, env: dict[str, str] | None = None, **how: Any
    ) -> "subprocess.Popen[bytes]":
        """The model of a described machine, or with None the real program."""
        description = self.scratch / "machine.txt"
        if machine is not None:
            description.write_bytes(os.fsencode(machine))
        settings = {"PMUCHECK_MODEL": str(description), "TERM": "xterm", "NO_COLOR": ""}
        how = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | how
        process: subprocess.Popen[bytes] = subprocess.Popen(
            [HOST if machine is None else MODEL, *arguments],
            env=os.environ | settings | (env or {}),
            **how,
        )
        self.addCleanup(process.kill)
        return process

    def pass_pause(self, process: "subprocess.Popen[bytes]") -> None:
        """Returns once the model has come to its next `pause`, and has been continued."""
        deadline = time.monotonic() + HANG_SECONDS
        while not os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WNOHANG):
            self.assertTrue(process.poll() is None and time.monotonic() < deadline)
            time.sleep(0.01)
        process.send_signal(signal.SIGCONT)

    def finish(self, process: "subprocess.Popen[bytes]", stdin: bytes = b"") -> Run:
        out, err = process.communicate(stdin, HANG_SECONDS)
        run = Run(process.returncode, (out or b"").decode(), (err or b"").decode())
        validate_if_report(run.out)
        return run

    def on(self, machine: str | None, *arguments: str, stdin: bytes = b"", **how: Any) -> Run:
        before = set(Path().iterdir())
        run = self.finish(self.start(machine, *arguments, **how), stdin)
        for path in set(Path().iterdir()) - before:
            validate_if_report(path.read_text())
        return run

    def host(self, *arguments: str, **how: Any) -> Run:
        return self.on(None, *arguments, **how)

    def save(self, machine: str, name: str, *options: str) -> Json:
        self.ended(self.on(machine, "report", "-o", name, *options), 0)
        report: Json = json.loads(Path(name).read_text())
        return report

    def write(self, name: str, document: Json) -> str:
        Path(name).write_text(json.dumps(document))
        return name

    def show(self, report: Json, *options: str) -> Run:
        return self.host("show", "-", *options, stdin=json.dumps(report).encode())

    def ended(self, run: Run, status: int) -> Run:
        self.assertEqual(run.status, status, run.err + run.out[:2000])
        return run

    def refused(self, run: Run, *words: str) -> None:
        """Exit status 2, and one line that holds each of the words."""
        self.assertEqual(self.ended(run, 2).out, "")
        self.assertRegex(run.err, r"\Apmucheck: [^\x00-\x1f]+\n\Z")
        for word in words:
            self.assertIn(word, run.err)


def places(node: Any, wanted: Callable[[Any], bool]) -> Iterator[tuple[Any, Any]]:
    """The container and key of each wanted value, at any depth."""
    if isinstance(node, (dict, list)):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            if wanted(node[key]):
                yield node, key
            yield from places(node[key], wanted)


def skip_unless(condition: object, reason: str) -> None:
    if not condition:
        print(reason)
        sys.exit(77)


def main(*tools: str) -> None:
    for program in (HOST, MODEL):
        skip_unless(program.exists(), f"{program} is not built; run `make check`")
    for tool in tools:
        skip_unless(shutil.which(tool), f"needs {tool}")
    unittest.main(verbosity=2)
