#include "translator/layouts.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <algorithm>
#include "support/llvm_versions.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// A type without its typedefs, qualifiers and array bounds.
struct Bare {
  const DICompositeType* record = nullptr;  ///< Null unless it is a struct or a union.
  bool is_array = false;
  bool is_byte = false;
};

Bare bare(const DIType* type) {
  Bare found;
  while (type != nullptr && type->getTag() != dwarf::DW_TAG_pointer_type) {
    if (const auto* derived = dyn_cast<DIDerivedType>(type)) {
      type = derived->getBaseType();
    } else if (type->getTag() == dwarf::DW_TAG_array_type) {
      found.is_array = true;
      type = cast<DICompositeType>(type)->getBaseType();
    } else {
      const bool is_record =
          is_contained({dwarf::DW_TAG_structure_type, dwarf::DW_TAG_union_type}, type->getTag());
      found.record = is_record && !type->isForwardDecl() ? cast<DICompositeType>(type) : nullptr;
      found.is_byte = type->getSizeInBits() == 8;
      break;
    }
  }
  return found;
}

bool is_union(const DICompositeType& type) { return type.getTag() == dwarf::DW_TAG_union_type; }

auto members_of(const DICompositeType& record) {
  return map_range(make_filter_range(record.getElements(),
                                     [](const DINode* each) { return isa<DIDerivedType>(each); }),
                   [](const DINode* each) { return cast<DIDerivedType>(each); });
}

/// Each unit has its own copy of a struct. C takes them for one if their tags and members agree.
bool are_the_same(const DICompositeType& a, const DICompositeType& b) {
  const auto agree = [](const DIDerivedType* first, const DIDerivedType* second) {
    return first->getName() == second->getName() &&
           first->getOffsetInBits() == second->getOffsetInBits();
  };
  return a.getTag() == b.getTag() && a.getName() == b.getName() &&
         std::equal(members_of(a).begin(), members_of(a).end(), members_of(b).begin(),
                    members_of(b).end(), agree);
}

/// Whether it is or holds an array of bytes, in which any struct may lie.
bool has_storage(const DIDerivedType* member) {
  const Bare type = bare(member);
  return type.record != nullptr ? any_of(members_of(*type.record), has_storage)
                                : type.is_array && type.is_byte;
}

/// Appends the fields as clang lists them, with a union or an array as one. A field counts as
/// `char` if its type explains that tag, and is no storage. Returns false at a bit field, which
/// clang merges with its neighbours.
bool list_fields(const DICompositeType& type, std::uint64_t start, std::vector<Field>& fields) {
  return all_of(members_of(type), [&](const DIDerivedType* member) {
    const auto [record, is_array, is_byte] = bare(member);
    const std::uint64_t offset = start + (member->getOffsetInBits() / 8);
    if (record != nullptr && !is_array && !is_union(*record)) {
      return list_fields(*record, offset, fields);
    }
    fields.push_back({offset, (record != nullptr || is_array || is_byte) && !has_storage(member)});
    return !member->isBitField();
  });
}

/// Whether those bytes of `outer` can be those of an `inner` that it is or holds.
bool holds(const DICompositeType& outer, Bytes in_outer, const DICompositeType& inner,
           Bytes in_inner) {
  if (are_the_same(outer, inner) && in_outer.overlaps(in_inner)) {
    return true;
  }
  return any_of(members_of(outer), [&](const DIDerivedType* member) {
    const auto [record, is_array, is_byte] = bare(member);
    const std::uint64_t begin = member->getOffsetInBits() / 8;
    // An array of one element or none, at the end of a struct, is a way to write a longer one.
    const bool is_open =
        is_array && (member->getSizeInBits() == 0 ||
                     member == outer.getElements()[outer.getElements().size() - 1]);
    const Bytes extent{begin, is_open ? Bytes::unbounded : begin + (member->getSizeInBits() / 8)};
    if (record == nullptr || (!extent.overlaps(in_outer) && in_inner.end != Bytes::unbounded)) {
      return false;
    }
    const Bytes within = is_array ? Bytes{0, Bytes::unbounded}
                                  : Bytes{std::max(in_outer.begin, begin) - begin,
                                          std::max(in_outer.end, begin) - begin};
    return holds(*record, within, inner, in_inner);
  });
}

}  // namespace

Layouts::Layouts(const Module& module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  for (const DISubprogram* function : finder.subprograms()) {
    for (const DINode* kept : function->getRetainedNodes()) {
      if (const auto* variable = dyn_cast<DILocalVariable>(kept)) {
        llvm_versions::find_type_of(*variable, module, finder);
      }
    }
  }
  for (const DIType* type : finder.types()) {
    const auto [record, is_array, is_byte] = bare(type);
    if (record == nullptr || is_array) {
      continue;
    }
    if (type == record && !is_union(*record)) {
      structs_.push_back(record);
    }
    const bool names_it =
        type == record || (type->getTag() == dwarf::DW_TAG_typedef && record->getName().empty());
    if (!is_union(*record) && names_it && !type->getName().empty()) {
      add_name(type->getName(), record);
    } else if (type == record && is_union(*record)) {
      add_union(*record);
    }
  }
}

void Layouts::add_name(StringRef name, Type type) {
  std::vector<Type>& types = named_[name];
  if (none_of(types, [&](Type each) { return are_the_same(*each, *type); })) {
    types.push_back(type);
  }
}

void Layouts::add_union(const DICompositeType& type) {
  std::vector<Variant> variants;
  SmallVector<Variant> pending{{&type, false, false}};
  while (!pending.empty()) {
    const Variant next = pending.pop_back_val();
    for (const DIDerivedType* member : members_of(*next.type)) {
      if (const auto [record, is_array, is_byte] = bare(member); record != nullptr) {
        pending.push_back(
            {record, is_array || next.is_array, next.is_nested || !is_union(*next.type)});
        if (!is_union(*record)) {
          variants.push_back(pending.back());
        }
      }
    }
  }
  const auto is_copy = [&](const std::vector<Variant>& known) {
    return std::ranges::equal(known, variants, [](Variant a, Variant b) {
      return are_the_same(*a.type, *b.type) && a.is_array == b.is_array &&
             a.is_nested == b.is_nested;
    });
  };
  if (none_of(unions_, is_copy)) {
    unions_.push_back(std::move(variants));
  }
}

bool Layouts::is_in_union(StringRef holder) const {
  return any_of(named_.lookup(holder), [&](Type type) {
    return any_of(unions_, [&](const std::vector<Variant>& variants) {
      return any_of(variants, [&](Variant each) {
        return !each.is_nested && are_the_same(*each.type, *type);
      });
    });
  });
}

StringRef Layouts::only_struct_with(std::uint64_t bytes, ArrayRef<Field> fields) const {
  const auto may_be_it = [&](Type type) {
    std::vector<Field> own;
    return type->getSizeInBits() == 8 * bytes &&
           (!list_fields(*type, 0, own) ||
            std::ranges::equal(own, fields, {}, &Field::offset, &Field::offset));
  };
  if (fields.size() < 2 || count_if(structs_, may_be_it) != 1) {
    return "";
  }
  const Type only = *find_if(structs_, may_be_it);
  std::vector<Field> own;
  const auto is_explained = [](Field listed, Field declared) {
    return !listed.is_char || declared.is_char;
  };
  if (!list_fields(*only, 0, own) || !std::ranges::equal(fields, own, is_explained)) {
    return "";
  }
  const auto entry =
      find_if(named_, [&](const auto& each) { return is_contained(each.second, only); });
  return entry != named_.end() ? entry->first() : "";
}

const Layouts::Rivalry& Layouts::rivalry(Reached a, Reached b) const {
  const auto may_be = [](const Variant& variant, Reached reached) {
    return (!variant.is_nested || reached.second) && are_the_same(*variant.type, *reached.first);
  };
  const auto [found, is_new] = rivalries_.try_emplace({a, b}, Rivalry::None);
  for (const std::vector<Variant>& variants :
       ArrayRef(unions_).take_front(is_new ? unions_.size() : 0)) {
    for (const Variant& first : variants) {
      for (const Variant& second : variants) {
        if (&first != &second && may_be(first, a) && may_be(second, b)) {
          const bool is_shifted =
              first.is_array || first.is_nested || second.is_array || second.is_nested;
          found->second =
              std::max(found->second, is_shifted ? Rivalry::Anywhere : Rivalry::AtStart);
        }
      }
    }
  }
  return found->second;
}

bool Layouts::may_overlap(const Member& a, const Member& b, bool may_pun) const {
  const auto types_of_a = named_.find(a.holder);
  const auto types_of_b = named_.find(b.holder);
  if (types_of_a == named_.end() || types_of_b == named_.end()) {
    return true;
  }
  for (const Type first : types_of_a->second) {
    for (const Type second : types_of_b->second) {
      const Rivalry shared =
          may_pun ? rivalry({first, a.is_within}, {second, b.is_within}) : Rivalry::None;
      if (shared == Rivalry::Anywhere ||
          (shared == Rivalry::AtStart && a.bytes.overlaps(b.bytes)) ||
          holds(*first, a.bytes, *second, b.bytes) || holds(*second, b.bytes, *first, a.bytes)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace weft::translator
