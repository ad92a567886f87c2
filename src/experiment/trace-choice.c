#include "trace-choice.h"

#include "alignment.h"
#include "experiment-private.h"
#include "order.h"

#include <glib/gi18n.h>

void
weft_trace_choice_init(WeftTraceChoice *self, const WeftAnalysis *analysis, GPtrArray *inputs, GPtrArray *neighbours)
{
    *self = (WeftTraceChoice){
        .analysis = analysis,
        .inputs = g_ptr_array_ref(inputs),
        .neighbours = g_ptr_array_ref(neighbours),
        .readers = g_ptr_array_new(),
        .chosen = g_array_new(FALSE, FALSE, sizeof(WeftChosenTrace)),
        .overlaps = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_add(self->readers, (gpointer)analysis);
}

void
weft_trace_choice_clear(WeftTraceChoice *self)
{
    g_ptr_array_unref(self->overlaps);
    g_array_unref(self->chosen);
    g_ptr_array_unref(self->readers);
    g_ptr_array_unref(self->neighbours);
    g_ptr_array_unref(self->inputs);
}

static void
add_if_of_use(const WeftTraceChoice *self, const WeftInput *input, GArray *traces)
{
    gboolean has_events = input->store != NULL && weft_store_get_n_chunks(input->store) > 0;
    WeftChosenTrace trace = {input};

    for (guint i = 0; has_events && trace.rating == 0 && i < self->readers->len; i++) {
        const WeftAnalysis *reader = self->readers->pdata[i];

        trace.rating = reader->rate(reader, input->store);
    }
    if (trace.rating > 0)
        g_array_append_val(traces, trace);
}

static int
compare_best_first(gconstpointer a, gconstpointer b)
{
    guint64 a_rating = ((const WeftChosenTrace *)a)->rating;
    guint64 b_rating = ((const WeftChosenTrace *)b)->rating;

    return WEFT_COMPARE(b_rating, a_rating);
}

static int
compare_earliest_first(gconstpointer a, gconstpointer b)
{
    gint64 a_ns = weft_store_get_range(((const WeftChosenTrace *)a)->input->store).start_ns;
    gint64 b_ns = weft_store_get_range(((const WeftChosenTrace *)b)->input->store).start_ns;

    return WEFT_COMPARE(a_ns, b_ns);
}

static const WeftInput *
find_overlapping(const WeftTraceChoice *self, const WeftInput *input)
{
    for (guint i = 0; i < self->chosen->len; i++) {
        const WeftInput *other = weft_trace_choice_get(self, i)->input;

        if (weft_range_overlaps(weft_store_get_range(other->store), weft_store_get_range(input->store)))
            return other;
    }
    return NULL;
}

static void
choose_disjoint(WeftTraceChoice *self, GArray *candidates)
{
    g_array_sort(candidates, compare_best_first);
    for (guint i = 0; i < candidates->len; i++) {
        WeftChosenTrace candidate = g_array_index(candidates, WeftChosenTrace, i);
        const WeftInput *better = find_overlapping(self, candidate.input);

        if (better == NULL)
            g_array_append_val(self->chosen, candidate);
        else
            g_ptr_array_add(self->overlaps,
                            g_strdup_printf(_("%s overlaps %s on the same host; the %s analysis reads only the latter, "
                                              "which tells it at least as much"),
                                            candidate.input->path, better->path, self->analysis->id));
    }
    g_array_sort(self->chosen, compare_earliest_first);
}

static void
choose_among_all(WeftTraceChoice *self)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(WeftChosenTrace));

    for (guint i = 0; i < self->inputs->len; i++)
        add_if_of_use(self, self->inputs->pdata[i], candidates);
    g_array_set_size(self->chosen, 0);
    if (self->analysis->scope == WEFT_PER_HOST)
        choose_disjoint(self, candidates);
    else
        g_array_append_vals(self->chosen, candidates->data, candidates->len);
}

/* The input that is likely to be chosen, before all are in; or NULL. */
static const WeftInput *
find_likely(const WeftTraceChoice *self)
{
    const WeftInput *likely = NULL;

    if (self->analysis->scope != WEFT_PER_HOST)
        return self->analysis->scope == WEFT_PER_TRACE ? self->inputs->pdata[0] : NULL;
    for (guint i = 0; i < self->inputs->len; i++) {
        const WeftInput *input = self->inputs->pdata[i];

        if (input->is_kernel && likely != NULL)
            return NULL;
        likely = input->is_kernel ? input : likely;
    }
    return likely;
}

static void
choose_early(WeftTraceChoice *self)
{
    const WeftInput *likely = find_likely(self);

    if (likely == NULL || likely->store == NULL || weft_store_get_n_classes(likely->store) == self->n_rated_classes)
        return;
    self->n_rated_classes = weft_store_get_n_classes(likely->store);
    add_if_of_use(self, likely, self->chosen);
}

void
weft_trace_choice_update(WeftTraceChoice *self)
{
    gboolean is_settled = TRUE;

    for (guint i = 0; i < self->inputs->len; i++)
        is_settled &= ((const WeftInput *)self->inputs->pdata[i])->is_settled;
    if (is_settled && !self->is_final)
        choose_among_all(self);
    else if (!is_settled && self->chosen->len == 0)
        choose_early(self);
    self->is_final = is_settled;
    for (guint i = 0; i < self->chosen->len; i++) {
        WeftChosenTrace *trace = &g_array_index(self->chosen, WeftChosenTrace, i);

        if (trace->input->store != NULL)
            trace->shift_ns = weft_input_find_shift(trace->input, self->neighbours);
    }
}
