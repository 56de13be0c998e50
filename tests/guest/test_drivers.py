"""The static programs that we ship pass the full level and a soak on each of the kernel's drivers."""

from typing import ClassVar

from guest import Machine, main, variant


class Driver(Machine):
    quick = ()
    # One of each kind.
    cpus: ClassVar[list[int]]
    # Counting past 2^32 takes an emulated PMU half a minute, so it is done once for each driver
    # and width of counter.
    wraps: ClassVar[bool]

    @classmethod
    def setUpClass(cls) -> None:
        chosen = ",".join(map(str, cls.cpus))
        skip = "" if cls.wraps else "--skip wrap"
        cls.commands = {
            "quick": "json",
            "full": f"setting user_access 1; json --level full {skip} --cpus {chosen}",
            "soak": f"json soak --duration 300ms --cpus {chosen}",
        }
        super().setUpClass()

    def test_ticks_are_checked_on_each_cpu(self) -> None:
        run = self.passed("quick")
        self.assertEqual(run.check("count"), {0: "pass", 1: "pass"})
        for events in run.by_cpu("events").values():
            self.assertIn("ticks", events)

    def test_the_full_level_passes_each_of_its_checks(self) -> None:
        run = self.passed("full")
        for check in ("overflow", "multiplex", "each-counter", "disturbance", *["wrap"] * self.wraps):
            self.assertEqual(run.check(check), dict.fromkeys(self.cpus, "pass"), check)

    def test_a_soak_finds_no_error(self) -> None:
        for soak in self.passed("soak").by_cpu("soak").values():
            self.assertEqual((soak["errors"], soak["overflow_errors"]), (0, 0))
            self.assertGreater(soak["windows"], 1000)
            self.assertGreater(soak["overflows"], 0)


class LostCarry(Machine):
    """No long count is taken on a CPU whose carry is wrong, so this takes only seconds."""

    machine, kernels, quick = "zen4", ("6.12",), ()
    options = "--with '1-1 narrow 0x3f'"
    commands = {"wrap": "json --only wrap --cpus 1"}

    def test_a_period_brings_the_carry_within_reach(self) -> None:
        (fault,) = self.failed("wrap", [1]).findings(severity="fault")
        self.assertIn("carried out of its low 32 bits", fault["message"])
        self.assertIn("upper bits are mishandled", fault["message"])


def driver(machine: str, kernel: str, cpus: list[int], wraps: bool = True) -> type[Machine]:
    return variant(Driver, machine, machine=machine, cpus=cpus, kernels=(kernel,), wraps=wraps)


DRIVERS = [
    driver("haswell", "6.1", [1], wraps=False),
    driver("skylake", "new", [1]),
    driver("tremont", "6.12", [1], wraps=False),
    driver("alder-lake", "6.12", [0, 1], wraps=False),
    driver("arrow-lake", "new", [0, 1], wraps=False),
    driver("piledriver", "6.12", [1]),
    driver("zen2", "6.1", [1], wraps=False),
    driver("zen4", "new", [1]),
    driver("neoverse-n1", "6.1", [1]),
    driver("neoverse-n2", "new", [1]),
    driver("big-little", "6.12", [0, 1], wraps=False),
    driver("m1", "apple", [0, 1]),
]

if __name__ == "__main__":
    main(*DRIVERS, LostCarry)
