"""Every mnemonic in Debian's libc, libm, libstdc++ and Python is under test in a row of the
instruction catalogue, or is excluded with a reason in ARCH-excluded.txt.

usage: test_coverage.py [x86_64|aarch64|riscv64]...
"""

import fnmatch
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from libraries import FILES, SOURCE, fetch, mnemonics, tool

LABELS = "1: 2: 3: 4: 5: 6: 7:\n"
COMPRESSED = r"\bc\."


def under_test(name: str, statements: str) -> str:
    """A row's name is the text under test, and then perhaps its shape in parentheses."""
    while f";{name};" not in statements:
        name = name[: name.rindex(" (")]
    return name


def rows(arch: str, work: Path) -> list[str]:
    source, code, strings = SOURCE / f"probes/{arch}/forms.S", work / "forms.o", work / "strings"
    subprocess.check_call([tool(arch, "gcc"), "-c", "-I", SOURCE, "-o", code, source])
    subprocess.check_call([tool(arch, "objcopy"), "-Obinary", "-j.rodata", code, strings])
    texts = strings.read_text().split("\0")
    return [under_test(name, statements) for name, statements in zip(texts[::2], texts[1::2])]


def assembled(arch: str, texts: list[str], work: Path) -> set[str]:
    """What objdump calls these instructions, which is not always what the rows call them."""
    options = ["-march=all"] if arch == "aarch64" else []
    if arch == "riscv64":
        forms = (SOURCE / "probes/riscv64/forms.S").read_text()
        texts = re.findall(r"\.option\s+arch,.*", forms) + [
            f".option {'rvc' if re.search(COMPRESSED, text) else 'norvc'}; {text}" for text in texts
        ]
    source = LABELS + "".join(f"{text}\n{LABELS}" for text in texts)
    command = [tool(arch, "as"), *options, "-o", str(work / "rows.o")]
    subprocess.run(command, input=source, text=True, check=True)
    return mnemonics(arch, work / "rows.o")


def exclusions(arch: str) -> list[tuple[str, str]]:
    lines = (SOURCE / f"tests/catalogue/{arch}-excluded.txt").read_text().splitlines()
    parts = [line.partition("\t") for line in lines if line and not line.startswith("#")]
    return [(pattern, reason.strip()) for pattern, _, reason in parts]


def problems(arch: str) -> list[str]:
    used = {mnemonic for name in FILES for mnemonic in mnemonics(arch, fetch(arch, name))}
    with tempfile.TemporaryDirectory() as work:
        texts = rows(arch, Path(work))
        covered = assembled(arch, texts, Path(work))
    found = [] if len(used) > 150 else [f"objdump's listing gave only {len(used)} mnemonics"]
    excluded: set[str] = set()
    for pattern, reason in exclusions(arch):
        excluded.update(fnmatch.filter(used, pattern))
        found += [f"{m} is excluded, but has a row" for m in fnmatch.filter(covered, pattern)]
        if not reason:
            found.append(f"{pattern} is excluded without a reason")
    missing = sorted(used - covered - excluded)
    print(
        f"{arch}: {len(texts)} rows test {len(covered)} mnemonics. Debian uses {len(used)}:",
        f"{len(used & covered)} covered, {len(excluded - covered)} excluded, {len(missing)} missing",
    )
    return found + [f"{mnemonic} has no row" for mnemonic in missing]


if __name__ == "__main__":
    # As with the guests, an x86-64 machine has the tools for all, and another for its own.
    everything = ["aarch64", "x86_64", "riscv64"]
    at_hand = everything if platform.machine() == "x86_64" else [platform.machine()]
    for architecture in sys.argv[1:] or at_hand:
        if wrong := problems(architecture):
            sys.exit("\n".join(f"{architecture}: {problem}" for problem in wrong))
