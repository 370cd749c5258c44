/* The source is UTF-8 with any kind of line end, and need not end in a NUL. */
#include "lexer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { END_OF_SOURCE = -1 };

/* clang-format off */
static const char* const spellings[TOKEN_END + 1] = {
    "==", "!=", "<=", ">=", "++", "..", "=", "<", ">", "+", "-", "*", "/", "%", ".", ",", ":", ";",
    "(", ")", "[", "]", "{", "}",
    "and", "break", "div", "else", "false", "fn", "for", "if", "in", "let", "nil", "not", "or",
    "return", "true", "while",
    "a name", "a number", "a string", "the end of the source"};
/* clang-format on */

void reed_syntax_error(const Lexer* lexer, const char* format, ...) {
  char message[MAX_MESSAGE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  reed_fail_at(lexer->vm, lexer->file, lexer->line, message);
}

static int peek(const Lexer* lexer, int ahead) {
  return ahead < lexer->end - lexer->cursor ? (unsigned char)lexer->cursor[ahead] : END_OF_SOURCE;
}

static bool skip(Lexer* lexer, const char* text) {
  size_t length = strlen(text);
  bool is_next = length <= (size_t)(lexer->end - lexer->cursor) && *lexer->cursor == *text &&
                 !memcmp(lexer->cursor, text, length);
  lexer->cursor += is_next ? length : 0;
  return is_next;
}

static bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }
static bool ends_line(int byte) { return byte == '\n' || byte == '\r' || byte == END_OF_SOURCE; }

/* Letters beyond ASCII count, but not the two blocks with no-break spaces and curly quotes. */
static bool is_letter(int byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
         (byte >= 0x80 && byte != 0xC2 && byte != 0xE2);
}

static void skip_blanks_and_comments(Lexer* lexer) {
  for (;;) {
    if (skip(lexer, "\n") || skip(lexer, "\r\n") || skip(lexer, "\r")) {
      lexer->line++;
    } else if (skip(lexer, "//")) {
      while (!ends_line(peek(lexer, 0))) {
        lexer->cursor++;
      }
    } else if (!skip(lexer, " ") && !skip(lexer, "\t")) {
      return;
    }
  }
}

static Token scan_word(Lexer* lexer) {
  const char* start = lexer->cursor;
  while (is_letter(peek(lexer, 0)) || is_digit(peek(lexer, 0))) {
    lexer->cursor++;
  }
  String* word = reed_intern(lexer->vm, start, (size_t)(lexer->cursor - start));
  for (Token keyword = TOKEN_AND; keyword < TOKEN_NAME; keyword++) {
    if (!strcmp(word->bytes, spellings[keyword])) {
      return keyword;
    }
  }
  lexer->value = object_value(&word->header);
  return TOKEN_NAME;
}

/* Takes letters too, so that `12ab` is one malformed number. */
static bool continues_number(const Lexer* lexer) {
  int byte = peek(lexer, 0);
  bool is_sign = (byte == '-' || byte == '+') && (lexer->cursor[-1] | 0x20) == 'e';
  return is_digit(byte) || is_letter(byte) ||
         ((byte == '.' || is_sign) && is_digit(peek(lexer, 1)));
}

static Token scan_number(Lexer* lexer) {
  const char* start = lexer->cursor++;
  while (continues_number(lexer)) {
    lexer->cursor++;
  }
  const char* text = reed_intern(lexer->vm, start, (size_t)(lexer->cursor - start))->bytes;
  char* rest = NULL;
  errno = 0;
  lexer->value =
      strpbrk(text, ".eE") ? float_value(strtod(text, &rest)) : int_value(strtoll(text, &rest, 10));
  if (*rest || strpbrk(text, "xX")) {
    reed_syntax_error(lexer, "malformed number '%.40s'", text);
  }
  if (errno == ERANGE) {
    reed_syntax_error(lexer, "the number %.40s is out of range", text);
  }
  return TOKEN_NUMBER;
}

static Token scan_string(Lexer* lexer) {
  Reed* vm = lexer->vm;
  vm->text_length = 0;
  while (!skip(lexer, "\"")) {
    if (ends_line(peek(lexer, 0))) {
      reed_syntax_error(lexer, "the string has no closing quote on its line");
    }
    if (skip(lexer, "\\n")) {
      reed_write(vm, "\n", 1);
    } else if (skip(lexer, "\\t")) {
      reed_write(vm, "\t", 1);
    } else if (skip(lexer, "\\") && peek(lexer, 0) != '"' && peek(lexer, 0) != '\\') {
      reed_syntax_error(lexer, "unknown escape; a string may have \\n, \\t, \\\" and \\\\");
    } else {
      reed_write(vm, lexer->cursor++, 1);
    }
  }
  lexer->value = object_value(&reed_intern(vm, vm->text, vm->text_length)->header);
  return TOKEN_STRING;
}

static Token scan_token(Lexer* lexer) {
  int byte = peek(lexer, 0);
  if (byte == END_OF_SOURCE) {
    lexer->line = lexer->previous_line; /* What is missing belongs after the last token. */
    return TOKEN_END;
  }
  if (is_letter(byte)) {
    return scan_word(lexer);
  }
  if (is_digit(byte)) {
    return scan_number(lexer);
  }
  if (skip(lexer, "\"")) {
    return scan_string(lexer);
  }
  for (Token symbol = TOKEN_EQUAL; symbol < TOKEN_AND; symbol++) {
    if (skip(lexer, spellings[symbol])) {
      return symbol;
    }
  }
  if (byte > ' ' && byte <= '~') {
    reed_syntax_error(lexer, "unexpected character '%c'", byte);
  }
  reed_syntax_error(lexer, "unexpected byte 0x%02X, of a control code or a typographic sign",
                    (unsigned)byte);
}

void reed_advance(Lexer* lexer) {
  lexer->previous_line = lexer->line;
  skip_blanks_and_comments(lexer);
  lexer->token = scan_token(lexer);
}

void reed_start_lexer(Lexer* lexer, Reed* vm, String* file, const char* source, size_t length) {
  *lexer = (Lexer){.vm = vm, .file = file, .cursor = source, .end = source + length, .line = 1};
  if (length > MAX_LENGTH) {
    reed_syntax_error(lexer, "a source cannot have more than %d bytes", MAX_LENGTH);
  }
  const char* nul = memchr(source, '\0', length);
  if (nul) {
    for (const char* byte = source; byte < nul; byte++) {
      lexer->line += *byte == '\n';
    }
    reed_syntax_error(lexer, "the source has a NUL byte; save it as UTF-8 text");
  }
  skip(lexer, "\xEF\xBB\xBF"); /* Some editors start a file with this byte order mark. */
  reed_advance(lexer);
}

bool reed_accept(Lexer* lexer, Token token) {
  if (lexer->token != token) {
    return false;
  }
  reed_advance(lexer);
  return true;
}

void reed_unexpected(const Lexer* lexer, const char* wanted) {
  bool is_name = lexer->token == TOKEN_NAME;
  const char* found = is_name ? lexer->value.as.string->bytes : spellings[lexer->token];
  const char* quote = lexer->token <= TOKEN_NAME ? "'" : "";
  reed_syntax_error(lexer, "expected %s, not %s%.40s%s", wanted, quote, found, quote);
}

/* Takes a symbol or a keyword that must come next. */
void reed_expect(Lexer* lexer, Token token) {
  if (!reed_accept(lexer, token)) {
    char wanted[16];
    snprintf(wanted, sizeof wanted, "'%s'", spellings[token]);
    lexer->line = lexer->previous_line; /* A forgotten ';' belongs to the line that lacks it. */
    reed_unexpected(lexer, wanted);
  }
}
