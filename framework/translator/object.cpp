#include "translator/object.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>

#include <fstream>
#include <stdexcept>

#include "translator/piece_bitcode.hpp"
#include "translator/piece_cache.hpp"
#include "translator/workers.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

void write_file(const std::string& path, StringRef contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << std::string_view(contents) << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
}

/// The files that the linker reads. They are removed at the end, and at a signal too.
class TemporaryFiles {
 public:
  TemporaryFiles() = default;
  TemporaryFiles(const TemporaryFiles&) = delete;
  TemporaryFiles& operator=(const TemporaryFiles&) = delete;
  ~TemporaryFiles() {
    for (const std::string& path : paths_) {
      std::ignore = sys::fs::remove(path);
    }
  }

  std::string add(StringRef contents) {
    SmallString<128> path;
    if (const std::error_code error = sys::fs::createTemporaryFile("weft", "o", path)) {
      throw std::system_error(error, "cannot make a temporary file");
    }
    sys::RemoveFileOnSignal(path);
    paths_.emplace_back(path);
    write_file(paths_.back(), contents);
    return paths_.back();
  }

 private:
  std::vector<std::string> paths_;
};

/// Joins objects into one, with the system's tools.
class PartialLinker {
 public:
  [[nodiscard]] bool is_installed() const { return linker_ && objcopy_; }

  void link(ArrayRef<std::string> objects, ArrayRef<std::string> locals,
            const std::string& output) const {
    TemporaryFiles files;
    const std::string joined = files.add("");
    std::vector<std::string> command{*linker_, "-r", "-o", joined};
    for (const std::string& object : objects) {
      command.push_back(files.add(object));
    }
    run(command);
    // Without this, two interpreters could not be linked into one program. An empty list is an
    // error.
    const std::string names = join(locals, "\n") + "\nweft.none\n";
    run({*objcopy_, "--localize-symbols=" + files.add(names), joined, output});
  }

 private:
  static void run(const std::vector<std::string>& command) {
    std::string problem;
    const std::vector<StringRef> words(command.begin(), command.end());
    if (sys::ExecuteAndWait(words.front(), words, std::nullopt, {}, 0, 0, &problem) != 0) {
      throw std::runtime_error(command.front() + " has failed to join the pieces. " + problem);
    }
  }

  ErrorOr<std::string> linker_ = sys::findProgramByName("ld");
  ErrorOr<std::string> objcopy_ = sys::findProgramByName("objcopy");
};

std::string compile_module(Module& module, const Optimizer& optimize) {
  Toolchain toolchain(module);
  optimize(module, toolchain);
  return toolchain.emit_object();
}

std::string compile_bitcode(const std::string& bitcode, const Optimizer& optimize) {
  LLVMContext context;  // One serves only one thread.
  context.setDiscardValueNames(true);
  auto module = parseBitcodeFile({bitcode, "interpreter"}, context);
  if (!module) {
    throw std::runtime_error("the translator has made an invalid piece: " +
                             toString(module.takeError()));
  }
  return compile_module(**module, optimize);
}

void report(std::size_t compiled, std::size_t all, const ObjectOptions& options) {
  if (options.reports) {
    outs() << "compiled " << compiled << " of " << all << " pieces\n";
  }
}

}  // namespace

void drop_unwanted_debug_info(Module& module) {
  note_source_files(module);
  if (all_of(module.debug_compile_units(), [](const DICompileUnit* unit) {
        return unit->getFlags().contains("weft-not-asked-for");
      })) {
    StripDebugInfo(module);
  }
}

void make_object(Module& module, const Optimizer& optimize, const ObjectOptions& options) {
  const PartialLinker linker;
  const PieceCache cache(options.cache);
  if (!is_worth_dividing(module) || !linker.is_installed()) {
    write_file(options.path, compile_module(module, optimize));
    cache.keep_only({});
    report(1, 1, options);
    return;
  }
  // What takes a view of the whole program has to be found out now.
  Toolchain(module).run_passes("globalopt,cgscc(function-attrs),constmerge,globaldce");
  const Division division = divide(module);

  struct Job {
    std::size_t piece;
    std::string key;
    std::string bitcode;
  };
  std::vector<Job> jobs;
  std::vector<std::string> objects(division.pieces.size());
  StringSet<> keys;
  for (const auto& [number, piece] : enumerate(division.pieces)) {
    std::string bitcode = bitcode_of(piece, module);
    const std::string key = cache.key_of(bitcode);
    keys.insert(key);
    if (std::optional<std::string> object = cache.find(key)) {
      objects[number] = std::move(*object);
    } else {
      jobs.push_back({number, key, std::move(bitcode)});
    }
  }
  cache.keep_only(keys);
  // The largest start first, so that the threads end together.
  std::ranges::sort(jobs, std::greater(), [](const Job& job) { return job.bitcode.size(); });
  run_jobs(jobs.size(), options.threads, [&](std::size_t number) {
    const Job& job = jobs[number];
    objects[job.piece] = compile_bitcode(job.bitcode, optimize);
    cache.store(job.key, objects[job.piece]);
  });
  linker.link(objects, division.promoted, options.path);
  report(jobs.size(), objects.size(), options);
}

}  // namespace weft::translator
