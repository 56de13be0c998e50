"""The harness itself: a script's results come back, and a mistaken guest is refused, not booted."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from guest import BOOT, BUILD, SKIPPED, SOURCE

TIMED_OUT, NO_RESULT = 124, 125
MARKED_X86, MARKED_ARM64 = str(BUILD / "tests/guest/marked"), str(BUILD / "arm64/marked")


def boot(*arguments: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([str(BOOT), *arguments], capture_output=True, text=True, check=False)


def require(kind: str) -> None:
    status = subprocess.run([SOURCE / "tests/guest/ready", kind], check=False).returncode
    if status == SKIPPED:
        raise unittest.SkipTest(f"needs the {kind} guests")
    if status:
        raise RuntimeError(f"the {kind} guests cannot run")


class Boot(unittest.TestCase):
    def test_output_status_and_files_come_back(self) -> None:
        with tempfile.TemporaryDirectory() as saved:
            done = boot("--save", saved, "echo out; echo error >&2; echo kept >/out/file; exit 7")
            self.assertEqual((done.returncode, done.stdout), (7, "out\nerror\n"), done.stderr)
            self.assertEqual(Path(saved, "file").read_text(), "kept\n")

    def test_a_guest_that_ends_early_gave_no_result(self) -> None:
        done = boot("echo so far; sleep 1; reboot -f")
        self.assertEqual((done.returncode, done.stdout), (NO_RESULT, "so far\n"))

    def test_output_is_kept_as_it_is_though_a_process_stays_behind(self) -> None:
        done = boot("(trap '' TERM; while :; do sleep 9; done) & [ -t 1 ] || printf 'a\\0\\n\\nb'")
        self.assertEqual((done.returncode, done.stdout), (0, "a\0\n\nb"), done.stderr)

    def test_each_mistake_is_named(self) -> None:
        mistakes = {
            "--machine pentium": "pentium",
            "--machine intel": "intel",
            "--kernel 2.6": "2.6",
            "--cpus many": "many",
            "--with nonsense": "nonsense",
            "--with 1-1": "--machine",
            "--dead-irq a76": "a76",
            "--arch mips": "mips",
            "--arch x86_64": "--machine",
            "--arch aarch64 --machine p550": "riscv64",
            "--hypervisor": "--hypervisor",
            "--host true": "--kvm",
            "--host-kernel new": "--kvm",
        }
        for options, named in mistakes.items():
            with self.subTest(options):
                done = boot(*options.split(), "true")
                self.assertEqual(done.returncode, NO_RESULT)
                self.assertIn(named, done.stderr)


class Classes(unittest.TestCase):
    """Each weight shows in a digit of its own. The last class occurs only in the kernel."""

    def count(self, machine: str, program: str, classes: str) -> "subprocess.CompletedProcess[str]":
        return boot("--machine", machine, "--with", f"0-63 event 0x99 {classes}", "marked", program)

    def test_bytes_pick_x86_instructions_whatever_their_rex_prefix(self) -> None:
        require("x86_64")
        classes = "bytes-0fc8 bytes-f30fb8c0=10 bytes-0fb8=100 bytes-0f01f8"
        done = self.count("zen4", MARKED_X86, classes)
        self.assertEqual(done.stdout, "12000\n", done.stderr)

    def test_bits_pick_a64_instructions(self) -> None:
        require("aarch64")
        classes = "bits-5ac01400/7ffffc00 bits-dac00421/ffffffff=10 bits-d69f03e0/ffffffff"
        done = self.count("neoverse-n1", MARKED_ARM64, classes)
        self.assertEqual(done.stdout, "12000\n", done.stderr)

    def test_a_malformed_class_is_refused(self) -> None:
        require("x86_64")
        nine = " ".join(f"bytes-0{digit}" for digit in range(9))
        for classes in ("bytes-", "bytes-0f4", "bytes-0g", "bits-1/1", "bits-00000003/00000001", nine):
            with self.subTest(classes):
                done = self.count("zen4", MARKED_X86, classes)
                self.assertEqual(done.returncode, NO_RESULT)
                self.assertIn("QEMU_PMU", done.stderr)


class Slow(unittest.TestCase):
    def test_a_time_out_keeps_the_output(self) -> None:
        done = boot("--timeout", "25", "printf 'so\\nfar'; while :; do :; done")
        self.assertEqual((done.returncode, done.stdout), (TIMED_OUT, "so\nfar"), done.stderr)

    def test_a_kvm_guest_and_its_host_each_give_their_results(self) -> None:
        require("x86_64-kvm")
        with tempfile.TemporaryDirectory() as saved:
            done = boot(
                *("--machine", "zen4", "--with", "0-63 event 0x99 vmrun", "--save", saved),
                *("--kvm", "", "--host-kernel", "6.1", "--host", "uname -r | tee /out/host"),
                "uname -r; marked >/out/entries; exit 7",
                MARKED_X86,
            )
            self.assertEqual(done.returncode, 7, done.stderr)
            self.assertRegex(done.stdout, r"\A6\.12\.\S+\n\Z")
            self.assertRegex(done.stderr, r"(?m)^6\.1\.")
            self.assertRegex(Path(saved, "host").read_text(), r"^6\.1\.")
            # Each CPUID leaves the guest, and so does a little else.
            self.assertIn(int(Path(saved, "entries").read_text()), range(1000, 1100))

    def test_a_host_script_that_fails_starts_no_guest(self) -> None:
        require("aarch64-kvm")
        done = boot("--machine", "neoverse-n1", "--kvm", "", "--host", "echo reason; false", "echo ran")
        self.assertEqual((done.returncode, done.stdout), (NO_RESULT, ""))
        self.assertIn("reason", done.stderr)

    def test_kvm_is_refused_on_intel(self) -> None:
        require("x86_64-kvm")
        done = boot("--machine", "skylake", "--kvm", "", "true")
        self.assertEqual(done.returncode, NO_RESULT)
        self.assertIn("AMD", done.stderr)


if __name__ == "__main__":
    if os.environ.get("PMUCHECK_MATRIX", "quick") != "rest":
        print("these tests of the harness are in the matrix `rest`")
        sys.exit(SKIPPED)
    if status := subprocess.run([SOURCE / "tests/guest/ready"], check=False).returncode:
        sys.exit(status)
    unittest.main(verbosity=2)
