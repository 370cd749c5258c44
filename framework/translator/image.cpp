#include "translator/image.hpp"

#include <llvm/IR/Module.h>

#include "jitcode/compression.hpp"
#include "translator/helpers.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;
using jitcode::Operand;

bool is_plain(const CallBase& call, const AttributeList& passing) {
  const auto is_scalar = [](const Value* each) { return scalar_type(each->getType()).has_value(); };
  return !call.getFunctionType()->isVarArg() && call.getCallingConv() == CallingConv::C &&
         all_of(call.args(), is_scalar) && (call.getType()->isVoidTy() || is_scalar(&call)) &&
         all_of(passing, [](AttributeSet set) {
           return !set.hasAttributes() ||
                  (set.getNumAttributes() == 1 && set.hasAttribute(Attribute::ZExt));
         });
}

GlobalVariable* constant_global(Module& module, Constant* contents, const Twine& name) {
  auto* global = new GlobalVariable(module, contents->getType(), true, GlobalValue::InternalLinkage,
                                    contents, name);
  global->setAlignment(Align(alignof(ir::Word)));
  return global;
}

/// Room that the run time fills, and that takes none in the program's file.
GlobalVariable* zeroed_global(Module& module, std::size_t bytes) {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  GlobalVariable* global = constant_global(module, Constant::getNullValue(type), "weft.room");
  global->setConstant(false);
  global->setAlignment(Align(sizeof(jitcode::Instruction)));  // Each then fills one cache line.
  return global;
}

}  // namespace

ImageBuilder::ImageBuilder(Module& module) : module_(module) {
  source({});                  // The source line number 0 stands for an unknown one.
  constant(ir::Type::I64, 0);  // See `jitcode::unused`.
}

Operand ImageBuilder::add_constant(Constant* word, ir::Type type) {
  const auto [known, is_new] =
      known_constants_.try_emplace({word, type}, ~static_cast<Operand>(constants_.size()));
  if (is_new) {
    constants_.push_back(word);
    constant_types_.push_back(type);
  }
  return known->second;
}

Operand ImageBuilder::constant(ir::Type type, ir::Word bits) {
  return add_constant(ConstantInt::get(Type::getInt64Ty(module_.getContext()), bits), type);
}

Operand ImageBuilder::address(Constant& pointer, ir::Type type) {
  return add_constant(ConstantExpr::getPtrToInt(&pointer, Type::getInt64Ty(module_.getContext())),
                      type);
}

std::uint32_t ImageBuilder::string(const std::string& text) {
  const auto [known, is_new] = known_strings_.try_emplace(text, strings_.size());
  if (is_new) {
    strings_.insert(strings_.end(), text.c_str(), text.c_str() + text.size() + 1);
  }
  return known->second;
}

std::uint32_t ImageBuilder::source(const SourceLine& source_line) {
  const auto [known, is_new] = known_sources_.try_emplace(source_line, sources_.size());
  if (is_new) {
    sources_.push_back({string(source_line.file), string(source_line.function), source_line.line,
                        source_line.column, is_library(source_line.file) ? 1U : 0U});
  }
  return known->second;
}

jitcode::Run ImageBuilder::list(ArrayRef<Operand> operands) {
  const jitcode::Run run{static_cast<std::uint32_t>(lists_.size()),
                         static_cast<std::uint32_t>(operands.size())};
  const auto [known, is_new] = known_lists_.try_emplace(operands.vec(), run);
  if (is_new) {
    append_range(lists_, operands);
  }
  return known->second;
}

void ImageBuilder::add_code(const std::vector<Draft>& drafts, jitcode::Function& function) {
  std::vector<jitcode::Instruction> code;
  for (const Draft& draft : drafts) {
    jitcode::Instruction& instruction = code.emplace_back(draft.instruction);
    instruction.list = list(draft.list);
    instruction.live = list(draft.live);
  }
  function.code = {instruction_count_, static_cast<std::uint32_t>(code.size())};
  function.compressed_code = compressed_code_.size();
  instruction_count_ += code.size();
  jitcode::compress(code, compressed_code_);
}

std::uint32_t ImageBuilder::signature(const CallBase& call) {
  const SmallVector<Part, 2> results = parts_of(call.getType(), module_.getDataLayout());
  if (results.size() > ir::most_results) {
    throw Unsupported{source_line_of(call),
                      "a call that returns more than four words in registers"};
  }
  const AttributeList passing = passing_of(call);
  std::vector<Type*> arguments;
  for (const Value* argument : call.args()) {
    arguments.push_back(argument->getType());
  }
  const auto [known, is_new] = known_signatures_.try_emplace(
      {call.getFunctionType(), arguments, passing.getRawPointer(), call.getCallingConv()},
      signatures_.size());
  if (is_new) {
    jitcode::Signature& signature = signatures_.emplace_back();
    signature.thunk = address(*write_thunk(call, passing));
    signature.is_plain = is_plain(call, passing);
    for (const Part& result : results) {
      signature.results.at(signature.result_count++) = result.type;
    }
  }
  return known->second;
}

std::vector<jitcode::ReadOnly> ImageBuilder::read_only_globals() {
  std::vector<jitcode::ReadOnly> globals;
  Type* word = Type::getInt64Ty(module_.getContext());
  for (GlobalVariable& global : module_.globals()) {
    // Most string literals are left out: each entry costs a relocation at start-up, and traces
    // seldom read them.
    const bool is_stray_literal =
        global.hasPrivateLinkage() &&
        !known_constants_.contains({ConstantExpr::getPtrToInt(&global, word), ir::Type::I64});
    if (global.isConstant() && global.hasDefinitiveInitializer() && !global.isThreadLocal() &&
        !global.hasAvailableExternallyLinkage() && !global.hasSection() && !is_stray_literal) {
      const std::uint64_t size = module_.getDataLayout().getTypeAllocSize(global.getValueType());
      globals.push_back({address(global), static_cast<std::uint32_t>(size)});
    }
  }
  return globals;
}

Constant& ImageBuilder::write() {
  LLVMContext& context = module_.getContext();
  Type* word = Type::getInt64Ty(context);
  const std::vector<jitcode::ReadOnly> read_only = read_only_globals();

  std::vector<Constant*> fields;
  const auto add_field = [&](Constant* entries, std::uint64_t size) {
    fields.push_back(constant_global(module_, entries, "weft.table"));
    fields.push_back(ConstantInt::get(word, size));
  };
  const auto bytes_of = [&]<class Entry>(const std::vector<Entry>& entries) {
    static_assert(std::has_unique_object_representations_v<Entry>, "it must have no padding");
    return ConstantDataArray::get(context,
                                  ArrayRef(reinterpret_cast<const std::uint8_t*>(entries.data()),
                                           entries.size() * sizeof(Entry)));
  };
  const auto add_tables = [&](const auto&... tables) {
    (add_field(bytes_of(tables), tables.size()), ...);
  };
  // In the order of the fields of jitcode::Image.
  add_field(ConstantArray::get(ArrayType::get(word, constants_.size()), constants_),
            constants_.size());
  add_tables(constant_types_, compressed_code_, lists_, functions, signatures_, sites, sources_,
             read_only, strings_);
  add_field(bytes_of(aliases.matrix(module_)), aliases.row_bytes());
  fields.push_back(zeroed_global(module_, instruction_count_ * sizeof(jitcode::Instruction)));
  fields.push_back(zeroed_global(module_, functions.size() * sizeof(jitcode::Expansion)));
  GlobalVariable* image = constant_global(module_, ConstantStruct::getAnon(fields), "weft.image");
  // No piece of native code may look into it, or each edit would change that piece.
  image->setExternallyInitialized(true);
  return *image;
}

}  // namespace weft::translator
