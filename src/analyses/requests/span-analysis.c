#include "span-analysis.h"

#include <glib/gi18n.h>

#define HALF_DIGITS 16

typedef enum {
    TRACE_ID,
    TRACE_ID_HIGH,
    ID,
    PARENT_ID,
    NAME,
    DURATION,
    KIND,
    SERVICE,
    HOST,
    PID,
    TID,
    FAILED,
    FOLLOWS,
    START,
    N_FIELDS,
} Field;

static const struct {
    const char *payload[2];
    const char *context[2];
} spellings[N_FIELDS] = {
    [TRACE_ID] = {{WEFT_SPAN_TRACE_ID, "trace_id_low"}},
    [TRACE_ID_HIGH] = {{"trace_id_high"}},
    [ID] = {{WEFT_SPAN_ID}},
    [PARENT_ID] = {{WEFT_SPAN_PARENT_ID, "parent_id"}},
    [NAME] = {{WEFT_SPAN_NAME, "op_name"}},
    [DURATION] = {{WEFT_SPAN_DURATION}},
    [KIND] = {{WEFT_SPAN_KIND}},
    [SERVICE] = {{WEFT_SPAN_SERVICE}},
    [HOST] = {{WEFT_SPAN_HOST}},
    [PID] = {{WEFT_SPAN_PID}, {"vpid", "pid"}},
    [TID] = {{WEFT_SPAN_TID}, {"vtid", "tid"}},
    [FAILED] = {{WEFT_SPAN_FAILED}},
    [FOLLOWS] = {{WEFT_SPAN_FOLLOWS}},
    [START] = {{WEFT_SPAN_START}},
};

typedef enum {
    ROLE_NONE,
    ROLE_BEGIN,
    ROLE_END,
} Role;

/* The events of one class in a chunk, standing at one of them. */
typedef struct {
    Role role;
    guint row;
    const WeftStrings *strings;
    const WeftField *fields[N_FIELDS];
    WeftColumn columns[N_FIELDS];
} Group;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    WeftStringPool *strings;
    GHashTable *open; /* of WeftSpanRecord */
    gint64 end_ns;
} Pass;

static guint64
hash_text(const char *text)
{
    guint64 hash = G_GUINT64_CONSTANT(14695981039346656037);

    for (; *text != '\0'; text++)
        hash = (hash ^ (guint8)*text) * G_GUINT64_CONSTANT(1099511628211);
    return hash;
}

WeftTraceId
weft_trace_id_parse(const char *text)
{
    WeftTraceId id = {0};

    for (const char *at = g_str_has_prefix(text, "0x") ? text + 2 : text; *at != '\0'; at++) {
        int digit = g_ascii_xdigit_value(*at);

        if (digit < 0 || id.high >> 60 != 0)
            return (WeftTraceId){G_MAXUINT64, hash_text(text)};
        id = (WeftTraceId){id.high << 4 | id.low >> 60, id.low << 4 | (guint)digit};
    }
    return id;
}

guint64
weft_span_id_parse(const char *text)
{
    WeftTraceId id = weft_trace_id_parse(text);

    return id.high == 0 ? id.low : hash_text(text);
}

static const WeftField *
find_field(const WeftEventClass *class, Field field)
{
    for (guint i = 0; i < 4; i++) {
        const char *name = i < 2 ? spellings[field].payload[i] : spellings[field].context[i - 2];
        const WeftField *found =
            name != NULL ? weft_event_class_find_field(class, i < 2 ? WEFT_SCOPE_PAYLOAD : WEFT_SCOPE_CONTEXT, name)
                         : NULL;

        if (found != NULL && found->kind <= WEFT_FIELD_STRING && found->kind != WEFT_FIELD_FLOAT)
            return found;
    }
    return NULL;
}

static Role
find_role(const WeftEventClass *class)
{
    static const char *const begins[] = {"begin", "start", "start_span", "span_start", "span_begin", NULL};
    static const char *const ends[] = {"end", "finish", "end_span", "span_end", "span_finish", NULL};
    const char *colon = strrchr(class->name, ':');
    const char *name = colon != NULL ? colon + 1 : class->name;
    Role role = g_strv_contains(begins, name) ? ROLE_BEGIN : g_strv_contains(ends, name) ? ROLE_END : ROLE_NONE;

    return role != ROLE_NONE && find_field(class, TRACE_ID) != NULL && find_field(class, ID) != NULL ? role : ROLE_NONE;
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        if (find_role(weft_store_get_class(store, i)) == ROLE_BEGIN)
            return 1;
    }
    return 0;
}

static gboolean
has_text(const Group *group, Field field)
{
    return group->fields[field] != NULL && group->fields[field]->kind == WEFT_FIELD_STRING;
}

static const char *
get_text(const Group *group, Field field)
{
    return has_text(group, field)
               ? weft_strings_get(group->strings, weft_column_get(&group->columns[field], group->row))
               : "";
}

static gint64
get_number(const Group *group, Field field, gint64 absent)
{
    return group->fields[field] != NULL && !has_text(group, field)
               ? weft_column_get_signed(&group->columns[field], group->row)
               : absent;
}

static gint32
get_task(const Group *group, Field field)
{
    gint64 number = get_number(group, field, WEFT_SPAN_NO_NUMBER);

    return number > 0 && number <= G_MAXINT32 ? (gint32)number : WEFT_SPAN_NO_NUMBER;
}

static guint64
get_span_id(const Group *group, Field field)
{
    return has_text(group, field) ? weft_span_id_parse(get_text(group, field)) : (guint64)get_number(group, field, 0);
}

static WeftSpanRecord
identify(const Group *group)
{
    WeftTraceId numbers = {(guint64)get_number(group, TRACE_ID_HIGH, 0), (guint64)get_number(group, TRACE_ID, 0)};

    return (WeftSpanRecord){has_text(group, TRACE_ID) ? weft_trace_id_parse(get_text(group, TRACE_ID)) : numbers,
                            get_span_id(group, ID), .tid = get_task(group, TID)};
}

static guint32
intern(Pass *self, const char *text)
{
    return weft_string_pool_add(self->strings, text, strlen(text));
}

/* Numbers are spelled as Jaeger does. */
static guint32
intern_id(Pass *self, const Group *group, Field field, WeftTraceId id)
{
    char text[2 * HALF_DIGITS + 1];

    if (has_text(group, field))
        return intern(self, get_text(group, field));
    g_snprintf(text, sizeof text, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", id.high, id.low);
    return intern(self, id.high != 0 ? text : text + HALF_DIGITS);
}

static void
write_span(Pass *self, const WeftSpanRecord *span)
{
    weft_results_writer_append(self->out, WEFT_SPAN_RECORDS, span, sizeof *span);
}

static void
give_up_span(Pass *self, WeftSpanRecord *span, gint64 end_ns)
{
    span->range.end_ns = end_ns;
    span->flags |= WEFT_SPAN_IS_UNENDED;
    write_span(self, span);
}

static void
begin_span(Pass *self, const Group *group, gint64 time_ns, guint64 event, gint64 cpu)
{
    WeftSpanRecord span = identify(group);
    gint64 duration_ns = get_number(group, DURATION, -1);

    span.parent_id = get_span_id(group, PARENT_ID);
    span.range = (WeftRange){time_ns, weft_time_clamp((__int128)time_ns + MAX(duration_ns, 0))};
    span.own_start_ns = weft_time_clamp(get_number(group, START, time_ns));
    span.event = event;
    span.trace_id_text = intern_id(self, group, TRACE_ID, span.trace_id);
    span.id_text = intern_id(self, group, ID, (WeftTraceId){0, span.id});
    span.name = intern(self, get_text(group, NAME));
    span.service = intern(self, get_text(group, SERVICE));
    span.host = intern(self, get_text(group, HOST));
    span.pid = get_task(group, PID);
    span.cpu = (gint16)(cpu <= G_MAXINT16 ? cpu : WEFT_SPAN_NO_NUMBER);
    span.kind = (guint8)weft_span_kind_parse(get_text(group, KIND));
    span.flags = (get_number(group, FAILED, 0) != 0 ? WEFT_SPAN_HAS_FAILED : 0) |
                 (get_number(group, FOLLOWS, 0) != 0 ? WEFT_SPAN_IS_FOLLOWER : 0) |
                 (duration_ns < 0 || group->fields[START] == NULL ? WEFT_SPAN_IS_MARKED : 0);
    if (duration_ns >= 0) {
        write_span(self, &span);
        return;
    }

    WeftSpanRecord *earlier = g_hash_table_lookup(self->open, &span);

    if (earlier != NULL)
        give_up_span(self, earlier, time_ns);
    g_hash_table_add(self->open, g_memdup2(&span, sizeof span));
}

static void
end_span(Pass *self, const Group *group, gint64 time_ns)
{
    WeftSpanRecord end = identify(group);
    WeftSpanRecord *span = g_hash_table_lookup(self->open, &end);

    if (span == NULL)
        return;
    span->range.end_ns = time_ns;
    span->flags |= end.tid != span->tid && end.tid != WEFT_SPAN_NO_NUMBER ? WEFT_SPAN_CHANGES_THREAD : 0;
    write_span(self, span);
    g_hash_table_remove(self->open, &end);
}

static Group
bind_group(const WeftStore *store, const WeftChunk *chunk, const WeftGroup *events)
{
    const WeftEventClass *class = weft_store_get_class(store, events->class_index);
    Group group = {find_role(class), .strings = &chunk->strings};

    for (Field field = 0; field < N_FIELDS && group.role != ROLE_NONE; field++) {
        group.fields[field] = find_field(class, field);
        if (group.fields[field] != NULL)
            group.columns[field] = weft_chunk_get_column(chunk, events, group.fields[field]->column);
    }
    return group;
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    g_autofree Group *groups = g_new(Group, chunk->n_groups);

    for (guint i = 0; i < chunk->n_groups; i++)
        groups[i] = bind_group(trace->store, chunk, &chunk->group_list[i]);
    for (guint i = 0; i < chunk->n_events; i++) {
        Group *group = &groups[weft_column_get(&chunk->groups, i)];

        self->end_ns = weft_column_get_signed(&chunk->times, i) + trace->shift_ns;
        if (group->role == ROLE_BEGIN)
            begin_span(self, group, self->end_ns, chunk->first_event + i, weft_column_get_signed(&chunk->cpus, i));
        else if (group->role == ROLE_END && g_hash_table_size(self->open) > 0)
            end_span(self, group, self->end_ns);
        group->row++;
    }
    return TRUE;
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;
    GHashTableIter iter;

    g_hash_table_iter_init(&iter, self->open);
    for (gpointer span; g_hash_table_iter_next(&iter, &span, NULL);)
        give_up_span(self, span, self->end_ns);
}

static guint
hash_span(gconstpointer key)
{
    const WeftSpanRecord *span = key;

    return (guint)((span->trace_id.low * 31 + span->id) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);
}

static gboolean
have_same_ids(gconstpointer one, gconstpointer other)
{
    const WeftSpanRecord *a = one;
    const WeftSpanRecord *b = other;

    return a->id == b->id && weft_trace_id_equal(a->trace_id, b->trace_id);
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass self = {{setup->analysis},
                 setup->out,
                 weft_results_writer_get_strings(setup->out),
                 g_hash_table_new_full(hash_span, have_same_ids, g_free, NULL)};

    return g_memdup2(&self, sizeof self);
}

static void
pass_free(WeftPass *pass)
{
    g_hash_table_unref(((Pass *)pass)->open);
    g_free(pass);
}

const WeftAnalysis weft_span_analysis = {
    .id = "spans",
    .version = 1,
    .scope = WEFT_PER_TRACE,
    .schema = &(const WeftSchema){0},
    .missing = N_("It needs spans: a file of Jaeger, Zipkin or OTLP JSON, or user-space events such as span:begin and "
                  "span:end with the fields trace_id and span_id."),
    .events = {.user = "*"},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .feed = feed,
    .finish = finish,
};
