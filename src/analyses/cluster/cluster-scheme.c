#include "cluster-scheme.h"

#include "errors.h"
#include "tasks/task-model.h"

#include <glib/gi18n.h>

#define MAX_QUORUM 64

enum {
    ID = WEFT_N_STEP_KINDS,
    OPERATION,
    PEER,
    NODE,
    SIZE,
    QUORUM,
    SILENCE,
    N_SETTINGS
};

static const WeftOutputParameter parameters[N_SETTINGS] = {
    {{"client-sent", N_("A client sends a request")}, .placeholder = "client_sent"},
    {{"client-done", N_("The client has its answer")}, .placeholder = "client_done"},
    {{"client-failed", N_("The client gives up")}, .placeholder = "client_failed"},
    {{"received", N_("A daemon receives a request")}, .placeholder = "received"},
    {{"dequeued", N_("A worker takes it up")}, .placeholder = "dequeued"},
    {{"replica-sent", N_("It is sent on to a replica")}, .placeholder = "replica_sent"},
    {{"commit-started", N_("Storing it begins")}, .placeholder = "commit_started"},
    {{"committed", N_("It is stored")}, .placeholder = "committed"},
    {{"acked", N_("A replica’s answer arrives")}, .placeholder = "acked"},
    {{"replied", N_("The daemon answers")}, .placeholder = "replied"},
    {{"peer-down", N_("A daemon finds a peer gone")}, .placeholder = "peer_down"},
    {{"id-field", N_("The field with the request’s id")}, .placeholder = "request_id, req_id, op_id"},
    {{"operation-field", N_("The field with its operation")}, .placeholder = "op, operation"},
    {{"peer-field", N_("The field with the other node")}, .placeholder = "peer"},
    {{"node-field", N_("The field with the node, if not the host")}, .placeholder = ""},
    {{"size", N_("The bytes of a request, or their field")}, .placeholder = "size, bytes"},
    {{"quorum", N_("How many copies an answer waits for")}, .placeholder = ""},
    {{"silence", N_("How long a node may take to stir")}, .placeholder = "1s"},
};

const WeftOutputParameter *const weft_cluster_parameters[] = {
    parameters,
    parameters + 1,
    parameters + 2,
    parameters + 3,
    parameters + 4,
    parameters + 5,
    parameters + 6,
    parameters + 7,
    parameters + 8,
    parameters + 9,
    parameters + 10,
    parameters + 11,
    parameters + 12,
    parameters + 13,
    parameters + 14,
    parameters + 15,
    parameters + 16,
    parameters + 17,
    NULL,
};

G_STATIC_ASSERT(G_N_ELEMENTS(weft_cluster_parameters) == N_SETTINGS + 1);

typedef struct {
    WeftClusterScheme *out;
    char *texts[N_SETTINGS];
    gboolean is_given[N_SETTINGS];
    gboolean is_met[N_SETTINGS]; /* some class has the event or the field */
} Reading;

/* One that holds a number or a text. */
static const WeftField *
find_field(const WeftEventClass *class, const char *name)
{
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        const WeftField *field = weft_event_class_find_field(class, scope, name);

        if (field != NULL && field->kind <= WEFT_FIELD_STRING && field->kind != WEFT_FIELD_FLOAT)
            return field;
    }
    return NULL;
}

/* The first of the choices in @text, each of up to @max_parts names joined by "+", that @class has whole. */
static gboolean
find_fields(const WeftEventClass *class, const char *text, guint max_parts, const WeftField **fields)
{
    g_auto(GStrv) choices = g_strsplit(text, ",", -1);

    for (GStrv choice = choices; *choice != NULL; choice++) {
        g_auto(GStrv) names = g_strsplit(*choice, "+", (int)max_parts);
        guint count = 0;

        while (names[count] != NULL && (fields[count] = find_field(class, g_strstrip(names[count]))) != NULL)
            count++;
        if (count > 0 && names[count] == NULL)
            return TRUE;
        for (guint i = 0; i < count; i++)
            fields[i] = NULL;
    }
    return FALSE;
}

/* The provider may be left out. */
static gboolean
is_called(const WeftEventClass *class, const char *pattern)
{
    const char *colon = strrchr(class->name, ':');

    return g_pattern_match_simple(pattern, class->name) ||
           (colon != NULL && g_pattern_match_simple(pattern, colon + 1));
}

/* @choice is "PATTERN" or "PATTERN[FIELD=VALUE]". */
static void
add_rule(GArray *rules, const WeftEventClass *class, WeftClusterStepKind kind, char *choice)
{
    char *opening = strchr(g_strstrip(choice), '[');
    char *equals = opening != NULL && g_str_has_suffix(choice, "]") ? strchr(opening, '=') : NULL;
    WeftStepRule rule = {kind};

    if (equals != NULL)
        *opening = *equals = choice[strlen(choice) - 1] = '\0';
    if (!is_called(class, g_strchomp(choice)))
        return;
    if (equals != NULL) {
        rule.field = find_field(class, g_strstrip(opening + 1));
        if (rule.field == NULL)
            return;
        rule.value = g_strdup(g_strstrip(g_strdelimit(equals + 1, "\"", ' ')));
    }
    g_array_append_val(rules, rule);
}

static void
clear_rule(gpointer rule)
{
    g_free(((WeftStepRule *)rule)->value);
}

static void
free_class(gpointer class)
{
    g_array_unref(((WeftStepClass *)class)->rules);
    g_free(class);
}

static void
find_other_fields(Reading *self, const WeftEventClass *class, WeftStepClass *out)
{
    for (WeftStepField field = 0; field <= WEFT_STEP_SIZE; field++)
        self->is_met[OPERATION + field] |= find_fields(class, self->texts[OPERATION + field], 1, &out->fields[field]);
    find_fields(class, "vtid, tid, common_pid", 1, &out->fields[WEFT_STEP_TID]);
    for (WeftStepField field = WEFT_STEP_SIZE; field <= WEFT_STEP_TID; field++) {
        if (out->fields[field] != NULL && out->fields[field]->kind == WEFT_FIELD_STRING)
            out->fields[field] = NULL;
    }
}

/* Tables hold signed numbers. */
static gboolean
is_plain(const WeftStore *store, guint class_index, const WeftField *field)
{
    for (guint i = 0; field->kind == WEFT_FIELD_UNSIGNED && i < weft_store_get_n_chunks(store); i++) {
        const WeftChunk *chunk = weft_store_get_chunk(store, i);

        for (const WeftGroup *group = chunk->group_list; group < chunk->group_list + chunk->n_groups; group++) {
            if (group->class_index == class_index &&
                weft_chunk_get_column(chunk, group, field->column).max > G_MAXINT64)
                return FALSE;
        }
    }
    return field->kind != WEFT_FIELD_STRING;
}

static void
add_class(Reading *self, const WeftStore *store, guint index)
{
    const WeftEventClass *class = weft_store_get_class(store, index);
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(WeftStepRule));
    WeftStepClass out = {rules};
    gboolean has_id = find_fields(class, self->texts[ID], WEFT_MAX_ID_PARTS, out.id);

    g_array_set_clear_func(rules, clear_rule);
    for (WeftClusterStepKind kind = has_id ? 0 : WEFT_STEP_PEER_DOWN; kind < WEFT_N_STEP_KINDS; kind++) {
        g_auto(GStrv) choices = g_strsplit(self->texts[kind], ",", -1);
        guint n_before = rules->len;

        for (GStrv choice = choices; *choice != NULL; choice++)
            add_rule(rules, class, kind, *choice);
        self->is_met[kind] |= rules->len > n_before;
        self->out->kinds |= (guint)(rules->len > n_before) << kind;
    }
    self->is_met[ID] |= has_id;
    if (rules->len == 0)
        return;
    if (has_id && (out.id[1] != NULL || !is_plain(store, index, out.id[0])))
        self->out->has_plain_ids = FALSE;
    find_other_fields(self, class, &out);
    g_array_ref(rules);
    g_hash_table_insert(self->out->classes, (gpointer) class, g_memdup2(&out, sizeof out));
}

static gboolean
read_numbers(Reading *self, GError **error)
{
    guint64 quorum = 0;

    if (self->is_given[QUORUM] && !g_ascii_string_to_unsigned(self->texts[QUORUM], 10, 1, MAX_QUORUM, &quorum, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("quorum cannot be “%s”; give a number from 1 to %d"),
                    self->texts[QUORUM], MAX_QUORUM);
        return FALSE;
    }
    self->out->quorum = (guint)quorum;
    self->is_met[SIZE] = g_ascii_string_to_signed(self->texts[SIZE], 10, 1, G_MAXINT64, &self->out->size, NULL);
    return weft_task_read_length(parameters[SILENCE].base.key, self->texts[SILENCE], &self->out->silence_ns, error);
}

static gboolean
check_needs(const Reading *self, GError **error)
{
    WeftClusterStepKind lacking = self->is_met[WEFT_STEP_RECEIVED] ? WEFT_STEP_REPLIED : WEFT_STEP_RECEIVED;

    if (self->is_met[lacking])
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE,
                _("It needs the events with which the daemons receive and answer a request, and there is no “%s” with "
                  "a field “%s”. Name yours in the settings received, replied and id-field, and record them on every "
                  "node with: weft record --profile storage-cluster"),
                self->texts[lacking], self->texts[ID]);
    return FALSE;
}

static gboolean
read_classes(Reading *self, const WeftExperiment *experiment, GError **error)
{
    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftStore *store = weft_experiment_get_trace(experiment, trace)->store;

        for (guint i = 0; i < weft_store_get_n_classes(store); i++)
            add_class(self, store, i);
    }
    for (guint i = 0; i < QUORUM; i++) {
        if (self->is_given[i] && !self->is_met[i])
            g_ptr_array_add(self->out->warnings,
                            g_strdup_printf(i < ID
                                                ? _("The setting %s names “%s”, but no event with a request’s id is "
                                                    "called that")
                                                : _("The setting %s names “%s”, but no request’s event has that field"),
                                            parameters[i].base.key, self->texts[i]));
    }
    return check_needs(self, error);
}

WeftClusterScheme *
weft_cluster_scheme_new(const WeftOutput *output, const WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftClusterScheme) self = g_new0(WeftClusterScheme, 1);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    GString *question = g_string_new("cluster");
    Reading reading = {self};

    for (guint i = 0; i < N_SETTINGS; i++) {
        g_autofree char *given = g_strstrip(g_strdup(weft_output_get_setting(output, &parameters[i])));

        reading.is_given[i] = *given != '\0';
        reading.texts[i] = g_strdup(reading.is_given[i] ? given : parameters[i].placeholder);
        g_ptr_array_add(texts, reading.texts[i]);
        g_string_append_printf(question, " %zu:%s", strlen(given), given);
    }
    self->question = g_string_free(question, FALSE);
    self->classes = g_hash_table_new_full(NULL, NULL, NULL, free_class);
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->has_plain_ids = TRUE;
    return read_numbers(&reading, error) && read_classes(&reading, experiment, error) ? g_steal_pointer(&self) : NULL;
}

void
weft_cluster_scheme_free(WeftClusterScheme *self)
{
    g_free(self->question);
    g_hash_table_unref(self->classes);
    g_ptr_array_unref(self->warnings);
    g_free(self);
}
