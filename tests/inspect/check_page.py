"""The page, as a user drives it. After each test, the console must be empty and nothing fetched."""

import json
import unittest

from browser import Browser
from harness import HERE, HOSTILE, INSPECT, PLANTED, SPRIG, VERSION_1, Case, records_of, run
from made_up_log import MadeUpLog, addition, guard

STORED = records_of(VERSION_1)
STORED_TRACES = [each for each in STORED if each["event"] == "trace"]
STORED_REGIONS = [each for each in STORED if each["event"] == "compile" and each["tier"] == 2]
STORED_BRIDGE = next(each for each in STORED_TRACES if "parent" in each)


class Page(Case):
    """One class, since all tests share one browser."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        self.pages = []
        self.browser.events = []
        self.browser.resize(1280)

    def tearDown(self):
        self.browser.evaluate("0")  # So that all events have come in.
        self.assertEqual(
            self.browser.seen(
                "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"
            ),
            [],
        )
        fetched = {
            each["request"]["url"] for each in self.browser.seen("Network.requestWillBeSent")
        }
        self.assertEqual(fetched - {"data:,"}, {page.as_uri() for page in self.pages})

    def open(self, log, fragment=""):
        """Takes a log's path, or a MadeUpLog. Returns what weft-inspect has said."""
        if isinstance(log, MadeUpLog):
            log = self.write_records("made-up.jsonl", log.ended())
        self.pages.append(self.folder / f"{self.id()}.{len(self.pages)}.html")
        done = run(INSPECT, "html", log, "-o", self.pages[-1])
        self.assertEqual(done.returncode, 0, done.stderr)
        self.browser.open(self.pages[-1], fragment)
        return done.stderr

    def visit(self, fragment):
        """As if it were typed into the address bar."""
        self.browser.evaluate(f"location.hash = {json.dumps(fragment)}")

    def text(self, selector):
        [text] = self.browser.texts(selector)
        return text

    def count(self, selector):
        return self.browser.evaluate(f"document.querySelectorAll({json.dumps(selector)}).length")

    def chosen_line(self, pane="#operations"):
        return int(self.text(f"{pane} .chosen .number"))

    def has_focus(self, selector):
        return self.browser.evaluate(f"document.activeElement.matches({json.dumps(selector)})")

    def tab_to(self, selector):
        for _ in range(60):
            self.browser.press("Tab")
            if self.has_focus(selector):
                return
        self.fail(f"Tab does not reach {selector}")

    def search(self, query):
        self.browser.click("#search")
        self.browser.evaluate("document.activeElement.select()")
        self.browser.type(query)
        return self.browser.texts("#results .entry .words")

    def assert_in_view(self, selector, pane):
        inner, outer = self.browser.box(selector), self.browser.box(pane)
        for low, high in ("top", "bottom"), ("left", "right"):
            self.assertGreaterEqual(inner[low], outer[low] - 1, selector)
            self.assertLessEqual(inner[high], outer[high] + 1, selector)

    def visit_all_tabs(self):
        """Returns the heading of each."""
        headings = []
        for index in range(self.count("#tabs a")):
            self.browser.click(f"#tabs a:nth-child({index + 1})")
            headings.append(self.text("#heading"))
        return headings

    # ---- Moving about ----

    def test_back_forward_and_reload(self):
        bridge, parent = STORED_BRIDGE["trace"], STORED_BRIDGE["parent"]
        self.open(VERSION_1)
        self.browser.click('#tabs a[href^="#trace"]')
        self.visit(f"#trace={parent}")
        self.browser.click(f'#operations a[href="#trace={bridge}"]')
        self.assertIn(f"Bridge {bridge} ", self.text("#heading"))
        self.browser.click('.operation[data-line="2"]')
        self.browser.evaluate(
            """(async () => {
            while (!location.hash.includes("line=2")) await new Promise(requestAnimationFrame)
            })()"""
        )
        view = self.text("#view")
        self.browser.load("Page.reload")
        self.assertEqual((self.text("#view"), self.chosen_line()), (view, 2))

        self.browser.go_in_history(-1)
        self.assertIn(f"Trace {parent} ", self.text("#heading"))
        self.assertIn(f"→ bridge {bridge}", self.text(".operation.chosen"))
        self.browser.go_in_history(1)
        self.assertEqual((self.text("#view"), self.chosen_line()), (view, 2))

    def test_url_that_names_nothing(self):
        self.open(VERSION_1)
        for fragment, heading in {
            "#trace=999": "no trace 999",
            "#region=x": "no region x",
            "#finding=-1": "finding" if self.report("why", VERSION_1)["findings"] else "nothing",
            "#box=9999&function=length&from=5&to=x&clock=sundial": "Flame graph of the whole run",
            '#trace=hottest&line="]&stage=id': "Trace",
        }.items():
            self.visit(fragment)
            self.assertIn(heading, self.text("#heading"))

    def test_bridge_leads_back_to_its_guard(self):
        [parent] = [each for each in STORED_TRACES if each["trace"] == STORED_BRIDGE["parent"]]
        guards = [number for number, line in enumerate(parent["optimized"]) if "guard" in line]
        self.open(VERSION_1, f"#trace={STORED_BRIDGE['trace']}")
        self.browser.click("#guard-link")
        self.assertIn(f"Trace {parent['trace']} ", self.text("#heading"))
        self.assertEqual(self.chosen_line(), guards[STORED_BRIDGE["exit"]])
        self.assert_in_view(".operation.chosen", "#operations")

    def test_mark_opens_its_own_region(self):
        log = MadeUpLog()
        trace = log.trace("loop", [addition()])
        regions = []
        for operations, seconds in (3, 0.1), (7, 1):  # The later one is the trace's hottest.
            regions.append((log.region(trace, operations), operations))
            log.run(seconds, "compiled", unit=regions[-1][0], line=2)
        self.open(log)
        for index, (region, operations) in enumerate(regions):
            self.browser.click(f"#region-marks a:nth-child({index + 1})")
            self.assertEqual(self.text("#heading"), f"Region {region} loop")
            self.assertIn(f" · {operations} operations · ", self.text("#title"))
            self.assertEqual(self.count(".operation:not(.block)"), operations)
        self.browser.click(".operation .origin")
        self.assertEqual((self.text("#heading"), self.chosen_line()), (f"Trace {trace} loop", 1))

    def test_node_of_a_large_tree_can_be_read(self):
        log = MadeUpLog()
        name = "AbstractIncrementalPlanner>>removePropagateFrom:andThenCollectUnsatisfied:"
        last = log.trace("root", [guard(), guard()])
        for depth in range(150):
            log.trace(f"side {depth}", [addition()], parent=last, exit=0)
            last = log.trace(f"{name} {depth}", [guard(), guard()], parent=last, exit=1)
        for width in 1280, 800:
            self.browser.resize(width)
            self.open(log, f"#trace={last - 2}")
            self.assertEqual(self.count("#tree .node"), 301)
            self.assertEqual(self.text("#tree .chosen .guest"), f"{name} 148")
            self.assert_in_view("#tree .chosen", "#sidebar")
            self.assert_in_view("#tree .chosen .guest", "#tree .chosen")
            self.assert_in_view(f'#operations a[href="#trace={last}"]', "#operations")
            self.assertGreater(self.browser.box("#sidebar")["height"], 500)
            self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)

    def test_keyboard_alone(self):
        bridge, parent = STORED_BRIDGE["trace"], STORED_BRIDGE["parent"]
        self.open(VERSION_1)
        self.tab_to(".box")
        self.browser.press("ArrowDown", "Enter")
        self.assertIn("This box", self.text("#function h3"))
        self.tab_to("#region-marks a")
        self.browser.press("Enter")
        self.assertIn(f"Region {STORED_REGIONS[0]['unit']} ", self.text("#heading"))

        self.browser.press("/")
        self.browser.type(f"trace {parent}")
        self.browser.press("Enter")
        self.assertTrue(self.has_focus(".operation.chosen"))
        self.browser.press("Home", "ArrowDown", "ArrowDown")
        self.assertEqual(self.chosen_line(), 2)
        self.tab_to("#tree .chosen")
        self.browser.press("ArrowDown", "Enter")
        self.assertIn(f"Bridge {bridge} ", self.text("#heading"))
        self.browser.press("u")
        self.tab_to(".operation.chosen")
        self.browser.press("Enter")
        self.assertIn(f"Bridge {bridge} ", self.text("#heading"))
        self.tab_to("#cpp-source .code")
        self.browser.press("+")
        self.browser.press("1")
        self.assertIn("Flame graph from ", self.text("#heading"))
        self.browser.press("?")
        self.assertEqual(self.count("#help[open]"), 1)
        self.browser.press("Escape")
        self.assertEqual(self.count("#help[open]"), 0)

    def test_search(self):
        log = MadeUpLog()
        place = log.source(40, "/vm/src/dispatch.cpp")
        for number in range(1, 38):
            log.trace(f"method {number}", [addition(), addition(source=place * (number == 5))])
        log.trace("divide", [addition(), {"text": "v2:i64 = srem v0, 3"}])
        aborted = log.define(
            "abort", "trace", guest="big", reason="too_many_steps", meaning="it never ended"
        )
        self.open(log, "#trace=2")
        self.assertEqual(self.search("Trace 37"), ["Trace 37 method 37"])
        for query in f"trace {aborted}", "too_many_steps", "too many steps", "never ended":
            self.assertEqual(self.search(query), ["Abort: too_many_steps big "])
        self.browser.click("#results .entry")
        self.assertIn("because it never ended", self.text("#title"))
        for query, heading in ("src/dispatch.cpp", "Trace 5 method 5"), ("SREM", "Trace 38 divide"):
            self.assertEqual(len(self.search(query)), 1)
            self.browser.click("#results .entry")
            self.assertEqual((self.text("#heading"), self.chosen_line()), (heading, 2))
        self.assertEqual(self.search("nothing like it"), [])
        self.assertEqual(self.text("#results"), "Nothing matches.")

    def test_contrast_in_both_schemes(self):
        self.open(VERSION_1)
        self.addCleanup(self.browser.send, "Emulation.setEmulatedMedia", features=[])
        for scheme in "light", "dark":
            feature = {"name": "prefers-color-scheme", "value": scheme}
            self.browser.send("Emulation.setEmulatedMedia", features=[feature])
            for fragment in "#", "#finding=1", f"#trace={STORED_BRIDGE['trace']}", "#search=add":
                self.visit(fragment)
                result = self.browser.evaluate((HERE / "contrast.js").read_text())
                self.assertGreater(result["measured"], 20)
                self.assertEqual(result["faint"], [], (scheme, fragment))

    # ---- The timeline and the flame graph ----

    def activity_at(self, *parts):
        """What is drawn low in the timeline, at these parts of its width."""
        box = self.browser.box("#timeline .ground")
        points = [[box["x"] + part * box["width"], box["bottom"] - 6] for part in parts]
        return self.browser.evaluate(
            f"{points}.map(point => document.elementFromPoint(...point).dataset.activity ?? '')"
        )

    def test_timeline_shows_activity_when_it_happened(self):
        log = MadeUpLog()
        log.run(1, "interpreter")
        log.time += 2  # It sleeps.
        log.run(1, "collector")
        self.open(log)
        parts = 0.05, 0.2, 0.3, 0.7, 0.8, 0.95
        expected = ["interpreter", "interpreter", "", "", "collector", "collector"]
        self.assertEqual(self.activity_at(*parts), expected)
        self.assertEqual(self.browser.texts("#timeline text")[:3], ["0.0 s", "0.5 s", "1.0 s"])
        self.assertEqual(self.text("#clock :checked"), "Wall clock")

        self.browser.drag("#timeline", 0.8, 0.9)
        self.assertEqual(self.text("#heading"), "Flame graph from 3.20 s to 3.60 s")
        self.assertEqual(self.activity_at(*parts), ["collector"] * 6)
        self.assertEqual(self.browser.texts(".box"), ["all", "collector"])
        self.browser.go_in_history(-1)
        self.tab_to("#clock")
        self.browser.send("Input.dispatchKeyEvent", type="keyDown", key="c", text="c")
        self.assertIn("CPU time", self.text("#clock :checked"))
        self.assertEqual(self.activity_at(*parts), ["interpreter"] * 3 + ["collector"] * 3)

    def test_samples_without_times_leave_no_gaps(self):
        log = MadeUpLog()
        for _ in range(4):  # The thread gets half of a processor.
            log.time += 0.1
            log.add("samples", samples=[{"us": 5000, "in": "interpreter"}] * 10)
        self.open(log)
        self.assertEqual(set(self.activity_at(*(n / 40 for n in range(1, 40)))), {"interpreter"})

    def test_flame_graph(self):
        log = MadeUpLog()
        file = log.define("guest_file", name="a.vm", text="def main\n  loop\n  step\ndef step\n")

        def frame(name, line, **more):
            return log.frame(f"{name} (a.vm:{line})", guest_file=file, guest_line=line, **more)

        outer = frame("main", 3)
        inner = frame("step", 4, caller=outer)
        trace = log.trace("main", [addition(frame=outer), addition(frame=inner)])
        log.run(0.2, "compiled", unit=log.counts["unit"], line=2)
        log.run(0.2, "compiled", unit=log.region(trace, 1), line=2)
        log.trace("main", [addition(frame=frame("main", 2))])
        log.run(0.4, "compiled", unit=log.counts["unit"], line=1)
        log.run(0.2, "tracer")
        self.open(log)
        tips = self.browser.evaluate(
            "[...document.querySelectorAll('.box')].map(each => each.dataset.tip)"
        )
        self.assertEqual(
            [tip.split("\n") for tip in tips[1:]],
            [
                ["main", "80.0%, 800 ms", "tier 2: 25.0%", "tier 1: 75.0%"],
                ["step", "20.0%, 200 ms", "tier 1: 100.0%"],
                ["tracer", "20.0%, 200 ms", "tracer: 100.0%"],
            ],
        )
        main, step = (f'.box[data-tip^="{name}"]' for name in ("main", "step"))
        whole = self.browser.box(".box")["width"]
        self.assertAlmostEqual(self.browser.box(step)["width"], 0.2 * whole, delta=1)
        self.assertGreater(self.browser.box(step)["y"], self.browser.box(main)["y"])
        stripes = "var(--tier2) 0.00% 25.00%,var(--tier1) 25.00% 100.00%"
        self.assertEqual(self.count(f'{main}[style*="{stripes}"]'), 1)
        shares = self.browser.texts("#guest-source .figure")
        self.assertEqual(shares, ["", "40.0%", "40.0%", "20.0%"])

        self.browser.click(step)
        self.assertEqual(self.browser.box(step)["width"], whole)
        self.assertEqual(self.text("#guest-source .chosen .text"), "def step")
        self.browser.click("#function .entry")
        self.assertEqual((self.text("#heading"), self.chosen_line()), (f"Trace {trace} main", 2))

    def test_flame_graph_has_interpreted_time_and_its_cpp(self):
        log = MadeUpLog()
        anchor = log.define("anchor", guest="parse")
        look_up = log.define("native", name="look_up", file=str(HERE / "faults.cpp"), line=20)
        malloc = log.define("native", name="malloc", module="libc.so.6")
        log.run(1, "interpreter", anchor=anchor, stack=[malloc, look_up])
        self.open(log)
        self.assertEqual(self.browser.texts(".box"), ["all", "parse", "look_up", "malloc"])
        self.assertEqual(self.count('.box[style*="var(--interpreter)"]'), 4)
        self.browser.click('.box[data-tip^="parse"]')
        self.assertIn("nothing counts toward a trace", self.text("#function .reason"))
        self.browser.click('.box[data-tip^="look_up"]')
        self.assertEqual(self.chosen_line("#cpp-source"), 20)

        self.browser.press("2")
        shares = [float(each.rstrip("%")) for each in self.browser.texts("#sidebar .figure")]
        self.assertAlmostEqual(sum(shares), 100, delta=0.3)

    # ---- Sources and findings ----

    def test_guest_line_beside_the_interpreters(self):
        lines = ["\ufeff// Grüße, <b>", "let i = 0;", "\twhile i < 90000 { i = i + 1; }"]
        script = self.write("my loop.sprig", "\r\n".join(lines))
        log = self.log_of("loop", SPRIG, script)[0]
        script.unlink()  # The log has its text.
        for width in 1280, 800:
            self.browser.resize(width)
            self.open(log, "#trace=hottest")
            self.assertEqual(self.browser.texts("#guest-source .text"), [lines[0][1:], *lines[1:]])
            self.assertEqual(self.chosen_line("#guest-source"), 3)
            self.assertIn(lines[2].strip(), self.browser.texts(".guest-heading b"))
            for pane in "#guest-source", "#cpp-source", "#operations":
                self.assert_in_view(f"{pane} .chosen", pane)
                self.assert_in_view(pane, "body")

    def test_numbers_past_the_end_of_the_script_are_not_its_lines(self):
        log = MadeUpLog()
        file = log.define("guest_file", name="a.vm", text="one\ntwo\n", assumed=True)
        frames = [log.frame(f"f:{pc}", guest_file=file, guest_line=pc) for pc in (1, 40)]
        log.trace("f:1", [addition(frame=frame) for frame in frames])
        self.open(log, "#trace=1&line=1")
        self.assertIn("no text for this position", self.text("#guest-source"))

    def test_evaluated_text_is_not_the_script(self):
        log = MadeUpLog()
        script = log.define("guest_file", name="a.vm", text="one\n", assumed=True)
        log.trace("eval:1", [addition(frame=log.frame("eval:1", guest_file=script, guest_line=1))])
        log.define("guest_file", name="library.vm", text="two\n")
        self.open(log, "#trace=1")
        self.assertIn("no text for this position", self.text("#guest-source"))

    def test_trace_without_origins_shows_its_merge_point(self):
        log = MadeUpLog()
        anchor = log.define("anchor", guest="loop", source=log.source(7))
        log.trace("loop", [addition()], anchor=anchor)
        log.trace("loop", [addition(source=log.source(9)), addition()], anchor=anchor)
        self.open(log, "#trace=1")
        self.assertEqual(self.chosen_line("#cpp-source"), 7)
        self.visit("#trace=2&line=2")
        self.assertEqual(self.chosen_line("#cpp-source"), 9)
        self.assertIn("nearest line", self.text("#cpp-source h3"))

    def test_missing_source_files(self):
        log = MadeUpLog()
        file = log.define("guest_file", name="gone.vm")
        frame = log.frame("gone.vm:3", guest_file=file, guest_line=3)
        log.trace("loop", [addition(source=log.source(5, "/vm/gone.cpp"), frame=frame)])
        self.open(log, "#trace=1")
        self.assertIn("/vm/gone.cpp could not be read", self.text("#cpp-source"))
        self.assertIn("could not read this line of gone.vm", self.text("#guest-source"))
        self.assertEqual(self.chosen_line(), 1)

    def test_finding_leads_to_its_source_and_names_stay_text(self):
        self.open(self.log_of("hostile", PLANTED, "residual_call", "faulty", HOSTILE)[0])
        self.assertIn(HOSTILE + " @0", self.browser.texts(".box"))
        self.assertIn("planted::hash_in_loop", self.browser.texts(".box"))
        self.browser.click("#sidebar .entry")
        self.assertIn("hash_in_loop stays a call", self.text("#sidebar .chosen"))
        self.assertIn("call planted::hash_in_loop", self.text(".operation.chosen"))
        self.assertIn("// residual_call: at", self.text("#cpp-source .chosen"))
        self.search("residual_call: callee")
        self.browser.click('#results [href^="#finding"]')
        self.assertIn("// residual_call: at", self.text("#cpp-source .chosen"))
        self.browser.click('.places a[href*="related=0"]')
        self.assertIn("// residual_call: callee", self.text("#cpp-source .chosen"))

        self.browser.click('#tabs a[href^="#trace"]')
        self.assertEqual(self.browser.texts("#sidebar .guest"), [HOSTILE + " @0"] * 2)
        self.assertIn("tracelet", self.browser.texts("#sidebar .facts")[1])
        self.assertEqual(self.count("img"), 0)
        self.assertRegex(self.browser.evaluate("document.title"), r"^Trace \d · planted-faults")

    def test_finding_without_a_line_marks_none(self):
        log = MadeUpLog()
        log.trace("loop", [addition(source=log.source(7))])
        log.run(1, "compiled", unit=1, line=1)
        path = self.write_records("tier1.jsonl", log.ended())
        finding = self.report("why", path)["findings"][0]
        self.assertEqual((finding["trace"], finding["line"], finding["source"]), (1, 0, None))
        self.open(path, "#trace=1")
        self.assertEqual(self.count("#view .chosen"), 2)
        self.browser.click('#tabs a[href^="#finding"]')
        self.assertIn(finding["cure"].replace("`", ""), self.text("#title"))
        self.assertEqual((self.count(".operation"), self.count("#view .chosen")), (2, 0))

    # ---- Kinds of logs ----

    def test_log_of_format_1_opens_whole(self):
        self.assertEqual(self.open(VERSION_1), "")
        for key, records in ("trace", STORED_TRACES), ("region", STORED_REGIONS):
            for each in records:
                self.visit(f"#{key}={each.get('unit') or each['trace']}")
                self.assertEqual(self.count(".operation"), len(each["optimized"]))
                self.assertEqual(self.count("#cpp-source .chosen"), 1)
        self.visit(f"#trace={STORED_TRACES[0]['trace']}")
        self.browser.click('.stages a[href*="raw"]')
        self.assertEqual(self.count(".operation"), len(STORED_TRACES[0]["raw"]))
        self.visit(f"#region={STORED_REGIONS[0]['unit']}&stage=asm")
        self.assertEqual(self.count(".operation"), len(STORED_REGIONS[0]["asm"]))
        self.visit("#")
        self.assertIn("while at 9:3", self.browser.texts(".box"))

    def test_log_that_is_cut_off(self):
        text = VERSION_1.read_bytes()
        cut = text[: text.index(b'"tier":2,"seconds"')]  # Within the record of the first region.
        self.assertIn("cut off", self.open(self.write("cut.jsonl", cut)))
        self.assertIn("The log is cut off", self.text("#notices"))
        headings = self.visit_all_tabs()
        self.assertRegex(headings[2], r"^Trace \d")
        self.assertEqual(headings[3], "Nothing reached tier 2.")

    def test_log_of_over_150_000_lines(self):
        log = MadeUpLog()
        lines = [addition(source=log.source(7))] * 499
        for number in range(310):
            last = log.trace(f"method {number}", lines)
        log.run(0.1, "compiled", unit=last, line=400)
        self.open(log, "#trace=hottest")
        self.assertEqual((self.count(".operation"), self.chosen_line()), (500, 400))
        self.assertEqual(self.search(f"trace {last - 1}"), [f"Trace {last - 1} method {last - 2}"])
        self.assertIn("leaves out the lines of 10 cold traces", self.text("#title"))
        self.browser.press("Enter")
        self.assertRegex(self.text("#operations"), f"weft-inspect show .*jsonl {last - 1}$")
        self.assertEqual(self.chosen_line("#cpp-source"), 7)
        self.assert_in_view("#sidebar .chosen", "#sidebar")
        self.browser.click("#sidebar .more")
        self.assertEqual(self.count("#sidebar a.entry"), 201)

    def test_log_with_invalidations(self):
        first = next(each for each in STORED if each["event"] == "invalidate")
        sources = {each["source"]: each for each in STORED if each["event"] == "source"}
        written = sources[first["written"]]
        self.open(VERSION_1)
        self.browser.click("#setback-marks a")
        self.assertIn(f"Invalidation: {first['cause']}", self.text("#heading"))
        self.assertIn(f":{written['line']} · written at", self.text("#cpp-source h3"))
        self.browser.click(f'#title a[href="#trace={first["traces"][0]}"]')
        self.assertIn("discarded at", self.text('#title a[href="#invalidation=1"]'))

    def test_log_with_the_jit_off(self):
        script = self.write("count.sprig", "let i = 0; while i < 5000000 { i = i + 1; }")
        self.open(self.log_of("off", SPRIG, script, jit="off")[0])
        self.assertEqual(self.text("#notices"), "The JIT was off.")
        self.assertIn("interpreter", self.browser.texts(".box"))
        self.assertEqual(self.visit_all_tabs()[2], "Nothing was traced, as the JIT was off.")

    def test_log_without_samples_or_traces(self):
        self.open(MadeUpLog())
        self.assertIn("No sample was taken", self.text("#flame"))
        self.browser.press("+", "-")
        self.assertEqual(self.visit_all_tabs()[2], "Nothing was traced.")


if __name__ == "__main__":
    unittest.main()
