"""The examples run, and the manual, the completion and the generated pages follow the program."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["top_srcdir"])
PMUCHECK = os.environ["PMUCHECK"]
MODEL = os.environ["PMUCHECK_MODEL_BIN"]
PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
MANUAL = (SOURCE / "docs/pmucheck.1").read_text().replace("\\-", "-")

# Examples run on the model of a healthy machine, with a soak cut short. rr need only be reached.
STAND_INS = f"""
set -e
mkdir bin; PATH=$PWD/bin:$PATH
echo '#!/bin/bash
exec {shlex.quote(MODEL)} "${{@/#10m/20ms}}"' >bin/pmucheck
echo '#!/bin/sh
[ "$1" = record ]' >bin/rr
chmod +x bin/*
sudo() {{
    {{ cat "$PMUCHECK_MODEL"; echo set caps=root; }} >root.txt
    [ "$1" = sysctl ] || PMUCHECK_MODEL=root.txt "$@"
}}
taskset() {{ [[ $* == "-c 0-7 rr record"* || $* == "-c 0,1,2,3,4,5,6,7 ./benchmark" ]]; }}
"""


def help_of(*command: str) -> str:
    return subprocess.check_output([PMUCHECK, *command, "--help"], text=True)


def entries(text: str, heading: str) -> set[str]:
    sections = re.findall(rf"^{heading}.*\n((?: .*\n)+)", text, re.M)
    return set(re.findall(r"^  (?:-\w, )?(\S+)", "".join(sections), re.M))


def blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def complete(*words: str) -> set[str]:
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _pmucheck "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, "-", str(SOURCE / "contrib/pmucheck.bash"), PMUCHECK, *words]
    return set(subprocess.check_output(command, text=True).split())


COMMANDS = entries(help_of(), "Commands")
CHECKS = entries(help_of(), "Checks")
OPTIONS = {command: entries(help_of(command), "Options") for command in COMMANDS}


class Examples(unittest.TestCase):
    def run_script(self, script: str, given: str = "") -> None:
        machine = {"PMUCHECK_MODEL": str(SOURCE / "tests/model/machines/skylake.txt")}
        with tempfile.TemporaryDirectory() as scratch:
            # Under `set -e`, a failure before && would go unnoticed.
            lines = "".join(f"{line} || exit\n" for line in script.splitlines() if line)
            done = subprocess.run(
                ["bash", "-c", STAND_INS + lines],
                cwd=scratch,
                env=os.environ | machine,
                input=given,
                capture_output=True,
                text=True,
                check=False,
            )
        self.assertEqual(done.returncode, 0, script + done.stdout + done.stderr)

    def test_in_the_pages(self) -> None:
        scripts = ["".join(blocks(page, "sh")) for page in PAGES]
        scripts = [script for script in scripts if shutil.which("jq") or "jq " not in script]
        self.assertGreaterEqual(sum(map(bool, scripts)), 4)
        for script in filter(None, scripts):
            self.run_script(script)

    def test_python_in_the_pages(self) -> None:
        (example,) = blocks(SOURCE / "docs/scripting.md", "python")
        python = shlex.quote(sys.executable)
        self.run_script(f"{python} -", example)
        self.run_script(f"echo 'include m1' >m; ! PMUCHECK_MODEL=m {python} - 2>e\ngrep inexact e", example)

    def test_tables_in_the_pages(self) -> None:
        (table,) = blocks(SOURCE / "docs/adding-a-cpu.md", "json")
        self.run_script("pmucheck identify --tables - --core example-cove | grep 0x7c4", table)

    def test_in_the_manual(self) -> None:
        examples = re.findall(r"^\.EX\n(.*?)^\.EE", MANUAL, re.M | re.S)
        self.assertTrue(examples)
        self.run_script("".join(examples))

    def test_in_each_help(self) -> None:
        for command in COMMANDS:
            example = help_of(command).split("\nExample:\n")[1]
            self.assertIn(f"pmucheck {command}", example)
            fault = "fault add cpus=1 amount=1 when=interrupt" * (command == "reproduce")
            report = f"printf 'include skylake\\n{fault}' >m; PMUCHECK_MODEL=m pmucheck report -q"
            self.run_script(f"{report} -o node7.json\n{example}")


class InStep(unittest.TestCase):
    def manual_entries(self, section: str) -> set[str]:
        text = MANUAL.split(f"\n.SH {section}\n")[1].split("\n.SH ")[0]
        return set(re.findall(r'^\.TP\n\.B[IR]? (?:-\w ", " )?(\S+)', text, re.M))

    def test_manual(self) -> None:
        self.assertEqual(self.manual_entries("COMMANDS"), COMMANDS)
        self.assertEqual(self.manual_entries("CHECKS"), CHECKS)
        self.assertEqual(self.manual_entries("OPTIONS"), set().union(*OPTIONS.values()))

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_manual_formats_cleanly(self) -> None:
        command = ["groff", "-man", "-ww", "-z", "-Tutf8", str(SOURCE / "docs/pmucheck.1")]
        self.assertEqual(subprocess.run(command, capture_output=True, check=True).stderr, b"")

    def test_completion(self) -> None:
        self.assertEqual(complete(""), COMMANDS)
        for command, options in OPTIONS.items():
            self.assertEqual(complete(command, "--"), options)
        self.assertEqual(complete("--skip", ""), CHECKS)
        self.assertEqual(complete("--require", "count,ti"), {"count,ticks"})
        self.assertEqual(complete("show", "--format", "j"), {"json", "junit"})
        self.assertEqual(complete("compare", "--format", "=", "j"), {"json"})

    def test_every_check_is_explained(self) -> None:
        page = (SOURCE / "docs/verdicts.md").read_text()
        self.assertEqual(set(re.findall(r"^\| `(\S+)` \| (?:quick|full) ", page, re.M)), CHECKS)

    def test_generated_pages(self) -> None:
        done = subprocess.run([sys.executable, SOURCE / "docs/generate.py", "--check"], check=False)
        self.assertEqual(done.returncode, 0)

    def test_links(self) -> None:
        for page in PAGES:
            for target in re.findall(r"\]\(([\w./-]+)\)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
        for page in PAGES[1:]:
            self.assertIn(f"docs/{page.name}", PAGES[0].read_text())


if __name__ == "__main__":
    unittest.main(verbosity=2)
