"""--probe: its file and its failures on this machine, and its verdicts on the model."""

import os
import platform
import shutil
import signal
import unittest
from pathlib import Path

from harness import HEALTHY, Case, Run, main

BODY = "nop\nsuspect\nbeq # is cond-not-taken\n"
EXPECT = "# expect instructions=3 ticks=1\n"
X86 = platform.machine() == "x86_64"


def fault(where: str, amount: int = 1_000_000) -> str:
    return f"{HEALTHY}fault instruction name=suspect amount={amount} {where}\n"


class Model(Case):
    def probe(self, machine: str, text: str | bytes, *arguments: str) -> Run:
        Path("p.s").write_bytes(text.encode() if isinstance(text, str) else text)
        return self.on(machine, *arguments, "--probe", "p.s", "--format", "json")

    def test_what_it_expects_is_exact(self) -> None:
        report = self.ended(self.probe(HEALTHY, EXPECT + BODY, "--strict"), 0).json
        coverage = report["cpus"][0]["coverage"]
        self.assertEqual(coverage["instructions"]["probe"], "exact")
        self.assertEqual(coverage["branches"]["probe"], "within-bounds")
        (note,) = (f for f in report["findings"] if f["cause"] == "probe-counts")
        self.assertIn("branches=1 taken-branches=0", note["message"])

    def test_one_cpu_that_differs_fails_with_or_without_expect(self) -> None:
        for text in (BODY, EXPECT + BODY):
            for event in ("0x1c4", "0xc0"):
                run = self.ended(self.probe(fault(f"cpus=2 event={event}"), text), 1)
                self.assertEqual(run.faults(), {("overcount", 2)})
                self.assertIn("--probe p.s", run.json["findings"][0]["reproduce"])

    def test_two_cpus_that_differ_both_fail_unless_expect_says_which(self) -> None:
        machine = fault("cpus=1 event=0x1c4")
        for text, cpus in ((BODY, {0, 1}), (EXPECT + BODY, {1})):
            run = self.probe(machine, text, "--cpus", "0-1")
            self.assertEqual({cpu for _, cpu in run.faults()}, cpus)

    def test_ticks_that_do_not_repeat_fail_on_every_cpu(self) -> None:
        run = self.ended(self.probe(fault("event=0x1c4", 13_370), BODY), 1)
        self.assertEqual({cpu for _, cpu in run.faults()}, {0, 1, 2, 3})

    def test_iterations_that_differ_but_repeat_pass(self) -> None:
        run = self.ended(self.probe(fault("event=0x1c4", 500_000), BODY), 0)
        self.assertIn("conditional-branches=1.5", run.out)
        self.assertIn("ran only in plain windows", run.out)

    def test_a_wrong_expectation_is_a_fault_that_does_not_stop_rr(self) -> None:
        run = self.ended(self.probe(HEALTHY, "# expect ticks=2\n" + BODY), 1)
        self.assertEqual(run.causes("fault"), {"probe-mismatch"})
        self.assertEqual(run.json["rr"]["cpus"], [0, 1, 2, 3])

    def test_it_runs_under_each_condition(self) -> None:
        for when in ("traced", "timer", "stepped", "inherited", "company", "ring"):
            run = self.probe(fault(f"cpus=1 event=0x1c4 when={when}"), BODY)
            self.assertEqual({cpu for _, cpu in run.faults()}, {1}, when)
            self.assertIn("probe=p.s", run.json["findings"][0]["where"][0])

    def test_a_body_too_long_to_step_through_passes(self) -> None:
        self.ended(self.probe(HEALTHY, "nop\n" * 300, "--strict"), 0)

    def test_a_soak_draws_it(self) -> None:
        machine = fault("cpus=1 event=0x1c4 after=3000")
        run = self.probe(machine, BODY, "soak", "--duration", "1s", "--seed", "1", "--cpus", "0-1")
        self.assertEqual(run.faults(), {("overcount", 1)})

    def test_expecting_stores_measures_them(self) -> None:
        run = self.probe(HEALTHY, "# expect stores=1\n" + BODY)
        self.assertEqual(run.causes("fault"), {"probe-mismatch"})

    def test_expecting_an_event_that_the_core_lacks_is_unmeasured(self) -> None:
        run = self.ended(self.probe(HEALTHY, "# expect flops.quad=1\n" + BODY), 3)
        self.assertIn("expects a count of flops.quad", run.out)

    def test_its_report_is_judged_elsewhere_without_the_file(self) -> None:
        run = self.probe(fault("cpus=2 event=0x1c4"), EXPECT + BODY)
        Path("p.s").unlink()
        self.assertNotIn("suspect\\n", run.out)
        shown = self.ended(self.show(run.json, "--format", "json"), 1)
        self.assertEqual(shown.json["findings"], run.json["findings"])

    def test_discover_says_what_it_counts_and_who_differs(self) -> None:
        run = self.probe(fault("cpus=3 event=0xc0"), BODY, "discover", "0x1c4", "0xc0")
        events = {e["config"]: e for e in self.ended(run, 1).json["pmus"][0]["events"]}
        self.assertEqual((events["0x1c4"]["result"], events["0x1c4"]["probe"]), ("exact", 1))
        self.assertEqual((events["0xc0"]["result"], events["0xc0"]["probe"]), ("differs", 3))

    def test_a_file_as_people_save_it_is_the_same_file(self) -> None:
        clean = self.probe(HEALTHY, EXPECT + BODY).json["options"]["probe"]
        text = EXPECT + BODY
        for saved in ("\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text[:-1]):
            self.assertEqual(self.probe(HEALTHY, saved).json["options"]["probe"], clean)
        for line in ("#Expect: instructions = 3, ticks=1 # why", "  # expect instructions=3\n#expect ticks=1"):
            probe = self.probe(HEALTHY, f"{line}\n# expected to be slow\n{BODY}").json["options"]["probe"]
            self.assertEqual(probe["expect"], clean["expect"])

    def test_a_bad_file_is_refused(self) -> None:
        mistakes: tuple[tuple[str | bytes, str], ...] = (
            ("nop\n# expect instructons=1\n", "line 2: unknown role"),
            ("# expect ticks=1.5\n", "expected whole counts"),
            ("# expect ticks=-1\n", "expected whole counts"),
            ("# expect\n", "expected whole counts"),
            ("# expect cycles=3\n", "no exact count"),
            ("# expect ticks=1 ticks=2\n", "two different counts"),
            ("# expect ticks=99999999999\n", "at most"),
            ("nop\n" * 20_000, "past the limit"),
            (BODY.encode("utf-16"), "UTF-16"),
        )
        for text, words in mistakes:
            self.refused(self.probe(HEALTHY, text), "--probe: p.s", words)

    def test_it_is_not_overwritten(self) -> None:
        self.refused(self.probe(HEALTHY, BODY, "-o", "p.s"), "p.s")


@unittest.skipUnless(shutil.which("as"), "needs an assembler")
class Host(Case):
    def probe(self, text: str, **how: dict[str, str]) -> Run:
        Path("p.s").write_text(text)
        return self.host("--probe", "p.s", "--format", "json", **how)

    def test_it_may_change_the_registers_that_are_left_to_it(self) -> None:
        x86 = "xor %ebp, %ebp\nxor %r13d, %r13d\nmov %rax, -4096(%r14)\nstd\n"
        arm64 = "mov x23, 0\nmov x29, 0\nmov x30, 0\nmovi v8.2d, 0\nstr x0, [x14, 4000]\n"
        run = self.probe(x86 if X86 else arm64)
        self.assertIn(run.status, (0, 3), run.err)
        self.assertEqual(run.json["options"]["probe"]["name"], "p.s")

    def test_each_failure_has_its_message(self) -> None:
        for text, words in (
            ("nop\nmovv\x1b\n", "does not assemble: line 2"),
            ("/* nop\n", "does not assemble"),
            (".rept 2000000\n.quad 0\n.endr\n", "p.s"),
            ("call puts\n" if X86 else "bl puts\n", "outside the loop"),
            ("ud2\n" if X86 else "udf 0\n", "Illegal instruction"),
            ("mov (%rax), %eax\n" if X86 else "ldr x0, [x0]\n", "Segmentation fault"),
            ("ret\n", "leaves the loop"),
            ("mov $231, %eax\nsyscall\n" if X86 else "mov x8, 94\nsvc 0\n", "ended the process"),
            ("mov $9999999, %ecx\n1: loop 1b\n" if X86 else "mov x0, 1 << 24\n1: subs x0, x0, 1\nb.ne 1b\n", "the limit is 100 us"),
            ("1: jmp 1b\n" if X86 else "1: b 1b\n", "never ends"),
        ):
            self.refused(self.probe(text), "--probe: p.s", words)
        self.assertEqual(os.listdir(), ["p.s"])

    def test_a_missing_assembler_is_named(self) -> None:
        self.refused(self.probe("nop\n", env={"PATH": str(self.scratch)}), "binutils")

    def test_a_signal_ends_the_child_too(self) -> None:
        Path("p.s").write_text("1: jmp 1b\n" if X86 else "1: b 1b\n")
        for number in (signal.SIGTERM, signal.SIGKILL):
            process = self.start(None, "--probe", "p.s")
            process.send_signal(number)
            # The pipes close only once every process that has them is gone.
            self.assertEqual(self.finish(process).status, -number)


if __name__ == "__main__":
    main()
