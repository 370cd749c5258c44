// A tree of nodes with virtual functions, whose every value is an object behind a std::shared_ptr.
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>
#include <weft/jit.hpp>

#include "styles.hpp"

namespace styles::shared_objects {
namespace {

struct Object {
  virtual ~Object() = default;
  [[nodiscard]] virtual std::int64_t as_integer() const {
    throw std::runtime_error("not a number");
  }
};

struct Integer final : Object {
  explicit Integer(std::int64_t number) : value(number) {}
  [[nodiscard]] std::int64_t as_integer() const override { return value; }

  std::int64_t value;
};

using Value = std::shared_ptr<Object>;
using Variables = std::vector<Value>;

struct Node {
  virtual ~Node() = default;
  virtual Value evaluate(Variables& variables) const = 0;
};

using Tree = std::unique_ptr<const Node>;
using Child = weft::Immutable<Tree>;

struct Loop {
  BOOST_HANA_DEFINE_STRUCT(Loop, (const Node*, node));
};
constexpr weft::Driver<Loop> driver{"shared objects"};

struct Literal final : Node {
  explicit Literal(std::int64_t number) : value(std::make_shared<Integer>(number)) {}
  Value evaluate(Variables& /*variables*/) const override { return value; }

  weft::Immutable<Value> value;
};

struct Read final : Node {
  explicit Read(std::size_t variable) : index(variable) {}
  Value evaluate(Variables& variables) const override { return variables[index]; }

  weft::Immutable<std::size_t> index;
};

struct Assign final : Node {
  Assign(std::size_t variable, Tree source) : index(variable), value(std::move(source)) {}
  Value evaluate(Variables& variables) const override {
    variables[index] = value->evaluate(variables);
    return nullptr;
  }

  weft::Immutable<std::size_t> index;
  Child value;
};

struct Pair : Node {
  Pair(Tree one, Tree other) : first(std::move(one)), second(std::move(other)) {}

  Child first;
  Child second;
};

template <class Operator>
struct Binary final : Pair {
  using Pair::Pair;
  Value evaluate(Variables& variables) const override {
    const Value left = first->evaluate(variables);
    const Value right = second->evaluate(variables);
    return std::make_shared<Integer>(Operator()(left->as_integer(), right->as_integer()));
  }
};

struct Sequence final : Pair {
  using Pair::Pair;
  Value evaluate(Variables& variables) const override {
    first->evaluate(variables);
    return second->evaluate(variables);
  }
};

struct If final : Pair {
  If(Tree test, Tree yes, Tree no)
      : Pair(std::move(yes), std::move(no)), condition(std::move(test)) {}
  Value evaluate(Variables& variables) const override {
    const bool holds = condition->evaluate(variables)->as_integer() != 0;
    return (holds ? first : second)->evaluate(variables);
  }

  Child condition;
};

struct While final : Pair {
  using Pair::Pair;
  Value evaluate(Variables& variables) const override {
    while (true) {
      driver.jit_merge_point({this});
      if (first->evaluate(variables)->as_integer() == 0) {
        return nullptr;
      }
      second->evaluate(variables);
    }
  }
};

template <class Kind, class... Parts>
Tree make(Parts... parts) {
  return std::make_unique<Kind>(std::move(parts)...);
}

enum : std::size_t { limit, sum, i };

Tree program() {
  using Add = Binary<std::plus<>>;
  const auto next = [] { return make<Add>(make<Read>(i), make<Literal>(1)); };
  Tree triple = make<Binary<std::multiplies<>>>(make<Read>(i), make<Literal>(3));
  Tree choice = make<If>(make<Binary<std::bit_and<>>>(make<Read>(i), make<Literal>(3)),
                         make<Assign>(sum, make<Binary<std::minus<>>>(make<Read>(sum), next())),
                         make<Assign>(sum, make<Add>(make<Read>(sum), std::move(triple))));
  return make<While>(make<Binary<std::less<>>>(make<Read>(i), make<Read>(limit)),
                     make<Sequence>(std::move(choice), make<Assign>(i, next())));
}

}  // namespace
}  // namespace styles::shared_objects

std::int64_t styles::run_shared_objects(std::int64_t rounds) {
  using namespace shared_objects;
  const Value zero = std::make_shared<Integer>(0);
  Variables variables{std::make_shared<Integer>(rounds), zero, zero};
  program()->evaluate(variables);
  return variables[sum]->as_integer();
}
