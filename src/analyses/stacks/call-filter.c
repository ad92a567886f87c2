#include "call-filter.h"

enum {
    TID,
    PID,
    COMM,
    CONTAINER,
    FUNCTION,
    NAME,
    N_FIELDS,
};

static const WeftFilterField fields[N_FIELDS] = {
    [TID] = {"tid", WEFT_FILTER_SIGNED},
    [PID] = {"pid", WEFT_FILTER_SIGNED},
    [COMM] = {"comm", WEFT_FILTER_TEXT},
    [CONTAINER] = {WEFT_CONTAINER_KEY, WEFT_FILTER_TEXT, .is_unsearched = TRUE},
    [FUNCTION] = {"function", WEFT_FILTER_TEXT},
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

/* A program in a container records its inner pid. Filters have the host's, as they do in timelines. */
static WeftStackOwner
get_owner(WeftCallingThread thread)
{
    const WeftKernelResults *kernel = thread.part->kernel;
    WeftThreadNumber number = thread.record->kernel_thread;
    WeftStackOwner owner = {thread.record->tid, (gint32)thread.record->process,
                            weft_strings_get(thread.part->stacks.strings, thread.record->name)};

    if (kernel != NULL && weft_containers_get_member(&kernel->containers, number).container != WEFT_NO_CONTAINER) {
        owner.pid = kernel->threads[number].pid;
        owner.container = weft_containers_name_home(&kernel->containers, number);
    }
    return owner;
}

/* Returns how many @values it has set. */
static guint
describe_owner(WeftStackOwner owner, WeftFilterValue *values)
{
    guint count = 0;

    if (owner.tid >= 0)
        values[count++] = (WeftFilterValue){fields[TID].name, WEFT_FILTER_SIGNED, .integer = owner.tid};
    if (owner.pid >= 0)
        values[count++] = (WeftFilterValue){fields[PID].name, WEFT_FILTER_SIGNED, .integer = owner.pid};
    if (*owner.name != '\0')
        values[count++] = (WeftFilterValue){fields[COMM].name, WEFT_FILTER_TEXT, .text = owner.name};
    if (owner.container != NULL && *owner.container != '\0')
        values[count++] = (WeftFilterValue){fields[CONTAINER].name, WEFT_FILTER_TEXT, .text = owner.container};
    return count;
}

WeftTruth
weft_call_filter_foresee(WeftFilterMatcher *matcher, WeftCallingThread thread)
{
    WeftFilterValue values[FUNCTION];

    return weft_filter_matcher_foresee(matcher, values, describe_owner(get_owner(thread), values),
                                       (const char *[]){fields[FUNCTION].name, fields[NAME].name, NULL});
}

gboolean
weft_call_filter_accepts_frames(WeftFilterMatcher *matcher, WeftStackOwner owner, const char *const *frames,
                                guint depth)
{
    g_autofree WeftFilterValue *values = g_new(WeftFilterValue, FUNCTION + (gsize)2 * depth);
    guint count = describe_owner(owner, values);

    for (guint i = 0; i < depth; i++) {
        values[count++] = (WeftFilterValue){fields[FUNCTION].name, WEFT_FILTER_TEXT, .text = frames[i]};
        values[count++] = (WeftFilterValue){fields[NAME].name, WEFT_FILTER_TEXT, .text = frames[i]};
    }
    return weft_filter_matcher_accepts(matcher, values, count);
}

gboolean
weft_call_filter_accepts(WeftFilterMatcher *matcher, WeftCallingThread thread, const WeftCall *call, guint depth)
{
    g_autofree const char **frames = g_new(const char *, depth);

    for (guint i = 0; i < depth; i++, call = call->caller)
        frames[i] = call->function != NULL ? call->function->name : call->name;
    return weft_call_filter_accepts_frames(matcher, get_owner(thread), frames, depth);
}
