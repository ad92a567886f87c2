#include "narrowing.h"

#include "filter-text.h"
#include "kernel/kernel-results.h"

#define DATA_KEY "weft-narrowing"

struct _WeftNarrowing {
    GObject parent;
    const char *table; /* interned */
    WeftFilter *filter;
};

G_DEFINE_FINAL_TYPE(WeftNarrowing, weft_narrowing, G_TYPE_OBJECT)

static guint changed_signal;

static void
weft_narrowing_finalize(GObject *object)
{
    g_clear_pointer(&WEFT_NARROWING(object)->filter, weft_filter_unref);
    G_OBJECT_CLASS(weft_narrowing_parent_class)->finalize(object);
}

static void
weft_narrowing_class_init(WeftNarrowingClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_narrowing_finalize;
    changed_signal =
        g_signal_new("changed", WEFT_TYPE_NARROWING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_narrowing_init(G_GNUC_UNUSED WeftNarrowing *self)
{
}

WeftNarrowing *
weft_narrowing_get(WeftViewpoint *viewpoint)
{
    if (g_object_get_data(G_OBJECT(viewpoint), DATA_KEY) == NULL)
        g_object_set_data_full(G_OBJECT(viewpoint), DATA_KEY, g_object_new(WEFT_TYPE_NARROWING, NULL), g_object_unref);
    return g_object_get_data(G_OBJECT(viewpoint), DATA_KEY);
}

void
weft_narrowing_set(WeftNarrowing *self, const char *table, WeftFilter *filter)
{
    if (filter == self->filter)
        return;
    g_clear_pointer(&self->filter, weft_filter_unref);
    self->filter = filter != NULL ? weft_filter_ref(filter) : NULL;
    self->table = g_intern_string(table);
    g_signal_emit(self, changed_signal, 0);
}

void
weft_narrowing_clear(WeftNarrowing *self)
{
    weft_narrowing_set(self, NULL, NULL);
}

void
weft_narrow_to_focused_process(WeftViewpoint *viewpoint, const char *table)
{
    WeftNarrowing *self = weft_narrowing_get(viewpoint);
    const WeftExperiment *experiment = weft_viewpoint_get_scene(viewpoint)->experiment;
    WeftThreadId focus = weft_viewpoint_get_model(viewpoint)->focus;
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(hosts, focus);

    if (kernel == NULL) {
        if (weft_narrowing_get_filter(self, table) != NULL)
            weft_narrowing_clear(self);
        return;
    }

    const WeftThreadRecord *thread = &kernel->threads[weft_thread_id_get_number(focus)];
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "pid == %d", thread->pid != WEFT_UNKNOWN_ID ? thread->pid : thread->tid);
    if (hosts->len > 1)
        weft_filter_append_quoted(g_string_append(text, " && host == "),
                                  weft_experiment_get_host(experiment, kernel->host)->name);

    g_autoptr(WeftFilter) filter = weft_filter_new(text->str, weft_experiment_get_range(experiment), NULL, NULL);

    weft_narrowing_set(self, table, filter);
}

WeftFilter *
weft_narrowing_get_filter(WeftNarrowing *self, const char *table)
{
    return g_strcmp0(table, self->table) == 0 ? self->filter : NULL;
}
