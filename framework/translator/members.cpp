#include "translator/members.hpp"

#include <fmt/format.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Operator.h>
#include "support/llvm_versions.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// The module's list of the new tags, each with what it stands for.
constexpr StringLiteral member_table = "weft.members";
enum Column : unsigned {
  original_tag,
  holder_name,
  first_byte,
  end_byte,
  is_within,
  has_own_union
};

StringRef name_in_llvm(const Type* type) {
  const auto* record = dyn_cast<StructType>(type);
  return record != nullptr && record->hasName() ? record->getName() : "";
}

bool is_union_type(const Type* type) { return name_in_llvm(type).starts_with("union."); }

/// The name that C has for a struct, or nothing. LLVM numbers those that it has seen before.
StringRef name_in_c(const Type* type) {
  StringRef name = name_in_llvm(type);
  name = name.consume_front("struct.") ? name.split('.').first : "";
  return name != "anon" ? name : "";
}

bool is_char_tag(const MDNode& tag) {
  const auto* name = dyn_cast<MDString>(cast<MDNode>(tag.getOperand(0))->getOperand(0));
  return name != nullptr && name->getString() == "omnipotent char";
}

std::uint64_t number_at(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

/// Whether the debug information is sure to hold the type of what lies there. It leaves out the
/// types of extern variables and of temporaries.
bool has_described_type(Value* address) {
  while (isa<GEPOperator, LoadInst>(address)) {
    address = cast<User>(address)->getOperand(0);
  }
  if (const auto* global = dyn_cast<GlobalVariable>(address)) {
    return global->hasMetadata(LLVMContext::MD_dbg);
  }
  return !findDVRDeclares(address).empty();
}

/// The way from an access out to the structs that hold it.
struct Path {
  Type* type;  ///< The outermost that is known so far.
  Bytes bytes;
  bool has_union = false;        ///< It has passed one, which explains a tag of `char`.
  const Value* start = nullptr;  ///< The address of that type.
};

/// Whether the address is that of a member or an element, or is counted from one.
bool selects_part(const Value* address) {
  const auto* step = dyn_cast_or_null<GEPOperator>(address);
  return step != nullptr && (step->getNumIndices() > 1 || selects_part(step->getPointerOperand()));
}

class Tagger {
 public:
  explicit Tagger(Module& unit) : unit_(unit), layout_(unit.getDataLayout()), layouts_(unit) {}

  void tag_access(Instruction& access) {
    MDNode* original = access.getMetadata(LLVMContext::MD_tbaa);
    Type* type = getLoadStoreType(&access);
    if (original != nullptr) {
      const Path path = outermost(getLoadStorePointerOperand(&access),
                                  {type, {0, layout_.getTypeStoreSize(type)}});
      access.setMetadata(LLVMContext::MD_tbaa,
                         tag_for({name_in_c(path.type), path.bytes,
                                  is_char_tag(*original) && selects_part(path.start)},
                                 path.has_union, original));
    }
  }

  /// Clang assigns a struct or a union by a memcpy that lists its fields, but does not name its
  /// type.
  void tag_assignment(MemCpyInst& copy) {
    const MDNode* fields = copy.getMetadata(LLVMContext::MD_tbaa_struct);
    const auto* length = dyn_cast<ConstantInt>(copy.getLength());
    if (fields == nullptr || length == nullptr || copy.isVolatile()) {
      return;
    }
    if (fields->getNumOperands() == 3 && length->getZExtValue() == sizeof(std::uint64_t)) {
      split(copy, cast<MDNode>(fields->getOperand(2)));
      return;
    }
    if (!has_described_type(copy.getRawDest()) && !has_described_type(copy.getRawSource())) {
      return;
    }
    std::vector<Field> listed;
    for (unsigned index = 0; index < fields->getNumOperands(); index += 3) {
      listed.push_back(
          {number_at(*fields, index), is_char_tag(*cast<MDNode>(fields->getOperand(index + 2)))});
    }
    const StringRef holder = layouts_.only_struct_with(length->getZExtValue(), listed);
    copy.setMetadata(
        LLVMContext::MD_tbaa_struct,
        tag_fields(*fields, holder,
                   selects_part(copy.getRawDest()) || selects_part(copy.getRawSource())));
  }

 private:
  /// Makes a load and a store of a copy of one word, since its two ends may be in different
  /// structs.
  void split(MemCpyInst& copy, MDNode* original) {
    IRBuilder<> builder(&copy);
    LoadInst* load =
        builder.CreateAlignedLoad(builder.getInt64Ty(), copy.getRawSource(), copy.getSourceAlign());
    StoreInst* store = builder.CreateAlignedStore(load, copy.getRawDest(), copy.getDestAlign());
    for (Instruction* access : std::initializer_list<Instruction*>{load, store}) {
      access->setMetadata(LLVMContext::MD_tbaa, original);
      tag_access(*access);
    }
    copy.eraseFromParent();
  }

  MDNode* tag_fields(const MDNode& fields, StringRef holder, bool is_part) {
    SmallVector<Metadata*> tagged(fields.operands());
    for (unsigned index = 0; index + 2 < tagged.size(); index += 3) {
      const std::uint64_t begin = number_at(fields, index);
      tagged[index + 2] = tag_for({holder, {begin, begin + number_at(fields, index + 1)}, is_part},
                                  true, cast<MDNode>(tagged[index + 2]));
    }
    return MDNode::get(unit_.getContext(), tagged);
  }

  /// Follows an address back through the members and elements that it selects. A cast leaves no
  /// trace in the bitcode, so this stops where the types do not fit.
  Path outermost(const Value* address, Path path) const {
    Path named = path;
    for (const auto* step = dyn_cast<GEPOperator>(address);
         step != nullptr && step->getNumIndices() == 2;
         step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
      Type* part = step->getResultElementType();
      Type* whole = step->getSourceElementType();
      const bool enters_union =
          is_union_type(part) && name_in_c(path.type).empty() &&
          layout_.getTypeAllocSize(path.type) <= layout_.getTypeAllocSize(part);
      // An array of bytes may be the storage of anything.
      if ((part != path.type && !enters_union) || (whole->isArrayTy() && part->isIntegerTy(8))) {
        break;
      }
      path.has_union |= enters_union;
      if (auto* record = dyn_cast<StructType>(whole)) {
        const unsigned index = cast<ConstantInt>(step->getOperand(2))->getZExtValue();
        const std::uint64_t offset = layout_.getStructLayout(record)->getElementOffset(index);
        path.bytes = {offset + path.bytes.begin,
                      std::min(offset + path.bytes.end, Bytes::unbounded)};
      } else if (name_in_c(path.type).empty()) {
        path.bytes = {0, whole->getArrayNumElements() <= 1
                             ? Bytes::unbounded
                             : layout_.getTypeAllocSize(whole).getFixedValue()};
      } else {
        break;  // The member of an element says more than the extent of the whole array.
      }
      path.type = whole;
      path.start = step->getPointerOperand();
      named = name_in_c(whole).empty() ? named : path;
    }
    return named;
  }

  MDNode* tag_for(const Member& member, bool has_union, MDNode* original) {
    if (member.holder.empty()) {
      return original;
    }
    LLVMContext& context = unit_.getContext();
    MDBuilder tags(context);
    const auto number = [&](std::uint64_t value) {
      return tags.createConstant(ConstantInt::get(Type::getInt64Ty(context), value));
    };
    MDNode* meaning =
        MDNode::get(context, {original, tags.createString(member.holder),
                              number(member.bytes.begin), number(member.bytes.end),
                              number(member.is_within ? 1 : 0), number(has_union ? 1 : 0)});
    MDNode*& tag = tags_[meaning];
    if (tag == nullptr) {
      // LLVM tells no two tags apart whose roots differ.
      MDNode* type = tags.createTBAAScalarTypeNode(
          member_table, tags.createTBAARoot(fmt::format("{}", fmt::ptr(meaning))));
      tag = tags.createTBAAStructTagNode(type, type, 0);
      unit_.getOrInsertNamedMetadata(member_table)
          ->addOperand(MDNode::get(context, {tag, meaning}));
    }
    return tag;
  }

  Module& unit_;
  const DataLayout& layout_;
  Layouts layouts_;
  DenseMap<MDNode*, MDNode*> tags_;  // By their meanings.
};

bool describes_c_types(const DICompileUnit* unit) {
  return unit->getEmissionKind() == DICompileUnit::FullDebug &&
         dwarf::isC(static_cast<dwarf::SourceLanguage>(llvm_versions::language_of(*unit)));
}

}  // namespace

void tag_members(Module& unit) {
  if (none_of(unit.debug_compile_units(), describes_c_types)) {
    return;
  }
  Tagger tagger(unit);
  for (Function& function : unit) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (isa<LoadInst, StoreInst>(instruction)) {
        tagger.tag_access(instruction);
      } else if (auto* copy = dyn_cast<MemCpyInst>(&instruction)) {
        tagger.tag_assignment(*copy);
      }
    }
  }
  // Every pass would carry the variables' locations along. Their types stay in the subprograms.
  if ((*unit.debug_compile_units_begin())->getFlags().contains("weft-types-only")) {
    for (Function& function : unit) {
      for (Instruction& instruction : instructions(function)) {
        instruction.dropDbgRecords();
      }
    }
  }
}

bool has_members(const Module& module) { return module.getNamedMetadata(member_table) != nullptr; }

bool is_member_tag(const MDNode& tag) {
  const auto* name = dyn_cast<MDString>(cast<MDNode>(tag.getOperand(0))->getOperand(0));
  return name != nullptr && name->getString() == member_table;
}

void untag_members(Module& module) {
  if (NamedMDNode* table = module.getNamedMetadata(member_table)) {
    DenseMap<const Metadata*, MDNode*> originals;
    for (const MDNode* row : table->operands()) {
      originals[row->getOperand(0)] =
          cast<MDNode>(cast<MDNode>(row->getOperand(1))->getOperand(original_tag));
    }
    const auto original = [&](Metadata* each) {
      MDNode* found = originals.lookup(each);
      return found != nullptr ? found : each;
    };
    for (Function& function : module) {
      for (Instruction& instruction : instructions(function)) {
        if (MDNode* tag = instruction.getMetadata(LLVMContext::MD_tbaa)) {
          instruction.setMetadata(LLVMContext::MD_tbaa, cast<MDNode>(original(tag)));
        }
        if (const MDNode* fields = instruction.getMetadata(LLVMContext::MD_tbaa_struct)) {
          instruction.setMetadata(
              LLVMContext::MD_tbaa_struct,
              MDNode::get(module.getContext(), to_vector(map_range(fields->operands(), original))));
        }
      }
    }
    table->eraseFromParent();
  }
  const auto is_added = [](const DICompileUnit* unit) {
    return unit->getFlags().contains("weft-types-only");
  };
  const auto is_wanted = [&](const DICompileUnit* unit) {
    return unit->getEmissionKind() == DICompileUnit::FullDebug && !is_added(unit);
  };
  if (any_of(module.debug_compile_units(), is_added) &&
      none_of(module.debug_compile_units(), is_wanted)) {
    stripNonLineTableDebugInfo(module);
  }
}

MemberTags::MemberTags(const Module& module) {
  if (!has_members(module)) {
    return;
  }
  layouts_.emplace(module);
  for (const MDNode* row : module.getNamedMetadata(member_table)->operands()) {
    const auto& meaning = *cast<MDNode>(row->getOperand(1));
    const auto* original = cast<MDNode>(meaning.getOperand(original_tag));
    const Member member{cast<MDString>(meaning.getOperand(holder_name))->getString(),
                        {number_at(meaning, first_byte), number_at(meaning, end_byte)},
                        number_at(meaning, is_within) != 0};
    // If no union explains a tag of `char`, the attribute may_alias does.
    const bool may_alias = is_char_tag(*original) && number_at(meaning, has_own_union) == 0 &&
                           !layouts_->is_in_union(member.holder);
    meanings_[cast<MDNode>(row->getOperand(0))] = {
        original, may_alias ? std::nullopt : std::optional(member),
        is_char_tag(*original) || number_at(meaning, has_own_union) != 0};
  }
}

const MDNode* MemberTags::original(const MDNode* tag) const {
  const auto found = meanings_.find(tag);
  return found != meanings_.end() ? found->second.original : tag;
}

bool MemberTags::lie_apart(const MDNode* a, const MDNode* b) const {
  const Meaning first = meanings_.lookup(a);
  const Meaning second = meanings_.lookup(b);
  return first.member && second.member &&
         !layouts_->may_overlap(*first.member, *second.member, first.may_pun || second.may_pun);
}

}  // namespace weft::translator
