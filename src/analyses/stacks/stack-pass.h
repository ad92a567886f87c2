/* stack-pass.h: the state of one run of the call-stack analysis, shared by its parts. */
#pragma once

#include "address-map.h"
#include "analysis.h"
#include "kernel/kernel-results.h"
#include "stack-events.h"
#include "stack-schema.h"

typedef struct {
    gint64 id;           /* first, as its key in a table */
    guint64 map_version; /* an address may mean another function whenever this has changed */
    guint64 dumper;      /* the vtid that wrote its last dump, or 0 */
    gboolean has_load_events;
    GPtrArray *threads; /* borrowed: those since its last exec */
} WeftStackProcess;

typedef struct {
    gint64 id; /* likewise */
    WeftStackThreadRecord record;
    WeftStackProcess *process;
    WeftFrameStack *stack;
    gint64 end_ns; /* as far as is known */
    gboolean is_closed;
} WeftStackThread;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    WeftKernelResults kernel; /* zeroed without a kernel trace */
    WeftRange range;          /* of the events so far */
    WeftStackReport report;

    GPtrArray *threads;
    GHashTable *latest_threads; /* by id */
    WeftStackThread *last_thread;
    GHashTable *processes;

    WeftAddressMap *map;
    GPtrArray *functions;
    GHashTable *function_set;

    guint next_loss;
    gint64 loss_end_ns; /* of those that are under way, else G_MAXINT64 */
} WeftStackPass;

/* stack-threads.c */

void weft_stack_threads_init(WeftStackPass *self);
void weft_stack_threads_clear(WeftStackPass *self);

/* Who recorded @event, or NULL if nothing tells. */
WeftStackThread *weft_stack_threads_find(WeftStackPass *self, const WeftStackEvent *event);
WeftStackProcess *weft_stack_threads_find_process(WeftStackPass *self, const WeftStackEvent *event);

/* Ends the threads of @process if @dump shows that it has run exec. Returns whether it has. */
gboolean weft_stack_threads_check_exec(WeftStackPass *self, WeftStackProcess *process, const WeftStackEvent *dump);
void weft_stack_threads_note_loss(WeftStackPass *self, gint64 time_ns);
void weft_stack_threads_close(WeftStackPass *self);
void weft_stack_threads_publish(WeftStackPass *self);

/* stack-functions.c */

void weft_stack_functions_init(WeftStackPass *self);
void weft_stack_functions_clear(WeftStackPass *self);

/* The number of the function that @event enters or leaves. */
guint32 weft_stack_functions_find(WeftStackPass *self, const WeftStackProcess *process, const WeftStackEvent *event);

/* For an event that tells of mapped binaries. */
void weft_stack_functions_update_map(WeftStackPass *self, const WeftStackEvent *event);
void weft_stack_functions_publish(WeftStackPass *self);

static inline guint32
weft_stack_pass_intern(WeftStackPass *self, const char *text)
{
    return text != NULL ? weft_string_pool_add(weft_results_writer_get_strings(self->out), text, strlen(text)) : 0;
}

static inline void
weft_stack_pass_set_records(WeftStackPass *self, WeftStackRecords id, GArray *records)
{
    weft_results_writer_set_records(self->out, id, (const guint8 *)records->data,
                                    (gsize)records->len * g_array_get_element_size(records));
}
