"""What no schema can say: references resolve, one row claims each CPU, the tables agree."""

import itertools
import unittest
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from tables import (
    CORES,
    EVENTS,
    RELEASES,
    RR,
    TABLES,
    Cpu,
    Row,
    cpus_of,
    events_of,
    is_range,
    microarchs_of,
    numbers,
    releases_of,
    rr_microarch,
)

# Where rr counts something other than our ticks, in its newest release.
RR_MISTAKES = {
    "GenuineIntel 0x6 0x86",  # Snow Ridge, taken for Ice Lake
    "GenuineIntel 0x6 0xb5 core",  # Arrow Lake-U, whose cores are Meteor Lake's
    "GenuineIntel 0x12 0x1 core",  # Nova Lake, taken for AMD's family 12h
    "AuthenticAMD 0x15 0x70",  # Stoney Ridge, taken for Zen 5
    "AuthenticAMD 0x19 0x30",  # Trento, taken for family 15h
    "AuthenticAMD 0x1a 0x2",  # Turin, likewise
}


def repeated(items: Iterable[Hashable]) -> list[Hashable]:
    return [item for item, count in Counter(items).items() if count > 1]


def clashes(matches: Iterable[Row]) -> list[str]:
    """The CPUs that two of these matches claim."""
    by_model: dict[tuple[str, int, int], list[Cpu]] = defaultdict(list)
    for cpu in itertools.chain.from_iterable(map(cpus_of, matches)):
        by_model[cpu[:3]].append(cpu)
    pairs = (pair for cpus in by_model.values() for pair in itertools.combinations(cpus, 2))
    return [str(first) for first, second in pairs if first.overlaps(second)]


def named_cpus() -> list[tuple[Row, Cpu]]:
    """Each CPU that has a match to itself, with its core."""
    exact = ((core, m) for core in CORES for m in core["match"] if not is_range(m))
    return [(core, cpu) for core, match in exact for cpu in cpus_of(match)]


class Vendors(unittest.TestCase):
    def test_names_are_unique(self) -> None:
        self.assertEqual(repeated(e for t in TABLES.values() for e in t.get("events", {})), [])
        self.assertEqual(repeated(core["name"] for core in CORES), [])

    def test_events_exist_and_are_used(self) -> None:
        self.assertEqual({name for core in CORES for name in core["events"]}, set(EVENTS))

    def test_a_core_has_one_event_for_a_role_and_ticks_among_them(self) -> None:
        for core in CORES:
            with self.subTest(core["name"]):
                self.assertEqual(len(events_of(core)), len(core["events"]))
                if "ticks" in core:
                    self.assertIn(core["ticks"], events_of(core))

    def test_otherwise_names_a_core_that_needs_no_other(self) -> None:
        final = {core["name"] for core in CORES if "otherwise" not in core}
        self.assertLessEqual({core["otherwise"] for core in CORES if "otherwise" in core}, final)

    def test_our_cores_fill_what_users_may_leave_out(self) -> None:
        for core in CORES:
            with self.subTest(core["name"]):
                self.assertLessEqual({"title", "match", "verified"}, set(core))
                self.assertTrue(core.get("fallback") or all(map(cpus_of, core["match"])))

    def test_no_two_rows_claim_one_cpu(self) -> None:
        matches = [match for core in CORES for match in core["match"]]
        self.assertEqual(clashes(m for m in matches if not is_range(m)), [])
        self.assertEqual(clashes(filter(is_range, matches)), [])

    def test_no_two_fallbacks_claim_one_vendor(self) -> None:
        matches = [match for core in CORES if core.get("fallback") for match in core["match"]]
        self.assertEqual(repeated(m.get("vendor", m.get("implementer", m.get("marchid"))) for m in matches), [])

    def test_only_instructions_count_plain_ones_and_they_are_inflated(self) -> None:
        for name, event in EVENTS.items():
            with self.subTest(name):
                instructions = event["role"] == "instructions"
                self.assertEqual(event["weights"].get("plain", 0), int(instructions))
                self.assertTrue(event["inflated"] or not instructions)


class Rr(unittest.TestCase):
    def test_releases_ascend(self) -> None:
        versions = [tuple(map(int, version.split("."))) for version in RELEASES]
        self.assertEqual(versions, sorted(set(versions)))

    def test_every_row_applies_to_some_release(self) -> None:
        self.assertEqual([row for row in RR["microarchs"] + RR["cpus"] if not releases_of(row)], [])

    def test_each_release_has_one_microarch_for_a_cpu(self) -> None:
        for release in RELEASES:
            with self.subTest(release):
                rows = [row for row in RR["cpus"] if release in releases_of(row)]
                entries = [entry["id"] for entry in microarchs_of(release)]
                self.assertCountEqual(entries, {row["microarch"] for row in rows})
                self.assertEqual(clashes(match for row in rows for match in row["match"]), [])

    def test_an_option_is_part_of_its_name(self) -> None:
        for entry in RR["microarchs"]:
            self.assertIn(entry.get("option", ""), entry["name"].lower())

    def test_rr_counts_our_ticks_but_for_its_known_mistakes(self) -> None:
        mistakes = set()
        for core, cpu in named_cpus():
            entry = rr_microarch(RELEASES[-1], cpu)
            if not entry or "ticks" not in entry:
                continue
            if numbers(entry["ticks"]) != numbers(events_of(core)[core["ticks"]]["config"]):
                mistakes.add(str(cpu))
            elif "skid" in core:
                self.assertEqual(entry["skid"], core["skid"], str(cpu))
        self.assertEqual(mistakes, RR_MISTAKES)

    def test_standing_follows_what_rr_makes_of_a_core(self) -> None:
        for core, cpu in named_cpus():
            entry = rr_microarch(RELEASES[-1], cpu)
            if not entry or "ticks" not in core:
                continue
            ticks = events_of(core)[core["ticks"]]
            with self.subTest(str(cpu)):
                if "ticks" not in entry:
                    self.assertEqual(ticks["standing"], "inexact")
                elif "skid" in core and str(cpu) not in RR_MISTAKES:
                    self.assertEqual((ticks["standing"], ticks["inflated"]), ("proven", False))


if __name__ == "__main__":
    unittest.main()
