// The methods of one class, by selector and in order of definition.
#pragma once

#include <list>
#include <unordered_map>
#include <vector>

#include "objects/code.hpp"

namespace st {

struct Partial;

class MethodTable {
 public:
  [[nodiscard]] const std::list<const Code*>& bases() const { return bases_; }
  [[nodiscard]] const std::list<Partial*>& partials() const { return partials_; }

  /// Null if there is none.
  [[nodiscard]] const Code* base_for(const Symbol& selector) const;
  [[nodiscard]] std::vector<Partial*> partials_for(const Symbol& selector) const;

  /// Takes the place of any base method of the same selector.
  void add(const Code& base);
  /// Comes last, even if it replaces another.
  void add(Partial& partial);
  /// The base method of this selector must exist.
  void move_to_front(const Symbol& selector);
  void remove(const Symbol& selector);

 private:
  std::list<const Code*> bases_;
  std::list<Partial*> partials_;
  std::unordered_map<const Symbol*, decltype(bases_)::iterator> base_places_;
  std::unordered_map<const Symbol*, std::vector<decltype(partials_)::iterator>> partial_places_;
};

}  // namespace st
