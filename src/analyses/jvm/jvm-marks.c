#include "jvm-marks.h"

#include "order.h"

#define TIER_OF_C2 4

/* Far more than G1 prints about one pause. */
#define MIN_RECENT_MARKS 2048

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

/* The events of one class in a chunk. They have no marks if @spelling is NULL. */
typedef struct {
    const Spelling *spelling;
    WeftColumn duration, id, heap_before, heap_after, heap_capacity, reaching, tier, is_concurrent, pid;
    WeftColumn name, detail, cause;
    guint row;
} Group;

typedef struct {
    const WeftChunk *chunk;
    const WeftGroup *group;
    const WeftEventClass *class;
} Source;

static WeftColumn
bind_field(Source source, WeftScope scope, const char *name, gboolean is_text)
{
    const WeftField *field = weft_event_class_find_field(source.class, scope, name);

    return field != NULL && (field->kind == WEFT_FIELD_STRING) == is_text
               ? weft_chunk_get_column(source.chunk, source.group, field->column)
               : weft_column_constant(is_text ? 0 : (guint64)WEFT_JVM_UNTOLD);
}

static WeftColumn
bind_number(Source source, const char *name)
{
    return bind_field(source, WEFT_SCOPE_PAYLOAD, name, FALSE);
}

static Group
bind_group(Source source)
{
    const Spelling *spelling = find_spelling(source.class);

    if (spelling == NULL)
        return (Group){NULL};
    return (Group){
        spelling,
        .duration = bind_number(source, "duration_ns"),
        .id = bind_number(source, spelling->topic == WEFT_TOPIC_COMPILATION ? "compile_id" : "gc_id"),
        .heap_before = bind_number(source, "heap_before_bytes"),
        .heap_after = bind_number(source, "heap_after_bytes"),
        .heap_capacity = bind_number(source, "heap_capacity_bytes"),
        .reaching = bind_number(source, "reaching_ns"),
        .tier = bind_number(source, "tier"),
        .is_concurrent = bind_number(source, "is_concurrent"),
        .pid = bind_field(source, WEFT_SCOPE_CONTEXT, "vpid", FALSE),
        .name = bind_field(source, WEFT_SCOPE_PAYLOAD, spelling->name, TRUE),
        .detail = bind_field(source, WEFT_SCOPE_PAYLOAD, spelling->detail, TRUE),
        .cause = bind_field(source, WEFT_SCOPE_PAYLOAD, "cause", TRUE),
    };
}

static guint32
read_text(const WeftChunk *chunk, const WeftColumn *column, guint row, WeftStringPool *strings)
{
    const char *text = weft_strings_get(&chunk->strings, weft_column_get(column, row));

    return *text != '\0' ? weft_string_pool_add(strings, text, strlen(text)) : 0;
}

static WeftJvmMark
read_mark(const WeftChunk *chunk, const Group *group, WeftStringPool *strings)
{
    guint row = group->row;
    gint64 duration_ns = weft_column_get_signed(&group->duration, row);
    gint64 tier = weft_column_get_signed(&group->tier, row);

    return (WeftJvmMark){
        .duration_ns = CLAMP(duration_ns, 0, WEFT_MAX_TIME_NS),
        .id = weft_column_get_signed(&group->id, row),
        .heap_before_bytes = weft_column_get_signed(&group->heap_before, row),
        .heap_after_bytes = weft_column_get_signed(&group->heap_after, row),
        .heap_capacity_bytes = weft_column_get_signed(&group->heap_capacity, row),
        .reaching_ns = weft_column_get_signed(&group->reaching, row),
        .name = read_text(chunk, &group->name, row, strings),
        .detail = read_text(chunk, &group->detail, row, strings),
        .cause = read_text(chunk, &group->cause, row, strings),
        .tier = (gint16)MIN(tier, G_MAXINT16),
        .topic = (guint8)group->spelling->topic,
        .state = (guint8)group->spelling->state,
    };
}

static void
refine(WeftJvmMark *mark, const Group *group, const WeftStringPool *strings)
{
    const char *name = weft_string_pool_get(strings, mark->name);

    if (mark->topic == WEFT_TOPIC_PAUSE && g_str_equal(name, "Young")) {
        mark->state = WEFT_MARK_YOUNG;
    } else if (mark->topic == WEFT_TOPIC_PAUSE && g_str_equal(name, "Full")) {
        mark->state = WEFT_MARK_FULL;
    } else if (mark->topic == WEFT_TOPIC_PHASE && weft_column_get_signed(&group->is_concurrent, group->row) > 0) {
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
    for (guint i = self->since_pause; i < self->recent->len; i++) {
        const WeftJvmMark *mark = &g_array_index(self->recent, WeftJvmMark, i);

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

    for (guint i = self->since_pause; i < self->recent->len; i++) {
        WeftJvmMark mark = g_array_index(self->recent, WeftJvmMark, i);

        if (is_phase_of(&mark, pause)) {
            if (!g_strv_contains(main_phases, weft_string_pool_get(strings, mark.name)))
                continue;
            mark.end_ns = time_ns = MIN(time_ns + mark.duration_ns, pause->end_ns);
        }
        g_array_index(self->recent, WeftJvmMark, n_kept++) = mark;
    }
    g_array_set_size(self->recent, n_kept);
}

static int
compare_ends(gconstpointer one, gconstpointer other, G_GNUC_UNUSED gpointer data)
{
    return WEFT_COMPARE(((const WeftJvmMark *)one)->end_ns, ((const WeftJvmMark *)other)->end_ns);
}

/* Mends the order after phases were moved back, as far as @time_ns. */
static void
sort_since(WeftJvmLog *self, gint64 time_ns)
{
    WeftJvmMark *marks = (WeftJvmMark *)self->recent->data;
    guint first = self->since_pause;

    while (first > 0 && marks[first - 1].end_ns > time_ns)
        first--;
    g_qsort_with_data(marks + first, (int)(self->recent->len - first), sizeof *marks, compare_ends, NULL);
}

static void
write_oldest(WeftJvmLog *self, guint count)
{
    for (guint i = 0; i < count; i++) {
        const WeftJvmMark *mark = &g_array_index(self->recent, WeftJvmMark, i);

        self->spans[mark->topic] =
            weft_range_unite(self->spans[mark->topic], (WeftRange){mark->end_ns, mark->end_ns + 1});
        weft_results_writer_append(self->out, self->number, mark, sizeof *mark);
    }
    g_array_remove_range(self->recent, 0, count);
    self->since_pause -= MIN(self->since_pause, count);
}

static void
add_mark(WeftJvmLog *self, const WeftJvmMark *mark, const WeftStringPool *strings)
{
    gint64 start_ns = weft_jvm_mark_get_range(mark).start_ns;

    if (mark->topic == WEFT_TOPIC_PAUSE && has_g1_phases(self, mark, strings)) {
        place_g1_phases(self, mark, strings);
        sort_since(self, start_ns);
    }
    g_array_append_vals(self->recent, mark, 1);
    self->range.start_ns = MIN(self->range.start_ns, start_ns);
    if (mark->topic == WEFT_TOPIC_PAUSE)
        self->since_pause = self->recent->len;
    if (self->recent->len == 2 * MIN_RECENT_MARKS)
        write_oldest(self, MIN_RECENT_MARKS);
}

WeftJvmLog *
weft_jvm_log_new(const WeftFedTrace *trace, WeftResultsWriter *out)
{
    const WeftTraceInfo *info = weft_store_get_info(trace->store);
    WeftJvmLog *self = g_new(WeftJvmLog, 1);

    *self = (WeftJvmLog){
        .range = weft_range_shift(weft_store_get_range(trace->store), trace->shift_ns),
        .pid = WEFT_JVM_UNTOLD,
        .number = trace->number,
        .host_name =
            weft_string_pool_add(weft_results_writer_get_strings(out), info->host_name, strlen(info->host_name)),
        .is_monotonic = g_str_equal(info->clock_id, WEFT_CLOCK_MONOTONIC),
        .out = out,
        .recent = g_array_new(FALSE, FALSE, sizeof(WeftJvmMark)),
    };
    return self;
}

void
weft_jvm_log_free(WeftJvmLog *self)
{
    g_array_unref(self->recent);
    g_free(self);
}

void
weft_jvm_log_add_chunk(WeftJvmLog *self, const WeftFedTrace *trace, guint index)
{
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    WeftStringPool *strings = weft_results_writer_get_strings(self->out);
    g_autofree Group *groups = g_new0(Group, chunk->n_groups);

    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftGroup *group = &chunk->group_list[i];

        groups[i] = bind_group((Source){chunk, group, weft_store_get_class(trace->store, group->class_index)});
    }
    for (guint i = 0; i < chunk->n_events; i++) {
        Group *group = &groups[weft_column_get(&chunk->groups, i)];

        if (group->spelling == NULL)
            continue;

        WeftJvmMark mark = read_mark(chunk, group, strings);

        mark.end_ns = weft_column_get_signed(&chunk->times, i) + trace->shift_ns;
        refine(&mark, group, strings);
        if (self->pid == WEFT_JVM_UNTOLD)
            self->pid = weft_column_get_signed(&group->pid, group->row);
        add_mark(self, &mark, strings);
        group->row++;
    }
}

void
weft_jvm_log_end(WeftJvmLog *self)
{
    write_oldest(self, self->recent->len);
}
