#include "json-problems.h"

#include "reader.h"

#define MAX_TOLD 5

void
weft_json_problems_tell(WeftJsonProblems *self, gsize offset, const char *cause)
{
    guint64 column = 0;

    if (offset == self->told_offset)
        return;
    self->told_offset = offset;
    if (self->count++ >= MAX_TOLD)
        return;

    guint64 line = weft_json_stream_find_line(self->stream, offset, &column);

    weft_event_sink_warn(self->sink, _("%s: line %s, column %s: %s"), self->path, WEFT_DIGITS(line),
                         WEFT_DIGITS(column), cause);
}

gboolean
weft_json_problems_finish(WeftJsonProblems *self, GError **error)
{
    if (weft_event_sink_get_n_events(self->sink) == 0 && !weft_json_stream_check(self->stream, error)) {
        g_prefix_error(error, "%s: ", self->path);
        return FALSE;
    }
    if (self->count > MAX_TOLD)
        weft_event_sink_warn(self->sink, _("%s: more places were not understood (%s)"), self->path,
                             WEFT_DIGITS(self->count - MAX_TOLD));
    return TRUE;
}
