#!/usr/bin/python3
"""Every known identity passes while it is healthy, and a fault on one CPU stays on that CPU.

usage: test_random_machines.py [ROUNDS [FIRST-ROUND]]

A round runs each identity once, with settings, a command and a fault that are drawn from its seed.
"""

import json
import random
import sys
from collections.abc import Iterator

from machines import MACHINES, Machine, Row, lacks_weights, require_model, run_model

COMMANDS = ["check", "check --level=full", "check --level=full --jobs=4", "soak --duration=20ms"]
CIRCUMSTANCES = """interrupt page-fault signal sleep migrate fork sibling traced stepped cpuid locked
wrap overflow company multiplexed reenabled txcp sampling generic cpu-wide kernel ring""".split()
FAULTS = """zero mute-kernel user-as-kernel cross-talk lost-samples extra-samples stray-samples
never-stops lost-interrupt period-ignored no-rotation user-trap never-runs""".split()
WITH_AMOUNT = "add add-each kernel-leak early-interrupt late-interrupt user-add steps".split()
CLASSES = "plain cond-taken-back cond-not-taken jump call return load store system-call".split()
ISAS = ["sscofpmf", "sscofpmf,smcntrpmf", "xandespmu"]


def healthy(rng: random.Random, machine: Machine, cpus: int) -> str:
    every = f"0-{cpus - 1}"
    riscv = machine.arch == "riscv64"
    kernels = ["6.12.0", "7.3.0"] if riscv else ["5.4.0", "6.1.0", "7.3.0"]
    isa = f"set isa={rng.choice(ISAS)} fixed-fallback={rng.randint(0, 1)}\n" if riscv else ""
    return (
        f"core {every} {machine.uarch} {machine.identity}\n"
        f"on {every} interrupt-gap={rng.choice([30000, 100000, 4000000])} smt={cpus % 2 ^ 1}\n"
        f"set seed={rng.randrange(2**20)} kernel={rng.choice(kernels)}\n"
        f"set watchdog={rng.randint(0, 1)} user-access={rng.randint(0, 1)}\n"
        f"set {rng.choice(['caps=root', 'caps=root', 'paranoid=1', 'paranoid=2'])}\n{isa}"
    )


def any_fault(rng: random.Random, codes: list[str]) -> str:
    amount = rng.choice([1, 3, 100, 2**31])
    fault = rng.choice(
        [
            rng.choice(FAULTS),
            f"{rng.choice(WITH_AMOUNT)} amount={amount}",
            f"add amount={rng.choice([-1, 1]) * amount} when={rng.choice(CIRCUMSTANCES)}",
            f"add amount={amount} rate={rng.choice([0.01, 0.5])}",
            f"scale amount={rng.choice([10000, 500000, 990000, 2000000])}",
            f"weight class={rng.choice(CLASSES)} amount={rng.choice([0, 2, 7])}",
        ]
    )
    return fault + rng.choice(["", f" event={rng.choice(codes)}", f" counter={rng.randrange(4)}"])


def run(description: str, command: str) -> Row:
    outcome = run_model(description, [*command.split(), "--format=json"])
    report: Row = json.loads(outcome.stdout)
    return report


def problems(machine: Machine, seed: str) -> Iterator[str]:
    rng = random.Random(seed)
    # Where no weights are known, it takes a third CPU to say which of two is wrong.
    cpus = rng.randint(3 if lacks_weights(machine.core()) else 2, 4)
    command = rng.choice(COMMANDS)
    description = healthy(rng, machine, cpus)
    report = run(description, command)
    configs = report["cpus"][0]["events"].values()
    codes = [config.partition("-")[0] for config in configs if not config.startswith("generic:")]
    # A host may withhold an event, which then reads 0 on every CPU.
    if report["verdict"] == "pass" and min(cpus, len(set(codes))) > 2 and rng.random() < 0.2:
        description += f"event 0-{cpus - 1} {rng.choice(codes[1:])} plain=0\n"
        report = run(description, command)
    elif report["verdict"] != "pass":
        yield f"a healthy machine did not pass {command}:\n{description}"
    broken = rng.randrange(cpus)
    description += f"fault {any_fault(rng, codes)} cpus={broken}"
    for before, after in zip(report["cpus"], run(description, command)["cpus"]):
        if after["cpu"] != broken and after["verdict"] != before["verdict"]:
            yield f"CPU {after['cpu']} became {after['verdict']} in {command}:\n{description}"


def main(rounds: int = 1, first: int = 1) -> int:
    require_model()
    failed = 0
    for number in range(first, first + rounds):
        for machine in MACHINES:
            for problem in problems(machine, f"{number} {machine.identity}"):
                print(f"round {number}: {problem}\n", flush=True)
                failed += 1
    print(f"{rounds * len(MACHINES)} machines, {failed} problems")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
