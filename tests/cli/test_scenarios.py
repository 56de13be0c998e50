"""What must hold for all of the model's scenarios, whatever each of them is about."""

import importlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from harness import HEALTHY, MODEL, SOURCE, Case, Json, data, long_lines, main, skip_unless
from harness import ticks_table, validate, validator

FOLDER = SOURCE / "tests/model"
CAUSES = {cause["id"]: cause for cause in data("causes.json")["causes"]}


@cache
def scenarios() -> dict[str, Any]:
    sys.path.append(str(FOLDER))
    return {scenario.name: scenario for scenario in importlib.import_module("scenarios").load()}


@cache
def reports() -> dict[str, Json]:
    """By SCENARIO-RUN. Whether they are the right ones is for scenarios.py itself to say."""
    with tempfile.TemporaryDirectory() as kept:
        env = os.environ | {"PMUCHECK_KEEP_REPORTS": kept, "PMUCHECK_MODEL_BIN": str(MODEL)}
        command = [sys.executable, str(FOLDER / "scenarios.py")]
        subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=False)
        found = {path.stem: json.loads(path.read_text()) for path in sorted(Path(kept).iterdir())}
    assert len(found) > len(scenarios()) / 2, "scenarios.py broke off"
    return found


class Scenarios(Case):
    def test_every_report_fits_the_schema(self) -> None:
        for name, report in reports().items():
            with self.subTest(name):
                validate(report)

    def test_the_schema_knows_the_outer_fields_and_rejects_mistakes(self) -> None:
        schema = data("report.schema.json")
        report = self.on(HEALTHY + "fault zero cpus=1", "--format", "json").json
        self.assertEqual(report.keys(), schema["properties"].keys() - {"baseline", "discovery"})
        self.assertTrue(validator().is_valid(report | {"unknown": 1}))
        fault = {k: v for k, v in report["findings"][0].items() if k != "reproduce"}
        mistakes: list[Json] = [{"verdict": "ok"}, {"findings": [fault]}, {"evidence": [{}]}]
        for mistake in mistakes:
            self.assertFalse(validator().is_valid(report | mistake), mistake)

    def test_one_lost_interrupt_in_ten_is_never_cleared(self) -> None:
        for seed in range(1, 41):
            machine = HEALTHY + f"set seed={seed}\nfault lost-interrupt cpus=2 rate=0.1"
            self.assertEqual(self.on(machine, "preflight", "-q").out, "0-1,3\n", seed)

    def test_a_fault_that_strikes_anywhere_is_not_blamed_on_a_counter(self) -> None:
        for seed in range(1, 41):
            machine = HEALTHY + f"set seed={seed} caps=root\n"
            machine += "fault add event=0x1c4 amount=1 rate=0.02 cpus=2"
            report = self.on(machine, "--level=full", "--cpus=1-2", "--format=json").json
            faults = [f for f in report["findings"] if f["severity"] == "fault"]
            self.assertEqual([(f["cause"], f["where"]) for f in faults], [("overcount", [])], seed)

    def test_every_cause_is_produced(self) -> None:
        table = self.write("other.json", ticks_table(config="0x11c4"))
        stale = self.show(self.save(HEALTHY, "r.json"), "--tables", table, "--format", "json")
        self.assertEqual(self.ended(stale, 3).causes("blocked", "fault"), {"table-changed"})
        refused = self.on(HEALTHY + "fault refuse errno=EINVAL", "--format", "json")
        self.assertEqual(self.ended(refused, 3).causes("blocked", "fault"), {"open-failed"})
        soak = self.on(HEALTHY, "soak", "--duration=50ms", "--format=json").json
        soak["options"]["duration_ms"] = 500
        short = self.show(soak, "--format=json")
        Path("loop.s").write_text("# expect instructions=2\nnop\n")
        Path("plain.s").write_text("nop\n")
        own = [self.on(HEALTHY, "--probe", name, "--format=json").json for name in ("loop.s", "plain.s")]
        every = [*own, stale.json, refused.json, short.json, *reports().values()]
        produced = {(f["cause"], f["severity"]) for report in every for f in report["findings"]}
        self.assertEqual(produced, {(name, cause["severity"]) for name, cause in CAUSES.items()})

    def test_the_source_lists_the_causes_of_the_table(self) -> None:
        general = [name for name, cause in CAUSES.items() if "refines" not in cause]
        listed = re.findall(r"\tCAUSE_(\w+),", (SOURCE / "src/tables/causes.h").read_text())
        self.assertCountEqual([name.lower().replace("_", "-") for name in listed], general)

    def test_no_text_is_wider_than_80_columns(self) -> None:
        for name, report in reports().items():
            with self.subTest(name):
                self.assertEqual(long_lines(self.show(report).out), [])
        for name, scenario in scenarios().items():
            for arguments in (run.arguments for run in scenario.runs):
                if arguments[0] in ("preflight", "discover", "identify"):
                    words = [word.replace("$TMP", ".") for word in arguments]
                    words = ["text" if word == "json" else word for word in words]
                    run = self.on("\n".join(scenario.description), *words)
                    with self.subTest(name):
                        self.assertEqual(long_lines(run.out + run.err), [])

    def test_each_reproducer_compiles_without_a_warning(self) -> None:
        compiled = 0
        for name, report in reports().items():
            compiler = shutil.which(f"{report['machine']['arch']}-linux-gnu-gcc")
            for cpu in {f["cpus"][0] for f in report["findings"] if f["severity"] == "fault"}:
                text = json.dumps(report).encode()
                source = self.host("reproduce", "-", "--cpus", str(cpu), stdin=text).out
                if compiler and source:
                    flags = "-Wall -Wextra -Werror -S -o /dev/null -x c -".split()
                    done = subprocess.run([compiler, *flags], input=source, text=True, check=False)
                    self.assertEqual(done.returncode, 0, name)
                    compiled += 1
        if not compiled:
            self.skipTest("needs x86_64-linux-gnu-gcc or its kin")
        self.assertGreater(compiled, 10)

    def test_each_command_reproduces_its_fault(self) -> None:
        for name, report in reports().items():
            machine = "\n".join(scenarios()[name.rpartition("-")[0]].description)
            # A fault that strikes at the nth chance may find too few in a shorter run.
            if re.search(r" (nth|every|after|rate)=", machine):
                continue
            # One check can find several faults on a CPU, which then share their command.
            faults = [f for f in report["findings"] if f["severity"] == "fault"]
            for command in sorted({fault["reproduce"] for fault in faults}):
                with self.subTest(name, command=command):
                    run = self.on(machine, *shlex.split(command)[1:], "--format=json")
                    alike = (fault for fault in faults if fault["reproduce"] == command)
                    wanted = {(fault["cause"], cpu) for fault in alike for cpu in fault["cpus"]}
                    # The pre-flight succeeds if it leaves rr a CPU.
                    left = "preflight" in command and json.loads(run.out)["rr"]["cpus"]
                    # Every run starts with the baseline, which is enough to show a leak.
                    leaks = {(f["cause"], c) for f in faults for c in f["cpus"] if "leak" in f["cause"]}
                    found = self.ended(run, 0 if left else 1).faults()
                    self.assertEqual(found - (leaks - wanted), wanted)


if __name__ == "__main__":
    skip_unless(validator(), "needs python3-jsonschema; without it no test validates a report")
    main()
