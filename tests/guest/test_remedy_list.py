#!/usr/bin/python3
"""A guest test follows each command in data/causes.json, or docs/testing.md says why none can."""

import json
import re
import unittest

import test_kvm
import test_riscv
from guest import SOURCE
from test_remedies import GUESTS

TABLE = json.loads((SOURCE / "data/causes.json").read_text())
GROUPS = {group["id"]: group["remedies"] for group in TABLE["causes"] + TABLE["shared_remedies"]}


def commands(group: str) -> list[str]:
    lines: list[str] = [line for remedy in GROUPS[group] for line in remedy.get("text", [])]
    return [line.strip() for line in lines if line.startswith(" ")]


def matching(cause: str, word: str) -> set[tuple[str, str]]:
    """The first command with this word that a finding of this cause can print, and its group."""
    groups = [remedy.get("use", cause) for remedy in GROUPS[cause]]
    found = [(group, line) for group in groups for line in commands(group) if word in line]
    return set(found[:1])


def listed() -> set[tuple[str, str]]:
    page = (SOURCE / "docs/testing.md").read_text()
    section = page.split("### Remedies")[1].split("\n#")[0].replace("\\|", "|")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| `(.+?)` \|", section)
    return {(group, line) for group, word in rows for line in commands(group) if word in line}


class Remedies(unittest.TestCase):
    def test_each_command_is_followed_or_listed_but_not_both(self) -> None:
        wanted = {(group, line) for group in GROUPS for line in commands(group)}
        followed = matching("undercount", test_kvm.WatchdogOnHost.word).union(
            matching("kernel-leak", test_riscv.Everyday.word),
            *(matching(r.cause, r.word) for guest in GUESTS for r in guest.remedies.values())
        )
        self.assertEqual(followed & listed(), set())
        self.assertEqual(wanted - followed - listed(), set())


if __name__ == "__main__":
    unittest.main()
