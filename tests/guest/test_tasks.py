"""The checks groups, child-tasks and cgroups on real kernels.

CPUs 0 and 1 are healthy. CPU 2 has a dead counter, and CPU 3 miscounts a child as it exits. Mounts
stand in for a kernel that confuses two cgroups.
"""

from shlex import quote

from guest import KINDS, Machine, Run, main, variant

CHECKS = ("groups", "child-tasks", "cgroups")
ONLY = f"--only {','.join(CHECKS)}"
CGROUPS = "--only count,cgroups --cpus 1"
WATCHDOG = "/proc/sys/kernel/nmi_watchdog"
TOP = "/sys/fs/cgroup"
ENTER = f"echo 0 >{TOP}/secret-ours/cgroup.procs"
READ_ONLY = f"mount -o remount,bind,ro {TOP}"
# Linux gives cgroups below the root perf_event only once some controller has been enabled.
MOUNT = f"mount -t cgroup2 none {TOP}; echo +pids >{TOP}/cgroup.subtree_control"
MISSES = (
    f"mount --bind {TOP}/secret-ours/cgroup.threads {TOP}/secret-theirs/cgroup.threads",
    f"mount --rbind {TOP}/secret-theirs {TOP}/secret-ours",
)
LEAKS = (READ_ONLY, f"mount --bind {TOP}/secret-ours {TOP}/secret-theirs")
# The instruction that chooses the system call exit.
EXITS = {"x86_64": "bytes-b83c000000", "aarch64": "bits-d2800ba8/ffffffff"}


def with_mounts(*steps: str, command: str = f"pmucheck {CGROUPS} --format json") -> str:
    """Runs a command in the cgroup secret-ours, with mounts of its own."""
    script = " && ".join([ENTER, *steps, f"exec {command}"])
    return f"unshare -m sh -c {quote(script)}"


def results(run: Run, check: str, cpu: int = 1) -> set[str]:
    return {row[check] for row in run.by_cpu("coverage")[cpu].values() if check in row}


class Tasks(Machine):
    commands = {
        "unmounted": f"json {CGROUPS}",
        "watchdog": f"cat {WATCHDOG}",
        "as-booted": "json --only groups --cpus 1",
        "prepare": f"""{MOUNT}
            mkdir {TOP}/secret-ours; [ $(cat {WATCHDOG}) = 0 ] || echo 0 >{WATCHDOG}""",
        "root": f"json {ONLY} --strict --cpus 0-1",
        "only-cgroup": with_mounts(
            f"mount --bind {TOP}/secret-ours /tmp", f"umount {TOP}", "mount -o remount,bind,ro /tmp"
        ),
        "denied": f"setting event_paranoid 2; su user -c 'pmucheck {ONLY} --cpus 1 --format json'",
        "busy-user": f"""mkdir {TOP}/secret-theirs; setting event_paranoid 0
            for name in theirs ours; do
                echo 0 >{TOP}/secret-$name/cgroup.procs
                taskset -c 1 sh -c 'while :; do :; done' & busy="$busy $!"
            done
            su user -c 'pmucheck {ONLY} --strict --cpus 1 --format json'
            status=$?; kill $busy; wait; exit $status""",
        "faults": f"json {ONLY} --cpus 1-3",
        "misses": with_mounts(*MISSES),
        "leaks": with_mounts(*LEAKS),
        "version-1": f"""mkdir /v1; mount -t cgroup -o perf_event none /v1; mkdir /v1/secret
            echo 0 >/v1/secret/cgroup.procs; json {CGROUPS}""",
        "left": f"find {TOP} /v1 -name 'pmucheck*'; pidof pmucheck",
    }

    def assert_note(self, name: str, cause: str, words: str) -> None:
        run = self.passed(name)
        self.assertIn("unavailable", results(run, "cgroups"), run)
        self.assertIn(words, run.findings(cause=cause)[0]["message"])

    def test_a_healthy_machine_passes_idle_or_busy(self) -> None:
        for name in ("root", "busy-user"):
            run = self.passed(name)
            found = [results(run, check) for check in CHECKS]
            self.assertEqual(found, [{"exact"}, {"exact"}, {"within-bounds"}], run)
        self.assertEqual(results(self.passed("version-1"), "cgroups"), {"within-bounds"})

    def test_the_watchdog_keeps_the_largest_group_from_running(self) -> None:
        run = self.passed("as-booted")
        holds = KINDS[self.machine] == "x86_64" and self.runs["watchdog"].output.strip() == "1"
        notes = [f for f in run.findings(cause="few-counters") if "never runs" in f["message"]]
        self.assertEqual(len(notes), int(holds), run)

    def test_what_cgroups_lack_is_told_apart(self) -> None:
        self.assert_note("unmounted", "feature-absent", "no cgroup file system")
        self.assert_note("only-cgroup", "feature-absent", "no second cgroup")
        self.assert_note("denied", "permission-needed", "cgroups")

    def test_each_fault_is_found_on_its_cpu(self) -> None:
        run = self.failed("faults", [2, 3])
        self.assertEqual(run.cpus_with(cause="group-error"), [2], run)
        self.assertEqual(run.cpus_with(cause="overcount"), [3], run)
        self.assertEqual([run.check("child-tasks")[cpu] for cpu in (2, 3)], ["pass", "fail"])

    def test_confused_cgroups_are_found(self) -> None:
        for name, words in (("misses", "misses work"), ("leaks", "runs outside")):
            (finding,) = self.failed(name, [1]).findings(severity="fault")
            self.assertEqual(finding["cause"], "cgroup-miscount")
            self.assertIn(words, finding["message"])

    def test_nothing_is_left_behind_and_no_cgroup_is_named(self) -> None:
        self.assertEqual(self.runs["left"].output.strip(), "")
        for name, run in self.runs.items():
            self.assertNotIn("secret", run.output, name)


class NoController(Machine):
    machine, kernels, quick = "neoverse-n1", ("6.12",), ()
    options = "--cpus 1 --append cgroup_disable=perf_event"
    commands = {
        "sweep": f"""mount -t cgroup2 none {TOP}; mkdir {TOP}/secret-ours; {ENTER}
            json --only count,cgroups"""
    }

    def test_the_kernel_is_named(self) -> None:
        (note,) = self.passed("sweep").findings(cause="feature-absent")
        self.assertIn("controller perf_event", note["message"])


def guest(where: str, ticks: str, quick: bool = False) -> type[Machine]:
    machine, kernel = where.split()
    options = f"--cpus 4 --with '2-2 dead 0x4' --with '3-3 event {ticks} {EXITS[KINDS[machine]]}'"
    kernels = {"kernels": (kernel,), "quick": (kernel,) if quick else ()}
    return variant(Tasks, machine, machine=machine, options=options, **kernels)


if __name__ == "__main__":
    main(
        guest("skylake 6.12", "0x1c4", quick=True),
        guest("zen2 new", "0xd1"),
        guest("big-little 6.1", "0x21"),
        NoController,
    )
