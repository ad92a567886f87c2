#include "ctf-metadata.h"
#include "ctf2-parser.h"
#include "reader.h"

#define TIME_ROLES (WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_TIME) | WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_END_TIME))

typedef struct {
    WeftCtf2Parser parser;
    GHashTable *clocks; /* by id */
    gboolean has_preamble;
    gboolean has_trace_class;
} Document;

static const WeftCtfType *
get_scope(WeftCtf2Parser *parser, const WeftJson *fragment, const char *key)
{
    const WeftJson *class = weft_json_get(fragment, key);
    const WeftCtfType *type = class != NULL ? weft_ctf2_need_type(parser, fragment, key) : NULL;

    if (type != NULL && type->kind != WEFT_CTF_STRUCT)
        weft_ctf2_fail(parser, class, _("this must be a structure"));
    return type;
}

/* FALSE if @fragment has none. */
static gboolean
read_uuid(WeftCtf2Parser *parser, const WeftJson *fragment, guint8 *uuid)
{
    const WeftJson *bytes = weft_ctf2_find(parser, fragment, "uuid", WEFT_JSON_ARRAY);
    guint count = 0;

    if (bytes == NULL)
        return FALSE;
    for (const WeftJson *byte = bytes->first; byte != NULL && count < WEFT_CTF_UUID_SIZE; byte = byte->next) {
        guint64 value = weft_ctf2_to_integer(parser, byte, FALSE);

        if (value > G_MAXUINT8)
            break;
        uuid[count++] = (guint8)value;
    }
    if (count != WEFT_CTF_UUID_SIZE || bytes->n_children != count)
        weft_ctf2_fail(parser, bytes, _("this is not a valid UUID"));
    return parser->error == NULL;
}

/* An extension changes how streams are decoded, so a reader that does not know it must not read them. */
static void
refuse_extensions(WeftCtf2Parser *parser, const WeftJson *preamble)
{
    const WeftJson *spaces = weft_ctf2_find(parser, preamble, "extensions", WEFT_JSON_OBJECT);

    for (const WeftJson *space = spaces != NULL ? spaces->first : NULL; space != NULL; space = space->next) {
        if (weft_ctf2_check_kind(parser, space, WEFT_JSON_OBJECT) && space->first != NULL)
            weft_ctf2_take_error(parser, space->place,
                                 g_error_new(WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                                             _("the trace needs the extension \"%s\" of \"%s\""), space->first->key,
                                             space->key));
    }
}

static void
read_preamble(Document *self, const WeftJson *fragment)
{
    WeftCtf2Parser *parser = &self->parser;
    guint64 version = weft_ctf2_need_unsigned(parser, fragment, "version");

    if (version != 2)
        weft_ctf2_take_error(parser, fragment->place,
                             g_error_new(WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, _("version %s of CTF is not supported"),
                                         WEFT_DIGITS(version)));
    refuse_extensions(parser, fragment);
    parser->schema->has_uuid = read_uuid(parser, fragment, parser->schema->uuid);
    self->has_preamble = TRUE;
}

static void
read_alias(Document *self, const WeftJson *fragment)
{
    WeftCtf2Parser *parser = &self->parser;
    const WeftJson *name = weft_ctf2_need(parser, fragment, "name", WEFT_JSON_STRING);
    const WeftCtfType *type = weft_ctf2_need_type(parser, fragment, "field-class");

    if (!g_hash_table_insert(parser->aliases, weft_arena_strdup(parser->schema->arena, name->text), (gpointer)type))
        weft_ctf2_fail(parser, name, _("the type \"%s\" is declared twice"), name->text);
}

static void
read_trace_class(Document *self, const WeftJson *fragment)
{
    WeftCtf2Parser *parser = &self->parser;
    WeftCtfSchema *schema = parser->schema;
    const WeftJson *environment = weft_ctf2_find(parser, fragment, "environment", WEFT_JSON_OBJECT);

    if (self->has_trace_class)
        weft_ctf2_fail(parser, fragment, _("there is a second trace class"));
    self->has_trace_class = TRUE;
    for (const WeftJson *entry = environment != NULL ? environment->first : NULL; entry != NULL; entry = entry->next) {
        GError *error = NULL;

        if (!weft_ctf_schema_add_environment(schema, weft_arena_strdup(schema->arena, entry->key),
                                             weft_arena_strdup(schema->arena, entry->text), &error))
            weft_ctf2_take_error(parser, entry->place, error);
    }
    schema->packet_header = get_scope(parser, fragment, "packet-header-field-class");
}

static const char *
dup_clock_uid(WeftCtf2Parser *parser, const WeftJson *fragment)
{
    guint8 uuid[WEFT_CTF_UUID_SIZE];

    return read_uuid(parser, fragment, uuid) ? weft_ctf_schema_format_uuid(parser->schema, uuid)
                                             : weft_ctf2_dup_string(parser, fragment, "uid", "");
}

/* The member @key, or else the one that the release candidates have in its place. */
static const WeftJson *
find_either(WeftCtf2Parser *parser, const WeftJson *object, const char *key, const char *old_key, WeftJsonKind kind)
{
    return weft_ctf2_find(parser, object, weft_json_get(object, key) != NULL ? key : old_key, kind);
}

static gint64
get_offset(WeftCtf2Parser *parser, const WeftJson *offset, const char *key, WeftCtfClock *clock)
{
    const WeftJson *value = offset != NULL ? weft_json_get(offset, key) : NULL;
    gint64 number = value != NULL ? (gint64)weft_ctf2_to_integer(parser, value, TRUE) : 0;

    clock->is_offset_too_large |= number < 0 && value->text[0] != '-';
    return number;
}

static void
read_clock_class(Document *self, const WeftJson *fragment)
{
    WeftCtf2Parser *parser = &self->parser;
    WeftCtfClock *clock = weft_arena_new0(parser->schema->arena, WeftCtfClock, 1);
    const WeftJson *id = find_either(parser, fragment, "id", "name", WEFT_JSON_STRING);
    const WeftJson *offset = find_either(parser, fragment, "offset-from-origin", "offset", WEFT_JSON_OBJECT);

    id = id != NULL ? id : weft_ctf2_need(parser, fragment, "id", WEFT_JSON_STRING);
    clock->name = weft_arena_strdup(parser->schema->arena, id->text);
    clock->uuid = dup_clock_uid(parser, fragment);
    clock->frequency_hz = weft_ctf2_need_unsigned(parser, fragment, "frequency");
    clock->offset_s = get_offset(parser, offset, "seconds", clock);
    clock->offset_cycles = get_offset(parser, offset, "cycles", clock);
    if (clock->frequency_hz == 0)
        weft_ctf2_fail(parser, fragment, _("a clock's frequency cannot be 0"));
    if (!g_hash_table_insert(self->clocks, (gpointer)clock->name, clock))
        weft_ctf2_fail(parser, id, _("the clock \"%s\" is declared twice"), id->text);
}

static gboolean
has_times(const WeftCtfType *type)
{
    return type != NULL && (type->inner_roles & TIME_ROLES) != 0;
}

static void
read_stream_class(Document *self, const WeftJson *fragment)
{
    WeftCtf2Parser *parser = &self->parser;
    const WeftJson *clock =
        find_either(parser, fragment, "default-clock-class-id", "default-clock-class-name", WEFT_JSON_STRING);
    WeftCtfChannel channel = {.id = weft_ctf2_get_unsigned(parser, fragment, "id", 0), .place = fragment->place};

    channel.packet_context = get_scope(parser, fragment, "packet-context-field-class");
    channel.event_header = get_scope(parser, fragment, "event-record-header-field-class");
    channel.event_context = get_scope(parser, fragment, "event-record-common-context-field-class");
    if (clock != NULL && (channel.clock = g_hash_table_lookup(self->clocks, clock->text)) == NULL)
        weft_ctf2_fail(parser, clock, _("the clock \"%s\" is not declared"), clock->text);
    if (clock == NULL && (has_times(channel.packet_context) || has_times(channel.event_header)))
        weft_ctf2_fail(parser, fragment, _("this stream has timestamps, but no default clock"));
    g_array_append_val(parser->schema->channels, channel);
}

static void
read_event_class(Document *self, const WeftJson *fragment)
{
    WeftCtf2Parser *parser = &self->parser;
    WeftCtfEvent event = {weft_ctf2_dup_string(parser, fragment, "name", ""), .place = fragment->place};

    event.id = weft_ctf2_get_unsigned(parser, fragment, "id", 0);
    event.channel_id = weft_ctf2_get_unsigned(parser, fragment, "data-stream-class-id", 0);
    event.context = get_scope(parser, fragment, "specific-context-field-class");
    event.payload = get_scope(parser, fragment, "payload-field-class");
    g_array_append_val(parser->schema->events, event);
}

static gboolean
read_fragment(const WeftJson *fragment, gpointer user_data)
{
    static const struct {
        const char *type;
        void (*read)(Document *self, const WeftJson *fragment);
    } kinds[] = {
        {"event-record-class", read_event_class}, {"data-stream-class", read_stream_class},
        {"field-class-alias", read_alias},        {"clock-class", read_clock_class},
        {"trace-class", read_trace_class},        {"preamble", read_preamble},
    };
    Document *self = user_data;
    const WeftJson *type = weft_ctf2_need(&self->parser, fragment, "type", WEFT_JSON_STRING);
    guint i = 0;

    while (i < G_N_ELEMENTS(kinds) && !g_str_equal(kinds[i].type, type->text))
        i++;
    if (i == G_N_ELEMENTS(kinds))
        weft_ctf2_fail(&self->parser, type, _("CTF 2 has no fragment \"%s\""), type->text);
    else if (self->has_preamble == (kinds[i].read == read_preamble))
        weft_ctf2_fail(&self->parser, fragment, _("the first fragment, and no other, must be a preamble"));
    else
        kinds[i].read(self, fragment);
    return self->parser.error == NULL;
}

WeftCtfSchema *
weft_ctf2_parse(const char *text, gsize length, gsize *place, GError **error)
{
    g_autoptr(WeftCtfSchema) schema = weft_ctf_schema_new("ctf-2");
    g_autoptr(GHashTable) aliases = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) clocks = g_hash_table_new(g_str_hash, g_str_equal);
    Document document = {{schema, aliases}, clocks};

    if (!weft_json_read_sequence(text, length, read_fragment, &document, place, error))
        return NULL;
    if (document.parser.error != NULL) {
        *place = document.parser.error_place;
        g_propagate_error(error, document.parser.error);
        return NULL;
    }
    return weft_ctf_schema_finish(schema, place, error) ? g_steal_pointer(&schema) : NULL;
}
