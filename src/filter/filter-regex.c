#include "filter-regex.h"

/* GRegex runs on the same library, but has no limits and allocates for each match. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define MAX_STEPS 1000000
#define MAX_MEMORY_KIB 8192

struct WeftRegex {
    pcre2_code *code;
};

struct WeftRegexRunner {
    pcre2_match_data *data;
    pcre2_match_context *limits;
    const WeftRegex *runaway;
};

WeftRegex *
weft_regex_new(const char *pattern, char **message, gsize *offset)
{
    guint32 options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
    int status;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &status, offset, NULL);

    if (code == NULL) {
        PCRE2_UCHAR buffer[256];

        pcre2_get_error_message(status, buffer, sizeof buffer);
        *message = g_strdup((const char *)buffer);
        return NULL;
    }

    /* Where this fails, the expression is interpreted. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return g_memdup2(&(WeftRegex){code}, sizeof(WeftRegex));
}

void
weft_regex_free(WeftRegex *self)
{
    pcre2_code_free(self->code);
    g_free(self);
}

WeftRegexRunner *
weft_regex_runner_new(void)
{
    WeftRegexRunner *self = g_new0(WeftRegexRunner, 1);

    self->data = pcre2_match_data_create(1, NULL);
    self->limits = pcre2_match_context_create(NULL);
    pcre2_set_match_limit(self->limits, MAX_STEPS);
    pcre2_set_heap_limit(self->limits, MAX_MEMORY_KIB);
    return self;
}

void
weft_regex_runner_free(WeftRegexRunner *self)
{
    pcre2_match_context_free(self->limits);
    pcre2_match_data_free(self->data);
    g_free(self);
}

static int
run(WeftRegexRunner *self, const WeftRegex *regex, const char *text, guint32 options)
{
    return pcre2_match(regex->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, options, self->data, self->limits);
}

gboolean
weft_regex_runner_find(WeftRegexRunner *self, const WeftRegex *regex, const char *text)
{
    if (self->runaway != NULL)
        return FALSE;

    int status = run(self, regex, text, 0);

    if (status == PCRE2_ERROR_JIT_STACKLIMIT)
        status = run(self, regex, text, PCRE2_NO_JIT);
    if (status < 0 && status != PCRE2_ERROR_NOMATCH)
        self->runaway = regex;
    return status >= 0;
}

const WeftRegex *
weft_regex_runner_get_runaway(const WeftRegexRunner *self)
{
    return self->runaway;
}
