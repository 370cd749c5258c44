// Runs a guest program for each line of its input, each under a runtime of its own:
//
//   in:   OPTIONS INTERPRETER (OP OPERAND TARGET)...
//   out:  DIGEST TRACED TRACES BRIDGES TIER2_UNITS ENTRIES EXITS INVALIDATIONS
#include <iostream>
#include <sstream>
#include <weft/runtime.hpp>

#include "guest.hpp"

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string options;
    std::uint64_t interpreter = 0;
    words >> options >> interpreter;
    std::vector<fuzz::Instruction> code;
    for (fuzz::Instruction next{}; words >> next.op >> next.operand >> next.target;) {
      code.push_back(next);
    }
    std::ostringstream answer;
    {
      const weft::Runtime runtime(options);
      const fuzz::Outcome outcome = fuzz::run_interpreter(interpreter, code);
      answer << outcome.digest << ' ' << outcome.traced;
      const weft::Statistics done = runtime.statistics();
      for (const std::uint64_t count : {done.traces, done.bridges, done.tracelets, done.tier2_units,
                                        done.entries, done.exits, done.invalidations}) {
        answer << ' ' << count;
      }
    }
    std::cout << answer.view() << '\n' << std::flush;
  }
}
