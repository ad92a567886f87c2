#include "perf-branch.h"

#include "scanning.h"

/* What perf prints for a set of flags that has no name. */
#define FLAG_LETTERS "bcrosyiABExghDtmnp"

static const struct {
    const char *text;
    WeftBranchKind kind;
} names[] = {
    {"call", WEFT_BRANCH_CALL},     {"return", WEFT_BRANCH_RETURN}, {"jcc", WEFT_BRANCH_JUMP},
    {"jmp", WEFT_BRANCH_JUMP},      {"int", WEFT_BRANCH_CALL},      {"iret", WEFT_BRANCH_RETURN},
    {"syscall", WEFT_BRANCH_CALL},  {"sysret", WEFT_BRANCH_RETURN}, {"hw int", WEFT_BRANCH_CALL},
    {"async", WEFT_BRANCH_JUMP},    {"tx abrt", WEFT_BRANCH_JUMP},  {"vmentry", WEFT_BRANCH_CALL},
    {"vmexit", WEFT_BRANCH_RETURN},
};

/* Moves @at past @word, if that is next. Newer perfs may add "/miss/" to a name. */
static gboolean
take_word(const char **at, const char *word)
{
    const char *end = weft_scan_literal(weft_scan_blanks(*at), word);

    if (end == NULL || (*end != ' ' && *end != '/' && *end != '\0'))
        return FALSE;
    *at = weft_scan_word(end);
    return TRUE;
}

static const char *
read_letters(WeftPerfBranch *self, const char *at)
{
    const char *word = weft_scan_blanks(at);
    gsize length = *word == 'b' ? strspn(word, FLAG_LETTERS) : 0;

    if (length == 0 || word[length] != ' ')
        return at;
    self->kind = memchr(word, 'c', length) != NULL   ? WEFT_BRANCH_CALL
                 : memchr(word, 'r', length) != NULL ? WEFT_BRANCH_RETURN
                                                     : WEFT_BRANCH_JUMP;
    self->starts_trace = memchr(word, 'B', length) != NULL;
    self->ends_trace = memchr(word, 'E', length) != NULL;
    return word + length;
}

static const char *
read_flags(WeftPerfBranch *self, const char *at)
{
    self->starts_trace = take_word(&at, "tr strt");
    self->ends_trace = take_word(&at, "tr end");
    for (guint i = 0; i < G_N_ELEMENTS(names) && self->kind == WEFT_BRANCH_UNTOLD; i++)
        self->kind = take_word(&at, names[i].text) ? names[i].kind : WEFT_BRANCH_UNTOLD;
    if (self->kind == WEFT_BRANCH_UNTOLD && !self->starts_trace && !self->ends_trace)
        return read_letters(self, at);
    self->kind = MAX(self->kind, WEFT_BRANCH_JUMP);

    /* Such as "(x)", in a transaction. */
    const char *more = weft_scan_blanks(at);
    gsize length = *more == '(' ? 1 + strspn(more + 1, "xDt") : 0;

    return length > 1 && more[length] == ')' ? more + length + 1 : at;
}

/* Returns where the frames end. */
static const char *
read_counts(WeftPerfBranch *self, const char *at)
{
    const char *start = strstr(at, " IPC: ");
    const char *open = start != NULL ? strchr(start, '(') : NULL;
    guint64 n_instructions = 0, n_cycles = 0;
    const char *slash = open != NULL ? weft_scan_decimal(open + 1, &n_instructions) : NULL;

    if (slash == NULL || *slash != '/' || weft_scan_decimal(slash + 1, &n_cycles) == NULL ||
        MAX(n_instructions, n_cycles) > G_MAXINT64)
        return at + strlen(at);
    self->n_instructions = (gint64)n_instructions;
    self->n_cycles = (gint64)n_cycles;
    return start;
}

/* It names what is called, or what returns; the binary is always the one that is left. */
static gboolean
read_indented(WeftPerfBranch *self, const char *at, const char *end)
{
    const char *close = strstr(at, ")\t");

    if (*weft_scan_blanks(at) != '(' || close == NULL || close + 2 > end)
        return FALSE;

    WeftPerfFrame frame = {.symbol = weft_slice_trim_between(close + 2, end)};

    if (self->kind == WEFT_BRANCH_CALL || self->starts_trace)
        self->to = frame;
    else
        self->from = frame;
    self->lacks_returns = self->kind == WEFT_BRANCH_UNTOLD;
    return TRUE;
}

gboolean
weft_perf_branch_parse(WeftPerfBranch *self, const WeftPerfLine *line)
{
    if (line->event.length > 0 && weft_scan_literal(line->event.start, "branch") == NULL)
        return FALSE;
    *self = (WeftPerfBranch){.n_instructions = -1, .n_cycles = -1};

    const char *at = read_flags(self, line->body);
    const char *end = read_counts(self, at);
    const char *arrow = strstr(at, " => ");

    self->flags = weft_slice_trim_between(line->body, at);
    if (arrow == NULL)
        return read_indented(self, at, end);
    return arrow + 3 < end && weft_perf_frame_find(&self->from, at, arrow).length > 0 &&
           weft_perf_frame_find(&self->to, arrow + 3, end).length > 0;
}

void
weft_perf_branch_add_to(const WeftPerfBranch *self, WeftLooseEvent *event)
{
    weft_loose_event_add_text(event, WEFT_SLICE_OF_LITERAL("flags"), self->flags);
    weft_loose_event_add_text(event, WEFT_SLICE_OF_LITERAL("from"), self->from.symbol);
    weft_loose_event_add_text(event, WEFT_SLICE_OF_LITERAL("to"), self->to.symbol);
    weft_loose_event_add_unsigned(event, WEFT_SLICE_OF_LITERAL("ip"), self->from.address, 16);
    weft_loose_event_add_unsigned(event, WEFT_SLICE_OF_LITERAL("addr"), self->to.address, 16);
    if (self->n_cycles >= 0) {
        weft_loose_event_add_signed(event, WEFT_SLICE_OF_LITERAL("instructions"), self->n_instructions);
        weft_loose_event_add_signed(event, WEFT_SLICE_OF_LITERAL("cycles"), self->n_cycles);
    }
}
