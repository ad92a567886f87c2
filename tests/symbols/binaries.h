/* binaries.h: the programs that make-programs.sh builds, and what binutils say of them. */
#pragma once

#include "scratch.h"
#include "symbolizer.h"
#include "testing.h"

#define BASE G_GUINT64_CONSTANT(0x55d0c0000000)

/* The full path of, say, "pie/steps". It lasts as long as the process. */
const char *program(const char *path);

/* What a command for sh prints. Asserts that it succeeds. */
char *run_tool(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* According to nm. */
guint64 address_of(const char *path, const char *name);

/* The file at @path as a trace from another machine has it: at BASE, with the build id that readelf gives. */
WeftModule module_of(const char *path);

/* With @places, each as the user would name it, up to NULL. */
WeftSymbolizer *symbolizer_for(const char *const *places);

#define SYMBOLIZER(...) symbolizer_for((const char *[]){__VA_ARGS__, NULL})
