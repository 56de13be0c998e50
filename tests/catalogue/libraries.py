"""The instructions of Debian's own programs: code that we did not write.

`arch` is x86_64, aarch64 or riscv64. Where a tool or a package is not at hand, the process says why
and exits as tests/guest/ready would: PMUCHECK_GUESTS decides whether anything may be fetched.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

SOURCE = Path(__file__).resolve().parents[2]
DEBIAN_ARCH = {"x86_64": "amd64", "aarch64": "arm64", "riscv64": "riscv64"}
# The package of each in Debian 12, and its place in it.
FILES = {
    "libc": ("libc6", "lib/{}-linux-gnu/libc.so.6"),
    "libm": ("libc6", "lib/{}-linux-gnu/libm.so.6"),
    "libstdc++": ("libstdc++6", "usr/lib/{}-linux-gnu/libstdc++.so.6"),
    "python": ("python3.11-minimal", "usr/bin/python3.11"),
}
# Debian 12 has no riscv64.
TRIXIE_FILES = {
    "libc": ("libc6", "usr/lib/{}-linux-gnu/libc.so.6"),
    "libm": ("libc6", "usr/lib/{}-linux-gnu/libm.so.6"),
    "libstdc++": FILES["libstdc++"],
    "python": ("python3.13-minimal", "usr/bin/python3.13"),
}
GUESTS = os.environ.get("PMUCHECK_GUESTS") or "auto"

PREFIX = r"(?:lock|rep\w*|notrack|bnd|xacquire|xrelease|data16|addr32|rex[.\w]*|[c-gs]s|\{\w+\}) +"
LINE = re.compile(rf"^ *[0-9a-f]+:\t([0-9a-f ]+)\t((?:{PREFIX})*\S+)[ \t]*(.*)", re.MULTILINE)


class Instruction(NamedTuple):
    mnemonic: str  # as objdump prints it, with its prefixes: "lock cmpxchg"
    operands: str
    bytes: bytes  # in the order of memory


def needs(what: str) -> NoReturn:
    print(f"needs {what} (docs/testing.md says how to get it)")
    sys.exit(1 if GUESTS == "require" else 77)


def tool(arch: str, name: str) -> str:
    return shutil.which(f"{arch}-linux-gnu-{name}") or needs(f"{arch}-linux-gnu-{name}")


def fetch(arch: str, name: str) -> Path:
    if GUESTS == "skip":
        print("Debian's packages are turned off by PMUCHECK_GUESTS=skip")
        sys.exit(77)
    suite, files = ("trixie", TRIXIE_FILES) if arch == "riscv64" else ("bookworm", FILES)
    package, path = files[name]
    fetched = subprocess.run(
        [SOURCE / "build-aux/debian", "package", suite, DEBIAN_ARCH[arch], package],
        env=os.environ | ({} if GUESTS == "require" else {"PMUCHECK_OFFLINE": "1"}),
        stdout=subprocess.PIPE,
        text=True,
    )
    if fetched.returncode:
        needs(f"Debian's {package} for {arch}")
    return Path(fetched.stdout.strip(), path.format(arch))


def listing(arch: str, file: Path) -> Iterator[re.Match[str]]:
    # An alias would hide whether an instruction is compressed.
    options = ["-Mno-aliases"] if arch == "riscv64" else []
    command = [tool(arch, "objdump"), "--disassemble", "--insn-width=16", *options, str(file)]
    return LINE.finditer(subprocess.check_output(command, text=True))


def mnemonics(arch: str, file: Path) -> set[str]:
    return {line[2] for line in listing(arch, file)}


def instructions(arch: str, name: str = "libc") -> list[Instruction]:
    """Every instruction of one of FILES, in order, without objdump's comments."""
    comment = "//" if arch == "aarch64" else " #"
    return [
        # An arm64 instruction is printed as one number, and x86's as a number for each byte.
        Instruction(
            line[2],
            line[3].partition(comment)[0].strip(),
            b"".join(bytes.fromhex(number)[::-1] for number in line[1].split()),
        )
        for line in listing(arch, fetch(arch, name))
    ]
