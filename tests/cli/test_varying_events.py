#!/usr/bin/python3
"""`discover` on a healthy machine, many of whose events count differently from run to run."""

from harness import HEALTHY, main
from test_discover import Discover


class Varying(Discover):
    def test_hundreds_of_varying_events_are_no_fault(self) -> None:
        """From events that always vary to ones that look exact in most runs."""
        machine = HEALTHY + "event 0-3 0x5000-0x503f varies=20000 jitter=50 name=a\n"
        for index, share in enumerate((30, 300, 1000, 3000)):
            first = 0x5100 + 0x40 * index
            machine += f"event 0-3 {first:#x}-{first + 15:#x} load=1 varies={share} name=b\n"
            machine += f"event 0-3 {first + 16:#x}-{first + 31:#x} return=1 varies={share} name=c\n"
        for code in range(0x5300, 0x5320):
            machine += f"event 0-3 {code:#x} call=1 name=d{code}\n"
            machine += f"fault add event={code:#x} amount=3 rate={(code % 8 + 1) / 2000}\n"
        for seed in range(8):
            cpus = ("0-1", "0-3")[seed % 2]
            with self.subTest(seed=seed):
                run = self.audit(f"{machine}set seed={seed}\n", 0, "--all", "--cpus", cpus)
                self.assertGreater(run.json["pmus"][0]["totals"]["varies"], 100)


if __name__ == "__main__":
    main()
