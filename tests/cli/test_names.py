#!/usr/bin/python3
"""Events as perf spells them, and the PMUs that `identify` only names."""

import json
from pathlib import Path

from harness import HEALTHY, NO_PMU, Case, data, long_lines, main, validator

HYBRID = "include alder-lake\n"
ARM = "include neoverse-n1\n"
DEVICES = "/sys/bus/event_source/devices"
GENERIC_FAULT = HEALTHY + "fault add-each cpus=2 when=generic amount=1\n"


class Spellings(Case):
    def resolves(self, machine: str, wanted: dict[str, str]) -> None:
        for name, config in wanted.items():
            with self.subTest(name):
                run = self.on(machine, "discover", "--cpus", "0", "--format", "json", name)
                self.assertEqual(run.err, "")
                self.assertEqual([e["config"] for e in run.json["pmus"][0]["events"]], [config])

    def test_what_sysfs_lists_is_raw(self) -> None:
        self.resolves(HEALTHY, {"cycles": "0x3c", "Branches": "0xc4", "cpu/branches/": "0xc4"})
        self.resolves(HEALTHY, {"instructions-branches": "0xc0-0xc4"})
        self.resolves(ARM, {"cycles": "0x11", "cpu-cycles": "0x11", "instructions": "0x08"})

    def test_the_rest_is_generic(self) -> None:
        aliases = ("L1-dcache-load-misses", "l1d-miss", "L1-data-misses-read", "cpu/l1-d-miss/u")
        self.resolves(HEALTHY, dict.fromkeys(aliases, "generic:L1-dcache-load-misses"))
        self.resolves(HEALTHY, {"d-tlb": "generic:dTLB-loads", "L2-write": "generic:LLC-stores"})
        self.resolves(ARM, {"branch-misses": "generic:branch-misses", "branches": "generic:branches"})

    def test_a_list_keeps_its_names(self) -> None:
        events = [{"EventName": name, "EventCode": "0xc4"} for name in ("cycles", "odd:k")]
        Path("list.json").write_text(json.dumps(events))
        run = self.on(HEALTHY, "discover", "--list=list.json", "--format=json", "cycles", "odd:k")
        self.assertEqual([e["config"] for e in run.json["pmus"][0]["events"]], ["0xc4", "0xc4"])

    def test_user_mode_is_what_is_counted_anyway(self) -> None:
        forms = ("instructions:u", "cpu/event=0xc0/u", "rc0:u", "0xc0:u")
        self.resolves(HEALTHY, dict.fromkeys(forms, "0xc0"))
        for form in forms:
            run = self.on(HEALTHY, "--event", f"instructions={form}", "--format=json")
            self.assertEqual(self.ended(run, 0).json["cpus"][0]["events"]["instructions"], "0xc0")

    def test_each_mistake_is_named(self) -> None:
        for name, words in (
            ("cycles:k", "the modifier 'k'"),
            ("r1c4:upp", "the modifier 'p'"),
            ("cpu/event=0xc0/uk", "the modifier 'k'"),
            ("instructions-LLC-loads", "half of a difference"),
            ("0xc0-generic:cycles", "half of a difference"),
            ("L1-dcache-load-mises:u", "did you mean 'L1-dcache-load-misses'?"),
            ("cpu/brnches/", "did you mean 'branches'?"),
            ("cpu_atom/cycles/", "expected PMU/EVENT/"),
            ("LLC-load-store", "unknown event"),
            ("LLC-", "unknown event"),
            (":u", "unknown event"),
        ):
            with self.subTest(name):
                self.refused(self.on(HEALTHY, "discover", name), words)
                self.refused(self.on(HEALTHY, "--event", f"ticks={name}"), words)
        self.refused(self.on(NO_PMU, "discover", "cycles:k"), "the modifier 'k'")

    def test_a_pmu_in_the_event_limits_the_role_to_it(self) -> None:
        report = self.save(HYBRID, "r.json", "--cpus=0,19", "--event=ticks=cpu_atom/branches/u")
        self.assertEqual([cpu["events"]["ticks"] for cpu in report["cpus"]], ["0x11c4", "0xc4"])


class Generic(Case):
    def test_it_passes_the_full_level(self) -> None:
        for machine, cpus in ((HEALTHY, "0,1"), (ARM, "0,1"), (HYBRID, "0,19")):
            with self.subTest(machine):
                options = ("--level=full", "--cpus", cpus, "--event=branches=generic:branches")
                self.ended(self.on(machine, *options), 0)

    def test_it_survives_a_report_and_its_commands(self) -> None:
        self.save(GENERIC_FAULT, "r.json", "--level=quick", "--event=branches=generic:branches")
        self.assertRegex(self.host("show", "r.json").out, "Again: .*branches=generic:branches")
        program = self.ended(self.host("reproduce", "r.json"), 0).out
        self.assertRegex(program, r"\.type = PERF_TYPE_HARDWARE,\s+\.config = 0x4,")

    def test_it_survives_a_drafted_table(self) -> None:
        self.ended(self.on(ARM, "discover", "instructions", "branches", "-o", "draft.json"), 0)
        draft = json.loads(Path("draft.json").read_text())
        if validator():
            from jsonschema import validate

            validate(draft, data("table.schema.json"))
        # With it, the built-in event would stay.
        del draft["origin"]
        run = self.on(ARM, "--tables", self.write("own.json", draft), "--format=json")
        self.ended(run, 0)
        self.assertEqual(run.json["cpus"][0]["events"]["branches"], "generic:branches")


class OtherPmus(Case):
    def with_pmus(self, *names: str) -> str:
        return HEALTHY + "".join(f"file {DEVICES}/{name}/type 99\n" for name in names)

    def test_instances_are_folded(self) -> None:
        boxes = [f"uncore_cha_{number}" for number in (*range(56), 60)]
        machine = self.with_pmus("power", "kprobe", "ibs_op", "ibs_fetch", "arm_spe_0", *boxes)
        run = self.ended(self.on(machine, "identify"), 0)
        self.assertEqual(
            run.words.partition("Other PMUs ")[2],
            "used by a check arm_spe_0, ibs_op (precise-sampling) "
            "not checked ibs_fetch, power, uncore_0, uncore_cha_0 to 55, uncore_cha_60",
        )
        self.assertEqual(long_lines(run.out), [])
        others = self.on(machine, "identify", "--format=json").json["other_pmus"]
        self.assertEqual([pmu["name"] for pmu in others[5:]], boxes)
        self.assertEqual([pmu["used_by"] for pmu in others[1:3]], [None, "precise-sampling"])

    def test_the_cores_own_are_left_out(self) -> None:
        others = self.on(HYBRID, "identify", "--format=json").json["other_pmus"]
        self.assertEqual(others, [{"name": "uncore_0", "used_by": None}])

    def test_names_stay_text(self) -> None:
        self.assertIn(r"a\x1bb", self.on(self.with_pmus("a\x1bb"), "identify").out)


if __name__ == "__main__":
    main()
