"""data/rr.json predicts which CPUs and --microarch values the installed rr accepts.

QEMU shows rr any CPUID. rr is told to bind to a CPU that does not exist, so that it stops just
after it has identified the processor, and starts no child. To try another release, unpack it
with its libraries under DIR, put DIR/usr/bin first on PATH and set QEMU_LD_PREFIX=DIR.
"""

import os
import platform
import re
import resource
import shutil
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

from tables import CORES, RELEASES, RR, Cpu, cpus_of, is_range, microarchs_of, rr_microarch, skip

ABSENT_CPU = 1023
UNKNOWN_CPU = Cpu("GenuineIntel", 0x6, 0x01)
ANSWERS = {
    "unknown": r"CPU type .* unknown|Unknown CPU vendor",
    "unusable": r"No supported microarchitectures",
    "usable": r"Can't bind to requested CPU",
}


def require(program: str) -> str:
    return shutil.which(program) or skip(f"{program} is not installed")


def installed_release() -> str:
    release = subprocess.check_output([QEMU, PROGRAM, "--version"], text=True).split()[2]
    return release if release in RELEASES else skip(f"data/rr.json does not know rr {release}")


if platform.machine() != "x86_64":
    skip("the installed rr must be an x86-64 program")
QEMU = require("qemu-x86_64")
PROGRAM = require("rr")
RELEASE = installed_release()


def run_rr(cpu: Cpu, *options: str) -> str:
    """What rr says on that CPU."""
    model = f"max,vendor={cpu.vendor},family={cpu.family},model={cpu.model}"
    record = ["record", "-n", f"--bind-to-cpu={ABSENT_CPU}", "true"]
    with tempfile.TemporaryDirectory() as traces:
        return subprocess.run(
            [QEMU, "-cpu", model, PROGRAM, *options, *record],
            env={**os.environ, "_RR_TRACE_DIR": traces, "RR_LOG": "PerfCounters:info"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        ).stderr


def answer(cpu: Cpu) -> str:
    said = run_rr(cpu)
    return next((name for name, pattern in ANSWERS.items() if re.search(pattern, said)), said)


def prediction(cpu: Cpu) -> str:
    # QEMU shows no small cores, so a hybrid model stands for its large ones.
    entry = rr_microarch(RELEASE, cpu._replace(core_type="core"))
    if entry is None:
        return "unknown"
    return "usable" if "ticks" in entry else "unusable"


def selected_by(option: str) -> str | None:
    found = re.search(r"Using forced uarch (.*)", run_rr(UNKNOWN_CPU, f"--microarch={option}"))
    return found[1] if found else None


def cpus_to_try() -> list[Cpu]:
    """Every x86 model that a table names, and those of our ranges that rr could mistake.

    rr ignores much of the family, so a model that it knows in one is suspect in all.
    """
    ours = [match for core in CORES for match in core["match"]]
    theirs = [cpu for row in RR["cpus"] for match in row["match"] for cpu in cpus_of(match)]
    suspect = {(cpu.vendor, cpu.model) for cpu in theirs}
    named = [cpu for match in ours if not is_range(match) for cpu in cpus_of(match)]
    ranged = [cpu for match in ours for cpu in cpus_of(match) if (cpu.vendor, cpu.model) in suspect]
    every = {Cpu(*cpu[:3]) for cpu in theirs + named + ranged}
    return sorted(cpu for cpu in every if cpu.vendor not in ("arm64", "riscv64"))


class InstalledRr(unittest.TestCase):
    def test_cpus(self) -> None:
        cpus = cpus_to_try()
        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(answer, cpus))
        for cpu, got in zip(cpus, answers):
            with self.subTest(str(cpu)):
                self.assertEqual(got, prediction(cpu))
        self.assertEqual(set(answers), set(ANSWERS))

    def test_an_option_selects_its_entry(self) -> None:
        for entry in microarchs_of(RELEASE):
            if "option" in entry:
                with self.subTest(entry["option"]):
                    self.assertEqual(selected_by(entry["option"]), entry["name"])

    def test_names_from_other_releases_select_nothing_unlisted(self) -> None:
        known = [entry["name"] for entry in microarchs_of(RELEASE)]
        for name in {entry["name"] for entry in RR["microarchs"]} - set(known):
            with self.subTest(name):
                self.assertIn(selected_by(name), [None, *known])


if __name__ == "__main__":
    # rr aborts when it cannot bind, and QEMU would write a core file each time.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    unittest.main()
