/* stack-pass.h: the state of one run of the call-stack analysis, shared by its parts. */
#pragma once

#include "address-map.h"
#include "analysis.h"
#include "kernel/thread-index.h"
#include "stack-events.h"
#include "stack-schema.h"

#define WEFT_RECENT_FUNCTION_BITS 14

typedef struct {
    gint64 id;           /* first, as its key in a table */
    guint64 map_version; /* an address may mean another function whenever this has changed */
    guint64 dumper;      /* the vtid that wrote its last dump, or 0 */
    gboolean has_load_events;
    GPtrArray *threads; /* borrowed: those since its last exec */
} WeftStackProcess;

/* A thread's system calls that are not yet on its stack. */
typedef struct {
    WeftIntervalIter states;
    WeftInterval ahead; /* read, and not part of @next; empty if there is none */
    WeftRange next;     /* it starts at G_MAXINT64 if there are no more */
    guint64 name;       /* of @next, in the kernel's strings */
} WeftLeafQueue;

typedef struct WeftSliceLane WeftSliceLane;

typedef struct {
    gint64 id; /* likewise */
    WeftStackThreadRecord record;
    WeftStackProcess *process;
    WeftFrameStack *stack;
    WeftLeafQueue leaves;
    gint64 end_ns;         /* as far as is known */
    gint64 new_program_ns; /* when an exec replaces its own code, or G_MAXINT64 */
    gboolean is_closed;
    WeftSliceLane *lane; /* or NULL */
} WeftStackThread;

typedef struct WeftStateReplay WeftStateReplay;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    WeftKernelResults kernel; /* zeroed without a kernel trace */
    GArray *kernels;          /* just that, for the next */
    WeftThreadIndex *kernel_threads;
    WeftRange range; /* of the events so far */
    WeftStackReport report;

    GPtrArray *threads;
    GHashTable *latest_threads; /* by id */
    WeftStackThread *last_thread;
    GHashTable *processes;
    GHashTable *namespaces; /* by vtid: the inode that it last proved to be in, where events do not say */

    WeftAddressMap *map;
    GPtrArray *functions;
    GHashTable *function_set;
    guint32 recent_functions[1 << WEFT_RECENT_FUNCTION_BITS]; /* numbers, or 0; by a hash of the address */

    WeftStateReplay *replay; /* of the stacks of XML analyses; or NULL */

    guint64 n_slices;

    guint next_loss;
    gint64 loss_end_ns;    /* of those that are under way, else G_MAXINT64 */
    gint64 slices_lost_ns; /* the end of the last loss that may have had slices */
} WeftStackPass;

/* stack-pass.c. Other analyses that name addresses begin with this structure too. */

void weft_stack_pass_init(WeftStackPass *self, const WeftPassSetup *setup);
void weft_stack_pass_clear(WeftStackPass *self);

/* stack-kernel.c. The first two give WEFT_NOBODY if nothing tells. */
WeftThreadNumber weft_stack_kernel_find_occupant(const WeftStackPass *self, const WeftOrigin *origin);
WeftThreadNumber weft_stack_kernel_find_thread(const WeftStackPass *self, const WeftOrigin *origin);

/* Who forked the @process of @thread during the trace, as events would call it; or WEFT_UNKNOWN_ID. */
gint64 weft_stack_kernel_find_parent(const WeftStackPass *self, WeftThreadNumber thread, gint64 process);

/* When @thread, which may be nobody, first called exec in @range; else the end of that. */
gint64 weft_stack_kernel_find_exec(const WeftStackPass *self, WeftThreadNumber thread, WeftRange range);

/* G_MAXINT64 if the kernel trace does not show it. */
gint64 weft_stack_kernel_find_new_program(const WeftStackPass *self, WeftThreadNumber thread, gint64 after_ns);

/* stack-threads.c */

void weft_stack_threads_init(WeftStackPass *self);
void weft_stack_threads_clear(WeftStackPass *self);

/* NULL if nothing tells. */
WeftStackThread *weft_stack_threads_find(WeftStackPass *self, const WeftOrigin *origin);
WeftStackProcess *weft_stack_threads_find_process(WeftStackPass *self, const WeftOrigin *origin);

/* Likewise for a program's own calls, whose stack an exec ends. Slices, which may be the kernel's, outlast that. */
WeftStackThread *weft_stack_threads_find_caller(WeftStackPass *self, const WeftOrigin *origin);

/* A stack that is no thread's. */
WeftStackThread *weft_stack_threads_add_apart(WeftStackPass *self, const char *name, gint64 time_ns);

/* One more lane of the thread or track @first, with @roles as well as its own. */
WeftStackThread *weft_stack_threads_add_beside(WeftStackPass *self, const WeftStackThread *first, guint roles,
                                               gint64 time_ns);

/* When @origin's process ended, or G_MAXINT64 if no kernel trace shows that. */
gint64 weft_stack_threads_find_process_end(const WeftStackPass *self, const WeftOrigin *origin);

/* Ends the threads of @process if @dump shows that it has run exec. Returns whether it has. */
gboolean weft_stack_threads_check_exec(WeftStackPass *self, WeftStackProcess *process, const WeftStackEvent *dump);
void weft_stack_threads_note_loss(WeftStackPass *self, gint64 time_ns);
void weft_stack_threads_close(WeftStackPass *self);
void weft_stack_threads_publish(WeftStackPass *self);

/* stack-leaves.c */

void weft_stack_leaves_init(const WeftStackPass *self, WeftStackThread *thread, gint64 start_ns);
void weft_stack_leaves_add(WeftStackPass *self, WeftStackThread *thread, gint64 time_ns);

/* The stack of @thread, ready to be changed at @time_ns. */
static inline WeftFrameStack *
weft_stack_thread_edit(WeftStackPass *self, WeftStackThread *thread, gint64 time_ns)
{
    if (thread->leaves.next.start_ns < time_ns)
        weft_stack_leaves_add(self, thread, time_ns);
    return thread->stack;
}

/* state-replay.c */

WeftStateReplay *weft_state_replay_new(WeftStackPass *pass, const WeftContributed *contributed, guint count);
void weft_state_replay_free(WeftStateReplay *self);

/* Enters and leaves the frames up to and including @time_ns. @event, unless it is NULL, is one at that time. */
void weft_state_replay_advance(WeftStateReplay *self, gint64 time_ns, const WeftStackEvent *event);

/* stack-functions.c */

void weft_stack_functions_init(WeftStackPass *self);
void weft_stack_functions_clear(WeftStackPass *self);

/* The number of the function that @event enters or leaves. */
guint32 weft_stack_functions_find(WeftStackPass *self, const WeftStackProcess *process, const WeftStackEvent *event);
guint32 weft_stack_functions_find_address(WeftStackPass *self, const WeftStackProcess *process, guint64 address,
                                          gint64 time_ns);

/* @name is not empty. */
guint32 weft_stack_functions_find_name(WeftStackPass *self, const char *name);
guint32 weft_stack_functions_find_in_library(WeftStackPass *self, const char *name, const char *library);

/* For an event that tells of mapped binaries. */
void weft_stack_functions_update_map(WeftStackPass *self, const WeftStackEvent *event);
void weft_stack_functions_publish(WeftStackPass *self);

static inline guint32
weft_stack_pass_intern(WeftStackPass *self, const char *text)
{
    return text != NULL ? weft_string_pool_add(weft_results_writer_get_strings(self->out), text, strlen(text)) : 0;
}
