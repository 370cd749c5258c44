#include "events/unwind_table.hpp"

#include <boost/container/static_vector.hpp>

#include "events/peek.hpp"

namespace weft::events {
namespace {

/// Reads DWARF's numbers. Past the end, all are zero.
class DwarfCursor {
 public:
  DwarfCursor(std::string_view bytes, std::size_t offset)
      : rest_(bytes.substr(std::min(offset, bytes.size()))) {}

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view text() { return take(rest_.find('\0') + 1); }
  /// An entry of `.eh_frame` begins with its length.
  DwarfCursor entry() { return {take(fixed<std::uint32_t>()), 0}; }

  template <class T>
  T fixed() {
    T number = 0;
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

  std::int64_t leb128(bool is_signed = false) {
    std::uint64_t bits = 0;
    unsigned shift = 0;
    std::uint8_t byte = 0x80;
    for (; (byte & 0x80) != 0 && shift < 56; shift += 7) {
      byte = fixed<std::uint8_t>();
      bits |= std::uint64_t{byte & 0x7fU} << shift;
    }
    return static_cast<std::int64_t>(is_signed && (byte & 0x40) != 0 ? bits | (~0ULL << shift)
                                                                     : bits);
  }

 private:
  std::string_view rest_;
};

/// How to find the caller's frame. Saved registers lie at offsets from its stack pointer.
struct UnwindRules {
  std::int64_t base_register = -1;
  std::int64_t frame_size = 0;
  std::optional<std::int64_t> return_address;
  std::optional<std::int64_t> frame_pointer;
};

/// Runs call frame instructions, up to some offset in their function.
class RuleFinder {
 public:
  /// `common` stands at the factors of the common entry.
  RuleFinder(DwarfCursor& common, std::uint64_t offset)
      : code_factor_(common.leb128()),
        data_factor_(common.leb128(true)),
        return_register_(common.leb128()),
        wanted_(offset) {}

  /// Returns false at an instruction that it does not know.
  bool run(DwarfCursor code) {
    while (!code.is_at_end() && reached_ <= wanted_) {
      const auto byte = code.fixed<std::uint8_t>();
      const int operand = byte & 0x3f;
      switch (byte > operand ? byte - operand : byte) {
        case Advance: reached_ += operand * code_factor_; break;
        case Advance1: reached_ += code.fixed<std::uint8_t>() * code_factor_; break;
        case Advance2: reached_ += code.fixed<std::uint16_t>() * code_factor_; break;
        case Advance4: reached_ += code.fixed<std::uint32_t>() * code_factor_; break;
        case Offset: save(operand, code.leb128() * data_factor_); break;
        case Restore: save(operand, std::nullopt); break;
        case Undefined: save(code.leb128(), std::nullopt); break;
        case DefineFrame: rules.base_register = code.leb128(); [[fallthrough]];
        case DefineSize: rules.frame_size = code.leb128(); break;
        case DefineBase: rules.base_register = code.leb128(); break;
        case ArgumentsSize: code.leb128(); break;
        case Nothing: break;
        case Remember:
          if (remembered_.size() == deepest_remembering) {
            return false;
          }
          remembered_.push_back(rules);
          break;
        case Recall:
          if (remembered_.empty()) {
            return false;
          }
          rules = remembered_.back();
          remembered_.pop_back();
          break;
        default: return false;
      }
    }
    return true;
  }

  UnwindRules rules;

 private:
  /// DWARF calls these DW_CFA_*. The last three have an operand in their low six bits.
  enum : std::uint8_t {
    Nothing = 0,
    Advance1 = 2,
    Advance2 = 3,
    Advance4 = 4,
    Undefined = 7,
    Remember = 10,
    Recall = 11,
    DefineFrame = 12,
    DefineBase = 13,
    DefineSize = 14,
    ArgumentsSize = 46,
    Advance = 0x40,
    Offset = 0x80,
    Restore = 0xc0,
  };
  static constexpr std::size_t deepest_remembering = 4;

  void save(std::int64_t saved_register, std::optional<std::int64_t> offset) {
    if (saved_register == return_register_) {
      rules.return_address = offset;
    } else if (saved_register == target::dwarf_frame_pointer) {
      rules.frame_pointer = offset;
    }
  }

  std::uint64_t code_factor_;
  std::int64_t data_factor_;
  std::int64_t return_register_;
  std::uint64_t wanted_;
  std::uint64_t reached_ = 0;
  boost::container::static_vector<UnwindRules, deepest_remembering> remembered_;
};

/// The rules at `offset` in the function whose entry is at `entry`.
std::optional<UnwindRules> rules_at(std::string_view entries, std::size_t entry,
                                    std::uint64_t offset) {
  DwarfCursor own = DwarfCursor(entries, entry).entry();
  const std::size_t common_at = entry + sizeof(std::uint32_t) - own.fixed<std::uint32_t>();
  DwarfCursor common = DwarfCursor(entries, common_at).entry();
  common.take(sizeof(std::uint32_t) + 1);  // Its mark and its version.
  own.take(sizeof(std::uint32_t));         // The function's start.
  if (!common.text().starts_with('z') || offset >= own.fixed<std::uint32_t>()) {
    return std::nullopt;
  }
  RuleFinder finder(common, offset);
  common.take(common.leb128());  // Both have some data for exceptions.
  own.take(own.leb128());
  return finder.run(common) && finder.run(own) ? std::optional(finder.rules) : std::nullopt;
}

}  // namespace

std::optional<std::pair<std::uintptr_t, std::size_t>> UnwindTable::entry_before(
    std::uintptr_t address) const {
  // The version and the encodings that every linker writes: rows of two 32-bit offsets.
  constexpr std::string_view usual_header = "\x01\x1b\x03\x3b";
  constexpr std::size_t first_row = 12;
  constexpr std::size_t row_bytes = 8;
  if (index_.bytes.size() < first_row || !index_.bytes.starts_with(usual_header)) {
    return std::nullopt;
  }
  const auto cell = [&](std::size_t row, std::size_t column) {
    return index_.address +
           DwarfCursor(index_.bytes, first_row + (row * row_bytes) + (column * row_bytes / 2))
               .fixed<std::int32_t>();
  };
  std::size_t before = 0;  // So many rows start at or before the address.
  for (std::size_t end = (index_.bytes.size() - first_row) / row_bytes; before < end;) {
    const std::size_t middle = (before + end) / 2;
    cell(middle, 0) <= address ? before = middle + 1 : end = middle;
  }
  if (before == 0) {
    return std::nullopt;
  }
  return std::pair(cell(before - 1, 0), cell(before - 1, 1) - entries_.address);
}

std::optional<target::NativeFrame> UnwindTable::caller_of(target::NativeFrame frame) const {
  const auto entry = entry_before(frame.program_counter);
  const std::optional<UnwindRules> rules =
      entry ? rules_at(entries_.bytes, entry->second, frame.program_counter - entry->first)
            : std::nullopt;
  if (!rules || !rules->return_address ||
      (rules->base_register != target::dwarf_stack_pointer &&
       rules->base_register != target::dwarf_frame_pointer)) {
    return std::nullopt;
  }
  const std::uintptr_t stack_pointer =
      rules->frame_size + (rules->base_register == target::dwarf_stack_pointer
                               ? frame.stack_pointer
                               : frame.frame_pointer);
  const std::optional<ir::Word> return_address = peek(stack_pointer + *rules->return_address);
  const std::optional<ir::Word> frame_pointer =
      rules->frame_pointer ? peek(stack_pointer + *rules->frame_pointer) : frame.frame_pointer;
  if (!return_address || !frame_pointer) {
    return std::nullopt;
  }
  return target::NativeFrame{*return_address - 1, stack_pointer, *frame_pointer};
}

}  // namespace weft::events
