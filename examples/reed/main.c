/* The command line: a small host that uses nothing of Reed but `reed.h`. It makes a runtime only
 * for the sake of `--jit`; without one, the library would obey WEFT_JIT. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/runtime.h>

#include "reed.h"

enum { EXIT_USAGE = 2, MAX_FILE_BYTES = 64 << 20 };

static const char usage[] =
    "Usage: weft-reed [OPTION]... FILE\n"
    "       weft-reed [OPTION]... -e CODE\n"
    "Runs a Reed program.\n\n"
    "  -e CODE        run CODE in place of a file\n"
    "  --jit OPTIONS  options of the JIT, such as off, stats or help\n"
    "  --stress       collect garbage at every chance, for tests\n"
    "  --version      print the version\n"
    "  -h, --help      print this help\n";

static Reed* volatile running_vm; /* A signal handler has no other way to find the VM. */

static void interrupt(int signal_number) {
  (void)signal_number;
  reed_interrupt(running_vm); /* NOLINT(bugprone-signal-handler): it only sets a flag. */
}

static void print_to_file(void* file, const char* text, size_t length) {
  fwrite(text, 1, length, file);
}

static int run(ReedOptions options, const char* name, const char* source, size_t length) {
  Reed* vm = reed_new(options);
  running_vm = vm;
  signal(SIGINT, interrupt);
  bool is_ok = reed_run(vm, name, source, length);
  signal(SIGINT, SIG_DFL);
  bool is_written = fflush(stdout) == 0 && !ferror(stdout);
  if (!is_ok) {
    fprintf(stderr, "%s\n", reed_error(vm));
  } else if (!is_written) {
    fputs("weft-reed: cannot write the output\n", stderr);
  }
  reed_free(vm);
  return is_ok && is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A pipe does not tell its size, so this reserves the most, of which only the used pages cost. */
static int run_file(ReedOptions options, const char* path) {
  int status = EXIT_FAILURE;
  char* source = malloc(MAX_FILE_BYTES + 1);
  FILE* file = source ? fopen(path, "rb") : NULL;
  size_t length = file ? fread(source, 1, MAX_FILE_BYTES + 1, file) : 0;
  if (!file || ferror(file)) {
    fprintf(stderr, "weft-reed: cannot read %s: %s\n", path, strerror(errno));
  } else if (length > MAX_FILE_BYTES) {
    fprintf(stderr, "weft-reed: %s is larger than %d MB\n", path, MAX_FILE_BYTES >> 20);
  } else {
    status = run(options, path, source, length);
  }
  if (file) {
    fclose(file);
  }
  free(source);
  return status;
}

static int reject(const char* problem, const char* word) {
  fprintf(stderr, "weft-reed: %s '%s'; see weft-reed --help\n", problem, word);
  return EXIT_USAGE;
}

static int run_with_jit(const char* jit_options, ReedOptions options, const char* program,
                        bool is_code) {
  char error[256];
  weft_runtime* runtime = weft_runtime_create(jit_options, error, sizeof error);
  if (!runtime) {
    fprintf(stderr, "weft-reed: %s\n", error);
    return EXIT_USAGE;
  }
  weft_entry entry = weft_runtime_enter(runtime, NULL, 0);
  int status = is_code ? run(options, "-e", program, strlen(program)) : run_file(options, program);
  weft_runtime_leave(entry);
  weft_runtime_destroy(runtime, NULL, 0);
  return status;
}

int main(int argc, char** argv) {
  ReedOptions options = {print_to_file, stdout, false};
  const char* program = NULL;
  const char* jit_options = "";
  bool is_code = false;
  for (int i = 1; i < argc; i++) {
    const char* word = argv[i];
    if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
      fputs(usage, stdout);
      return EXIT_SUCCESS;
    }
    if (!strcmp(word, "--version")) {
      puts("weft-reed " VERSION);
      return EXIT_SUCCESS;
    }
    if (!strcmp(word, "--stress")) {
      options.stress = true;
    } else if (!strncmp(word, "--jit=", strlen("--jit="))) {
      jit_options = word + strlen("--jit=");
    } else if (!strcmp(word, "--jit")) {
      jit_options = argv[++i];
      if (!jit_options) {
        return reject("options must follow", word);
      }
    } else if (word[0] == '-' && strcmp(word, "-e") != 0) {
      return reject("unrecognized option", word);
    } else if (program) {
      return reject("a second program begins at", word);
    } else {
      is_code = word[0] == '-';
      program = is_code ? argv[++i] : word;
      if (!program) {
        return reject("code must follow", word);
      }
    }
  }
  if (!program) {
    fputs(usage, stderr);
    return EXIT_USAGE;
  }
  return run_with_jit(jit_options, options, program, is_code);
}
