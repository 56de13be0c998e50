"""`report` saves the evidence, and `show` judges it again."""

import json
import os
import resource
import shlex
from pathlib import Path

from harness import DENIED, FAULTY, FORMATS, HEALTHY, MACHINES, NO_PMU, STATUS
from harness import Case, Json, main, ticks_table, without_header, zen

PRIVATE = """
file /proc/cmdline BOOT_IMAGE=/secret root=UUID=secret nmi_watchdog=0 ip=::::secret resume=secret
file /proc/sys/kernel/hostname secret
file /etc/hostname secret
file /etc/machine-id secret
file /proc/version Linux version 6.12 (secret@secret)
file /sys/class/dmi/id/product_name secret
file /sys/class/dmi/id/product_serial secret
file /proc/device-tree/serial-number secret
log Linux version 6.12 (secret@secret)
log Kernel command line: root=UUID=secret nmi_watchdog=0
log systemd[1]: Hostname set to <secret>.
log Performance Events: Skylake events, Intel PMU driver.
log usb 1-1: SerialNumber: secret
log EXT4-fs (sda1): mounted filesystem secret
log perf[812]: segfault at 0 in /home/secret/perf
"""
FAULTS = (
    "add-each event=0xd1 amount=1",
    "add-each event=0xd1 amount=-1 when=company",
    "zero",
    "kernel-leak amount=180",
    "lost-interrupt",
    "early-interrupt amount=3",
    "period-ignored",
    "user-add amount=2",
    "steps amount=-1",
    "scale event=breakpoint amount=500000",
    "add event=0xd1 amount=57 when=traced",
    "add event=0xd1 amount=1 when=interrupt",
    "weight event=0xd1 class=cond-not-taken amount=0",
    "never-stops",
)


def broken(cpus: int) -> str:
    """Each fault in turn, on every third CPU."""
    lists = (",".join(map(str, range(3 * n, cpus, 3 * len(FAULTS)))) for n in range(len(FAULTS)))
    return zen(cpus) + "".join(f"fault {kind} cpus={on}\n" for kind, on in zip(FAULTS, lists))


class Report(Case):
    def test_it_saves_and_exits_0_on_any_machine(self) -> None:
        machines = {"no-pmu": NO_PMU, "denied": DENIED, "overcount": FAULTY}
        for cause, machine in (machines | {"unknown-cpu": "include unlisted-intel"}).items():
            with self.subTest(cause):
                run = self.ended(self.on(machine, "report", "-o", f"{cause}.json"), 0)
                self.assertIn(cause, run.out)
                self.assertIn(f"{cause}.json", run.err)
                self.assertIn(f'"{cause}"', Path(f"{cause}.json").read_text())

    def test_it_holds_what_a_maintainer_asks_for(self) -> None:
        machine = HEALTHY + "on 0-3 microcode=0xf0\nset kernel=6.6.6 rr=5.8.0 hypervisor=KVMKVMKVM"
        report = self.save(machine + PRIVATE, "r.json", "--event", "branches=0xc4")
        held = report["machine"]
        self.assertEqual((held["kernel"], held["environment"]["hypervisor"]), ("6.6.6", "kvm"))
        self.assertEqual(held["cpus"][0]["identity"]["model"], "0x5e")
        self.assertEqual(held["cpus"][0]["microcode"], "0xf0")
        self.assertEqual([place["cpu"] for place in held["topology"]], [0, 1, 2, 3])
        self.assertEqual(held["pmus"][0]["sysfs"]["caps/pmu_name"], "skylake")
        self.assertEqual(held["settings"]["perf_event_paranoid"], "1")
        self.assertEqual(held["parameters"], ["nmi_watchdog=0"])
        self.assertIn("Performance Events: Skylake events, Intel PMU driver.", held["boot_lines"])
        self.assertEqual(report["options"]["events"], ["branches=0xc4"])
        self.assertEqual(report["rr"]["version"], "5.8.0")
        self.assertEqual(self.host("--version").out.split()[1], report["pmucheck"])

    def test_a_failed_open_is_kept_with_its_attributes(self) -> None:
        evidence = self.save(DENIED, "r.json")["evidence"]
        (result,) = next(e["results"] for e in evidence if e["event"] == "0x1c4")
        self.assertEqual((result["error"], result["attr"]["type"]), ("EACCES", 4))

    def test_ticks_are_opened_as_rr_opens_them_without_exclude_hv(self) -> None:
        report = self.on("include neoverse-n1\nfault refuse errno=EBUSY", "--format", "json").json
        excluded = {
            row["event"]: row["results"][0]["attr"]["exclude_hv"]
            for row in report["evidence"]
            if row["trial"] == "window" and "attr" in row["results"][0]
        }
        events = report["cpus"][0]["events"]
        self.assertEqual((excluded[events["ticks"]], excluded[events["instructions"]]), (False, True))

    def test_only_the_label_names_the_machine(self) -> None:
        Path("secret").mkdir()
        table = self.write(f"{Path.cwd()}/secret/mine.json", ticks_table())
        env = dict.fromkeys(("HOME", "USER", "LOGNAME", "HOSTNAME"), "secret")
        for label in ((), ("--label", "node7")):
            options = ("-o", "r.json", "--tables", table, *label)
            run = self.on(FAULTY + PRIVATE, "report", *options, env=env)
            for text in (self.ended(run, 0).out, Path("r.json").read_text()):
                self.assertNotIn("secret", text)
                self.assertEqual("node7" in text, bool(label))

    def test_only_a_clean_soak_sends_the_user_to_rr(self) -> None:
        for verdict, machine in MACHINES.items():
            words = self.on(machine, "report").words
            self.assertEqual("run `pmucheck soak" in words, verdict == "pass")
            self.assertNotIn("rr's maintainers", words)
            words = self.on(machine, "soak", "--duration=100ms", "--format=markdown").words
            self.assertEqual("rr's maintainers" in words, verdict == "pass")

    def test_the_default_name_never_overwrites(self) -> None:
        # The model's clock gives each run the same time, and so the same first choice of name.
        for label in "abc":
            self.ended(self.on(HEALTHY, "report", "--label", label), 0)
        reports = [json.loads(path.read_text()) for path in Path().iterdir()]
        self.assertEqual(len({report["time"] for report in reports}), 1)
        self.assertEqual(sorted(report["label"] for report in reports), ["a", "b", "c"])

    def test_a_full_disk_is_an_error_and_leaves_no_part_of_a_file(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.refused(self.on(HEALTHY, "report", "-o", "/dev/full"), "/dev/full", "No space")
        Path("old.json").write_text("earlier")
        for output in ((), ("-o", "new.json"), ("-o", "old.json")):
            # A build for coverage would complain of its own files, or cut them short.
            env = {"GCOV_PREFIX": str(self.scratch), "GCOV_ERROR_FILE": os.devnull}
            self.refused(self.on(HEALTHY, "report", *output, preexec_fn=limit, env=env), ".json")
            self.assertEqual(os.listdir(), ["old.json"])
            self.assertEqual(Path("old.json").read_text(), "earlier")

    def test_the_summary_of_256_cpus_has_about_40_lines(self) -> None:
        for name, machine, most in (("pass", zen(256), 40), ("fail", broken(256), 48)):
            with self.subTest(name):
                summary = self.ended(self.on(machine, "report", "-o", f"{name}.json"), 0).out
                self.assertIn(name, summary.splitlines()[0])
                self.assertLessEqual(len(summary.splitlines()), most, summary)

    def test_128_healthy_cpus_take_under_300_kb_or_4000_at_the_full_level(self) -> None:
        hybrid = """
            core 0-63 golden-cove GenuineIntel/0x06/0x97/0x40000001
            core 64-127 gracemont GenuineIntel/0x06/0x97/0x20000001
            on 0-63 smt=1
            pmu cpu_core cpus=0-63 counters=8
            pmu cpu_atom cpus=64-127 counters=6 type=10"""
        for name, machine in {"zen": zen(128), "hybrid": hybrid}.items():
            for level, limit in (("quick", 300_000), ("full", 4_000_000)):
                with self.subTest(f"{name}, {level}"):
                    path = f"{name}-{level}.json"
                    self.assertEqual(self.save(machine, path, "--level", level)["verdict"], "pass")
                    self.assertLess(Path(path).stat().st_size, limit)

    def test_a_shortened_summary_keeps_evidence_and_says_that_it_is_shortened(self) -> None:
        faults = "".join(f"fault add-each cpus=1 event={e} amount=1\n" for e in ("0xc0", "0xc4"))
        machine = FAULTY + faults + "fault lost-interrupt cpus=0\n"
        summary = self.ended(self.on(machine, "report", "-o", "r.json"), 0)
        self.assertRegex(summary.words, r"expected \d.*, got \d.*Shortened: `pmucheck show`")

    def test_among_many_faults_each_command_reproduces_just_its_own(self) -> None:
        machine = broken(3 * len(FAULTS))
        findings = self.save(machine, "r.json")["findings"]
        faults = [finding for finding in findings if finding["severity"] == "fault"]
        self.assertEqual(len({cpu for fault in faults for cpu in fault["cpus"]}), len(FAULTS))
        for fault in faults:
            with self.subTest(fault["message"]):
                run = self.on(machine, *shlex.split(fault["reproduce"])[1:], "--format", "json")
                # One defect may show in two ways to the same check on the same CPU.
                twins = [f for f in faults if f["check"] == fault["check"]]
                allowed = {(f["cause"], c) for f in twins for c in f["cpus"] if c in fault["cpus"]}
                found = self.ended(run, 1).faults()
                self.assertLessEqual({(fault["cause"], cpu) for cpu in fault["cpus"]}, found)
                self.assertLessEqual(found, allowed, fault["reproduce"])


def ticks_readings(report: Json) -> Json:
    """One result of counting ticks, which all CPUs share."""
    wanted = {"check": "count", "event": "0x1c4", "probe": "mixed"}
    result: Json = next(e for e in report["evidence"] if wanted.items() <= e.items())["results"][0]
    return result


class Show(Case):
    def test_it_repeats_the_original_in_every_format(self) -> None:
        arm = "include big-little\nfault lost-interrupt cpus=5"
        for number, machine in enumerate([*MACHINES.values(), arm]):
            self.save(machine, f"{number}.json", "--label", "node7")
            for options in [("--format", form) for form in FORMATS] + [("--verbose",)]:
                with self.subTest(machine=machine, options=options):
                    original = self.on(machine, "--label", "node7", *options)
                    shown = self.host("show", f"{number}.json", *options)
                    shown.out = without_header(shown.out)
                    self.assertEqual(shown, original)

    def test_the_first_lines_describe_the_machine(self) -> None:
        machine = """
            include skylake
            on 0-7 microcode=0xf0
            on 7 microcode=0xea
            set kernel=6.1.0-9-amd64 hypervisor=KVMKVMKVM paranoid=2 watchdog=1
            file /.dockerenv x
            file /etc/os-release PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"
            log Performance Events: Skylake events, Intel PMU driver.
            log ... version: 2"""
        report = self.save(machine, "r.json")
        facts = (
            "model 0x5e stepping 0, microcode 0xf0",
            "microcode 0xea",
            "Linux 6.1.0-9-amd64 on x86_64, Debian GNU/Linux 12 (bookworm)",
            "under kvm, in a docker container",
            "perf_event_paranoid 2, NMI watchdog on",
            "Performance Events: Skylake events, Intel PMU driver.",
        )
        for form in ("text", "markdown"):
            top = self.show(report, "--format", form).out.replace("`", "").splitlines()[:12]
            for fact in facts:
                self.assertIn(fact, " ".join(" ".join(top).split()))
        self.assertNotIn("0xea", self.show(report, "--cpus", "0").out)
        arm = self.show(self.save("include neoverse-n1", "arm.json")).words
        self.assertRegex(arm, r"part 0xd0c r\dp\d, REVIDR 0x0+ .* no hypervisor seen")

    def test_standard_input(self) -> None:
        self.assertEqual(self.show(self.save(FAULTY, "r.json")), self.host("show", "r.json"))

    def test_cpus_narrows_the_verdict_and_the_findings(self) -> None:
        report = self.save(FAULTY + "fault lost-interrupt cpus=1-2\n", "r.json")
        for form in FORMATS:
            run = self.ended(self.show(report, "--cpus", "0,3", "--format", form), 0)
            self.assertNotIn("overcount", run.out)
        run = self.ended(self.show(report, "--cpus", "0-1", "--format", "json"), 1)
        self.assertEqual([cpu["cpu"] for cpu in run.json["cpus"]], [0, 1])
        self.assertEqual((run.faults(), run.json["rr"]["cpus"]), ({("lost-interrupt", 1)}, [0]))
        self.assertEqual(self.show(run.json), self.show(report, "--cpus", "all"))
        self.refused(self.show(report, "--cpus", "3-4"), "CPU 4", "0-3")

    def test_a_cpu_that_only_differs_from_its_like_fails_when_shown_alone(self) -> None:
        machine = "include m1\nfault scale cpus=2 event=0x8c amount=1900000"
        self.ended(self.on(machine, "--cpus", "2"), 0)
        report = self.save(machine, "r.json")
        self.ended(self.show(report, "--cpus", "2"), 1)
        self.ended(self.show(report, "--cpus", "7", "--format", "markdown", "--verbose"), 0)

    def test_a_changed_reading_changes_the_result(self) -> None:
        for change, cause in ((1, "overcount"), (-1, "undercount")):
            report = self.save(HEALTHY, "r.json")
            readings = ticks_readings(report)["readings"]
            readings.append([readings[0][0] + change, 1])
            run = self.ended(self.show(report, "--format", "json"), 1)
            self.assertEqual(run.faults(), {(cause, cpu) for cpu in range(4)})

    def test_a_changed_verdict_does_not(self) -> None:
        reports = {verdict: self.save(m, f"{verdict}.json") for verdict, m in MACHINES.items()}
        for verdict, report in reports.items():
            honest = self.ended(self.show(report, "--format", "json"), STATUS[verdict])
            for other in reports.values():
                lies = {key: other[key] for key in ("verdict", "pmus", "cpus", "findings", "rr")}
                self.assertEqual(self.show(report | lies, "--format", "json"), honest)

    def test_deleted_evidence_never_passes(self) -> None:
        report = self.save(HEALTHY, "r.json", "--level", "full")
        whole = report["evidence"]
        cuts = {c: [e for e in whole if e["check"] != c] for c in {e["check"] for e in whole}}
        cuts["everything"] = []
        cuts["one probe"] = [e for e in whole if e.get("probe") != "call-return"]
        cuts["ticks"] = [e for e in whole if e["event"] != "0x1c4"]
        cuts["readings"] = [e | {"results": [{"cpus": "0-3", "readings": []}]} for e in whole]
        cuts["one CPU"] = [e | {"results": [e["results"][0] | {"cpus": "0"}]} for e in whole]
        for name, evidence in cuts.items():
            with self.subTest(name):
                self.ended(self.show(report | {"evidence": evidence}), 3)

    def test_a_corrected_weight_clears_a_false_alarm(self) -> None:
        wrong = ticks_table(weights={"cond-taken-back": 1, "cond-taken-forward": 1})
        self.save(HEALTHY, "r.json", "--tables", self.write("wrong.json", wrong))
        os.remove("wrong.json")
        self.assertIn("event-meaning", self.ended(self.host("show", "r.json"), 1).out)
        right = self.write("right.json", ticks_table())
        self.ended(self.host("show", "r.json", "--tables", right), 0)

    def test_a_corrected_slope_clears_every_check(self) -> None:
        weights = {"cond-taken-back": 2, "cond-taken-forward": 1, "cond-not-taken": 1}
        wrong = self.write("wrong.json", ticks_table(weights=weights))
        self.save(HEALTHY, "r.json", "--level", "full", "--tables", wrong)
        self.ended(self.host("show", "r.json"), 1)
        right = self.write("right.json", ticks_table())
        run = self.ended(self.host("show", "r.json", "--tables", right, "--format", "json"), 0)
        self.assertEqual(run.json["rr"]["cpus"], [0, 1, 2, 3])

    def test_it_can_require_what_the_run_did_not(self) -> None:
        report = self.save(HEALTHY + "fault zero event=0x20c4\n", "r.json")
        self.ended(self.show(report, "--require", "ticks"), 0)
        self.ended(self.show(report, "--require", "taken-branches"), 3)
        self.ended(self.show(report, "--require", "wrap"), 3)

    def test_it_judges_for_another_rr(self) -> None:
        report = self.save(zen(2), "r.json")
        for version, ready in (("5.6", False), ("5.9", True)):
            run = self.ended(self.show(report, "--rr-version", version, "--format", "json"), 0)
            self.assertEqual(run.json["rr"]["ready"], ready)


if __name__ == "__main__":
    main()
