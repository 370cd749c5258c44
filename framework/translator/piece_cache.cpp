#include "translator/piece_cache.hpp"

#include <dlfcn.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace weft::translator {
namespace {

using namespace llvm;

constexpr StringLiteral key_prefix = "piece-";
constexpr std::size_t digest_bytes = 16;

std::string digest_of(StringRef first, StringRef second) {
  BLAKE3 hash;
  hash.update(first);
  hash.update(second);
  return toHex(hash.final<digest_bytes>(), /*LowerCase=*/true);
}

/// A distribution may patch LLVM and keep its version. The library is too large to hash.
std::string identity_of_llvm() {
  Dl_info library{};
  sys::fs::file_status status;
  if (dladdr(reinterpret_cast<void*>(&sys::fs::getMainExecutable), &library) == 0 ||
      sys::fs::status(library.dli_fname, status)) {
    return LLVM_VERSION_STRING;
  }
  return LLVM_VERSION_STRING " " + std::to_string(status.getSize()) + " " +
         std::to_string(sys::toTimeT(status.getLastModificationTime()));
}

}  // namespace

PieceCache::PieceCache(std::string folder) {
  if (folder.empty()) {
    return;
  }
  const auto translator = MemoryBuffer::getFile(sys::fs::getMainExecutable(nullptr, nullptr));
  if (translator) {
    folder_ = std::move(folder);
    compiler_ = digest_of((*translator)->getBuffer(), identity_of_llvm());
  }
}

std::string PieceCache::key_of(StringRef bitcode) const {
  return key_prefix.str() + digest_of(compiler_, bitcode);
}

std::optional<std::string> PieceCache::find(StringRef key) const {
  if (folder_.empty()) {
    return std::nullopt;
  }
  const auto file = MemoryBuffer::getFile(folder_ + "/" + key);
  const StringRef contents = file ? (*file)->getBuffer() : "";
  // A file starts with a checksum, since a crash of the machine may leave it with any contents.
  const StringRef object = contents.substr(2 * digest_bytes);
  return contents.starts_with(digest_of(key, object)) ? std::optional(object.str()) : std::nullopt;
}

void PieceCache::store(StringRef key, StringRef object) const {
  if (!folder_.empty() && !sys::fs::create_directory(folder_)) {
    // The file gets its name only when it is whole.
    consumeError(writeToOutput((folder_ + "/" + key).str(), [&](raw_ostream& file) {
      file << digest_of(key, object) << object;
      auto& stream = static_cast<raw_fd_ostream&>(file);
      stream.flush();
      const std::error_code error = stream.error();
      stream.clear_error();  // Or a full disk would end the translator.
      return errorCodeToError(error);
    }));
  }
}

void PieceCache::keep_only(const StringSet<>& keys) const {
  if (folder_.empty()) {
    return;
  }
  std::error_code error;
  for (sys::fs::directory_iterator each(folder_, error), end; !error && each != end;
       each.increment(error)) {
    const StringRef name = sys::path::filename(each->path());
    if (name.starts_with(key_prefix) && !keys.contains(name)) {
      std::ignore = sys::fs::remove(each->path());
    }
  }
}

}  // namespace weft::translator
