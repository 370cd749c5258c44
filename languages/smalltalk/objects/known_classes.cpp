#include "objects/known_classes.hpp"

#include <algorithm>
#include <array>

namespace st {
namespace {

constexpr auto known_table = std::to_array<KnownClass>({
    {"Class", Layout::Opaque},
    {"Metaclass", {}, metaclass_class},
    {"UndefinedObject", Layout::Opaque, nil_class},
    {"True", Layout::Opaque, true_class},
    {"False", Layout::Opaque, false_class},
    {"Integer", Layout::Opaque},
    {"SmallInteger", {}, weft::integer_class},
    {"LargePositiveInteger", {}, big_integer_class},
    {"LargeNegativeInteger", {}, negative_big_integer_class},
    {"Float", Layout::Opaque, weft::float_class},
    {"Character", Layout::Opaque, weft::character_class},
    {"Array", Layout::Elements, array_class},
    {"ByteArray", Layout::Bytes, byte_array_class},
    {"WeakArray", Layout::WeakElements},
    {"Ephemeron", Layout::Ephemeron},
    {"Coroutine", Layout::Opaque},
    {"Context", Layout::Opaque},
    {"String", Layout::Opaque},
    {"ByteString", {}, string_class},
    {"WideString", {}, wide_string_class},
    {"ByteSymbol", {}, symbol_class},
    {"WideSymbol", {}, wide_symbol_class},
    {"CompiledMethod", Layout::Opaque, method_class},
    {"Primitive", {}, primitive_class},
    {"BlockClosure", Layout::Opaque},
    {"Block1", {}, first_block_class},
    {"Block2", {}, first_block_class + 1},
    {"Block3", {}, first_block_class + 2},
    {"Block4", {}, first_block_class + 3},
    {"Block5", {}, first_block_class + 4},
    {"BlockN", {}, last_block_class},
});

constexpr auto reserved_table = std::to_array<std::string_view>(
    {"Object", "Class", "Metaclass", "Nil", "Boolean", "True", "False", "Integer", "Double",
     "Array", "String", "Symbol", "Method", "Primitive", "Block", "Block1", "Block2", "Block3",
     "System"});

constexpr auto alias_table = std::to_array<Alias>({
    {"Block", "BlockClosure", true},
    {"Double", "Float", true},
    {"Method", "CompiledMethod", true},
    {"Nil", "UndefinedObject", true},
    {"Pair", "Association", true},
    {"Behavior", "Class"},
    {"BoxedFloat64", "Float"},
    {"ClassDescription", "Class"},
    {"FullBlockClosure", "BlockClosure"},
    {"SmallFloat64", "Float"},
    {"AbstractFileReference", "FileReference"},
});

}  // namespace

std::span<const KnownClass> known_classes() { return known_table; }
std::span<const std::string_view> reserved_names() { return reserved_table; }
std::span<const Alias> aliases() { return alias_table; }

const KnownClass* known_class(std::string_view name) {
  const auto* found = std::ranges::find(known_table, name, &KnownClass::name);
  return found != known_table.end() ? found : nullptr;
}

}  // namespace st
