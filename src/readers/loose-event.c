#include "loose-event.h"

#include "byte-buffer.h"
#include "digits.h"
#include "reader.h"
#include "units.h"
#include "value-list.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Bounds on all classes together. */
#define MAX_CLASSES 16384
#define MAX_FIELDS (1u << 19)

#define N_RECENT 256
#define MAX_NAME_LENGTH 250
#define MAX_DEPTH 32
#define MAX_EXACT_DIGITS 15

/* Besides the kinds of field. */
enum {
    CLOSE = WEFT_FIELD_VARIANT + 1,
    NUMBERS,
    TEXTS
};

/* An event's shape is a Token and a name for each field, and then its own name. No byte of it is zero. */
typedef struct {
    guint8 kind_and_1;
    guint8 scope_and_1;
    guint8 base;
    guint8 length_and_1; /* of the name that follows */
} Token;

typedef struct {
    WeftEventClass class;
    const WeftField **leaves; /* all but the structures, in the order of adding */
    guint n_leaves;
    WeftSlice shape;
} Class;

#define MAX_LABELLED 8

typedef struct {
    gsize place; /* of its token in the shape */
    WeftField type;
} Labelled;

struct WeftLooseEvent {
    WeftEventSink *sink;
    const char *path;
    GHashTable *classes;           /* from a shape to its Class */
    const Class *recent[N_RECENT]; /* by the hash of the shape */
    gsize n_fields;
    const Class *other; /* for events that find no room, once there is one */

    WeftByteBuffer shape;
    WeftValueList values; /* for text, its length */
    WeftByteBuffer texts;
    WeftScope scope;
    guint depth;
    Labelled labelled[MAX_LABELLED];
    guint n_labelled;
    gboolean has_cut_name;
    gboolean has_cut_text;
};

static guint
hash_shape(gconstpointer shape)
{
    return (guint)XXH3_64bits(shape, strlen(shape));
}

WeftLooseEvent *
weft_loose_event_new(WeftEventSink *sink, const char *path)
{
    WeftLooseEvent *self = g_new(WeftLooseEvent, 1);

    *self = (WeftLooseEvent){sink, path, g_hash_table_new(hash_shape, g_str_equal)};
    weft_byte_buffer_reserve(&self->texts, 1);
    return self;
}

void
weft_loose_event_free(WeftLooseEvent *self)
{
    g_hash_table_unref(self->classes);
    weft_byte_buffer_clear(&self->shape);
    weft_byte_buffer_clear(&self->texts);
    g_free(self->values.values);
    g_free(self);
}

void
weft_loose_event_set_scope(WeftLooseEvent *self, WeftScope scope)
{
    self->scope = scope;
}

G_NO_INLINE static gsize
cut_name(WeftLooseEvent *self)
{
    if (!self->has_cut_name)
        weft_event_sink_warn(self->sink, _("%s: names of events and fields are cut after %d bytes"), self->path,
                             MAX_NAME_LENGTH);
    self->has_cut_name = TRUE;
    return MAX_NAME_LENGTH;
}

G_NO_INLINE static gsize
cut_text(WeftLooseEvent *self)
{
    if (!self->has_cut_text)
        weft_event_sink_warn(self->sink, _("%s: values longer than 1 MiB are cut there"), self->path);
    self->has_cut_text = TRUE;
    return WEFT_SINK_MAX_TEXT_LENGTH;
}

static inline void
add_token(WeftLooseEvent *self, guint kind, guint base, WeftSlice name)
{
    gsize length = G_LIKELY(name.length <= MAX_NAME_LENGTH) ? name.length : cut_name(self);
    guint8 *at = weft_byte_buffer_reserve(&self->shape, sizeof(Token) + length);

    *(Token *)at = (Token){(guint8)(kind + 1), (guint8)(self->scope + 1), (guint8)base, (guint8)(length + 1)};
    for (gsize i = 0; i < length; i++)
        at[sizeof(Token) + i] = name.start[i] != '\0' ? (guint8)name.start[i] : ' ';
    self->shape.size += sizeof(Token) + length;
}

static inline void
add_number(WeftLooseEvent *self, guint kind, guint base, WeftSlice name, guint64 value)
{
    add_token(self, kind, base, name);
    weft_value_list_add(&self->values, value);
}

static inline void
add_text_value(WeftLooseEvent *self, WeftSlice text)
{
    if (G_UNLIKELY(text.length > WEFT_SINK_MAX_TEXT_LENGTH))
        text.length = cut_text(self);
    weft_value_list_add(&self->values, text.length);
    weft_byte_buffer_append(&self->texts, text.start, text.length);
}

void
weft_loose_event_add_signed(WeftLooseEvent *self, WeftSlice name, gint64 value)
{
    add_number(self, WEFT_FIELD_SIGNED, 10, name, (guint64)value);
}

void
weft_loose_event_add_unsigned(WeftLooseEvent *self, WeftSlice name, guint64 value, guint base)
{
    add_number(self, WEFT_FIELD_UNSIGNED, base, name, value);
}

void
weft_loose_event_add_labelled(WeftLooseEvent *self, WeftSlice name, guint64 value, const WeftField *type)
{
    if (self->n_labelled < MAX_LABELLED)
        self->labelled[self->n_labelled++] = (Labelled){self->shape.size, *type};
    add_number(self, type->kind, type->base, name, value);
}

void
weft_loose_event_add_boolean(WeftLooseEvent *self, WeftSlice name, gboolean value)
{
    add_number(self, WEFT_FIELD_BOOLEAN, 10, name, value != FALSE);
}

void
weft_loose_event_add_float(WeftLooseEvent *self, WeftSlice name, double value)
{
    add_number(self, WEFT_FIELD_FLOAT, 10, name, weft_bits_of_double(value));
}

void
weft_loose_event_add_text(WeftLooseEvent *self, WeftSlice name, WeftSlice text)
{
    add_token(self, WEFT_FIELD_STRING, 10, name);
    add_text_value(self, text);
}

void
weft_loose_event_add_numbers(WeftLooseEvent *self, WeftSlice name, const guint64 *values, gsize count, guint base)
{
    add_number(self, NUMBERS, base, name, count);
    for (gsize i = 0; i < count; i++)
        weft_value_list_add(&self->values, values[i]);
}

void
weft_loose_event_add_texts(WeftLooseEvent *self, WeftSlice name, const WeftSlice *texts, gsize count)
{
    add_number(self, TEXTS, 10, name, count);
    for (gsize i = 0; i < count; i++)
        add_text_value(self, texts[i]);
}

static gboolean
add_hexadecimal(WeftLooseEvent *self, WeftSlice name, WeftSlice text)
{
    guint64 value = 0;

    for (gsize i = 2; i < text.length; i++) {
        if (!g_ascii_isxdigit(text.start[i]) || value >> 60 != 0)
            return FALSE;
        value = value << 4 | (guint64)g_ascii_xdigit_value(text.start[i]);
    }
    weft_loose_event_add_unsigned(self, name, value, 16);
    return TRUE;
}

static gboolean
add_long_real(WeftLooseEvent *self, WeftSlice name, WeftSlice text)
{
    char copy[64] = "";
    char *end;

    memcpy(copy, text.start, MIN(text.length, sizeof copy - 1));

    double value = g_ascii_strtod(copy, &end);

    /* A hash such as "12e45678" is no number. */
    if ((gsize)(end - copy) != text.length || strpbrk(copy + 1, ".+-") == NULL || strpbrk(copy, "xX") != NULL)
        return FALSE;
    weft_loose_event_add_float(self, name, value);
    return TRUE;
}

static gboolean
add_decimal(WeftLooseEvent *self, WeftSlice name, WeftSlice text)
{
    gboolean is_negative = text.start[0] == '-';
    const char *first = text.start + is_negative, *end = text.start + text.length, *at = first;
    guint64 digits = 0;
    double scale = 1;

    for (; at < end && g_ascii_isdigit(*at); at++) {
        if (__builtin_mul_overflow(digits, 10, &digits) || __builtin_add_overflow(digits, *at - '0', &digits))
            return FALSE;
    }

    /* Zeros in front, as in a file's mode, would be lost. */
    if (at == first || (*first == '0' && at > first + 1) || (is_negative && digits > (guint64)G_MAXINT64 + 1))
        return FALSE;

    /* A real could not hold all of 1700000000123456789.0. */
    if (at == end || (end - first > MAX_EXACT_DIGITS && end - at == 2 && at[0] == '.' && at[1] == '0')) {
        add_number(self, is_negative || digits <= G_MAXINT64 ? WEFT_FIELD_SIGNED : WEFT_FIELD_UNSIGNED, 10, name,
                   is_negative ? -digits : digits);
        return TRUE;
    }
    if (*at != '.' && g_ascii_tolower(*at) != 'e')
        return FALSE;
    if (*at != '.' || end - first > MAX_EXACT_DIGITS)
        return add_long_real(self, name, text);
    for (at++; at < end && g_ascii_isdigit(*at); at++) {
        digits = 10 * digits + (guint64)(*at - '0');
        scale *= 10;
    }
    if (at < end || scale == 1)
        return scale > 1 && add_long_real(self, name, text);
    weft_loose_event_add_float(self, name, (is_negative ? -(double)digits : (double)digits) / scale);
    return TRUE;
}

static inline gboolean
add_if_number(WeftLooseEvent *self, WeftSlice name, WeftSlice text)
{
    gboolean is_hexadecimal = text.length > 2 && text.start[0] == '0' && text.start[1] == 'x';
    guint64 value;

    if (weft_digits_read(text.start, text.length, &value) && value <= G_MAXINT64 &&
        (*text.start != '0' || text.length == 1)) {
        add_number(self, WEFT_FIELD_SIGNED, 10, name, value);
        return TRUE;
    }
    return text.length > 0 && (is_hexadecimal ? add_hexadecimal(self, name, text) : add_decimal(self, name, text));
}

void
weft_loose_event_add_guessed(WeftLooseEvent *self, WeftSlice name, WeftSlice text)
{
    if (!add_if_number(self, name, text))
        weft_loose_event_add_text(self, name, text);
}

void
weft_loose_event_add_json_number(WeftLooseEvent *self, WeftSlice name, WeftSlice text)
{
    if (add_if_number(self, name, text))
        return;

    g_autofree char *copy = g_strndup(text.start, text.length);

    if (strpbrk(copy, "eE") != NULL)
        weft_loose_event_add_float(self, name, g_ascii_strtod(copy, NULL));
    else
        weft_loose_event_add_text(self, name, text);
}

void
weft_loose_event_open(WeftLooseEvent *self, WeftSlice name)
{
    if (self->depth++ < MAX_DEPTH)
        add_token(self, WEFT_FIELD_STRUCT, 10, name);
}

void
weft_loose_event_close(WeftLooseEvent *self)
{
    if (self->depth > 0 && --self->depth < MAX_DEPTH)
        add_token(self, CLOSE, 10, (WeftSlice){0});
}

void
weft_loose_event_discard(WeftLooseEvent *self)
{
    self->shape.size = self->texts.size = self->values.count = 0;
    self->scope = WEFT_SCOPE_PAYLOAD;
    self->depth = self->n_labelled = 0;
}

static guint
kind_of(const Token *token)
{
    return token->kind_and_1 - 1u;
}

static const Token *
next_token(const Token *token)
{
    return (const Token *)((const guint8 *)(token + 1) + token->length_and_1 - 1);
}

/* Past the members too, if it is a structure. */
static const Token *
skip_field(const Token *token)
{
    for (int depth = 0;; token = next_token(token)) {
        depth += (kind_of(token) == WEFT_FIELD_STRUCT) - (kind_of(token) == CLOSE);
        if (depth == 0)
            return next_token(token);
    }
}

typedef struct {
    WeftArena *arena;
    Class *class;
    gsize n_fields;
    const WeftLooseEvent *event;
} Maker;

void
weft_labels_copy_to(WeftField *field, const WeftField *type, WeftArena *arena)
{
    WeftLabel *labels = weft_arena_copy(arena, type->labels, type->n_labels * sizeof *labels);

    for (guint i = 0; i < type->n_labels; i++)
        labels[i].text = weft_arena_strdup(arena, labels[i].text);
    field->labels = labels;
    field->n_labels = type->n_labels;
    field->is_bit_map = type->is_bit_map;
}

static void make_field(Maker *maker, const Token *token, WeftField *field);

/* Gives @parent the fields from @token up to the end of its members; a scope's own are only those in it. */
static void
make_members(Maker *maker, const Token *token, WeftField *parents, gboolean are_scopes)
{
    WeftField *members[WEFT_N_SCOPES] = {0};

    for (const Token *at = token; kind_of(at) != CLOSE; at = skip_field(at))
        parents[are_scopes ? at->scope_and_1 - 1 : 0].n_children++;
    for (; kind_of(token) != CLOSE; token = skip_field(token)) {
        guint index = are_scopes ? token->scope_and_1 - 1u : 0;

        if (members[index] == NULL)
            parents[index].children = members[index] =
                weft_arena_new0(maker->arena, WeftField, parents[index].n_children);
        make_field(maker, token, members[index]++);
    }
}

static void
make_field(Maker *maker, const Token *token, WeftField *field)
{
    guint kind = kind_of(token);
    WeftFieldKind own = kind == TEXTS ? WEFT_FIELD_STRING : kind == NUMBERS ? WEFT_FIELD_UNSIGNED : kind;
    const char *name = weft_arena_strndup(maker->arena, (const char *)(token + 1), token->length_and_1 - 1u);

    *field = (WeftField){name, own, token->base, own == WEFT_FIELD_BOOLEAN ? 1 : 64};
    maker->n_fields++;
    for (const Labelled *at = maker->event->labelled; at < maker->event->labelled + maker->event->n_labelled; at++) {
        if (maker->event->shape.bytes + at->place == (const guint8 *)token)
            weft_labels_copy_to(field, &at->type, maker->arena);
    }
    if (kind == WEFT_FIELD_STRUCT) {
        make_members(maker, next_token(token), field, FALSE);
        return;
    }
    if (kind != own) {
        field->name = "";
        *field = (WeftField){name, WEFT_FIELD_ARRAY, .children = weft_arena_copy(maker->arena, field, sizeof *field),
                             .n_children = 1};
    }
    maker->class->leaves[maker->class->n_leaves++] = field;
}

/* The class of the shape so far, which ends with @name. */
static Class *
make_class(WeftLooseEvent *self, WeftSlice name)
{
    WeftArena *arena = weft_event_sink_get_arena(self->sink);
    Maker maker = {arena, weft_arena_new0(arena, Class, 1), .event = self};
    const Token *first = (const Token *)self->shape.bytes;
    gsize n_tokens = 0;

    for (const Token *at = first; (const guint8 *)at < self->shape.bytes + self->shape.size; at = next_token(at))
        n_tokens++;
    maker.class->leaves = weft_arena_new0(arena, const WeftField *, n_tokens);
    maker.class->class.name =
        name.length > 0 ? weft_arena_strndup(arena, name.start, MIN(name.length, MAX_NAME_LENGTH)) : "";
    for (guint scope = 0; scope < WEFT_N_SCOPES; scope++)
        maker.class->class.scopes[scope] = (WeftField){"", WEFT_FIELD_STRUCT};
    make_members(&maker, first, maker.class->class.scopes, TRUE);
    weft_event_class_number_columns(&maker.class->class);
    self->n_fields += maker.n_fields;
    return maker.class;
}

/* Takes values from the front of those that were added. */
typedef struct {
    const guint64 *value;
    const char *text;
} Values;

static inline WeftSlice
take_text(Values *values)
{
    WeftSlice text = {values->text, *values->value++};

    values->text += text.length;
    return text;
}

static inline void
put_value(WeftEventSink *sink, const WeftField *field, Values *values)
{
    if (field->kind == WEFT_FIELD_STRING) {
        WeftSlice text = take_text(values);

        weft_event_sink_put_text(sink, field, text.start, text.length);
    } else {
        weft_event_sink_put(sink, field, *values->value++);
    }
}

static void
put_event(WeftLooseEvent *self, const Class *class, gint64 time_ns, int cpu)
{
    Values values = {self->values.values, (const char *)self->texts.bytes};

    weft_event_sink_begin(self->sink, &class->class, time_ns, cpu);
    for (guint i = 0; i < class->n_leaves; i++) {
        const WeftField *field = class->leaves[i];
        guint64 n_elements = field->kind == WEFT_FIELD_ARRAY ? *values.value : 0;

        put_value(self->sink, field, &values);
        while (n_elements-- > 0)
            put_value(self->sink, field->children, &values);
    }
}

static void
describe_value(GString *out, guint kind, Values *values)
{
    if (kind == WEFT_FIELD_STRING || kind == TEXTS) {
        WeftSlice text = take_text(values);

        g_string_append_len(out, text.start, (gssize)text.length);
    } else if (kind == WEFT_FIELD_FLOAT) {
        double real;

        memcpy(&real, values->value++, sizeof real);
        weft_append_real(out, real, FALSE);
    } else if (kind == WEFT_FIELD_SIGNED) {
        g_string_append_printf(out, "%" G_GINT64_FORMAT, (gint64)*values->value++);
    } else {
        g_string_append(out, WEFT_DIGITS(*values->value++));
    }
}

/* Turns the event into one that has its name and its fields as text. */
static const Class *
make_other(WeftLooseEvent *self, WeftSlice name)
{
    g_autoptr(GString) fields = g_string_new(NULL);
    Values values = {self->values.values, (const char *)self->texts.bytes};
    const guint8 *end = self->shape.bytes + self->shape.size;

    for (const Token *at = (const Token *)self->shape.bytes; (const guint8 *)at < end; at = next_token(at)) {
        guint kind = kind_of(at);

        if (kind == WEFT_FIELD_STRUCT || kind == CLOSE)
            continue;
        g_string_append_printf(fields, "%s%.*s=", fields->len > 0 ? " " : "", at->length_and_1 - 1,
                               (const char *)(at + 1));
        for (guint64 count = kind == NUMBERS || kind == TEXTS ? *values.value++ : 1; count > 0; count--) {
            describe_value(fields, kind, &values);
            g_string_append(fields, count > 1 ? "," : "");
        }
    }
    weft_loose_event_discard(self);
    weft_loose_event_add_text(self, weft_slice_of("name"), name);
    weft_loose_event_add_text(self, weft_slice_of("fields"), (WeftSlice){fields->str, fields->len});
    add_token(self, CLOSE, 10, (WeftSlice){0});
    if (self->other == NULL) {
        self->other = make_class(self, weft_slice_of("other"));
        weft_event_sink_warn(
            self->sink, _("%s: it has too many kinds of event; the later kinds are all named \"other\""), self->path);
    }
    return self->other;
}

/* The addresses of labels follow the tokens, seven bits a byte. */
static WeftSlice
terminate_shape(WeftLooseEvent *self)
{
    guint8 *at = weft_byte_buffer_reserve(&self->shape, 2 * sizeof(guintptr) * MAX_LABELLED + 1);

    for (guint i = 0; i < self->n_labelled; i++) {
        for (guintptr address = (guintptr)self->labelled[i].type.labels; address != 0; address >>= 7)
            *at++ = (guint8)(address | 0x80);
    }
    *at = '\0';
    return (WeftSlice){(const char *)self->shape.bytes, (gsize)(at - self->shape.bytes)};
}

/* NULL if there is no room for it. */
static const Class *
ensure_class(WeftLooseEvent *self, WeftSlice shape, WeftSlice name)
{
    Class *class = g_hash_table_lookup(self->classes, shape.start);

    if (class == NULL && g_hash_table_size(self->classes) < MAX_CLASSES && self->n_fields < MAX_FIELDS) {
        char *copy = weft_arena_strdup(weft_event_sink_get_arena(self->sink), shape.start);

        class = make_class(self, name);
        class->shape = (WeftSlice){copy, shape.length};
        g_hash_table_insert(self->classes, copy, class);
    }
    return class;
}

void
weft_loose_event_write(WeftLooseEvent *self, WeftSlice name, gint64 time_ns, int cpu)
{
    while (self->depth > 0)
        weft_loose_event_close(self);
    self->scope = WEFT_SCOPE_PAYLOAD;
    add_token(self, CLOSE, 10, name);

    WeftSlice shape = terminate_shape(self);
    const Class **recent = &self->recent[XXH3_64bits(shape.start, shape.length) % N_RECENT];

    if (*recent == NULL || (*recent)->shape.length != shape.length ||
        memcmp((*recent)->shape.start, shape.start, shape.length) != 0)
        *recent = ensure_class(self, shape, name);
    put_event(self, *recent != NULL ? *recent : make_other(self, name), time_ns, cpu);
    weft_loose_event_discard(self);
}
