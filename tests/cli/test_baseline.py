#!/usr/bin/python3
"""--baseline excuses only the faults that it has, and every format agrees with the exit status."""

import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from harness import FAULTY, FORMATS, HEALTHY, NO_PMU, Case, main

GAINS = HEALTHY + "fault add cpus=1 event=0x1c4 amount=1 when=interrupt\n"
LOSES = "fault lost-interrupt cpus=1\n"
BUSY = HEALTHY + "on 2 held=4\n"


class Baseline(Case):
    def against(self, before: str, after: str, *options: str) -> int:
        """The exit status, which `compare` and each format must agree with."""
        self.save(before, "old.json")
        line = ("check", "--baseline", "old.json", *options)
        runs = {form: self.on(after, *line, "--format", form) for form in FORMATS}
        (status,) = {run.status for run in runs.values()}
        worse = status == 1
        self.assertIn(status, (0, 1))
        self.assertEqual(runs["json"].json["baseline"]["worse"], worse)
        for form in ("text", "markdown"):
            self.assertEqual("WORSE" in runs[form].out, worse, runs[form].out)
        tests = re.findall(r"^(?:not )?ok .*", runs["tap"].out, re.M)
        self.assertIn(f"\n1..{len(tests)}\n", runs["tap"].out)
        self.assertEqual(any(t.startswith("not") and "# TODO" not in t for t in tests), worse)
        (suite,) = ElementTree.fromstring(runs["junit"].out)
        for element, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
            self.assertEqual(len(suite.findall(f"testcase/{element}")), int(suite.attrib[total]))
        self.assertEqual(suite.attrib["failures"] != "0", worse)
        self.assertTrue(worse or suite.attrib["errors"] == "0")
        Path("new.json").write_text(runs["json"].out)
        self.ended(self.host("compare", "--baseline", "old.json", "new.json"), status)
        self.tap = runs["tap"].out
        return status

    def test_perf_and_compare_carry_the_uses(self) -> None:
        perf = ("perf", "--cpus=0-1")
        self.ended(self.on(HEALTHY, *perf, "-o", "old.json"), 0)
        self.ended(self.on(HEALTHY + "set seed=2\n", *perf, "--baseline=old.json"), 0)
        few_misses = HEALTHY + "fault scale event=0xfe00 amount=100000\n"
        self.ended(self.on(few_misses, *perf, "--baseline=old.json", "-o", "new.json"), 1)
        words = self.host("compare", "old.json", "new.json").words
        self.assertRegex(words, r"use branch-misses\W+(trusted|unconfirmed)")

    def test_a_known_fault_is_an_expected_failure(self) -> None:
        self.assertEqual(self.against(FAULTY, FAULTY), 0)
        self.assertRegex(self.tap, r"not ok \d+ - CPU 2 count # TODO")
        self.assertEqual(self.against(BUSY, BUSY), 0)

    def test_a_second_fault_on_a_faulty_cpu_is_new(self) -> None:
        self.assertEqual(self.against(GAINS, GAINS + LOSES), 1)
        self.assertRegex(self.tap, r"not ok \d+ - CPU 1 interrupts # TODO")
        self.assertRegex(self.tap, r"not ok \d+ - CPU 1 overflow\n")

    def test_the_same_cause_is_new_for_another_event_cpu_or_direction(self) -> None:
        for more in ("cpus=2 event=0xc4 amount=1", "cpus=3 event=0x1c4 amount=1"):
            self.assertEqual(self.against(FAULTY, f"{FAULTY}fault add-each {more}"), 1)
        self.assertEqual(self.against(FAULTY, FAULTY.replace("amount=1", "amount=-1")), 1)

    def test_a_fault_is_new_where_the_baseline_measured_nothing(self) -> None:
        self.assertEqual(self.against(BUSY, HEALTHY + "fault lost-interrupt cpus=2"), 1)
        self.assertEqual(self.against(HEALTHY, HEALTHY + "fault zero counter=3", "--level=full"), 1)
        self.assertEqual(self.against(HEALTHY, HEALTHY, "--level=full"), 0)

    def test_a_lost_counter_fails_in_every_format(self) -> None:
        self.assertEqual(self.against(HEALTHY, HEALTHY + "on 0-3 held=1"), 1)

    def test_a_known_fault_that_can_no_longer_be_measured_is_worse(self) -> None:
        self.assertEqual(self.against(FAULTY, FAULTY + "on 2 held=4"), 1)

    def test_an_intermittent_fault_stays_the_same_fault(self) -> None:
        for seed in range(1, 60, 2):
            machine = GAINS.replace("when=interrupt", "when=interrupt rate=0.5")
            self.ended(self.on(f"{machine}set seed={seed}", "-qo", "old.json"), 1)
            self.ended(self.on(f"{machine}set seed={seed + 1}", "--baseline=old.json"), 0)

    def test_a_fault_that_adds_one_at_random_is_not_taken_for_an_offset(self) -> None:
        machine = f"{HEALTHY}fault add cpus=2 event=0x1c4 amount=1 rate=0.5\n"
        for seed in range(1, 21):
            self.ended(self.on(f"{machine}set seed={seed}", "-qo", "old.json"), 1)
            self.ended(self.on(f"{machine}set seed={seed + 100}", "--baseline=old.json"), 0)

    def test_a_small_fault_excuses_no_other_in_the_same_event(self) -> None:
        for fault in (
            "scale amount=2000000",
            "kernel-leak amount=300",
            "never-stops",
            "weight class=return amount=1",
            "add amount=2147483648 rate=0.1",
            "add amount=4294967296 when=wrap",
        ):
            with self.subTest(fault):
                known = GAINS.replace("when=interrupt", "when=interrupt rate=0.5")
                after = f"{known}fault {fault} cpus=1 event=0x1c4"
                self.assertEqual(self.against(known, after, "--level=full", "--cpus=1-2"), 1)

    def test_one_bad_counter_excuses_only_itself(self) -> None:
        known = f"{HEALTHY}fault add-each cpus=2 counter=3 amount=1\n"
        level = ("--level=full", "--cpus=1-2")
        self.save(known, "old.json", *level)
        for fault, status in (
            ("", 0),
            ("fault add cpus=2 event=0x1c4 amount=1 when=interrupt", 1),
            ("fault add-each cpus=2 counter=1 amount=1", 1),
            ("fault add cpus=2 event=breakpoint amount=1", 1),
        ):
            with self.subTest(fault):
                self.ended(self.on(known + fault, "--baseline=old.json", *level), status)

    def test_one_that_measured_nothing_is_refused(self) -> None:
        for machine in (NO_PMU, HEALTHY + "set paranoid=3 ban=3", HEALTHY + "on 0-3 held=7"):
            self.save(machine, "old.json")
            self.refused(self.on(HEALTHY, "--baseline", "old.json"), "old.json", "measured nothing")
            self.refused(self.host("compare", "--baseline=old.json", "old.json"), "nothing")


if __name__ == "__main__":
    main()
