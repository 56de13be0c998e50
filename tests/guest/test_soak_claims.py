"""A soak claims neither a load that it could not start, nor time for which it was stopped."""

from guest import Machine, main

LOADED = "pmucheck soak --load --duration 100ms --format json"
AS_USER = "setting event_paranoid 2; su user -c '{}'"
# A guest's sleep takes no time on the host.
IN_BACKGROUND = "pmucheck soak --duration 5s --format json & usleep 100000"
STOP = "kill -STOP $!; usleep {}; kill -CONT $!"


class Soak(Machine):
    kernels, quick = ("6.12",), ()
    commands = {
        "loaded": AS_USER.format(LOADED),
        # The limit counts threads: the main one and the one that measures.
        "no-thread": AS_USER.format(f"ulimit -u 2; exec {LOADED}"),
        "stopped": f"{IN_BACKGROUND}; {STOP.format(5_000_000)}; wait $!",
        # As cpulimit does it. The soak runs for 2 ms in each 100.
        "often-stopped": f"{IN_BACKGROUND}; for _ in $(seq 50); do {STOP.format(98_000)}; "
        "usleep 2000; done 2>/dev/null; wait $!",
    }

    def test_an_undisturbed_soak_claims_its_load_and_its_time(self) -> None:
        run = self.passed("loaded")
        self.assertGreaterEqual(run.report["soaked_ms"], 90)
        self.assertNotIn("soak-cut-short", run.causes("note"))

    def test_a_load_that_could_not_start_is_not_claimed(self) -> None:
        run = self.unmeasured("no-thread", {"inconclusive"})
        # The limit also stops the checks that need a child.
        (finding,) = (f for f in run.findings(cause="inconclusive") if "without load" in f["message"])
        self.assertIn("ulimit -u", finding["remedy"])

    def test_time_spent_stopped_is_not_claimed(self) -> None:
        for name in ("stopped", "often-stopped"):
            with self.subTest(name):
                run = self.unmeasured(name, {"inconclusive"})
                self.assertGreater(run.by_cpu("soak")[0]["windows"], 0)
                self.assertLess(run.report["soaked_ms"], 1000)
                self.assertIn("did not get the time", run.findings(severity="blocked")[0]["message"])


if __name__ == "__main__":
    main(Soak)
