#include "filter-check.h"

#include "filter-route.h"
#include "filter-verdict.h"
#include "nearest.h"

#include <glib/gi18n.h>

#define MAX_LISTED_NAMES 24

/* What the fields of one name have between them. */
typedef struct {
    guint kinds; /* a bit for each */
    gboolean has_free_text;
    GPtrArray *words; /* constants and labels; NULL-terminated */
} Survey;

static void
clear_survey(Survey *self)
{
    g_ptr_array_unref(self->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, clear_survey)

static void
add_field(const WeftRoute *route, gpointer user_data)
{
    Survey *self = user_data;
    const WeftFilterField *field = weft_route_get_end(route);
    guint n_labels;
    const WeftFilterLabel *labels = weft_filter_field_get_labels(field, &n_labels);

    self->kinds |= 1u << field->kind;
    self->has_free_text |= field->kind == WEFT_FILTER_TEXT && field->constant == NULL;
    if (field->constant != NULL)
        g_ptr_array_add(self->words, (char *)field->constant);
    for (guint i = 0; i < n_labels; i++)
        g_ptr_array_add(self->words, (char *)labels[i].text);
}

static Survey
make_survey(const WeftTest *test, const WeftFilterSchema *schema)
{
    Survey self = {.words = g_ptr_array_new_null_terminated(1, NULL, TRUE)};

    weft_route_find_all(schema, test->name, test->kind != WEFT_TEST_PRESENT, add_field, &self);
    return self;
}

static gboolean
has_kind(const Survey *self, WeftFilterKind kind)
{
    return (self->kinds & 1u << kind) != 0;
}

static gboolean
has_word(const Survey *self, const WeftLiteral *literal)
{
    for (guint i = 0; i < self->words->len; i++) {
        if (weft_literal_fits(literal, self->words->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static char *
dup_hint(const char *nearest)
{
    return weft_nearest_dup_hint(&(WeftNearest){.best = nearest});
}

/* The right name in the wrong place comes before a similar one: "context.prio" for "prio". */
static const char *
find_nearest_name(const char *typed, const char *const *names)
{
    g_autofree char *ending = g_strconcat(".", typed, NULL);

    for (const char *const *name = names; *name != NULL; name++) {
        if (g_str_has_suffix(*name, ending))
            return *name;
    }
    return weft_find_nearest(typed, names);
}

static gboolean
fail_on_name(const WeftTest *test, const WeftFilterSchema *schema, WeftFilterSpan *place, GError **error)
{
    g_auto(GStrv) names = weft_filter_schema_dup_names(schema);
    const char *nearest = find_nearest_name(test->name, (const char *const *)names);
    g_autofree char *hint = dup_hint(nearest);

    if (nearest != NULL || g_strv_length(names) > MAX_LISTED_NAMES)
        return weft_filter_fail(test->name_span, place, error, _("nothing here is called “%s”%s"), test->name, hint);

    g_autofree char *list = g_strjoinv(", ", names);

    return weft_filter_fail(test->name_span, place, error, _("nothing here is called “%s”; there are %s"), test->name,
                            list);
}

static gboolean
check_literal(const WeftTest *test, const WeftLiteral *literal, const Survey *survey, WeftFilterSpan *place,
              GError **error)
{
    gboolean takes_words = !test->has_mask && !weft_test_is_ordering(test);
    gboolean has_time = has_kind(survey, WEFT_FILTER_TIME);

    if (literal->number != NULL || (has_time && literal->time != NULL) || (takes_words && has_word(survey, literal)) ||
        (has_kind(survey, WEFT_FILTER_TEXT) && !test->has_mask))
        return TRUE;
    if (has_time)
        return weft_filter_fail(literal->span, place, error,
                                _("“%s” is not a time such as +1.5s, 14:03:07.25 or a number of nanoseconds"),
                                literal->text);
    if (!takes_words || survey->words->len == 0)
        return weft_filter_fail(literal->span, place, error, _("“%s” is not a number, and %s needs one here"),
                                literal->text, test->name);

    g_autofree char *hint = dup_hint(weft_find_nearest(literal->text, (const char *const *)survey->words->pdata));

    return weft_filter_fail(literal->span, place, error, _("“%s” is neither a number nor a label of %s%s"),
                            literal->text, test->name, hint);
}

static gboolean
check_test(const WeftTest *test, const WeftFilterSchema *schema, WeftFilterSpan *place, GError **error)
{
    g_auto(Survey) survey = make_survey(test, schema);

    if (survey.kinds == 0)
        return fail_on_name(test, schema, place, error);
    if (test->has_mask && (survey.kinds & ((1u << WEFT_FILTER_DOUBLE) - 1)) == 0)
        return weft_filter_fail(test->name_span, place, error, _("%s is not an integer, so it has no bits to test"),
                                test->name);
    for (guint i = 0; test->kind < WEFT_TEST_CONTAINS && i < test->n_literals; i++) {
        if (!check_literal(test, &test->literals[i], &survey, place, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_filter_check(const WeftFilter *filter, const WeftFilterSchema *schema, WeftFilterSpan *place, GError **error)
{
    for (guint i = 0; i < filter->tests->len; i++) {
        const WeftTest *test = filter->tests->pdata[i];

        if (!g_str_equal(test->name, WEFT_FILTER_ANY_NAME) && !check_test(test, schema, place, error))
            return FALSE;
    }
    return TRUE;
}

/* An operator of SQL, ftrace or the shell is a valid word to search for, which nothing is likely to have. */
static char *
dup_doubt_of_word(const WeftLiteral *word)
{
    static const char *const operators[][2] = {
        {"AND", "&&"},          {"OR", "||"},   {"|", "||"},    {"NOT", "!"}, {"IN", "in"}, {"CONTAINS", "contains"},
        {"MATCHES", "matches"}, {"LIKE", "=="}, {"like", "=="}, {"~", "=="},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(operators) && !word->is_quoted; i++) {
        if (g_str_equal(word->text, operators[i][0]))
            return g_strdup_printf(_("“%s” is no operator, so it is searched for; did you mean “%s”?"), word->text,
                                   operators[i][1]);
    }
    return NULL;
}

static char *
dup_doubt_of_values(const WeftTest *test, const WeftFilterSchema *schema)
{
    g_auto(Survey) survey = make_survey(test, schema);

    for (guint i = 0; survey.kinds == 1u << WEFT_FILTER_TIME && i < test->n_literals; i++) {
        if (test->literals[i].may_lack_plus)
            return g_strdup_printf(_("“%s” is before the trace; a time after its start has a plus, as in +1.5s"),
                                   test->literals[i].text);
    }
    if (weft_test_is_ordering(test))
        return NULL;
    for (guint i = 0; survey.kinds == 1u << WEFT_FILTER_TEXT && !survey.has_free_text && i < test->n_literals; i++) {
        const WeftLiteral *literal = &test->literals[i];

        if (literal->number == NULL && !has_word(&survey, literal)) {
            g_autofree char *hint =
                dup_hint(weft_find_nearest(literal->text, (const char *const *)survey.words->pdata));

            return g_strdup_printf(_("%s is never “%s” here%s"), test->name, literal->text, hint);
        }
    }
    return NULL;
}

char *
weft_filter_dup_doubt(const WeftFilter *filter, const WeftFilterSchema *schema)
{
    char *doubt = NULL;

    for (guint i = 0; doubt == NULL && i < filter->tests->len; i++) {
        const WeftTest *test = filter->tests->pdata[i];

        if (test->kind == WEFT_TEST_SEARCH && i + 1 < filter->tests->len)
            doubt = dup_doubt_of_word(test->literals);
        else if (test->kind > WEFT_TEST_PRESENT && test->kind < WEFT_TEST_CONTAINS && schema != NULL)
            doubt = dup_doubt_of_values(test, schema);
    }
    return doubt;
}
