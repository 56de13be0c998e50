"""`-o` to descriptors, pipes, links and other people's files."""

import json
import os
import shutil
import socket
import subprocess
import unittest
from pathlib import Path

from harness import HANG_SECONDS, HEALTHY, HOST, MODEL, Case, main, ticks_table

NOBODY = 65534


class Output(Case):
    def shell(self, script: str) -> str:
        """Runs a script in which `pmucheck` is the model of a healthy machine."""
        (self.scratch / "machine.txt").write_text(HEALTHY)
        env = os.environ | {"PMUCHECK_MODEL": str(self.scratch / "machine.txt"), "M": str(MODEL)}
        command = ["bash", "-ec", f'set -o pipefail; pmucheck() {{ "$M" "$@"; }}; {script}']
        return subprocess.check_output(command, env=env, text=True, timeout=HANG_SECONDS)

    def is_report(self, name: str) -> None:
        self.assertEqual(json.loads(Path(name).read_text())["format"], "pmucheck-report")


class Descriptors(Output):
    def test_a_log_is_appended_to(self) -> None:
        text = self.on(HEALTHY).out
        os.symlink("/dev/fd/5", "link")
        for where in [
            "/dev/stderr 2>>log",
            "/dev/stdout >>log",
            "/dev/fd/1 >>log",
            "/dev/fd/5 5>>log",
            "/proc/self/fd/5 5>>log",
            "/proc/thread-self/fd/2 2>>log",
            "//dev/./stderr 2>>log",
            "link 5>>log",
            "log 2>>log",
        ]:
            with self.subTest(where):
                self.shell(f"echo earlier >log; pmucheck -o {where}")
                self.assertEqual(Path("log").read_text(), "earlier\n" + text)

    def test_what_is_written_later_comes_after_it(self) -> None:
        self.shell("{ echo before >&5; pmucheck -o /dev/fd/5; echo after >&5; } 5>log")
        self.assertEqual(Path("log").read_text(), f"before\n{self.on(HEALTHY).out}after\n")

    def test_another_process_keeps_its_log(self) -> None:
        self.shell("echo earlier >log; exec 5>>log; (exec 5>&-; pmucheck -o /proc/$$/fd/5)")
        self.assertEqual(Path("log").read_text(), "earlier\n" + self.on(HEALTHY).out)

    def test_a_socket_as_under_systemd(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.ended(self.on(HEALTHY, "-o", "/dev/stdout", stdout=theirs), 0)
            self.assertEqual(ours.recv(1 << 16).decode(), self.on(HEALTHY).out)

    def test_a_pipe_that_does_not_block_gets_everything(self) -> None:
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        process = self.start(HEALTHY, "--level=full", "--verbose", stdout=writer)
        os.close(writer)
        with open(reader) as pipe:
            self.assertEqual(pipe.read(), self.on(HEALTHY, "--level=full", "--verbose").out)
        self.ended(self.finish(process), 0)

    def test_nothing_else_lands_inside_a_report(self) -> None:
        os.mkfifo("fifo")
        for line in [
            "report -o /dev/stdout >r.json",
            "report -o /dev/stdout >r.json 2>&1",
            "report -o /dev/stdout 2>&1 | cat >r.json",
            "report -o /dev/stderr 2>r.json",
            "report -o /dev/stderr >r.json 2>r.json",
            "report -o /dev/fd/5 5>r.json >&5",
            "report -o r.json >r.json",
            "report -o r.json 2>r.json",
            "report -o - >r.json 2>&1",
            "report -o fifo >fifo & cat fifo >r.json; wait $!",
            "report -o fifo & cat fifo >r.json; wait $!",
            "soak --duration 2s --cpus 0 --format json >r.json 2>&1",
            "preflight --format json >r.json 2>&1",
        ]:
            with self.subTest(line):
                self.shell(f"exec 2>/dev/null; pmucheck {line}")
                self.is_report("r.json")

    def test_the_summary_still_goes_to_a_stream_of_its_own(self) -> None:
        self.assertIn("# pmucheck", self.shell("pmucheck report -o /dev/stderr 2>r.json"))

    def test_a_bad_place_is_refused_before_a_long_run(self) -> None:
        os.symlink("nowhere", "dangling")
        os.symlink("loop", "loop")
        for path in ("/dev/fd/9", "/dev/stdin", "dangling", "loop", "x" * 256, "new/"):
            with self.subTest(path):
                self.refused(self.on(HEALTHY, "soak", "--duration=30d", "-o", path), "cannot write")


class Files(Output):
    def test_the_longest_name(self) -> None:
        for _ in ("new", "replaced"):
            self.save(HEALTHY, "x" * 255)
            self.assertEqual(os.listdir(), ["x" * 255])

    def test_a_chain_of_links_stays(self) -> None:
        self.shell("mkdir a b; echo old >b/r.json; ln -s ../b/r.json a/one; ln -s a/one two")
        self.save(HEALTHY, "two")
        self.is_report("b/r.json")
        self.assertTrue(Path("two").is_symlink() and Path("a/one").is_symlink())


@unittest.skipUnless(os.getuid() == 0, "only root can act as two users")
class Owners(Output):
    def owner_and_mode(self, name: str) -> tuple[int, int, int]:
        about = os.stat(name)
        return about.st_uid, about.st_gid, about.st_mode & 0o7777

    def test_root_leaves_a_private_file_with_its_user(self) -> None:
        self.shell(f"echo old >r.json; chown {NOBODY}:{NOBODY} r.json; chmod 600 r.json")
        self.save(HEALTHY, "r.json")
        self.assertEqual(self.owner_and_mode("r.json"), (NOBODY, NOBODY, 0o600))

    def test_a_user_writes_a_shared_file_whatever_its_directory_allows(self) -> None:
        self.save(HEALTHY, "r.json")
        self.shell("chmod a+rx .. . r.json; mkdir shared")
        program = shutil.copy(HOST, self.scratch)
        for mode in ("755", "777", "1777"):
            with self.subTest(mode):
                self.shell(f"chmod {mode} shared; echo old >shared/r.json; chmod 666 shared/r.json")
                run = self.host(
                    *("show", "r.json", "-o", "shared/r.json"), executable=program, user=NOBODY
                )
                self.ended(run, 0)
                self.is_report("shared/r.json")
                self.assertEqual(self.owner_and_mode("shared/r.json"), (0, 0, 0o666))
                self.assertEqual(os.listdir("shared"), ["r.json"])


class SeveralFiles(Case):
    def test_each_gets_the_format_of_its_extension_in_either_case(self) -> None:
        starts = {"a.xml": "<?xml", "a.JSON": "{", "a.md": "###", "a.Tap": "TAP", "a": "The counters"}
        options = [f"--output={name}" for name in starts]
        for command in (["check"], ["soak", "--duration=50ms"]):
            self.ended(self.on(HEALTHY, *command, *options), 0)
            for name, start in starts.items():
                self.assertTrue(Path(name).read_text().startswith(start), name)

    def test_report_writes_a_summary_and_still_saves_the_readings(self) -> None:
        run = self.ended(self.on(HEALTHY, "report", "-o", "r.md"), 0)
        self.assertTrue(Path("r.md").read_text().startswith("### pmucheck: pass"))
        (saved,) = Path().glob("*.json")
        self.assertIn(saved.name, run.err)
        self.ended(self.host("show", saved.name), 0)

    def test_no_input_is_lost(self) -> None:
        self.save(HEALTHY, "x.json")
        self.write("t.json", ticks_table())
        Path("link.json").symlink_to("x.json")
        before = [Path(name).read_bytes() for name in ("x.json", "t.json")]
        for line in (
            "show x.json --format markdown -o x.json",
            "show x.json --format text -o link.json",
            "compare x.json -o ./x.json",
            "check --baseline x.json --format tap -o x.json",
            "check --tables t.json -o t.json",
            "discover --tables t.json -o t.json",
        ):
            self.refused(self.on(HEALTHY, *line.split()), "would overwrite an input")
        self.refused(self.on(HEALTHY, "-o", "x.json", "-o", "link.json"), "twice")
        self.ended(self.host("show", "x.json", "-o", "x.json"), 0)
        self.assertEqual([Path(name).read_bytes() for name in ("x.json", "t.json")], before)


if __name__ == "__main__":
    main()
