/* Splits source text into tokens, one at a time. */
#ifndef REED_LEXER_H
#define REED_LEXER_H

#include "vm.h"

/* A symbol comes before any that is a prefix of it, because the lexer takes the first match. */
/* clang-format off */
typedef enum {
  TOKEN_EQUAL, TOKEN_NOT_EQUAL, TOKEN_LESS_EQUAL, TOKEN_GREATER_EQUAL, TOKEN_CONCATENATE,
  TOKEN_RANGE, TOKEN_ASSIGN, TOKEN_LESS, TOKEN_GREATER, TOKEN_PLUS, TOKEN_MINUS, TOKEN_STAR,
  TOKEN_SLASH, TOKEN_PERCENT, TOKEN_DOT, TOKEN_COMMA, TOKEN_COLON, TOKEN_SEMICOLON,
  TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN, TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACKET, TOKEN_LEFT_BRACE,
  TOKEN_RIGHT_BRACE,
  TOKEN_AND, TOKEN_BREAK, TOKEN_DIV, TOKEN_ELSE, TOKEN_FALSE, TOKEN_FN, TOKEN_FOR, TOKEN_IF,
  TOKEN_IN, TOKEN_LET, TOKEN_NIL, TOKEN_NOT, TOKEN_OR, TOKEN_RETURN, TOKEN_TRUE, TOKEN_WHILE,
  TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_END
} Token;
/* clang-format on */

typedef struct {
  Reed* vm;
  String* file;
  const char* cursor;
  const char* end;
  Token token;       /* The next token, which the parser has not yet taken. */
  Value value;       /* Its value, if it is a name, a number or a string. */
  int line;          /* Its line. */
  int previous_line; /* The line of the token that the parser took last. */
} Lexer;

void reed_start_lexer(Lexer* lexer, Reed* vm, String* file, const char* source, size_t length);
void reed_advance(Lexer* lexer);
bool reed_accept(Lexer* lexer, Token token);
void reed_expect(Lexer* lexer, Token token);
REED_NORETURN void reed_unexpected(const Lexer* lexer, const char* wanted);
REED_NORETURN REED_PRINTF(2) void reed_syntax_error(const Lexer* lexer, const char* format, ...);

#endif
