"""Two-PMU machines on which one PMU is wrong: the fault lies on exactly its CPUs."""

from guest import A55, A76, TWO_PMUS, Machine, main


class WrongEncoding(Machine):
    # At this rate, the cycle event counts two for each instruction.
    options = f"{TWO_PMUS} --icount 1"
    commands = {"right": "json", "wrong": f"json --event {A55}/instructions=0x11"}

    def test_the_machine_itself_is_healthy(self) -> None:
        self.passed("right")

    def test_the_pmu_and_its_cpus_are_named(self) -> None:
        run = self.failed("wrong", [0, 2])
        self.assertIn("overcount", run.causes("fault"))
        self.assertEqual({finding["pmu"] for finding in run.findings(severity="fault")}, {A55})
        self.assertEqual(run.by_pmu("verdict"), {A55: "fail", A76: "pass"})
        encodings = [events["instructions"] for events in run.by_cpu("events").values()]
        self.assertEqual(encodings, ["0x11", "0x08", "0x11", "0x08"])


class DeadInterrupt(Machine):
    options = f"{TWO_PMUS} --dead-irq a76"
    commands = {
        "sweep": "json",
        "reproduced": """eval "$(sed -n 's/.*"reproduce": *"\\([^"]*\\)".*/\\1/p' /out/sweep.out |
            head -n 1) --format json" """,
    }

    def test_the_interrupt_is_lost_and_the_counts_are_right(self) -> None:
        run = self.failed("sweep", [1, 3])
        self.assertEqual(run.causes("fault"), {"lost-interrupt"})
        self.assertEqual(run.check("overflow"), {0: "pass", 1: "fail", 2: "pass", 3: "fail"})
        self.assertEqual(run.check("count"), dict.fromkeys(range(4), "pass"))
        self.assertEqual(run.by_pmu("verdict"), {A55: "pass", A76: "fail"})

    def test_the_command_given_reproduces_the_fault(self) -> None:
        self.assertEqual(self.failed("reproduced", [1, 3]).causes("fault"), {"lost-interrupt"})


if __name__ == "__main__":
    main(WrongEncoding, DeadInterrupt)
