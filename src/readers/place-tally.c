#include "place-tally.h"

#include "reader.h"

typedef struct {
    const char *text;
    gsize first_offset;
    guint64 n_more;
} Cause;

void
weft_place_tally_add(WeftPlaceTally *self, const char *cause)
{
    if (self->causes == NULL)
        self->causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    for (guint i = 0; i < self->causes->len; i++) {
        if (g_array_index(self->causes, Cause, i).text == cause) {
            g_array_index(self->causes, Cause, i).n_more++;
            return;
        }
    }
    g_array_append_vals(self->causes, &(Cause){cause, self->offset}, 1);
}

void
weft_place_tally_report(const WeftPlaceTally *self, const char *path, WeftEventSink *sink)
{
    for (guint i = 0; self->causes != NULL && i < self->causes->len; i++) {
        const Cause *cause = &g_array_index(self->causes, Cause, i);

        if (cause->n_more == 0)
            weft_event_sink_warn(sink, _("%s: byte %s: %s"), path, WEFT_DIGITS(cause->first_offset), cause->text);
        else
            weft_event_sink_warn(sink, _("%s: byte %s, and %s more: %s"), path, WEFT_DIGITS(cause->first_offset),
                                 WEFT_DIGITS(cause->n_more), cause->text);
    }
}

void
weft_place_tally_clear(WeftPlaceTally *self)
{
    g_clear_pointer(&self->causes, g_array_unref);
}
