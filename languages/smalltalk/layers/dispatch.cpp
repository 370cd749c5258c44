// In a trace the chain is a constant, behind one guard. The walk along it unrolls, and
// what is left is the partial methods, inlined one into another.
#include "layers/dispatch.hpp"

#include <ranges>

#include "debugging/stopping.hpp"
#include "interpreter/interpreter.hpp"
#include "loading/loader.hpp"
#include "loading/migration.hpp"

namespace st {
namespace {

using Chain = weft::QuasiImmutable<const Link*>;

// ---- Making a chain ----------------------------------------------------------------------------

/// Returns a Boolean, or unwinding().
Ref applies(Partial& partial, const Composition& composition, Depth depth) {
  if (partial.guard == nullptr) {
    return boolean(true);
  }
  if (const auto known = partial.verdicts.find(&composition); known != partial.verdicts.end()) {
    return boolean(known->second);
  }
  const weft::Frame frame(2);
  frame.set(1, make_array(composition));
  const Ref verdict = invoke(*partial.guard, {frame.view(), depth});
  if (verdict == boolean(true) || verdict == boolean(false)) {
    partial.verdicts[&composition] = verdict == boolean(true);
  } else if (verdict != unwinding()) {
    Vm& vm = *partial.code->vm;
    const std::string text =
        "the guard of " + partial.code->name() + " answered neither true nor false";
    return refuse_resumption(vm, signal(vm, depth, "LayerError", text), depth);
  }
  return verdict;
}

/// Guards are guest code, so this cannot be part of the elidable function. Returns nil or
/// unwinding().
[[gnu::cold]] Ref build(Chain& chain, LayeredMethod& method, const Composition& composition,
                        Depth depth) {
  std::vector<const Code*> codes;
  for (const std::vector<Partial*>& level : method.levels) {
    for (const Class* layer : std::views::reverse(composition)) {
      for (Partial* partial : std::views::reverse(level)) {
        if (partial->code->layer != layer) {
          continue;
        }
        const Ref verdict = applies(*partial, composition, depth);
        if (verdict == unwinding()) {
          return verdict;
        }
        if (verdict == boolean(true)) {
          codes.push_back(partial->code);
        }
      }
    }
  }
  const Link* first = method.link(method.base, nullptr);
  for (const Code* code : std::views::reverse(codes)) {
    first = method.link(code, first);
  }
  chain.set(first);
  return nil();
}

WEFT_ELIDABLE Chain* chain_for(LayeredMethod* method, const Composition* composition) {
  return &method->chains[composition];
}

/// Returns null if a guard unwinds.
[[gnu::cold]] const Link* find_and_remember_chain(Layers& layers, LayeredMethod& method,
                                                  Depth depth) {
  const std::uint64_t key = layers.key();
  const Composition* composition = layers.composition();
  Chain& chain = *chain_for(&method, composition);
  if (chain.get() == nullptr && build(chain, method, *composition, depth) == unwinding()) {
    return nullptr;
  }
  method.recent_chains.put(key, chain);
  return chain;
}

/// Returns null if it is not at hand.
const Link* recent_chain(Layers& layers, LayeredMethod* method) {
  if (weft::we_are_jitted() && layers.is_unused()) {
    return chain_for(method, layers.composition())->get();
  }
  const auto find = [&layers, method] { return method->recent_chains.find(layers.key()); };
  return layers.uses_hints ? find() : without_hints(find);
}

// ---- Running a chain ---------------------------------------------------------------------------

/// The slots of an `around` method's hidden argument. A block may keep that, and proceed much
/// later.
namespace rest {
enum : std::size_t { link, keeper };
}

WEFT_UNROLL_SAFE Ref run_partial(const Code& code, Arguments arguments, Ref hidden_argument) {
  const weft::Frame frame(code.arity + 1);
  for (std::size_t i = 0; i < code.arity; ++i) {
    frame.set(i, arguments[i]);
  }
  frame.set(code.arity, hidden_argument);
  return invoke(code, {frame.view(), arguments.depth});
}

Ref run_base(Vm& vm, const Code* base, Symbol& selector, Arguments arguments) {
  if (vm.has_reshaped) {  // A partial method may have made self into something else.
    if (!update_receiver(vm, arguments)) {
      return unwinding();
    }
    if (base != nullptr && !vm.inherits(vm.class_of(arguments[0]).index, *base->holder)) {
      return signal(vm, arguments.depth, "Error", "self is no longer of the class of this method");
    }
  }
  return base != nullptr ? invoke(*base, arguments) : send_unknown(vm, selector, arguments);
}

WEFT_UNROLL_SAFE Ref run_chain(Vm& vm, const Link* link, weft::FrameView keeper, Symbol& selector,
                               Arguments arguments) {
  for (;; link = link->next) {
    // Where a send meets too many chains to promote, its links are variables. It still meets
    // few methods at each step.
    const Code* code = weft::promote(link->code.get());
    switch (code != nullptr ? code->role.get() : ast::Role::Base) {
      case ast::Role::Base: return run_base(vm, code, selector, arguments);
      case ast::Role::Around:
        return run_partial(
            *code, arguments,
            weft::allocate_with(keeper_class, box_address(link->next.get()), keeper.get(0)));
      case ast::Role::Before:
        if (run_partial(*code, arguments, nil()) == unwinding()) {
          return unwinding();
        }
        break;
      case ast::Role::After: {
        const Arguments deeper{arguments.slots, arguments.depth + 1};
        if (check_depth(vm, deeper.depth) == unwinding()) {
          return unwinding();
        }
        const Ref result = run_chain(vm, link->next, keeper, selector, deeper);
        return result == unwinding() ? result : run_partial(*code, arguments, result);
      }
    }
  }
}

WEFT_ELIDABLE const Class& root_layer(Vm& vm) { return kernel_class(vm, "Layer"); }

}  // namespace

const Code& make_layered_method(Vm& vm, Class& cls, Symbol& selector) {
  const auto method = std::make_shared<LayeredMethod>();
  method->selector = &selector;
  for (Class* level = &cls; level != nullptr && method->base == nullptr;
       level = level->superclass) {
    method->base = vm.own_method(*level, selector);
    method->levels.push_back(level->methods.partials_for(*selector.in_pharo));
  }
  method->for_each_method([](const Code& each) { ++each.holders; });
  Code& code = vm.codes.new_code();
  code.vm = &vm;
  code.holder = &cls;
  code.selector = &selector;
  code.arity = selector.arity;
  code.primitive = no_primitive;  // Then invoke() need not look for layers in ordinary methods.
  code.layered = method.get();
  code.layered_owner = method;
  code.holders = 1;  // Until the selector forgets its lookups.
  vm.codes.make_transient(code);
  return code;
}

Ref send_layered(const Code& method, Arguments arguments) {
  Vm& vm = *method.vm;
  LayeredMethod* layered = method.layered;
  const weft::Frame keeper(1);
  keeper.set(0, method.keeper_object->get());
  const Link* chain = recent_chain(vm.layers, layered);
  if (chain == nullptr) [[unlikely]] {
    chain = find_and_remember_chain(vm.layers, *layered, arguments.depth);
    if (chain == nullptr) {
      return unwinding();
    }
  }
  return run_chain(vm, vm.layers.uses_hints ? weft::promote(chain) : chain, keeper.view(),
                   *layered->selector, arguments);
}

Ref proceed(Vm& vm, Symbol& selector, Arguments arguments) {
  const Ref hidden = arguments[selector.arity + 1];
  const weft::Frame keeper(1);
  keeper.set(0, weft::immutable_slot(hidden, rest::keeper));
  return run_chain(vm, unbox_address<const Link>(weft::immutable_slot(hidden, rest::link)),
                   keeper.view(), selector, arguments);
}

bool is_layer(Vm& vm, const Class& cls) {
  const Class& root = root_layer(vm);
  return &cls != &root && vm.inherits(cls.index, root);
}

Ref make_array(const Composition& composition) {
  const Ref array = make_array(composition.size());
  for (std::size_t i = 0; i < composition.size(); ++i) {
    weft::set_element(array, i, composition[i]->object.get());
  }
  return array;
}

}  // namespace st
