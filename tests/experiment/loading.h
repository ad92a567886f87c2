/* loading.h: what the tests of the experiment layer share. */
#pragma once

#include "cache-scratch.h"
#include "loader.h"
#include "samples.h"
#include "testing.h"
#include "tick-trace.h"

#define BOOT_A "aaaaaaaa-0000-4000-8000-000000000000"
#define BOOT_B "bbbbbbbb-0000-4000-8000-000000000000"

/* Asserts that it loads. @analysis may be NULL. */
WeftExperiment *load(const char *path, const WeftAnalysis *analysis);

void write_ticks(const char *parent, const char *name, WeftTickTrace trace);

/* How many of the experiment's warnings have @text in them. */
guint count_warnings(const WeftExperiment *experiment, const char *text);

const WeftTrace *get_trace_named(const WeftExperiment *experiment, const char *name);
