"""`compare` and `soak`."""

import select
import signal
from pathlib import Path

from harness import (
    FAULTY,
    FORMATS,
    HEALTHY,
    MACHINES,
    NO_PMU,
    SOAKING,
    STATUS,
    Case,
    Run,
    long_lines,
    main,
    pause,
    zen,
    without_header,
)


class Compare(Case):
    def test_the_odd_machines_are_named_with_what_sets_them_apart(self) -> None:
        for seed in "123":
            self.save(HEALTHY + f"set seed={seed}", f"{seed}.json")
        self.save(HEALTHY + "on 0-3 microcode=0xbad", "4.json", "--label", "node4")
        self.save(FAULTY, "5.json")
        files = [f"{number}.json" for number in "54123"]
        groups = self.ended(self.host("compare", *files, "--format", "json"), 1).json["groups"]
        self.assertEqual(groups[0]["machines"], ["1.json", "2.json", "3.json"])
        odd = {g["machines"][0]: {d["trait"] for d in g["differences"]} for g in groups[1:]}
        self.assertEqual(odd.keys(), {"node4", "5.json"})
        self.assertEqual(odd["node4"], {"microcode"})
        self.assertIn("fault overcount", odd["5.json"])
        text = self.ended(self.host("compare", *files), 1)
        self.assertRegex(text.words, "node4.*0xbad.*5.json.*overcount")
        self.assertEqual(long_lines(text.out), [])

    def test_reports_that_share_a_label_are_told_apart_by_their_files(self) -> None:
        self.save(HEALTHY, "a.json", "--label", "node7")
        self.save(FAULTY, "b.json", "--label", "node7")
        self.save(HEALTHY, "c.json", "--label", "node8")
        files = ("a.json", "b.json", "c.json")
        groups = self.host("compare", *files).words
        self.assertRegex(groups, r"node7 \(a.json\), node8 [^(].*FAIL: node7 \(b.json\)")
        changes = self.host("compare", "--baseline", "c.json", *files).words
        self.assertIn("node7 (b.json): WORSE", changes)

    def test_the_worst_verdict_is_the_status_even_if_all_are_alike(self) -> None:
        for verdict, machine in MACHINES.items():
            self.save(machine, verdict)
            self.ended(self.host("compare", verdict, verdict, verdict), STATUS[verdict])
        self.ended(self.host("compare", "pass", "unmeasured", "pass"), 3)
        self.ended(self.host("compare", "unmeasured", "fail", "pass"), 1)

    def test_a_stored_verdict_is_not_trusted(self) -> None:
        lie = self.save(FAULTY, "r.json") | {"verdict": "pass", "findings": []}
        self.ended(self.host("compare", self.write("lie.json", lie)), 1)

    def test_a_bad_file_neither_hides_the_rest_nor_passes(self) -> None:
        self.save(HEALTHY, "good.json")
        Path("bad.json").write_text("{")
        run = self.ended(self.host("compare", "bad.json", "good.json"), 2)
        self.assertIn("good.json", run.out)
        self.assertRegex(run.err, r"bad\.json.*truncated")
        self.refused(self.host("compare", "--baseline", "bad.json", "good.json"), "bad.json")

    def test_against_a_baseline_only_getting_worse_fails(self) -> None:
        unfit = "include neoverse-n1\nset paranoid=2\n"
        for before, after, status, word in [
            (unfit, unfit + "on 0-3 skid=30000", 1, "new obstacle for rr"),
            (unfit, unfit, 0, "unchanged"),
            (unfit, unfit + "pmu armv8_pmuv3_0 interrupt=0", 1, "overflow"),
            (unfit, unfit + "fault zero event=0x21", 1, "branches"),
            (unfit, unfit + "pmu armv8_pmuv3_0 counters=3", 1, "counters"),
            (HEALTHY, HEALTHY, 0, "unchanged"),
            (HEALTHY, HEALTHY + "set kernel=6.13.1", 0, "6.13.1"),
            (HEALTHY, HEALTHY + "on 0-3 microcode=0xf4", 0, "0xf4"),
            (HEALTHY, HEALTHY + "set paranoid=0", 0, "perf_event_paranoid"),
            (HEALTHY, HEALTHY + "on 0-3 skid=70", 0, "skid"),
            (FAULTY, FAULTY, 0, "unchanged"),
            (FAULTY, HEALTHY, 0, "verdict"),
            (HEALTHY, FAULTY, 1, "overcount"),
            (HEALTHY, NO_PMU, 1, "no-pmu"),
            (HEALTHY, HEALTHY + "on 0-3 skid=5000", 1, "skid"),
            (HEALTHY, HEALTHY + "on 3 offline=1", 1, "CPU 3"),
            (FAULTY, FAULTY + "fault lost-interrupt cpus=0", 1, "lost-interrupt"),
            (FAULTY, FAULTY.replace("cpus=2", "cpus=1-2"), 1, "CPU 1"),
        ]:
            with self.subTest(before=before, after=after):
                self.save(before, "old.json")
                self.save(after, "new.json")
                command = ("compare", "--baseline", "old.json", "new.json")
                run = self.ended(self.host(*command), status)
                self.assertIn(word, run.words)
                self.assertEqual(long_lines(run.out), [])
                self.assertEqual(self.host(*command, "--format=json").json["worse"], bool(status))


class Soak(Case):
    def soak(self, machine: str, *options: str) -> Run:
        return self.on(machine, "soak", "--duration", "200ms", "--cpus", "1-2", *options)

    def test_a_clean_run_bounds_the_error_rate_and_describes_the_skid(self) -> None:
        machine = HEALTHY + "on 0-3 skid=30"
        report = self.ended(self.soak(machine, "--load", "--format", "json"), 0).json
        text = self.show(report).words
        self.assertGreaterEqual(report["soaked_ms"], 200)
        self.assertTrue(report["options"]["load"])
        for cpu in report["cpus"]:
            soak, skid = cpu["soak"], cpu["soak"]["skid"]
            self.assertEqual((soak["errors"], soak["overflow_errors"]), (0, 0))
            self.assertGreater(soak["windows"], 1000)
            # So many clean windows would happen one time in twenty at that rate.
            self.assertAlmostEqual((1 - soak["error_rate_below"]) ** soak["windows"], 0.05, 3)
            self.assertTrue(0 < skid["median"] < skid["p999"] <= skid["max"] <= 30, skid)
            self.assertEqual((skid["margin"], sum(skid["histogram"])), (100, soak["overflows"]))
            for name in ("page-fault", "signal", "traced", "stepped", "user-read"):
                drawn = soak["conditions"][name]
                self.assertAlmostEqual((1 - drawn["error_rate_below"]) ** drawn["trials"], 0.05, 2)
        least = min((cpu["soak"] for cpu in report["cpus"]), key=lambda soak: int(soak["windows"]))
        self.assertIn(f" {least['windows']} 0 < {least['error_rate_below']:.1e}", text)
        self.assertIn(f"--seed {report['options']['seed']}", text)
        self.assertRegex(self.show(report, "--verbose").words, "timer < .*, page-fault < .*ring <")

    def test_the_skid_figures_are_those_of_the_readings(self) -> None:
        report = self.soak(HEALTHY, "--format", "json").json
        wanted = {"check": "soak", "trial": "signalled"}
        (trials,) = (e for e in report["evidence"] if wanted.items() <= e.items())
        skids = {5: 400, 20: 1000, 30: 590, 70: 9, 150: 1}
        readings = [[trials["period"] + skid, times] for skid, times in skids.items()]
        trials["results"] = [{"cpus": "1-2", "readings": readings}]
        self.assertEqual(
            self.show(report, "--format", "json").json["cpus"][0]["soak"]["skid"],
            {"median": 20, "p999": 70, "max": 150, "margin": 100, "histogram": [*skids.values()]},
        )

    def test_one_error_in_thousands_is_counted_and_reaches_show_and_compare(self) -> None:
        self.ended(self.soak(HEALTHY, "-o", "clean.json"), 0)
        for fault, field, cause in [
            ("add event=0x1c4 amount=1 nth=2500", "errors", "overcount"),
            ("lost-interrupt nth=30", "overflow_errors", "lost-interrupt"),
        ]:
            with self.subTest(fault):
                machine = HEALTHY + f"fault {fault} cpus=2"
                self.ended(self.on(machine), 0)
                saved = self.ended(self.soak(machine, "-o", f"{cause}.json"), 1)
                self.assertIn("`pmucheck show`", saved.err)
                run = self.host("show", f"{cause}.json", "--format", "json")
                self.assertEqual(run.faults(), {(cause, 2)})
                self.assertEqual([cpu["soak"][field] for cpu in run.json["cpus"]], [0, 1])
                for form in FORMATS:
                    shown = self.ended(self.host("show", f"{cause}.json", "--format", form), 1)
                    live = self.soak(machine, "--format", form).out
                    self.assertEqual(without_header(shown.out), live)
                for files in (["clean.json"], ["--baseline", "clean.json"]):
                    run = self.host("compare", *files, f"{cause}.json")
                    self.assertIn(cause, self.ended(run, 1).out)

    def test_it_shows_the_time_left_and_ctrl_c_gives_the_report_so_far(self) -> None:
        soak = ("soak", "--duration", "30d", "--format", "json")
        process = self.start(HEALTHY + pause(3, SOAKING), *soak, bufsize=0)
        self.pass_pause(process)
        assert process.stderr
        self.assertTrue(select.select([process.stderr], [], [], 60)[0], "no progress is shown")
        self.assertRegex(process.stderr.readline().decode(), r"7\d\d:\d\d:\d\d left")
        process.send_signal(signal.SIGINT)
        report = self.ended(self.finish(process), 0).json
        self.assertLess(report["soaked_ms"], report["options"]["duration_ms"])
        self.assertGreater(min(cpu["soak"]["windows"] for cpu in report["cpus"]), 0)

    def test_a_clean_run_on_64_cpus_fits_in_40_lines(self) -> None:
        run = self.on(zen(64), "soak", "--duration", "20ms", "--format", "json")
        for form in ("text", "markdown"):
            shown = self.ended(self.show(run.json, "--format", form), 0)
            self.assertLessEqual(shown.out.count("\n"), 40, shown.out)

    def test_without_a_pmu_it_ends_at_once(self) -> None:
        run = self.ended(self.on(NO_PMU, "soak", "--duration", "30d", "--format", "json"), 3)
        self.assertEqual({cpu["soak"]["windows"] for cpu in run.json["cpus"]}, {0})
        self.assertLess(run.json["soaked_ms"], 1000)


if __name__ == "__main__":
    main()
