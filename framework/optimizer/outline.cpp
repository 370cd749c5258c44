#include "optimizer/outline.hpp"

#include <algorithm>
#include <cassert>

namespace weft::optimizer {
namespace {

using ir::Value;
using Field = Virtuals::Field;
using Object = Virtuals::Object;

/// Bounds the size of an outline, since each leaf that varies takes a register.
constexpr std::size_t most_nodes = 128;

/// A copy of a virtual object with its fields sorted by offset. Nothing if some of them overlap.
std::optional<Object> model_of(Value value, const Sweep& sweep) {
  const Object* object = sweep.knowledge.virtuals.unescaped(value);
  if (object == nullptr || (object->is_on_heap() && !object->allocation.right().is_constant())) {
    return std::nullopt;
  }
  Object model = *object;
  std::ranges::sort(model.fields, {}, &Field::offset);
  const auto overlap = [](const Field& a, const Field& b) {
    return ir::overlap(a.offset, a.value.type(), b.offset, b.value.type());
  };
  if (std::ranges::adjacent_find(model.fields, overlap) != model.fields.end()) {
    return std::nullopt;
  }
  std::erase_if(model.fields, [&](const Field& field) { return object->is_header(field); });
  return model;
}

bool are_alike(const Object& a, const Object& b) {
  return a.allocation.arguments == b.allocation.arguments &&
         std::ranges::equal(a.fields, b.fields, [](const Field& left, const Field& right) {
           return left.offset == right.offset && left.value.type() == right.value.type();
         });
}

Value as_leaf(Value value, Sweep& sweep) {
  return sweep.known(sweep.knowledge.virtuals.force(value, sweep));
}

/// Repeats `attempt` until it makes no virtual real: making a leaf real may do the same to an
/// object that the attempt had already taken for a virtual.
template <class Attempt>
void until_nothing_escapes(const Sweep& sweep, const Attempt& attempt) {
  std::size_t before = 0;
  do {
    before = sweep.knowledge.virtuals.escapes();
    attempt();
  } while (before != sweep.knowledge.virtuals.escapes());
}

}  // namespace

Outline::Outline(const std::vector<Value>& values, const Exceptions& exceptions, Sweep& sweep) {
  until_nothing_escapes(sweep, [&] {
    *this = {};
    for (const Value value : values) {
      roots_.push_back(add(value, exceptions, sweep));
    }
  });
}

std::size_t Outline::add(Value value, const Exceptions& exceptions, Sweep& sweep) {
  value = sweep.known(value);
  const std::size_t index = nodes_.size();
  const auto seen = std::ranges::find_if(nodes_, [&](const Node& node) {
    return node.kind == Node::Kind::Object && node.value == value;
  });
  if (seen != nodes_.end()) {
    return seen - nodes_.begin();
  }
  const bool may_be_virtual =
      value.is_variable() && !exceptions.contains(value.id()) && index < most_nodes;
  std::vector<Value> contents;
  if (const ir::Operation* box = sweep.definition(value);
      may_be_virtual && role_of(box) == ir::Role::Box) {
    nodes_.push_back({.kind = Node::Kind::Box, .value = value, .model = {*box}});
    contents.push_back(box->right());
  } else if (const std::optional<Object> model =
                 may_be_virtual ? model_of(value, sweep) : std::nullopt) {
    nodes_.push_back({.kind = Node::Kind::Object, .value = value, .model = *model});
    for (const Field& field : model->fields) {
      contents.push_back(field.value);
    }
  } else if (const Sum address = sweep.as_sum(value);
             may_be_virtual && address.base.is_variable() && address.base != value &&
             !exceptions.contains(address.base.id()) && model_of(address.base, sweep)) {
    nodes_.push_back({.kind = Node::Kind::Interior, .value = value, .offset = address.offset});
    contents.push_back(address.base);
  } else {
    nodes_.push_back({.leaf = leaves_.size()});
    leaves_.push_back(as_leaf(value, sweep));
  }
  for (const Value each : contents) {
    const std::size_t child = add(each, exceptions, sweep);
    nodes_[index].children.push_back(child);
  }
  return index;
}

std::vector<Value> Outline::rebuild(const std::vector<Value>& leaves, Sweep& sweep) const {
  assert(leaves.size() == leaves_.size());
  std::vector<Value> made(nodes_.size());
  std::vector<Value> values;
  values.reserve(roots_.size());
  for (const std::size_t root : roots_) {
    values.push_back(rebuild(root, leaves, made, sweep));
  }
  return values;
}

Value Outline::rebuild(std::size_t index, const std::vector<Value>& leaves,
                       std::vector<Value>& made, Sweep& sweep) const {
  const Node& node = nodes_[index];
  if (node.kind == Node::Kind::Leaf) {
    return leaves[node.leaf];
  }
  if (node.kind == Node::Kind::Interior) {
    return sweep.emit(ir::Opcode::Add, ir::Type::I64,
                      {rebuild(node.children[0], leaves, made, sweep), Value::word(node.offset)});
  }
  ir::Operation allocation = node.model.allocation;
  if (node.kind == Node::Kind::Box) {
    allocation.arguments[1] = rebuild(node.children[0], leaves, made, sweep);
    return sweep.emit(std::move(allocation));
  }
  if (made[index] == Value()) {
    made[index] = sweep.emit(std::move(allocation));
    const Value base = node.model.is_on_heap()
                           ? sweep.emit(ir::Opcode::Bitcast, ir::Type::I64, {made[index]})
                           : made[index];
    for (std::size_t field = 0; field < node.children.size(); ++field) {
      const Value value = rebuild(node.children[field], leaves, made, sweep);
      sweep.emit(node.model.store_of(node.model.fields[field], base, value));
    }
  }
  return made[index];
}

class Outline::Matcher {
 public:
  Matcher(const Outline& outline, Sweep& sweep)
      : leaves(outline.leaves_.size()),
        nodes_(outline.nodes_),
        sweep_(sweep),
        partners_(nodes_.size()) {}

  void match(std::size_t index, Value value) {
    const Node& node = nodes_[index];
    value = sweep_.known(value);
    if (node.kind == Node::Kind::Leaf) {
      leaves[node.leaf] = as_leaf(value, sweep_);
    } else if (!(node.kind == Node::Kind::Box        ? match_box(node, value)
                 : node.kind == Node::Kind::Interior ? match_interior(node, value)
                                                     : match_object(index, value))) {
      differing.push_back(node.value.id());
    }
  }

  std::vector<Value> leaves;
  std::vector<std::uint32_t> differing;

 private:
  bool match_box(const Node& node, Value value) {
    const std::optional<Value> contents =
        contents_of(value, *node.model.allocation.primitive, sweep_);
    if (contents) {
      match(node.children[0], *contents);
    }
    return contents.has_value();
  }

  bool match_interior(const Node& node, Value value) {
    const Sum address = sweep_.as_sum(value);
    const bool is_alike = address.base.is_variable() && address.offset == node.offset;
    if (is_alike) {
      match(node.children[0], address.base);
    }
    return is_alike;
  }

  bool match_object(std::size_t index, Value value) {
    if (partners_[index] != Value()) {
      return partners_[index] == value;
    }
    const Node& node = nodes_[index];
    const std::optional<Object> object = model_of(value, sweep_);
    if (!object || !are_alike(*object, node.model) ||
        std::ranges::find(partners_, value) != partners_.end()) {
      return false;
    }
    partners_[index] = value;
    for (std::size_t field = 0; field < node.children.size(); ++field) {
      match(node.children[field], object->fields[field].value);
    }
    return true;
  }

  const std::vector<Node>& nodes_;
  Sweep& sweep_;
  std::vector<Value> partners_;  // What each object has been matched with.
};

std::optional<std::vector<Value>> Outline::match(const std::vector<Value>& values,
                                                 Exceptions& exceptions, Sweep& sweep) const {
  assert(values.size() == roots_.size());
  std::optional<Matcher> matcher;
  until_nothing_escapes(sweep, [&] {
    matcher.emplace(*this, sweep);
    for (std::size_t root = 0; root < roots_.size(); ++root) {
      matcher->match(roots_[root], values[root]);
    }
  });
  exceptions.insert(matcher->differing.begin(), matcher->differing.end());
  return matcher->differing.empty() ? std::optional(matcher->leaves) : std::nullopt;
}

}  // namespace weft::optimizer
