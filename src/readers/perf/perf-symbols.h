/* perf-symbols.h: shows perf the symbols that lie beside a recording. */
#pragma once

#include "perf-file.h"

/* The kernel's list and the binaries that were found for the recording at @path. They are part of its identity. */
void weft_perf_symbols_add_files(const WeftPerfFile *file, const char *path, GStrvBuilder *files);

/* The option that names the kernel's symbols, or NULL to leave that to perf. */
char *weft_perf_symbols_dup_kernel_option(const WeftPerfFile *file, const char *path);

/* A new folder under @parent for perf's --buildid-dir, with links to those binaries; NULL if none was found. */
char *weft_perf_symbols_make_folder(const WeftPerfFile *file, const char *path, const char *parent);
void weft_perf_symbols_remove_folder(const char *folder);
