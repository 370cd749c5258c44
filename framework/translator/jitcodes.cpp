#include "translator/jitcodes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>

#include "translator/emitter.hpp"
#include "translator/exceptions.hpp"
#include "translator/hints.hpp"
#include "translator/legalize.hpp"
#include "translator/loop_facts.hpp"
#include "translator/loops.hpp"
#include "translator/marks.hpp"
#include "translator/portal.hpp"
#include "translator/tail_calls.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

struct Eraser {
  void operator()(auto* value) const { value->eraseFromParent(); }
};

/// Takes a function or an instruction out of its module again.
template <class T>
using Temporary = std::unique_ptr<T, Eraser>;
using jitcode::Opacity;

Opacity opacity_of(const Function& function) {
  if (is_portal(function)) {
    return Opacity::None;
  }
  if (role_of(function) != ir::Role::None) {
    return Opacity::Primitive;
  }
  if (function.hasFnAttribute(annotation::elidable)) {
    return Opacity::Elidable;
  }
  if (function.hasFnAttribute(annotation::dont_look_inside) ||
      function.hasFnAttribute(annotation::may_collect) ||
      function.hasFnAttribute(annotation::collector) ||
      function.hasFnAttribute(annotation::heap_internal)) {
    return Opacity::DontLookInside;
  }
  if (function.hasFnAttribute(annotation::conditional)) {
    return Opacity::Conditional;
  }
  if (!has_known_body(function)) {
    return Opacity::External;
  }
  if ((function.doesNotReturn() && !ends_in_throw(function)) ||
      function.hasFnAttribute(Attribute::Cold)) {
    return function.doesNotReturn() ? Opacity::NoReturn : Opacity::Cold;
  }
  const bool may_loop = function.hasFnAttribute(annotation::unroll_safe) ||
                        function.hasFnAttribute(annotation::look_inside);
  return has_loop(function) && !may_loop ? Opacity::Loop : Opacity::None;
}

class JitcodeWriter {
 public:
  JitcodeWriter(Module& module, unsigned site_count)
      : module_(module), collecting_(module), image_(module) {
    image_.sites.resize(site_count);
    for (Function& function : module) {
      if (!function.isDeclaration() && function.hasAddressTaken()) {
        indirect_targets_[function.getFunctionType()].push_back(&function);
      }
    }
  }

  Constant& run(const Portals& portals) {
    for (const auto& [portal, continuation] : portals) {
      reach(*portal, false);
    }
    for (Function& function : module_) {
      if (role_of(function) != ir::Role::None) {
        reach(function, false);
      }
    }
    for (; !pending_.empty(); pending_.pop_front()) {
      translate(*pending_.front());
    }
    for (const auto& [portal, continuation] : portals) {
      describe_sites(*portal, *continuation);
    }
    check_marks(module_, traced_functions());
    const DenseMap<const Function*, Effects> effects = analyze_effects(module_, collecting_);
    for (auto& [function, entry] : entries_) {
      entry.address = image_.address(*function);
      entry.name = image_.string(name_of(*function));
      entry.source = image_.source(source_line_of(*function));
      entry.writes = image_.aliases.writes_of(effects.at(function));
      entry.effects = effects.at(function).flags;
      entry.allocates = effects.at(function).allocates;
      entry.makes_tail_calls = !tail_calls_of(*function).empty();
      entry.has_lasting_locals = function->hasFnAttribute(annotation::lasting_locals);
      entry.notes = notes_on(*function);
      if (role_of(*function) != ir::Role::None) {
        describe_primitive(*function, entry);
      }
      image_.functions.push_back(entry);
    }
    return image_.write();
  }

 private:
  [[nodiscard]] std::vector<const Function*> traced_functions() const {
    std::vector<const Function*> traced;
    for (const auto& [function, entry] : entries_) {
      if (entry.code.count != 0 && entry.opacity != Opacity::Primitive) {
        traced.push_back(function);
      }
    }
    return traced;
  }

  jitcode::Notes notes_on(Function& function) {
    std::string names;
    for (const Argument& parameter : function.args()) {
      const StringRef name = parameter.hasStructRetAttr() ? "" : parameter.getName();
      names += (parameter.getArgNo() != 0 ? "," : "") + name.split('.').first.str();
    }
    return {.parameters = image_.string(names),
            .loops = describe_loops(function, image_),
            .collects = function.hasFnAttribute(annotation::collector) ||
                        function.hasFnAttribute(annotation::may_collect)};
  }

  void reach(Function& function, bool looks_inside) {
    const auto [entry, is_new] = entries_.insert({&function, {}});
    Opacity& opacity = entry->second.opacity;
    if (is_new) {
      opacity = opacity_of(function);
    }
    const bool needs_code = opacity == Opacity::None ||
                            (opacity == Opacity::Loop && looks_inside) ||
                            (opacity == Opacity::Primitive && !function.isDeclaration());
    if (needs_code && wanted_.insert(&function).second) {
      pending_.push_back(&function);
    }
    if (looks_inside && opacity == Opacity::None) {
      for (Function* loop : outlined_loops_of(function)) {
        reach(*loop, true);
      }
    }
  }

  void reach_callees(Function& caller) {
    for (Instruction& instruction : instructions(caller)) {
      auto* call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr || marker_of(*call) ||
          call->getIntrinsicID() != Intrinsic::not_intrinsic) {
        continue;
      }
      const bool looks_inside =
          caller.hasFnAttribute(annotation::look_inside) || tail_call_number(*call).has_value();
      if (Function* callee = call->getCalledFunction()) {
        reach(*callee, looks_inside);
        if (auto* destructor = destructor_passed_by(*call)) {
          reach(*destructor, false);
        }
        continue;
      }
      if (is_stand_in(caller)) {
        continue;  // It calls only those destructors.
      }
      for (Function* target : indirect_targets_.lookup(call->getFunctionType())) {
        reach(*target, looks_inside);
      }
    }
  }

  void translate(Function& function) {
    ValueToValueMapTy unused;
    Function* copy = CloneFunction(&function, unused);
    const Temporary<Function> discard(copy);
    try {
      legalize(*copy, matchers_);
      emit(*copy, collecting_, image_, entries_[&function]);
    } catch (const Unsupported& reason) {
      if (is_portal(function)) {
        throw SourceError(reason.source_line,
                          "a function with a jit_merge_point cannot use " + reason.what,
                          "move that into a WEFT_DONT_LOOK_INSIDE function, or into the caller");
      }
      entries_[&function].opacity = Opacity::Untranslatable;
      return;
    }
    reach_callees(*copy);
  }

  /// The number of the signature for a call of `callee`. Throws Unsupported.
  std::uint32_t signature_of(Function& callee, Function& caller) {
    SmallVector<Value*> arguments;
    for (const Argument& parameter : callee.args()) {
      arguments.push_back(PoisonValue::get(parameter.getType()));
    }
    CallInst* model =
        IRBuilder<>(caller.getEntryBlock().getTerminator()).CreateCall(&callee, arguments);
    const Temporary<CallInst> discard(model);
    return image_.signature(*model);
  }

  void describe_primitive(Function& function, jitcode::Function& entry) {
    entry.role = role_of(function);
    entry.is_authors_allocator = function.hasFnAttribute(annotation::malloc);
    std::string name = source_line_of(function).function;
    name.resize(std::min(name.size(), name.find_first_of("(<")));
    std::ranges::replace(name, ' ', '_');  // In the text of a trace, a name must be one word.
    entry.name = image_.string(name);
    entry.pair = image_.string(pair_of(function).str());
    entry.signature = signature_of(function, *entries_.front().first);
    std::vector<jitcode::Operand> types;
    for (const Argument& parameter : function.args()) {
      types.push_back(static_cast<jitcode::Operand>(*scalar_type(parameter.getType())));
    }
    entry.parameter_types = image_.list(types);
  }

  void describe_sites(Function& portal, Function& continuation) {
    const std::vector<CallInst*> back_edges = find_markers(portal, Marker::CanEnterJit);
    for (CallInst* call : find_markers(portal, Marker::Site)) {
      const SiteCall view(*call);
      jitcode::Site& site = image_.sites[view.number()];
      site.driver = image_.address(*cast<Constant>(view.driver()));
      site.function = entries_.find(&portal) - entries_.begin();
      site.continuation = image_.address(continuation);
      site.signature = signature_of(continuation, portal);
      site.always_counts = none_of(back_edges, [&](const CallInst* hint) {
        return hint->getArgOperand(0) == view.driver();
      });
    }
  }

  Module& module_;
  Collecting collecting_;
  ImageBuilder image_;
  Matchers matchers_;
  MapVector<Function*, jitcode::Function> entries_;
  SmallPtrSet<Function*, 32> wanted_;  // The functions that have a jitcode, or will get one.
  std::deque<Function*> pending_;
  DenseMap<FunctionType*, std::vector<Function*>> indirect_targets_;
};

}  // namespace

Constant& write_jitcodes(Module& module, const Portals& portals, unsigned site_count) {
  return JitcodeWriter(module, site_count).run(portals);
}

}  // namespace weft::translator
