#include "call-filter.h"

enum {
    TID,
    PID,
    COMM,
    FUNCTION,
    NAME,
    N_FIELDS,
};

static const WeftFilterField fields[N_FIELDS] = {
    [TID] = {"tid", WEFT_FILTER_SIGNED}, [PID] = {"pid", WEFT_FILTER_SIGNED},
    [COMM] = {"comm", WEFT_FILTER_TEXT}, [FUNCTION] = {"function", WEFT_FILTER_TEXT},
    [NAME] = {"name", WEFT_FILTER_TEXT},
};

const WeftFilterSchema *
weft_call_filter_get_schema(gboolean has_frames)
{
    static const WeftFilterField of_thread = {.kind = WEFT_FILTER_STRUCT, .children = fields, .n_children = FUNCTION};
    static const WeftFilterField of_stack = {.kind = WEFT_FILTER_STRUCT, .children = fields, .n_children = N_FIELDS};
    static const WeftFilterSchema schemas[] = {{&of_thread}, {&of_stack}};

    return &schemas[has_frames != FALSE];
}

/* Returns how many @values it has set. */
static guint
describe_thread(WeftCallingThread thread, WeftFilterValue *values)
{
    const char *name = weft_strings_get(thread.part->stacks.strings, thread.record->name);
    guint count = 0;

    if (thread.record->tid != WEFT_UNKNOWN_ID)
        values[count++] = (WeftFilterValue){fields[TID].name, WEFT_FILTER_SIGNED, .integer = thread.record->tid};
    if (thread.record->process != WEFT_UNKNOWN_ID)
        values[count++] = (WeftFilterValue){fields[PID].name, WEFT_FILTER_SIGNED, .integer = thread.record->process};
    if (*name != '\0')
        values[count++] = (WeftFilterValue){fields[COMM].name, WEFT_FILTER_TEXT, .text = name};
    return count;
}

WeftTruth
weft_call_filter_foresee(WeftFilterMatcher *matcher, WeftCallingThread thread)
{
    WeftFilterValue values[FUNCTION];

    return weft_filter_matcher_foresee(matcher, values, describe_thread(thread, values),
                                       (const char *[]){fields[FUNCTION].name, fields[NAME].name, NULL});
}

gboolean
weft_call_filter_accepts(WeftFilterMatcher *matcher, WeftCallingThread thread, const WeftCall *call, guint depth)
{
    g_autofree WeftFilterValue *values = g_new(WeftFilterValue, FUNCTION + (gsize)2 * depth);
    guint count = describe_thread(thread, values);

    for (; depth > 0; depth--, call = call->caller) {
        const char *name = call->function != NULL ? call->function->name : call->name;

        values[count++] = (WeftFilterValue){fields[FUNCTION].name, WEFT_FILTER_TEXT, .text = name};
        values[count++] = (WeftFilterValue){fields[NAME].name, WEFT_FILTER_TEXT, .text = name};
    }
    return weft_filter_matcher_accepts(matcher, values, count);
}
