/* weft-cc includes this for the machine code of a source with a merge point. That code only shows a
   linker the symbols, and never runs. Unlike -O0, the pragma changes no macro. */
#pragma clang optimize off
