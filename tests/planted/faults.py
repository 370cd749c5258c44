"""Fourteen small mistakes, each of which still compiles and leaves most programs right."""

from typing import NamedTuple


class Fault(NamedTuple):
    part: str
    mistake: str
    file: str  # In framework/.
    right: str
    wrong: str


FAULTS = [
    Fault("translator", "an unsigned sum overflows as if it were signed",
          "translator/arithmetic.cpp", "apply(Opcode::ULt, sum, a)", "apply(Opcode::SLt, sum, a)"),
    Fault("translator", "a callee's memcpy writes nothing", "translator/effects.cpp",
          "note_write(call, memory->getRawDest(), effects);", "(void)memory;"),
    Fault("passes", "'not less' is taken for 'greater'", "optimizer/bounds.cpp",
          "learn_less(b, a, 0,", "learn_less(b, a, 1,"),
    Fault("passes", "a store spares a load that it overlaps in part", "optimizer/memory.cpp",
          "return overlap(cell, stored);", "return cell.offset == stored.offset;"),
    Fault("back ends", "tier 1 shifts a narrow number without its sign",
          "target/x86_64/operations.cpp", "code_.sign_extend(result, type); code_.sar(",
          "code_.sar("),
    Fault("back ends", "tier 2 finds a NaN less than anything", "backend/arithmetic.cpp",
          "CreateFCmpOLT", "CreateFCmpULT"),
    Fault("exits", "exits that share stores take a constant for the variable of that number",
          "backend/exits.cpp", "value.type(), value.is_constant()}", "value.type(), false}"),
    Fault("exits", "a rare exit of tier 2 skips its deferred work", "code/detours.cpp",
          "ir::execute(*operation, slots, locals);", "(void)locals;"),
    Fault("collector", "an old weak object is not remembered for its young survivors",
          "heap/scavenger.cpp", "store(holder, slot, survivor_or(slot, nil().bits()));",
          "slot = survivor_or(slot, nil().bits());"),
    Fault("collector", "the marker skips a slot between the pieces of a long array",
          "heap/marker.cpp", "slots.end = top++->begin += piece_slots;",
          "slots.end = (top++->begin += piece_slots) - 1;"),
    Fault("collector", "the barrier lets old objects pass while the marker is at work",
          "heap/cycle.cpp", "heap_.service.set_marking(true);", ""),
    Fault("collector", "a become has no barrier", "heap/become.cpp",
          "write_barrier(from.ref(), to.ref());",
          "if (detail::is_young(to.ref())) { write_barrier(from.ref(), to.ref()); }"),
    Fault("collector", "the marker does not scan a written card again", "heap/marker.cpp",
          "push(card.holder.strong_among(card.slots()));", ""),
    Fault("collector", "the marker does not scan a stack again that has run", "heap/marker.cpp",
          "if (stack->is_reached && stack != &heap_.stacks.main) {", "if (stack == nullptr) {"),
]

# For each part, the tests to try in turn, as a build target and a pattern for ctest.
TRACES = ("fuzz-traces", "^fuzz.traces$")
TRACER = ("tracer-tests", "^tracer$")
JUDGES = {
    "translator": [("weft-fuzz-handlers-main", "^fuzz.handlers$"), TRACER],
    "passes": [TRACES, ("optimizer-tests", "^optimizer$")],
    "back ends": [TRACES, ("backend-tests", "^backend$")],
    "exits": [TRACES, ("backend-tests", "^backend$"), TRACER],
    "collector": [("heap-tests", r"^heap\.")],
}
