/* The calls and acts in the log of an eBPF tool. */
#include "acts.h"
#include "calls.h"
#include "kernel-names.h"
#include "name-list.h"
#include "segments-writer.h"
#include "syscall-numbers.h"

#include <glib/gi18n.h>

#define FALCO_CALL "evt.type"

typedef struct {
    gboolean is_known;
    gboolean is_call;
    gboolean is_last;
    WeftVerb verb;
} Kind;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    GArray *kinds; /* by interned name */
    GString *act;
    guint64 n_unnamed;
    guint n_losses;   /* that have been passed */
    GHashTable *tids; /* that have called since the last of them */
} Pass;

/* "openat" for "tracepoint:syscalls:sys_enter_openat" and "kprobe:__x64_sys_openat". NULL for a return. */
static const char *
strip_probe(const char *name)
{
    static const char *const prefixes[] = {"sys_enter_", "__x64_sys_", "__arm64_sys_", "sys_"};
    const char *colon = strrchr(name, ':');

    if (g_str_has_prefix(name, "kret") || g_str_has_prefix(name, "uret") || g_str_has_prefix(name, "fexit:"))
        return NULL;
    name = colon != NULL ? colon + 1 : name;
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(name, prefixes[i]))
            return weft_syscall_fold_name(name + strlen(prefixes[i]));
    }
    return weft_syscall_fold_name(name);
}

static gboolean
has_calls(const WeftEventClass *class)
{
    const char *name = strip_probe(class->name);

    return class->scopes[WEFT_SCOPE_CONTEXT].n_children > 0 &&
           (weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, FALCO_CALL) != NULL ||
            (name != NULL && !g_str_equal(name, "sched_process_exec") &&
             (weft_syscall_exists(name) || weft_verb_of_call(name) != WEFT_ACT_NONE)) ||
            weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, "eventId") != NULL);
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    if (!g_strv_contains(WEFT_NAMES("jsonl", "bpftrace", "csv", "key-value", "text-log"),
                         weft_store_get_info(store)->format))
        return 0;
    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        if (has_calls(weft_store_get_class(store, i)))
            return 1;
    }
    return 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis},
                   setup->out,
                   g_array_new(FALSE, TRUE, sizeof(Kind)),
                   g_string_new(NULL),
                   .tids = g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < WEFT_N_CALL_FIELDS; i++)
        weft_segments_writer_add_field(weft_results_writer_get_segments(self->out), weft_call_layout.fields[i].name);
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    g_array_unref(self->kinds);
    g_string_free(self->act, TRUE);
    g_hash_table_unref(self->tids);
    g_free(self);
}

static guint32
intern(Pass *self, const char *text)
{
    return weft_string_pool_add(weft_results_writer_get_strings(self->out), text, strlen(text));
}

static void
add(Pass *self, gint64 time_ns, gint32 tid, const guint32 texts[3])
{
    WeftSegmentsWriter *segments = weft_results_writer_get_segments(self->out);

    weft_segments_writer_add(segments, (WeftRange){time_ns, time_ns}, texts[0]);
    weft_segments_writer_set(segments, WEFT_CALL_FIELD_TID, weft_datum_int(tid));
    weft_segments_writer_set(segments, WEFT_CALL_FIELD_PROGRAM, weft_datum_string(texts[1]));
    weft_segments_writer_set(segments, WEFT_CALL_FIELD_ACT, weft_datum_string(texts[2]));
}

static gboolean
find_context(const WeftEvent *event, const char *name, WeftFieldKind kind, WeftValue *value)
{
    const WeftField *field = weft_event_class_find_field(event->class, WEFT_SCOPE_CONTEXT, name);

    *value = (WeftValue){field, event->chunk, event->group, event->row};
    return field != NULL && field->kind == kind;
}

static Kind
get_kind(Pass *self, const char *name, guint32 interned)
{
    if (interned >= self->kinds->len)
        g_array_set_size(self->kinds, interned + 1);

    Kind *kind = &g_array_index(self->kinds, Kind, interned);

    if (!kind->is_known)
        *kind =
            (Kind){TRUE, weft_syscall_exists(name) && !weft_call_is_last(name) && !g_str_equal(name, "restart_syscall"),
                   weft_call_is_last(name), weft_verb_of_call(name)};
    return *kind;
}

/* Falco names an event for its rule, and may tell of a call as it begins and again as it ends. */
static const char *
find_call(const WeftEvent *event)
{
    if (weft_event_class_find_field(event->class, WEFT_SCOPE_PAYLOAD, FALCO_CALL) == NULL)
        return strip_probe(event->class->name);
    return g_strcmp0(weft_event_find_text(event, WEFT_NAMES("evt.dir")), ">") != 0
               ? weft_event_find_text(event, WEFT_NAMES(FALCO_CALL))
               : NULL;
}

static void
read_event(Pass *self, const WeftEvent *event, gint64 time_ns)
{
    const char *name = find_call(event);
    guint32 call = name != NULL ? intern(self, name) : 0, act = 0;
    Kind kind = name != NULL ? get_kind(self, name, call) : (Kind){.verb = WEFT_ACT_NONE};
    WeftValue value;

    if (!kind.is_call && !kind.is_last && kind.verb == WEFT_ACT_NONE)
        return;

    gint32 tid =
        find_context(event, "tid", WEFT_FIELD_SIGNED, &value) || find_context(event, "pid", WEFT_FIELD_SIGNED, &value)
            ? (gint32)weft_value_get_integer(&value)
            : 0;

    /* Its tid may come again. */
    if (kind.is_last) {
        if (g_hash_table_remove(self->tids, GINT_TO_POINTER(tid)))
            add(self, time_ns, tid, (guint32[3]){0});
        return;
    }

    /* After an exec the thread already has its new name. */
    const char *program =
        kind.verb == WEFT_ACT_RUN ? weft_event_find_text(event, WEFT_NAMES("prev_comm", "proc.pname")) : NULL;

    if (program == NULL)
        program = find_context(event, "procname", WEFT_FIELD_STRING, &value) ? weft_value_get_string(&value) : "";
    if (kind.verb == WEFT_ACT_USE)
        weft_act_spell(kind.verb, name, 0, self->act);
    if (kind.verb == WEFT_ACT_USE || (kind.verb != WEFT_ACT_NONE && weft_act_spell_event(kind.verb, event, self->act)))
        act = intern(self, self->act->str);
    else
        self->n_unnamed += kind.verb != WEFT_ACT_NONE;
    add(self, time_ns, tid, (guint32[]){kind.is_call ? call : 0, intern(self, program), act});
    if (kind.verb == WEFT_ACT_RUN)
        add(self, time_ns, tid, (guint32[3]){0});
    g_hash_table_add(self->tids, GINT_TO_POINTER(tid));
}

/* A tool does not say whose events it lost. */
static void
end_all_runs(Pass *self, gint64 time_ns)
{
    GHashTableIter iter;
    gpointer tid;

    for (g_hash_table_iter_init(&iter, self->tids); g_hash_table_iter_next(&iter, &tid, NULL);)
        add(self, time_ns, GPOINTER_TO_INT(tid), (guint32[3]){0});
    g_hash_table_remove_all(self->tids);
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint number, G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, number);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(trace->store, chunk->first_event);
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(trace->store, &n_losses);
    WeftEvent event;

    for (guint i = 0; i < chunk->n_events && weft_cursor_next(cursor, &event); i++) {
        for (; self->n_losses < n_losses && losses[self->n_losses].range.start_ns < event.time_ns; self->n_losses++)
            end_all_runs(self, event.time_ns + trace->shift_ns);
        read_event(self, &event, event.time_ns + trace->shift_ns);
    }
    return TRUE;
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_results_writer_set_records(self->out, WEFT_RECORDS_UNNAMED_ACTS, (const guint8 *)&self->n_unnamed,
                                    sizeof self->n_unnamed);
}

static const WeftSchema schema = {0};

const WeftAnalysis weft_logged_call_analysis = {
    .id = "logged-behaviour",
    .version = 2,
    .scope = WEFT_PER_TRACE,
    .schema = &schema,
    .segments = &weft_call_layout,
    .missing = N_("It needs a log whose events are named for system calls, with their threads."),
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .feed = feed,
    .finish = finish,
};
