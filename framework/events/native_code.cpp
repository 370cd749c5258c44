#include "events/native_code.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "events/json_writer.hpp"

namespace weft::events {
namespace {

/// Gives the sections of an ELF file. One that cannot be read has none.
class ElfFile {
 public:
  using Header = ElfW(Shdr);

  explicit ElfFile(const std::string& path)
      : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status{};
    size_ = fstat(descriptor_, &status) == 0 ? status.st_size : 0;
    for (const ElfW(Ehdr) & file : entries<ElfW(Ehdr)>(read(0, sizeof(ElfW(Ehdr))))) {
      headers_ = entries<Header>(read(file.e_shoff, file.e_shnum * sizeof(Header)));
      names_ = contents(header(file.e_shstrndx));
    }
  }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile() {
    if (descriptor_ >= 0) {
      close(descriptor_);
    }
  }

  [[nodiscard]] Header header(std::size_t index) const {
    return index < headers_.size() ? headers_[index] : Header{};
  }
  [[nodiscard]] Header header(std::string_view name) const {
    const auto found = std::ranges::find_if(headers_, [&](const Header& each) {
      return each.sh_name < names_.size() && &names_[each.sh_name] == name;
    });
    return header(found - headers_.begin());
  }
  [[nodiscard]] std::string contents(const Header& section) const {
    return read(section.sh_offset, section.sh_size);
  }

  template <class T>
  static std::vector<T> entries(const std::string& bytes) {
    std::vector<T> all(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(all.data()), all.size() * sizeof(T));
    return all;
  }

 private:
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t count) const {
    std::string bytes(count <= size_ ? count : 0, '\0');
    bytes.resize(std::max<ssize_t>(pread(descriptor_, bytes.data(), bytes.size(), offset), 0));
    return bytes;
  }

  int descriptor_;
  std::uint64_t size_ = 0;
  std::vector<Header> headers_;
  std::string names_;
};

struct LoadedFile {
  std::string path;
  std::uintptr_t bias;
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;
};

std::vector<LoadedFile> loaded_files() {
  std::vector<LoadedFile> files;
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* all) {
    LoadedFile file{info->dlpi_name, info->dlpi_addr};
    for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type == PT_LOAD) {
        file.begin = std::min(file.begin, file.bias + segment.p_vaddr);
        file.end = std::max(file.end, file.bias + segment.p_vaddr + segment.p_memsz);
      }
    }
    static_cast<std::vector<LoadedFile>*>(all)->push_back(std::move(file));
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

}  // namespace

void NativeCode::Module::read(const std::string& path, std::uintptr_t bias) {
  const ElfFile file(path);
  const auto section = [&](std::string_view section_name) {
    const ElfFile::Header header = file.header(section_name);
    return UnwindTable::Section{bias + header.sh_addr, file.contents(header)};
  };
  unwind_table = {section(".eh_frame_hdr"), section(".eh_frame")};

  const ElfFile::Header symbols =
      file.header(file.header(".symtab").sh_size != 0 ? ".symtab" : ".dynsym");
  symbol_names = file.contents(file.header(symbols.sh_link));
  for (const ElfW(Sym) & each : ElfFile::entries<ElfW(Sym)>(file.contents(symbols))) {
    if (ELF64_ST_TYPE(each.st_info) == STT_FUNC && each.st_size != 0 &&
        each.st_name < symbol_names.size()) {
      functions.push_back({bias + each.st_value, each.st_size, &symbol_names[each.st_name], name});
    }
  }
  // Of several names for one function, the shortest is the one that people know.
  std::ranges::sort(functions, {}, [](const NativeFunction& each) {
    return std::pair(each.address, each.name.size());
  });
  functions.erase(std::ranges::unique(functions, {}, &NativeFunction::address).begin(),
                  functions.end());
}

NativeFunction& NativeCode::Module::function_at(std::uintptr_t address) {
  const auto after = std::ranges::upper_bound(functions, address, {}, &NativeFunction::address);
  const bool is_named = after != functions.begin() && address - after[-1].address < after[-1].size;
  return is_named ? after[-1] : unnamed;
}

NativeCode::Module* NativeCode::module_at(std::uintptr_t address) {
  const auto after = modules_.upper_bound(address);
  Module* module = after != modules_.begin() ? &std::prev(after)->second : nullptr;
  return module != nullptr && address < module->end ? module : nullptr;
}

void NativeCode::read_modules() {
  for (const LoadedFile& file : loaded_files()) {
    if (const auto [entry, is_new] = modules_.try_emplace(file.begin); is_new) {
      Module& module = entry->second;
      const bool is_program = file.path.empty();
      module.end = file.end;
      module.name = repair_utf8(is_program ? program_invocation_short_name
                                           : file.path.substr(file.path.rfind('/') + 1));
      module.unnamed.module = module.name;
      module.read(is_program ? "/proc/self/exe" : file.path, file.bias);
    }
  }
}

void NativeCode::annotate(const jitcode::Image& image) {
  const auto note = [&](jitcode::Operand address, const jitcode::Function& known, bool is_portal) {
    Module* module = module_at(image.constant(address));
    const jitcode::SourceLine& source = image.sources[known.source];
    if (module != nullptr && source.line != 0) {
      NativeFunction& function = module->function_at(image.constant(address));
      if (!function.name.empty()) {
        function.file = *files_.insert(repair_utf8(image.string(source.file))).first;
        function.line = source.line;
        function.is_portal = is_portal;
        function.collects = known.notes.collects;
      }
    }
  };
  for (const jitcode::Function& function : image.functions) {
    note(function.address, function, false);
  }
  for (const jitcode::Site& site : image.sites) {
    const jitcode::Function& portal = image.functions[site.function];
    note(portal.address, portal, true);
    note(site.continuation, portal, true);
  }
}

NativeCode::Stack NativeCode::stack_of(target::NativeFrame frame) {
  Stack stack;
  for (std::optional next = frame; next && stack.functions.size() < deepest_stack;) {
    Module* module = module_at(next->program_counter);
    if (module == nullptr) {
      stack.called_from = next->program_counter;
      break;
    }
    stack.functions.push_back(&module->function_at(next->program_counter));
    next = module->unwind_table.caller_of(*next);
  }
  return stack;
}

}  // namespace weft::events
