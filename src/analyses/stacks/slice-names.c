#include "slice-names.h"

struct WeftSliceNames {
    WeftStringPool *strings;
    GHashTable *threads;
    GHashTable *processes;
};

WeftSliceNames *
weft_slice_names_new(WeftStringPool *strings)
{
    return g_memdup2(&(WeftSliceNames){strings, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                     sizeof(WeftSliceNames));
}

void
weft_slice_names_free(WeftSliceNames *self)
{
    g_hash_table_unref(self->threads);
    g_hash_table_unref(self->processes);
    g_free(self);
}

static gpointer
intern(const WeftSliceNames *self, const WeftSliceEvent *event, WeftSliceField field)
{
    const char *text = weft_slice_event_get_text(event, field);

    return GUINT_TO_POINTER(weft_string_pool_add(self->strings, text, strlen(text)));
}

void
weft_slice_names_take_note(WeftSliceNames *self, const WeftSliceEvent *event)
{
    gint32 pid = weft_slice_event_get_id(event, WEFT_SLICE_FIELD_PID);

    if (event->kind == WEFT_SLICE_EVENT_THREAD_NAME)
        g_hash_table_insert(self->threads, weft_id_pair(pid, weft_slice_event_get_id(event, WEFT_SLICE_FIELD_TID)),
                            intern(self, event, WEFT_SLICE_FIELD_NAME));
    if (event->kind == WEFT_SLICE_EVENT_PROCESS_NAME)
        g_hash_table_insert(self->processes, GINT_TO_POINTER(pid), intern(self, event, WEFT_SLICE_FIELD_NAME));
    else if (weft_slice_event_has(event, WEFT_SLICE_FIELD_PROCESS) && weft_slice_names_get_process(self, pid) == 0)
        g_hash_table_insert(self->processes, GINT_TO_POINTER(pid), intern(self, event, WEFT_SLICE_FIELD_PROCESS));
}

guint32
weft_slice_names_get_thread(const WeftSliceNames *self, gint32 pid, gint32 tid)
{
    gpointer name = g_hash_table_lookup(self->threads, weft_id_pair(pid, tid));

    return GPOINTER_TO_UINT(name != NULL ? name : g_hash_table_lookup(self->threads, weft_id_pair(-1, tid)));
}

guint32
weft_slice_names_get_process(const WeftSliceNames *self, gint32 pid)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->processes, GINT_TO_POINTER(pid)));
}
