"""Reports and tables come from strangers, by way of editors, mail and Windows."""

import codecs
import gzip
import html
import json
import lzma
import resource
import shutil
import textwrap
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from harness import FAULTY, HEALTHY, Case, Json, Run, main, places, ticks_table


def rewritten(document: Json) -> Iterator[tuple[str, bytes]]:
    text = json.dumps(document, indent=4)
    backwards = json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    yield "byte-order mark", codecs.BOM_UTF8 + text.encode()
    yield "CRLF", (text + "\n").replace("\n", "\r\n").encode()
    yield "tabs and blank lines", b"\n\n" + json.dumps(document, indent="\t").encode() + b"\n \n"
    yield "one line", json.dumps(document, separators=(",", ":")).encode()
    yield "sorted keys", json.dumps(document, sort_keys=True).encode()
    yield "reversed keys", json.dumps(backwards).encode()
    yield "unknown fields", json.dumps(json.loads(text, object_hook=with_unknown_field)).encode()


def with_unknown_field(node: Json) -> Json:
    """Spares the objects whose keys are data, such as file names."""
    has_fields = node.keys() & {"format", "cpus", "cpu", "check", "name", "guest", "killed"}
    return node | {"from_the_future": [{"x": None}, 1.5]} if has_fields else node


class Files(Case):
    def setUp(self) -> None:
        super().setUp()
        self.report = self.save(FAULTY, "r.json", "--cpus", "1-2", "--label", "büro")
        self.table = ticks_table(weights={"cond-taken-back": 1, "cond-taken-forward": 1})

    def as_report(self, content: bytes) -> Run:
        Path("theirs.json").write_bytes(content)
        return self.host("show", "theirs.json", "--verbose")

    def as_table(self, content: bytes) -> Run:
        Path("theirs.json").write_bytes(content)
        return self.host("show", "r.json", "--verbose", "--tables", "theirs.json")

    def test_saved_in_another_way_they_read_the_same(self) -> None:
        plain = self.ended(self.as_report(Path("r.json").read_bytes()), 1)
        changed = self.ended(self.as_table(json.dumps(self.table).encode()), 1)
        self.assertIn("event-meaning", changed.out)
        for name, content in rewritten(self.report):
            with self.subTest(f"report: {name}"):
                self.assertEqual(self.as_report(content), plain)
        for name, content in rewritten(self.table):
            with self.subTest(f"table: {name}"):
                if name == "unknown fields":
                    self.refused(self.as_table(content), "from_the_future")
                else:
                    self.assertEqual(self.as_table(content), changed)

    def test_a_mistyped_key_of_a_table_is_named(self) -> None:
        match = {"vendor": "GenuineIntel", "family": "0x6", "model": "0x5e"}
        core = {"name": "mine", "vendor": "intel", "events": [], "match": [match], "source": "s"}
        mistakes: dict[str, Json] = {
            "modle": {"cores": [core | {"match": [match | {"modle": "0x5f"}]}]},
            "skids": {"cores": [core | {"skids": 100}]},
            "core": {"core": [core]},
            "probes": {"probes": []},
        }
        for key, rest in mistakes.items():
            table = {"format": "pmucheck-table", "version": 1} | rest
            self.refused(self.as_table(json.dumps(table).encode()), f"unknown key '{key}'")

    def test_truncated_anywhere(self) -> None:
        report = Path("r.json").read_bytes().rstrip()
        table = json.dumps(self.table, indent=1).encode()
        within_a_letter = report.index("ü".encode()) + 1
        for read, whole, ends in [
            (self.as_report, report, [*range(1, len(report), 499), within_a_letter, -1]),
            (self.as_table, table, [*range(1, len(table), 7), -1]),
        ]:
            for end in ends:
                with self.subTest(whole[:end][-30:]):
                    self.refused(read(whole[:end]), "theirs.json", "truncated")

    def test_the_wrong_file_is_called_by_its_name(self) -> None:
        summary = self.host("show", "r.json", "--format", "markdown").out.encode()
        for read, document, other in [
            (self.as_report, self.report, self.table),
            (self.as_table, self.table, self.report),
        ]:
            text = json.dumps(document)
            for content, word in [
                (b"", "empty"),
                (b'{"name": "left-pad"}', document["format"]),
                (b"[1, 2]", document["format"]),
                (json.dumps(other).encode(), other["format"]),
                (json.dumps(document | {"version": 2}).encode(), "newer"),
                (text.encode("utf-16"), "UTF-16"),
                (text.encode("utf-16-le"), "UTF-16"),
                (text.encode("utf-16-be"), "UTF-16"),
                (summary, "Markdown"),
                (b"# pmucheck\n\nA README.\n", "not JSON"),
                (b"\x7fELF\2\1\1\0### pmucheck: %s", "compiled program"),
                (gzip.compress(text.encode()), "compressed"),
                (b"<!DOCTYPE html>", "not JSON"),
                (b"[" * 100_000, "depth"),
                ((text + "\n" + text).encode(), "line 2"),
            ]:
                with self.subTest(format=document["format"], content=content[:20]):
                    self.refused(read(content), "theirs.json", word)
        identity = self.on(HEALTHY, "identify", "--format", "json").out
        self.refused(self.as_report(identity.encode()), "pmucheck-identity")

    def test_what_happened_to_a_file_on_its_way_is_named(self) -> None:
        for read, document in [(self.as_report, self.report), (self.as_table, self.table)]:
            text = json.dumps(document, indent=2)
            Path("inner.json").write_text(text)
            archive = Path(shutil.make_archive("a", "zip", base_dir="inner.json"))
            damaged: list[tuple[str | bytes, str]] = [
                (archive.read_bytes(), "unzip"),
                (lzma.compress(text.encode()), "xz"),
                (textwrap.indent(text, "> "), "quoted"),
                (textwrap.indent(text, ">> "), "quoted"),
                (text.replace("\n", "\n> "), "quoted"),
                (text.replace("  ", "\xa0 "), "no-break"),
                (text.replace("  ", "\xa0 ").encode("latin-1"), "no-break"),
                (textwrap.indent(text, "\xa0"), "no-break"),
                (text.replace("  ", "\u200b"), "zero-width"),
                (text.replace(' "', " \u201c"), "curly"),
                (html.escape(text), "HTML"),
                (f"```json\n{text}\n```", "code block"),
                ("$ cat r.json\n" + text, "before"),
                (text[:-2] + ",\n}", "comma"),
                (text.replace("pmucheck-", "\\u0000"), "NUL character"),
                (json.dumps(document | {"version": 1.0}), "decimal point"),
                (json.dumps(document | {"version": "1"}), "quotes"),
                (text + "\nThanks!", "follows"),
                (text.replace("pmucheck-", "pmucheck-\n"), "wrapped"),
                (text.replace("pmucheck-", "pmucheck-\r\n"), "wrapped"),
            ]
            for content, word in damaged:
                with self.subTest(format=document["format"], content=content[:20]):
                    raw = content.encode() if isinstance(content, str) else content
                    self.refused(read(raw), "theirs.json", word)

    def test_a_name_forms_no_path_in_a_suggested_command(self) -> None:
        report = self.save(HEALTHY + "set rdpmc=0", "rdpmc.json")
        for name, shown in {"../../tmp/x": "___.._tmp_x", "..": "__", "-f": "_f", "": "_"}.items():
            report["machine"]["pmus"][0]["name"] = name
            out = self.show(report, "--verbose").out
            self.assertIn(f"sudo tee /sys/devices/{shown}/rdpmc", out)

    def test_a_table_keeps_no_directory_in_a_suggested_command(self) -> None:
        self.report["options"]["tables"] = [{"name": "../../etc/t.json", "table": ticks_table()}]
        self.assertIn(" --tables t.json", self.ended(self.show(self.report), 1).out)

    def test_over_64_mib(self) -> None:
        with open("big.json", "wb") as sparse:
            sparse.truncate((64 << 20) + 1)
        self.refused(self.host("show", "big.json"), "big.json", "64 MiB")
        self.refused(self.host("--tables", "big.json"), "big.json", "64 MiB")
        self.refused(self.host("show", "/dev/zero"), "64 MiB")

    def test_a_file_of_nothing_but_brackets_is_refused_before_it_is_parsed(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_DATA, (100 << 20, 100 << 20))

        # A sanitizer cannot start under a limit on memory.
        how: Json = {} if self.host("--version", preexec_fn=limit).status else {"preexec_fn": limit}
        for item, word in ((b"{},", "objects"), (b"[],", "arrays")):
            run = self.host("show", "-", stdin=b"[" + item * (5 << 20) + b"0]", **how)
            self.refused(run, word, "limit")
        self.ended(self.show(self.report | {"comment": '\\"{[' * 200_000}), 1)

    def test_too_many_kinds_of_cpu(self) -> None:
        kind = self.report["machine"]["cpus"][1]
        kinds = [kind | {"cpus": str(cpu), "microcode": hex(cpu)} for cpu in range(257)]
        self.ended(self.changed("machine.cpus", kinds[:256]), 1)
        self.refused(self.changed("machine.cpus", kinds), "machine.cpus", "256")

    def changed(self, path: str, value: Any) -> Run:
        report = node = deepcopy(self.report)
        keys: list[Any] = [int(key) if key.isdigit() else key for key in path.split(".")]
        for key in keys[:-1]:
            node = node[key]
        node[keys[-1]] = value
        return self.show(report)

    def test_absurd_numbers_are_refused_by_field(self) -> None:
        absurd: list[tuple[str, list[Any]]] = [
            ("options.cpus", ["0-4000000000", "-1", "100", "", 7]),
            ("options.jobs", [0, 2**40]),
            ("machine.cpus.0.cpus", ["0-99999999999999999999", "0-8192"]),
            ("machine.topology.0.cpu", [-1, 2**32, 100]),
            ("machine.pmus.0.type", [-1, 2**32]),
            ("probes.0.each.plain", [-1, 2**31]),
            ("evidence.0.iterations", [-1, 2**63 - 1, 1.5, "10"]),
            ("evidence.0.results.0.cpus", ["0-8191"]),
            ("evidence.0.results.0.readings", [[[2**63 - 1, 1]], [[1, 2**62]], [[1, 0]], [[1]]]),
            ("evidence.0.results.0.readings", [[[9, 1, 1]], [[n, 1] for n in range(5000)]]),
        ]
        for path, values in absurd:
            for value in values:
                with self.subTest(path=path, value=str(value)[:40]):
                    self.refused(self.changed(path, value), path.rpartition(".")[2])
        self.refused(self.changed("soaked_ms", 10**30), "line")

    def test_a_small_file_cannot_unfold_without_bound(self) -> None:
        self.report["machine"]["cpus"] = [self.report["machine"]["cpus"][0] | {"cpus": "0-8191"}]
        results = [{"cpus": "0-8191", "readings": [[n, 1] for n in range(1024)]}] * 20
        self.refused(self.changed("evidence.0.results", results), "evidence[0]")

    def test_the_readings_of_one_cpu_cannot_be_claimed_for_thousands(self) -> None:
        self.report["machine"]["cpus"] = [self.report["machine"]["cpus"][1] | {"cpus": "0-8191"}]
        for row in self.report["evidence"]:
            row["results"] = [row["results"][0] | {"cpus": "0-8191"}]
        self.refused(self.show(self.report), "limit on readings")

    def test_the_largest_numbers_allowed_overflow_nothing(self) -> None:
        for reading in (2**53, -(2**53)):
            for node, key in places(self.report["evidence"], lambda _: True):
                if key == "readings":
                    node[key] = [[reading, 2**40]]
                elif key == "durations":
                    node[key] = [[2**36, 2**40]]
                elif key == "iterations":
                    most = 2**24 if "batch" in node else 2**36
                    node[key] = most - min(node[key], most - node[key])
            run = self.ended(self.show(self.report, "--verbose"), 1)
            self.assertEqual(run.err, "")


if __name__ == "__main__":
    main()
