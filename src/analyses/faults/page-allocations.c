/* Charges each page that the kernel allocates or frees to the process that is running. */
#include "faults.h"
#include "history-writer.h"
#include "replay/replay-origin.h"

#include <glib/gi18n.h>

#define MAX_ORDER 30

enum {
    ORDER,
    PAGE,
    FRAME
};

typedef struct {
    WeftAllocatorRecord record;
    gint64 n_held;
} Allocator;

typedef struct {
    WeftReplayThread base;
    Allocator *allocator;
} Thread;

typedef struct {
    WeftReplay base;
    WeftHistoryWriter *history;
    GPtrArray *allocators;
    GHashTable *by_process; /* the pid and name that a record starts with are its key */
    Allocator *nobody;
} Pass;

/* A page that is freed in a batch has both `mm_page_free` and `mm_page_free_batched`. */
static const char *const allocation_names[] = {"mm_page_alloc", "kmem_mm_page_alloc", NULL};
static const char *const free_names[] = {"mm_page_free", "kmem_mm_page_free", NULL};

static guint
hash_process(gconstpointer record)
{
    return (guint)((const WeftAllocatorRecord *)record)->pid;
}

static gboolean
equal_processes(gconstpointer a, gconstpointer b)
{
    const WeftAllocatorRecord *first = a, *second = b;

    return first->pid == second->pid && first->name == second->name;
}

static Allocator *
get_allocator(Pass *self, WeftReplayProcess process)
{
    WeftAllocatorRecord record = {process.pid, process.name};
    Allocator *allocator = g_hash_table_lookup(self->by_process, &record);
    char name[16];

    if (allocator != NULL)
        return allocator;
    g_snprintf(name, sizeof name, "%d", process.pid);

    WeftAttribute folder = weft_history_writer_add_folder(self->history, WEFT_ATTRIBUTE_ROOT, name);

    record.allocated = weft_history_writer_add_data(self->history, folder, "allocated");
    record.held = weft_history_writer_add_data(self->history, folder, "held");
    allocator = g_memdup2(&(Allocator){record}, sizeof *allocator);
    g_ptr_array_add(self->allocators, allocator);
    g_hash_table_add(self->by_process, allocator);
    return allocator;
}

static Allocator *
find_allocator(Pass *self, const WeftReplayEvent *event)
{
    Thread *thread = (Thread *)weft_replay_get_recorder(&self->base, event);
    Allocator **known = thread != NULL ? &thread->allocator : &self->nobody;

    if (G_UNLIKELY(*known == NULL))
        *known = get_allocator(self, thread != NULL ? weft_replay_find_process(&self->base, &thread->base, event)
                                                    : (WeftReplayProcess){0});
    return *known;
}

static void
handle_pages(WeftReplay *replay, const WeftReplayEvent *event)
{
    Pass *self = (Pass *)replay;
    gint64 n_pages = G_GINT64_CONSTANT(1) << CLAMP(weft_replay_event_get_field(event, ORDER), 0, MAX_ORDER);
    gint64 frame = weft_replay_event_get_field(event, FRAME);

    /* An allocation that failed. */
    if (weft_replay_event_get_field(event, PAGE) == 0 || frame == -1 || frame == G_MAXUINT32)
        return;

    Allocator *allocator = find_allocator(self, event);
    WeftAllocatorRecord *record = &allocator->record;

    if (event->rule->names == allocation_names)
        weft_history_writer_put(self->history, record->allocated, event->time_ns,
                                weft_datum_long(record->n_allocated += n_pages));
    allocator->n_held += event->rule->names == allocation_names ? n_pages : -n_pages;
    weft_history_writer_put(self->history, record->held, event->time_ns, weft_datum_long(allocator->n_held));
}

static void
end_trace(WeftReplay *replay, gint64 end_ns)
{
    Pass *self = (Pass *)replay;
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WeftAllocatorRecord));

    for (guint i = 0; i < self->allocators->len; i++) {
        const WeftAllocatorRecord *record = self->allocators->pdata[i];

        weft_history_writer_close(self->history, record->allocated, end_ns + 1);
        weft_history_writer_close(self->history, record->held, end_ns + 1);
        g_array_append_val(records, *record);
    }
    weft_results_writer_set_array(replay->out, WEFT_RECORDS_ALLOCATORS, records);

    /* A later trace of the host starts its own counts. */
    g_hash_table_remove_all(self->by_process);
    self->nobody = NULL;
}

static void
init(WeftReplay *replay)
{
    Pass *self = (Pass *)replay;

    self->history = weft_results_writer_get_history(replay->out);
    self->allocators = g_ptr_array_new_with_free_func(g_free);
    self->by_process = g_hash_table_new(hash_process, equal_processes);
}

static void
clear(WeftReplay *replay)
{
    g_hash_table_unref(((Pass *)replay)->by_process);
    g_ptr_array_unref(((Pass *)replay)->allocators);
}

static const WeftReplayRule rules[] = {
    {handle_pages, WEFT_KERNEL_OTHER, allocation_names, .is_needed = TRUE, .fields = {"order", "page", "pfn"}},
    {handle_pages, WEFT_KERNEL_OTHER, free_names, .fields = {"order", "page", "pfn"}},
};

static const WeftReplayClass class = {rules, G_N_ELEMENTS(rules),   sizeof(Pass), sizeof(Thread), init,
                                      clear, .end_trace = end_trace};

const WeftAnalysis weft_page_allocation_analysis = {
    .id = "page-allocations",
    .version = 1,
    .missing = N_("It needs the kernel's allocations of pages."),
    .events = {.kernel = "kmem_mm_page_alloc,kmem_mm_page_free"},
    WEFT_REPLAY_ANALYSIS(&class),
};
