#include "tracepoint-text.h"

#include "form.h"
#include "scanning.h"
#include "tracepoint-forms.h"

#define ENTRY_PREFIX "sys_enter_"
#define EXIT_PREFIX "sys_exit_"
#define N_RECENT 251

typedef struct {
    WeftSlice name; /* first, as the key */
    const WeftTracepointForms *texts;
    WeftForm *forms[WEFT_MAX_FORMS]; /* made at first use */
    guint n_forms;
    guint likely; /* the last that matched */
} Known;

struct WeftTracepointParser {
    GHashTable *known;
    Known *recent[N_RECENT];
    char name[128];
    char squeezed[256];
    WeftTracepointField fields[WEFT_FORM_MAX_FIELDS];
};

static guint
hash_name(gconstpointer key)
{
    const WeftSlice *name = key;
    const guchar *text = (const guchar *)name->start;

    return name->length == 0 ? 0 : (guint)name->length << 16 ^ text[name->length / 2] * 251u ^ text[name->length - 1];
}

static gboolean
is_same_name(gconstpointer a, gconstpointer b)
{
    const WeftSlice *left = a;
    const WeftSlice *right = b;

    return left->length == right->length && memcmp(left->start, right->start, left->length) == 0;
}

static void
known_free(gpointer data)
{
    Known *known = data;

    for (guint i = 0; i < known->n_forms; i++)
        weft_form_free(known->forms[i]);
    g_free(known);
}

WeftTracepointParser *
weft_tracepoint_parser_new(void)
{
    WeftTracepointParser *self = g_new0(WeftTracepointParser, 1);

    self->known = g_hash_table_new_full(hash_name, is_same_name, known_free, NULL);
    for (const WeftTracepointForms *texts = weft_tracepoint_forms; texts->names != NULL; texts++) {
        for (const char *at = texts->names; *at != '\0'; at = weft_scan_blanks(weft_scan_word(at))) {
            Known known = {{at, (gsize)(weft_scan_word(at) - at)}, texts};

            g_hash_table_add(self->known, g_memdup2(&known, sizeof known));
        }
    }
    return self;
}

void
weft_tracepoint_parser_free(WeftTracepointParser *self)
{
    g_hash_table_unref(self->known);
    g_free(self);
}

static gboolean
ends_with(WeftSlice text, const char *suffix)
{
    gsize length = strlen(suffix);

    return text.length >= length && memcmp(text.start + text.length - length, suffix, length) == 0;
}

/* The kernel prints a pointer with all its digits and no "0x". */
static gboolean
scan_pointer(WeftSlice text, guint64 *value)
{
    gboolean is_wide =
        text.length == 16 || (text.length == 8 && weft_scan_decimal(text.start, value) != text.start + 8);

    return is_wide && weft_scan_hexadecimal(text.start, value) == text.start + text.length &&
           (text.start[0] == '0' || weft_scan_decimal(text.start, &(guint64){0}) != text.start + text.length);
}

/* A PCI address starts as a device's numbers do. */
static gboolean
scan_whole_device(WeftSlice text, guint64 *value)
{
    const char *after = weft_form_scan_device(text.start + (*text.start == '('), value);

    return after != NULL && *after != ':' && *after != '.' && !g_ascii_isalpha(*after);
}

static WeftTracepointField
guess_field(WeftSlice name, WeftSlice text)
{
    WeftTracepointField field = {name, WEFT_FIELD_UNSIGNED, 10};
    const char *end = text.start + text.length;

    if (ends_with(name, "comm") || ends_with(name, "name"))
        return weft_tracepoint_field_of_text(name, text);
    if (ends_with(name, "dev") && scan_whole_device(text, &field.value))
        return field;
    if (scan_pointer(text, &field.value) ||
        (weft_scan_literal(text.start, "0x") != NULL && weft_scan_hexadecimal(text.start, &field.value) == end)) {
        field.base = 16;
        return field;
    }
    if (weft_scan_integer(text.start, &field.value) != end - (ends_with(text, " [ns]") ? strlen(" [ns]") : 0))
        return weft_tracepoint_field_of_text(name, text);
    if (*text.start == '-' || field.value <= G_MAXINT64)
        field.kind = WEFT_FIELD_SIGNED;
    return field;
}

/* The next NAME= that follows a space, or the end. */
static const char *
find_key(const char *at)
{
    for (WeftSlice name; *(at = weft_scan_word(at)) != '\0';) {
        if (weft_form_scan_key(++at, &name) != NULL)
            break;
    }
    return at;
}

static WeftSlice
trim(const char *start, const char *end)
{
    while (end > start && (end[-1] == ' ' || end[-1] == ','))
        end--;
    return (WeftSlice){start, (gsize)(end - start)};
}

/* A probe prints a string in quotes, and escapes nothing. Returns what follows it, or NULL if @at starts none. */
static const char *
scan_quoted(const char *at, WeftSlice *text)
{
    for (const char *end = at; *at == '"' && *end != '\0';) {
        WeftSlice whole = trim(at, end = find_key(end));

        if (whole.length > 1 && ends_with(whole, "\"")) {
            *text = (WeftSlice){at + 1, whole.length - 2};
            return end;
        }
    }
    return NULL;
}

static void
add_assignments(WeftTracepoint *event, const char *at)
{
    while (*at != '\0') {
        WeftSlice name, quoted;
        gboolean has_room = event->n_fields < WEFT_FORM_MAX_FIELDS - 1;
        const char *value = has_room ? weft_form_scan_key(at, &name) : NULL;
        const char *end = value != NULL ? scan_quoted(value, &quoted) : NULL;

        if (end != NULL) {
            event->fields[event->n_fields++] = weft_tracepoint_field_of_text(name, quoted);
            at = end;
            continue;
        }
        end = has_room ? find_key(value != NULL ? value : at) : at + strlen(at);
        event->fields[event->n_fields++] =
            value != NULL ? guess_field(name, trim(value, end))
                          : weft_tracepoint_field_of_text(WEFT_SLICE_OF_LITERAL("text"), trim(at, end));
        at = end;
    }
}

/* "dev 8,13 ino 5898483 ret 0" */
static gboolean
add_pairs(WeftTracepoint *event, const char *at)
{
    while (*at != '\0' && event->n_fields < WEFT_FORM_MAX_FIELDS) {
        const char *space = weft_scan_identifier(at);

        if (space == NULL || *space != ' ' || !weft_is_digit(space[1 + (space[1] == '-')]))
            return FALSE;

        const char *end = weft_scan_word(space + 1);

        event->fields[event->n_fields++] = guess_field((WeftSlice){at, (gsize)(space - at)}, trim(space + 1, end));
        at = weft_scan_blanks(end);
    }
    return *at == '\0';
}

/* "fd: 1, count: 0x7" or, raw, "__syscall_nr=1 fd=0x1 count=0x7"; always in hexadecimal. Current kernels
 * may add a string after a pointer. */
static gboolean
add_arguments(WeftTracepoint *event, const char *at, char last)
{
    while (*at != last && event->n_fields < WEFT_FORM_MAX_FIELDS) {
        const char *end = weft_scan_identifier(at);
        WeftTracepointField field = {{at, end != NULL ? (gsize)(end - at) : 0}, WEFT_FIELD_UNSIGNED, 16};

        if (end == NULL || (*end != ':' && *end != '='))
            return FALSE;
        at = weft_scan_hexadecimal(weft_scan_blanks(end + 1), &field.value);
        if (at == NULL)
            return FALSE;
        if (at[0] == ' ' && at[1] == '"' && strchr(at + 2, '"') != NULL)
            at = strchr(at + 2, '"') + 1;
        if (!ends_with(field.name, "syscall_nr") &&
            !(event->n_fields == 0 && *end == '=' && weft_slice_is(field.name, "nr")))
            event->fields[event->n_fields++] = field;
        at = weft_scan_blanks(at + (*at == ','));
    }
    return *at == last;
}

/* An error on a 32-bit kernel may be printed without its sign. */
static guint64
restore_sign(guint64 result)
{
    return result <= G_MAXUINT32 && result > G_MAXUINT32 - 4095 ? (guint64)(gint32)result : result;
}

/* "0x2" or, raw, "__syscall_nr=1 ret=0x2". */
static gboolean
add_result(WeftTracepoint *event, const char *at)
{
    const char *raw = *at != '0' ? strstr(at, "ret=") : NULL;
    WeftTracepointField field = {WEFT_SLICE_OF_LITERAL("ret"), WEFT_FIELD_SIGNED, 10};

    at = weft_scan_integer(raw != NULL ? raw + strlen("ret=") : at, &field.value);
    field.value = restore_sign(field.value);
    event->fields[event->n_fields++] = field;
    return at != NULL && *at == '\0';
}

static gboolean
match_known(Known *known, const char *text, WeftTracepoint *event)
{
    for (guint i = known->n_forms; i < WEFT_MAX_FORMS && known->texts->forms[i] != NULL; i = ++known->n_forms)
        known->forms[i] = weft_form_new(known->texts->forms[i], known->forms[0]);
    for (guint i = 0; i < known->n_forms; i++) {
        guint index = known->likely + i - (known->likely + i >= known->n_forms ? known->n_forms : 0);
        const char *rest = weft_form_match(known->forms[index], text, event);

        if (rest != NULL) {
            /* The form of an empty message would fit all later ones, and leave them their space. */
            known->likely = g_str_has_suffix(text, ":") ? known->likely : index;
            if (weft_slice_is(known->name, "sys_exit"))
                event->fields[1].value = restore_sign(event->fields[1].value);
            add_assignments(event, rest);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
has_prefix(WeftSlice name, const char *prefix)
{
    return name.length > strlen(prefix) && memcmp(name.start, prefix, strlen(prefix)) == 0;
}

static inline Known *
find_known(WeftTracepointParser *self, WeftSlice name)
{
    Known **recent = &self->recent[hash_name(&name) % N_RECENT];

    if (*recent == NULL || !is_same_name(&(*recent)->name, &name))
        *recent = g_hash_table_lookup(self->known, &name);
    return *recent;
}

WeftTracepoint
weft_tracepoint_parser_parse(WeftTracepointParser *self, WeftSlice name, const char *text)
{
    const char *raw = weft_scan_literal(text, "[FAILED TO PARSE] ");
    Known *known = find_known(self, name);
    const WeftTracepoint empty = {name, self->fields};
    WeftTracepoint event = empty;

    text = raw != NULL ? raw : text;
    if (known != NULL && match_known(known, text, &event))
        return event;
    event = empty;
    if (has_prefix(name, ENTRY_PREFIX)  ? add_arguments(&event, text, '\0')
        : has_prefix(name, EXIT_PREFIX) ? add_result(&event, text)
                                        : add_pairs(&event, text))
        return event;
    event = empty;
    add_assignments(&event, text);
    return event;
}

gboolean
weft_tracepoint_parser_parse_call(WeftTracepointParser *self, const char *text, WeftTracepoint *event)
{
    const char *call = weft_scan_literal(text, "sys_");
    const char *end = call != NULL ? weft_scan_identifier(call) : NULL;

    if (end == NULL || (gsize)(end - call) > sizeof self->name - sizeof ENTRY_PREFIX)
        return FALSE;

    const char *result = weft_scan_literal(end, " -> ");
    char *name_end =
        mempcpy(stpcpy(self->name, result != NULL ? EXIT_PREFIX : ENTRY_PREFIX), call, (gsize)(end - call));

    *event = (WeftTracepoint){{self->name, (gsize)(name_end - self->name)}, self->fields};
    return result != NULL ? add_result(event, result) : *end == '(' && add_arguments(event, end + 1, ')');
}

gboolean
weft_tracepoint_parser_parse_nameless(WeftTracepointParser *self, const char *text, WeftTracepoint *event)
{
    static const char *const names[] = {WEFT_NAMELESS_EVENTS};
    char *out = self->squeezed;

    if (strlen(text) >= sizeof self->squeezed)
        return FALSE;
    for (; *text != '\0'; text++) {
        if (text[0] != ' ' || text[1] != ' ')
            *out++ = *text;
    }
    *out = '\0';
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        event->name = weft_slice_of(names[i]);
        if (match_known(find_known(self, event->name), self->squeezed, event))
            return TRUE;
    }
    return FALSE;
}
