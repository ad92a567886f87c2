/* running.h: runs the built `weft` as a shell would. */
#pragma once

#include "cache-scratch.h"
#include "samples.h"
#include "testing.h"
#include "tick-trace.h"
#include "typed-trace.h"

#include <gio/gio.h>

typedef struct {
    int status; /* as a shell gives it: 128 and the number for a signal */
    char *out;
    char *err;
} Outcome;

/* The printf @format gives a command for sh, in which $WEFT is the program and $TOUR the sample session. */
GSubprocess *start(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Takes @process. */
Outcome *finish(GSubprocess *process);
void outcome_free(Outcome *self);

#define run(...) finish(start(__VA_ARGS__))

/* These take @outcome. The first two assert that it succeeded without a word on standard error. */
char *steal_output(Outcome *outcome);
void expect_output(Outcome *outcome, const char *expected);
void expect_complaint(Outcome *outcome, int status, const char *part);

void expect_part(const char *text, const char *part);

/* A scratch folder with an empty cache, which becomes the current one. */
WeftScratch *enter_scratch(void);

void write_ticks(const char *name, WeftTickTrace trace);

/* Turns the trace @name into the database @name.sqlite, which has lost events of @cpu in that time. With no @n_events,
 * that CPU's buffer only starts late. */
void export_with_loss(const char *name, int cpu, gint64 start_ns, gint64 end_ns, int n_events);

void write_file(const char *path, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)
