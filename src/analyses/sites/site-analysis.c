#include "site-analysis.h"

#include "shared-events.h"
#include "site-results.h"
#include "stacks/stack-pass.h"

#include <glib/gi18n.h>

typedef struct {
    WeftStackPass base; /* follows processes and their mappings, and numbers the sites */
    GArray *uses;
    GHashTable *latest_uses; /* by process and address */
} Pass;

static guint
place_hash(gconstpointer data)
{
    const WeftSiteUse *use = data;

    return (guint)(use->address + (guint64)use->process * 8191);
}

static gboolean
place_equal(gconstpointer a, gconstpointer b)
{
    const WeftSiteUse *first = a;
    const WeftSiteUse *second = b;

    return first->process == second->process && first->address == second->address;
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return weft_store_has_class(store, WEFT_ANY_CHANNEL, weft_event_class_has_site) ? 1 : 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *self = g_new(Pass, 1);

    weft_stack_pass_init(&self->base, setup);
    self->uses = g_array_new(FALSE, FALSE, sizeof(WeftSiteUse));
    self->latest_uses = g_hash_table_new_full(place_hash, place_equal, g_free, NULL);
    return &self->base.base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_stack_pass_clear(&self->base);
    g_hash_table_unref(self->latest_uses);
    g_array_unref(self->uses);
    g_free(self);
}

static void
note_use(Pass *self, const WeftStackEvent *event)
{
    WeftOrigin origin = weft_stack_event_get_origin(event);
    WeftSiteUse use = {origin.process, weft_stack_event_get(event, WEFT_STACK_FIELD_IP),
                       event->chunk->first_event + event->index};
    const WeftSiteUse *latest = g_hash_table_lookup(self->latest_uses, &use);

    use.site = weft_stack_functions_find_address(&self->base, weft_stack_threads_find_process(&self->base, &origin),
                                                 use.address, event->time_ns);
    if (latest == NULL || latest->site != use.site) {
        g_array_append_val(self->uses, use);
        g_hash_table_add(self->latest_uses, g_memdup2(&use, sizeof use));
    }
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    g_autofree WeftSiteEvent *events = weft_site_events_new(trace->store, chunk);

    for (guint i = 0; i < chunk->n_events; i++) {
        guint64 group = weft_column_get(&chunk->groups, i);
        WeftStackEvent *event = &events[group].base;

        weft_stack_event_move(event, i, trace->shift_ns);
        if (events[group].has_site)
            note_use(self, event);
        else if (weft_stack_meaning_is_mapping(&event->meaning))
            weft_stack_functions_update_map(&self->base, event);
        event->row++;
    }
    return TRUE;
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    g_array_sort(self->uses, weft_site_use_compare);
    weft_results_writer_set_array(self->base.out, WEFT_SITE_RECORDS_USES, self->uses);
    weft_stack_functions_publish(&self->base);
}

/* It does not ask for the kernel analysis, which every listing of events would then wait for. */
const WeftAnalysis weft_site_analysis = {
    .id = "call-sites",
    .version = 1,
    .scope = WEFT_PER_TRACE,
    .schema = &weft_stack_schema,
    .missing = N_("It needs a program's own events with their addresses."),
    .events = {.user = "*," WEFT_BINARY_EVENTS, .contexts = "ip"},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .feed = feed,
    .finish = finish,
};
