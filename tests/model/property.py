#!/usr/bin/python3
"""On random machines with random faults, the CPUs that fail are exactly the CPUs that are broken.

usage: property.py [COUNT [FIRST-SEED]]
"""

import random
import sys
from dataclasses import dataclass

import scenarios


@dataclass(frozen=True)
class Kind:
    uarch: str
    identity: str
    pmu: str
    ticks: str  # the code to break: of a difference, its first event


LAYOUTS = [
    [Kind("skylake", "GenuineIntel/0x06/0x55", "cpu", "0x1c4")],
    [Kind("golden-cove", "GenuineIntel/0x06/0x8f", "cpu", "0x11c4")],
    [Kind("goldmont", "GenuineIntel/0x06/0x5f", "cpu", "0x7ec4")],
    [Kind("piledriver", "AuthenticAMD/0x15/0x02", "cpu", "0xc4")],
    [Kind("zen3", "AuthenticAMD/0x19/0x01", "cpu", "0xd1")],
    [Kind("arm-big", "0x41/0xd40", "armv8_pmuv3_0", "0x21")],
    [
        Kind("raptor-cove", "GenuineIntel/0x06/0xb7/0x40000001", "cpu_core", "0x11c4"),
        Kind("gracemont", "GenuineIntel/0x06/0xb7/0x20000001", "cpu_atom", "0x7ec4"),
    ],
    [
        Kind("lion-cove", "GenuineIntel/0x06/0xc5/0x40000003", "cpu_core", "0x100000011c4"),
        Kind("skymont", "GenuineIntel/0x06/0xc5/0x20000003", "cpu_atom", "0x7ec4"),
        Kind("crestmont", "GenuineIntel/0x06/0xc5/0x20000002", "cpu_lowpower", "0x7ec4"),
    ],
    [
        Kind("apple-m1-m2", "0x61/0x022", "apple_icestorm_pmu", "0x90"),
        Kind("apple-m1-m2", "0x61/0x023", "apple_firestorm_pmu", "0x90"),
    ],
    [
        Kind("arm-big", "0x41/0xd41", "armv8_cortex_a78", "0x21"),
        Kind("arm-big", "0x41/0xd44", "armv8_cortex_x1", "0x21"),
    ],
]


def cpu_list(cpus: list[int]) -> str:
    return ",".join(map(str, sorted(cpus)))


def random_fault(rng: random.Random, ticks: str, level: str) -> str:
    """One that the checks of this level are bound to meet."""
    amount = rng.choice([1, 2, 7, 100, 2**31])
    faults = [
        "zero",
        f"kernel-leak amount={rng.randint(40, 900)}",
        f"add event={ticks} amount={amount} every={rng.randint(2, 20)}",
        f"add event={ticks} amount=-1 every={rng.randint(2, 20)}",
        f"add-each event={ticks} amount={rng.randint(1, 3)}",
        f"scale event={ticks} amount={rng.choice([500000, 900000, 1100000])}",
        f"weight event={ticks} class=cond-taken-forward amount=0",
        f"zero event={ticks} when=company",
        f"add event={ticks} amount={amount} when=page-fault",
        f"add event={ticks} amount={rng.randint(20, 900)} when=traced",
        "never-stops",
        "lost-interrupt",
        f"early-interrupt amount={rng.randint(1, 500)}",
        "add-each event=breakpoint amount=1",
        "steps amount=-1",
    ]
    if level == "full":
        for when in ("signal", "sleep", "fork"):
            faults.append(f"add event={ticks} amount={amount} when={when}")
        faults.append("add amount=-2^32 when=wrap")
    return rng.choice(faults)


def random_scenario(seed: int) -> scenarios.Scenario:
    rng = random.Random(seed)
    layout = rng.choice(LAYOUTS)
    kinds = layout + rng.choices(layout, k=rng.randint(0, 12))
    rng.shuffle(kinds)
    level = rng.choice(["quick", "full"])
    kernel = rng.choice(["5.10.0", "6.1.0", "6.12.0", "7.3.0"] if len(layout) == 1 else ["6.12.0"])
    lines = [
        f"scenario seed-{seed}",
        f"set seed={seed} kernel={kernel} watchdog={rng.randint(0, 1)}",
        f"set user-access={rng.randint(0, 1)} paranoid={rng.randint(-1, 2)}",
    ]
    for kind in layout:
        cpus = cpu_list([cpu for cpu, other in enumerate(kinds) if other == kind])
        lines.append(f"core {cpus} {kind.uarch} {kind.identity}")
        lines.append(f"pmu {kind.pmu} cpus={cpus} counters={10 if 'apple' in kind.pmu else 6}")
        lines.append(f"on {cpus} interrupt-gap={rng.choice([30000, 100000, 4000000])}")

    broken = rng.sample(range(len(kinds)), rng.randint(0, min(3, len(kinds))))
    sound = [cpu for cpu in range(len(kinds)) if cpu not in broken]
    for cpu in broken:
        lines.append(f"fault {random_fault(rng, kinds[cpu].ticks, level)} cpus={cpu}")
    lines += [f"run check --level {level} --jobs {rng.randint(1, 4)}", f"exit {int(bool(broken))}"]
    if broken:
        lines += [f"faulty {cpu_list(broken)}", f"cpus {cpu_list(broken)} verdict=fail"]
    if sound:
        lines.append(f"cpus {cpu_list(sound)} verdict=pass")
    if not broken and "apple" in layout[0].pmu:
        lines.append("expect note known-erratum any")
    return scenarios.parse("\n".join(lines))[0]


def main(count: int = 100, first: int = 1) -> int:
    scenarios.require_binary()
    chosen = [random_scenario(seed) for seed in range(first, first + count)]
    return scenarios.run_all(chosen, describe=True)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
