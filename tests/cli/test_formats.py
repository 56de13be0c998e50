"""Markdown, TAP and JUnit as their real consumers read them, with friendly and hostile text."""

import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from harness import DENIED, FAULTY, FORMATS, HEALTHY, MACHINES, STATUS
from harness import Case, Json, main, places, ticks_table

PARTLY = HEALTHY + "on 3 held=8\n"
MARKDOWN_TAGS = set("body h3 ul li p pre code table thead tbody tr th td".split())
CONTROLS = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\ufffe\uffff]"
# Each is short enough for a brand string.
HOSTILE = (
    "\033[2J\033]0;title\a\x9b\u202e\uffff\r\b",
    "a\nok 1\nBail out!\n```\n# b",
    "<img src=x>]]>&lt;\"<!--",
    "`x` ``` | \\| *a* [b](c) www.a.example \\",
    "';touch pwned;'$(touch pwned)`>pwned`%n%s",
)


def consume(command: str, text: str) -> "subprocess.CompletedProcess[str]":
    Path("input").write_text(text)
    return subprocess.run([*command.split(), "input"], capture_output=True, text=True, check=False)


def outcomes(report: Json) -> list[str]:
    return [o for cpu in report["cpus"] for o in (*cpu["checks"].values(), cpu["verdict"])]


class Consumers(Case):
    def markdown(self, text: str, report: Json) -> ElementTree.Element:
        html = consume("cmark-gfm --unsafe -e table -e autolink -e strikethrough", text).stdout
        page = ElementTree.fromstring(f"<body>{html}</body>")
        self.assertLessEqual({element.tag for element in page.iter()}, MARKDOWN_TAGS, html)
        (heading,) = page.iter("h3")
        self.assertIn(report["verdict"], heading.text or "")
        verdicts = {(row[-1].text or "").lower() for row in page.findall("table/tbody/tr")}
        self.assertEqual(verdicts, {cpu["verdict"] for cpu in report["cpus"]}, html)
        return page

    def tap(self, text: str, report: Json) -> None:
        proved = consume("prove --norc --exec cat", text)
        wanted = outcomes(report)
        bad = wanted.count("fail") + wanted.count("unmeasured")
        self.assertEqual(proved.returncode == 0, report["verdict"] == "pass", proved.stdout)
        self.assertIn(f"Tests={len(wanted)},", proved.stdout)
        self.assertIn(f"Failed: {bad})" if bad else "Result: PASS", proved.stdout)
        self.assertNotRegex(proved.stdout + proved.stderr, "Parse errors|Bailout")

    def junit(self, text: str, report: Json) -> ElementTree.Element:
        linted = consume("xmllint --nonet", text)
        self.assertEqual((linted.returncode, linted.stderr), (0, ""))
        (suite,) = ElementTree.fromstring(linted.stdout)
        meaning = {"failure": "fail", "error": "unmeasured", "skipped": "skipped"}
        found = [meaning[case[0].tag] if len(case) else "pass" for case in suite.iter("testcase")]
        self.assertEqual(found, outcomes(report))
        totals = [len(found), *map(found.count, meaning.values())]
        keys = ("tests", "failures", "errors", "skipped")
        self.assertEqual([int(suite.attrib[key]) for key in keys], totals)
        return suite

    def test_each_consumer_sees_the_verdicts_and_unmeasured_is_no_pass(self) -> None:
        for verdict, machine in [*MACHINES.items(), ("unmeasured", DENIED), ("unmeasured", PARTLY)]:
            report = self.ended(self.on(machine, "--format", "json"), STATUS[verdict]).json
            for read in (self.markdown, self.tap, self.junit):
                with self.subTest(machine=machine, format=read.__name__):
                    read(self.on(machine, "--format", read.__name__).out, report)

    def test_a_pass_with_an_explained_miscount_says_so_in_every_format(self) -> None:
        machine = "include zen2\non 0-7 spec-lock-map=1"
        report = self.ended(self.on(machine, "--format", "json"), 0).json
        shown = {form: self.show(report, "--format", form).out for form in FORMATS}
        (heading,) = self.markdown(shown["markdown"], report).iter("h3")
        self.assertIn("ticks are inexact", heading.text or "")
        for form in ("tap", "junit"):
            self.assertIn("conditional-branches: explained", shown[form])
        for text in shown.values():
            self.assertNotRegex(text, "count exactly|are exact")

    def test_a_vector_width_without_a_weight_is_named_as_not_checked(self) -> None:
        for cpu, named in (("19", True), ("0", False)):
            run = self.ended(self.on("include alder-lake", "-v", "--only=events", "--cpus", cpu), 0)
            self.assertEqual("vector widths" in run.words.partition("Not checked")[2], named)

    def test_a_soak_too(self) -> None:
        report = self.on(FAULTY, "soak", "--duration", "20ms", "--format", "json").json
        for read in (self.markdown, self.tap, self.junit):
            read(self.show(report, "--format", read.__name__).out, report)

    def stays_text(self, path: str) -> None:
        for verbose in ((), ("--verbose",)):
            shown = {f: self.host("show", path, "--format", f, *verbose) for f in FORMATS}
            for run in shown.values():
                self.assertNotRegex(self.ended(run, 1).out + run.err, CONTROLS)
            for read in (self.markdown, self.tap, self.junit):
                read(shown[read.__name__].out, shown["json"].json)
        self.save(HEALTHY, "healthy.json")
        for files in ((path, "healthy.json"), ("--baseline", "healthy.json", path)):
            self.assertNotRegex(self.ended(self.host("compare", "-v", *files), 1).out, CONTROLS)

    def test_hostile_text_in_a_file_stays_text(self) -> None:
        options = ("--tables", self.write("mine.json", ticks_table()), "--label", "mine")
        machine = FAULTY + "set brand=mine kernel=6.1-mine build=mine\nlog Performance Events: mine"
        original = json.dumps(self.save(machine, "r.json", *options))
        for text in HOSTILE:
            with self.subTest(text):
                report = json.loads(original)
                for node, key in places(report, lambda v: isinstance(v, str) and "mine" in v):
                    node[key] = text
                held = report["machine"]
                held["pmus"][0]["name"] = held["cpus"][0]["microcode"] = report["pmucheck"] = text
                held["environment"]["hypervisor"] = held["settings"][text] = text
                self.stays_text(self.write("hostile.json", report))

    def test_hostile_text_from_the_machine_stays_text(self) -> None:
        name = "\033[2J<b>|`'$(>pwned)\udcff"
        machine = FAULTY.replace("pmu cpu", f"pmu {name} cpus=0-3") + f"set brand={name}\n"
        report = self.save(machine, "r.json", "--label", name)
        self.assertEqual(report["pmus"][0]["name"], "\\x1b[2J<b>|`'$(>pwned)\\xff")
        self.stays_text("r.json")
        for command in ("check", "report", "identify", "preflight", "discover"):
            run = self.on(machine, command, *["--verbose"] * (command != "identify"))
            self.assertIn("<b>", run.out + run.err)
            self.assertNotRegex(run.out + run.err, CONTROLS)

    def test_hostile_text_in_an_error_stays_on_its_line(self) -> None:
        for text in HOSTILE:
            for before in ("show", "--core", "--only", "--cpus", "--tables", "--event", "--"):
                run = self.host(before, text)
                self.refused(run)
                self.assertNotRegex(run.err, CONTROLS)

    def test_a_printable_label_arrives_as_it_was_written(self) -> None:
        for label in (*HOSTILE[2:], "Büro 東京"):
            report = self.save(FAULTY, "r.json", "--label", label)
            self.assertEqual(report["label"], label)
            page = self.markdown(self.show(report, "--format", "markdown").out, report)
            self.assertEqual(page.findtext("h3/code"), label)
            suite = self.junit(self.show(report, "--format", "junit").out, report)
            self.assertIn(label, suite.attrib["name"])

    def test_a_shell_takes_hostile_names_in_a_command_as_words(self) -> None:
        table, pmu = self.write(HOSTILE[-1] + " *.json", ticks_table()), "a';>pwned;'$(>pwned)"
        machine = FAULTY.replace("pmu cpu", f"pmu {pmu} cpus=0-3")
        text = self.on(machine, "--tables", table, "--event", f"{pmu}/branches=0xc4").out
        commands = re.findall(r"pmucheck --only.*", text)
        self.assertTrue(commands, text)
        for command in commands:
            script = f"pmucheck() {{ printf '%s\\n' \"$@\"; }}; {command}"
            words = subprocess.check_output(["sh", "-c", script], text=True).splitlines()
            self.assertLessEqual({table, f"{pmu}/branches=0xc4"}, set(words))
            self.assertEqual(os.listdir(), [table])
            self.ended(self.on(machine, *words), 1)


if __name__ == "__main__":
    main("cmark-gfm", "prove", "xmllint")
