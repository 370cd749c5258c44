/* The grammar, by recursive descent. It emits bytecode as it reads, and builds no tree. */
#include "emitter.h"

enum { MAX_NESTING = 200 };

typedef enum {
  PRECEDENCE_NONE,
  PRECEDENCE_OR,
  PRECEDENCE_AND,
  PRECEDENCE_NOT,
  PRECEDENCE_COMPARISON,
  PRECEDENCE_CONCATENATION,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT
} Precedence;

typedef struct {
  Precedence precedence;
  Opcode opcode;
  bool swaps_operands; /* `a > b` is compiled as `b < a`. */
} Infix;

static const Infix infixes[TOKEN_END + 1] = {
    [TOKEN_OR] = {PRECEDENCE_OR, OP_JUMP_IF_TRUE, false},
    [TOKEN_AND] = {PRECEDENCE_AND, OP_JUMP_IF_FALSE, false},
    [TOKEN_EQUAL] = {PRECEDENCE_COMPARISON, OP_EQUAL, false},
    [TOKEN_NOT_EQUAL] = {PRECEDENCE_COMPARISON, OP_NOT_EQUAL, false},
    [TOKEN_LESS] = {PRECEDENCE_COMPARISON, OP_LESS, false},
    [TOKEN_LESS_EQUAL] = {PRECEDENCE_COMPARISON, OP_LESS_EQUAL, false},
    [TOKEN_GREATER] = {PRECEDENCE_COMPARISON, OP_LESS, true},
    [TOKEN_GREATER_EQUAL] = {PRECEDENCE_COMPARISON, OP_LESS_EQUAL, true},
    [TOKEN_CONCATENATE] = {PRECEDENCE_CONCATENATION, OP_CONCATENATE, false},
    [TOKEN_PLUS] = {PRECEDENCE_SUM, OP_ADD, false},
    [TOKEN_MINUS] = {PRECEDENCE_SUM, OP_SUBTRACT, false},
    [TOKEN_STAR] = {PRECEDENCE_PRODUCT, OP_MULTIPLY, false},
    [TOKEN_SLASH] = {PRECEDENCE_PRODUCT, OP_DIVIDE, false},
    [TOKEN_DIV] = {PRECEDENCE_PRODUCT, OP_FLOOR_DIVIDE, false},
    [TOKEN_PERCENT] = {PRECEDENCE_PRODUCT, OP_MODULO, false}};

static Expression parse_above(Compiler* compiler, Precedence lowest);
static void parse_statement(Compiler* compiler);
static void parse_block(Compiler* compiler);

static bool accept(Compiler* compiler, Token token) { return reed_accept(compiler->lexer, token); }
static void expect(Compiler* compiler, Token token) { reed_expect(compiler->lexer, token); }

/* Bounds the parser's recursion, so that no source can overflow the C stack. */
static void nest(Compiler* compiler) {
  if (++compiler->nesting > MAX_NESTING) {
    reed_syntax_error(compiler->lexer, "too many levels of nesting; the limit is %d", MAX_NESTING);
  }
}

static String* parse_name(Compiler* compiler) {
  Value name = compiler->lexer->value;
  if (!accept(compiler, TOKEN_NAME)) {
    reed_unexpected(compiler->lexer, "a name");
  }
  return name.as.string;
}

/* Steps through a list with commas, of which `count` items are read. A last comma is allowed. */
static bool has_item(Compiler* compiler, int count, Token closer) {
  if (count > 0 && !accept(compiler, TOKEN_COMMA)) {
    expect(compiler, closer);
    return false;
  }
  return !accept(compiler, closer);
}

static void emit_return(Compiler* compiler, Expression result) {
  reed_emit(compiler, OP_RETURN, 0, reed_to_operand(compiler, result), 0);
}

/* ---- Expressions ---------------------------------------------------------------------------- */

static Expression parse_expression(Compiler* compiler) {
  return parse_above(compiler, PRECEDENCE_NONE);
}

/* Releases the temporaries from `first` up, and pushes the result that has replaced them. */
static Expression result_in(Compiler* compiler, int first) {
  compiler->free_register = first;
  return (Expression){EXPRESSION_TEMPORARY, reed_reserve_register(compiler), 0};
}

static Expression parse_function(Compiler* enclosing, String* name) {
  Lexer* lexer = enclosing->lexer;
  Prototype* prototype = reed_new_prototype(lexer->vm, name, lexer->file);
  Compiler compiler = {.enclosing = enclosing,
                       .lexer = lexer,
                       .prototype = prototype,
                       .nesting = enclosing->nesting};
  expect(&compiler, TOKEN_LEFT_PAREN);
  while (has_item(&compiler, prototype->parameter_count, TOKEN_RIGHT_PAREN)) {
    reed_reserve_register(&compiler);
    reed_declare_local(&compiler, parse_name(&compiler));
    prototype->parameter_count++;
  }
  parse_block(&compiler);
  emit_return(&compiler, reed_constant(&compiler, nil_value()));
  int constant = reed_constant(enclosing, object_value(&prototype->header)).index;
  return reed_emit_pending(enclosing, OP_NEW_CLOSURE, constant, 0);
}

static Expression parse_array(Compiler* compiler) {
  int array = reed_reserve_register(compiler);
  int creation = reed_emit(compiler, OP_NEW_ARRAY, array, 0, 0);
  int count = 0;
  for (; has_item(compiler, count, TOKEN_RIGHT_BRACKET); count++) {
    int element = reed_to_operand(compiler, parse_expression(compiler));
    reed_emit(compiler, OP_APPEND, array, element, 0);
    reed_release(compiler, element);
  }
  int capacity = count < MAX_BX ? count : MAX_BX;
  compiler->prototype->code[creation] = encode(OP_NEW_ARRAY, array, capacity, 0);
  return result_in(compiler, array);
}

static Expression parse_record(Compiler* compiler) {
  String* names[MAX_REGISTERS]; /* Each field takes a register, so there cannot be more. */
  int first = compiler->free_register;
  int count = 0;
  for (; has_item(compiler, count, TOKEN_RIGHT_BRACE); count++) {
    String* name = parse_name(compiler);
    for (int i = 0; i < count; i++) {
      if (names[i] == name) {
        reed_syntax_error(compiler->lexer, "the field '%s' appears twice", name->bytes);
      }
    }
    expect(compiler, TOKEN_COLON);
    reed_to_next_register(compiler, parse_expression(compiler));
    names[count] = name;
  }
  Shape* shape = reed_new_shape(compiler->lexer->vm, names, count);
  int constant = reed_constant(compiler, object_value(&shape->header)).index;
  reed_emit(compiler, OP_NEW_RECORD, first, constant, 0);
  return result_in(compiler, first);
}

static Expression parse_primary(Compiler* compiler) {
  Lexer* lexer = compiler->lexer;
  Token token = lexer->token;
  Value value = lexer->value;
  if (accept(compiler, TOKEN_NUMBER) || accept(compiler, TOKEN_STRING)) {
    return reed_constant(compiler, value);
  }
  if (accept(compiler, TOKEN_NIL) || accept(compiler, TOKEN_TRUE) ||
      accept(compiler, TOKEN_FALSE)) {
    return reed_constant(compiler,
                         token == TOKEN_NIL ? nil_value() : bool_value(token == TOKEN_TRUE));
  }
  if (accept(compiler, TOKEN_NAME)) {
    return reed_resolve(compiler, value.as.string);
  }
  if (accept(compiler, TOKEN_FN)) {
    return parse_function(compiler, reed_intern_c_string(lexer->vm, "the function"));
  }
  if (accept(compiler, TOKEN_LEFT_BRACKET)) {
    return parse_array(compiler);
  }
  if (accept(compiler, TOKEN_LEFT_BRACE)) {
    return parse_record(compiler);
  }
  if (!accept(compiler, TOKEN_LEFT_PAREN)) {
    reed_unexpected(lexer, "an expression");
  }
  Expression inner = parse_expression(compiler);
  expect(compiler, TOKEN_RIGHT_PAREN);
  return inner;
}

static Expression parse_call(Compiler* compiler, Expression function) {
  int callee = reed_to_next_register(compiler, function);
  int count = 0;
  for (; has_item(compiler, count, TOKEN_RIGHT_PAREN); count++) {
    reed_to_next_register(compiler, parse_expression(compiler));
  }
  reed_emit(compiler, OP_CALL, callee, count, 0);
  return result_in(compiler, callee);
}

static Expression parse_postfix(Compiler* compiler) {
  Expression left = parse_primary(compiler);
  for (;;) {
    if (accept(compiler, TOKEN_LEFT_PAREN)) {
      left = parse_call(compiler, left);
    } else if (accept(compiler, TOKEN_LEFT_BRACKET)) {
      int array = reed_to_register(compiler, left);
      int index = reed_to_operand(compiler, parse_expression(compiler));
      expect(compiler, TOKEN_RIGHT_BRACKET);
      left = (Expression){EXPRESSION_ELEMENT, array, index};
    } else if (accept(compiler, TOKEN_DOT)) {
      int record = reed_to_register(compiler, left);
      Expression name = reed_constant(compiler, object_value(&parse_name(compiler)->header));
      left = (Expression){EXPRESSION_FIELD, record, reed_to_operand(compiler, name)};
    } else {
      return left;
    }
  }
}

static Expression parse_prefix(Compiler* compiler) {
  bool is_not = accept(compiler, TOKEN_NOT);
  if (!is_not && !accept(compiler, TOKEN_MINUS)) {
    return parse_postfix(compiler);
  }
  Expression inner = parse_above(compiler, is_not ? PRECEDENCE_NOT : PRECEDENCE_PRODUCT);
  int operand = reed_to_operand(compiler, inner);
  reed_release(compiler, operand);
  return reed_emit_pending(compiler, is_not ? OP_NOT : OP_NEGATE, operand, 0);
}

/* Both operands of `and` and `or` go to one register, and the second is skipped if it can be. */
static Expression parse_logical(Compiler* compiler, Expression left, Infix infix) {
  int result = reed_to_next_register(compiler, left);
  int skip = reed_emit_jump(compiler, infix.opcode, result, NO_JUMP);
  reed_release(compiler, result);
  reed_to_next_register(compiler, parse_above(compiler, infix.precedence));
  reed_land_jumps(compiler, skip);
  return result_in(compiler, result);
}

static Expression parse_binary(Compiler* compiler, Expression left, Infix infix) {
  int b = reed_to_operand(compiler, left);
  int c = reed_to_operand(compiler, parse_above(compiler, infix.precedence));
  reed_release(compiler, c);
  reed_release(compiler, b);
  return infix.swaps_operands ? reed_emit_pending(compiler, infix.opcode, c, b)
                              : reed_emit_pending(compiler, infix.opcode, b, c);
}

/* Parses an expression whose infix operators all bind more tightly than `lowest`. */
static Expression parse_above(Compiler* compiler, Precedence lowest) {
  nest(compiler);
  Expression left = parse_prefix(compiler);
  while (infixes[compiler->lexer->token].precedence > lowest) {
    Infix infix = infixes[compiler->lexer->token];
    reed_advance(compiler->lexer);
    left = infix.precedence <= PRECEDENCE_AND ? parse_logical(compiler, left, infix)
                                              : parse_binary(compiler, left, infix);
  }
  compiler->nesting--;
  return left;
}

/* ---- Statements ----------------------------------------------------------------------------- */

static void drop_locals(Compiler* compiler, int first_local) {
  reed_emit_close(compiler, first_local);
  compiler->free_register = compiler->local_count = first_local;
}

static void parse_block(Compiler* compiler) {
  int first_local = compiler->local_count;
  nest(compiler);
  compiler->scope_depth++;
  expect(compiler, TOKEN_LEFT_BRACE);
  while (compiler->lexer->token != TOKEN_RIGHT_BRACE && compiler->lexer->token != TOKEN_END) {
    parse_statement(compiler);
  }
  expect(compiler, TOKEN_RIGHT_BRACE);
  drop_locals(compiler, first_local);
  compiler->scope_depth--;
  compiler->nesting--;
}

static void define(Compiler* compiler, String* name, Expression value) {
  int source = reed_to_next_register(compiler, value);
  if (compiler->scope_depth == 0) {
    reed_emit(compiler, OP_DEFINE_GLOBAL, source, reed_global(compiler, name).index, 0);
  } else {
    reed_declare_local(compiler, name);
  }
}

static void parse_let(Compiler* compiler) {
  String* name = parse_name(compiler);
  bool has_value = accept(compiler, TOKEN_ASSIGN);
  define(compiler, name,
         has_value ? parse_expression(compiler) : reed_constant(compiler, nil_value()));
  expect(compiler, TOKEN_SEMICOLON);
}

static void parse_named_function(Compiler* compiler) {
  String* name = parse_name(compiler);
  if (compiler->scope_depth == 0) {
    define(compiler, name, parse_function(compiler, name));
    return;
  }
  /* The local is declared before the body, so that the function can call itself. */
  Expression local = {EXPRESSION_LOCAL, reed_reserve_register(compiler), 0};
  reed_declare_local(compiler, name);
  reed_store(compiler, local, parse_function(compiler, name));
}

/* Returns the jump that is taken if the condition is false. */
static int parse_condition(Compiler* compiler) {
  int condition = reed_to_register(compiler, parse_expression(compiler));
  reed_release(compiler, condition);
  return reed_emit_jump(compiler, OP_JUMP_IF_FALSE, condition, NO_JUMP);
}

static void parse_if(Compiler* compiler) {
  int exits = NO_JUMP;
  bool has_else = false;
  do {
    int skip = parse_condition(compiler);
    parse_block(compiler);
    has_else = accept(compiler, TOKEN_ELSE);
    if (has_else) {
      exits = reed_emit_jump(compiler, OP_JUMP, 0, exits);
    }
    reed_land_jumps(compiler, skip);
  } while (has_else && accept(compiler, TOKEN_IF));
  if (has_else) {
    parse_block(compiler);
  }
  reed_land_jumps(compiler, exits);
}

/* Parses the body of a loop, and ends it with a back edge to `start`. The locals from `first_local`
 * up are new in each round. The jump `exit` and every `break` land after the loop. */
static void parse_loop_body(Compiler* compiler, int first_local, int exit, Opcode back_edge, int a,
                            int start) {
  Loop loop = {compiler->loop, first_local, exit};
  compiler->loop = &loop;
  parse_block(compiler);
  compiler->loop = loop.outer;
  drop_locals(compiler, first_local);
  reed_emit_back_edge(compiler, back_edge, a, start);
  reed_land_jumps(compiler, loop.exits);
}

static void parse_while(Compiler* compiler) {
  int start = compiler->prototype->code_count;
  int exit = parse_condition(compiler);
  parse_loop_body(compiler, compiler->local_count, exit, OP_LOOP, 0, start);
}

static void parse_for(Compiler* compiler) {
  String* name = parse_name(compiler);
  expect(compiler, TOKEN_IN);
  int counter = reed_to_next_register(compiler, parse_expression(compiler));
  expect(compiler, TOKEN_RANGE);
  reed_to_next_register(compiler, parse_expression(compiler));
  int variable = reed_reserve_register(compiler);
  reed_declare_local(compiler, NULL);
  reed_declare_local(compiler, NULL);
  reed_declare_local(compiler, name);
  int exit = reed_emit_jump(compiler, OP_FOR_ENTER, counter, NO_JUMP);
  parse_loop_body(compiler, variable, exit, OP_FOR_LOOP, counter, exit + 1);
  drop_locals(compiler, counter);
}

/* A closure later in the loop's body has not run in this round, so it needs no closing here. */
static void parse_break(Compiler* compiler) {
  Loop* loop = compiler->loop;
  if (!loop) {
    reed_syntax_error(compiler->lexer, "'break' is outside a loop");
  }
  reed_emit_close(compiler, loop->first_local);
  loop->exits = reed_emit_jump(compiler, OP_JUMP, 0, loop->exits);
  expect(compiler, TOKEN_SEMICOLON);
}

static void parse_return(Compiler* compiler) {
  bool has_value = compiler->lexer->token != TOKEN_SEMICOLON;
  emit_return(compiler,
              has_value ? parse_expression(compiler) : reed_constant(compiler, nil_value()));
  expect(compiler, TOKEN_SEMICOLON);
}

static void parse_assignment_or_expression(Compiler* compiler) {
  Expression left = parse_expression(compiler);
  if (!accept(compiler, TOKEN_ASSIGN)) {
    reed_to_register(compiler, left);
  } else if (left.kind < EXPRESSION_LOCAL) {
    reed_syntax_error(compiler->lexer, "only a variable, an element or a field can be assigned to");
  } else {
    reed_store(compiler, left, parse_expression(compiler));
  }
  expect(compiler, TOKEN_SEMICOLON);
}

static void parse_statement(Compiler* compiler) {
  if (accept(compiler, TOKEN_LET)) {
    parse_let(compiler);
  } else if (accept(compiler, TOKEN_FN)) {
    parse_named_function(compiler);
  } else if (accept(compiler, TOKEN_IF)) {
    parse_if(compiler);
  } else if (accept(compiler, TOKEN_WHILE)) {
    parse_while(compiler);
  } else if (accept(compiler, TOKEN_FOR)) {
    parse_for(compiler);
  } else if (accept(compiler, TOKEN_BREAK)) {
    parse_break(compiler);
  } else if (accept(compiler, TOKEN_RETURN)) {
    parse_return(compiler);
  } else if (compiler->lexer->token == TOKEN_LEFT_BRACE) {
    parse_block(compiler);
  } else {
    parse_assignment_or_expression(compiler);
  }
  compiler->free_register = compiler->local_count;
}

/* Returns the source as a function without parameters, or throws a syntax error. */
Closure* reed_compile(Reed* vm, const char* file, const char* source, size_t length) {
  Lexer lexer;
  reed_start_lexer(&lexer, vm, reed_intern_c_string(vm, file), source, length);
  Compiler compiler = {.lexer = &lexer,
                       .prototype = reed_new_prototype(vm, lexer.file, lexer.file)};
  while (lexer.token != TOKEN_END) {
    parse_statement(&compiler);
  }
  emit_return(&compiler, reed_constant(&compiler, nil_value()));
  return reed_new_closure(vm, compiler.prototype);
}
