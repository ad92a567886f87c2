#include "dat-types.h"

#include "dat-plan.h"
#include "printk.h"
#include "scanning.h"
#include "slice-vocabulary.h"
#include "value-list.h"

#define N_TYPES 65536
#define PRINT_TITLE "\nprint fmt: "

typedef enum {
    PLAIN,
    PRINTED, /* `print` or `bputs`: an ip and a line */
    PACKED,  /* `bprint`: an ip, a format and its arguments */
    STACK,
} Manner;

typedef struct {
    WeftDatPlan plan;
    Manner manner;
    gboolean is_flat;
    WeftValueList *lists; /* one a field, for arrays */
    GString **texts;      /* likewise, for text that is made up */
} Type;

struct WeftDatTypes {
    const WeftDatFile *file;
    WeftDatNames *names;
    struct tep_handle *parser;
    GHashTable *formats; /* from a number to a WeftDatFormat that has not been parsed */
    GPtrArray *made;     /* of Type */
    Type **types;        /* by number */
    guint limit;
    GString *text;
    WeftTracepointField message[2];
};

static void
type_free(gpointer data)
{
    Type *type = data;

    for (guint i = 0; i < type->plan.event.n_fields; i++) {
        if (type->texts[i] != NULL)
            g_string_free(type->texts[i], TRUE);
    }
    weft_value_list_free_all(type->lists, type->plan.event.n_fields);
    g_free(type->texts);
    g_free(type);
}

WeftDatTypes *
weft_dat_types_new(const WeftDatFile *file, WeftDatNames *names)
{
    WeftDatTypes *self = g_new0(WeftDatTypes, 1);

    self->file = file;
    self->names = names;
    self->parser = tep_alloc();
    self->formats = g_hash_table_new(NULL, NULL);
    self->made = g_ptr_array_new_with_free_func(type_free);
    self->text = g_string_new(NULL);
    tep_set_loglevel(TEP_LOG_NONE);
    tep_set_long_size(self->parser, (int)file->long_size);
    for (guint i = 0; i < file->formats->len; i++) {
        WeftDatFormat *format = &g_array_index(file->formats, WeftDatFormat, i);
        char head[256] = "";
        const char *id = strstr(memcpy(head, format->text.start, MIN(format->text.length, sizeof head - 1)), "\nID: ");
        guint64 number = 0;

        if (id != NULL && weft_scan_decimal(id + strlen("\nID: "), &number) != NULL && number < N_TYPES) {
            g_hash_table_insert(self->formats, GUINT_TO_POINTER((guint)number), format);
            self->limit = MAX(self->limit, (guint)number + 1);
        }
    }
    self->types = g_new0(Type *, self->limit);
    return self;
}

void
weft_dat_types_free(WeftDatTypes *self)
{
    g_ptr_array_unref(self->made);
    g_hash_table_unref(self->formats);
    g_string_free(self->text, TRUE);
    g_free(self->types);
    tep_free(self->parser);
    g_free(self);
}

static Manner
choose_manner(const WeftDatPlan *plan)
{
    const WeftTracepoint *event = &plan->event;
    WeftDatStepKind last = event->n_fields > 0 ? plan->steps[event->n_fields - 1].kind : WEFT_DAT_STEP_INTEGER;

    if (event->n_fields == 2 && last != WEFT_DAT_STEP_INTEGER && last != WEFT_DAT_STEP_ARRAY &&
        (weft_slice_is(event->name, "print") || weft_slice_is(event->name, "bputs")))
        return PRINTED;
    if (event->n_fields == 3 && weft_slice_is(event->name, "bprint") &&
        plan->steps[1].kind == WEFT_DAT_STEP_CONSTANT_TEXT)
        return PACKED;
    if (last == WEFT_DAT_STEP_ARRAY &&
        (weft_slice_is(event->name, "kernel_stack") || weft_slice_is(event->name, "user_stack")))
        return STACK;
    return PLAIN;
}

static Type *
make_type(WeftDatTypes *self, guint number)
{
    const WeftDatFormat *format = NULL;

    if (!g_hash_table_steal_extended(self->formats, GUINT_TO_POINTER(number), NULL, (gpointer *)&format))
        return NULL;

    g_autofree char *text = g_strndup(format->text.start, format->text.length);
    const char *title = strstr(text, PRINT_TITLE) ?: text + strlen(text);
    g_autofree char *layout = g_strdup_printf("%.*s" PRINT_TITLE "\"\"\n", (int)(title - text), text);
    struct tep_event *parsed = NULL;

    if (tep_parse_format(self->parser, &parsed, layout, strlen(layout), format->system) != 0 || parsed->name == NULL)
        return NULL;

    Type *type = g_new(Type, 1);

    type->plan = weft_dat_plan_make(parsed, *title != '\0' ? title + strlen(PRINT_TITLE) : "", self->file->long_size,
                                    self->file->arena);
    type->plan.min_size = MAX(type->plan.min_size, WEFT_DAT_COMMON_SIZE);
    type->manner = choose_manner(&type->plan);
    type->is_flat = type->manner == PLAIN;
    for (guint i = 0; i < type->plan.event.n_fields; i++)
        type->is_flat &= type->plan.steps[i].kind != WEFT_DAT_STEP_ARRAY;
    type->lists = g_new0(WeftValueList, type->plan.event.n_fields);
    type->texts = g_new0(GString *, type->plan.event.n_fields);
    if (type->manner == PACKED)
        type->plan.event.n_fields--;
    g_ptr_array_add(self->made, type);
    return self->types[number] = type;
}

/* A whole word is loaded, since a branch on the size would be mispredicted. */
static inline guint64
load_integer(const WeftDatTypes *self, const guint8 *at, guint size, gboolean is_signed)
{
    gboolean is_big_endian = self->file->is_big_endian;
    guint spare = 64 - 8 * size;
    guint64 value = weft_dat_load(at, 8, is_big_endian) << (is_big_endian ? 0 : spare) >> spare;
    guint64 sign = (guint64)(is_signed != FALSE) << (8 * size - 1);

    return (value ^ sign) - sign;
}

/* What lies outside the record is left out. */
static inline WeftSlice
find_extent(const WeftDatTypes *self, const WeftDatStep *step, const guint8 *record, gsize size)
{
    gsize start = step->offset;
    gsize length = step->extent == WEFT_EXTENT_REST ? size : step->size;

    if (step->extent >= WEFT_EXTENT_LOCATED) {
        guint64 word = load_integer(self, record + step->offset, 4, FALSE);

        start = (word & 0xffff) + (step->extent == WEFT_EXTENT_RELATIVE ? step->offset + 4 : 0);
        start = MIN(start, size);
        length = word >> 16;
    }
    return (WeftSlice){(const char *)record + start, MIN(length, size - start)};
}

static WeftSlice
name_address(WeftDatTypes *self, WeftDatStepKind kind, guint64 address, GString **room)
{
    guint64 start = address;
    const char *name = kind == WEFT_DAT_STEP_CONSTANT_TEXT ? weft_dat_names_find_string(self->names, address)
                                                           : weft_dat_names_find_function(self->names, address, &start);

    if (name != NULL && (kind != WEFT_DAT_STEP_PLACE || start == address))
        return weft_slice_of(name);
    *room = *room != NULL ? *room : g_string_new(NULL);
    if (name != NULL)
        g_string_printf(*room, "%s+0x%" G_GINT64_MODIFIER "x", name, address - start);
    else
        g_string_printf(*room, "0x%" G_GINT64_MODIFIER "x", address);
    return (WeftSlice){(*room)->str, (*room)->len};
}

static void
decode_bytes(WeftDatTypes *self, Type *type, guint index, const guint8 *record, gsize size)
{
    const WeftDatStep *step = &type->plan.steps[index];
    WeftTracepointField *field = &type->plan.event.fields[index];
    WeftSlice bytes = find_extent(self, step, record, size);

    if (step->kind == WEFT_DAT_STEP_ARRAY) {
        field->value = bytes.length / step->element_size;

        guint64 *numbers = weft_value_list_reserve(&type->lists[index], field->value);

        for (gsize i = 0; i < field->value; i++)
            numbers[i] = load_integer(self, (const guint8 *)bytes.start + i * step->element_size, step->element_size,
                                      field->has_signed_elements);
        field->numbers = numbers;
        return;
    }
    if (step->kind == WEFT_DAT_STEP_TEXT)
        bytes.length = strnlen(bytes.start, bytes.length);
    else
        bytes = name_address(self, step->kind, load_integer(self, record + step->offset, step->size, FALSE),
                             &type->texts[index]);
    field->text = bytes.start;
    field->value = bytes.length;
}

static inline void
decode_field(WeftDatTypes *self, Type *type, guint index, const guint8 *record, gsize size)
{
    const WeftDatStep *step = &type->plan.steps[index];
    WeftTracepointField *field = &type->plan.event.fields[index];

    if (G_LIKELY(step->kind == WEFT_DAT_STEP_INTEGER))
        field->value = load_integer(self, record + step->offset, step->size, field->kind == WEFT_FIELD_SIGNED);
    else
        decode_bytes(self, type, index, record, size);
}

static void
make_message(WeftDatTypes *self, WeftTracepoint *event, WeftSlice line)
{
    while (line.length > 0 && g_ascii_isspace(line.start[line.length - 1]))
        line.length--;
    self->message[0] = event->fields[0];
    self->message[1] = weft_tracepoint_field_of_text(WEFT_SLICE_OF_LITERAL("buf"), line);
    event->fields = self->message;
}

/* The callers are innermost first, and end with all ones or with zeros. */
static WeftSlice
make_call_chain(WeftDatTypes *self, Type *type)
{
    guint index = type->plan.event.n_fields - 1;
    const WeftTracepointField *callers = &type->plan.event.fields[index];
    const WeftTracepointField *size = weft_tracepoint_find(&type->plan.event, "size");
    guint64 all_ones = G_MAXUINT64 >> (64 - 8 * type->plan.steps[index].element_size);
    gsize limit = size != NULL && size->value > 0 ? MIN(size->value, callers->value) : callers->value;
    gsize count = 0;

    while (count < limit && callers->numbers[count] != 0 && callers->numbers[count] != all_ones)
        count++;
    g_string_truncate(self->text, 0);
    while (count-- > 0) {
        WeftSlice name = name_address(self, WEFT_DAT_STEP_FUNCTION, callers->numbers[count], &type->texts[index]);

        g_string_append_len(self->text, name.start, (gssize)name.length);
        if (count > 0)
            g_string_append_c(self->text, WEFT_SAMPLE_SEPARATOR);
    }
    return (WeftSlice){self->text->str, self->text->len};
}

int
weft_dat_types_decode(WeftDatTypes *self, const guint8 *record, gsize size, WeftTracepoint *event,
                      WeftFtraceContext *context)
{
    WeftDatCommon common = weft_dat_common_load(record, self->file->is_big_endian);
    Type *type = common.type < self->limit ? self->types[common.type] ?: make_type(self, common.type) : NULL;

    if (G_UNLIKELY(type == NULL || size < type->plan.min_size))
        return -1;
    context->flags = (int)common.flags;
    context->preempt_count = (int)common.preempt_count;
    context->tid = common.tid;
    for (guint i = 0; i < type->plan.event.n_fields; i++)
        decode_field(self, type, i, record, size);
    *event = type->plan.event;
    if (type->manner == PRINTED) {
        make_message(self, event, weft_tracepoint_field_get_text(&event->fields[1]));
    } else if (type->manner == PACKED) {
        gsize offset = type->plan.steps[2].offset;

        weft_printk_format(self->text, event->fields[1].text, (WeftSlice){(const char *)record + offset, size - offset},
                           self->file, self->names);
        make_message(self, event, (WeftSlice){self->text->str, self->text->len});
    } else if (type->manner == STACK) {
        context->call_chain = make_call_chain(self, type);
        event->n_fields = 0;
    }
    return (int)common.type;
}

guint
weft_dat_types_get_limit(const WeftDatTypes *self)
{
    return self->limit;
}

gboolean
weft_dat_types_is_flat(const WeftDatTypes *self, guint type, gsize *min_size)
{
    *min_size = self->types[type]->plan.min_size;
    return self->types[type]->is_flat;
}

WeftValueList *
weft_dat_types_put_flat(WeftDatTypes *self, guint type, const guint8 *record, gsize size, WeftEventWriter *out)
{
    Type *flat = self->types[type];
    WeftValueList *column = weft_event_writer_get_columns(out);

    for (guint i = 0, end = flat->plan.event.n_fields; i < end; i++) {
        const WeftTracepointField *field = &flat->plan.event.fields[i];

        decode_field(self, flat, i, record, size);
        weft_event_column_add(column++, field->kind == WEFT_FIELD_STRING
                                            ? weft_event_writer_intern(out, field->text, field->value)
                                            : field->value);
    }
    return column;
}
