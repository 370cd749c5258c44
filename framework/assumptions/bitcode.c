// check.cmake looks for the forms that the translator reads in the bitcode of this file, as C and
// as C++.
union Number {
  long whole;
  double real;
};

struct Value {
  int tag;
  union Number number;
  long stack[4];
};

void observe(const long* local);

__attribute__((annotate("weft.probe"))) long read_value(const struct Value* value) {
  const long local = value->number.whole + value->stack[value->tag];
  observe(&local);
  return local;
}

#ifdef __cplusplus
struct Node {
  virtual long evaluate() = 0;
  virtual ~Node();
};
Node::~Node() = default;
#endif
