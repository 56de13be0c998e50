"""Follows a remedy on a real kernel: an ordinary user runs its command as it is printed."""

import re
from dataclasses import dataclass
from shlex import quote
from typing import ClassVar

from guest import Machine

# The commands of a remedy are the lines of its finding that are indented by eight spaces.
SCRIPT = """
chmod u+s /bin/sudo
mkdir -p /etc/sysctl.d /etc/tmpfiles.d
setting event_paranoid 1
cd "$(su user -c 'mktemp -d')"
printf '%s\\n' '#!/bin/sh' 'exec racer' >prog && chmod +x prog
export PATH=$PWD:/opt/rr-{rr}/bin:/bin:/usr/bin HOME=$PWD
# busybox's sh would prefer its own ps.
as_user() {{ su -m user -c 'ps() {{ /bin/ps "$@"; }}; '"$1" 2>&1; }}
{problem}
as_user {run} | tee before
command=$(sed -n '/\\[{cause}\\]/,/^$/s/^        //p' before | grep -m 1 -F -e {word})
printf '@command\\n%s\\n@followed\\n' "$command"
as_user "$command" >followed
status=$?
cat followed
printf '@status\\n%s\\n@then\\n' $status
{then}
echo @after
as_user {again}
echo @rr
as_user {record} && echo replayed
"""
RECORD = "cpus=$(pmucheck preflight 2>/dev/null) && race $cpus"


@dataclass
class Remedy:
    """`problem` and `then` run as root, and the rest as the user."""

    cause: str
    word: str  # tells the command from the remedy's other commands
    problem: str
    run: str
    shows: str = ""  # a pattern for what the command prints
    status: str = "0"  # a pattern for the command's
    then: str = ""  # what the remedy leaves to the next boot, or says in words
    again: str = ""  # by default, `run`
    record: str = RECORD
    avoided: bool = False  # the finding is still true afterwards, but does no harm
    rr: str = "new"

    def script(self) -> str:
        quoted = {name: quote(getattr(self, name)) for name in ("word", "run", "record")}
        return SCRIPT.format(**vars(self) | quoted | {"again": quote(self.again or self.run)})


class Followed(Machine):
    kernels: ClassVar[tuple[str, ...]] = ("6.12",)
    quick: ClassVar[tuple[str, ...]] = ()
    remedies: ClassVar[dict[str, Remedy]]

    @classmethod
    def setUpClass(cls) -> None:
        releases = sorted({remedy.rr for remedy in cls.remedies.values()})
        cls.options += " --package procps" + "".join(f" --rr {release}" for release in releases)
        cls.commands = {name: remedy.script() for name, remedy in cls.remedies.items()}
        super().setUpClass()

    def test_each_problem_goes_and_rr_then_replays(self) -> None:
        for name, remedy in self.remedies.items():
            with self.subTest(name):
                run = self.runs[name]
                before, command, followed, status, _, after, rr = re.split(
                    r"(?m)^@\w+\n", run.output
                )
                self.assertIn(f"[{remedy.cause}]", before, run)
                self.assertIn(remedy.word, command, run)
                self.assertRegex(status, f"^({remedy.status})$", run)
                self.assertRegex(f"\n{followed}", remedy.shows or ".*", run)
                self.assertEqual(f"[{remedy.cause}]" in after, remedy.avoided, run)
                self.assertRegex(after, r"The counters (are exact|pass)|can record on", run)
                self.assertTrue(rr.endswith("replayed\n"), run)
                self.assertEqual(run.errors, "", run)
