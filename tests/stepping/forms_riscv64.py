"""Every row of the riscv64 instruction catalogue retires what it declares, and says what it needs.

The rows run under qemu-riscv64. One that this version of QEMU cannot run is walked.
"""

import os
import re
import subprocess
import unittest
from collections import Counter, defaultdict
from pathlib import Path

import riscv64
from rows import UNDEFINED_BRANCHES, UNDEFINED_FLOAT, UNDEFINED_MEMORY
from rows import Trace, catalogue, check_conventions, parse_mix

ANY_ACCESS = re.compile(r"lr\.|sc\.|amo|fence|pause|cbo\.|prefetch\.|v[ls].*\(")
ANY_FLOAT = re.compile(r"f|vm?f(?!irst)|csr.*,(fcsr|fflags|frm)")

RUNS = riscv64.step("forms")
DECODED = riscv64.decode(RUNS)
FORMS = catalogue("riscv64")


def undefined(insn: riscv64.Instruction) -> int:
    """The flags that a row with this instruction must have."""
    if riscv64.JUMP.fullmatch(insn.mnemonic):
        written, read = riscv64.links(insn)
        other_link = insn.mnemonic in ("jal", "jalr") and not written and insn.operands[0] != "zero"
        return UNDEFINED_BRANCHES if other_link or written and read not in ("", written) else 0
    if riscv64.features(insn):
        return 0
    if ANY_ACCESS.match(str(insn)):
        return UNDEFINED_MEMORY
    return UNDEFINED_FLOAT if ANY_FLOAT.match(str(insn)) else 0


def mix_of(trace: Trace, flags: int = 0) -> Counter[str]:
    mix: Counter[str] = Counter()
    for kind, insn in riscv64.classify(trace, DECODED):
        assert not undefined(insn) & ~flags, f"{insn} needs an UNDEFINED_ flag"
        mix.update([kind, *riscv64.features(insn, flags)])
    return mix


class Catalogue(unittest.TestCase):
    def test_rows_retire_what_they_declare(self) -> None:
        runs = defaultdict(set)
        for kind, name, trace in RUNS:
            # Each then ends with the return that belongs to the loop around it.
            runs[name].add((kind, tuple(trace if kind == "code" else trace[:-1])))
        tally: Counter[str] = Counter()
        for form in FORMS:
            with self.subTest(form.name):
                self.assertEqual(len(runs[form.name]), 1, "it does not always run alike")
                [(kind, steps)] = runs[form.name]
                self.assertEqual(form.mix, mix_of(list(steps), form.flags))
                # The assembler silently widens a compressed branch that cannot reach its target.
                ran = {DECODED[code].mnemonic for _, code in steps}
                self.assertLessEqual(set(re.findall(r"\bc\.[bj]\w*", form.name)), ran)
                tally["rows ran" if kind == "form" else "were only walked"] += 1
                tally["instructions in all"] += len(steps) - 1
        print(", ".join(f"{count} {words}" for words, count in tally.items()))

    def test_a_batch_retires_what_it_declares(self) -> None:
        windows = [run for run in RUNS if run.kind == "window"]
        self.assertEqual(len(windows), 6)
        for _, mix, trace in windows:
            self.assertEqual(parse_mix(mix), mix_of(trace))

    def test_rows_keep_the_conventions(self) -> None:
        check_conventions(self, FORMS, "ld a4, -8(a4)")
        for form in FORMS:
            self.assertEqual(form.text.count(".option push"), form.text.count(".option pop"))

    def test_rows_assemble_with_only_what_they_need(self) -> None:
        texts = defaultdict(list)
        for form in FORMS:
            texts[riscv64.march(form.needs)].append(form.text + "\n")
        for march, text in texts.items():
            with self.subTest(march):
                command = [riscv64.AS, "--fatal-warnings", march, "-o", os.devnull]
                subprocess.run(command, input="".join(text), text=True, check=True)

    def test_a_reproducer_turns_on_every_extension(self) -> None:
        source = Path(os.environ["top_srcdir"])
        ours, its = (
            set(re.findall(r"(?<=, )\+\w+", (source / name).read_text()))
            for name in ("probes/riscv64/forms.S", "src/arch/riscv64/riscv64.c.in")
        )
        self.assertLessEqual(ours, its)


unittest.main()
