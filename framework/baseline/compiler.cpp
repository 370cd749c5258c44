#include "baseline/compiler.hpp"

#include <algorithm>
#include <bit>

namespace weft::baseline {
namespace {

/// One long-lived trace keeps its whole chunk, so chunks are small.
constexpr std::size_t chunk_bytes = std::size_t{256} << 10;

}  // namespace

backend::Backend& Compiler::llvm() {
  if (!llvm_) {
    llvm_ = backend::load_backend();
  }
  return *llvm_;
}

const std::byte* Compiler::place(std::span<const std::uint8_t> bytes) {
  if (!chunk_ || !chunk_->has_room_for(bytes.size())) {
    chunk_ = std::make_shared<Chunk>(
        std::max(std::bit_ceil(bytes.size() + Chunk::alignment), chunk_bytes));
  }
  return chunk_->append(bytes);
}

std::unique_ptr<backend::MachineCode> Compiler::compile(const backend::Request& request) {
  if (!writer_) {
    writer_ = target::new_tier1_writer();
  }
  backend::Assembled assembled = writer_->write(request);
  if (request.inspection.tells_gdb) {
    return llvm().link(assembled, request.inspection);
  }
  const std::byte* const start = place(assembled.bytes);
  auto code = std::make_unique<InstalledCode>();
  code->chunk = chunk_;
  code->function = reinterpret_cast<ir::Code>(const_cast<std::byte*>(start));
  code->extent = code->listing.size = assembled.instruction_bytes;
  code->listing.starts = std::move(assembled.starts);
  code->exits = std::move(assembled.exits);
  code->jumps.reserve(assembled.jumps.size());
  for (const auto [site, link] : assembled.jumps) {
    code->jumps.emplace_back(*chunk_, start + site, start + assembled.through_link, *link);
  }
  if (request.inspection.lists_assembly) {
    llvm().list_assembly(*code);
  }
  return code;
}

Jump* Compiler::write_exit(InstalledCode& code, std::size_t guard) {
  const auto [site, row] = std::exchange(code.exits.at(guard), {});
  if (site == 0 || code.chunk->is_sealed()) {
    return nullptr;
  }
  const auto* const function = reinterpret_cast<const std::byte*>(code.function);
  const backend::Assembled assembled = writer_->write_exit(function + row);
  const std::byte* const start = place(assembled.bytes);
  if (!target::is_within_reach(function + site, start)) {
    return nullptr;
  }
  const auto [last_site, link] = assembled.jumps.front();
  code.exit_codes.push_front(
      {chunk_, Jump(*chunk_, start + last_site, start + assembled.through_link, *link)});
  target::aim(function + site, code.chunk->writable(function + site), start);
  return &code.exit_codes.front().jump;
}

}  // namespace weft::baseline
