"""`check --baseline`, `--bisect`, and the recipe of docs/scripting.md under a real git."""

import json
import os
import re
import subprocess
from pathlib import Path

from harness import DENIED, FAULTY, HANG_SECONDS, HEALTHY, MODEL, NO_PMU, SOURCE, Case, main

BUSY = "fault never-runs\n"
ONE_BUSY = "fault never-runs cpus=0\n"
LOST = "fault lost-interrupt cpus=1\n"


class Statuses(Case):
    def test_could_not_measure_is_125_in_every_command(self) -> None:
        for machine, status in [(HEALTHY, 0), (FAULTY, 1), (HEALTHY + BUSY, 125), (DENIED, 125)]:
            self.save(machine, "r.json")
            for line in ("check", "soak --duration 20ms", "show r.json", "compare r.json"):
                with self.subTest(machine=machine, line=line):
                    self.ended(self.on(machine, *line.split(), "--bisect"), status)
        self.ended(self.on(NO_PMU, "preflight", "--bisect"), 125)

    def test_a_mistake_is_255_wherever_it_stands(self) -> None:
        for line in [
            "--bisect --frobnicate",
            "--frobnicate --bisect",
            "--cpus --bisect",
            "--tables missing.json --bisect",
            "--bisect=yes",
            "chekc --bisect",
            "--bisect --baseline missing.json",
            "--bisect -o /dev/full",
        ]:
            with self.subTest(line):
                self.assertIn("pmucheck: ", self.ended(self.on(HEALTHY, *line.split()), 255).err)
        self.refused(self.host("show", "--", "--bisect"), "--bisect")

    def test_check_and_compare_agree_against_a_baseline(self) -> None:
        for before, after, status, for_bisect in [
            (HEALTHY, HEALTHY, 0, 0),
            (FAULTY, FAULTY, 0, 0),
            (FAULTY, HEALTHY, 0, 0),
            (HEALTHY, FAULTY, 1, 1),
            (FAULTY, FAULTY + LOST, 1, 1),
            (HEALTHY, HEALTHY + "on 0-3 skid=5000", 1, 1),
            (HEALTHY, HEALTHY + BUSY, 1, 125),
            (FAULTY, FAULTY + ONE_BUSY, 1, 125),
            (HEALTHY, FAULTY + ONE_BUSY, 1, 1),
            (HEALTHY, HEALTHY + "on 0-3 held=2", 1, 125),
        ]:
            self.save(before, "old.json")
            self.save(after, "new.json")
            for command in (["check"], ["compare", "new.json"]):
                with self.subTest(before=before, after=after, command=command):
                    line = (*command, "--baseline", "old.json")
                    run = self.ended(self.on(after, *line), status)
                    self.assertEqual("WORSE" in run.out, bool(status))
                    self.ended(self.on(after, *line, "--bisect"), for_bisect)

    def test_a_fault_is_new_on_a_cpu_that_the_baseline_did_not_measure(self) -> None:
        for before, options in [
            (HEALTHY, "--cpus=0"),
            (HEALTHY + "on 2 offline=1", ""),
            (HEALTHY + "on 2 offline=1", "--cpus=all"),
            (HEALTHY.replace("0-3", "0-1"), ""),
        ]:
            with self.subTest(before=before, options=options):
                self.save(before, "old.json", *options.split())
                line = ("--baseline", "old.json", "--bisect")
                run = self.ended(self.on(FAULTY, *line), 1)
                self.assertRegex(run.words, r"WORSE CPU 2: [^[]*\[overcount]")
                self.ended(self.on(HEALTHY, *line), 0)

    def test_the_changes_stay_out_of_a_report(self) -> None:
        self.save(HEALTHY, "old.json")
        line = ("--baseline", "old.json", "--format", "json")
        run = self.ended(self.on(FAULTY, *line), 1)
        self.assertEqual((run.json["verdict"], "WORSE" in run.err), ("fail", True))
        self.assertEqual(self.on(FAULTY, *line, stderr=subprocess.STDOUT).json, run.json)
        quiet = self.ended(self.on(FAULTY, "--baseline", "old.json", "--quiet"), 1)
        self.assertEqual(quiet.out + quiet.err, "")
        self.assertIn("WORSE", self.ended(self.on(FAULTY, *line, "-o", "old.json"), 1).out)
        self.assertEqual(json.loads(Path("old.json").read_text()), run.json)


class Git(Case):
    """Each commit describes a machine. Git tries the middle of the range first."""

    def git(self, *arguments: str) -> str:
        env = os.environ | {
            "PATH": f"{self.scratch}:{os.environ['PATH']}",
            "PMUCHECK_MODEL": "machine.txt",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "LC_ALL": "C",
        }
        env = {k: v for k, v in env.items() if k not in ("GIT_DIR", "GIT_INDEX_FILE", "MAKEFLAGS")}
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.check_output(
            command, env=env, text=True, stderr=subprocess.STDOUT, timeout=HANG_SECONDS
        )

    def commit_history(self, start: str, trouble: str) -> None:
        """Commit 13 loses interrupts, and commits 7 to 9 cannot be measured."""
        (self.scratch / "pmucheck").symlink_to(MODEL)
        self.git("init", "-q")
        Path("Makefile").write_text("all:\n")
        for number in range(17):
            lines = [start, trouble * (7 <= number <= 9), LOST * (number >= 13)]
            Path("machine.txt").write_text("".join(lines))
            self.git("add", ".")
            self.git("commit", "-q", "--allow-empty", "-m", str(number))
            self.git("tag", f"v{number}")

    def culprit(self, *command: str) -> int:
        self.git("bisect", "start", "v16", "v0")
        self.git("bisect", "run", *command)
        return int(self.git("log", "-1", "--format=%s", "bisect/bad"))

    def test_a_busy_commit_is_blamed_only_without_the_option(self) -> None:
        self.commit_history(HEALTHY, BUSY)
        self.assertEqual(self.culprit("pmucheck", "--bisect"), 13)
        self.assertEqual(self.culprit("pmucheck"), 7)

    def test_a_new_fault_on_a_machine_that_has_an_old_one(self) -> None:
        self.save(FAULTY, "../old.json")
        self.commit_history(FAULTY, ONE_BUSY)
        self.assertEqual(self.culprit("pmucheck", "--bisect", "--baseline", "../old.json"), 13)

    def test_the_script_of_the_manual_skips_a_guest_that_does_not_boot(self) -> None:
        page = (SOURCE / "docs/scripting.md").read_text()
        (script,) = re.findall(r"^```bash\n(#!.*?)^```", page, re.M | re.S)
        Path("../test-commit").write_text(script)
        Path("../run-in-guest").write_text('#!/bin/sh\n! grep -q panic machine.txt && "$@"\n')
        Path("../run-in-guest").chmod(0o755)
        self.commit_history(HEALTHY, "log panic\n")
        self.assertEqual(self.culprit("sh", "../test-commit"), 13)


if __name__ == "__main__":
    main("git", "make")
