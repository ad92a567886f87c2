#include "hand-trace.h"

#include "arena.h"
#include "event-text.h"
#include "event-writer.h"
#include "scratch.h"

#include <unistd.h>

typedef struct {
    WeftScope scope;
    const char *name;
    const char *text;
    WeftFieldKind kind;
} Pair;

struct WeftHandTrace {
    int fd;
    WeftBlockWriter *blocks;
    WeftStoreWriter *store_writer;
    WeftEventWriter *events;
    WeftArena *arena;
    GHashTable *classes; /* by a signature of name, channel and fields */
    guint channel;
    WeftBlockFile *file;
    WeftStore *store;
};

static WeftFieldKind
kind_of(const char *text)
{
    char *end;

    if (text[0] == '[')
        return WEFT_FIELD_ARRAY;
    if (!g_ascii_isdigit(text[text[0] == '-']))
        return WEFT_FIELD_STRING;
    g_ascii_strtoull(text, &end, 0);
    if (g_str_equal(end, "u") || (*end == '\0' && g_str_has_prefix(text, "0x")))
        return WEFT_FIELD_UNSIGNED;
    if (*end == '\0')
        return WEFT_FIELD_SIGNED;
    g_ascii_strtod(text, &end);
    return *end == '\0' ? WEFT_FIELD_FLOAT : WEFT_FIELD_STRING;
}

/* Cuts @text up in place. */
static GArray *
split_pairs(char *text)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));

    while (text != NULL && *(text += strspn(text, " ")) != '\0') {
        Pair pair = {.name = strsep(&text, "=")};

        if (text == NULL)
            g_error("%s has no value", pair.name);

        gboolean is_quoted = *text == '\'';

        text += is_quoted;
        pair.text = strsep(&text, is_quoted ? "'" : " ");
        pair.kind = is_quoted ? WEFT_FIELD_STRING : kind_of(pair.text);
        for (WeftScope scope = WEFT_SCOPE_CONTEXT; scope < WEFT_N_SCOPES; scope++) {
            if (g_str_has_prefix(pair.name, weft_scope_get_prefix(scope)))
                pair.scope = scope;
        }
        pair.name += strlen(weft_scope_get_prefix(pair.scope));
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

WeftHandTrace *
weft_hand_trace_new(const char *environment)
{
    WeftHandTrace *self = g_new0(WeftHandTrace, 1);
    WeftTraceInfo info = {.format = "hand", .clock_frequency_hz = 1000000000, .has_clock = TRUE};
    g_autofree char *text = g_strdup(environment);
    g_autoptr(GArray) pairs = split_pairs(text);
    g_autofree const char **entries = g_new0(const char *, 2 * pairs->len + 1);

    for (gsize i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);

        entries[2 * i] = pair->name;
        entries[2 * i + 1] = pair->text;
        if (g_str_equal(pair->name, "hostname"))
            info.host_name = pair->text;
        if (g_str_equal(pair->name, "n_cpus"))
            info.n_cpus = (guint)g_ascii_strtoull(pair->text, NULL, 10);
    }
    self->fd = weft_scratch_open_file();
    self->blocks = weft_block_writer_new(self->fd, "hand-made trace");
    self->store_writer = weft_store_writer_new(self->blocks, &info, entries, NULL);
    self->events = weft_event_writer_new(self->store_writer);
    self->arena = weft_arena_new();
    self->classes = g_hash_table_new(g_str_hash, g_str_equal);
    return self;
}

void
weft_hand_trace_free(WeftHandTrace *self)
{
    g_clear_pointer(&self->store, weft_store_unref);
    g_clear_pointer(&self->file, weft_block_file_unref);
    g_hash_table_unref(self->classes);
    weft_event_writer_free(self->events);
    weft_store_writer_free(self->store_writer);
    weft_block_writer_free(self->blocks);
    weft_arena_free(self->arena);
    close(self->fd);
    g_free(self);
}

static WeftEventClass *
make_class(WeftHandTrace *self, const char *name, const GArray *pairs)
{
    WeftEventClass *class = weft_arena_new0(self->arena, WeftEventClass, 1);

    class->name = weft_arena_strdup(self->arena, name);
    class->channel = self->channel;
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        WeftField *fields = weft_arena_new0(self->arena, WeftField, pairs->len);

        class->scopes[scope] = (WeftField){.name = "", .kind = WEFT_FIELD_STRUCT, .children = fields};
        for (guint i = 0; i < pairs->len; i++) {
            const Pair *pair = &g_array_index(pairs, Pair, i);
            WeftField field = {weft_arena_strdup(self->arena, pair->name), pair->kind, 10, 64};

            if (pair->kind == WEFT_FIELD_ARRAY) {
                WeftField element = {"", WEFT_FIELD_SIGNED, 10, 64};

                field.children = weft_arena_copy(self->arena, &element, sizeof element);
                field.n_children = 1;
            }
            if (pair->scope == scope)
                fields[class->scopes[scope].n_children++] = field;
        }
    }
    weft_event_class_number_columns(class);
    return class;
}

static const WeftEventClass *
get_class(WeftHandTrace *self, const char *name, const GArray *pairs)
{
    g_autoptr(GString) signature = g_string_new(NULL);

    g_string_printf(signature, "%s %u", name, self->channel);
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);

        g_string_append_printf(signature, " %u%u%s", pair->scope, pair->kind, pair->name);
    }
    if (!g_hash_table_contains(self->classes, signature->str))
        g_hash_table_insert(self->classes, weft_arena_strdup(self->arena, signature->str),
                            make_class(self, name, pairs));
    return g_hash_table_lookup(self->classes, signature->str);
}

static void
put_value(WeftEventWriter *events, const WeftField *field, const char *text)
{
    if (field->kind == WEFT_FIELD_STRING) {
        weft_event_writer_put_string(events, field, text);
    } else if (field->kind == WEFT_FIELD_FLOAT) {
        weft_event_writer_put(events, field, weft_bits_of_double(g_ascii_strtod(text, NULL)));
    } else if (field->kind == WEFT_FIELD_ARRAY) {
        g_auto(GStrv) elements = g_strsplit(g_str_equal(text, "[]") ? "" : text + 1, ",", -1);

        weft_event_writer_put(events, field, g_strv_length(elements));
        for (guint i = 0; elements[i] != NULL; i++)
            put_value(events, field->children, elements[i]);
    } else {
        weft_event_writer_put(events, field, g_ascii_strtoull(text, NULL, 0));
    }
}

void
weft_hand_trace_add(WeftHandTrace *self, gint64 time_ns, int cpu, const char *name, const char *fields, ...)
{
    va_list arguments;

    va_start(arguments, fields);

    g_autofree char *text = fields != NULL ? g_strdup_vprintf(fields, arguments) : NULL;

    va_end(arguments);

    g_autoptr(GArray) pairs = split_pairs(text);
    const WeftEventClass *class = get_class(self, name, pairs);

    g_assert_true(weft_event_writer_begin(self->events, class, time_ns, cpu, NULL));
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);

        put_value(self->events, weft_event_class_find_field(class, pair->scope, pair->name), pair->text);
    }
}

void
weft_hand_trace_set_channel(WeftHandTrace *self, guint channel)
{
    self->channel = channel;
}

void
weft_hand_trace_add_loss(WeftHandTrace *self, WeftLoss loss)
{
    g_assert_true(weft_store_writer_add_losses(self->store_writer, &loss, 1, NULL));
}

void
weft_hand_trace_add_warning(WeftHandTrace *self, const char *text)
{
    g_assert_true(weft_store_writer_add_warning(self->store_writer, text, NULL));
}

void
weft_hand_trace_break_chunk(WeftHandTrace *self)
{
    g_assert_true(weft_event_writer_flush(self->events, NULL));
}

WeftStore *
weft_hand_trace_view(WeftHandTrace *self)
{
    g_autoptr(WeftBlockFile) earlier_file = self->file;
    g_autoptr(WeftStore) earlier = self->store;
    g_autoptr(GError) error = NULL;

    weft_hand_trace_break_chunk(self);
    self->file = weft_block_file_extend(earlier_file, self->fd, weft_block_writer_get_size(self->blocks), &error);
    g_assert_no_error(error);
    self->store = weft_store_new(self->file, earlier, &error);
    g_assert_no_error(error);
    return weft_store_ref(self->store);
}

WeftStore *
weft_hand_trace_finish(WeftHandTrace *self)
{
    weft_hand_trace_break_chunk(self);
    g_assert_true(weft_block_writer_seal(self->blocks, NULL));
    return weft_hand_trace_view(self);
}
