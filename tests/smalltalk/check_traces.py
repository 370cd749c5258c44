"""What Smalltalk leaves in a trace, and where traces are split.

usage: check_traces.py INTERPRETER [UNITTEST_OPTION...]
"""

import sys
import unittest

from traces import operations, traces

INTERPRETER = sys.argv[1]


class Traces(unittest.TestCase):
    def within(self, method, program, answer):
        """The operations of each trace that starts in the method."""
        return [operations(trace) for trace in traces(INTERPRETER, program, answer)
                if method in trace["guest"]]

    def loop(self, statement, answer, main="Main new run"):
        return self.within("Main>>run", f"""
            Point = ( | x | x = ( ^ x ) x: n = ( x := n ) + other = ( ^ Point new x: x + other x ) )
            Main = ( run = ( | sum | sum := 0. 1 to: 5000 do: [ :i | {statement} ]. ^ sum )
                     twice: block = ( ^ block value + block value )
                     find: block = ( block value: 1. ^ 0 )
                     escape = ( self find: [ :n | ^ n ] ) )
            {main}""", answer)[0]

    def test_sends_blocks_and_temporary_objects_vanish(self):
        for statement in ["sum := sum + ((Point new x: 1) + (Point new x: 0)) x",
                          "sum := sum + (self twice: [ i ]) - i - i + 1",
                          "sum := sum + self escape"]:
            with self.subTest(statement):
                loop = self.loop(statement, b"5000\n")
                self.assertEqual([loop[kind] for kind in ("call", "call_portal", "allocate_small")],
                                 [0, 0, 0], loop)

    def test_an_object_that_escapes_is_made(self):
        self.assertEqual(self.loop("#(0) at: 1 put: Point new", b"0\n")["allocate_small"], 1)

    def test_temporaries_are_not_cleared_in_memory(self):
        loop = self.loop("sum := sum + (1 + (2 + (3 + (i - i))))", b"30000\n")
        self.assertEqual(loop["store"], 2, loop)  # The sum and the index.

    def test_an_integer_receiver_is_known_by_its_tag(self):
        program = "Main = ( | a | run: x = ( a := x. 1 to: 5000 do: [ :i | a yourself ]. ^ 0 ) )"
        integer = self.within("Main>>run:", f"{program} Main new run: 3", b"0\n")[0]
        string = self.within("Main>>run:", f"{program} Main new run: 'a'", b"0\n")[0]
        self.assertEqual((integer["class_index_of"], string["class_index_of"]), (0, 1))

    def test_an_operand_has_one_guard_whatever_it_is(self):
        def tests_of(value):
            program = f"""Main = ( run: x = ( 1 to: 5000 do: [ :i | x = x ]. ^ 0 ) )
                          Main new run: {value}"""
            loop = self.within("Main>>run:", program, b"0\n")[0]
            return [loop[test] for test in ("is_integer", "is_float", "class_index_of")]

        self.assertEqual(tests_of("3"), [3, 0, 0])  # With the index and its limit.
        self.assertEqual(tests_of("3.5"), [2, 1, 0])
        self.assertEqual(tests_of("Main new"), [2, 0, 1])

    def test_each_block_has_its_own_loop(self):
        found = traces(INTERPRETER, "| a | a := Array new: 5000. "
                       + "a do: [ :each | each ]. " * 12 + "0", b"0\n")
        loops = [trace for trace in found if "Array>>do:" in trace["guest"]]
        self.assertEqual(["parent" in trace for trace in loops], [False] * 12)

    def test_the_paths_through_a_polymorphic_send_join_behind_it(self):
        classes = "".join(f"C{n} = ( v = ( ^ {n} ) ) " for n in range(6))
        sends = "sum := sum + (all at: i // {} % 6 + 1) v. "
        found = self.within("Main>>run", f"""{classes}
            Main = ( run = ( | all sum | sum := 0.
                all := {{ C0 new. C1 new. C2 new. C3 new. C4 new. C5 new }}.
                0 to: 21599 do: [ :i | {sends.format(1)}{sends.format(6)}{sends.format(36)} ].
                ^ sum ) )
            Main new run""", b"162000\n")
        self.assertIn(len(found), range(16, 70))  # Apart, the paths would be 216.

    def test_a_row_of_inlined_conditions_costs_code_in_proportion(self):
        def operations_with(methods):
            row = [(n, n + 2, n + 4) for n in range(3, 3 + 2 * methods, 2)]
            tests = ["".join(f"i % {m} % 2 = 0 ifTrue: [ sum := sum + 1 ]. " for m in moduli)
                     for moduli in row]
            total = sum(i % m % 2 == 0 for i in range(1, 30001) for moduli in row for m in moduli)
            found = traces(INTERPRETER, f"""
                Main = ( | sum | {"".join(f"m{n}: i = ( {each} ) " for n, each in enumerate(tests))}
                    all: i = ( {". ".join(f"self m{n}: i" for n in range(methods))} )
                    run = ( sum := 0. 1 to: 30000 do: [ :i | self all: i ]. ^ sum ) )
                Main new run""", b"%d\n" % total)
            self.assertIn("'join'", str(found))
            return sum(len(each["optimized"]) for each in found)

        # Apart, the paths would be 4,096 times as many.
        self.assertLess(operations_with(8), 4 * operations_with(4))

    def test_the_callees_of_a_megamorphic_send_get_code_of_their_own(self):
        def callees_with_code(count):
            classes = "".join(f"C{n} = ( v = ( ^ {n} + 1 ) ) " for n in range(count))
            return len(self.within(">>v", f"""{classes}
                Main = ( run = ( | all sum | sum := 0.
                    all := {{ {". ".join(f"C{n} new" for n in range(count))} }}.
                    1 to: 6000 do: [ :i | sum := sum + (all at: i % {count} + 1) v ]. ^ sum ) )
                Main new run""", b"%d\n" % (3000 * (count + 1))))

        self.assertGreaterEqual(callees_with_code(40), 20)  # Some are inlined.
        self.assertEqual(callees_with_code(4), 0)

    def test_a_polymorphic_send_calls_only_callees_that_have_one_too(self):
        def remarks(body):
            classes = "".join(f"C{n} = ( v = ( ^ {n} ) with: x = ( ^ {body} ) ) " for n in range(4))
            loop = "0 to: 9999 do: [ :i | (all at: i % 4 + 1) with: (all at: i // 4 % 4 + 1) ]."
            # The first loop shows what the callees do.
            found = traces(INTERPRETER, f"""{classes}
                Main = ( run = ( | all | all := {{ C0 new. C1 new. C2 new. C3 new }}.
                    {loop} {loop} ^ 0 ) )
                Main new run""", b"0\n")
            return str(found).count("'polymorphic'")

        self.assertGreater(remarks("x v + 1"), 0)
        self.assertEqual(remarks("self v + 1"), 0)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
