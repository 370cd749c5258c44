"""The page, as a user drives it. After each test, the console must be empty and nothing fetched."""

import unittest

from browser import Browser
from harness import HERE, HOSTILE, PLANTED, SPRIG, VERSION_1, Case, records_of


class Page(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def open(self, log):
        self.page = self.folder / f"{self.id()}.html"
        self.inspect("html", log, "-o", self.page)
        self.browser.open(self.page)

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
        self.assertEqual(fetched - {"data:,"}, {self.page.as_uri()})

    def text(self, selector):
        [text] = self.browser.texts(selector)
        return text

    def test_click_on_a_tree_and_on_its_bridge(self):
        self.open(VERSION_1)
        tree = self.report("summary", VERSION_1)["trees"][0]
        [bridge] = [
            each
            for each in records_of(VERSION_1)
            if each["event"] == "trace" and each.get("parent") == tree["trace"]
        ]
        self.browser.click("#trees .entry")
        self.assertIn(f"Trace {tree['trace']} {tree['guest']}", self.text("#trace-title"))
        self.assertEqual(len(self.browser.texts("#graph .node")), 1 + tree["bridges"])
        self.assertEqual(len(self.browser.texts("#graph .edge")), tree["bridges"])
        self.browser.click(f'#graph [data-trace="{bridge["trace"]}"]')
        self.assertIn(f"Trace {bridge['trace']} ", self.text("#trace-title"))
        self.assertEqual(len(self.browser.texts(".operation")), len(bridge["optimized"]))
        self.browser.click("#trace-title .link")
        self.assertIn("Region", self.text("#trace-title"))
        self.assertTrue(any("jump" in line for line in self.browser.texts(".operation")))

    def test_search(self):
        self.open(VERSION_1)
        self.browser.click("#search")
        self.browser.type("SREM")
        expected = [
            each
            for each in records_of(VERSION_1)
            if each["event"] == "trace"
            and any("srem" in line["text"] for line in each["optimized"])
        ]
        self.assertEqual(len(self.browser.texts("#results .entry")), len(expected))
        self.browser.click("#results .entry")
        self.assertIn("srem", self.text(".operation.chosen"))
        self.browser.click("#search")
        self.browser.type("nothing like it")
        self.assertEqual(self.text("#results .empty"), "Nothing matches.")

    def test_finding_leads_to_its_source_and_names_stay_text(self):
        self.open(self.log_of("hostile", PLANTED, "residual_call", "faulty", HOSTILE)[0])
        self.assertIn("hash_in_loop stays a call", self.text("#findings .chosen"))
        self.assertIn("call hash_in_loop", self.text(".operation.chosen"))
        self.assertIn("// residual_call: at", self.text("#source-lines .chosen"))
        self.browser.click(".details p:nth-of-type(4) .link")
        self.assertIn("// residual_call: callee", self.text("#source-lines .chosen"))
        self.browser.click('.operation[data-line="1"]')
        self.assertIn(str((HERE / "faults.cpp").name), self.text("#source-title"))
        self.assertIn("C++ that it calls", "".join(self.browser.texts("#timeline rect title")))

        self.assertEqual(self.browser.texts("#trees .guest"), [HOSTILE + " @0"] * 2)
        self.assertIn("tracelet", self.browser.texts("#trees .faint")[1])
        self.assertEqual(self.browser.texts("img"), [])
        self.assertEqual(self.browser.evaluate("document.title"), "planted-faults · weft-inspect")

    def test_log_without_traces(self):
        self.open(self.log_of("short", SPRIG, self.write("short.sprig", "print 1;"))[0])
        self.assertEqual(self.text("#trees"), "Nothing was traced.")


if __name__ == "__main__":
    unittest.main()
