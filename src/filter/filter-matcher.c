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

    for (guint i = 0; is_search && i < n_values; i++) {
        if (weft_test_names_flag(test, values[i].name, values[i].kind))
            return values[i].integer != 0;
    }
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
may_read(const WeftTest *test, const char *name)
{
    return g_str_equal(test->name, WEFT_FILTER_ANY_NAME) || g_str_equal(test->name, name) ||
           weft_filter_name_is_short_for(test->name, name);
}

static WeftTruth
judge(WeftFilterMatcher *self, const WeftFilterNode *node, const WeftFilterValue *values, guint n_values,
      const char *const *open)
{
    WeftTruth decisive = node->kind == WEFT_NODE_OR ? WEFT_TRUTH_YES : WEFT_TRUTH_NO;
    WeftTruth otherwise = WEFT_TRUTH_YES - decisive;

    if (node->kind == WEFT_NODE_NOT)
        return WEFT_TRUTH_YES - judge(self, node->children, values, n_values, open);
    if (node->kind == WEFT_NODE_TEST) {
        if (passes_test(self, node->test, values, n_values))
            return WEFT_TRUTH_YES;
        while (*open != NULL && !may_read(node->test, *open))
            open++;
        return *open != NULL ? WEFT_TRUTH_MAYBE : WEFT_TRUTH_NO;
    }
    for (const WeftFilterNode *child = node->children; child != NULL; child = child->next) {
        WeftTruth truth = judge(self, child, values, n_values, open);

        if (truth == decisive)
            return decisive;
        otherwise = truth == WEFT_TRUTH_MAYBE ? truth : otherwise;
    }
    return otherwise;
}

gboolean
weft_filter_matcher_accepts(WeftFilterMatcher *self, const WeftFilterValue *values, guint n_values)
{
    return judge(self, self->filter->root, values, n_values, (const char *[]){NULL}) == WEFT_TRUTH_YES;
}

WeftTruth
weft_filter_matcher_foresee(WeftFilterMatcher *self, const WeftFilterValue *values, guint n_values,
                            const char *const *open)
{
    return judge(self, self->filter->root, values, n_values, open);
}

static void
add_threshold(GArray *thresholds, WeftWide number)
{
    guint place = 0;

    while (place < thresholds->len && g_array_index(thresholds, gint64, place) < number)
        place++;
    if (number > 0 && number <= G_MAXINT64 &&
        (place == thresholds->len || g_array_index(thresholds, gint64, place) != number))
        g_array_insert_vals(thresholds, place, &(gint64){(gint64)number}, 1);
}

GArray *
weft_filter_matcher_dup_thresholds(const WeftFilterMatcher *self, const char *name)
{
    g_autoptr(GArray) thresholds = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < self->filter->tests->len; i++) {
        const WeftTest *test = self->filter->tests->pdata[i];

        if (!may_read(test, name))
            continue;
        if (test->has_mask || weft_test_reads_digits(test))
            return NULL;
        for (guint k = 0; k < test->n_literals; k++) {
            WeftIntegerRange range = weft_test_get_integers(test, &test->literals[k], WEFT_FILTER_SIGNED);

            add_threshold(thresholds, range.low);
            add_threshold(thresholds, range.high + 1);
        }
    }
    return g_steal_pointer(&thresholds);
}

gboolean
weft_filter_matcher_check(const WeftFilterMatcher *self, GError **error)
{
    return weft_filter_check_runner(self->filter, self->runner, error);
}
