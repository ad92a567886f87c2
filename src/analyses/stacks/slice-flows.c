#include "slice-flows.h"

#include "links-writer.h"

/* Many flows never end. Those that have not moved while so many others did, twice over, are forgotten. */
#define GENERATION_SIZE (1u << 17)

typedef struct {
    gint64 time_ns;
    WeftAttribute folder;
    char key[];
} Step;

struct WeftSliceFlows {
    WeftStackPass *pass;
    GHashTable *young; /* of Step, by its key */
    GHashTable *old;
    GString *key;
};

static GHashTable *
steps_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
}

WeftSliceFlows *
weft_slice_flows_new(WeftStackPass *pass)
{
    return g_memdup2(&(WeftSliceFlows){pass, steps_new(), steps_new(), g_string_new(NULL)}, sizeof(WeftSliceFlows));
}

void
weft_slice_flows_free(WeftSliceFlows *self)
{
    g_hash_table_unref(self->young);
    g_hash_table_unref(self->old);
    g_string_free(self->key, TRUE);
    g_free(self);
}

/* Of the flow whose key it holds. */
static void
take_step(WeftSliceFlows *self, WeftSliceEventKind kind, gint64 time_ns, WeftAttribute folder)
{
    g_autofree Step *step = NULL;
    WeftStackReport *report = &self->pass->report;

    if (!g_hash_table_steal_extended(self->young, self->key->str, NULL, (gpointer *)&step))
        g_hash_table_steal_extended(self->old, self->key->str, NULL, (gpointer *)&step);
    if (step != NULL && kind != WEFT_SLICE_EVENT_FLOW_BEGIN) {
        WeftLink link = weft_flow_link_make(step->folder, folder, (WeftRange){step->time_ns, time_ns});

        weft_links_writer_add(weft_results_writer_get_links(self->pass->out), link);
        report->longest_flow_ns = MAX(report->longest_flow_ns, weft_flow_link_get_delay(&link));
    }
    if (kind == WEFT_SLICE_EVENT_FLOW_END)
        return;
    if (g_hash_table_size(self->young) == GENERATION_SIZE) {
        g_hash_table_unref(self->old);
        self->old = self->young;
        self->young = steps_new();
    }
    if (step == NULL) {
        step = g_malloc(sizeof *step + self->key->len + 1);
        memcpy(step->key, self->key->str, self->key->len + 1);
    }
    step->time_ns = time_ns;
    step->folder = folder;
    g_hash_table_insert(self->young, step->key, step);
    step = NULL;
}

static void
take_steps(WeftSliceFlows *self, const char *ids, WeftSliceEventKind kind, gint64 time_ns, WeftAttribute folder)
{
    for (gsize length; *ids != '\0'; ids += length + (ids[length] == ',')) {
        length = strcspn(ids, ",");
        g_string_append_len(g_string_truncate(self->key, 0), ids, (gssize)length);
        take_step(self, kind, time_ns, folder);
    }
}

void
weft_slice_flows_follow(WeftSliceFlows *self, const WeftSliceEvent *event, const WeftStackThread *thread)
{
    WeftAttribute folder = thread->record.folder;

    if (event->kind >= WEFT_SLICE_EVENT_FLOW_BEGIN) {
        g_string_append_c(g_string_assign(self->key, weft_slice_event_get_text(event, WEFT_SLICE_FIELD_CATEGORY)), ',');
        g_string_append(self->key, weft_slice_event_get_text(event, WEFT_SLICE_FIELD_ID));
        take_step(self, event->kind, event->time_ns, folder);
        return;
    }
    take_steps(self, weft_slice_event_get_text(event, WEFT_SLICE_FIELD_ENDED_FLOWS), WEFT_SLICE_EVENT_FLOW_END,
               event->time_ns, folder);
    take_steps(self, weft_slice_event_get_text(event, WEFT_SLICE_FIELD_FLOWS), WEFT_SLICE_EVENT_FLOW_STEP,
               event->time_ns, folder);
}
