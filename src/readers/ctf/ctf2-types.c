/* Field classes as CTF2-SPEC-2.0 gives them, and in the spellings of its release candidates, which traces still have.
 */
#include "ctf2-parser.h"

#include "ctf-bits.h"
#include "reader.h"

/* Stands in after a failure. */
static const WeftCtfType failed_type = {WEFT_CTF_STRUCT, .align = 1, .depth = 1, .n_fields = 1};

typedef struct {
    const char *name;
    guint value;
} Word;

/* @words ends with a NULL name. */
static guint
look_up(WeftCtf2Parser *self, const WeftJson *value, const Word *words)
{
    for (const Word *word = words; value->kind == WEFT_JSON_STRING && word->name != NULL; word++) {
        if (g_str_equal(word->name, value->text))
            return word->value;
    }
    if (weft_ctf2_check_kind(self, value, WEFT_JSON_STRING))
        weft_ctf2_fail(self, value, _("CTF 2 has no \"%s\" here"), value->text);
    return words->value;
}

static guint
get_bit_count(WeftCtf2Parser *self, const WeftJson *class, const char *key)
{
    guint64 count = weft_ctf2_get_unsigned(self, class, key, 1);

    if (count > 0 && count <= WEFT_CTF_MAX_ALIGN_BITS)
        return (guint)count;
    weft_ctf2_fail(self, weft_json_get(class, key), _("a number of bits must be from 1 to %u"),
                   WEFT_CTF_MAX_ALIGN_BITS);
    return 1;
}

static void
add_ranges(WeftCtf2Parser *self, const WeftJson *set, const char *text, GArray *labels)
{
    weft_ctf2_check_kind(self, set, WEFT_JSON_ARRAY);
    for (const WeftJson *range = set->first; range != NULL; range = range->next) {
        if (range->kind != WEFT_JSON_ARRAY || range->n_children != 2) {
            weft_ctf2_fail(self, range, _("a range is an array of two integers"));
            return;
        }

        const WeftJson *low = range->first;
        WeftLabel label = {text, weft_ctf2_to_integer(self, low, TRUE), weft_ctf2_to_integer(self, low->next, TRUE)};
        gboolean starts_negative = low->text[0] == '-' && label.low != 0;
        gboolean ends_negative = low->next->text[0] == '-' && label.high != 0;

        if (starts_negative == ends_negative ? label.low > label.high : ends_negative)
            weft_ctf2_fail(self, range, _("this range ends before it starts"));
        g_array_append_val(labels, label);
    }
}

static const WeftLabel *
keep_labels(WeftCtf2Parser *self, const GArray *labels, guint *count)
{
    *count = labels->len;
    return weft_arena_copy(self->schema->arena, labels->data, labels->len * sizeof(WeftLabel));
}

static void
read_mappings(WeftCtf2Parser *self, const WeftJson *mappings, WeftCtfType *type)
{
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(WeftLabel));

    for (const WeftJson *set = mappings->first; set != NULL; set = set->next)
        add_ranges(self, set, weft_arena_strdup(self->schema->arena, set->key), labels);
    type->labels = keep_labels(self, labels, &type->n_labels);
}

static void
read_flags(WeftCtf2Parser *self, const WeftJson *flags, WeftCtfType *type)
{
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(WeftLabel));

    for (const WeftJson *set = flags->first; set != NULL; set = set->next) {
        WeftLabel flag = {weft_arena_strdup(self->schema->arena, set->key)};
        guint n_flags = labels->len;

        add_ranges(self, set, NULL, labels);
        for (guint i = n_flags; i < labels->len; i++) {
            const WeftLabel *bits = &g_array_index(labels, WeftLabel, i);

            if (bits->high >= type->bits || bits->low > bits->high)
                weft_ctf2_fail(self, set, _("this flag lies outside its bit map"));
            else if (bits->high < 64)
                flag.low = flag.high |= weft_ctf_mask((guint)(bits->high - bits->low) + 1) << bits->low;
        }
        g_array_append_val(g_array_set_size(labels, n_flags), flag);
    }
    type->labels = keep_labels(self, labels, &type->n_labels);
}

static guint
get_roles(WeftCtf2Parser *self, const WeftJson *class)
{
    static const Word words[] = {
        {"packet-magic-number", WEFT_CTF_ROLE_MAGIC},
        {"metadata-stream-uuid", WEFT_CTF_ROLE_UUID},
        {"data-stream-class-id", WEFT_CTF_ROLE_CHANNEL_ID},
        {"data-stream-id", WEFT_CTF_ROLE_STREAM_ID},
        {"packet-total-length", WEFT_CTF_ROLE_PACKET_BITS},
        {"packet-content-length", WEFT_CTF_ROLE_CONTENT_BITS},
        {"default-clock-timestamp", WEFT_CTF_ROLE_TIME},
        {"packet-end-default-clock-timestamp", WEFT_CTF_ROLE_END_TIME},
        {"discarded-event-record-counter-snapshot", WEFT_CTF_ROLE_DISCARDED},
        {"packet-sequence-number", WEFT_CTF_ROLE_SEQUENCE},
        {"event-record-class-id", WEFT_CTF_ROLE_EVENT_ID},
        {NULL},
    };
    const WeftJson *list = weft_ctf2_find(self, class, "roles", WEFT_JSON_ARRAY);
    guint roles = 0;

    for (const WeftJson *role = list != NULL ? list->first : NULL; role != NULL; role = role->next)
        roles |= WEFT_CTF_ROLE_BIT(look_up(self, role, words));
    return roles;
}

static void
read_bit_array(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    static const Word byte_orders[] = {
        {"little-endian", WEFT_CTF_LITTLE_ENDIAN}, {"big-endian", WEFT_CTF_BIG_ENDIAN}, {NULL}};
    static const Word bit_orders[] = {
        {"first-to-last", WEFT_CTF_LITTLE_ENDIAN}, {"last-to-first", WEFT_CTF_BIG_ENDIAN}, {NULL}};
    const WeftJson *bit_order = weft_json_get(class, "bit-order");

    weft_ctf2_need(self, class, "length", WEFT_JSON_NUMBER);
    type->bits = get_bit_count(self, class, "length");
    type->align = get_bit_count(self, class, "alignment");
    type->byte_order = look_up(self, weft_ctf2_need(self, class, "byte-order", WEFT_JSON_STRING), byte_orders);
    type->is_reversed = bit_order != NULL && look_up(self, bit_order, bit_orders) != type->byte_order;
}

static void
read_bit_map(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    read_bit_array(self, class, type);
    read_flags(self, weft_ctf2_need(self, class, "flags", WEFT_JSON_OBJECT), type);
}

static void
read_float(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    read_bit_array(self, class, type);
    type->exponent_bits = type->bits == 16 ? 5 : type->bits == 32 ? 8 : 11;
    if (type->bits != 16 && (type->bits % 32 != 0 || type->bits == 96))
        weft_ctf2_fail(self, class, _("IEEE 754 has no numbers of %u bits"), type->bits);
}

static void
read_integer(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    const WeftJson *mappings = weft_ctf2_find(self, class, "mappings", WEFT_JSON_OBJECT);
    guint64 base = weft_ctf2_get_unsigned(self, class, "preferred-display-base", 10);

    if (type->kind == WEFT_CTF_INTEGER)
        read_bit_array(self, class, type);
    if (base != 2 && base != 8 && base != 10 && base != 16)
        weft_ctf2_fail(self, class, _("a base is 2, 8, 10 or 16"));
    if (mappings != NULL)
        read_mappings(self, mappings, type);
    type->base = (guint)base;
    type->roles = get_roles(self, class);
    if (type->roles & WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_UUID) || (type->roles != 0 && type->bits > 64))
        weft_ctf2_fail(self, class, _("this field cannot have that role"));
}

static const WeftCtfPath *
read_location(WeftCtf2Parser *self, const WeftJson *class, const char *key)
{
    static const Word origins[] = {
        {"packet-header", WEFT_CTF_PACKET_HEADER},
        {"packet-context", WEFT_CTF_PACKET_CONTEXT},
        {"event-record-header", WEFT_CTF_EVENT_HEADER},
        {"event-record-common-context", WEFT_CTF_COMMON_CONTEXT},
        {"event-record-specific-context", WEFT_CTF_SPECIFIC_CONTEXT},
        {"event-record-payload", WEFT_CTF_PAYLOAD},
        {NULL},
    };
    const WeftJson *location = weft_json_get(class, key);

    /* The release candidates have one array: the origin, then the names. */
    gboolean is_list = location != NULL && location->kind == WEFT_JSON_ARRAY && location->first != NULL;

    location = is_list ? location : weft_ctf2_need(self, class, key, WEFT_JSON_OBJECT);

    const WeftJson *origin = is_list ? location->first : weft_json_get(location, "origin");
    const WeftJson *names = is_list ? location : weft_ctf2_need(self, location, "path", WEFT_JSON_ARRAY);
    WeftCtfPath *path = weft_arena_new0(self->schema->arena, WeftCtfPath, 1);

    path->origin = origin != NULL ? WEFT_CTF_FROM_SCOPE : WEFT_CTF_FROM_PARENT;
    path->scope = origin != NULL ? look_up(self, origin, origins) : 0;
    path->names = weft_arena_new0(self->schema->arena, const char *, names->n_children);
    for (const WeftJson *name = is_list ? origin->next : names->first; name != NULL; name = name->next) {
        if (name->kind != WEFT_JSON_NULL && weft_ctf2_check_kind(self, name, WEFT_JSON_STRING))
            path->names[path->n_names++] = weft_arena_strdup(self->schema->arena, name->text);
        else if (path->n_names > 0 && path->names[path->n_names - 1] != NULL)
            path->n_names--;
        else
            path->names[path->n_names++] = NULL;
    }
    return path;
}

static void
read_length(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    if (g_str_has_prefix(weft_json_get(class, "type")->text, "dynamic"))
        type->path = read_location(self, class, "length-field-location");
    else
        type->length = weft_ctf2_need_unsigned(self, class, "length");
}

static void
read_string(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    static const Word encodings[] = {{"utf-8", 8},     {"utf-16le", 16}, {"utf-16be", 16},
                                     {"utf-32le", 32}, {"utf-32be", 32}, {NULL}};
    const WeftJson *encoding = weft_json_get(class, "encoding");

    type->bits = encoding != NULL ? look_up(self, encoding, encodings) : 8;
    type->byte_order =
        encoding != NULL && g_str_has_suffix(encoding->text, "be") ? WEFT_CTF_BIG_ENDIAN : WEFT_CTF_LITTLE_ENDIAN;
    if (type->kind == WEFT_CTF_TEXT)
        read_length(self, class, type);
}

static void
read_blob(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    read_length(self, class, type);
    type->members = &weft_ctf_blob_element;
    type->n_members = 1;
    type->roles = get_roles(self, class);
    if (type->roles != 0 &&
        (type->roles != WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_UUID) || type->length != WEFT_CTF_UUID_SIZE))
        weft_ctf2_fail(self, class, _("this field cannot have that role"));
}

static WeftCtfMember *
add_members(WeftCtf2Parser *self, WeftCtfType *type, guint count)
{
    WeftCtfMember *members = weft_arena_new0(self->schema->arena, WeftCtfMember, count);

    type->members = members;
    type->n_members = count;
    return members;
}

static void
read_array(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    read_length(self, class, type);
    type->align = get_bit_count(self, class, "minimum-alignment");
    *add_members(self, type, 1) = (WeftCtfMember){"", "", weft_ctf2_need_type(self, class, "element-field-class")};
}

static void
read_selector_ranges(WeftCtf2Parser *self, const WeftJson *owner, WeftCtfMember *member)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftLabel));

    add_ranges(self, weft_ctf2_need(self, owner, "selector-field-ranges", WEFT_JSON_ARRAY), NULL, ranges);
    if (ranges->len == 0)
        weft_ctf2_fail(self, owner, _("no value chooses this option"));
    member->ranges = keep_labels(self, ranges, &member->n_ranges);
}

/* The members of a structure, or the options of a variant, which need no names. */
static void
read_members(WeftCtf2Parser *self, const WeftJson *list, WeftCtfType *type)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    WeftCtfMember *member = add_members(self, type, list->n_children);

    for (const WeftJson *item = list->first; item != NULL; item = item->next, member++) {
        if (type->kind == WEFT_CTF_STRUCT)
            weft_ctf2_need(self, item, "name", WEFT_JSON_STRING);
        else
            read_selector_ranges(self, item, member);
        member->name = member->written_name = weft_ctf2_dup_string(self, item, "name", "");
        member->type = weft_ctf2_need_type(self, item, "field-class");
        if (type->kind == WEFT_CTF_STRUCT && !g_hash_table_add(names, (gpointer)member->name))
            weft_ctf2_fail(self, item, _("this type has two fields named \"%s\""), member->name);
    }
}

static void
read_struct(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    const WeftJson *members = weft_ctf2_find(self, class, "member-classes", WEFT_JSON_ARRAY);

    type->align = get_bit_count(self, class, "minimum-alignment");
    if (members != NULL)
        read_members(self, members, type);
}

static void
read_variant(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    type->path = read_location(self, class, "selector-field-location");
    read_members(self, weft_ctf2_need(self, class, "options", WEFT_JSON_ARRAY), type);
}

static void
read_optional(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type)
{
    static const WeftLabel when_true = {NULL, 1, G_MAXUINT64};
    WeftCtfMember *member = add_members(self, type, 1);

    type->path = read_location(self, class, "selector-field-location");
    *member = (WeftCtfMember){"", "", weft_ctf2_need_type(self, class, "field-class"), &when_true, 1};
    if (weft_json_get(class, "selector-field-ranges") != NULL)
        read_selector_ranges(self, class, member);
}

static const struct {
    const char *name;
    void (*read)(WeftCtf2Parser *self, const WeftJson *class, WeftCtfType *type);
    WeftCtfType draft;
} kinds[] = {
    {"fixed-length-unsigned-integer", read_integer, {WEFT_CTF_INTEGER}},
    {"fixed-length-signed-integer", read_integer, {WEFT_CTF_INTEGER, .is_signed = TRUE}},
    {"structure", read_struct, {WEFT_CTF_STRUCT}},
    {"null-terminated-string", read_string, {WEFT_CTF_STRING, .align = 8}},
    {"static-length-string", read_string, {WEFT_CTF_TEXT, .align = 8}},
    {"dynamic-length-string", read_string, {WEFT_CTF_TEXT, .align = 8}},
    {"static-length-array", read_array, {WEFT_CTF_ARRAY}},
    {"dynamic-length-array", read_array, {WEFT_CTF_ARRAY}},
    {"static-length-blob", read_blob, {WEFT_CTF_ARRAY, .align = 8}},
    {"dynamic-length-blob", read_blob, {WEFT_CTF_ARRAY, .align = 8}},
    {"variant", read_variant, {WEFT_CTF_VARIANT, .align = 1}},
    {"optional", read_optional, {WEFT_CTF_VARIANT, .align = 1, .is_optional = TRUE}},
    {"fixed-length-floating-point-number", read_float, {WEFT_CTF_FLOAT}},
    {"fixed-length-boolean", read_bit_array, {WEFT_CTF_INTEGER, .is_boolean = TRUE}},
    {"fixed-length-bit-array", read_bit_array, {WEFT_CTF_INTEGER, .base = 16}},
    {"fixed-length-bit-map", read_bit_map, {WEFT_CTF_INTEGER, .base = 16, .is_bit_map = TRUE}},
    {"variable-length-unsigned-integer", read_integer, {WEFT_CTF_VARINT, .align = 8}},
    {"variable-length-signed-integer", read_integer, {WEFT_CTF_VARINT, .align = 8, .is_signed = TRUE}},

    /* Only in the release candidates. */
    {"fixed-length-unsigned-enumeration", read_integer, {WEFT_CTF_INTEGER}},
    {"fixed-length-signed-enumeration", read_integer, {WEFT_CTF_INTEGER, .is_signed = TRUE}},
    {"variable-length-unsigned-enumeration", read_integer, {WEFT_CTF_VARINT, .align = 8}},
    {"variable-length-signed-enumeration", read_integer, {WEFT_CTF_VARINT, .align = 8, .is_signed = TRUE}},
};

static const WeftCtfType *
read_type(WeftCtf2Parser *self, const WeftJson *class)
{
    const WeftJson *name = weft_ctf2_need(self, class, "type", WEFT_JSON_STRING);

    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!g_str_equal(kinds[i].name, name->text))
            continue;

        WeftCtfType draft = kinds[i].draft;
        GError *error = NULL;

        kinds[i].read(self, class, &draft);

        const WeftCtfType *type = self->error == NULL ? weft_ctf_schema_add_type(self->schema, &draft, &error) : NULL;

        if (error != NULL)
            weft_ctf2_take_error(self, class->place, error);
        return type;
    }
    weft_ctf2_fail(self, name, _("CTF 2 has no field class \"%s\""), name->text);
    return NULL;
}

const WeftCtfType *
weft_ctf2_need_type(WeftCtf2Parser *self, const WeftJson *object, const char *key)
{
    const WeftJson *class = weft_json_get(object, key);
    const WeftCtfType *type = NULL;

    if (class == NULL || class->kind != WEFT_JSON_STRING)
        type = read_type(self, weft_ctf2_need(self, object, key, WEFT_JSON_OBJECT));
    else if ((type = g_hash_table_lookup(self->aliases, class->text)) == NULL)
        weft_ctf2_fail(self, class, _("the type \"%s\" is not declared"), class->text);
    return type != NULL ? type : &failed_type;
}
