#include "perfetto-import.h"

#include "reader.h"

gint64
weft_perfetto_import_convert(WeftPerfettoImport *self, guint64 clock_id, guint64 ticks)
{
    gint64 time_ns = 0;

    if (!weft_perfetto_clocks_convert(self->clocks, self->sequence->clocks, clock_id, ticks, &time_ns))
        weft_place_tally_add(&self->tally,
                             _("a time is on a clock that no snapshot relates to the trace's, and is taken as it is"));
    return time_ns;
}

const char *
weft_perfetto_import_get_text(WeftPerfettoImport *self, WeftInternedKind kind, guint64 id)
{
    const char *text = weft_perfetto_sequence_get_text(self->sequence, kind, id);

    if (text == NULL)
        weft_place_tally_add(&self->tally, _("a name is referred to that the trace does not have"));
    return text != NULL ? text : "";
}

void
weft_perfetto_import_note_damage(WeftPerfettoImport *self)
{
    weft_place_tally_add(&self->tally, _("a part of a packet is damaged, and is left out"));
}
