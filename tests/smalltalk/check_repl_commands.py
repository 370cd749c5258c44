"""The REPL's commands that load, show and save code.

usage: check_repl_commands.py INTERPRETER [UNITTEST_OPTION...]
"""

import os
import resource
import signal
import subprocess
import sys
import textwrap
import unittest

from process import TIME_LIMIT, Outcome, environment, run
from workshop import Workshop

INTERPRETER = os.path.abspath(sys.argv[1])


class InTheRepl(Workshop):
    def session(self, text, **options):
        """Pipes the text to a REPL, whose home and working folder are the test's."""
        return subprocess.run([INTERPRETER], input=textwrap.dedent(text), cwd=self.folder,
                              env={**environment(), "HOME": str(self.folder)}, encoding="utf-8",
                              capture_output=True, timeout=TIME_LIMIT, check=False, **options)

    def lines(self, text):
        outcome = self.session(text)
        self.assertEqual((outcome.stderr, outcome.returncode), ("", 0))
        return outcome.stdout.splitlines()

    def error(self, text, **options):
        outcome = self.session(text, **options)
        self.assertEqual(outcome.returncode, 1)
        return outcome.stderr


class LoadingAndShowing(InTheRepl):
    def test_a_class_takes_the_name_of_a_variable(self):
        self.write("lib/Cow.som", "Cow = ( )")
        self.assertEqual(self.lines("""
            Cat := Dog := Cow := 1
            Cat = ( )
            Cat new
            Object subclass: #Dog. Dog new
            :load lib/Cow.som
            Cow new"""), ["1", "Cat", "a Cat", "a Dog", "a Cow"])

    def test_load(self):
        self.write("it's (here/main.st", "found := Beside new")
        self.write("it's (here/Beside.som", "Beside = ( )")
        self.write("Beside.som", "not the one")
        self.write("one/Sub.class.st", "Class { #name : 'Sub', #superclass : 'Top' }")
        self.write("one/Top.class.st", "Class { #name : 'Top', #superclass : 'Object' }")
        self.write("src/Pack/Boxed.class.st", "Class { #name : 'Boxed', #superclass : 'Object' }")
        self.write("out.st", "Object subclass: #Old!\n!Old methodsFor: 'x'!\nage ^ 9! !\n")
        self.assertEqual(self.lines("""
            :load ~/it's (here/main.st
            :load 'one/Sub.class.st'
            :load ~/src
            :load out.st
            { found. Sub superclass. Boxed. Old new age } asOrderedCollection"""), [
                "an OrderedCollection(a Beside Top Boxed 9)"])

    def test_source(self):
        self.assertEqual(self.lines("""
            Loud = Layer ( ). Cat = (
              purr = (
                ^ 1 )
              purr = after Loud ( 2 ) ). Kitten = Cat ( )
            Cat class compile: 'a: x b: y ^ x'
            :source Kitten>>purr
            :source Cat class >> #a:b:""")[2:], [
                '"Cat>>purr after Loud (input:4)"', "purr = after Loud ( 2 )", "",
                '"Cat>>purr (input:2)"', "purr = (", "  ^ 1 )",
                '"Cat class>>a:b: (compiled text:1)"', "a: x b: y ^ x"])
        self.assertRegex("\n".join(self.lines(":source Point>>+")),
                         r'^"Point>>\+ \(kernel/.*Point.st:\d+\)"\n\+ \w+ = \(')
        for argument, message in [("Point>>nope", "Point has no method #nope"),
                                  ("Nope>>x", "no class named Nope"), ("Point", "name a method"),
                                  ("Point>>", "name a method"), ("", "usage: :source")]:
            self.assertIn(message, self.error(":source " + argument))

    def test_source_initializes_a_class_that_it_loads(self):
        self.write("Cat.class.st", """
            Class { #name : 'Cat', #superclass : 'Object', #classVars : [ 'Lives' ] }
            Cat class >> initialize [ Lives := 9 ]
            Cat >> lives [ ^ Lives ]""")
        self.assertEqual(self.lines(":source Cat>>lives\nCat new lives")[-1], "9")

    def test_methods_of_the_kernel(self):
        listed = self.lines(":methods Point")
        self.assertLessEqual({"Point>>x", "Point class>>x:y:"}, set(listed))
        self.assertEqual(self.lines("(1 @ 2) y\n:methods Point")[1:], listed)


class Saving(InTheRepl):
    def assert_survives(self, definitions, questions):
        """Asks before saving, after loading, and in a script saved from what was loaded."""
        asking = "".join(f"\n({question}) printNl." for question in questions)
        answers = list(questions.values())
        for text in (textwrap.dedent(definitions) + "\n:save a.st",
                     ":load a.st\n:load a.st\n:save b.st"):
            self.assertEqual(self.lines(text + asking)[-len(answers):], answers)
        script = self.write("b.st", (self.folder / "b.st").read_bytes() + asking.encode())
        self.assertEqual(run([INTERPRETER, script]), Outcome("\n".join([*answers, ""]).encode()))

    def test_classes_as_they_stand(self):
        self.assert_survives("""
            Sub = ( gone = ( ) )
            Top = ( | a | a = ( ^ a ) ---- | Count made | initialize = ( Count := 5 ) )
            Sub = Top ( | b | old = ( ) count = ( ^ Count ) | other = ( ^ 'it''s' ) )
            Sub removeSelector: #old. Top addInstVarNamed: 'c'
            Sub compile: 'twice: n "doubles" | t | t := n * 2. ^ t'
            Sub class >> make [ ^ self new ]
            Gone = ( ). Gone removeFromSystem""", {
                "Sub selectors": "#(#count #| #twice:)",
                "Sub allInstVarNames": "#(#a #c #b)",
                "Top class instVarNames": "#(#made)",
                "Sub make count": "5",
                "Sub new twice: 4": "8",
                "Sub new | 1": "'it''s'",
                "Sub sourceCodeAt: #twice:": """'twice: n "doubles" | t | t := n * 2. ^ t'""",
                "Smalltalk includesKey: #Gone": "false"})

    def test_classes_are_initialized_last(self):
        self.assert_survives("""
            Early = ( ---- | n | n = ( ^ n ) ). Late = ( n = ( ^ 5 ) )
            Early extend ( ---- initialize = ( n := Late new n ) )""", {"Early n": "5"})

    def test_classes_made_by_messages(self):
        self.assert_survives("""
            SharedPool subclass: #Pool instanceVariableNames: '' classVariableNames: 'K' package: ''
            Pool class compile: 'initialize K := 3'. Pool initialize
            (Object << #Row) layout: VariableLayout; sharedPools: { Pool }; slots: #(a); install
            Row compile: 'k ^ K'. Row compile: 'cr ^ ''', String cr, ''' first value'
            (Object subclass: #small) compile: 'n = ( ^ 4 )'""", {
                "(Row new: 2) basicSize": "2", "Row new k": "3", "Row new cr": "13",
                "small new n": "4"})

    def test_extensions_and_layers(self):
        self.assert_survives("""
            Integer extend ( double = ( ^ self * 2 ) ). Point removeSelector: #transposed
            Cat = ( n = ( ^ 1 ) ). Loud = Layer ( )
            Cat extend ( n = around Loud ( ^ proceed n + 10 ) )
            Cat extend ( n = around Loud if [ :layers | true ] ( ^ proceed n * 3 ) )
            Integer extend ( double = around Loud ( ^ 0 ) )""", {
                "4 double": "8", "Loud activeDuring: [ 4 double + Cat new n ]": "33",
                "Point includesSelector: #transposed": "false"})

    def test_loaded_code_keeps_its_meaning(self):
        self.write("lib/Old.som", r"Old = ( | a | half = ( ^ 7 / 2 ) tab = ( ^ '\t' length ) )")
        self.write("lib/Older.som", "Older = Old ( | a | )")
        self.write("src/T.trait.st", "Trait { #name : 'T' }\nT >> at: i put: j [ ^ i + j ]")
        self.write("src/U.class.st", """
            Class { #name : 'U', #superclass : 'Object', #traits : 'T @ {#a:b:->#at:put:}' }
            U >> cr [ ^ '
            ' first value ]""")
        self.assert_survives(":load lib/Older.som\n:load src\nOld compile: 'exact ^ 7 / 2'", {
            "Older new half": "3", "Old new exact": "(7/2)", "Old new tab": "1",
            "Older instSize": "2", "U new a: 1 b: 2": "3", "U new cr": "13"})

    def test_a_broken_method_becomes_a_comment(self):
        self.assertIn("Cat>>set no longer compiles", self.lines("""
            Cat = ( | a | set = ( "note" a := 77 ) n = ( ^ 1 ) ). Cat removeInstVarNamed: 'a'
            :save a.st""")[-1])
        self.assertIn("a := 77", (self.folder / "a.st").read_text())
        self.assertEqual(self.lines(":load a.st\nCat selectors"), ["#(#n)"])

    def test_what_a_file_held_is_kept(self):
        path = self.write("a.st", "precious").resolve()
        path.chmod(0o640)
        self.write("a.st.~1~", "older")
        (self.folder / "link.st").symlink_to("a.st")
        self.assertEqual(self.lines("A = ( )\n:save link.st\nB = ( )\n:save a.st"), [
            "A", "Saved 1 class and 0 methods to link.st",
            f"What it held before is in {path}.~2~", "B", "Saved 2 classes and 0 methods to a.st"])
        self.assertEqual([each.read_text() for each in sorted(self.folder.glob("*~"))],
                         ["older", "precious"])
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertTrue((self.folder / "link.st").is_symlink())

    def test_a_failure_changes_nothing(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        path = self.write("a.st", "precious")
        self.assertIn("nothing was written", self.error(":save a.st"))
        self.assertIn("cannot write a.st: File too large",
                      self.error("Cat = ( )\n:save a.st", preexec_fn=limit_files))
        for name, message in [("no/a.st", "No such file"), ("~", "not a plain file"),
                              ("Cat.som", "just one class"), ("Cat.class.st", "just one class")]:
            self.assertIn(message, self.error("Cat = ( )\n:save " + name))
        self.assertEqual(list(self.folder.iterdir()), [path])
        self.assertEqual(path.read_text(), "precious")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
