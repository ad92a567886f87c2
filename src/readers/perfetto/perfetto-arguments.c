#include "perfetto-arguments.h"

#include "reader.h"

#include <math.h>

#define MAX_PARTS 4096
#define MAX_DEPTH 32

typedef struct {
    WeftJson json;
    WeftJson *last; /* of its children */
} Part;

struct WeftPerfettoArguments {
    WeftPerfettoImport *import;
    GStringChunk *texts;
    gboolean has_texts;
    guint n_parts;
    Part parts[MAX_PARTS];
    Part spare; /* takes what finds no room */
};

WeftPerfettoArguments *
weft_perfetto_arguments_new(WeftPerfettoImport *import)
{
    WeftPerfettoArguments *self = g_new0(WeftPerfettoArguments, 1);

    self->import = import;
    self->texts = g_string_chunk_new(512);
    return self;
}

void
weft_perfetto_arguments_free(WeftPerfettoArguments *self)
{
    g_string_chunk_free(self->texts);
    g_free(self);
}

const WeftJson *
weft_perfetto_arguments_restart(WeftPerfettoArguments *self)
{
    if (self->has_texts)
        g_string_chunk_clear(self->texts);
    self->has_texts = FALSE;
    self->parts[0] = (Part){{WEFT_JSON_OBJECT, .key = "", .text = ""}};
    self->n_parts = 1;
    return &self->parts[0].json;
}

static const char *
keep(WeftPerfettoArguments *self, WeftSlice text)
{
    self->has_texts = TRUE;
    return g_string_chunk_insert_len(self->texts, text.start, (gssize)text.length);
}

const char *
weft_perfetto_arguments_keep(WeftPerfettoArguments *self, WeftProto text)
{
    return keep(self, weft_proto_as_text(text));
}

static Part *
add_part(WeftPerfettoArguments *self, Part *parent, const char *key, guint depth)
{
    Part *part = self->n_parts < MAX_PARTS && depth < MAX_DEPTH ? &self->parts[self->n_parts++] : &self->spare;

    *part = (Part){{WEFT_JSON_NULL, .key = key, .text = ""}};
    if (part == &self->spare) {
        weft_place_tally_add(&self->import->tally, _("an event has too many arguments, and some are left out"));
        return part;
    }
    *(parent->last != NULL ? &parent->last->next : &parent->json.first) = &part->json;
    parent->last = &part->json;
    parent->json.n_children++;
    return part;
}

static void
set(Part *part, WeftJsonKind kind, const char *text)
{
    part->json.kind = kind;
    part->json.text = text;
}

/* @type is a letter: b for a boolean, u, d, f and p for numbers and s for text. */
static void
set_scalar(WeftPerfettoArguments *self, Part *part, char type, const WeftProtoField *field)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE + 2] = "-";
    double real = weft_proto_field_to_double(field);

    if (type == 'b' || type == 's') {
        set(part, type == 'b' ? WEFT_JSON_BOOLEAN : WEFT_JSON_STRING,
            type == 's'         ? weft_perfetto_arguments_keep(self, field->bytes)
            : field->value != 0 ? "true"
                                : "false");
        return;
    }
    if (type == 'p')
        g_snprintf(text, sizeof text, "0x%" G_GINT64_MODIFIER "x", field->value);
    else if (type == 'f' && g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", real), NULL) != real)
        g_ascii_dtostr(text, sizeof text, real);
    else if (type == 'd' && (gint64)field->value < 0)
        g_strlcpy(text + 1, WEFT_DIGITS(-field->value), sizeof text - 1);
    else if (type != 'f')
        g_strlcpy(text, WEFT_DIGITS(field->value), sizeof text);
    set(part, type == 'p' || (type == 'f' && !isfinite(real)) ? WEFT_JSON_STRING : WEFT_JSON_NUMBER,
        keep(self, weft_slice_of(text)));
}

/* The older form of a value that has parts. */
static void
set_nested(WeftPerfettoArguments *self, Part *part, WeftProto message, guint depth)
{
    enum {
        TYPE = 1,
        KEY,
        MEMBER,
        ELEMENT,
        FIRST_SCALAR,
        LAST_SCALAR = 8,
        DICTIONARY = 1
    };
    WeftProto keys = message;

    for (WeftProtoField field, key; part != &self->spare && weft_proto_next(&message, &field);) {
        if (field.number == TYPE && field.value != 0) {
            set(part, field.value == DICTIONARY ? WEFT_JSON_OBJECT : WEFT_JSON_ARRAY, "");
        } else if (field.number == MEMBER || field.number == ELEMENT) {
            gboolean has_key = field.number == MEMBER && weft_proto_find(&keys, KEY, &key);

            set(part, has_key ? WEFT_JSON_OBJECT : WEFT_JSON_ARRAY, "");
            set_nested(self, add_part(self, part, has_key ? weft_perfetto_arguments_keep(self, key.bytes) : "", depth),
                       field.bytes, depth + 1);
        } else if (field.number >= FIRST_SCALAR && field.number <= LAST_SCALAR) {
            set_scalar(self, part, "dfbs"[field.number - FIRST_SCALAR], &field);
        }
    }
}

static void
add_annotation(WeftPerfettoArguments *self, Part *parent, WeftProto message, guint depth)
{
    enum {
        NAME_ID = 1,
        NESTED = 8,
        NAME = 10,
        MEMBER,
        ELEMENT,
        MESSAGE = 14,
        TEXT_ID = 17
    };
    static const char scalars[] = {[2] = 'b', [3] = 'u', [4] = 'd', [5] = 'f', [6] = 's', [7] = 'p', [9] = 's'};
    Part *part = add_part(self, parent, "", depth);

    for (WeftProtoField field; part != &self->spare && weft_proto_next(&message, &field);) {
        if (field.number < sizeof scalars && scalars[field.number] != '\0') {
            set_scalar(self, part, scalars[field.number], &field);
        } else if (field.number == NAME_ID) {
            part->json.key = weft_perfetto_import_get_text(self->import, WEFT_INTERNED_ARGUMENT_NAME, field.value);
        } else if (field.number == NAME) {
            part->json.key = weft_perfetto_arguments_keep(self, field.bytes);
        } else if (field.number == TEXT_ID) {
            set(part, WEFT_JSON_STRING,
                weft_perfetto_import_get_text(self->import, WEFT_INTERNED_ARGUMENT_TEXT, field.value));
        } else if (field.number == NESTED) {
            set_nested(self, part, field.bytes, depth + 1);
        } else if (field.number == MEMBER || field.number == ELEMENT) {
            set(part, field.number == MEMBER ? WEFT_JSON_OBJECT : WEFT_JSON_ARRAY, "");
            add_annotation(self, part, field.bytes, depth + 1);
        } else if (field.number == MESSAGE) {
            weft_place_tally_add(&self->import->tally, _("an argument of a type of the program's own is left out"));
        }
    }
}

static void
add_location(WeftPerfettoArguments *self, WeftProto location)
{
    enum {
        FILE_NAME = 2,
        FUNCTION,
        LINE
    };
    static const char *const keys[] = {[FILE_NAME] = "file", [FUNCTION] = "function", [LINE] = "line"};

    for (WeftProtoField field; weft_proto_next(&location, &field);) {
        if (field.number >= FILE_NAME && field.number <= LINE)
            set_scalar(self, add_part(self, self->parts, keys[field.number], 0), field.number == LINE ? 'u' : 's',
                       &field);
    }
}

gboolean
weft_perfetto_arguments_add(WeftPerfettoArguments *self, const WeftProtoField *field)
{
    enum {
        ANNOTATION = 4,
        TASK = 5,
        LOG = 21,
        LOCATION = 33,
        LOCATION_ID = 34
    };
    enum {
        PART_LOCATION_ID = 1,
        LOG_BODY_ID = 2
    };

    if (field->number == ANNOTATION) {
        add_annotation(self, self->parts, field->bytes, 0);
    } else if (field->number == LOCATION) {
        add_location(self, field->bytes);
    } else if (field->number == TASK || field->number == LOG || field->number == LOCATION_ID) {
        guint64 id = field->number == LOCATION_ID ? field->value : weft_proto_get(field->bytes, PART_LOCATION_ID).value;

        if (field->number == LOG)
            set(add_part(self, self->parts, "message", 0), WEFT_JSON_STRING,
                weft_perfetto_import_get_text(self->import, WEFT_INTERNED_LOG_BODY,
                                              weft_proto_get(field->bytes, LOG_BODY_ID).value));
        add_location(self,
                     weft_perfetto_sequence_get_message(self->import->sequence, WEFT_INTERNED_SOURCE_LOCATION, id));
    } else {
        return FALSE;
    }
    return TRUE;
}
