// The log reader of weft-inspect, and each command that uses what it has read.
#include "error.hpp"
#include "json.hpp"
#include "memory_file.hpp"
#include "page_data.hpp"
#include "show.hpp"

namespace {

using namespace weft::inspect;

void report_on(const Log& log) {
  const Terminal out(stdout);
  const auto in_both_forms = [&](const auto& report, auto print) {
    print(report, 10, out);
    to_json_text(report);
  };
  in_both_forms(summarize(log), print_summary);
  in_both_forms(advise(log), print_advice);
  in_both_forms(compare(log, log), print_difference);
  in_both_forms(compare(Log(), log), print_difference);
  weft::testing::require(page_data(log).find("</") == std::string::npos,
                         "the page's data cannot end its element");

  for (const auto& [id, trace] : log.traces) {
    for (const View& view :
         {View{Stage::Raw, {}}, View{Stage::Optimized, 1, true}, View{Stage::Optimized, 1},
          View{Stage::Optimized, 2}, View{Stage::Llvm, {}}, View{Stage::Assembly, 1},
          View{Stage::Assembly, 2}}) {
      try {
        show_trace(log, id, view, out);
      } catch (const Error& missing) {
        out.line({missing.what()});
      }
    }
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const weft::testing::MemoryFile file(weft::testing::text_of(bytes, size));
  try {
    report_on(read_log(file.path()));
  } catch (const Error& error) {
    weft::testing::require(std::string_view(error.what()).starts_with(file.path()),
                           "an error names its file");
  }
  return 0;
}
