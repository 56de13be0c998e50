#!/usr/bin/python3
"""`discover` on the model: whole lists, names, and whether like CPUs agree."""

import json
from pathlib import Path

from harness import DENIED, FAULTY, HEALTHY, NO_PMU, SOURCE, Case, Json, Run, long_lines, main

LISTS = SOURCE / "tests/lists"
HYBRID = "include alder-lake\n"
ARM = "include neoverse-n1\n"
SCREEN_LINES = 24

# 400 events: exact ones of several meanings, ones that vary, and ones that no probe moves.
MANY = (
    HEALTHY
    + """event 0-3 0x5000-0x501f return=1 name=returns
event 0-3 0x5020-0x503f load=1 vector-load=1 wide-load=1 interrupt=1 name=loads
event 0-3 0x5040-0x505f double-lane=1 name=flops
event 0-3 0x5100-0x51c7 varies=20000 jitter=50 name=cache
event 0-3 0x5200-0x5267 locked=1 name=locks
"""
)


def by_name(run: Run, kind: int = 0) -> dict[str, Json]:
    return {event["name"]: event for event in run.json["pmus"][kind]["events"]}


def counted(event: Json) -> dict[str, int]:
    return {feature: weight for feature, weight in event["weights"].items() if weight}


def differing(run: Run) -> list[tuple[str, list[int]]]:
    return [(found["config"], found["cpus"]) for found in run.json["differences"]]


class Discover(Case):
    def audit(self, machine: str, status: int, *arguments: str) -> Run:
        return self.ended(self.on(machine, "discover", "--format", "json", *arguments), status)


class Results(Discover):
    def test_each_kind_of_event_gets_its_result(self) -> None:
        machine = MANY + "event 0-3 0x6000 return=40 name=big\n"
        machine += "fault refuse event=0x5001 errno=EINVAL\nfault never-runs event=0x5002\n"
        events = by_name(self.audit(machine, 0, "--all", "--cpus", "0-1"))
        wanted = {"returns_5000": "exact", "returns_5001": "refused", "returns_5002": "unread"}
        wanted |= {"cache_5100": "varies", "locks_5200": "unmoved", "big": "repeatable"}
        self.assertEqual({name: events[name]["result"] for name in wanted}, wanted)
        self.assertEqual(counted(events["returns_5000"]), {"return": 1})
        self.assertEqual(events["returns_5000"]["steadiness"], "steady")
        self.assertEqual(events["loads_5020"]["steadiness"], "inflated")
        self.assertEqual(counted(events["flops_5040"])["fused-double-256"], 8)
        self.assertIn("EINVAL", events["returns_5001"]["meaning"])

    def test_the_text_fits_a_screen_and_verbose_has_everything(self) -> None:
        run = self.ended(self.on(MANY, "discover", "--all"), 0)
        self.assertLessEqual(len(run.out.splitlines()), SCREEN_LINES)
        self.assertEqual(long_lines(run.out), [])
        self.assertRegex(run.out, r"\n  unmoved +104  no probe moves them")
        self.assertIn("flops_5040, flops_5041", run.out)
        run = self.ended(self.on(MANY, "discover", "--all", "--verbose", "--cpus", "0"), 0)
        self.assertEqual(run.out.count("cache_51"), 200)
        self.assertIn("CPU 0 had no like CPU", run.words)

    def test_a_hybrid_with_every_healthy_result_fits_a_screen(self) -> None:
        machine = HYBRID + MANY.removeprefix(HEALTHY).replace("0-3", "0-19")
        machine += "event 0-19 0x6000 return=40 name=big\nfault refuse event=0x5001 errno=EINVAL\n"
        options = ("--all", "--list", str(LISTS / "hybrid"), "--cpus", "0-1,18-19")
        run = self.ended(self.on(machine, "discover", *options), 0)
        self.assertLessEqual(len(run.out.splitlines()), SCREEN_LINES)
        self.assertEqual(long_lines(run.out), [])

    def test_a_pass_without_exact_events_says_that_nothing_was_compared(self) -> None:
        run = self.ended(self.on(MANY, "discover", "cache_5100", "locks_5200"), 0)
        self.assertIn("No event is exact, so the CPUs could not be compared.", run.words)

    def test_heavy_interrupts_leave_an_exact_event_exact(self) -> None:
        run = self.audit(MANY + "on 1 interrupt-gap=15000\n", 0, "instructions", "loads_5020")
        self.assertEqual([event["result"] for event in by_name(run).values()], ["exact"] * 2)

    def test_a_machine_that_cannot_count_is_unmeasured(self) -> None:
        lists = ["--list", str(LISTS / "hybrid")]
        choices: list[list[str]] = [["--all"], lists, [], ["cpu-cycles"]]
        for machine, cause in ((NO_PMU, "no-pmu"), (DENIED, "denied")):
            for options in choices:
                run = self.audit(machine, 3, *options)
                self.assertEqual((run.json["pmus"], run.causes("blocked")), ([], {cause}))

    def test_an_event_that_one_cpu_refuses_is_unmeasured_there(self) -> None:
        machine = MANY + "fault refuse cpus=1 event=0x5000 errno=EINVAL\n"
        run = self.ended(self.on(machine, "discover", "0x5000", "0x5001"), 3)
        self.assertIn("0x5000 was not measured on CPU 1", run.words)


class LikeCpus(Discover):
    def test_one_event_among_400_is_found_and_named(self) -> None:
        machine = MANY + "event 2 0x5011 return=1 call=1\n"
        self.assertEqual(differing(self.audit(machine, 1, "--all", "-j", "4")), [("0x5011", [2])])
        run = self.ended(self.on(machine, "discover", "--all"), 1)
        self.assertIn("returns_5011 (0x5011) differs on CPU 2", run.words)
        self.assertEqual(long_lines(run.out), [])
        again = run.out.split("Again: pmucheck ")[1].splitlines()[0]
        self.ended(self.on(machine, *again.split()), 1)

    def test_each_kind_of_fault_names_its_cpu(self) -> None:
        for config, fault in (
            ("0x5000", "zero"),
            ("0x5000", "add-each amount=1"),
            ("0x5000", "add amount=1 every=50"),
            ("0x5000", "add amount=1 every=100"),
            ("0x5000", "add amount=1 when=interrupt"),
            ("0x5020", "weight class=load amount=2"),
            ("0x5020", "scale amount=990000"),
            ("0x5020", "add amount=100000 rate=0.3"),
            ("0x5020", "add amount=2^31 rate=0.02"),
            ("0x5040", "scale amount=500000"),
            ("0xc0", "add amount=100000 every=50"),
        ):
            with self.subTest(fault, config=config):
                machine = MANY + f"fault {fault} cpus=1 event={config}\n"
                run = self.audit(machine, 1, "0xc0", "0x5000", "0x5020", "0x5040")
                self.assertEqual(differing(run), [(config, [1])])

    def test_a_fault_that_does_not_last_is_no_fault(self) -> None:
        run = self.audit(MANY + "fault add cpus=1 event=0x5000 amount=999 nth=40\n", 0, "0x5000")
        self.assertEqual(run.json["pmus"][0]["events"][0]["result"], "varies")

    def test_of_two_cpus_both_are_named_unless_the_tables_decide(self) -> None:
        machine = MANY + "fault weight cpus=0 class=jump amount=2\n"
        run = self.audit(machine, 1, "--cpus", "0-1", "0x1c4", "0x5000")
        self.assertEqual(differing(run), [("0x1c4", [0]), ("0x5000", [0, 1])])

    def test_the_tables_outvote_a_broken_majority(self) -> None:
        for fault in ("zero", "weight class=jump amount=1", "add amount=1 every=20"):
            with self.subTest(fault):
                run = self.audit(HEALTHY + f"fault {fault} cpus=1-3 event=0x1c4\n", 1, "0x1c4")
                self.assertEqual(differing(run), [("0x1c4", [1, 2, 3])])

    def test_an_unknown_event_that_only_one_cpu_counts_is_named_but_no_fault(self) -> None:
        run = self.ended(self.on(MANY + "event 1 0x5200 return=1\n", "discover", "--all"), 0)
        self.assertRegex(run.out, r"\n  uneven +1  locks_5200\n")
        self.assertIn("1 event is uneven on CPUs 0,2-3, which need not be a fault.", run.words)

    def test_unlike_cpus_are_not_compared(self) -> None:
        run = self.audit(HYBRID, 0, "0x11c4", "0x7ec4")
        results = [[event["result"] for event in kind["events"]] for kind in run.json["pmus"]]
        self.assertEqual([kind.count("exact") >= 1 for kind in results], [True, True])

    def test_cache_hits_that_vary_on_one_cpu_are_no_fault(self) -> None:
        machine = HEALTHY + "event 0-3 0x5000 load=1\nevent 3 0x5000 load=1 varies=200000\n"
        (event,) = self.audit(machine, 0, "0x5000").json["pmus"][0]["events"]
        self.assertEqual(event["result"], "uneven")
        groups = [(group["cpus"], group["result"]) for group in event["by_cpu"]]
        self.assertEqual(groups, [([0, 1, 2], "exact"), ([3], "varies")])

    def test_an_event_that_counts_a_busy_sibling_is_no_fault(self) -> None:
        machine = HEALTHY + "event 0-3 0x5000 return=1\nevent 3 0x5000 return=1 jitter=9000\n"
        any_thread = "file /sys/bus/event_source/devices/cpu/format/any config:21\n"
        (event,) = self.audit(machine + any_thread, 0, "0x205000").json["pmus"][0]["events"]
        self.assertEqual(event["result"], "uneven")
        self.assertEqual(differing(self.audit(machine + any_thread, 1, "0x5000")), [("0x5000", [3])])

    def test_an_event_that_varies_less_on_other_cpus_is_no_fault(self) -> None:
        """On CPU 0, only a window far longer than the usual ones shows it."""
        machine = HEALTHY + "event 0 0x5000 return=1 varies=12\nevent 1 0x5000 return=1 varies=600\n"
        run = self.audit(machine, 0, "0x5000", "--cpus", "0-1")
        self.assertEqual(run.json["pmus"][0]["events"][0]["result"], "varies")

    def test_a_dead_pmu_is_a_fault_even_without_like_cpus(self) -> None:
        run = self.audit(HEALTHY + "fault zero\n", 1, "--cpus", "0")
        self.assertEqual(run.causes("fault"), {"dead-counter"})

    def test_a_wrong_table_is_no_fault_here(self) -> None:
        self.audit(HEALTHY + "fault add-each event=0x1c4 amount=1\n", 0, "0x1c4")


class Lists(Discover):
    def test_each_pmu_of_a_hybrid_gets_its_own_events(self) -> None:
        run = self.audit(HYBRID, 0, "--list", str(LISTS / "hybrid"), "--cpus", "0-1,18-19")
        big, small = by_name(run, 0), by_name(run, 1)
        self.assertEqual(list(small), ["INST_RETIRED.ANY", "BR_INST_RETIRED.COND"])
        for events, config in ((big, "0x11c4"), (small, "0x7ec4")):
            event = events["BR_INST_RETIRED.COND"]
            self.assertEqual((event["config"], event["result"]), (config, "exact"))
        self.assertEqual(big["EXAMPLE.STALLS"]["config"], "0xa8402c2")
        skipped = big["EXAMPLE.BOTH_THREADS"]
        self.assertEqual(skipped["result"], "skipped")
        self.assertEqual(skipped["meaning"], "the PMU has no term 'any'")
        left_out = {"metrics": 1, "metric_groups": 2, "uncore": 1, "other": 1}
        self.assertEqual(run.json["left_out"], left_out)

    def test_an_extra_register_goes_into_config1(self) -> None:
        format_file = "/sys/bus/event_source/devices/cpu/format/offcore_rsp"
        machine = HEALTHY + f"file {format_file} config1:0-63\n"
        run = self.audit(machine, 0, "--list", str(LISTS / "perfmon"))
        self.assertEqual(by_name(run)["EXAMPLE.OFFCORE"]["config1"], "0x3f803c0001")

    def test_arm_references_are_resolved(self) -> None:
        run = self.audit(ARM, 0, "--list", str(LISTS / "arm64/example/core"), "--cpus", "0")
        self.assertEqual(run.json["pmus"][0]["best"]["branches"], "0x21")

    def test_bad_lists_get_one_line(self) -> None:
        Path("alone.json").write_text('[{"ArchStdEvent": "INST_RETIRED"}]')
        Path("cut.json").write_text('[{"EventName": "A",')
        Path("comma.json").write_text('[{"EventName": "A", "EventCode": "0xc0"},]')
        for path, words in (
            ("comma.json", "JSON allows no comma before a closing bracket"),
            ("alone.json", "ArchStdEvent 'INST_RETIRED' is not defined"),
            ("cut.json", "cut.json: truncated"),
            ("absent", "absent: No such file"),
            (str(LISTS / "arm64/example/core"), "is for aarch64, and this machine is x86_64"),
        ):
            self.refused(self.on(HEALTHY, "discover", "--list", path), words)

    def test_a_list_of_another_vendor_is_refused(self) -> None:
        event = {"EventName": "A", "EventCode": "0xc0", "SampleAfterValue": "2000003"}
        Path("intel.json").write_text(json.dumps([event]))
        run = self.on("include zen2", "discover", "--list", "intel.json")
        self.refused(run, "the list is for GenuineIntel, and this CPU is AuthenticAMD")

    def test_names_stay_text(self) -> None:
        Path("list.json").write_text(json.dumps([{"EventName": "\x1b[2J\n", "EventCode": "0xc0"}]))
        run = self.ended(self.on(HEALTHY, "discover", "--list", "list.json"), 0)
        self.assertIn(r"\x1b[2J\x0a", run.out)


class Names(Discover):
    def test_operands_from_the_kernel_the_tables_and_a_list(self) -> None:
        names = {"branch-instructions": "0xc4", "br_inst_retired.conditional": "0x1c4"}
        names |= {"Example.Stalls": "0xa8402c2", "event=0xc4,umask=0x20": "0x20c4"}
        names |= {"instructions-branch-instructions": "0xc0-0xc4"}
        run = self.audit(HEALTHY, 0, "--list", str(LISTS / "hybrid"), *names)
        self.assertEqual({event["config"] for event in by_name(run).values()}, {*names.values()})

    def test_perfs_syntax_chooses_a_pmu(self) -> None:
        operands = ("cpu_atom/umask=0x7e,event=0xc4/", "cpu_core/instructions/")
        run = self.audit(HYBRID, 0, "--cpus", "0,19", *operands)
        configs = [[event["config"] for event in kind["events"]] for kind in run.json["pmus"]]
        self.assertEqual(configs, [["0xc0"], ["0x7ec4"]])

    def test_an_operand_that_no_pmu_can_count_is_refused(self) -> None:
        for operand, words in (
            ("event=zz", "the term 'event' needs a number"),
            ("event=0xc4,mask=1", "the PMU has no term 'mask'"),
            ("event=0x1c4", "the value of 'event' is too wide"),
            ("cpu_atom/event=0xc4/", "expected PMU/EVENT/"),
            ("cpu/event=0xc4/k", "the modifier 'k'"),
        ):
            self.refused(self.on(HEALTHY, "discover", "0xc0", operand), words)

    def test_a_miss_suggests_the_nearest_name(self) -> None:
        for arguments in (["discover"], ["--event"]):
            word = "ticks=" * (arguments == ["--event"]) + "BR_INST_RETIRED.CONDITONAL"
            run = self.on(HEALTHY, *arguments, word)
            self.refused(run, "did you mean 'BR_INST_RETIRED.CONDITIONAL'?")

    def test_a_report_records_the_encoding_of_each_pmu(self) -> None:
        options = ("--cpus", "0,19", "--list", str(LISTS / "hybrid"))
        report = self.save(HYBRID, "r.json", *options, "--event", "ticks=br_inst_retired.cond")
        self.assertEqual([cpu["events"]["ticks"] for cpu in report["cpus"]], ["0x11c4", "0x7ec4"])
        self.assertIn("cpu_atom/ticks=0x7ec4", json.dumps(report))
        self.ended(self.show(report), 0)

    def test_a_name_that_no_role_can_take_is_refused(self) -> None:
        options = ("--list", str(LISTS / "hybrid"), "--event")
        run = self.on(HYBRID, *options, "cpu_core/ticks=EXAMPLE.BOTH_THREADS")
        self.refused(run, "no term 'any'")
        self.refused(self.on(HYBRID, *options, "ticks=EXAMPLE.STALLS"), "on cpu_atom", "unknown event")


class Drafts(Discover):
    def test_a_draft_on_standard_output_stands_alone(self) -> None:
        for output in ("-", "/dev/stdout"):
            run = self.ended(self.on(HEALTHY, "discover", "0xc0", "-o", output), 0)
            self.assertEqual(run.json["format"], "pmucheck-table")

    def test_a_draft_keeps_the_built_in_events_that_were_not_tried_or_that_differ(self) -> None:
        for events, status in (("0xc0", 0), ("--all", 0), ("", 1)):
            with self.subTest(events):
                self.ended(self.on(FAULTY, "discover", *events.split(), "-o", "draft.json"), status)
                sweep = ("--tables", "draft.json", "--format=json")
                self.assertEqual(self.on(FAULTY, *sweep).faults(), {("overcount", 2)})
                self.ended(self.on(HEALTHY, "preflight", *sweep), 0)

    def test_a_draft_changes_no_verdict_on_a_known_core(self) -> None:
        names = "skylake alder-lake sapphire-rapids piledriver zen2 neoverse-n1 m1 m2".split()
        for machine in (f"include {name}\n" for name in names):
            with self.subTest(machine):
                self.ended(self.on(machine, "discover", "-o", "draft.json"), 0)
                self.ended(self.on(machine, "--tables", "draft.json"), 0)
                late = machine + "on 1 skid=30000\n"
                fit = self.ended(self.on(late, "preflight", "-q"), 0).out
                self.assertRegex(fit, r"^0,2")
                self.assertEqual(self.on(late, "preflight", "-q", "--tables=draft.json").out, fit)

    def test_saved_readings_are_judged_again_by_show_alone(self) -> None:
        machine = HEALTHY + "fault weight cpus=2 event=0x1c4 class=return amount=1"
        live = self.ended(self.on(machine, "discover", "--save", "s.json"), 1)
        self.assertEqual(self.ended(self.host("show", "s.json"), 1).out, live.out)
        for arguments in (["show", "--cpus=0"], ["compare"], ["check", "--baseline"]):
            self.refused(self.host(*arguments, "s.json"), "`discover`")

    def test_no_output_replaces_a_list_or_another_output(self) -> None:
        Path("list").mkdir()
        Path("list/a.json").write_text('[{"EventName": "A", "EventCode": "0xc0"}]')
        for option in ("--save", "-o"):
            self.refused(self.on(HEALTHY, "discover", "--list=list", option, "list/a.json"), "input")
        self.refused(self.on(HEALTHY, "discover", "--save=./x.json", "-o", "x.json"), "output")
        self.refused(self.on(HEALTHY, "-o", "./x.json", "-o", "x.json"), "twice")

    def test_a_draft_never_turns_a_fault_into_a_pass(self) -> None:
        for fault in ("zero", "scale amount=900000", "weight class=system-call amount=1 cpus=1"):
            with self.subTest(fault):
                machine = HEALTHY + f"fault {fault} event=0x1c4\n"
                self.on(machine, "discover", "--cpus", "1", "-o", "draft.json")
                self.ended(self.on(machine, "preflight", "--cpus=1", "--tables=draft.json"), 1)
                without = self.on(machine, "--cpus=1").status
                self.ended(self.on(machine, "--cpus=1", "--tables=draft.json"), without)
                self.ended(self.on(HEALTHY, "preflight", "--tables=draft.json"), 0)

    def test_the_tables_event_is_preferred_to_another_that_fits(self) -> None:
        classes = self.on(HEALTHY, "discover", "0xc0", "--format=json").json["pmus"][0]["events"][0]
        weights = " ".join(f"{name}={weight}" for name, weight in classes["weights"].items())
        machine = HEALTHY + f"event 0-3 0x11 {weights}\n"
        for events, best in ((["0x11"], "0x11"), (["0x11", "0xc0"], "0xc0")):
            (pmu,) = self.on(machine, "discover", *events, "--format=json").json["pmus"]
            self.assertEqual(pmu["best"]["instructions"], best)

    def test_a_draft_offers_the_further_roles_and_passes(self) -> None:
        machine = """include unlisted-intel
event 0-3 0x5001 call=1 indirect-call=1 name=a
event 0-3 0x5002 return=1 name=b
event 0-3 0x5003 load=1 vector-load=1 wide-load=1 interrupt=1 name=c
event 0-3 0x5004 store=1 vector-store=1 wide-store=2 name=d
event 0-3 0x5005 single-lane=1 name=e
event 0-3 0x5006 double-lane=1 name=f
event 0-3 0x5007 double=1 name=g
"""
        self.ended(self.on(machine, "discover", "--all", "-o", "draft.json"), 0)
        events = json.loads(Path("draft.json").read_text())["events"].values()
        drafted = [(e["role"], e["name"]) for e in events if len(e["name"]) == 1]
        roles = ["calls", "returns", "loads", "stores", "flops", "flops"]
        self.assertEqual(drafted, list(zip(roles, "abcdef")))
        options = ("--tables", "draft.json", "--only", "count,events", "--strict")
        (cpu,) = self.ended(self.on(machine, *options, "--cpus=0", "--format=json"), 0).json["cpus"]
        self.assertEqual(cpu["coverage"]["flops.double"], {"events": "exact"})


if __name__ == "__main__":
    main()
