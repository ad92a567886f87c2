#include "folded-reader.h"

#include "json-value.h"
#include "line-reader.h"
#include "loose-event.h"
#include "slice-vocabulary.h"

#define MAX_WEIGHT_LENGTH 40

typedef struct {
    WeftSlice chain;
    gint64 weight;
} Stack;

/* @line is trimmed. */
static gboolean
parse(WeftSlice line, Stack *stack)
{
    char weight[MAX_WEIGHT_LENGTH + 1] = "";
    gsize length = 0;

    while (length < line.length && !g_ascii_isspace(line.start[line.length - length - 1]))
        length++;
    if (length == line.length || length > MAX_WEIGHT_LENGTH)
        return FALSE;
    memcpy(weight, line.start + line.length - length, length);
    stack->chain = weft_slice_trim((WeftSlice){line.start, line.length - length});
    return weft_json_to_scaled(&(WeftJson){.text = weight}, 0, &stack->weight) && stack->weight >= 0;
}

static gboolean
is_passed_over(WeftSlice line)
{
    return line.length == 0 || (line.start[0] == '#' && memchr(line.start, WEFT_SAMPLE_SEPARATOR, line.length) == NULL);
}

/* As "12.5 …", "10:00:01 …" and "[2024-03-01 …" do. */
static gboolean
starts_with_time(const char *line)
{
    const char *digits = line + strspn(line, "[ ");
    const char *end = digits + strspn(digits, G_CSET_DIGITS);

    return end > digits && *end != '\0' && strchr(".,:/-", *end) != NULL && g_ascii_isdigit(end[1]);
}

static guint
count_separators(WeftSlice line)
{
    guint count = 0;

    for (gsize i = 0; i < line.length; i++)
        count += line.start[i] == WEFT_SAMPLE_SEPARATOR;
    return count;
}

/* Whether some cell would start with a digit if @line were a row. What is in brackets belongs to a function's name. */
static gboolean
has_number_cell(WeftSlice line)
{
    gboolean starts_cell = TRUE;
    int depth = 0;

    for (const char *at = line.start; at < line.start + line.length; at++) {
        if (starts_cell && g_ascii_isdigit(*at))
            return TRUE;
        depth += (strchr("(<[{", *at) != NULL) - (depth > 0 && strchr(")>]}", *at) != NULL);
        starts_cell = (depth == 0 && strchr(",;|\t", *at) != NULL) || (starts_cell && strchr(" \"-", *at) != NULL);
    }
    return FALSE;
}

gboolean
weft_folded_is_no_table(const WeftFileHead *head)
{
    guint n_stacks = 0, n_rows = 0;
    Stack stack;

    for (const char *at = head->text, *end; *at != '\0'; at = end + (*end != '\0')) {
        end = strchrnul(at, '\n');

        WeftSlice line = weft_slice_trim_between(at, end);

        if (is_passed_over(line) || (*end == '\0' && !head->is_whole))
            continue;
        if (!parse(line, &stack))
            return FALSE;
        n_stacks++;
        n_rows += starts_with_time(line.start) || has_number_cell(line);
    }
    return 2 * n_rows < n_stacks;
}

static WeftRating
rate(const WeftFileHead *head)
{
    guint n_lines = 0, n_stacks = 0, n_deep = 0, n_timed = 0;
    guint n_in_header = 0; /* separators in a first line that is no stack, while every row has as many */
    Stack stack;

    for (const char *at = head->text, *end; *at != '\0'; at = end + (*end != '\0')) {
        end = strchrnul(at, '\n');

        WeftSlice line = weft_slice_trim((WeftSlice){at, (gsize)(end - at)});

        if (is_passed_over(line))
            continue;
        n_lines++;
        if (parse(line, &stack) || (*end == '\0' && !head->is_whole && *at != '{' && *at != '[')) {
            n_stacks++;
            n_deep += count_separators(line) > 0;
            if (*end != '\0' && count_separators(line) != n_in_header)
                n_in_header = 0;
            n_timed += starts_with_time(line.start) != FALSE;
        } else if (n_lines == 1) {
            n_in_header = count_separators(line);
        }
    }

    gboolean may_be_log = n_in_header > 0 || 2 * n_timed > n_stacks;

    if (n_deep > 0 && 2 * n_stacks >= n_lines && 4 * n_deep >= n_stacks)
        return may_be_log ? WEFT_RATING_GENERIC : WEFT_RATING_POSSIBLE;
    if (may_be_log)
        return WEFT_RATING_NO;
    return n_stacks > 0 && n_stacks == n_lines && (head->is_whole || n_lines > 1) ? WEFT_RATING_GENERIC
                                                                                  : WEFT_RATING_NO;
}

gboolean
weft_folded_import(WeftTextInput *input, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_autoptr(WeftLineReader) lines = weft_line_reader_new(input, sink);
    g_autoptr(WeftLooseEvent) event = weft_loose_event_new(sink, weft_text_input_get_path(input));
    WeftLine line;
    Stack stack;

    weft_event_sink_set_untimed(sink);
    while (weft_line_reader_next(lines, &line)) {
        WeftSlice text = weft_slice_trim((WeftSlice){line.text, line.length});

        if (is_passed_over(text))
            continue;
        if (!parse(text, &stack)) {
            weft_line_reader_reject(lines, line.number, _("not a stack and its weight"));
            continue;
        }
        if (stack.chain.length > WEFT_SINK_MAX_TEXT_LENGTH) {
            weft_line_reader_reject(lines, line.number, _("the stack is too long, and its end is left out"));
            stack.chain.length = WEFT_SINK_MAX_TEXT_LENGTH;
        }
        weft_loose_event_set_scope(event, WEFT_SCOPE_CONTEXT);
        weft_loose_event_add_text(event, weft_slice_of(WEFT_SAMPLE_CHAIN), stack.chain);
        weft_loose_event_add_signed(event, weft_slice_of(WEFT_SAMPLE_WEIGHT), stack.weight);
        weft_loose_event_write(event, weft_slice_of(WEFT_SAMPLE), (gint64)weft_event_sink_get_n_events(sink),
                               WEFT_NO_CPU);
    }
    weft_line_reader_report(lines);
    return weft_event_sink_finish(sink, "folded", error);
}

static gboolean
read_stacks(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
            WeftBlockWriter *out, GError **error)
{
    WeftTextInput *input = weft_text_input_open(source->files[0], error);

    return input != NULL && weft_folded_import(input, options, out, error);
}

const WeftReader weft_folded_reader = {"folded", .read = read_stacks, .rate = rate};
