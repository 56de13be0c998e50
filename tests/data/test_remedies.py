"""What every remedy in data/causes.json must tell its reader."""

import re
import subprocess
import unittest

from tables import TABLES, TOP

TABLE = TABLES["causes"]
LISTS = TABLE["causes"] + TABLE["shared_remedies"]
TEXTS = [remedy["text"] for row in LISTS for remedy in row["remedies"] if "text" in remedy]


def remedies_with(command: str) -> list[str]:
    found = ["\n".join(text) for text in TEXTS if any(re.match(command, line) for line in text)]
    assert found, command
    return found


class Remedies(unittest.TestCase):
    def test_a_changed_setting_says_how_long_it_lasts(self) -> None:
        for text in remedies_with(r" .*(sysctl |setprop |mount |tee /sys/(?!.*online))"):
            self.assertIn("next boot", text)

    def test_wider_access_says_that_it_weakens_security(self) -> None:
        settings = "paranoid=|ptrace_scope=|user_access=|rdpmc|perf_harden|cap-add"
        for text in remedies_with(f" .*({settings})"):
            if "Go back to the default" in text:
                continue
            self.assertRegex(text, "weakens? .*security")

    def test_each_command_is_valid_shell(self) -> None:
        commands = [line for text in TEXTS for line in text if line.startswith(" ")]
        for command in commands:
            if "Set-VMProcessor" not in command:
                done = subprocess.run(["sh", "-n", "-c", command], check=False)
                self.assertEqual(done.returncode, 0, command)

    def test_each_condition_is_one_that_the_code_can_state(self) -> None:
        source = "".join(path.read_text() for path in (TOP / "src").rglob("*.c"))
        whens = [each.get("when", "") for row in LISTS for each in (row, *row["remedies"])]
        for word in set(re.findall(r"(?:^| )!?([\w-]+)", " ".join(whens))) - {"aarch64", "riscv64", "x86_64"}:
            self.assertTrue(re.search(f'[" ]{word}["= ]', source), word)

    def test_a_refinement_has_the_severity_of_its_cause(self) -> None:
        severities = {cause["id"]: cause["severity"] for cause in TABLE["causes"]}
        for cause in TABLE["causes"]:
            self.assertEqual(cause["severity"], severities[cause.get("refines", cause["id"])])

    def test_the_shared_remedies_are_exactly_those_in_use(self) -> None:
        used = {remedy["use"] for row in LISTS for remedy in row["remedies"] if "use" in remedy}
        self.assertEqual(used, {shared["id"] for shared in TABLE["shared_remedies"]})


if __name__ == "__main__":
    unittest.main(verbosity=2)
