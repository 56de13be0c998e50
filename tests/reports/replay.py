#!/usr/bin/python3
"""Judges each saved NAME.json in this folder again, and compares the result with NAME.txt.

usage: replay.py [--refresh] [NAME...]     in the build folder

NAME.txt holds what `pmucheck show` prints, and its exit status. To make a test of a report, drop it
here, run `replay.py --refresh NAME`, and read what that wrote. After a change of wording,
`make refresh-reports` writes them all again; the diff must then show no change of verdict.
"""

import argparse
import difflib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
SCHEMA = FOLDER.parents[1] / "data/report.schema.json"
PMUCHECK = Path(os.environ.get("PMUCHECK", "pmucheck")).resolve()


def show(report: Path, *options: str) -> "subprocess.CompletedProcess[str]":
    command = [str(PMUCHECK), "show", report.name, *options]
    return subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, check=False)


def schema_errors(report: Path) -> Iterator[str]:
    """Of the report as it is written today: a stranger's file may have been through an editor."""
    try:
        from jsonschema import Draft202012Validator
    except ImportError:
        return
    validator = Draft202012Validator(json.loads(SCHEMA.read_text()))
    for error in validator.iter_errors(json.loads(show(report, "--format", "json").stdout)):
        yield f"{list(error.absolute_path)}: {error.message}"


def problems(report: Path, refresh: bool) -> Iterator[str]:
    shown, expected = show(report), report.with_suffix(".txt")
    text = f"{shown.stdout}\nexit status {shown.returncode}\n"
    if shown.returncode not in (0, 1, 3) or shown.stderr:
        yield f"exit status {shown.returncode}: {shown.stderr.strip()}"
        return
    if refresh:
        expected.write_text(text)
    if not expected.exists():
        yield f"{expected.name} is missing; --refresh writes it"
        return
    lines = expected.read_text().splitlines(), text.splitlines()
    yield from difflib.unified_diff(*lines, expected.name, "pmucheck show", lineterm="")
    yield from schema_errors(report)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__.partition("usage: ")[2])
    parser.add_argument("--refresh", action="store_true", help="write the expected text")
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all")
    options = parser.parse_args()
    # An expected text whose report has gone fails too.
    present = {path.stem for path in FOLDER.iterdir() if path.suffix in (".json", ".txt")}
    names = options.names or sorted(present)
    failed = not names
    for name in names:
        found = list(problems(FOLDER / f"{name}.json", options.refresh))
        print(f"{'FAIL' if found else 'ok'} {name}", *found, sep="\n")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
