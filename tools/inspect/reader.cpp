// Reads a log into memory, and checks every number that will be used as an index or followed.
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <utility>

#include "evidence_reader.hpp"
#include "files.hpp"
#include "record.hpp"
#include "terminal.hpp"

namespace weft::inspect {
namespace {

constexpr std::uint64_t newest_version = 1;
constexpr double longest_teardown_seconds = 0.1;
constexpr std::size_t most_line_megabytes = 256;

/// The start of a run of invalidations that may be the program destroying its objects as it ends.
struct Teardown {
  double time;
  double seconds;  ///< The sum of the samples before it.
  std::size_t invalidations_before;
};

/// Takes the records after the first. Events that it does not know are skipped.
class Reader {
 public:
  explicit Reader(Log& log) : log_(log) {}

  void take(const Record& record) {
    using Handler = void (Reader::*)(const Record&);
    static const std::map<std::string_view, Handler> handlers = {
        {"source", &Reader::source},        {"frame", &Reader::frame},
        {"function", &Reader::function},    {"anchor", &Reader::anchor},
        {"trace", &Reader::trace},          {"abort", &Reader::abort},
        {"compile", &Reader::compile},      {"counts", &Reader::counts},
        {"samples", &Reader::samples},      {"invalidate", &Reader::invalidate},
        {"discard", &Reader::discard},      {"end", &Reader::end},
        {"guest_file", &Reader::guest_file}};
    now_ = log_.wall_seconds = std::max(now_, record.get<double>("time"));
    if (const auto found = handlers.find(record.get<std::string_view>("event"));
        found != handlers.end()) {
      (this->*found->second)(record);
    }
  }

 private:
  template <class T>
  static T& known(Table<T>& table, Id id, std::string_view kind) {
    const auto found = table.find(id);
    if (found == table.end()) {
      throw Error("it names {} {}, which no earlier record defines", kind, id);
    }
    return found->second;
  }

  template <class T>
  static T& define(Table<T>& table, Id id, std::string_view kind) {
    if (id == 0 || table.contains(id)) {
      throw Error("{} {} cannot be defined here: numbers start at 1, and are used once", kind, id);
    }
    return table[id];
  }

  template <class T>
  static T& entry(std::vector<T>& all, std::size_t index, std::string_view kind) {
    if (index >= all.size()) {
      throw Error("it names {} {}, of only {}", kind, index, all.size());
    }
    return all[index];
  }

  void source(const Record& record) {
    define(log_.sources, record.id("source"), "source") = {record.text("file"), record.id("line")};
  }

  void guest_file(const Record& record) {
    define(log_.guest_files, record.id("guest_file"), "guest file") = {
        record.text("name"), record.has("text") ? std::optional(record.text("text")) : std::nullopt,
        record.get<bool>("assumed")};
  }

  void note_guest_line(const Record& record) {
    if (const Id file = record.id("guest_file"); file != 0) {
      known(log_.guest_files, file, "guest file");
      log_.guest_lines[record.text("guest")] = {file, record.id("guest_line")};
    }
  }

  void frame(const Record& record) {
    note_guest_line(record);
    const Id caller = record.id("caller");
    if (caller != 0) {
      known(log_.frames, caller, "frame");
    }
    define(log_.frames, record.id("frame"), "frame") = {record.text("guest"),
                                                        record.text("entered"), caller};
  }

  void function(const Record& record) {
    define(log_.functions, record.id("function"), "function") = {
        record.text("name"), record.id("source"), record.text("opacity"), record.text("role")};
  }

  void anchor(const Record& record) {
    note_guest_line(record);
    define(log_.anchors, record.id("anchor"), "anchor") = {
        record.text("driver"), record.text("guest"), record.id("source")};
  }

  Recording recording(const Record& record) {
    teardown_.reset();
    return {record.id("trace"),      record.id("anchor"),  record.id("parent"),
            record.id("exit"),       record.text("guest"), now_,
            record.count("recorded")};
  }

  static Line line(const Record& record) {
    return {.text = record.text("text"),
            .remark = record.text("remark"),
            .source = record.id("source"),
            .frame = record.id("frame"),
            .function = record.id("function"),
            .anchor = record.id("anchor"),
            .time = {}};
  }

  void trace(const Record& record) {
    const Recording start = recording(record);
    Id root = start.id;
    if (start.parent != 0) {
      Trace& parent = known(log_.traces, start.parent, "trace");
      entry(parent.exits, start.exit, "exit").bridges.push_back(start.id);
      root = parent.root;
    }
    Trace& trace = define(log_.traces, start.id, "trace");
    static_cast<Recording&>(trace) = start;
    trace.root = root;
    trace.is_tracelet = record.get<bool>("tracelet");
    trace.serves_any_value = record.get<bool>("any_value");
    for (const Record& each : record.list<Record>("raw")) {
      trace.raw.push_back(line(each));
    }
    for (const Record& each : record.list<Record>("optimized")) {
      Line& added = trace.lines.emplace_back(line(each));
      added.trace = trace.id;
      added.number = trace.lines.size() - 1;
      if (each.has("guard")) {
        trace.exits.push_back({added.number, each.text("guard")});
      }
    }
  }

  void abort(const Record& record) {
    log_.aborts.push_back({recording(record), record.text("reason"), record.text("meaning"),
                           record.text("callee"), record.id("source"), record.id("busiest")});
  }

  /// A line of tier 2 without an origin, such as a heading, is booked to a neighbour's.
  void read_region(const Record& record, Unit& unit) {
    Line origin;
    origin.trace = unit.traces.front();
    for (const Record& each : record.list<Record>("optimized")) {
      if (each.has("trace")) {
        origin =
            entry(known(log_.traces, each.id("trace"), "trace").lines, each.id("line"), "line");
      }
      unit.region.push_back({.text = each.text("text"),
                             .remark = each.has("trace") ? origin.remark : "",
                             .source = origin.source,
                             .frame = origin.frame,
                             .function = each.id("function"),
                             .anchor = each.id("anchor"),
                             .trace = origin.trace,
                             .number = origin.number,
                             .time = {}});
    }
  }

  std::vector<Instruction> instructions(const Record& record, std::string_view key,
                                        const Unit& unit) {
    std::vector<Instruction> all;
    for (const Record& each : record.list<Record>(key)) {
      all.push_back({each.text("text"), each.id("line"), each.id("offset")});
      if (all.back().line >= log_.lines_of(unit).size()) {
        throw Error("'{}' names a line that its unit does not have", key);
      }
    }
    return all;
  }

  void compile(const Record& record) {
    Unit& unit = define(log_.units, record.id("unit"), "unit");
    unit.id = record.id("unit");
    unit.tier = record.id("tier");
    unit.time = now_;
    unit.compile_seconds = record.get<double>("seconds");
    unit.bytes = record.count("bytes");
    unit.traces = record.list<Id>("traces");
    if (unit.traces.empty()) {
      throw Error("unit {} has no traces", unit.id);
    }
    for (const Id member : unit.traces) {
      known(log_.traces, member, "trace").units.push_back(unit.id);
    }
    read_region(record, unit);
    unit.llvm = instructions(record, "llvm", unit);
    unit.assembly = instructions(record, "asm", unit);
  }

  void counts(const Record& record) {
    Trace& trace = known(log_.traces, record.id("trace"), "trace");
    trace.runs = record.count("runs");
    std::size_t exit = 0;
    for (const std::uint64_t failures : record.list<std::uint64_t>("failures")) {
      entry(trace.exits, exit++, "exit").unbridged_failures = failures;
    }
    trace.probes.clear();
    for (const Record& each : record.list<Record>("probes")) {
      entry(trace.lines, each.id("line"), "line");
      trace.probes.push_back({each.id("line"), each.count("runs"), each.count("changes")});
    }
  }

  Activity book_in_code(const Record& sample, double seconds, bool is_called) {
    Unit& unit = known(log_.units, sample.id("unit"), "unit");
    const Activity activity = is_called        ? Activity::Calls
                              : unit.tier == 1 ? Activity::Tier1
                                               : Activity::Tier2;
    const auto part = is_called ? &Time::called : &Time::own;
    std::vector<Line>& lines =
        unit.tier == 1 ? log_.traces[unit.traces.front()].lines : unit.region;
    Line& line = entry(lines, sample.id("line"), "line");
    Trace& trace = log_.traces[line.trace];
    line.time.*part += seconds;
    if (unit.tier != 1) {
      entry(trace.lines, line.number, "line").time.*part += seconds;
    }
    trace.split.of(activity) += seconds;
    unit.seconds += seconds;
    unit.time_by_line[sample.id("line")].*part += seconds;
    if (!is_called) {
      unit.seconds_by_offset[sample.id("offset")] += seconds;
    }
    return activity;
  }

  Activity book(const Record& sample, double seconds) {
    const auto in = sample.get<std::string_view>("in");
    if (in == "compiled" || in == "call") {
      return book_in_code(sample, seconds, in == "call");
    }
    if (in == "interpreter") {
      if (const auto found = log_.anchors.find(sample.id("anchor")); found != log_.anchors.end()) {
        found->second.interpreter_seconds += seconds;
      }
      return Activity::Interpreter;
    }
    if (in == "blackhole") {
      Trace& trace = known(log_.traces, sample.id("trace"), "trace");
      entry(trace.exits, sample.id("exit"), "exit").blackhole_seconds += seconds;
      trace.split.of(Activity::Blackhole) += seconds;
      return Activity::Blackhole;
    }
    if (in == "tracer" || in == "compiler") {
      log_.recording_seconds[sample.id("trace")] += seconds;
      return in == "tracer" ? Activity::Tracer : Activity::Compiler;
    }
    return in == "collector" ? Activity::Collector
           : in == "log"     ? Activity::Log
                             : Activity::Runtime;
  }

  /// Shares the time up to `end` among the samples that have none yet, by their CPU time.
  void date_samples(double end) {
    const std::span undated = std::span(log_.samples).subspan(dated_samples_);
    double seconds = 0;
    for (const Sample& sample : undated) {
      seconds += sample.seconds;
    }
    const double stretch = seconds > 0 ? std::max(end - dated_until_, 0.0) / seconds : 0;
    for (Sample& sample : undated) {
      sample.start = dated_until_;
      sample.end = dated_until_ += sample.seconds * stretch;
    }
    dated_samples_ = log_.samples.size();
  }

  void samples(const Record& record) {
    for (const Record& each : record.list<Record>("samples")) {
      const double seconds = static_cast<double>(each.count("us")) / 1e6;
      const Activity activity = book(each, seconds);
      log_.samples.push_back({seconds, activity});
      log_.split.of(activity) += seconds;
      log_.seconds += seconds;
      if (each.has("time")) {
        date_samples(std::min(each.get<double>("time"), now_));
      }
    }
    date_samples(now_);  // Release 0.1 gave a time only to the record.
  }

  void invalidate(const Record& record) {
    if (!teardown_ || log_.seconds - teardown_->seconds > longest_teardown_seconds) {
      teardown_ = {now_, log_.seconds, log_.invalidations.size()};
    }
    log_.invalidations.push_back({now_, record.text("cause"), record.id("read"),
                                  record.id("written"), record.list<Id>("traces")});
  }

  /// A program that ends destroys what its traces rely on. That costs nothing, and is not news.
  void forget_teardown() {
    if (teardown_ && log_.seconds - teardown_->seconds <= longest_teardown_seconds) {
      log_.invalidations.resize(teardown_->invalidations_before);
      for (auto& [id, trace] : log_.traces) {
        if (trace.discarded_at >= teardown_->time) {
          trace.discarded_at.reset();
        }
      }
    }
  }

  void discard(const Record& record) {
    Trace& trace = known(log_.traces, record.id("trace"), "trace");
    trace.discarded_at = now_;
    trace.discard_reason = record.text("reason");
    trace.is_outgrown = record.text("reason") == "outgrown";
  }

  void end(const Record& record) {
    forget_teardown();
    log_.is_complete = true;
    log_.entries = record.count("entries");
    log_.exits = record.count("exits");
    log_.held_back_seconds = record.get<double>("held_back");
    for (const Record& each : record.list<Record>("waiting")) {
      known(log_.anchors, each.id("anchor"), "anchor").arrivals = each.count("arrivals");
    }
  }

  Log& log_;
  double now_ = 0;
  std::size_t dated_samples_ = 0;
  double dated_until_ = 0;
  std::optional<Teardown> teardown_;  // It proves to be a teardown only if the end comes soon.
};

/// Reads the first record. It gives up after a few kilobytes, since a file of another kind may have
/// no line breaks.
void read_start(std::istream& file, Log& log) {
  std::array<char, 1 << 16> buffer{};
  (file >> std::ws).getline(buffer.data(), buffer.size());
  std::string text(without_byte_order_mark(buffer.data()));
  std::vector<JsonValue> values;
  if (!parse_json(text, values) || values.front().kind != JsonValue::Kind::Object ||
      !Record(values.front()).has("format", "weft-log")) {
    throw Error("{}; make one with --jit log=FILE",
                file.gcount() == 0 ? "it is empty, not a Weft log" : "this is not a Weft log");
  }
  const Record start(values.front());
  if (start.count("version") > newest_version) {
    throw Error("the log has version {}, but this weft-inspect reads only up to version {}",
                start.count("version"), newest_version);
  }
  log.program = start.text("program");
  log.is_off = start.get<bool>("off");
  log.highest_tier = start.id("tier");
}

/// Works like std::getline, but refuses a line that is too long before it has filled the memory.
bool read_line(std::istream& file, std::string& text) {
  text.clear();
  std::array<char, BUFSIZ> chunk{};
  while (!file.getline(chunk.data(), chunk.size()) && !file.eof() && !file.bad()) {
    text.append(chunk.data(), file.gcount());
    if (text.size() > most_line_megabytes << 20) {
      throw Error("a line may have at most {} MB", most_line_megabytes);
    }
    file.clear();
  }
  text.append(chunk.data(), file.gcount() - (file.good() ? 1 : 0));  // Without the line break.
  return file.good() || !text.empty();
}

}  // namespace

Log read_log(const std::string& path) {
  std::ifstream file = open_to_read(path);
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  ProgressBar progress("Reading " + path, no_size ? 0 : size);
  Log log;
  log.path = path;
  Reader reader(log);
  EvidenceReader evidence(log);
  std::vector<JsonValue> values;
  std::size_t number = 1;
  try {
    read_start(file, log);
    for (std::string text; ++number, read_line(file, text);) {
      progress.advance(text.size() + 1);
      if (text.find_first_not_of(" \t\r") == std::string::npos) {
        continue;
      }
      if (parse_json(text, values)) {
        reader.take(Record(values.front()));
        evidence.take(Record(values.front()));
      } else if (!(file >> std::ws).eof()) {  // The last line may have been cut off.
        throw Error("this line is not JSON");
      }
    }
  } catch (const Error& error) {
    throw Error("{}:{}: {}", path, number, error.what());
  }
  progress.finish();
  if (!log.is_complete) {
    notice(fmt::format("{} is cut off after {}, so some counts are missing", path,
                       duration_text(log.wall_seconds)));
  }
  return log;
}

}  // namespace weft::inspect
