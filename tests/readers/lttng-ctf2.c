#include "lttng-ctf2.h"

#include "event-text.h"
#include "reading.h"

#define NS_PER_S 1000000000

#define UNSIGNED(bits, more)                                                                                           \
    "{'type':'fixed-length-unsigned-integer','length':" #bits ",'byte-order':'little-endian'" more "}"
#define ROLE(bits, role) UNSIGNED(bits, ",'alignment':8,'roles':['" role "']")
#define MEMBER(name, class) "{'name':'" name "','field-class':" class "}"
#define STRUCT(members) "{'type':'structure','minimum-alignment':8,'member-classes':[" members "]}"
#define ALIAS(name, class) "|{'type':'field-class-alias','name':'" name "','field-class':" class "}\n"

/* clang-format off */
#define HEADER(id_bits, last_compact, extended, time_bits) STRUCT( \
    MEMBER("id", UNSIGNED(id_bits, ",'roles':['event-record-class-id'],'mappings':" \
        "{'compact':[[0," #last_compact "]],'extended':[[" #extended "," #extended "]]}")) "," \
    MEMBER("v", "{'type':'variant','selector-field-location':{'path':['id']},'options':[" \
        "{'name':'compact','selector-field-ranges':[[0," #last_compact "]],'field-class':{'type':'structure'," \
            "'member-classes':[" MEMBER("timestamp", UNSIGNED(time_bits, ",'roles':['default-clock-timestamp']")) "]}}," \
        "{'name':'extended','selector-field-ranges':[[" #extended "," #extended "]],'field-class':" \
            STRUCT(MEMBER("id", "'u32-erc-id'") "," MEMBER("timestamp", "'u64-ts'")) "}]}"))

static const char aliases[] =
    ALIAS("u32-erc-id", ROLE(32, "event-record-class-id"))
    ALIAS("u64-ts", ROLE(64, "default-clock-timestamp"))
    ALIAS("er-header-compact", HEADER(5, 30, 31, 27))
    ALIAS("er-header-large", HEADER(16, 65534, 65535, 32))
    ALIAS("pkt-ctx", STRUCT(
        MEMBER("timestamp_begin", "'u64-ts'") ","
        MEMBER("timestamp_end", ROLE(64, "packet-end-default-clock-timestamp")) ","
        MEMBER("content_size", ROLE(64, "packet-content-length")) ","
        MEMBER("packet_size", ROLE(64, "packet-total-length")) ","
        MEMBER("packet_seq_num", ROLE(64, "packet-sequence-number")) ","
        MEMBER("events_discarded", ROLE(64, "discarded-event-record-counter-snapshot")) ","
        MEMBER("cpu_id", UNSIGNED(32, ",'alignment':8"))))
    ALIAS("pkt-header", STRUCT(
        MEMBER("magic", ROLE(32, "packet-magic-number")) ","
        MEMBER("uuid", "{'type':'static-length-blob','length':16,'roles':['metadata-stream-uuid']}") ","
        MEMBER("stream_id", ROLE(32, "data-stream-class-id")) ","
        MEMBER("stream_instance_id", ROLE(64, "data-stream-id"))));
/* clang-format on */

/* In the notation of weft_dup_json(). */
G_GNUC_PRINTF(2, 3) static void put(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *json = weft_dup_json(text);

    va_end(arguments);
    g_string_append(out, json);
}

static void
close_list(GString *out, char bracket)
{
    g_string_append_c(g_string_truncate(out, out->len - (out->str[out->len - 1] == ',')), bracket);
}

static void
put_ranges(GString *out, const WeftCtfType *type, const char *label)
{
    put(out, "[");
    for (const WeftLabel *range = type->labels; range < type->labels + type->n_labels; range++) {
        if (g_str_equal(range->text, label) && type->is_signed)
            put(out, "[%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "],", (gint64)range->low, (gint64)range->high);
        else if (g_str_equal(range->text, label))
            put(out, "[%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT "],", range->low, range->high);
    }
    close_list(out, ']');
}

static void
put_integer(GString *out, const WeftCtfType *type)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);

    put(out,
        "'fixed-length-%s-integer','length':%u,'byte-order':'%s-endian','alignment':%u,'preferred-display-base':%u",
        type->is_signed ? "signed" : "unsigned", type->bits, type->byte_order == WEFT_CTF_BIG_ENDIAN ? "big" : "little",
        type->align, type->base);
    if (type->n_labels == 0)
        return;
    put(out, ",'mappings':{");
    for (guint i = 0; i < type->n_labels; i++) {
        if (!g_hash_table_add(labels, (gpointer)type->labels[i].text))
            continue;
        put(out, "'%s':", type->labels[i].text);
        put_ranges(out, type, type->labels[i].text);
        put(out, ",");
    }
    close_list(out, '}');
}

/* LTTng's lengths and tags are always in the same structure. */
static const WeftCtfMember *
find_source(const WeftCtfType *type, const WeftCtfType *parent)
{
    for (guint i = 0; i < parent->n_members; i++) {
        if (g_str_equal(parent->members[i].written_name, type->path->names[0]))
            return &parent->members[i];
    }
    g_error("%s is not a member", type->path->names[0]);
}

static void put_type(GString *out, const WeftCtfType *type, const WeftCtfType *parent);

static void
put_members(GString *out, const WeftCtfType *type, const WeftCtfType *parent)
{
    const WeftCtfMember *tag = type->kind == WEFT_CTF_VARIANT ? find_source(type, parent) : NULL;

    if (tag != NULL)
        put(out, "'variant','selector-field-location':{'path':['%s']},'options':[", tag->name);
    else
        put(out, "'structure','minimum-alignment':%u,'member-classes':[", type->align);
    for (guint i = 0; i < type->n_members; i++) {
        put(out, "{'name':'%s','field-class':", type->members[i].name);
        put_type(out, type->members[i].type, tag != NULL ? parent : type);
        if (tag != NULL) {
            put(out, ",'selector-field-ranges':");
            put_ranges(out, tag->type, type->members[i].written_name);
        }
        put(out, "},");
    }
    close_list(out, ']');
}

static void
put_type(GString *out, const WeftCtfType *type, const WeftCtfType *parent)
{
    const char *sort = type->kind == WEFT_CTF_TEXT ? "string" : "array";

    put(out, "{'type':");
    if (type->kind == WEFT_CTF_INTEGER)
        put_integer(out, type);
    else if (type->kind == WEFT_CTF_STRING)
        put(out, "'null-terminated-string'");
    else if (type->kind == WEFT_CTF_STRUCT || type->kind == WEFT_CTF_VARIANT)
        put_members(out, type, parent);
    else if (type->path != NULL)
        put(out, "'dynamic-length-%s','length-field-location':{'path':['%s']}", sort, find_source(type, parent)->name);
    else
        put(out, "'static-length-%s','length':%" G_GUINT64_FORMAT, sort, type->length);
    if (type->kind == WEFT_CTF_ARRAY) {
        put(out, ",'element-field-class':");
        put_type(out, type->members->type, parent);
    }
    put(out, "}");
}

static void
put_scope(GString *out, const char *key, const WeftCtfType *type)
{
    if (type != NULL) {
        put(out, ",'%s-field-class':", key);
        put_type(out, type, type);
    }
}

static void
put_trace(GString *out, const WeftCtfSchema *schema)
{
    const WeftCtfClock *clock = g_array_index(schema->channels, WeftCtfChannel, 0).clock;

    put(out, "|{'type':'preamble','version':2,'uuid':[");
    for (guint i = 0; i < WEFT_CTF_UUID_SIZE; i++)
        put(out, "%u,", schema->uuid[i]);
    close_list(out, ']');
    put(out, "}\n%s|{'type':'trace-class','namespace':'lttng.org,2009','name':'','environment':{", aliases);
    for (guint i = 0; i < schema->environment->len; i++) {
        if (g_ascii_string_to_unsigned(schema->environment->pdata[i], 10, 0, G_MAXUINT, NULL, NULL))
            g_string_append(out, schema->environment->pdata[i]);
        else
            weft_json_append_string(out, schema->environment->pdata[i]);
        put(out, i % 2 == 0 ? ":" : ",");
    }
    close_list(out, '}');
    put(out, ",'packet-header-field-class':'pkt-header'}\n");
    put(out,
        "|{'type':'clock-class','id':'monotonic','name':'monotonic','uid':'%s','frequency':%d,'origin':'unix-epoch',"
        "'offset-from-origin':{'seconds':%" G_GINT64_FORMAT ",'cycles':%" G_GINT64_FORMAT "}}\n",
        clock->uuid, NS_PER_S, clock->offset_cycles / NS_PER_S, clock->offset_cycles % NS_PER_S);
}

GString *
weft_write_lttng_ctf2(const WeftCtfSchema *schema)
{
    GString *out = g_string_new(NULL);

    put_trace(out, schema);
    for (guint i = 0; i < schema->channels->len; i++) {
        const WeftCtfChannel *channel = &g_array_index(schema->channels, WeftCtfChannel, i);

        put(out,
            "|{'type':'data-stream-class','id':%" G_GUINT64_FORMAT ",'default-clock-class-id':'monotonic',"
            "'packet-context-field-class':'pkt-ctx','event-record-header-field-class':'er-header-%s'",
            channel->id, channel->event_header->members->type->bits == 5 ? "compact" : "large");
        put_scope(out, "event-record-common-context", channel->event_context);
        put(out, "}\n");
        for (const WeftCtfEvent *event = channel->events; event < channel->events + channel->n_events; event++) {
            put(out,
                "|{'type':'event-record-class','data-stream-class-id':%" G_GUINT64_FORMAT ",'id':%" G_GUINT64_FORMAT
                ",'name':'%s'",
                channel->id, event->id, event->name);
            put_scope(out, "payload", event->payload);
            put(out, "}\n");
        }
    }
    return out;
}
