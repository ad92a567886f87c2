#include "line-pattern.h"

#include "reader.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define MAX_STEPS 1000000

/* So that a pattern which runs away on every line still gets through a large log. */
#define MAX_SLOW_LINES 100
#define MAX_STEPS_AFTER_THOSE 10000

#define MAX_MEMORY_KIB 65536

struct WeftLinePattern {
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *limits;
    const PCRE2_SIZE *bounds;
    guint n_groups;   /* with the whole match */
    WeftSlice *names; /* of each group; empty for none */
    const char *line;
    guint n_matched;
    gboolean has_given_up;
    guint64 n_slow_lines;
    gboolean is_machine_code;
};

static void
list_names(WeftLinePattern *self)
{
    guint32 count = 0, size = 0;
    const guint8 *entry = NULL;

    pcre2_pattern_info(self->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(self->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(self->code, PCRE2_INFO_NAMETABLE, (gpointer)&entry);
    self->names = g_new0(WeftSlice, self->n_groups);
    for (; count > 0; count--, entry += size)
        self->names[entry[0] << 8 | entry[1]] = weft_slice_of((const char *)entry + 2);
}

WeftLinePattern *
weft_line_pattern_new(const char *pattern, gboolean is_whole, GError **error)
{
    guint32 options = PCRE2_DUPNAMES | PCRE2_NEVER_UTF | (is_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &status, &offset, NULL);

    if (code == NULL) {
        PCRE2_UCHAR cause[256];

        pcre2_get_error_message(status, cause, sizeof cause);
        weft_reader_fail(error, _("the regular expression is wrong at character %s: %s"), WEFT_DIGITS(offset),
                         (const char *)cause);
        return NULL;
    }

    WeftLinePattern *self = g_new(WeftLinePattern, 1);
    gsize machine_size = 0;

    *self = (WeftLinePattern){code, pcre2_match_data_create_from_pattern(code, NULL), pcre2_match_context_create(NULL)};
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &machine_size);
    self->is_machine_code = machine_size > 0;
    self->bounds = pcre2_get_ovector_pointer(self->data);
    self->n_groups = pcre2_get_ovector_count(self->data);
    pcre2_set_match_limit(self->limits, MAX_STEPS);
    pcre2_set_heap_limit(self->limits, MAX_MEMORY_KIB);
    list_names(self);
    return self;
}

void
weft_line_pattern_free(WeftLinePattern *self)
{
    pcre2_match_context_free(self->limits);
    pcre2_match_data_free(self->data);
    pcre2_code_free(self->code);
    g_free(self->names);
    g_free(self);
}

gboolean
weft_line_pattern_has_names(const WeftLinePattern *self)
{
    guint32 count = 0;

    pcre2_pattern_info(self->code, PCRE2_INFO_NAMECOUNT, &count);
    return count > 0;
}

gboolean
weft_line_pattern_match(WeftLinePattern *self, WeftSlice line)
{
    PCRE2_SPTR text = (PCRE2_SPTR)line.start;
    int status =
        self->is_machine_code ? pcre2_jit_match(self->code, text, line.length, 0, 0, self->data, self->limits) : 0;

    if (G_UNLIKELY(!self->is_machine_code || status == PCRE2_ERROR_JIT_STACKLIMIT))
        status = pcre2_match(self->code, text, line.length, 0, PCRE2_NO_JIT, self->data, self->limits);
    self->line = line.start;
    self->n_matched = (guint)MAX(status, 0);
    self->has_given_up = status < PCRE2_ERROR_NOMATCH;
    if (G_UNLIKELY(self->has_given_up) && ++self->n_slow_lines == MAX_SLOW_LINES)
        pcre2_set_match_limit(self->limits, MAX_STEPS_AFTER_THOSE);
    return status > 0;
}

const char *
weft_line_pattern_explain_miss(const WeftLinePattern *self)
{
    return self->has_given_up ? _("the pattern takes too many steps; look for a repetition inside another")
                              : _("the pattern does not match");
}

WeftSlice
weft_line_pattern_get_group(const WeftLinePattern *self, guint number)
{
    const PCRE2_SIZE *bounds = self->bounds + 2 * (gsize)MIN(number, self->n_groups - 1);

    if (number >= self->n_matched || bounds[0] >= bounds[1])
        return (WeftSlice){"", 0};
    return weft_slice_trim((WeftSlice){self->line + bounds[0], bounds[1] - bounds[0]});
}

void
weft_line_pattern_add_named(const WeftLinePattern *self, WeftLogRecord *record)
{
    for (guint i = 1; i < self->n_matched; i++) {
        WeftSlice text = weft_line_pattern_get_group(self, i);

        if (self->names[i].length > 0 && text.length > 0)
            weft_log_record_add(record, (WeftLogCell){self->names[i], text});
    }
}
