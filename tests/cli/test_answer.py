#!/usr/bin/python3
"""The first lines are the answer, and scripts can have it without the readings."""

import json
import os
import pty
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from harness import DENIED, FAULTY, HEALTHY, NO_PMU, Case, main, zen

OLD_RR = "include alder-lake\nset paranoid=2 kernel=7.1 rr=5.6.0\n"
FIRST_IS_BAD = "core 0-1 skylake GenuineIntel/0x06/0x5e\nfault add-each cpus=0 amount=1\n"


class FirstLines(Case):
    def test_a_healthy_machine_takes_ten_lines_and_has_nothing_to_fix(self) -> None:
        for name in ("skylake", "alder-lake", "arrow-lake-h", "zen5", "m1", "neoverse-n1", "p650"):
            for level in ("quick", "full"):
                with self.subTest(name, level=level):
                    run = self.ended(self.on(f"include {name}", "--level", level), 0)
                    self.assertLessEqual(len(run.out.splitlines()), 10, run.out)
                    self.assertRegex(run.out, r"\AThe counters (are exact|pass) on all")
                    self.assertNotRegex(run.out, "Fix:|windows|Checked:")

    def test_verbose_has_the_rest_and_no_fix_for_what_is_normal(self) -> None:
        run = self.on("include alder-lake", "--verbose")
        for words in ("This is normal on a hybrid", "windows each", "Checked: count", "Not checked:"):
            self.assertIn(words, run.words)
        self.assertNotRegex(run.out, "Fix:|  WRONG |identify")

    def test_each_verdict_comes_with_rr_and_the_next_step(self) -> None:
        for machine, counters, rr, step in (
            (HEALTHY, "are exact on all 4", "can record on CPUs 0-3", "pmucheck --level full"),
            (HEALTHY + "set rr=5.9.0", "are exact", "can record", "pmucheck preflight -- rr record"),
            (FAULTY, "are WRONG on CPU 2", "can record on CPUs 0-1,3", "taskset -c 0-1,3 ./prog"),
            (DENIED, "could NOT be verified", "CANNOT record here", "sudo sysctl"),
            (NO_PMU, "could NOT be verified", "CANNOT record here", "read the finding [no-pmu]"),
            (OLD_RR, "are exact", "CANNOT record here", "upgrade to rr 5.10.0, which clears 3"),
        ):
            with self.subTest(machine):
                lines = self.on(machine).out.splitlines()
                self.assertIn(f"The counters {counters}", lines[0])
                self.assertIn(rr, lines[1])
                self.assertIn(f"Next: {step}", lines[2])

    def test_one_action_for_several_obstacles_is_given_once(self) -> None:
        for run in (self.on(OLD_RR), self.on(OLD_RR, "preflight", "--cpus", "12-19")):
            self.assertEqual(re.findall("Fix.*?:", run.out + run.err), ["Fix for these 3:"])

    def test_rr_is_not_ruled_out_on_cpus_that_were_not_checked_for_it(self) -> None:
        self.assertIn("is not cleared to record", self.on(FAULTY, "--only", "count").out)

    def test_without_a_counter_none_is_said_to_pass(self) -> None:
        self.assertRegex(self.on(NO_PMU, "--only", "breakpoint").out, r"\ANo counter was checked")

    def test_the_report_that_is_asked_for_has_the_fault(self) -> None:
        for fault, arguments in (
            ("add-each amount=1 when=multiplexed", "--only multiplex"),
            ("add amount=100 event=0xc0 when=traced", "--require instructions"),
            ("add amount=-1 rate=0.0001", "soak --duration 1s --cpus 0"),
        ):
            with self.subTest(fault):
                machine = f"{HEALTHY}fault {fault}"
                words = self.ended(self.on(machine, *arguments.split()), 1).words
                (command,) = set(re.findall("the file that `pmucheck (.*?)` saves", words))
                self.on(machine, *command.split(), "-o", "r.json")
                self.assertEqual(json.loads(Path("r.json").read_text())["verdict"], "fail")

    def test_strictness_is_met_by_the_setting_that_it_lacks(self) -> None:
        run = self.on("include neoverse-n1\nset caps=root user-access=0", "--strict")
        self.assertIn("Next: sudo sysctl kernel.perf_user_access=1", run.out)

    def test_perf_answers_first_too(self) -> None:
        self.assertRegex(self.on(HEALTHY, "perf").out, r"\A\d+ of 12 uses of perf can be trusted")
        self.assertRegex(self.on(FAULTY, "perf").out, r"\Aperf can NOT be trusted for counting")
        self.assertEqual(self.on(FAULTY, "perf", "--format=verdict").json["uses"]["counting"], "wrong")

    def test_a_cpu_that_was_left_out_is_named(self) -> None:
        self.assertIn("Not checked: CPU 3 (offline)", self.on(HEALTHY + "on 3 offline=1").words)

    def test_where_rr_does_not_run_that_is_all_that_is_said_of_it(self) -> None:
        for machine in ("include p650", "include p550", "include u74", "include p650\npmu none"):
            for command in (["check"], ["preflight"], ["report"], ["soak", "--duration", "20ms"]):
                run = self.on(machine, *command)
                said = re.findall(r"\brr\b.*", run.out + run.err)
                self.assertEqual(said, ["rr does not run on riscv64."], command)

    def test_other_events_that_were_measured_have_a_result(self) -> None:
        machine = HEALTHY + "fault add-each cpus=2 event=0x81d0 amount=1"
        self.assertRegex(self.on(machine, "--level", "full").out, r"\n0.* (bounded|inexact) +skid")


class Readings(Case):
    def test_wrong_shows_just_those_that_verbose_marks(self) -> None:
        marked = re.findall("^  WRONG .*", self.on(FAULTY, "--verbose").out, re.M)
        _, _, readings = self.on(FAULTY, "--wrong").out.partition("CPU 2, baseline")
        self.assertEqual(re.findall("^  .*", readings, re.M), marked)
        self.assertIn("  WRONG window 0x1c4 countdown x 100: expected 100, got 200 (3x)", marked)
        self.assertEqual([line for line in marked if " 0xc0 " in line], [])


class Scripts(Case):
    def test_the_verdict_is_small_and_agrees_with_the_report(self) -> None:
        run = self.ended(self.on(FAULTY, "-o", "r.json", "-o", "r.verdict"), 1)
        report, text = json.loads(Path("r.json").read_text()), Path("r.verdict").read_text()
        answer = json.loads(text)
        self.assertLess(len(text), 1000, run.out)
        self.assertEqual(answer["cpus"], {"pass": [0, 1, 3], "unmeasured": [], "fail": [2]})
        self.assertEqual((answer["verdict"], answer["rr"]), (report["verdict"], report["rr"]))
        self.assertEqual([f["cause"] for f in answer["findings"]], ["overcount"])
        self.assertEqual(self.host("show", "r.json", "--format", "verdict").out, text)
        self.refused(self.host("show", "r.verdict"), "pmucheck-verdict")

    def test_only_what_was_measured_exact_is_listed_so(self) -> None:
        for machine, option, listed in (
            (HEALTHY, "--level=quick", True),
            (HEALTHY, "--only=overflow", False),
            (HEALTHY, "preflight", False),
            ("include m1", "--level=quick", False),
            (NO_PMU, "--level=quick", False),
        ):
            answer = self.on(machine, "--format", "verdict", option).json
            self.assertEqual("instructions" in answer["exact"], listed, machine)

    def test_junit_has_times_that_survive_a_report(self) -> None:
        self.on(HEALTHY, "--level", "full", "-o", "r.json", "-o", "r.xml")
        (suite,) = ElementTree.parse("r.xml").getroot()
        cases = list(suite.iter("testcase"))
        wraps = [float(case.attrib["time"]) for case in cases if case.get("name") == "wrap"]
        self.assertGreater(wraps[0], 1)
        self.assertTrue(0 < max(wraps[1:]) < 0.1, wraps)
        total = sum(float(case.attrib["time"]) for case in cases)
        self.assertAlmostEqual(float(suite.attrib["time"]), total, places=3)
        shown = self.host("show", "r.json", "--format", "junit").out
        self.assertEqual(shown, Path("r.xml").read_text())

    def test_an_option_that_means_nothing_is_refused(self) -> None:
        for command, option in (
            ("report", "--bisect"),
            ("identify", "--bisect"),
            ("identify", "--verbose"),
            ("identify", "--jobs=2"),
            ("report", "--wrong"),
        ):
            run = self.on(HEALTHY, command, option)
            self.assertEqual(run.status, 255 if option == "--bisect" else 2)
            self.assertIn(f"does not go with '{command}'", run.err)
        Path("list.json").write_text('[{"EventName": "E", "EventCode": "0xc0"}]')
        self.refused(self.on(HEALTHY, "--list", "list.json"), "pmucheck discover")
        self.refused(self.on(HEALTHY, "--wrong", "--format=markdown"), "--wrong does not go")
        self.refused(self.on(HEALTHY, "preflight", "--event=loads=0xc4"), "does not count loads")


class Command(Case):
    def test_it_runs_on_the_fit_cpus_with_its_own_status_and_limits(self) -> None:
        if not {0, 1} <= os.sched_getaffinity(0):
            self.skipTest("needs CPUs 0 and 1")
        script = "grep Cpus_allowed_list /proc/self/status; cat; exit 7"
        run = self.on(FIRST_IS_BAD, "preflight", "--", "sh", "-c", script, stdin=b"input")
        self.assertEqual((run.status, run.out), (7, "Cpus_allowed_list:\t1\ninput"))
        self.assertIn("can record on CPU 1", run.err)

    def test_without_a_fit_cpu_nothing_runs(self) -> None:
        for machine, status in ((HEALTHY + "fault add-each amount=1", 1), (NO_PMU, 3)):
            self.ended(self.on(machine, "preflight", "--", "touch", "ran"), status)
            self.assertFalse(Path("ran").exists())

    def test_its_options_are_its_own_and_files_are_still_written(self) -> None:
        run = self.on(HEALTHY, "preflight", "-qo", "r.json", "--", "echo", "--bisect", "-h")
        self.assertEqual((run.status, run.out, run.err), (0, "--bisect -h\n", ""))
        self.assertTrue(json.loads(Path("r.json").read_text())["rr"]["ready"])

    def test_mistakes_are_named(self) -> None:
        self.assertIn("no-such", self.ended(self.on(HEALTHY, "preflight", "--", "./no-such"), 127).err)
        self.ended(self.on(HEALTHY, "preflight", "--", "/"), 126)
        self.refused(self.on(HEALTHY, "preflight", "rr", "record"), "put -- before")
        self.refused(self.on(HEALTHY, "preflight", "--"), "expected a command")
        self.assertEqual(self.on(HEALTHY, "--", "preflight").out, "0-3\n")
        self.refused(self.on(HEALTHY, "preflight", "--format=json", "--", "true"), "-o")

    def test_the_rr_that_is_judged_is_the_one_that_is_named(self) -> None:
        Path("rr").write_text("#!/bin/sh\necho rr version 5.8.0\n")
        Path("rr").chmod(0o755)
        self.assertIn("rr 5.8.0 (installed)", self.host("preflight", "--", "./rr", "record").err)


class LongWork(Case):
    def test_a_terminal_shows_progress_and_the_time_left(self) -> None:
        ours, theirs = pty.openpty()
        process = self.start(zen(512), "--level", "full", "--jobs", "1", stderr=theirs)
        os.close(theirs)
        shown = b""
        while not re.search(rb"\rpmucheck: \d+% of the checks done, about \d+:\d\d:\d\d left", shown):
            shown += os.read(ours, 4096)
        process.kill()
        process.communicate()
        os.close(ours)

    def test_more_than_eight_cpus_are_measured_side_by_side_to_the_same_end(self) -> None:
        self.assertEqual(self.on(zen(8), "--format=json").json["options"]["jobs"], 1)
        machine = zen(40) + "fault add cpus=21 amount=1 when=sleep\nfault lost-interrupt cpus=4"
        default, alone = (
            self.on(machine, "--level=full", *options.split())
            for options in ("--format=json", "--format=json --jobs=1")
        )
        self.assertEqual(default.json["options"]["jobs"], 16)
        self.assertEqual(default.faults(), {("overcount", 21), ("lost-interrupt", 4)})
        self.assertEqual(default.faults(), alone.faults())

    def test_a_cpu_that_ran_short_beside_others_is_measured_again(self) -> None:
        machine = zen(10) + "fault refuse errno=ENOMEM cpus=3 nth=4"
        self.ended(self.on(machine, "--jobs", "1"), 3)
        self.ended(self.on(machine), 0)


if __name__ == "__main__":
    main()
