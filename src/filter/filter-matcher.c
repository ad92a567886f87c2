#include "filter-matcher.h"

#include "filter-route.h"
#include "filter-verdict.h"

struct WeftFilterMatcher {
    WeftFilter *filter;
    WeftRegexRunner *runner;
};

WeftFilterMatcher *
weft_filter_matcher_new(WeftFilter *filter)
{
    WeftFilterMatcher *self = g_new0(WeftFilterMatcher, 1);

    self->filter = weft_filter_ref(filter);
    self->runner = weft_regex_runner_new();
    return self;
}

void
weft_filter_matcher_free(WeftFilterMatcher *self)
{
    weft_regex_runner_free(self->runner);
    weft_filter_unref(self->filter);
    g_free(self);
}

static gboolean
passes_value(WeftFilterMatcher *self, const WeftTest *test, const WeftFilterValue *value)
{
    if (value->kind == WEFT_FILTER_TEXT)
        return weft_test_passes_text(test, value->text, self->runner);
    return weft_test_passes_number(test, &(WeftFilterField){.kind = value->kind}, (guint64)value->integer,
                                   self->runner);
}

static gboolean
passes_test(WeftFilterMatcher *self, const WeftTest *test, const WeftFilterValue *values, guint n_values)
{
    gboolean is_search = g_str_equal(test->name, WEFT_FILTER_ANY_NAME);
    gboolean is_named = is_search;

    for (guint i = 0; i < n_values; i++) {
        if (is_search ? values[i].kind == WEFT_FILTER_TIME : !g_str_equal(test->name, values[i].name))
            continue;
        if (passes_value(self, test, &values[i]))
            return TRUE;
        is_named = TRUE;
    }
    for (guint i = 0; !is_named && i < n_values; i++) {
        if (weft_filter_name_is_short_for(test->name, values[i].name) && passes_value(self, test, &values[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean
passes(WeftFilterMatcher *self, const WeftNode *node, const WeftFilterValue *values, guint n_values)
{
    gboolean decisive = node->kind == WEFT_NODE_OR;

    if (node->kind == WEFT_NODE_TEST)
        return passes_test(self, node->test, values, n_values);
    if (node->kind == WEFT_NODE_NOT)
        return !passes(self, node->children, values, n_values);
    for (const WeftNode *child = node->children; child != NULL; child = child->next) {
        if (passes(self, child, values, n_values) == decisive)
            return decisive;
    }
    return !decisive;
}

gboolean
weft_filter_matcher_accepts(WeftFilterMatcher *self, const WeftFilterValue *values, guint n_values)
{
    return passes(self, self->filter->root, values, n_values);
}

gboolean
weft_filter_matcher_check(const WeftFilterMatcher *self, GError **error)
{
    return weft_filter_check_runner(self->filter, self->runner, error);
}
