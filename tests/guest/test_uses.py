"""`pmucheck perf` on Linux's drivers: its laws pass, are absent or fail, and its commands work."""

from shlex import join
from typing import ClassVar

from guest import Machine, Run, main

LAWS = ("branch-misses", "caches", "top-down")
ONLY = f"json --only events,{','.join(LAWS)}"
GOOD = {"exact", "within-bounds"}
WORK = "sh -c 'i=0; while [ \\$i -lt 300 ]; do i=\\$((i + 1)); done'"
# Each command of the table, with what perf says of it.
ADVISED = f"""cd /tmp; pmucheck show /out/perf.out | grep -Eo 'perf (stat|record) .*' | sort -u |
    while read -r advice; do
        echo "ran $advice"; eval "$advice -- {WORK}" 2>&1 </dev/null || exit
    done"""


def machine_with(cpus: int, *statements: str, perf: bool = False) -> str:
    words = [word for statement in statements for word in ("--with", statement)]
    return join(["--cpus", str(cpus), *words, *(["--package", "linux-perf"] if perf else [])])


def uses_short_of_good(run: Run, cpu: int) -> dict[str, str]:
    return {use: result for use, result in run.by_cpu("uses")[cpu].items() if result not in GOOD}


class Healthy(Machine):
    kernels: ClassVar[tuple[str, ...]] = ("6.12",)
    quick: ClassVar[tuple[str, ...]] = ()
    options = machine_with(1, perf=True)
    commands = {
        "perf": "setting user_access 1; mount -t cgroup2 none /sys/fs/cgroup; json perf",
        "advised": ADVISED,
    }
    lacks: ClassVar[set[str]]

    def test_it_has_each_use_that_it_should(self) -> None:
        run = self.passed("perf")
        self.assertEqual(len(run.by_cpu("uses")[0]), 12)
        self.assertEqual(uses_short_of_good(run, 0), dict.fromkeys(self.lacks, "unavailable"), run)

    def test_the_advised_commands_work(self) -> None:
        run = self.runs["advised"]
        self.assertEqual(run.status, 0, run)
        outputs = run.output.split("ran ")[1:]
        # `user-reads` has no command.
        self.assertEqual(len(outputs), 11 - len(self.lacks), run)
        for output in outputs:
            if not output.startswith("perf stat -dd"):
                self.assertNotRegex(output, "<not (supported|counted)>")


class Everything(Healthy):
    machine, quick = "sapphire-rapids", ("6.12",)
    lacks = set()


class Hybrid(Healthy):
    machine = "alder-lake"
    options = "--package linux-perf"
    commands = Healthy.commands | {"perf": Healthy.commands["perf"] + " --cpus 1"}


class Zen(Healthy):
    machine = "zen4"
    lacks = {"precise-sampling", "branch-records", "top-down"}


class Neoverse(Healthy):
    machine = "neoverse-n1"
    lacks = {"precise-sampling", "branch-records", "top-down"}


class Apple(Healthy):
    machine = "m1"
    lacks = set()


if __name__ == "__main__":
    main(Everything, Hybrid, Zen, Neoverse, Apple)
