"""precise-sampling and branch-records, on Linux's drivers for PEBS, IBS, SPE, LBR and BRBE."""

from typing import ClassVar

from guest import Machine, Run, machine_with, main

PRECISE, RECORDS = "precise-sampling", "branch-records"
CHECK = f"json --only {PRECISE},{RECORDS}"
PASSES, WRONG, ABSENT = "within-bounds", "wrong", "unavailable"
WORK = "sh -c 'i=0; while [ $i -lt 300 ]; do i=$((i + 1)); done'"


def recorded(advice: str, mark: str) -> str:
    """Runs a command that scenarios/sampling.txt has `pmucheck perf` advise."""
    dump = "perf report -D -i /tmp/data"
    return f"{advice} -B -N -o /tmp/data -- {WORK} && {dump} | grep -m 1 -E '{mark}'"


def results(run: Run, check: str) -> list[str]:
    row = "precise" if check == PRECISE else "records"
    return [coverage[row][check] for coverage in run.by_cpu("coverage").values()]


COMMANDS = {
    "check": CHECK,
    "user": f"setting event_paranoid 2; su user -c 'pmucheck --only {PRECISE} --format json'",
}
# It comes last, since the limit stays.
THROTTLED = {"check-throttled": f"setting event_max_sample_rate 500; {CHECK}"}
EXACT_SAMPLE = r"PERF_RECORD_SAMPLE\(IP, 0x4002\)"
BRANCHES = recorded("perf record -j any,u -e cycles:u", "branch stack: nr:[1-9]")


class Sampled(Machine):
    quick: ClassVar[tuple[str, ...]] = ()
    # The result on each CPU.
    precise: ClassVar[list[str]]
    records: ClassVar[list[str]]

    def test_each_cpu_has_its_own_result(self) -> None:
        for name, run in self.runs.items():
            if name.startswith("check"):
                self.assertEqual(results(run, PRECISE), self.precise, run)
                self.assertEqual(results(run, RECORDS), self.records, run)

    def test_each_fault_has_its_cause(self) -> None:
        run = self.runs["check"]
        causes = {"imprecise-samples": self.precise, "branch-record-error": self.records}
        for cause, expected in causes.items():
            wrong = [cpu for cpu, result in enumerate(expected) if result == WRONG]
            self.assertEqual(run.cpus_with(cause=cause), wrong, run)
        self.assertLessEqual(run.causes("fault"), causes.keys(), run)

    def test_only_ibs_without_a_filter_needs_permission(self) -> None:
        run = self.runs["user"]
        if self.machine.startswith("zen") and self.kernel != "new":
            self.assertIn("permission-needed", run.causes("note"), run)
            self.assertEqual(set(results(run, PRECISE)), {ABSENT}, run)
        else:
            self.assertEqual(results(run, PRECISE), self.precise, run)

    def test_the_advised_commands_record(self) -> None:
        for name, run in self.runs.items():
            if name.startswith("perf"):
                self.assertEqual(run.status, 0, run)


class AdaptivePebsAndArchitecturalLbr(Sampled):
    machine, kernels, quick = "sapphire-rapids", ("6.12",), ("6.12",)
    options = machine_with(3, "1-1 slip 1", "1-1 garble 20", "2-2 drop 20")
    commands = COMMANDS | THROTTLED
    precise, records = [PASSES, WRONG, PASSES], [PASSES, WRONG, WRONG]


class OlderPebsAndLbr(Sampled):
    machine, kernels = "skylake", ("6.1",)
    options = machine_with(
        3, "include skylake-pebs", "0-63 lbr 32", "1-1 slip 1", "2-2 drop 20", perf=True
    )
    commands = COMMANDS | {
        "perf-precise": recorded("perf record -e cycles:upp", EXACT_SAMPLE),
        "perf-records": BRANCHES,
    }
    precise, records = [PASSES, WRONG, PASSES], [PASSES, PASSES, WRONG]


class IbsOfWholeCpus(Sampled):
    machine, kernels = "zen3", ("6.1",)
    options = machine_with(1, perf=True)
    commands = COMMANDS | {"perf": recorded("perf record -a -e ibs_op//", EXACT_SAMPLE)}
    precise, records = [PASSES], [ABSENT]


class IbsAndLbrV2(Sampled):
    machine, kernels = "zen4", ("6.12",)
    options = machine_with(2, "0-63 ibs 1", "0-63 lbr 16", "1-1 garble 10", "1-1 slip 1", perf=True)
    commands = COMMANDS | {
        "perf-precise": recorded("perf record -e ibs_op//", EXACT_SAMPLE),
        **THROTTLED,
    }
    precise, records = [PASSES, WRONG], [PASSES, WRONG]


class IbsWithAFilter(Sampled):
    machine, kernels = "zen3", ("new",)
    options = machine_with(1, perf=True)
    commands = COMMANDS | {"perf": recorded("perf record -e ibs_op/swfilt=1/u", EXACT_SAMPLE)}
    precise, records = [PASSES], [ABSENT]


class SpeAndBrbe(Sampled):
    machine, kernels = "neoverse-n2", ("new",)
    options = machine_with(3, "0-63 spe", "0-63 brbe", "1-1 slip 1", "2-2 drop 20", perf=True)
    commands = COMMANDS | {
        "perf-precise": recorded("perf record -e arm_spe_0/jitter=1/u", " PC 0x"),
        "perf-records": BRANCHES,
        "no-driver": f"rmmod arm_spe_pmu; json --only {PRECISE}",
    }
    precise, records = [PASSES, WRONG, PASSES], [PASSES, PASSES, WRONG]

    def test_spe_is_absent_without_its_driver(self) -> None:
        self.assertEqual(results(self.runs["no-driver"], PRECISE), [ABSENT] * 3)


class NeitherOnIntel(Sampled):
    """Linux takes a Skylake to have LBR, so the event opens, and its records are empty."""

    machine, kernels, quick = "skylake", ("6.12",), ("6.12",)
    options = machine_with(1)
    commands = COMMANDS
    precise, records = [ABSENT], [ABSENT]


if __name__ == "__main__":
    main(
        AdaptivePebsAndArchitecturalLbr,
        OlderPebsAndLbr,
        IbsOfWholeCpus,
        IbsAndLbrV2,
        IbsWithAFilter,
        SpeAndBrbe,
        NeitherOnIntel,
    )
