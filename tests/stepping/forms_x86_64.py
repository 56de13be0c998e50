"""Every row of the x86-64 instruction catalogue retires what it declares, and says what it needs.

A row's mix is worked out from Capstone's decoding, or from objdump's where Capstone has none, and
from where each step landed. A row that this CPU cannot run is walked, and may not branch.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(os.environ["top_builddir"], "tests/stepping")
UNDEFINED_MEMORY, UNDEFINED_FLOAT, CONTENDED = 2, 4, 8
YMM_STATE, ZMM_STATE = {321, 322}, {327}
LONGEST_INSTRUCTION = 15

# The assembler's names for capabilities: each word's first number in sets.h, and then its bits.
EXTENSIONS = {
    first + int(bit): name
    for first, bits in {
        32: "0=sse3 1=pclmul 9=ssse3 12=fma 13=cx16 19=sse4.1 20=sse4.2 22=movbe 23=popcnt 25=aes"
        " 27=xsave 28=avx 29=f16c 30=rdrnd",
        64: "19=clflush",
        96: "3=bmi 5=avx2 8=bmi2 16=avx512f 17=avx512dq 18=rdseed 19=adx 21=avx512ifma"
        " 23=clflushopt 24=clwb 28=avx512cd 29=sha 30=avx512bw 31=avx512vl",
        128: "1=avx512vbmi 4=ospke 6=avx512_vbmi2 8=gfni 9=vaes 10=vpclmulqdq 11=avx512_vnni"
        " 12=avx512_bitalg 14=avx512_vpopcntdq",
        192: "5=lzcnt 8=prfchw 16=fma4",
        288: "1=xsavec",
    }.items()
    for bit, name in (pair.split("=") for pair in bits.split())
}

# These match an instruction in Intel's syntax.
PREFIXES = re.compile(r"^((lock|rep\w*|notrack|bnd|data16|addr32|[cd]s|rex\S*) )*")
ODD_ACCESS = re.compile(
    r"^(lock|rep\w* [^r]|(movs|stos|lods|scas|cmps)[bwdq] (?!.*xmm)|xlat|enter|leave|pushf|popf"
    r"|prefetch|.fence|clflush|clwb|xsave|xrstor|v?(..mxcsr|movnt|movup|movdqu|lddqu|maskmov))"
    r"|gather|scatter|^(f|xchg|kmov|v\w*broadcast).*\[|\[.*(\bmm|zmm|\{)|(\bmm|zmm|\{).*\["
)
ARITHMETIC = re.compile(r"v?(add|sub|mul|(fn?m(?:add|sub))\d*)([sp])([sd]) ([xyz])mm[^{]*$")
ODD_FLOAT = re.compile(r"f|v?cvt|i?(mul|div)x? |(?!v?p)\w+[sp][sd] .*[xyz]mm")


class Form(NamedTuple):
    name: str
    text: str
    flags: int
    needs: frozenset[int]
    mix: Counter[str]


class Instruction(NamedTuple):
    address: int
    size: int
    text: str


Trace = tuple[Instruction, ...]


def parse_mix(text: str) -> Counter[str]:
    return +Counter({name: int(count) for name, count in re.findall(r"(\S+)=(\S+)", text)})


def lines_of(*command: str | Path) -> list[list[str]]:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return [line.split("\t") for line in done.stdout.splitlines()]


def objdump(code: bytes) -> tuple[int, str]:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(code)
        lines = lines_of("objdump", "-Dw", "-bbinary", "-mi386:x86-64", "-Mintel", file.name)
    _, encoding, text = next(line for line in lines if len(line) == 3)
    assert "(bad)" not in text, code.hex()
    return len(encoding.split()), " ".join(text.lower().split())


@cache
def decode(address: int, code: bytes) -> Instruction:
    assert CAPSTONE.stdin and CAPSTONE.stdout
    print(code.hex(), file=CAPSTONE.stdin, flush=True)
    size, _, text = CAPSTONE.stdout.readline().strip().partition(" ")
    # Capstone 4.0.2 takes an instruction with a rounding mode for a byte longer than it is.
    if int(size) and "sae}" not in text:
        return Instruction(address, int(size), text)
    BEYOND_CAPSTONE.add(address)
    return Instruction(address, *objdump(code))


def parse_steps(text: str) -> list[tuple[int, bytes]]:
    return [(int(at, 16), bytes.fromhex(code)) for at, code in re.findall(r"(\w+):(\w+)", text)]


def stepped(text: str) -> Trace:
    return tuple(decode(*step) for step in parse_steps(text))


def walked(text: str) -> Trace:
    [(address, code)] = parse_steps(text)
    trace = []
    while code:
        trace.append(decode(address, code[:LONGEST_INSTRUCTION]))
        address, code = address + trace[-1].size, code[trace[-1].size :]
        assert not code or class_of(trace[-1], address) == "plain", "it cannot be walked"
    return tuple(trace)


def split(instruction: Instruction) -> tuple[str, str]:
    mnemonic, _, operands = PREFIXES.sub("", instruction.text).partition(" ")
    return mnemonic, operands


def class_of(instruction: Instruction, following: int) -> str:
    mnemonic, operands = split(instruction)
    fell_through = following == instruction.address + instruction.size
    if mnemonic in ("jmp", "call", "ret"):
        assert not fell_through, f"{instruction.text} leads to the very next instruction"
        if mnemonic == "ret":
            return "return"
        kind = "jump" if mnemonic == "jmp" else "call"
        return kind if operands[0].isdigit() else f"indirect-{kind}"
    if mnemonic.startswith(("j", "loop")):
        # Capstone was told that it lies at 0. Were this its target, taken would pass for not taken.
        assert int(operands, 0) != instruction.size, f"{instruction.text} skips nothing"
        if fell_through:
            return "cond-not-taken"
        return "cond-taken-forward" if following > instruction.address else "cond-taken-back"
    assert fell_through, f"{instruction.text} did not fall through"
    return "system-call" if mnemonic == "syscall" else "plain"


def accesses(instruction: Instruction) -> list[str]:
    mnemonic, operands = split(instruction)
    stack = {"push": ["store"], "call": ["store"], "pop": ["load"], "ret": ["load"]}
    found = stack.get(mnemonic, [])
    if "[" not in operands or mnemonic in ("lea", "nop"):
        return found
    kind = "wide-" if "ymmword" in operands else "vector-" if "xmm" in operands else ""
    only_read = re.fullmatch("cmp|test|bt|i?mul|i?div|push|call|jmp", mnemonic)
    if only_read or "[" not in operands.split(",")[0]:
        return [*found, kind + "load"]
    if re.match("v?mov|set|pop", mnemonic):
        return [*found, kind + "store"]
    return [*found, kind + "load", kind + "store"]


def operations(instruction: Instruction) -> list[str]:
    match = ARITHMETIC.match(instruction.text)
    if not match:
        return []
    _, fused, packing, precision, register = match.groups()
    width = {"x": "-128", "y": "-256", "z": "-512"}[register] if packing == "p" else ""
    return [("fused-" if fused else "") + {"s": "single", "d": "double"}[precision] + width]


def mix_of(trace: Trace, flags: int = 0) -> Counter[str]:
    """The last instruction only says where the one before it led."""
    mix: Counter[str] = Counter()
    for instruction, following in zip(trace, trace[1:]):
        mix[class_of(instruction, following.address)] += 1
        if not flags & UNDEFINED_MEMORY:
            assert not ODD_ACCESS.search(instruction.text), "it must be UNDEFINED_MEMORY"
            mix.update(accesses(instruction))
        elif split(instruction)[0] in ("call", "ret"):
            mix.update(accesses(instruction))  # which `mix` in declare.inc always adds
        if not flags & UNDEFINED_FLOAT:
            found = operations(instruction)
            assert found or not ODD_FLOAT.match(instruction.text), "it must be UNDEFINED_FLOAT"
            mix.update(found)
    return mix


class Catalogue(unittest.TestCase):
    def test_names_are_unique(self) -> None:
        names = Counter(form.name for form in FORMS)
        self.assertEqual([name for name, count in names.items() if count > 1], [])
        self.assertEqual(FORMS[0].name, "nop")

    def test_rows_retire_what_they_declare(self) -> None:
        runs = defaultdict(set)
        for kind, name, steps in STEPS:
            runs[name].add((kind, steps))
        beyond = 0
        for form in FORMS:
            with self.subTest(form.name):
                traces = {
                    walked(steps) if kind == "code" else stepped(steps)
                    for kind, steps in runs[form.name]
                }
                self.assertEqual(len(traces), 1, "it does not always run the same instructions")
                [trace] = traces
                beyond += any(step.address in BEYOND_CAPSTONE for step in trace)
                self.assertEqual(form.mix, mix_of(trace, form.flags))
        ran = len({name for kind, name, _ in STEPS if kind == "form"})
        print(f"{ran} rows ran and {len(FORMS) - ran} were only walked; {beyond} needed objdump")

    def test_a_batch_retires_what_it_declares(self) -> None:
        windows = [(mix, steps) for kind, mix, steps in STEPS if kind == "window"]
        self.assertEqual(len(windows), 6)
        for mix, steps in windows:
            self.assertEqual(parse_mix(mix), mix_of(stepped(steps)))

    def test_rows_keep_the_conventions(self) -> None:
        for form in FORMS:
            with self.subTest(form.name):
                self.assertEqual(bool(form.flags & CONTENDED), "4088(%r14)" in form.text)
                self.assertLessEqual(set(re.findall(r"(\w+):(?!\d)", form.text)), set("1234567"))
                if re.search(r"%[yz]mm(\d|1[0-5])(;|$)", form.text):
                    self.assertRegex(form.text, "vzeroupper$")

    def test_rows_assemble_with_only_what_they_need(self) -> None:
        if "GNU" not in lines_of("as", "--version")[0][0]:
            self.skipTest("needs the GNU assembler")
        texts = defaultdict(list)
        for form in FORMS:
            texts[form.needs].append(form.text)
            if re.search("(^|;) *[vk]", form.text):
                wide = any("512" in EXTENSIONS.get(need, "") for need in form.needs)
                self.assertLessEqual(ZMM_STATE if wide else YMM_STATE, form.needs, form.name)
        for needs, text in texts.items():
            # ENDBR64 and NOTRACK do nothing on a CPU without IBT.
            names = ["ibt", *(EXTENSIONS[need] for need in sorted(needs) if need in EXTENSIONS)]
            # To the assembler, FISTTP is not part of SSE3 but of the first CPU with it.
            names.insert(0, "nocona" if "sse3" in names else "generic64")
            with self.subTest("+".join(names)):
                subprocess.run(
                    ["as", "--fatal-warnings", "-march=" + "+".join(names), "-o", os.devnull],
                    input="\n".join(text) + "\n",
                    text=True,
                    check=True,
                )


if not (PROGRAMS / "disassemble").exists() or not shutil.which("objdump"):
    print("needs Capstone (libcapstone-dev) and objdump")
    sys.exit(77)
STEPS = lines_of(PROGRAMS / "step-forms-x86_64")
FORMS = [
    Form(name, text, int(flags), frozenset(map(int, needs.split())), parse_mix(mix))
    for name, text, flags, needs, mix in lines_of(PROGRAMS / "forms", "x86_64")
]
BEYOND_CAPSTONE: set[int] = set()
with subprocess.Popen(
    PROGRAMS / "disassemble", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
) as CAPSTONE:
    unittest.main()
