"""`pmucheck reproduce` on the model's reports: what it writes compiles, and what it refuses."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from programs import BODIES, NEOVERSE, SKYLAKE

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from harness import FAULTY, HEALTHY, NO_PMU, SOURCE, Case, Json, Run, main, places

WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wformat=2", "-Werror")
FULL = "--level full --skip wrap --cpus 0,1"
MACHINES = {"x86_64": (SKYLAKE, "0x1c4"), "aarch64": (NEOVERSE, "0x21")}
# Between them they take every part of the templates: a fault, the run, and a piece of the program.
FAULTS = [
    ("add-each amount=1 event=TICKS", "--only count", "overhead_of"),
    ("add amount=1 event=TICKS when=timer", "--only interrupts", "PERF_COUNT_SW_CPU_CLOCK"),
    ("add amount=1 event=TICKS when=page-fault,traced", FULL, "PTRACE_SYSCALL"),
    ("add amount=1 event=TICKS when=signal,company", FULL, "has_room"),
    ("add amount=1 event=TICKS when=sleep,inherited", FULL, "CLONE_VFORK"),
    ("add amount=1 event=TICKS when=migrate", FULL, "SYS_sched_setaffinity"),
    ("add amount=1 event=TICKS when=sibling,ring", FULL, "thread_siblings_list"),
    ("never-stops event=TICKS", "--only count", "the event is disabled"),
    ("lost-interrupt when=signal", FULL, "raise(SIGUSR1)"),
    ("early-interrupt amount=100", "--only overflow", "highest = INT64_MAX"),
    ("period-ignored", "--only overflow", "PERF_EVENT_IOC_PERIOD"),
    ("stray-samples", "--only sampling", "loop_end"),
    ("user-add amount=100000", "--only user-read", "read_counter"),
    ("user-as-kernel", "--only privilege", "exclude_user"),
    ("zero when=thread", "--only child-tasks", "CLONE_THREAD"),
    ("add amount=1 event=TICKS when=running-child", "--only child-tasks", "childs_count"),
    ("add amount=-1 counter=2", "--only groups", "member %d of a group"),
    ("cgroup-leak", "--only cgroups", "remove_cgroup"),
    ("zero when=cpu-wide", "--only system-wide", "&attr, -1, cpu"),
    ("no-rotation", "--only multiplex", "PERF_FORMAT_TOTAL_TIME_RUNNING"),
    ("instruction event=TICKS name=*contended* amount=1000000", "--only catalogue", "start_rival"),
]
HOSTILE = '*/ int injected; /* ??/\n"); int injected; %n%s @cpu@ \\\n%include ring\n\u202e */ \\'


def compilers(arch: str) -> list[list[str]]:
    gcc = f"{arch}-linux-gnu-gcc"
    clang = [["clang", f"--target={arch}-linux-gnu"]] if shutil.which("clang") else []
    return [[gcc], *clang] if shutil.which(gcc) else []


def code_of(source: str) -> str:
    """What is left of a program once a real preprocessor has taken its comments out."""
    lines = "".join(line for line in source.splitlines(True) if not re.match("#(inc|err)", line))
    command = ["cc", "-E", "-P", "-trigraphs", "-x", "c", "-"]
    return subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout


class Programs(Case):
    def report(self, machine: str, options: str = "") -> Json:
        text, _ = self.start(machine, *options.split(), "--format", "json").communicate()
        Path("report.json").write_bytes(text)
        report: Json = json.loads(text)
        return report

    def reproduce(self, *options: str) -> Run:
        return self.host("reproduce", "report.json", *options)

    def assert_compiles(self, source: str, arch: str, level: int = 2) -> None:
        if not compilers(arch):
            self.skipTest(f"needs {arch}-linux-gnu-gcc")
        Path("fault.c").write_text(source)
        for compiler in compilers(arch):
            command = [*compiler, *WARNINGS, f"-O{level}", "-c", "fault.c", "-o", "../fault.o"]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual((done.returncode, done.stderr), (0, ""), source)

    def test_each_kind_of_program_compiles_for_both_architectures(self) -> None:
        for arch, (machine, ticks) in MACHINES.items():
            for number, (fault, options, piece) in enumerate(FAULTS):
                with self.subTest(f"{arch}: {fault}"):
                    fault = fault.replace("TICKS", ticks)
                    self.report(f"{machine}on 0-3 smt=1\nset caps=root\nfault {fault} cpus=1\n", options)
                    source = self.ended(self.reproduce(), 0).out
                    self.assertIn(piece, source)
                    self.assertLess(source.count("\n"), 220)
                    self.assert_compiles(source, arch, number % 4)

    def test_a_plain_miscount_takes_only_its_own_parts(self) -> None:
        self.report(FAULTY)
        source = self.ended(self.reproduce(), 0).out
        self.assertLessEqual(source.count("\n"), 130)
        self.assertIn(".config = 0x1c4,", source)
        self.assertIn("lowest = 1000, highest = 1000;", source)
        self.assertNotRegex(source, "ptrace|mmap|ioctl|signal|fork")

    def test_the_reports_of_older_releases_work(self) -> None:
        faulty = 0
        for report in sorted((SOURCE / "tests/reports").glob("*.json")):
            with self.subTest(report.name):
                shown = report.with_suffix(".txt").read_text()
                run = self.host("reproduce", str(report))
                self.assertEqual(run.status == 0, "pmucheck reproduce" in shown, run.err)
                if "\nFAIL " in shown:
                    faulty += 1
                    arch = "aarch64" if "__aarch64__" in self.ended(run, 0).out else "x86_64"
                    self.assert_compiles(run.out, arch)
        self.assertGreater(faulty, 3)

    def test_arm64_forms_get_the_extensions_that_the_catalogue_has(self) -> None:
        line = re.findall(r"\.arch\s+(\S+)", (SOURCE / "probes/aarch64/forms.S").read_text())[0]
        fault = "fault instruction cpus=1 event=0x21 name=csel* amount=1000000"
        self.report(f"{NEOVERSE}{fault}\n", "--only catalogue")
        self.assertIn(f'".arch {line}\\n"', self.ended(self.reproduce(), 0).out)

    def test_a_program_that_cannot_measure_exits_with_2(self) -> None:
        machine, ticks = MACHINES[os.uname().machine]
        self.report(f"{machine}fault add-each amount=1 cpus=1 event={ticks}\n")
        self.ended(self.reproduce("-o", "fault.c"), 0)
        subprocess.run(["cc", "fault.c", "-o", "../fault"], check=True)
        for cpu, words in (("1023", "CPU 1023"), ("first", "usage")):
            done = subprocess.run(["../fault", cpu], capture_output=True, text=True, check=False)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(words, done.stderr)

    def test_cpus_picks_another_fault(self) -> None:
        self.report(FAULTY + "fault lost-interrupt cpus=1,3\n")
        self.assertIn("int cpu = 2;", self.reproduce().out)
        other = self.reproduce("--cpus", "3").out
        self.assertIn("int cpu = 3;", other)
        self.assertIn("PERF_EVENT_IOC_REFRESH", other)
        self.refused(self.reproduce("--cpus", "0"), "nothing to reproduce", "no fault was found")
        self.refused(self.reproduce("--cpus", "9"), "no CPU 9")

    def test_a_note_that_stops_rr_is_taken_only_without_a_fault(self) -> None:
        self.report(FAULTY + "fault late-interrupt amount=900 cpus=1\n")
        self.assertIn("overcounted", self.reproduce().out)
        self.assertIn("the skid that rr allows", self.reproduce("--cpus", "1").out)

    def test_it_says_why_there_is_no_program(self) -> None:
        for machine, options, words in (
            (HEALTHY, "", "no fault was found"),
            (NO_PMU, "", "no fault was measured"),
            (HEALTHY + "fault steps amount=-1\n", "--only single-step", "step-mismatch on CPUs 0-3"),
        ):
            with self.subTest(words):
                self.report(machine, options)
                self.refused(self.reproduce("-o", "fault.c"), "report.json", words)
                self.assertFalse(Path("fault.c").exists())
                for form in ("text", "markdown"):
                    shown = self.host("show", "report.json", "--format", form).out
                    self.assertNotIn("pmucheck reproduce", shown)

    def test_the_command_that_a_finding_gives_works(self) -> None:
        self.report(FAULTY + "fault lost-interrupt cpus=3\n")
        for form, wanted in (("text", ["2", "3"]), ("markdown", ["2"])):
            shown = self.host("show", "report.json", "--format", form).out
            commands = re.findall(r"pmucheck reproduce REPORT.json ([^`\n]*)", shown)
            self.assertEqual([command.split()[1] for command in commands], wanted)
            for command, cpu in zip(commands, wanted):
                self.ended(self.reproduce(*command.split()), 0)
                self.assertIn(f"int cpu = {cpu};", Path("fault.c").read_text())

    def test_no_input_is_overwritten(self) -> None:
        self.report(FAULTY)
        before = Path("report.json").read_text()
        Path("link.c").symlink_to("report.json")
        for name in ("report.json", "link.c"):
            self.refused(self.reproduce("-o", name), "would overwrite an input")
        self.refused(self.reproduce("-o", "missing/fault.c"), "cannot write")
        self.assertEqual(Path("report.json").read_text(), before)

    def test_text_from_a_report_stays_text(self) -> None:
        report = self.report("include alder-lake\nfault add-each amount=1 cpus=19\n", "--only count")
        clean = self.ended(self.reproduce(), 0).out
        report["pmucheck"] += HOSTILE
        names = ("cpu_atom", report["machine"]["kernel"])
        for node, key in places(report, lambda value: value in names):
            node[key] += HOSTILE
        self.write("report.json", report)
        source = self.ended(self.reproduce(), 0).out
        self.assertGreater(source.count("int injected"), 4)
        literal = r'"/sys/bus/(?:[^"\\\n]|\\.)*"'
        self.assertEqual(*(re.sub(literal, "", code_of(text)) for text in (source, clean)))
        self.assert_compiles(source, "x86_64")

    def test_a_loop_comes_from_the_catalogue_and_never_from_a_report(self) -> None:
        fault = "fault instruction cpus=1 event=0x1c4 name=cmovne* amount=1000000\n"
        for machine, options, start in (
            (FAULTY, "--only count", ""),
            (SKYLAKE + fault, "--only catalogue", "cmovne"),
        ):
            report = self.report(machine, options)
            names = {probe["name"] for probe in report["probes"] if not start}
            for node, key in places(report, lambda value: isinstance(value, str)):
                if node[key] in names or (start and node[key].startswith(start)):
                    node[key] += "; int3"
            self.write("report.json", report)
            self.refused(self.reproduce(), "has no loop called", "int3")

    def test_the_users_probe_must_be_given_again(self) -> None:
        for arch, (machine, _) in MACHINES.items():
            body = f'# expect instructions=9\n{BODIES[arch]}/* "quoted"; \\n ??/ é */\n'
            Path("body.s").write_text(body)
            Path("other.s").write_text(BODIES[arch])
            self.report(machine, "--only count --probe body.s")
            self.assertIn("--probe FILE -o", self.host("show", "report.json").out)
            self.refused(self.reproduce(), "body.s", "--probe")
            self.refused(self.reproduce("--probe", "other.s"), "body.s", "differs")
            self.refused(self.reproduce("--probe", "body.s", "-o", "body.s"), "overwrite")
            source = self.ended(self.reproduce("--probe", "body.s"), 0).out
            self.assertIn(BODIES[arch].splitlines()[1], source)
            self.assertIn("11 in each iteration", source)
            self.assert_compiles(source, arch)


if __name__ == "__main__":
    main("cc")
