#!/usr/bin/python3
"""`discover` audits whole lists on real kernels, and finds the one event that differs."""

from guest import Json, Machine, main

# A list of 400 events. The emulated PMU reads 0 for those that its description lacks.
WRITE_LIST = """{
    echo [
    for n in $(seq 0 399); do
        [ $n = 0 ] || echo ,
        printf '{"EventName": "EVENT_%d", FIELDS}' $n ARGUMENTS
    done
    echo ]
} >/tmp/list.json"""


class Audit(Machine):
    broken: str
    instructions: str

    def events(self, name: str) -> dict[str, Json]:
        (kind,) = self.runs[name].report["pmus"]
        return {event["name"]: event for event in kind["events"]}

    def test_one_event_among_400_is_found_and_named(self) -> None:
        run = self.ended("list", 1, "fail")
        found = [(d["name"], d["cpus"]) for d in run.report["differences"]]
        self.assertEqual(found, [(self.broken, [1])])
        self.assertEqual(len(self.events("list")), 400)

    def test_the_other_cpus_agree(self) -> None:
        self.ended("healthy", 0, "pass")
        self.assertEqual(self.events("healthy")[self.broken]["result"], "exact")

    def test_the_kernels_list_passes(self) -> None:
        self.ended("all", 0, "pass")
        self.assertEqual(self.events("all")[self.instructions]["result"], "exact")

    def test_a_role_takes_a_name(self) -> None:
        self.passed("named")


def commands(fields: str, arguments: str, instructions: str) -> dict[str, str]:
    return {
        "write": WRITE_LIST.replace("FIELDS", fields).replace("ARGUMENTS", arguments),
        "list": "json discover --list /tmp/list.json",
        "healthy": "json discover --list /tmp/list.json --cpus 0,2",
        "all": "json discover --all --cpus 0,2",
        "named": f"json --cpus 0 --only count --event instructions={instructions}",
    }


class Skylake(Audit):
    machine = "skylake"
    options = "--cpus 3 --with '1-1 event 0x8c4 call'"
    kernels, quick = ("6.12",), ()
    broken, instructions = "EVENT_68", "instructions"
    commands = commands(
        '"EventCode": "0x%x", "UMask": "0x%x"', "$((0xc0 + n % 8)) $((n / 8))", instructions
    )


class NeoverseN1(Audit):
    machine = "neoverse-n1"
    options = "--cpus 3 --with '1-1 event 0x79 call'"
    kernels, quick = ("6.12",), ()
    broken, instructions = "EVENT_121", "inst_retired"
    commands = commands('"EventCode": "0x%x"', "$n", instructions)


class Zen4(Machine):
    machine = "zen4"
    kernels, quick = ("6.12",), ()
    commands = {"dispatch": "json discover 0x129 0x229 0x429"}

    def test_events_that_leave_out_read_modify_write_do_not_vary(self) -> None:
        (kind,) = self.ended("dispatch", 0, "pass").report["pmus"]
        self.assertEqual([e["result"] for e in kind["events"]], ["exact", "exact", "unmoved"])


if __name__ == "__main__":
    main(Skylake, NeoverseN1, Zen4)
