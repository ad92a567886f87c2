/* logs.h: opens JVM logs as the program does. */
#pragma once

#include "cache-scratch.h"
#include "event.h"
#include "loader.h"
#include "samples.h"
#include "testing.h"

/* Gives the tests that follow an empty cache, and an empty folder as the current one. */
WeftScratch *enter_scratch(void);

void write_file(const char *path, const char *text);

/* Runs a command for sh, and asserts that it succeeds. */
void run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

WeftExperiment *load_paths(const char *const *paths);

#define LOAD(...) load_paths((const char *[]){__VA_ARGS__, NULL})

/* A line an event of that trace: its time on the experiment's clock if @has_times, its name and its fields. Quotes
 * are single. */
char *dup_events(const WeftExperiment *experiment, guint trace, gboolean has_times);

guint count_warnings(const WeftExperiment *experiment, const char *text);
