"""However pmucheck is ended, and whenever, it ends soon and leaves no process behind."""

from signal import SIGINT, SIGKILL, SIGTERM

from guest import Machine, main

POINTS = 10
SIGNALS = (SIGINT, SIGTERM, SIGKILL)
# The second spends most of its time with a traced child.
WORK = {"sweep": "pmucheck", "tracing": "pmucheck --only context-switch,single-step"}


class Signalled(Machine):
    commands = {
        "orphan": f"interrupt {SIGKILL.value} 1 sh -c 'sleep 3; true'",
        **{
            f"{name}-{signal.name}": f"interrupt {signal.value} {POINTS} {command}"
            for name, command in WORK.items()
            for signal in SIGNALS
        },
    }

    def test_an_orphan_would_be_seen(self) -> None:
        self.assertEqual(self.runs["orphan"].output, "parent left\n")

    def test_nothing_is_left(self) -> None:
        for signal in SIGNALS:
            with self.subTest(signal.name):
                words = "".join(self.runs[f"{name}-{signal.name}"].output for name in WORK).split()
                self.assertEqual(words.count("clean"), POINTS * len(WORK), words)
                self.assertIn("parent", words, "no signal came while there was a child")


if __name__ == "__main__":
    main(Signalled)
