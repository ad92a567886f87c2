#include "dat-plan.h"

#include "print-format.h"

#define MAX_FIELDS 256
#define MAX_OFFSET (1 << 24)

static gboolean
is_integer_size(guint size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static WeftDatStep
make_step(const struct tep_format_field *field, gboolean is_syscall)
{
    gboolean is_char = strstr(field->type, "char") != NULL && strstr(field->type, "unsigned") == NULL;
    WeftDatStep step = {WEFT_DAT_STEP_INTEGER, WEFT_EXTENT_FIXED, (guint)field->offset, (guint)field->size,
                        is_integer_size(field->elementsize) ? field->elementsize : 1};

    /* A stack's array is declared with eight callers, and has as many as there were. */
    if ((field->flags & TEP_FIELD_IS_DYNAMIC) != 0 && field->size == 4)
        step.extent = (field->flags & TEP_FIELD_IS_RELATIVE) != 0 ? WEFT_EXTENT_RELATIVE : WEFT_EXTENT_LOCATED;
    else if (field->size == 0 || (g_str_equal(field->name, "caller") && g_str_has_suffix(field->event->name, "_stack")))
        step.extent = WEFT_EXTENT_REST;
    if (step.extent != WEFT_EXTENT_FIXED || (field->flags & TEP_FIELD_IS_ARRAY) != 0 || !is_integer_size(step.size))
        step.kind = is_char && (field->flags & TEP_FIELD_IS_POINTER) == 0 ? WEFT_DAT_STEP_TEXT : WEFT_DAT_STEP_ARRAY;
    else if (is_char && (field->flags & TEP_FIELD_IS_POINTER) != 0 && !is_syscall)
        step.kind = WEFT_DAT_STEP_CONSTANT_TEXT;
    return step;
}

/* @conversion is the end of a directive such as "%lx" or "%pS". The addresses of a page fault are printed as symbols
 * too, but are mostly a program's. */
static void
heed_conversion(WeftDatPlan *self, int index, const char *conversion)
{
    WeftTracepointField *field = &self->event.fields[index];

    if (strchr("xXp", conversion[0]) != NULL && field->kind == WEFT_FIELD_UNSIGNED)
        field->base = 16;
    if (conversion[0] == 'p' && conversion[1] != '\0' && strchr("sSfFB", conversion[1]) != NULL &&
        !g_str_has_prefix(self->event.name.start, "page_fault")) {
        self->steps[index].kind = g_ascii_islower(conversion[1]) ? WEFT_DAT_STEP_FUNCTION : WEFT_DAT_STEP_PLACE;
        *field = (WeftTracepointField){field->name, WEFT_FIELD_STRING};
    }
}

static void
heed_print_format(WeftDatPlan *self, const char *text, WeftArena *arena)
{
    g_autoptr(GArray) hints = weft_print_format_dup_hints(text, arena);

    for (guint i = 0; i < hints->len; i++) {
        const WeftPrintHint *hint = &g_array_index(hints, WeftPrintHint, i);
        g_autofree char *name = g_strndup(hint->field.start, hint->field.length);
        const WeftTracepointField *found = weft_tracepoint_find(&self->event, name);
        int index = found != NULL ? (int)(found - self->event.fields) : -1;

        if (index < 0 || self->steps[index].kind != WEFT_DAT_STEP_INTEGER)
            continue;

        WeftTracepointField *field = &self->event.fields[index];

        if (hint->conversion != NULL) {
            heed_conversion(self, index, hint->conversion);
        } else if (field->n_labels == 0) {
            field->labels = hint->labels;
            field->n_labels = hint->n_labels;
            field->is_bit_map = hint->is_bit_map;
        }
    }
}

static void
add_field(WeftDatPlan *self, const struct tep_format_field *source, guint long_size, gboolean is_syscall)
{
    WeftDatStep step = make_step(source, is_syscall);
    gboolean is_signed = (source->flags & TEP_FIELD_IS_SIGNED) != 0;
    WeftTracepointField field = {weft_slice_of(source->name), WEFT_FIELD_STRING};

    if ((source->flags & TEP_FIELD_IS_LONG) != 0 && strstr(source->type, "long long") == NULL &&
        step.extent == WEFT_EXTENT_REST)
        step.element_size = long_size;
    if (step.kind == WEFT_DAT_STEP_ARRAY) {
        field.kind = WEFT_FIELD_ARRAY;
        field.has_signed_elements = is_signed;
        field.base = !is_signed && (source->flags & TEP_FIELD_IS_LONG) != 0 ? 16 : 10;
    } else if (step.kind == WEFT_DAT_STEP_INTEGER) {
        field.kind = is_signed ? WEFT_FIELD_SIGNED : WEFT_FIELD_UNSIGNED;
        field.base = (source->flags & TEP_FIELD_IS_POINTER) != 0 ? 16 : 10;
    }
    self->min_size = MAX(self->min_size, step.offset + (step.extent == WEFT_EXTENT_REST ? 0 : step.size));
    self->steps[self->event.n_fields] = step;
    self->event.fields[self->event.n_fields++] = field;
}

WeftDatPlan
weft_dat_plan_make(const struct tep_event *format, const char *print_format, guint long_size, WeftArena *arena)
{
    gboolean is_syscall = g_strcmp0(format->system, "syscalls") == 0;
    guint n_fields = 0;

    for (const struct tep_format_field *field = format->format.fields; field != NULL && n_fields < MAX_FIELDS;
         field = field->next)
        n_fields++;

    WeftDatPlan self = {{weft_slice_of(format->name), weft_arena_new0(arena, WeftTracepointField, n_fields + 1)},
                        weft_arena_new0(arena, WeftDatStep, n_fields + 1)};

    /* The number of a named system call says no more than its name, and text does not have it. */
    for (const struct tep_format_field *field = format->format.fields; field != NULL && self.event.n_fields < n_fields;
         field = field->next) {
        if (field->name != NULL && field->type != NULL && (guint)field->offset < MAX_OFFSET &&
            (guint)field->size < MAX_OFFSET &&
            !(is_syscall && field == format->format.fields && g_str_has_suffix(field->name, "nr")))
            add_field(&self, field, long_size, is_syscall);
    }
    heed_print_format(&self, print_format, arena);

    /* The function tracers print their records themselves, so some kernels leave their addresses as numbers here. */
    for (guint i = 0; i < self.event.n_fields && g_strcmp0(format->system, "ftrace") == 0; i++) {
        if (self.steps[i].kind == WEFT_DAT_STEP_INTEGER &&
            g_strv_contains((const char *[]){"ip", "parent_ip", "func", NULL}, self.event.fields[i].name.start))
            heed_conversion(&self, (int)i, "ps");
    }
    return self;
}
