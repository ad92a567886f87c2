#include "event-selection.h"

#include "console.h"
#include "events/event-filter.h"

static void
show_progress(double fraction, gpointer request_data)
{
    const WeftLoadRequest *request = request_data;

    if (request->on_progress != NULL)
        request->on_progress(&(WeftProgress){fraction, -1}, NULL, request->user_data);
}

WeftEventSubset *
weft_query_select_events(const WeftQuery *query, GError **error)
{
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(query->experiment);
    WeftLoadRequest request = {0};
    WeftSelectOptions options = {&query->range, .on_progress = show_progress, .user_data = &request};
    WeftProgressLine line = {0};

    if (!weft_filter_option_check(query->filter, weft_event_schema_get_whole(schema), error))
        return NULL;
    weft_progress_line_attach(&line, &request);

    WeftEventSubset *subset = weft_event_filter_select(query->filter, schema, &options, NULL, error);

    weft_progress_line_erase(&line);
    return subset;
}
