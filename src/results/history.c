#include "history-private.h"

#include "results.h"
#include "tally.h"

const WeftAttributeType weft_datum_type = {WEFT_VALUE_DATUM, WEFT_SUMMARY_HOLDER, .n_states = WEFT_MAX_STATES};

static const WeftRun *
get_slice_runs(const GArray *slices, guint index, guint64 *n_runs)
{
    const guint8 *data = g_array_index(slices, WeftBlock, index).data;

    memcpy(n_runs, data, sizeof *n_runs);
    return (const WeftRun *)(data + sizeof *n_runs);
}

void
weft_history_index_slices(WeftHistory *self, const GArray *slices)
{
    /* A counting sort. Each count sits two places up, so that filling leaves every start in its own place. */
    guint32 *places = g_new0(guint32, (gsize)self->n_attributes + 2);
    guint64 n_runs = 0;

    for (guint slice = 0; slice < slices->len; slice++) {
        for (const WeftRun *run = get_slice_runs(slices, slice, &n_runs); n_runs > 0; n_runs--, run++)
            places[run->attribute + 2]++;
    }
    for (guint32 attribute = 0; attribute < self->n_attributes; attribute++)
        places[attribute + 2] += places[attribute + 1];
    self->runs = g_new(const WeftRun *, places[self->n_attributes + 1]);
    self->ends_ns = g_new(gint64, self->n_attributes);
    self->run_starts_ns = g_new(gint64, places[self->n_attributes + 1]);
    for (guint slice = 0; slice < slices->len; slice++) {
        for (const WeftRun *run = get_slice_runs(slices, slice, &n_runs); n_runs > 0; n_runs--, run++) {
            guint32 place = places[run->attribute + 1]++;

            self->runs[place] = run;
            self->run_starts_ns[place] = run->range.start_ns;
            self->ends_ns[run->attribute] = run->range.end_ns;
        }
    }
    self->first_runs = places;
}

void
weft_history_clear(WeftHistory *self)
{
    weft_datum_decoder_clear(&self->data);
    g_free(self->first_runs);
    g_free(self->runs);
    g_free(self->run_starts_ns);
    g_free(self->ends_ns);
}

guint32
weft_history_find_run(const WeftHistory *self, guint32 low, guint32 high, gint64 time_ns)
{
    while (high - low > 1) {
        guint32 middle = low + (high - low) / 2;

        if (self->run_starts_ns[middle] <= time_ns)
            low = middle;
        else
            high = middle;
    }
    return low;
}

guint32
weft_history_get_n_attributes(const WeftHistory *self)
{
    return self->n_attributes;
}

WeftAttribute
weft_history_get_parent(const WeftHistory *self, WeftAttribute attribute)
{
    return self->entries[attribute].parent;
}

const char *
weft_history_get_name(const WeftHistory *self, WeftAttribute attribute)
{
    return weft_strings_get(weft_results_get_strings(self->results), self->entries[attribute].name);
}

void
weft_history_append_path(const WeftHistory *self, WeftAttribute attribute, GString *out)
{
    gssize start = (gssize)out->len;

    for (WeftAttribute at = attribute; at != WEFT_ATTRIBUTE_ROOT; at = weft_history_get_parent(self, at)) {
        if (at != attribute)
            g_string_insert_c(out, start, '/');
        g_string_insert(out, start, weft_history_get_name(self, at));
    }
}

WeftAttribute
weft_history_find_path(const WeftHistory *self, const char *path)
{
    g_autoptr(GString) candidate = g_string_new(NULL);

    for (WeftAttribute attribute = 1; attribute < self->n_attributes; attribute++) {
        if (!g_str_has_suffix(path, weft_history_get_name(self, attribute)))
            continue;
        weft_history_append_path(self, attribute, g_string_truncate(candidate, 0));
        if (g_str_equal(candidate->str, path))
            return attribute;
    }
    return WEFT_ATTRIBUTE_ROOT;
}

const WeftAttributeType *
weft_history_get_type(const WeftHistory *self, WeftAttribute attribute)
{
    return weft_schema_get_type(self->schema, self->entries[attribute].type);
}

WeftDatum
weft_history_get_datum(const WeftHistory *self, WeftAttribute attribute, guint64 value)
{
    return weft_datum_decoder_decode(&self->data, attribute, value);
}

void
weft_history_append_value(const WeftHistory *self, WeftAttribute attribute, guint64 value, GString *out)
{
    const WeftAttributeType *type = weft_history_get_type(self, attribute);

    switch (type->value_kind) {
    case WEFT_VALUE_INTEGER:
        g_string_append_printf(out, "%" G_GINT64_FORMAT, (gint64)value);
        break;
    case WEFT_VALUE_STRING:
        g_string_append(out, weft_strings_get(weft_results_get_strings(self->results), value));
        break;
    case WEFT_VALUE_DATUM:
        weft_datum_append(weft_history_get_datum(self, attribute, value), weft_results_get_strings(self->results), out);
        break;
    case WEFT_VALUE_STATE:
        g_string_append(out, type->states[weft_state_of(value)].id);
        if (weft_detail_of(value) != 0 && type->append_detail != NULL) {
            g_string_append_c(out, ':');
            type->append_detail(value, self->results, out);
        }
        break;
    }
}

WeftRange
weft_history_get_extent(const WeftHistory *self, WeftAttribute attribute)
{
    guint32 first = self->first_runs[attribute];
    guint32 end = self->first_runs[attribute + 1];

    return first == end ? (WeftRange){0} : (WeftRange){self->run_starts_ns[first], self->ends_ns[attribute]};
}

gboolean
weft_history_get_at(const WeftHistory *self, WeftAttribute attribute, gint64 time_ns, WeftInterval *interval)
{
    WeftIntervalIter iter;

    if (time_ns == G_MAXINT64)
        return FALSE;
    weft_interval_iter_init(&iter, self, attribute, (WeftRange){time_ns, time_ns + 1});
    return weft_interval_iter_next(&iter, interval);
}

void
weft_history_sum(const WeftHistory *self, WeftAttribute attribute, WeftRange range, gint64 totals_ns[WEFT_MAX_STATES])
{
    WeftTally tally;

    range = weft_range_intersect(range, weft_history_get_extent(self, attribute));
    if (weft_range_is_empty(range)) {
        memset(totals_ns, 0, WEFT_MAX_STATES * sizeof *totals_ns);
        return;
    }
    weft_tally_init(&tally, self, attribute);
    weft_tally_advance(&tally, range.start_ns);
    weft_tally_measure(&tally, range.end_ns, totals_ns);
}

void
weft_interval_iter_init(WeftIntervalIter *self, const WeftHistory *history, WeftAttribute attribute, WeftRange range)
{
    range = weft_range_intersect(range, weft_history_get_extent(history, attribute));
    *self = (WeftIntervalIter){.history = history, .end_ns = range.end_ns};
    if (weft_range_is_empty(range))
        return;
    self->end_run = history->first_runs[attribute + 1];
    self->run = weft_history_find_run(history, history->first_runs[attribute], self->end_run, range.start_ns);

    WeftRunView view = weft_run_get_view(history->runs[self->run]);

    self->index = weft_run_view_find(&view, range.start_ns);
}

gboolean
weft_interval_iter_next(WeftIntervalIter *self, WeftInterval *interval)
{
    if (self->run == self->end_run)
        return FALSE;

    WeftRunView view = weft_run_get_view(self->history->runs[self->run]);

    *interval = weft_run_view_get(&view, self->index);
    if (interval->range.end_ns >= self->end_ns) {
        self->run = self->end_run;
    } else if (++self->index == view.n_intervals) {
        self->run++;
        self->index = 0;
    }
    return TRUE;
}
