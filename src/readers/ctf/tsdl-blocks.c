#include "ctf-metadata.h"
#include "reader.h"
#include "tsdl-parser.h"
#include "units.h"
#include "uuid-text.h"

#define NO_CHANNEL G_MAXUINT64

typedef enum {
    BLOCK_TRACE,
    BLOCK_ENV,
    BLOCK_CLOCK,
    BLOCK_STREAM,
    BLOCK_EVENT,
    BLOCK_CALLSITE,
    N_BLOCKS,
} Block;

typedef struct {
    WeftTsdlParser parser;
    GHashTable *clocks; /* by name */
    const WeftCtfClock *first_clock;
    gboolean has_byte_order;
    gsize n_role_fields;
    WeftCtfClock clock; /* these three: of the block being read */
    WeftCtfChannel channel;
    WeftCtfEvent event;
} Document;

static const char *
dup_value(Document *self, const WeftTsdlValue *value)
{
    if (value->token.kind != WEFT_TSDL_NUMBER)
        return weft_tsdl_token_dup(&value->token, self->parser.schema->arena);

    g_autofree char *text = g_strconcat(value->is_negative ? "-" : "", WEFT_DIGITS(value->token.number), NULL);

    return weft_arena_strdup(self->parser.schema->arena, text);
}

static void
set_uuid(Document *self, const WeftTsdlValue *value)
{
    WeftCtfSchema *schema = self->parser.schema;

    schema->has_uuid = weft_uuid_parse(dup_value(self, value), schema->uuid);
    if (!schema->has_uuid)
        weft_tsdl_lexer_fail(&self->parser.lexer, value->token.text, _("this is not a valid UUID"));
}

static gint64
get_offset(Document *self, const WeftTsdlValue *value)
{
    guint64 magnitude = weft_tsdl_value_get_unsigned(&self->parser, &(WeftTsdlValue){value->token});

    /* Older LTTng printed a negative offset as unsigned, so such a one is taken as two's complement. */
    self->clock.is_offset_too_large |= value->is_negative && magnitude > G_MAXINT64;
    return (gint64)(value->is_negative ? -magnitude : magnitude);
}

static void
set_clock_value(Document *self, const WeftTsdlToken *name, const WeftTsdlValue *value)
{
    if (weft_tsdl_token_is(name, "name"))
        self->clock.name = dup_value(self, value);
    else if (weft_tsdl_token_is(name, "uuid"))
        self->clock.uuid = dup_value(self, value);
    else if (weft_tsdl_token_is(name, "freq"))
        self->clock.frequency_hz = weft_tsdl_value_get_unsigned(&self->parser, value);
    else if (weft_tsdl_token_is(name, "offset_s"))
        self->clock.offset_s = get_offset(self, value);
    else if (weft_tsdl_token_is(name, "offset"))
        self->clock.offset_cycles = get_offset(self, value);
    if (self->clock.frequency_hz == 0)
        weft_tsdl_lexer_fail(&self->parser.lexer, value->token.text, _("a clock's frequency cannot be 0"));
}

static void
set_value(Document *self, Block block, const WeftTsdlToken *name, const WeftTsdlValue *value)
{
    WeftTsdlParser *parser = &self->parser;

    if (block == BLOCK_EVENT && weft_tsdl_token_is(name, "name")) {
        self->event.name = dup_value(self, value);
    } else if (block == BLOCK_EVENT && weft_tsdl_token_is(name, "id")) {
        self->event.id = weft_tsdl_value_get_unsigned(parser, value);
    } else if (block == BLOCK_EVENT && weft_tsdl_token_is(name, "stream_id")) {
        self->event.channel_id = weft_tsdl_value_get_unsigned(parser, value);
    } else if (block == BLOCK_STREAM && weft_tsdl_token_is(name, "id")) {
        self->channel.id = weft_tsdl_value_get_unsigned(parser, value);
    } else if (block == BLOCK_TRACE && weft_tsdl_token_is(name, "uuid")) {
        set_uuid(self, value);
    } else if (block == BLOCK_TRACE && weft_tsdl_token_is(name, "byte_order")) {
        WeftCtfByteOrder order = weft_tsdl_value_get_byte_order(parser, value);

        self->has_byte_order = order != WEFT_CTF_TRACE_ORDER;
        parser->schema->is_big_endian = order == WEFT_CTF_BIG_ENDIAN;
    } else if (block == BLOCK_ENV) {
        const char *key = weft_tsdl_token_dup(name, parser->schema->arena);
        GError *error = NULL;

        if (!weft_ctf_schema_add_environment(parser->schema, key, dup_value(self, value), &error))
            weft_tsdl_lexer_take_error(&parser->lexer, name->text, error);
    } else if (block == BLOCK_CLOCK) {
        set_clock_value(self, name, value);
    }
}

static const WeftCtfType **
find_scope(Document *self, Block block, const WeftTsdlToken *name)
{
    if (block == BLOCK_EVENT && weft_tsdl_token_is(name, "fields"))
        return &self->event.payload;
    if (block == BLOCK_EVENT && weft_tsdl_token_is(name, "context"))
        return &self->event.context;
    if (block == BLOCK_STREAM && weft_tsdl_token_is(name, "packet.context"))
        return &self->channel.packet_context;
    if (block == BLOCK_STREAM && weft_tsdl_token_is(name, "event.header"))
        return &self->channel.event_header;
    if (block == BLOCK_STREAM && weft_tsdl_token_is(name, "event.context"))
        return &self->channel.event_context;
    if (block == BLOCK_TRACE && weft_tsdl_token_is(name, "packet.header"))
        return &self->parser.schema->packet_header;
    return NULL;
}

static void
parse_entry(Document *self, Block block)
{
    WeftTsdlParser *parser = &self->parser;
    WeftTsdlToken name = weft_tsdl_parse_dotted_name(parser);

    if (weft_tsdl_lexer_accept(&parser->lexer, ":=")) {
        const WeftCtfType **scope = find_scope(self, block, &name);
        const WeftCtfType *type = weft_tsdl_parse_type(parser);

        if (scope != NULL && type->kind != WEFT_CTF_STRUCT)
            weft_tsdl_lexer_fail(&parser->lexer, name.text, _("this must be a structure"));
        if (scope != NULL)
            *scope = type;
    } else {
        weft_tsdl_lexer_expect(&parser->lexer, "=");

        WeftTsdlValue value = weft_tsdl_parse_value(parser);

        set_value(self, block, &name, &value);
    }
    weft_tsdl_lexer_expect(&parser->lexer, ";");
}

static void
parse_block(Document *self, Block block, const char *start)
{
    WeftTsdlParser *parser = &self->parser;
    gsize place = (gsize)(start - parser->lexer.start);

    self->clock = (WeftCtfClock){"", "", WEFT_NS_PER_S};
    self->channel = (WeftCtfChannel){.place = place};
    self->event = (WeftCtfEvent){.name = "", .channel_id = NO_CHANNEL, .place = place};
    weft_tsdl_open_braces(parser);
    while (!weft_tsdl_close_braces(parser)) {
        if (!weft_tsdl_accept_declaration(parser))
            parse_entry(self, block);
    }
    if (block == BLOCK_EVENT)
        g_array_append_val(parser->schema->events, self->event);
    if (block == BLOCK_STREAM)
        g_array_append_val(parser->schema->channels, self->channel);
    if (block == BLOCK_CLOCK) {
        WeftCtfClock *clock = weft_arena_copy(parser->schema->arena, &self->clock, sizeof self->clock);

        g_hash_table_insert(self->clocks, (gpointer)clock->name, clock);
        self->first_clock = self->first_clock != NULL ? self->first_clock : clock;
    }
}

static void
parse_document(Document *self)
{
    static const char *const keywords[N_BLOCKS] = {"trace", "env", "clock", "stream", "event", "callsite"};
    WeftTsdlLexer *lexer = &self->parser.lexer;

    while (lexer->token.kind != WEFT_TSDL_END) {
        const char *start = lexer->token.text;
        Block block = 0;

        if (weft_tsdl_lexer_accept(lexer, ";") || weft_tsdl_accept_declaration(&self->parser))
            continue;
        while (block < N_BLOCKS && !weft_tsdl_lexer_accept(lexer, keywords[block]))
            block++;
        if (block < N_BLOCKS)
            parse_block(self, block, start);
        else
            weft_tsdl_lexer_fail_expecting(lexer, _("a declaration"));
    }
    if (!self->has_byte_order)
        weft_tsdl_lexer_fail(lexer, lexer->end, _("no trace block gives the byte order, le or be"));
}

/* TSDL gives fields their meaning by name. */
static guint
get_roles(WeftCtfScope scope, const WeftCtfMember *member)
{
    static const struct {
        const char *name;
        WeftCtfScope scope;
        WeftCtfRole role;
    } roles[] = {
        {"magic", WEFT_CTF_PACKET_HEADER, WEFT_CTF_ROLE_MAGIC},
        {"stream_id", WEFT_CTF_PACKET_HEADER, WEFT_CTF_ROLE_CHANNEL_ID},
        {"stream_instance_id", WEFT_CTF_PACKET_HEADER, WEFT_CTF_ROLE_STREAM_ID},
        {"packet_size", WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_PACKET_BITS},
        {"content_size", WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_CONTENT_BITS},
        {"timestamp_begin", WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_TIME},
        {"timestamp_end", WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_END_TIME},
        {"events_discarded", WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_DISCARDED},
        {"packet_seq_num", WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_ROLE_SEQUENCE},
        {"id", WEFT_CTF_EVENT_HEADER, WEFT_CTF_ROLE_EVENT_ID},
        {"timestamp", WEFT_CTF_EVENT_HEADER, WEFT_CTF_ROLE_TIME},
    };
    const WeftCtfType *type = member->type;

    if (scope == WEFT_CTF_PACKET_HEADER && g_str_equal(member->name, "uuid") && type->kind == WEFT_CTF_ARRAY &&
        type->length == WEFT_CTF_UUID_SIZE && type->members->type->bits == 8 && type->align == 8)
        return WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_UUID);
    if (type->kind != WEFT_CTF_INTEGER)
        return 0;
    for (guint i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (roles[i].scope == scope && g_str_equal(roles[i].name, member->name))
            return WEFT_CTF_ROLE_BIT(roles[i].role);
    }
    return scope == WEFT_CTF_EVENT_HEADER && type->clock_name != NULL ? WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_TIME) : 0;
}

static void
note_clock(Document *self, WeftCtfChannel *channel, const char *name)
{
    static const WeftCtfClock implied = {"", "", WEFT_NS_PER_S};
    WeftTsdlLexer *lexer = &self->parser.lexer;

    if (name != NULL && (channel->clock = g_hash_table_lookup(self->clocks, name)) == NULL && self->first_clock != NULL)
        weft_tsdl_lexer_fail(lexer, lexer->start + channel->place, _("the clock \"%s\" is not declared"), name);
    if (channel->clock == NULL)
        channel->clock = self->first_clock != NULL ? self->first_clock : &implied;
}

/* A copy of @type, since an alias may share it with a place where its names mean nothing. */
static const WeftCtfType *
add_roles(Document *self, const WeftCtfType *type, WeftCtfScope scope, WeftCtfChannel *channel)
{
    WeftArena *arena = self->parser.schema->arena;

    if (type == NULL || self->n_role_fields > WEFT_CTF_MAX_TRACE_FIELDS)
        return type;

    WeftCtfType *copy = weft_arena_copy(arena, type, sizeof *type);
    WeftCtfMember *members = weft_arena_copy(arena, type->members, type->n_members * sizeof *members);

    self->n_role_fields += type->n_members;
    copy->members = members;
    for (guint i = 0; i < type->n_members; i++) {
        guint roles = get_roles(scope, &members[i]);
        WeftCtfKind kind = members[i].type->kind;

        if (roles != 0) {
            WeftCtfType *marked = weft_arena_copy(arena, members[i].type, sizeof *type);

            marked->roles = roles;
            members[i].type = marked;
        } else if (scope == WEFT_CTF_EVENT_HEADER && (kind == WEFT_CTF_STRUCT || kind == WEFT_CTF_VARIANT)) {
            members[i].type = add_roles(self, members[i].type, scope, channel);
        }
        if (roles & (WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_TIME) | WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_END_TIME)))
            note_clock(self, channel, members[i].type->clock_name);
    }
    return copy;
}

static void
finish(Document *self)
{
    WeftCtfSchema *schema = self->parser.schema;
    WeftTsdlLexer *lexer = &self->parser.lexer;
    WeftCtfChannel implied = {0};
    GError *error = NULL;
    gsize place;

    if (schema->channels->len == 0)
        g_array_append_val(schema->channels, implied);
    schema->packet_header = add_roles(self, schema->packet_header, WEFT_CTF_PACKET_HEADER, &implied);
    for (guint i = 0; i < schema->channels->len; i++) {
        WeftCtfChannel *channel = &g_array_index(schema->channels, WeftCtfChannel, i);

        channel->packet_context = add_roles(self, channel->packet_context, WEFT_CTF_PACKET_CONTEXT, channel);
        channel->event_header = add_roles(self, channel->event_header, WEFT_CTF_EVENT_HEADER, channel);
    }
    for (guint i = 0; i < schema->events->len; i++) {
        WeftCtfEvent *event = &g_array_index(schema->events, WeftCtfEvent, i);

        if (event->channel_id == NO_CHANNEL)
            event->channel_id = schema->channels->len == 1 ? g_array_index(schema->channels, WeftCtfChannel, 0).id : 0;
    }
    if (!weft_ctf_schema_finish(schema, &place, &error))
        weft_tsdl_lexer_take_error(lexer, lexer->start + place, error);
}

WeftCtfSchema *
weft_tsdl_parse(const char *text, gsize length, gsize *place, GError **error)
{
    g_autoptr(WeftCtfSchema) schema = weft_ctf_schema_new("ctf-1.8");
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GArray) members = g_array_sized_new(FALSE, FALSE, sizeof(WeftCtfMember), 1);
    g_autoptr(GHashTable) clocks = g_hash_table_new(g_str_hash, g_str_equal);
    Document document = {{.schema = schema, .key = key, .members = members}, clocks};
    WeftTsdlLexer *lexer = &document.parser.lexer;

    weft_tsdl_lexer_init(lexer, text, length);
    parse_document(&document);
    g_clear_pointer(&document.parser.names[0], g_hash_table_unref);
    if (lexer->error == NULL)
        finish(&document);
    if (lexer->error != NULL) {
        *place = lexer->error_place;
        g_propagate_error(error, lexer->error);
        return NULL;
    }
    return g_steal_pointer(&schema);
}
