#!/usr/bin/python3
"""Where the pre-flight offers a --microarch value, the real rr records and replays with it."""

from typing import ClassVar

from guest import Machine, main

# Takes the CPUs and the value from the command that the fix prints.
FOLLOW = """
export PATH=/opt/rr-{}/bin:$PATH _RR_TRACE_DIR=$(mktemp -d)
set -- $(pmucheck preflight -v 2>&1 | grep -m 1 '^ .*rr record --microarch=') && echo "CPUs $3" &&
    taskset -c $3 rr record $6 pmucheck --internal-race && taskset -c $3 rr replay -a $6
"""


class Advised(Machine):
    kernels: ClassVar[tuple[str, ...]] = ("6.12",)
    quick = ()
    releases: ClassVar[tuple[str, ...]] = ("5.6", "5.9", "new")
    cpus: ClassVar[str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.options += "".join(f" --rr {release}" for release in cls.releases)
        cls.commands = {release: FOLLOW.format(release) for release in cls.releases}
        super().setUpClass()

    def test_the_advice_works(self) -> None:
        for release in self.releases:
            with self.subTest(release):
                run = self.runs[release]
                self.assertEqual(run.status, 0, run)
                self.assertEqual(run.output.splitlines()[0], f"CPUs {self.cpus}")


class HybridWithOnePmu(Advised):
    machine, kernels, cpus = "arrow-lake", ("6.1",), "1"


class UnknownLargeCore(Advised):
    """rr 5.6.0 is older than Raptor Lake."""

    machine, releases, cpus = "alder-lake", ("5.6",), "0"
    options = "--with 'cpu vendor=GenuineIntel,family=6,model=183,stepping=1,level=0x20'"


class UnknownArmCoreBesideAnother(Advised):
    """A Cortex-A725, on the one of two PMUs that has a name which rr knows."""

    machine, cpus = "big-little", "1"
    options = "--with '1-1 midr 0x410fd870'"


if __name__ == "__main__":
    main(HybridWithOnePmu, UnknownLargeCore, UnknownArmCoreBesideAnother)
