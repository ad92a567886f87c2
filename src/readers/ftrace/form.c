#include "form.h"

#include "kernel-names.h"
#include "scanning.h"
#include "tracepoint-forms.h"

#define MAX_HOLES 10
#define N_ARGUMENTS 6
#define N_SOFTIRQS 10
#define MINOR_BITS 20

/* Bounds the search where a form has several holes of text. */
#define MAX_TRIES 256

typedef struct {
    WeftSlice before;
    WeftSlice name;
    WeftHoleType type;
    WeftTracepointField *field;
} Hole;

struct WeftForm {
    Hole holes[MAX_HOLES + 1]; /* the last has only the text before the end */
    guint n_holes;
    guint n_fields;
    guint n_tries;
    WeftTracepointField fields[WEFT_FORM_MAX_FIELDS];
    WeftTracepointField unwanted;
    guint64 arguments[N_ARGUMENTS];
    WeftLabel softirqs[N_SOFTIRQS];
};

/* The numbers are those of current kernels. */
enum {
    DEAD = 16,
    IDLE = 128,
    PREEMPTED = 256
};

static const WeftLabel states[] = {
    {"S", 1, 1},   {"D", 2, 2},       {"T", 4, 4},
    {"t", 8, 8},   {"X", DEAD, DEAD}, {"Z", 32, 32},
    {"P", 64, 64}, {"I", IDLE, IDLE}, {"R+", PREEMPTED, PREEMPTED},
    {"R", 0, 0},
};

static const Hole *
find_hole(const WeftForm *self, WeftSlice name)
{
    for (const Hole *hole = self->holes; hole < self->holes + self->n_holes; hole++) {
        if (hole->name.length == name.length && memcmp(hole->name.start, name.start, name.length) == 0)
            return hole;
    }
    return NULL;
}

static const char *
parse_hole(Hole *hole, const char *text, const WeftForm *record)
{
    const char *open = strchrnul(text, '{');

    hole->before = (WeftSlice){text, (gsize)(open - text)};
    if (*open == '\0')
        return NULL;
    hole->name = (WeftSlice){open + 1, strcspn(open + 1, ":}")};

    const char *colon = open + 1 + hole->name.length;

    if (hole->name.length == 0) {
        for (hole->name.start = open - 1; hole->name.start > text && hole->name.start[-1] != ' '; hole->name.start--)
            hole->name.length++;
    }
    hole->type = *colon == ':' ? (WeftHoleType)colon[1] : find_hole(record, hole->name)->type;
    return strchr(colon, '}') + 1;
}

static void
give_field(WeftForm *self, Hole *hole)
{
    WeftTracepointField *field = weft_slice_is(hole->name, "-") ? &self->unwanted : &self->fields[self->n_fields++];

    hole->field = field;
    *field = (WeftTracepointField){hole->name, WEFT_FIELD_UNSIGNED, 10};
    if (strchr("dhSP", (int)hole->type) != NULL)
        field->kind = WEFT_FIELD_SIGNED;
    else if (strchr("swf", (int)hole->type) != NULL)
        field->kind = WEFT_FIELD_STRING;
    else if (hole->type == WEFT_HOLE_ARGUMENTS)
        *field =
            (WeftTracepointField){hole->name, WEFT_FIELD_ARRAY, 16, .value = N_ARGUMENTS, .numbers = self->arguments};
    else if (hole->type == WEFT_HOLE_HEXADECIMAL || hole->type == WEFT_HOLE_FUTEX_OP)
        field->base = 16;

    if (hole->type == WEFT_HOLE_STATE) {
        field->labels = states;
        field->n_labels = G_N_ELEMENTS(states);
    }
    for (guint i = 0; hole->type == WEFT_HOLE_SOFTIRQ && i < N_SOFTIRQS; i++) {
        self->softirqs[field->n_labels++] = (WeftLabel){weft_softirq_get_name(i), i, i};
        field->labels = self->softirqs;
    }
}

WeftForm *
weft_form_new(const char *text, const WeftForm *record)
{
    WeftForm *self = g_new0(WeftForm, 1);

    while ((text = parse_hole(&self->holes[self->n_holes], text, record)) != NULL)
        self->n_holes++;
    for (guint i = 0; record != NULL && i < record->n_holes; i++) {
        const Hole *hole = find_hole(self, record->holes[i].name);

        if (hole != NULL)
            give_field(self, &self->holes[hole - self->holes]);
    }
    for (guint i = 0; i < self->n_holes; i++) {
        if (self->holes[i].field == NULL)
            give_field(self, &self->holes[i]);
    }
    return self;
}

void
weft_form_free(WeftForm *self)
{
    g_free(self);
}

const char *
weft_form_scan_key(const char *at, WeftSlice *name)
{
    const char *end = weft_scan_identifier(at);

    if (end == NULL)
        return NULL;
    *name = (WeftSlice){at, (gsize)(end - at)};
    return *end == '=' ? end + 1 : weft_scan_literal(end, " = ");
}

const char *
weft_form_scan_device(const char *at, guint64 *value)
{
    guint64 minor = 0;

    at = weft_scan_decimal(at, value);
    at = at != NULL && (*at == ',' || *at == ':') ? weft_scan_decimal(at + 1, &minor) : NULL;
    if (at != NULL)
        *value = *value << MINOR_BITS | minor;
    return at;
}

/* Older kernels print several letters, as in "D|K". Early 4.14 prints the dead as "S|T" or "D|T". */
static const char *
scan_state(const char *at, guint64 *value)
{
    const char *end = weft_scan_word(at);
    gsize length = (gsize)(end - at) - (end > at && end[-1] == ')');
    guint i = 0;

    while (i < G_N_ELEMENTS(states) && states[i].text[0] != *at)
        i++;
    if (*at == 'R' || *at == 'W')
        *value = at[1] == '+' ? PREEMPTED : 0;
    else if (*at == 'x' || (length == 3 && at[2] == 'T' && strchr("SD", *at) != NULL))
        *value = DEAD;
    else if (i < G_N_ELEMENTS(states))
        *value = length > 1 && memchr(at, 'N', length) != NULL ? IDLE : states[i].low;
    else
        return NULL;
    return at + length;
}

/* The plugin gives a letter to each bit, whatever the kernel means by it, so its "W" may be an idle worker. */
static const char *
scan_plugin_state(const char *at, guint64 *value)
{
    static const char old_letters[] = "SDTtZXxW";
    static const char new_letters[] = "SDTtXZPI";

    for (*value = 0;; at += 2) {
        const char *old = *at != '\0' ? strchr(old_letters, *at) : NULL;
        const char *new = *at != '\0' ? strchr(new_letters, *at) : NULL;

        if (old == NULL && new == NULL)
            return *at == 'R' ? at + 1 + (at[1] == '+') : NULL;
        *value |= 1u << (old != NULL ? old - old_letters : new - new_letters);
        if (at[1] != '|')
            return at + 1;
    }
}

static const char *
scan_futex_op(const char *at, guint64 *value)
{
    static const struct {
        const char *name;
        guint value;
    } parts[] = {
        {"WAIT", 0},
        {"WAKE", 1},
        {"FD", 2},
        {"REQUEUE", 3},
        {"CMP_REQUEUE", 4},
        {"WAKE_OP", 5},
        {"LOCK_PI", 6},
        {"UNLOCK_PI", 7},
        {"TRYLOCK_PI", 8},
        {"WAIT_BITSET", 9},
        {"WAKE_BITSET", 10},
        {"WAIT_REQUEUE_PI", 11},
        {"CMP_REQUEUE_PI", 12},
        {"LOCK_PI2", 13},
        {"PRIVATE_FLAG", 128},
        {"CLOCK_REALTIME", 256},
    };

    for (*value = 0; (at = weft_scan_literal(at, "FUTEX_")) != NULL; at++) {
        WeftSlice name = {at, strcspn(at, "| ")};
        guint i = 0;

        while (i < G_N_ELEMENTS(parts) && !weft_slice_is(name, parts[i].name))
            i++;
        if (i == G_N_ELEMENTS(parts))
            return NULL;
        *value |= parts[i].value;
        at += name.length;
        if (*at != '|')
            return at;
    }
    return NULL;
}

static const char *
scan_numbers(const char *at, guint64 *numbers, guint count)
{
    for (guint i = 0; i < count && at != NULL; i++) {
        at = i > 0 ? weft_scan_literal(at, ", ") : at;
        at = at != NULL ? weft_scan_hexadecimal(at, &numbers[i]) : NULL;
    }
    return at;
}

/* Raw, they are the bytes of six longs, taken to be little-endian. */
static const char *
scan_arguments(const char *at, guint64 *arguments)
{
    const char *start = weft_scan_literal(at, "ARRAY[");
    guint64 bytes[8 * N_ARGUMENTS];

    if (start == NULL)
        return scan_numbers(at, arguments, N_ARGUMENTS);
    for (guint width = 4; width <= 8; width += 4) {
        at = scan_numbers(start, bytes, width * N_ARGUMENTS);
        if (at == NULL || *at != ']')
            continue;
        memset(arguments, 0, N_ARGUMENTS * sizeof *arguments);
        for (guint i = 0; i < width * N_ARGUMENTS; i++)
            arguments[i / width] |= bytes[i] << 8 * (i % width);
        return at + 1;
    }
    return NULL;
}

/* Of "name+0x1c/0x80 [module]" it keeps what a trace.dat gives: "name+0x1c". */
static const char *
scan_function(const char *at, WeftTracepointField *field)
{
    const char *end = weft_scan_word(at);
    const char *slash = memchr(at, '/', (gsize)(end - at));
    gsize length = (gsize)((slash != NULL ? slash : end) - at);

    field->text = at;
    field->value = length > 4 && memcmp(at + length - 4, "+0x0", 4) == 0 ? length - 4 : length;
    if (end[0] == ' ' && end[1] == '[' && weft_scan_word(end + 1)[-1] == ']')
        end = weft_scan_word(end + 1);
    return end > at ? end : NULL;
}

static const char *
scan_value(WeftForm *self, const Hole *hole, const char *at)
{
    guint64 *value = &hole->field->value;

    switch (hole->type) {
    case WEFT_HOLE_HEXADECIMAL:
        *value = 0;
        return *at == '(' ? weft_scan_word(at) /* "(null)", "(nil)" */ : weft_scan_hexadecimal(at, value);
    case WEFT_HOLE_FUNCTION:
        return scan_function(at, hole->field);
    case WEFT_HOLE_DEVICE:
        return weft_form_scan_device(at, value);
    case WEFT_HOLE_HANDLED:
        *value = *at == 'h';
        return weft_scan_literal(at, *value ? "handled" : "unhandled");
    case WEFT_HOLE_FUTEX_OP:
        return scan_futex_op(at, value);
    case WEFT_HOLE_STATE:
        return scan_state(at, value);
    case WEFT_HOLE_PLUGIN_STATE:
        return scan_plugin_state(at, value);
    case WEFT_HOLE_ARGUMENTS:
        return scan_arguments(at, self->arguments);
    default:
        return weft_scan_integer(at + (*at == ' '), value);
    }
}

static const char *match_from(WeftForm *self, const Hole *hole, const char *at);

static const char *
match_text(WeftForm *self, const Hole *hole, const char *at)
{
    WeftSlice after = hole[1].before;
    gboolean is_word = hole->type == WEFT_HOLE_WORD;
    const char *end = after.length > 0 ? at : is_word ? weft_scan_word(at) : at + strlen(at);

    hole->field->text = at;
    for (;; end++) {
        if (after.length == 0 || *end == after.start[0]) {
            const char *rest = self->n_tries++ < MAX_TRIES ? match_from(self, hole + 1, end) : NULL;

            hole->field->value = (gsize)(end - at);
            if (rest != NULL || self->n_tries > MAX_TRIES)
                return rest;
        }
        if (*end == '\0' || (is_word && *end == ' '))
            return NULL;
    }
}

static const char *
match_from(WeftForm *self, const Hole *hole, const char *at)
{
    for (WeftSlice name; at != NULL; hole++) {
        for (gsize i = 0; i < hole->before.length; i++) {
            if (*at++ != hole->before.start[i])
                return NULL;
        }
        if (hole->field == NULL && *at == '\0')
            return at;
        if (hole->field == NULL)
            return *at == ' ' && weft_form_scan_key(at + 1, &name) != NULL ? at + 1 : NULL;
        if (hole->type == WEFT_HOLE_TEXT || hole->type == WEFT_HOLE_WORD)
            return match_text(self, hole, at);
        at = scan_value(self, hole, at);
    }
    return NULL;
}

const char *
weft_form_match(WeftForm *self, const char *text, WeftTracepoint *event)
{
    self->n_tries = 0;
    event->fields = self->fields;
    event->n_fields = self->n_fields;
    return match_from(self, self->holes, text);
}
