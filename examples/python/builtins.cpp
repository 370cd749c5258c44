// The functions, methods and classes that are written in C++.
#include <array>
#include <cmath>
#include <span>
#include <weft/main.hpp>

#include "interpreter.hpp"
#include "operators.hpp"
#include "text.hpp"

namespace python {
namespace {

using weft::the_nil;

Ref builtin_print(Program& program, Arguments given) {
  std::string line;
  for (std::size_t index = 0; index < given.count; ++index) {
    line += (index == 0 ? "" : " ") + to_text(program, given[index]);
  }
  weft::write_output(line + '\n');
  return the_nil();
}

WEFT_DONT_LOOK_INSIDE Ref builtin_str(Program& program, Arguments given) {
  return weft::make_string(to_text(program, given[0]));
}

Ref builtin_int(Program& /*program*/, Arguments given) {
  if (weft::is_integer(given[0])) {
    return given[0];
  }
  const double number = require_float(given[0]);
  return make_integer(std::fabs(number) < 0x1p62 ? static_cast<std::int64_t>(number) : INT64_MAX);
}

Ref builtin_len(Program& /*program*/, Arguments given) {
  return make_integer(static_cast<std::int64_t>(length(given[0])));
}

Ref builtin_range(Program& /*program*/, Arguments given) {
  const std::int64_t start = given.count > 1 ? require_integer(given[0]) : 0;
  const std::int64_t stop = require_integer(given[given.count > 1 ? 1 : 0]);
  const std::int64_t step = given.count > 2 ? require_integer(given[2]) : 1;
  if (step == 0) {
    fail("ValueError", "range() arg 3 must not be zero");
  }
  using weft::box_integer;
  return weft::allocate_with(RangeKind, box_integer(start), box_integer(stop), box_integer(step));
}

Ref builtin_isinstance(Program& /*program*/, Arguments given) {
  if (!is_a(ClassKind, given[1])) {
    fail("TypeError", "isinstance() arg 2 must be a class");
  }
  return weft::box_boolean(is_instance(given[0], class_in(given[1])));
}

Ref builtin_next(Program& /*program*/, Arguments given) {
  if (!is_a(GeneratorKind, given[0])) {
    fail_on_type("TypeError", "'%' object is not an iterator", given[0]);
  }
  const Ref item = resume(given[0], given.depth);
  if (item.is_null() && given.count == 1) {
    fail("StopIteration", "");
  }
  return item.is_null() ? given[1] : item;
}

// The methods of lists, dictionaries and strings are only ever bound to a receiver of their type.

Ref list_append(Program& /*program*/, Arguments given) {
  weft::list_append(given[0], given[1]);
  return the_nil();
}

Ref list_pop(Program& /*program*/, Arguments given) {
  const Ref index = given.count > 1 ? given[1] : weft::box_integer(-1);
  const std::size_t position = require_index(index, weft::list_size(given[0]));
  return given.count > 1 ? weft::list_remove(given[0], position) : weft::list_pop(given[0]);
}

Ref dictionary_get(Program& /*program*/, Arguments given) {
  return weft::dictionary_get(given[0], require_key(given[1]),
                              given.count > 2 ? given[2] : the_nil());
}

Ref string_join(Program& /*program*/, Arguments given) {
  if (!weft::is_list(given[1])) {
    fail("TypeError", "can only join a list");
  }
  const Ref builder = weft::make_string_builder();
  for (std::size_t index = 0; index < weft::list_size(given[1]); ++index) {
    const Ref item = weft::list_at(given[1], index);
    if (!weft::is_string(item)) {
      fail_on_type("TypeError", "expected str instance, % found", item);
    }
    if (index != 0) {
      weft::append_string(builder, given[0]);
    }
    weft::append_string(builder, item);
  }
  return weft::build_string(builder);
}

Ref exception_init(Program& program, Arguments given) {
  if (!is_a(InstanceKind, given[0])) {
    fail_on_type("TypeError", "a '%' object is no exception", given[0]);
  }
  weft::set_property(given[0], program.message, given.count > 1 ? given[1] : Ref());
  return the_nil();
}

constexpr auto functions = std::to_array<Builtin>({{"print", 0, SIZE_MAX, builtin_print},
                                                   {"str", 1, 1, builtin_str},
                                                   {"int", 1, 1, builtin_int},
                                                   {"len", 1, 1, builtin_len},
                                                   {"range", 1, 3, builtin_range},
                                                   {"isinstance", 2, 2, builtin_isinstance},
                                                   {"next", 1, 2, builtin_next}});
constexpr auto of_lists =
    std::to_array<Builtin>({{"append", 2, 2, list_append}, {"pop", 1, 2, list_pop}});
constexpr auto of_dictionaries = std::to_array<Builtin>({{"get", 2, 3, dictionary_get}});
constexpr auto of_strings = std::to_array<Builtin>({{"join", 2, 2, string_join}});
constexpr auto of_exceptions = std::to_array<Builtin>({{"__init__", 1, 2, exception_init}});

Ref make_builtin(const Builtin& builtin) {
  return weft::allocate_with(BuiltinKind, weft::box_address(&builtin));
}

}  // namespace

Program::Program() {
  const auto define = [this](weft::ShapeTree& tree, std::span<const Builtin> methods) {
    for (const Builtin& each : methods) {
      tree.define_method(names.intern(each.name), make_builtin(each));
    }
  };
  for (const Builtin& each : functions) {
    global(each.name).set(make_builtin(each));
  }
  define(list_methods, of_lists);
  define(dictionary_methods, of_dictionaries);
  define(string_methods, of_strings);

  exception.set(make_class("Exception", the_nil()));
  global("Exception").set(exception.get());
  define(class_in(exception.get()), of_exceptions);
  const auto derive = [this](const char* name, const char* base) {
    errors[name].set(make_class(name, global(base).get()));
    global(name).set(errors[name].get());
  };
  for (const char* name :
       {"AttributeError", "IndexError", "KeyError", "NameError", "OverflowError", "RuntimeError",
        "StopIteration", "TypeError", "ValueError", "ZeroDivisionError"}) {
    derive(name, "Exception");
  }
  derive("RecursionError", "RuntimeError");
  derive("UnboundLocalError", "NameError");
}

}  // namespace python
