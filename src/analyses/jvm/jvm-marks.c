#include "jvm-marks.h"

#define TIER_OF_C2 4

/* Where a class of events keeps the texts of a mark. */
typedef struct {
    const char *class_name;
    WeftJvmTopic topic;
    WeftMarkState state;
    const char *name, *detail;
} Spelling;

static const Spelling spellings[] = {
    {"jvm:pause", WEFT_TOPIC_PAUSE, WEFT_MARK_OTHER_PAUSE, "kind", "detail"},
    {"jvm:phase", WEFT_TOPIC_PHASE, WEFT_MARK_PHASE, "name", "generation"},
    {"jvm:collection", WEFT_TOPIC_CYCLE, WEFT_MARK_CONCURRENT, "kind", "generation"},
    {"jvm:stall", WEFT_TOPIC_STALL, WEFT_MARK_STALL, "kind", "thread"},
    {"jvm:safepoint", WEFT_TOPIC_SAFEPOINT, WEFT_MARK_SAFEPOINT, "operation", "detail"},
    {"jvm:compilation", WEFT_TOPIC_COMPILATION, WEFT_MARK_COMPILED, "method", "status"},
};

static const Spelling *
find_spelling(const WeftEventClass *class)
{
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (g_str_equal(class->name, spellings[i].class_name))
            return &spellings[i];
    }
    return NULL;
}

gboolean
weft_jvm_class_has_marks(const WeftEventClass *class)
{
    return find_spelling(class) != NULL;
}

static gint64
read_number(const WeftEvent *event, WeftScope scope, const char *name)
{
    WeftValue value = {weft_event_class_find_field(event->class, scope, name), event->chunk, event->group, event->row};

    return value.field != NULL ? (gint64)weft_value_get_integer(&value) : WEFT_JVM_UNTOLD;
}

static guint32
read_text(const WeftEvent *event, const char *name, WeftStringPool *strings)
{
    WeftValue value = {weft_event_class_find_field(event->class, WEFT_SCOPE_PAYLOAD, name), event->chunk, event->group,
                       event->row};
    const char *text = value.field != NULL ? weft_value_get_string(&value) : "";

    return weft_string_pool_add(strings, text, strlen(text));
}

static WeftJvmMark
read_mark(const WeftEvent *event, const Spelling *spelling, WeftStringPool *strings)
{
    gint64 duration_ns = read_number(event, WEFT_SCOPE_PAYLOAD, "duration_ns");
    gint64 tier = read_number(event, WEFT_SCOPE_PAYLOAD, "tier");

    return (WeftJvmMark){
        .duration_ns = CLAMP(duration_ns, 0, WEFT_MAX_TIME_NS),
        .id =
            read_number(event, WEFT_SCOPE_PAYLOAD, spelling->topic == WEFT_TOPIC_COMPILATION ? "compile_id" : "gc_id"),
        .heap_before_bytes = read_number(event, WEFT_SCOPE_PAYLOAD, "heap_before_bytes"),
        .heap_after_bytes = read_number(event, WEFT_SCOPE_PAYLOAD, "heap_after_bytes"),
        .heap_capacity_bytes = read_number(event, WEFT_SCOPE_PAYLOAD, "heap_capacity_bytes"),
        .reaching_ns = read_number(event, WEFT_SCOPE_PAYLOAD, "reaching_ns"),
        .name = read_text(event, spelling->name, strings),
        .detail = read_text(event, spelling->detail, strings),
        .cause = read_text(event, "cause", strings),
        .tier = (gint16)MIN(tier, G_MAXINT16),
        .topic = (guint8)spelling->topic,
        .state = (guint8)spelling->state,
    };
}

static void
refine(WeftJvmMark *mark, const WeftEvent *event, const WeftStringPool *strings)
{
    const char *name = weft_string_pool_get(strings, mark->name);

    if (mark->topic == WEFT_TOPIC_PAUSE && g_str_equal(name, "Young")) {
        mark->state = WEFT_MARK_YOUNG;
    } else if (mark->topic == WEFT_TOPIC_PAUSE && g_str_equal(name, "Full")) {
        mark->state = WEFT_MARK_FULL;
    } else if (mark->topic == WEFT_TOPIC_PHASE && read_number(event, WEFT_SCOPE_PAYLOAD, "is_concurrent") > 0) {
        mark->topic = WEFT_TOPIC_CONCURRENT;
        mark->state = WEFT_MARK_CONCURRENT;
    } else if (mark->topic == WEFT_TOPIC_COMPILATION &&
               g_str_has_prefix(weft_string_pool_get(strings, mark->detail), "made ")) {
        mark->state = WEFT_MARK_DISCARDED;
    } else if (mark->tier == TIER_OF_C2) {
        mark->state = WEFT_MARK_OPTIMIZED;
    }
}

static gboolean
is_phase_of(const WeftJvmMark *mark, const WeftJvmMark *pause)
{
    return mark->topic == WEFT_TOPIC_PHASE && mark->id == pause->id;
}

static gboolean
has_g1_phases(const WeftJvmLog *self, const WeftJvmMark *pause, const WeftStringPool *strings)
{
    for (guint i = self->since_pause; i < self->marks->len; i++) {
        const WeftJvmMark *mark = &g_array_index(self->marks, WeftJvmMark, i);

        if (is_phase_of(mark, pause) &&
            g_str_equal(weft_string_pool_get(strings, mark->name), "Evacuate Collection Set"))
            return TRUE;
    }
    return FALSE;
}

/* G1 prints the phases of an evacuation after it. The main ones are laid end to end; their parts have no place. */
static void
place_g1_phases(WeftJvmLog *self, const WeftJvmMark *pause, const WeftStringPool *strings)
{
    static const char *const main_phases[] = {"Pre Evacuate Collection Set",
                                              "Merge Heap Roots",
                                              "Evacuate Collection Set",
                                              "Merge Optional Heap Roots",
                                              "Evacuate Optional Collection Set",
                                              "Post Evacuate Collection Set",
                                              "Other",
                                              NULL};
    gint64 time_ns = weft_jvm_mark_get_range(pause).start_ns;
    guint n_kept = self->since_pause;

    for (guint i = self->since_pause; i < self->marks->len; i++) {
        WeftJvmMark mark = g_array_index(self->marks, WeftJvmMark, i);

        if (is_phase_of(&mark, pause)) {
            if (!g_strv_contains(main_phases, weft_string_pool_get(strings, mark.name)))
                continue;
            mark.end_ns = time_ns = MIN(time_ns + mark.duration_ns, pause->end_ns);
        }
        g_array_index(self->marks, WeftJvmMark, n_kept++) = mark;
    }
    g_array_set_size(self->marks, n_kept);
}

void
weft_jvm_log_add_event(WeftJvmLog *self, const WeftEvent *event, gint64 shift_ns, WeftStringPool *strings)
{
    const Spelling *spelling = find_spelling(event->class);

    self->range.end_ns = event->time_ns + shift_ns + 1;
    if (spelling == NULL)
        return;

    WeftJvmMark mark = read_mark(event, spelling, strings);

    mark.end_ns = event->time_ns + shift_ns;
    refine(&mark, event, strings);
    if (self->pid == WEFT_JVM_UNTOLD)
        self->pid = read_number(event, WEFT_SCOPE_CONTEXT, "vpid");
    if (mark.topic == WEFT_TOPIC_PAUSE && has_g1_phases(self, &mark, strings))
        place_g1_phases(self, &mark, strings);
    g_array_append_val(self->marks, mark);
    self->range.start_ns = MIN(self->range.start_ns, weft_jvm_mark_get_range(&mark).start_ns);
    if (mark.topic == WEFT_TOPIC_PAUSE)
        self->since_pause = self->marks->len;
}
