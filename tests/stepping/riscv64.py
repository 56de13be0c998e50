"""Steps riscv64 code under qemu-riscv64, and has objdump decode each step.

An instruction's class and features come from that decoding and from where the next step landed, and
owe nothing to any declaration. As a program, this prints the trace of the probes.
"""

import ctypes
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from rows import BUILD, UNDEFINED_FLOAT, UNDEFINED_MEMORY, Trace, by_capability, output, table

STEP = BUILD / "riscv64/step"
AS, OBJDUMP, QEMU = "riscv64-linux-gnu-as", "riscv64-linux-gnu-objdump", "qemu-riscv64"

# The assembler's names for the bits of HWCAP and of HWPROBE_IMA_EXT_0.
EXTENSIONS = by_capability(
    {
        32: "21=v",
        96: "2=v 3=zba 4=zbb 5=zbs 6=zicboz 7=zbc 8=zbkb 10=zbkx 11=zknd 12=zkne 13=zknh 14=zksed"
        " 15=zksh 27=zfh 28=zfhmin 36=zihintpause 55=zicbom",
    }
)
# For a QEMU that has no `max`. Version 7.2 lacks the first of these rows, and aborts on the others.
UNRUNNABLE = "@(cbo.*|vf*cvt.rtz.*)"
CPU = "rv64,v=on,vext_spec=v1.0,Zfh=on,Zfhmin=on,zbkb=on,zbkx=on,zkn=on,zks=on"

LOGGED = re.compile(r"^0x(\w+): +(\w+)|^Trace \d+: \w+ \[\w+/(\w+)/", re.MULTILINE)
LINK = ("ra", "t0")
JUMP = re.compile(r"(c\.)?j(al)?r?")
BRANCH = re.compile(r"b(eq|ne|ltu?|geu?)|c\.b(eq|ne)z")
ACCESS = re.compile(r"(?:c\.)?(f?)([ls])[bhwd](?:u|sp)?")
ARITHMETIC = re.compile(r"f(?:add|sub|mul|(n?madd|n?msub))\.([sd])")


class Run(NamedTuple):
    kind: str  # these two are the line that step-riscv64.c prints
    name: str
    trace: Trace  # the last instruction only says where the one before it led


class Instruction(NamedTuple):
    mnemonic: str
    operands: list[str]  # the target of a branch is its distance
    size: int

    def __str__(self) -> str:
        return f"{self.mnemonic} {','.join(self.operands)}"


def march(needs: frozenset[int]) -> str:
    names = sorted({EXTENSIONS[need] for need in needs if need in EXTENSIONS})
    return "_".join(["-march=rv64gc", *names])


def step(what: str) -> list[Run]:
    if not STEP.exists() or not all(map(shutil.which, (AS, OBJDUMP, QEMU))):
        print("needs qemu-user, and the cross build for riscv64", file=sys.stderr)
        sys.exit(77)
    ends, ranges = (line.split() for line in output(QEMU, STEP, "addresses").splitlines())
    has_max = "max" in output("sh", "-c", f"{QEMU} -cpu help || true").split()
    with tempfile.NamedTemporaryFile("r") as log:
        # Each version of QEMU knows one of these names.
        qemu = ["env", "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1", QEMU]
        logging = ["-d", "in_asm,exec,nochain", "-dfilter", ",".join(ranges), "-D", log.name]
        cpu, unrunnable = ("max", "") if has_max else (CPU, UNRUNNABLE)
        lines = table(output(*qemu, "-cpu", cpu, *logging, STEP, what, unrunnable))
        logged = LOGGED.findall(log.read())
    encodings: dict[int, int] = {}
    traces: list[Trace] = [[]]
    for translated, encoding, executed in logged:
        if translated:
            encodings[int(translated, 16)] = int(encoding, 16)
            continue
        address = int(executed, 16)
        traces[-1].append((address, encodings[address]))
        if hex(address) in ends:
            traces.append([])
    ran = [line for line in lines if line[0] != "code"]
    runs = [Run(kind, name, trace) for (kind, name), trace in zip(ran, traces[:-1], strict=True)]
    for kind, name, words in (line for line in lines if line[0] == "code"):
        runs.append(Run(kind, name, [(4 * i, int(w, 16)) for i, w in enumerate(words.split())]))
    return runs


def decode(runs: list[Run]) -> dict[int, Instruction]:
    """Only an object file can tell objdump which extensions there are."""
    encodings = sorted({code for run in runs for _, code in run.trace})
    source = "".join(f".insn {code:#x}\n" for code in encodings)
    with tempfile.TemporaryDirectory() as work:
        file = Path(work, "steps.o")
        output(AS, march(frozenset(EXTENSIONS)), "-o", file, given=source)
        lines = table(output(OBJDUMP, "-dz", "-Mno-aliases", file))
    decoded = {}
    for address, encoding, mnemonic, *rest in (line for line in lines if len(line) > 2):
        operands = "".join(rest).partition(" #")[0].split(",")
        if "<" in operands[-1]:
            target = ctypes.c_int64(int(operands[-1].split()[0], 16)).value
            operands[-1] = str(target - int(address[:-1], 16))
        decoded[int(encoding, 16)] = Instruction(mnemonic, operands, len(encoding.strip()) // 2)
    return decoded


def links(insn: Instruction) -> tuple[str, str]:
    """The link registers that a jump writes and reads, or "". They hint at calls and returns."""
    written = {"c.j": "zero", "c.jr": "zero", "c.jalr": "ra"}.get(insn.mnemonic, insn.operands[0])
    read = insn.operands[-1].rstrip(")").rpartition("(")[2]
    return written if written in LINK else "", read if read in LINK else ""


def class_of(insn: Instruction, distance: int) -> str:
    assert not insn.mnemonic.startswith("."), "it is no instruction"
    if JUMP.fullmatch(insn.mnemonic):
        assert distance != insn.size, f"{insn} leads to the very next instruction"
        written, read = links(insn)
        if not insn.mnemonic.endswith("r"):
            return "call" if written else "jump"
        return "indirect-call" if written else "return" if read else "indirect-jump"
    if BRANCH.fullmatch(insn.mnemonic):
        assert int(insn.operands[-1]) != insn.size, f"{insn} skips nothing"
        if distance == insn.size:
            return "cond-not-taken"
        assert distance == int(insn.operands[-1]), f"{insn} missed its target"
        return "cond-taken-forward" if distance > 0 else "cond-taken-back"
    assert distance == insn.size, f"{insn} did not fall through"
    return "system-call" if insn.mnemonic == "ecall" else "plain"


def features(insn: Instruction, flags: int = 0) -> list[str]:
    if (match := ACCESS.fullmatch(insn.mnemonic)) and not flags & UNDEFINED_MEMORY:
        return [("vector-" if match[1] else "") + {"l": "load", "s": "store"}[match[2]]]
    if (match := ARITHMETIC.fullmatch(insn.mnemonic)) and not flags & UNDEFINED_FLOAT:
        return [("fused-" if match[1] else "") + {"s": "single", "d": "double"}[match[2]]]
    return []


def classify(trace: Trace, decoded: dict[int, Instruction]) -> list[tuple[str, Instruction]]:
    return [
        (class_of(decoded[code], following - address), decoded[code])
        for (address, code), (following, _) in zip(trace, trace[1:])
    ]


def main() -> None:
    runs = step("probes")
    decoded = decode(runs)
    for run in runs:
        print(run.kind, run.name)
        for kind, insn in classify(run.trace, decoded):
            print(kind, insn.mnemonic, *features(insn), sep="\t")


if __name__ == "__main__":
    main()
