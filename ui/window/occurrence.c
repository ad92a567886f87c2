#include "occurrence.h"

#define OCCURRENCE_KEY "weft-occurrence"

typedef struct {
    WeftRange span;
    WeftDescription *description;
} Occurrence;

static void
occurrence_free(gpointer data)
{
    weft_description_free(((Occurrence *)data)->description);
    g_free(data);
}

void
weft_viewpoint_take_occurrence(WeftViewpoint *self, WeftRange span, WeftDescription *description)
{
    g_object_set_data_full(G_OBJECT(self), OCCURRENCE_KEY,
                           g_memdup2(&(Occurrence){span, description}, sizeof(Occurrence)), occurrence_free);
}

static gboolean
has_fact(const WeftDescription *description, const char *title)
{
    for (guint i = 0; i < description->facts->len; i++) {
        if (g_str_equal(g_array_index(description->facts, WeftFact, i).title, title))
            return TRUE;
    }
    return FALSE;
}

void
weft_viewpoint_tell_occurrence(WeftViewpoint *self, WeftDescription *description)
{
    const Occurrence *occurrence = g_object_get_data(G_OBJECT(self), OCCURRENCE_KEY);
    const WeftViewModel *model = weft_viewpoint_get_model(self);

    if (occurrence == NULL || !weft_view_model_is_at_span(model) || !weft_range_equal(occurrence->span, model->span))
        return;
    g_free(description->title);
    description->title = g_strdup(occurrence->description->title);
    for (guint i = occurrence->description->facts->len; i-- > 0;) {
        const WeftFact *own = &g_array_index(occurrence->description->facts, WeftFact, i);

        if (has_fact(description, own->title))
            continue;

        WeftFact fact = {g_intern_string(own->title), g_strdup(own->text)};

        g_array_prepend_val(description->facts, fact);
    }
}
