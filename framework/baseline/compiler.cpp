#include "baseline/compiler.hpp"

#include <algorithm>
#include <cstring>

namespace weft::baseline {
namespace {

/// One long-lived trace keeps its whole chunk, so chunks are small.
constexpr std::size_t chunk_bytes = std::size_t{256} << 10;
constexpr std::size_t code_alignment = 16;

struct InstalledCode : backend::MachineCode {
  std::shared_ptr<support::Mapping> chunk;
};

/// Sets the access to all the pages that the bytes touch.
void protect(std::byte* start, std::size_t bytes, int access) {
  const std::size_t into_page = ir::word_of(start) % sysconf(_SC_PAGESIZE);
  if (mprotect(start - into_page, into_page + bytes, access) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make memory executable");
  }
}

}  // namespace

std::unique_ptr<backend::MachineCode> Compiler::compile(const backend::Request& request) {
  if (!writer_) {
    writer_ = target::new_tier1_writer();
  }
  const backend::Assembled assembled = writer_->write(request);
  if (!request.inspection.lists_assembly && !request.inspection.tells_gdb) {
    return install(assembled);
  }
  if (!linker_) {
    linker_ = backend::load_backend();
  }
  return linker_->link(assembled, request.inspection);
}

// A page is never writable and executable at once. Only this thread runs the code on it.
std::unique_ptr<backend::MachineCode> Compiler::install(const backend::Assembled& assembled) {
  const std::size_t size = assembled.bytes.size();
  const std::size_t span = size + sysconf(_SC_PAGESIZE);  // A page beyond the code stays free.
  if (!chunk_ || chunk_used_ + span > chunk_->size()) {
    chunk_ = std::make_shared<support::Mapping>(std::max(span, chunk_bytes),
                                                "cannot get memory for code");
    chunk_used_ = 0;
  }
  std::byte* const start = chunk_->begin() + chunk_used_;
  chunk_used_ += (size + code_alignment - 1) / code_alignment * code_alignment;
  // The process may have given up its right to make code since the last time. Finding that out on
  // the first page would leave the older code there unable to run, so the free one is tried.
  protect(start + span - 1, 1, PROT_READ | PROT_EXEC);
  protect(start, span, PROT_READ | PROT_WRITE);
  std::memcpy(start, assembled.bytes.data(), size);
  protect(start, size, PROT_READ | PROT_EXEC);
  // Not every machine keeps its instruction cache in step with stores.
  __builtin___clear_cache(reinterpret_cast<char*>(start), reinterpret_cast<char*>(start + size));

  auto code = std::make_unique<InstalledCode>();
  code->chunk = chunk_;
  code->function = reinterpret_cast<ir::Code>(start);
  code->extent = code->listing.size = size;
  code->listing.starts = assembled.starts;
  return code;
}

}  // namespace weft::baseline
