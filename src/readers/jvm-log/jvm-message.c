#include "jvm-message.h"

#include "units.h"

#define NS_PER_MS 1000000

static WeftJvmText
text_of(const char *text)
{
    return (WeftJvmText){text, text + strlen(text)};
}

/* Splits "Pause Remark 0.5ms" before its last word. */
static WeftJvmText
split_last_word(WeftJvmText *text)
{
    WeftJvmText word = {text->end, text->end};

    while (word.start > text->start && !g_ascii_isspace(word.start[-1]))
        word.start--;
    *text = weft_jvm_text_trim((WeftJvmText){text->start, word.start});
    return word;
}

/* These two take from the end of @text. */
static gboolean
take_duration(WeftJvmText *text, const char *unit, gint64 unit_ns, WeftJvmEvent *event)
{
    WeftJvmText rest = *text;
    WeftJvmText word = split_last_word(&rest);
    gint64 duration_ns;

    if (weft_jvm_text_is(word, unit))
        word = (WeftJvmText){split_last_word(&rest).start, word.end};
    if (!weft_jvm_text_take_decimal(&word, unit_ns, &duration_ns) || !weft_jvm_text_is(weft_jvm_text_trim(word), unit))
        return FALSE;
    weft_jvm_event_set_number(event, WEFT_JVM_DURATION, duration_ns);
    *text = rest;
    return TRUE;
}

static gboolean
take_size(WeftJvmText *text, gint64 *bytes)
{
    static const char units[] = "BKMGT";
    WeftJvmText rest = *text;
    const char *unit;
    gint64 count;

    if (!weft_jvm_text_take_integer(&rest, &count) || rest.start == rest.end ||
        (unit = memchr(units, *rest.start++, sizeof units - 1)) == NULL ||
        __builtin_mul_overflow(count, (gint64)1 << (10 * (unit - units)), bytes))
        return FALSE;
    *text = rest;
    return TRUE;
}

/* "13M->4M(34M)", or ZGC's "90M(9%)->30M(3%)". */
static gboolean
take_heap(WeftJvmText *text, WeftJvmEvent *event)
{
    WeftJvmText rest = *text;
    WeftJvmText word = split_last_word(&rest);
    gint64 before, after, capacity;

    if (!take_size(&word, &before) || !weft_jvm_text_take_through(&word, "->", NULL) || !take_size(&word, &after) ||
        !weft_jvm_text_take(&word, "(") || word.start == word.end || word.end[-1] != ')')
        return FALSE;
    weft_jvm_event_set_number(event, WEFT_JVM_HEAP_BEFORE, before);
    weft_jvm_event_set_number(event, WEFT_JVM_HEAP_AFTER, after);
    if (take_size(&word, &capacity))
        weft_jvm_event_set_number(event, WEFT_JVM_HEAP_CAPACITY, capacity);
    *text = rest;
    return TRUE;
}

/* Splits "Full (System.gc())" before its first parenthesis. */
static WeftJvmText
take_title(WeftJvmText *text)
{
    const char *open = memchr(text->start, '(', weft_jvm_text_length(*text));
    WeftJvmText title = {text->start, open != NULL ? open : text->end};

    text->start = title.end;
    return weft_jvm_text_trim(title);
}

static gboolean
take_parenthesis(WeftJvmText *text, WeftJvmText *inside)
{
    guint depth = 1;

    *text = weft_jvm_text_trim(*text);
    if (!weft_jvm_text_take(text, "("))
        return FALSE;
    for (const char *at = text->start; at < text->end; at++) {
        depth += *at == '(';
        if (*at == ')' && --depth == 0) {
            *inside = (WeftJvmText){text->start, at};
            text->start = at + 1;
            return TRUE;
        }
    }
    return FALSE;
}

static void
append_joined(WeftJvmMemory *memory, const char *separator, WeftJvmText text)
{
    gsize length = strlen(memory->joined);

    g_snprintf(memory->joined + length, sizeof memory->joined - length, "%s%.*s", length > 0 ? separator : "",
               (int)MIN(weft_jvm_text_length(text), sizeof memory->joined), text.start);
}

/* Whether a parenthesis says what sort of pause it was, and not why there was one. */
static gboolean
is_detail(WeftJvmText kind, WeftJvmText text)
{
    static const char *const details[] = {
        "Normal", "Concurrent Start", "Prepare Mixed", "Mixed", "Concurrent End", "Major", "Young", "Old", "Global",
        NULL};

    return weft_jvm_text_is_one_of(text, details) || weft_jvm_text_starts_with(kind, "Degenerated") ||
           (text.start < text.end && g_ascii_islower(*text.start));
}

static void
parse_pause(WeftJvmMemory *memory, WeftJvmText text, WeftJvmEvent *event)
{
    WeftJvmText kind = take_title(&text);
    WeftJvmText inside;

    event->type = WEFT_JVM_PAUSE;
    weft_jvm_event_set_text(event, WEFT_JVM_KIND, kind);
    while (take_parenthesis(&text, &inside)) {
        if (is_detail(kind, inside) || weft_jvm_event_has(event, WEFT_JVM_CAUSE))
            append_joined(memory, ", ", inside);
        else
            weft_jvm_event_set_text(event, WEFT_JVM_CAUSE, inside);
    }
    weft_jvm_event_set_text(event, WEFT_JVM_DETAIL, text_of(memory->joined));
    for (guint i = 0; i < WEFT_JVM_N_CYCLES && !weft_jvm_event_has(event, WEFT_JVM_CAUSE); i++) {
        if (memory->cycles[i].gc_id == event->values[WEFT_JVM_GC_ID].number)
            weft_jvm_event_set_text(event, WEFT_JVM_CAUSE, memory->cycles[i].cause);
    }
}

/* "Evacuate Collection Set:", or "Concurrent Mark (4.570s, 4.577s)" as Java 11 has it. */
static void
parse_phase(WeftJvmText text, WeftJvmEvent *event)
{
    WeftJvmText rest = text;
    WeftJvmText title = take_title(&rest);

    if (weft_jvm_text_take(&rest, "(") && rest.start < rest.end && g_ascii_isdigit(*rest.start))
        text = title;
    if (text.start < text.end && text.end[-1] == ':')
        text.end--;
    event->type = WEFT_JVM_PHASE;
    weft_jvm_event_set_text(event, WEFT_JVM_NAME, text);
    weft_jvm_event_set_number(event, WEFT_JVM_IS_CONCURRENT, weft_jvm_text_starts_with(text, "Concurrent"));
}

/* ZGC names the cause where a cycle starts, and the heap where it ends. */
static gboolean
parse_collection(WeftJvmMemory *memory, WeftJvmText text, WeftJvmEvent *event)
{
    static const char *const kinds[] = {"Garbage Collection", "Major Collection", "Minor Collection", NULL};
    WeftJvmText kind = take_title(&text);
    WeftJvmText cause;

    if (!weft_jvm_text_is_one_of(kind, kinds) || !take_parenthesis(&text, &cause))
        return FALSE;

    guint slot = weft_jvm_text_starts_with(kind, "Minor") ? 1 : 0;

    memory->cycles[slot].gc_id = event->values[WEFT_JVM_GC_ID].number;
    memory->cycles[slot].cause = cause;
    take_duration(&text, "s", WEFT_NS_PER_S, event);
    event->type = WEFT_JVM_COLLECTION;
    weft_jvm_event_set_text(event, WEFT_JVM_KIND, kind);
    weft_jvm_event_set_text(event, WEFT_JVM_CAUSE, cause);
    return take_heap(&text, event);
}

/* Sentences and tables of figures end in a time too. */
static gboolean
is_name(WeftJvmText text)
{
    if (text.start == text.end || memchr(text.start, '=', weft_jvm_text_length(text)) != NULL)
        return FALSE;
    while (weft_jvm_text_take_through(&text, ": ", NULL)) {
        text = weft_jvm_text_trim(text);
        if (text.start < text.end && g_ascii_isdigit(*text.start) && !weft_jvm_text_take_through(&text, ")", NULL))
            return FALSE;
    }
    return TRUE;
}

/* @text follows "GC(". */
static gboolean
parse_gc(WeftJvmMemory *memory, const WeftJvmLine *line, WeftJvmText text, WeftJvmEvent *event)
{
    gint64 gc_id;

    if (!weft_jvm_text_take_integer(&text, &gc_id) || !weft_jvm_text_take(&text, ")"))
        return FALSE;
    weft_jvm_event_set_number(event, WEFT_JVM_GC_ID, gc_id);
    text = weft_jvm_text_trim(text);
    if (weft_jvm_text_take(&text, "Y: ") || weft_jvm_text_take(&text, "y: "))
        weft_jvm_event_set_text(event, WEFT_JVM_GENERATION, text_of("young"));
    else if (weft_jvm_text_take(&text, "O: "))
        weft_jvm_event_set_text(event, WEFT_JVM_GENERATION, text_of("old"));
    if (!take_duration(&text, "ms", NS_PER_MS, event))
        return parse_collection(memory, text, event);
    take_heap(&text, event);

    if (!is_name(text))
        return FALSE;

    /* At finer levels ZGC calls the parts of a pause "Pause" too. */
    if ((line->level.start == NULL || weft_jvm_text_is(line->level, "info")) && weft_jvm_text_take(&text, "Pause "))
        parse_pause(memory, text, event);
    else
        parse_phase(text, event);
    return TRUE;
}

/* ZGC's "Allocation Stall (main) 4.2ms" */
static gboolean
parse_stall(WeftJvmText text, WeftJvmEvent *event)
{
    static const char *const kinds[] = {"Allocation Stall", "Relocation Stall", "GC Locker Stall", NULL};
    WeftJvmText kind = take_title(&text);

    if (!weft_jvm_text_is_one_of(kind, kinds) || !take_duration(&text, "ms", NS_PER_MS, event) ||
        !weft_jvm_text_take(&text, "(") || text.start == text.end)
        return FALSE;
    event->type = WEFT_JVM_STALL;
    weft_jvm_event_set_text(event, WEFT_JVM_KIND, kind);
    weft_jvm_event_set_text(event, WEFT_JVM_THREAD, (WeftJvmText){text.start, text.end - 1});
    return TRUE;
}

static gboolean
find_time(WeftJvmText text, const char *label, const char *unit, WeftJvmField field, WeftJvmEvent *event)
{
    gint64 time_ns;

    if (!weft_jvm_text_take_through(&text, label, NULL) ||
        !weft_jvm_text_take_decimal(&text, g_str_equal(unit, " ns") ? 1 : WEFT_NS_PER_S, &time_ns) ||
        !weft_jvm_text_take(&text, unit))
        return FALSE;
    weft_jvm_event_set_number(event, field, time_ns);
    return TRUE;
}

/* One line since Java 13; before that the operation has a line of its own. */
static gboolean
parse_safepoint(WeftJvmMemory *memory, WeftJvmText text, WeftJvmEvent *event)
{
    WeftJvmText operation = memory->operation;

    if (weft_jvm_text_take(&text, "Entering safepoint region: ")) {
        memory->operation = text;
        return FALSE;
    }
    if (weft_jvm_text_take(&text, "Safepoint \"")) {
        if (!weft_jvm_text_take_through(&text, "\"", &operation) ||
            !find_time(text, "Total: ", " ns", WEFT_JVM_DURATION, event))
            return FALSE;
        find_time(text, "Reaching safepoint: ", " ns", WEFT_JVM_REACHING, event);
    } else {
        if (!weft_jvm_text_take(&text, "Total time for which application threads were") ||
            !find_time(text, "stopped: ", " seconds", WEFT_JVM_DURATION, event))
            return FALSE;
        find_time(text, "took: ", " seconds", WEFT_JVM_REACHING, event);
    }
    memory->operation = (WeftJvmText){0};
    event->type = WEFT_JVM_SAFEPOINT;
    weft_jvm_event_set_text(event, WEFT_JVM_OPERATION, operation);
    return TRUE;
}

static void
take_flags_and_tier(WeftJvmMemory *memory, WeftJvmText *text, WeftJvmEvent *event)
{
    for (;;) {
        WeftJvmText rest = weft_jvm_text_trim(*text);
        WeftJvmText word;
        gint64 tier;

        *text = rest;
        if (!weft_jvm_text_take_through(&rest, " ", &word) || memchr(word.start, ':', weft_jvm_text_length(word)))
            break;
        if (weft_jvm_text_take_integer(&word, &tier))
            weft_jvm_event_set_number(event, WEFT_JVM_TIER, tier);
        else if (strspn(word.start, "%s!bn") == weft_jvm_text_length(word))
            append_joined(memory, "", word);
        else if (!weft_jvm_text_is(word, "-"))
            break;
        *text = rest;
    }
    weft_jvm_event_set_text(event, WEFT_JVM_FLAGS, text_of(memory->joined));
}

/* "6 %  4  Churn::checksum @ 4 (27 bytes)   made not entrant" */
static gboolean
parse_compilation(WeftJvmMemory *memory, WeftJvmText text, WeftJvmEvent *event)
{
    WeftJvmText method;
    gint64 number;

    if (!weft_jvm_text_take_integer(&text, &number) || !weft_jvm_text_take(&text, " "))
        return FALSE;
    weft_jvm_event_set_number(event, WEFT_JVM_COMPILE_ID, number);
    take_flags_and_tier(memory, &text, event);
    if (!weft_jvm_text_take_through(&text, " ", &method) ||
        memmem(method.start, weft_jvm_text_length(method), "::", 2) == NULL)
        return FALSE;
    if (weft_jvm_text_take(&text, "@ ") && weft_jvm_text_take_integer(&text, &number) && weft_jvm_text_take(&text, " "))
        weft_jvm_event_set_number(event, WEFT_JVM_OSR_BCI, number);
    if (!weft_jvm_text_take(&text, "(native)")) {
        if (!weft_jvm_text_take(&text, "(") || !weft_jvm_text_take_integer(&text, &number) ||
            !weft_jvm_text_take(&text, " bytes)"))
            return FALSE;
        weft_jvm_event_set_number(event, WEFT_JVM_SIZE, number);
    }
    text = weft_jvm_text_trim(text);
    weft_jvm_text_take(&text, "(static)");
    event->type = WEFT_JVM_COMPILATION;
    weft_jvm_event_set_text(event, WEFT_JVM_METHOD, method);
    weft_jvm_event_set_text(event, WEFT_JVM_STATUS, weft_jvm_text_trim(text));
    return TRUE;
}

static gboolean
parse_typed(WeftJvmMemory *memory, const WeftJvmLine *line, WeftJvmEvent *event)
{
    WeftJvmText text = weft_jvm_text_trim(line->message);

    if (weft_jvm_text_take(&text, "GC("))
        return parse_gc(memory, line, text, event);
    if (text.start < text.end && g_ascii_isdigit(*text.start))
        return (line->tags.start == NULL || weft_jvm_text_is(line->tags, "jit,compilation")) &&
               parse_compilation(memory, text, event);
    return parse_safepoint(memory, text, event) || parse_stall(text, event);
}

void
weft_jvm_message_parse(WeftJvmMemory *memory, const WeftJvmLine *line, WeftJvmEvent *event)
{
    memory->joined[0] = '\0';
    event->fields = 0;
    if (parse_typed(memory, line, event))
        return;
    event->type = WEFT_JVM_MESSAGE;
    event->fields &= 1u << WEFT_JVM_GC_ID;
    weft_jvm_event_set_text(event, WEFT_JVM_LEVEL, line->level);
    weft_jvm_event_set_text(event, WEFT_JVM_TAGS, line->tags);
    weft_jvm_event_set_text(event, WEFT_JVM_TEXT,
                            (WeftJvmText){line->message.start, weft_jvm_text_trim(line->message).end});
}
