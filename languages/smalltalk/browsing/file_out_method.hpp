// One method of a file-out, in a form that gives it the meaning that it has now.
#pragma once

#include <string>

#include "objects/code.hpp"

namespace st {

struct WrittenMethod {
  enum class Form {
    Body,       ///< `x = ( ^ x )`, which must stand in the body of a class or an extension.
    Som,        ///< Likewise, but in SOM's dialect.
    Statement,  ///< A Tonel method or a send of `compile:`, which stands alone.
    Comment,    ///< Of a method that no longer compiles, and would stop the whole file loading.
  };

  Form form;
  bool is_class_side;
  std::string text;
};

WrittenMethod write_method(const Code& method);

/// Whether defining this method sends it to its class.
bool is_class_initializer(const Code& method);

}  // namespace st
