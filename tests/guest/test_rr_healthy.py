"""Machines that count exactly. Where rr fails on one, that is for its tables or the settings."""

from typing import ClassVar

import oracle
from guest import KERNELS, KINDS, Machine, main, variant
from oracle import RELEASES

QUICK = {"alder-lake": ("6.12",), "big-little": ("6.12",)}
# Each of these has the same driver as a machine that boots every kernel.
ONE_KERNEL = ("haswell", "tremont", "piledriver", "zen2", "neoverse-n2")
# These add only what rr does not use.
FOR_PERF = ("sapphire-rapids", "zen3")


class Healthy(oracle.BesideRr):
    kernels: ClassVar[tuple[str, ...]] = KERNELS
    quick: ClassVar[tuple[str, ...]] = ()
    # The cause that keeps today's releases of rr from every CPU, if there is one.
    obstacle: ClassVar[str] = ""

    def test_no_fault_is_found(self) -> None:
        for release in RELEASES:
            with self.subTest(release):
                run = self.preflight(release)
                self.assertEqual(run.causes("fault"), set(), run)

    def test_the_agreement_is_not_an_empty_one(self) -> None:
        if self.obstacle:
            self.assertEqual(self.working("5.9"), set())
            self.assertIn(self.obstacle, self.preflight("5.9").report["rr"]["blockers"])
        else:
            self.assertTrue(self.working("new"))


class ArrowLake(Healthy):
    machine, kernels = "arrow-lake", ("6.12", "new")


class ArrowLakeOnOlderKernel(Healthy):
    """Linux 6.1 sees one PMU, and drops bit 40 of the big core's event for ticks."""

    machine, kernels = "arrow-lake", ("6.1",)
    cautions = {
        "config-bits-dropped": "ticks then lack the branches taken forward, so a loop that has no"
        " others makes no ticks, and rr cannot interrupt it"
    }


def other_machines() -> list[type[Machine]]:
    return [
        variant(
            Healthy,
            name,
            machine=name,
            quick=QUICK.get(name, ()),
            kernels=("6.12",) if name in ONE_KERNEL else KERNELS,
        )
        for name in KINDS
        if name not in ("", "arrow-lake", *FOR_PERF)
    ]


class OfflineSmallCore(Healthy):
    """The list of small cores in sysfs then has a gap."""

    machine, options, cpus = "alder-lake", "--cpus 4", (0, 1, 3)
    setup = "echo 0 >/sys/devices/system/cpu/cpu2/online"
    kernels = ("6.12",)


class OfflineArmCore(Healthy):
    machine, options, cpus = "neoverse-n1", "--cpus 3", (0, 2)
    setup = "echo 0 >/sys/devices/system/cpu/cpu1/online"
    kernels = ("6.12",)
    obstacle = "rr-offline-cpu"


class UnderHypervisor(Healthy):
    machine, options = "skylake", "--hypervisor"
    kernels = ("6.12",)


class PmuNamedAfterItsCore(Healthy):
    machine, options = "big-little", "--with 'pmu 1-63 arm,cortex-a76-pmu'"
    kernels = ("6.12",)
    obstacle = "rr-pmu-name"


class UserAtParanoid2(Healthy):
    """rr needs 1, unless both it and the kernel are recent."""

    machine, options, cpus = "skylake", "--cpus 1", (0,)
    setup, user = "setting event_paranoid 2", "user"
    kernels = ("6.12",)


class UserAtParanoid2OnOldKernel(UserAtParanoid2):
    kernels = ("6.1",)
    obstacle = "rr-paranoid"


if __name__ == "__main__":
    main(
        *other_machines(),
        ArrowLake,
        ArrowLakeOnOlderKernel,
        OfflineSmallCore,
        OfflineArmCore,
        UnderHypervisor,
        PmuNamedAfterItsCore,
        UserAtParanoid2,
        UserAtParanoid2OnOldKernel,
    )
