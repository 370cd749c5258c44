// What any object can do: identity, fields, and what the heap offers.
#include "objects/strings.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

using weft::box_integer;

// ---- Any object --------------------------------------------------------------------------------

Ref is_identical(Vm& vm, Arguments arguments) {
  return boolean(arguments[0] == (vm.has_reshaped ? weft::follow(arguments[1]) : arguments[1]));
}

Ref identity_hash(Vm& /*vm*/, Arguments arguments) {
  return box_integer(weft::identity_hash(arguments[0]));
}

Ref object_size(Vm& /*vm*/, Arguments arguments) {
  const Ref value = arguments[0];
  return box_integer(value.is_object() ? (1 + weft::slot_count(value)) * sizeof(Ref) : 0);
}

Ref field_at(Vm& vm, Arguments arguments) {
  if (!is_index(arguments[1], vm.class_of(arguments[0]).field_count)) {
    return failed();
  }
  return weft::field_value(arguments[0], to_offset(arguments[1]));
}

/// Answers the argument of this number.
template <std::size_t Answer>
Ref field_at_put(Vm& vm, Arguments arguments) {
  if (!is_index(arguments[1], vm.class_of(arguments[0]).field_count)) {
    return failed();
  }
  weft::set_slot(arguments[0], to_offset(arguments[1]), arguments[2]);
  return arguments[Answer];
}

std::size_t element_count(const Class& cls, Ref object) {
  if (!cls.has_elements()) {
    return 0;
  }
  return cls.layout == Layout::Bytes ? weft::byte_size(object)
                                     : weft::slot_count(object) - cls.field_count;
}

Ref basic_size(Vm& vm, Arguments arguments) {
  return box_integer(element_count(vm.class_of(arguments[0]), arguments[0]));
}

Ref basic_at(Vm& vm, Arguments arguments) {
  const Class& cls = vm.class_of(arguments[0]);
  if (!is_index(arguments[1], element_count(cls, arguments[0]))) {
    return failed();
  }
  const std::size_t offset = cls.field_count + to_offset(arguments[1]);
  return cls.layout == Layout::Bytes ? box_integer(weft::byte_at(arguments[0], offset))
                                     : guest_value(weft::element(arguments[0], offset));
}

Ref basic_at_put(Vm& vm, Arguments arguments) {
  const Class& cls = vm.class_of(arguments[0]);
  const Ref value = arguments[2];
  if (!is_index(arguments[1], element_count(cls, arguments[0]))) {
    return failed();
  }
  const std::size_t offset = cls.field_count + to_offset(arguments[1]);
  if (cls.layout != Layout::Bytes) {
    weft::set_element(arguments[0], offset, value);
  } else if (value == box_integer(0) || is_index(value, UINT8_MAX)) {
    weft::set_byte(arguments[0], offset, weft::unbox_integer(value));
  } else {
    return failed();
  }
  return guest_value(value);
}

Ref class_of_receiver(Vm& vm, Arguments arguments) {
  return vm.class_of(arguments[0]).object.get();
}

Ref shallow_copy(Vm& vm, Arguments arguments) {
  return vm.class_of(arguments[0]).layout == Layout::Opaque ? arguments[0]
                                                            : weft::clone(arguments[0]);
}

template <Dialect In>
Ref responds_to(Vm& vm, Arguments arguments) {
  Symbol* selector = as_selector<In>(arguments[1]);
  return selector != nullptr
             ? boolean(vm.lookup(vm.class_of(arguments[0]).index, *selector) != nullptr)
             : failed();
}

/// False if a class defines `=` and inherits a `hashcode` that knows nothing of that.
template <Dialect In>
Ref hashcode_follows_equality(Vm& vm, Arguments arguments) {
  const ClassIndex index = vm.class_of(arguments[0]).index;
  const Code* equality = vm.lookup(index, vm.selector_named("=").as_sent_in(In));
  const Code* hashcode = vm.lookup(index, vm.selector_named("hashcode").as_sent_in(In));
  return boolean(equality != nullptr && hashcode != nullptr &&
                 vm.inherits(hashcode->holder->index, *equality->holder));
}

// ---- Become and pinning ------------------------------------------------------------------------

/// The elements of an Array, for a become. Throws weft::Refused for what the VM finds by identity.
std::vector<Ref> candidates(const Vm& vm, Ref array) {
  std::vector<Ref> objects;
  for (std::size_t i = 0; i < weft::slot_count(array); ++i) {
    const Ref object = weft::follow(weft::element(array, i));
    if (as_symbol(object) != nullptr || vm.as_class(object) != nullptr || weft::is_float(object)) {
      throw weft::Refused("a symbol, a class or a Double cannot take part in a become");
    }
    if (const Class& cls = vm.class_of(object);
        cls.space == Space::Kernel && cls.name == "Context") {
      throw weft::Refused("a Context cannot take part in a become");
    }
    objects.push_back(object);
  }
  return objects;
}

WEFT_DONT_LOOK_INSIDE Ref exchange_identities(Vm& vm, Arguments arguments) {
  if (!is_array(arguments[0]) || !is_array(arguments[1])) {
    return failed();
  }
  vm.note_reshaping();
  weft::become(candidates(vm, arguments[0]), candidates(vm, arguments[1]));
  return arguments[0];
}

WEFT_DONT_LOOK_INSIDE Ref forward_identities(Vm& vm, Arguments arguments) {
  const bool copy_hash = arguments[2] == boolean(true);
  if (!is_array(arguments[0]) || !is_array(arguments[1]) || arguments[2] != boolean(copy_hash)) {
    return failed();
  }
  vm.note_reshaping();
  weft::become_forward(candidates(vm, arguments[0]), candidates(vm, arguments[1]), copy_hash);
  return arguments[0];
}

WEFT_DONT_LOOK_INSIDE Ref pin(Vm& vm, Arguments arguments) {
  if (!arguments[0].is_object() || weft::is_float(arguments[0])) {
    return arguments[0];  // It has no address to keep.
  }
  vm.note_reshaping();
  vm.class_of(arguments[0]).has_been_pinned = true;
  return weft::pin(arguments[0]);
}

Ref unpin(Vm& /*vm*/, Arguments arguments) {
  weft::unpin(arguments[0]);
  return arguments[0];
}

WEFT_DONT_LOOK_INSIDE Ref address(Vm& /*vm*/, Arguments arguments) {
  return arguments[0].is_object() ? box_integer(arguments[0].bits()) : failed();
}

}  // namespace

void install_object_primitives(Vm& vm) {
  install(vm, "ProtoObject",
          {{"class", class_of_receiver}, {"==", is_identical}, {"identityHash", identity_hash}});
  install(vm, "SOM Object",
          {
              {"instVarAt:put:", field_at_put<0>},
              {"respondsTo:", responds_to<Dialect::Som>},
              {"hashcodeFollowsEquality", hashcode_follows_equality<Dialect::Som>},
              {"size", absent_in_som},
              {"at:", absent_in_som},
              {"at:put:", absent_in_som},
          });
  install(vm, "Object",
          {
              {"objectSize", object_size},
              {"hashcode", identity_hash},
              {"hashcodeFollowsEquality", hashcode_follows_equality<Dialect::Pharo>},
              {"instVarAt:", field_at},
              {"instVarAt:put:", field_at_put<2>},
              {"basicSize", basic_size},
              {"basicAt:", basic_at},
              {"basicAt:put:", basic_at_put},
              {"respondsTo:", responds_to<Dialect::Pharo>},
              {"shallowCopy", shallow_copy},
              {"pin", pin},
              {"unpin", unpin},
              {"isPinned",
               [](Vm&, Arguments arguments) { return boolean(weft::is_pinned(arguments[0])); }},
              {"address", address},
          });
  install(vm, "Array",
          {
              {"elementsExchangeIdentityWith:", exchange_identities},
              {"elementsForwardIdentityTo:copyHash:", forward_identities},
          });
}

}  // namespace st
