"""The commands on scenes and replays, run as a user would: program_test.py PATH/TO/carom."""

import json
import os
import pty
import re
import resource
import select
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(sys.argv.pop(1)).resolve())
GAP = str(ROOT / "examples/cushion-gap.json")
EVERYTHING = ROOT / "tests/replay/scenes/everything.json"
FOREVER = "1000000000"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.S | re.M)


def without_comments(text):
    return json.loads(re.sub(r"(^|\s)//.*", "", text))


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def carom(self, *arguments, code=0, **options):
        done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def json(self, *arguments, code=0):
        return json.loads(self.carom(*arguments, "--json", code=code).stdout, parse_float=str)

    def record(self, path="a.carom", ticks=1000):
        return self.json("run", GAP, "--ticks", ticks, "--record", path)

    def endless_run(self, *arguments, **options):
        process = subprocess.Popen([PROGRAM, "run", GAP, "--ticks", FOREVER, *arguments], **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process


class Usage(InFolder):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  (\w+) ", self.carom("--help").stdout, re.M)
        self.assertIn("shrink", commands)
        for command in commands:
            self.assertRegex(self.carom(command, "--help").stdout, rf"Example:\n  carom {command}\b")

    def test_bad_usage_exits_2_and_names_the_cause(self):
        self.record(ticks=10)
        Path("bad.json").write_text('{\n  "disks": [{"position": [0, 0], "radius": -1}]\n}')
        Path("empty").mkdir()
        for arguments, message in [
            ([], "Commands:"),
            (["verfy"], 'did you mean "verify"'),
            (["run", GAP], "--ticks N or --until-rest"),
            (["run", GAP, "--ticks=-1"], "must be a whole number"),
            (["run", GAP, "--tick", 1], "--tick"),
            (["run", "absent.json", "--ticks", 1], "absent.json: cannot open: No such file"),
            (["run", "empty", "--ticks", 1], "Is a directory"),
            (["run", "bad.json", "--ticks", 1], "bad.json:2:44: disks[0].radius: must be"),
            (["run", "bad.json", "--ticks", 1, "--record", "bad.json"], "is the input"),
            (["run", "a.carom", "--ticks", 1], "is a replay, not a scene"),
            (["verify", GAP], "is not a Carom replay"),
            (["verify", "empty"], "holds no replay"),
            (["verify", ROOT / "tests/replay/samples/newer-format.carom"], "format version 1000"),
            (["inspect", "a.carom", "--at", 11], "it runs from 0 to 10"),
            (["inspect", "a.carom", "--events", "--disk", "que"], 'did you mean "cue"'),
            (["cut", "a.carom", "--from", 5, "--to", 4, "-o", "b"], "comes after"),
            (["diff", "a.carom"], "a desync bundle holds two"),
            (["shrink", "a.carom", "-o", "b"], "violates no property"),
        ]:
            with self.subTest(arguments):
                done = self.carom(*arguments, code=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
        self.assertEqual(sorted(os.listdir()), ["a.carom", "bad.json", "empty"])

    def test_until_rest_gives_up_with_exit_1(self):
        self.assertEqual(self.json("run", GAP, "--until-rest")["energy"], 0)
        self.assertEqual(self.json("run", GAP, "--until-rest", "--max-ticks", 9, code=1)["tick"], 9)

    def test_a_long_run_shows_progress_on_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.endless_run(stderr=theirs)
        self.assertTrue(select.select([ours], [], [], 60)[0])
        self.assertRegex(os.read(ours, 100).decode(), rf"tick \d+ of {FOREVER}")

    def test_output_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([PROGRAM, "run", GAP, "--ticks=0"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)


class Replays(InFolder):
    def test_run_verify_and_inspect_agree(self):
        state = self.record()
        del state["step_seconds"]
        verdict = self.json("verify", "a.carom")
        self.assertEqual((verdict["tick"], verdict["hash"]), (1000, state["hash"]))
        shown = self.json("inspect", "a.carom")
        self.assertEqual({key: shown[key] for key in state}, state)
        self.assertEqual(self.json("inspect", "a.carom", "--at", 600)["hash"], self.record("b", 600)["hash"])
        events = self.json("inspect", "a.carom", "--events")["events"]
        self.assertEqual(len(events), sum(state["impacts"].values()))

    def test_a_replay_can_come_through_a_pipe(self):
        self.record()
        piped = Path("a.carom").read_bytes()
        subprocess.run([PROGRAM, "verify", "/dev/stdin"], input=piped, check=True, capture_output=True)

    def test_verify_takes_a_folder_and_reports_each_file(self):
        Path("in/deep").mkdir(parents=True)
        self.record("in/deep/no-extension")
        Path("in/notes.txt").write_text("not a replay")
        Path("in/cut.carom").write_bytes(Path("in/deep/no-extension").read_bytes()[:-200])
        done = self.carom("verify", "in", "--json", code=1)
        self.assertIn("768 ticks are intact", done.stderr)
        self.assertEqual([each["ok"] for each in json.loads(done.stdout)["replays"]], [False, True])

    def test_a_killed_run_leaves_a_recoverable_file(self):
        process = self.endless_run("--record", "a.carom")
        while process.poll() is None and sum(map(os.path.getsize, os.listdir())) < 5000:
            time.sleep(0.01)
        process.kill()
        process.wait()
        self.carom("verify", "a.carom", code=1)
        ticks = self.json("recover", "a.carom", "-o", "a.carom")["tick"]
        self.assertEqual(self.json("verify", "a.carom")["tick"], ticks)
        self.assertGreater(ticks, 0)

    def test_a_full_disk_costs_no_existing_file(self):
        self.record(ticks=5000)
        Path("old").write_text("precious")

        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        for command in ["recover", "rerun", "cut"]:
            self.carom(command, "a.carom", "-o", "old", code=2, preexec_fn=fill_disk)
        self.assertEqual(sorted(os.listdir()), ["a.carom", "old"])
        done = self.carom("run", GAP, "--ticks", FOREVER, "--record", "old", code=2, preexec_fn=fill_disk)
        self.assertIn("old.partial: cannot write", done.stderr)
        self.assertEqual(Path("old").read_text(), "precious")
        self.carom("recover", "old.partial", "-o", "whole")
        self.carom("verify", "whole")

    def test_damage_exits_1_everywhere(self):
        damaged = ROOT / "tests/replay/samples/flipped-bit.carom"
        for command in [["verify"], ["inspect"], ["diff", damaged], ["rerun", "-o", "b"], ["cut", "-o", "b"]]:
            self.assertIn("damaged at byte", self.carom(*command, damaged, code=1).stderr)
        self.assertEqual(os.listdir(), [])

    def test_diff_names_the_tick_disk_and_field(self):
        self.record()
        scene = without_comments(Path(GAP).read_text())
        scene["commands"].append({"tick": 700, "disk": "yellow", "tag": 1})
        Path("b.json").write_text(json.dumps(scene))
        self.carom("run", "b.json", "--ticks", 1000, "--record", "b.carom")
        found = self.json("diff", "a.carom", "b.carom", code=1)
        self.assertEqual((found["tick"], found["disk"], found["field"]), (701, 2, "tag"))
        self.assertTrue(self.json("diff", "a.carom", "a.carom")["same"])

    def test_check_saves_a_shrunk_replay_and_a_report(self):
        report = self.json("check", GAP, "--junit", "report.xml", code=1)
        self.assertEqual(report["property"], "no_escape")
        self.carom("verify", report["replay"])
        self.assertEqual(ElementTree.parse("report.xml").find(".//failure/..").get("name"), "no_escape")

    def test_run_can_keep_the_seconds_before_a_violation(self):
        scene = without_comments(Path(GAP).read_text())
        scene["commands"].append({"tick": 900, "disk": "red", "velocity": [9, 0]})
        Path("b.json").write_text(json.dumps({**scene, "check": {"properties": [{"speed_max": 5}]}}))
        self.carom("run", "b.json", "--ticks", 5000, "--check", "--record", "b", "--last", 1, code=1)
        summary = self.json("inspect", "b")["replay"]
        self.assertEqual((summary["first_tick"], summary["last_tick"]), (780, 901))


class Documents(InFolder):
    schema = json.loads((ROOT / "replay/schema/scene.schema.json").read_text())
    every_key = keys_in(without_comments(EVERYTHING.read_text()))

    def test_the_schema_takes_every_scene_and_knows_no_other_key(self):
        for path in [*ROOT.glob("scenes/*.json"), Path(GAP), EVERYTHING]:
            jsonschema.validate(without_comments(path.read_text()), self.schema)
        known = set(re.findall(r'"(\w+)": \{"(?:type|\$ref|enum)"', json.dumps(self.schema)))
        self.assertLessEqual(known - {"items", *self.schema["$defs"]}, self.every_key)
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({"disks": [{"position": [0, 0], "radius": 1, "colour": 1}]}, self.schema)

    def test_the_pages_have_every_key_and_their_examples_load(self):
        page = "".join((ROOT / "docs" / name).read_text() for name in ["scenes.md", "replays.md"])
        for key in self.every_key:
            self.assertIn(key, page)
        for text in blocks("scenes.md", "json") + blocks("replays.md", "json"):
            self.carom("run", "/dev/stdin", "--ticks", 10, input=text)

    def test_the_commands_run(self):
        for folder in ["scenes", "examples"]:
            os.symlink(ROOT / folder, folder)
        environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        for line in "".join(blocks("scenes.md", "sh") + blocks("replays.md", "sh")).splitlines():
            done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
            self.assertEqual(done.returncode, int("exits 1" in line), line + "\n" + done.stderr)

    def test_the_code_is_what_the_tests_compile(self):
        compiled = "".join((ROOT / "tests/replay/docs_test.cpp").read_text().split())
        for text in blocks("replays.md", "cpp"):
            self.assertIn("".join(text.split()), compiled)


if __name__ == "__main__":
    unittest.main()
