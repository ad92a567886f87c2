#include "event-rules.h"

#include "event-set.h"
#include "ftrace-spelling.h"

#include <glib/gi18n.h>

typedef struct {
    const WeftFilter *filter;
    WeftFilterDialect dialect;
    GPtrArray *notes;
} Translation;

gboolean
weft_pattern_covers(const char *outer, const char *inner)
{
    return g_pattern_match_simple(outer, inner);
}

/* It may say so of two patterns that have no name in common. */
static gboolean
may_overlap(const char *a, const char *b)
{
    const char *a_end = strrchr(a, '*'), *b_end = strrchr(b, '*');

    if (a_end == NULL || b_end == NULL)
        return weft_pattern_covers(a, b) || weft_pattern_covers(b, a);
    return strncmp(a, b, MIN(strcspn(a, "*"), strcspn(b, "*"))) == 0 &&
           (g_str_has_suffix(a_end, b_end + 1) || g_str_has_suffix(b_end, a_end + 1));
}

/* These give threads and addresses their names, and are few. */
static gboolean
is_never_filtered(const char *pattern)
{
    return strstr(pattern, "statedump") != NULL || g_str_has_prefix(pattern, "lttng_ust_lib:") ||
           g_str_has_prefix(pattern, "task:");
}

static void
rule_clear(gpointer data)
{
    WeftEventRule *rule = data;

    g_free(rule->pattern);
    g_free(rule->expression);
    g_free(rule->excluded);
}

static GArray *
new_rules(void)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(WeftEventRule));

    g_array_set_clear_func(rules, rule_clear);
    return rules;
}

static gboolean
rule_covers(const WeftEventRule *outer, const WeftEventRule *inner)
{
    return weft_pattern_covers(outer->pattern, inner->pattern) &&
           (*outer->expression == '\0' || g_str_equal(outer->expression, inner->expression)) &&
           (*outer->excluded == '\0' || g_str_equal(outer->excluded, inner->excluded));
}

/* LTTng refuses a rule that it has already. */
static void
add_rule(GArray *rules, const char *pattern, const char *expression, const char *excluded)
{
    WeftEventRule rule = {g_strdup(pattern), g_strdup(expression), g_strdup(excluded)};

    for (guint i = rules->len; i-- > 0;) {
        if (rule_covers(&g_array_index(rules, WeftEventRule, i), &rule)) {
            rule_clear(&rule);
            return;
        }
        if (rule_covers(&rule, &g_array_index(rules, WeftEventRule, i)))
            g_array_remove_index(rules, i);
    }
    g_array_append_val(rules, rule);
}

static void
add_note(const Translation *self, const WeftTerm *term, const char *reason)
{
    g_autofree char *text = weft_term_dup_text(term, self->filter);
    g_autofree char *note = g_strdup_printf(_("%s cannot apply “%s”, so more is recorded than the filter picks: %s"),
                                            self->dialect == WEFT_DIALECT_FTRACE ? "ftrace" : "LTTng", text, reason);

    weft_strings_add_once(self->notes, note);
}

/* For ftrace, a filter may have either tracer's names. Those of its own lack the subsystem, which @within has. */
static char *
dup_name(const Translation *self, const char *typed, const char *within)
{
    if (self->dialect != WEFT_DIALECT_FTRACE)
        return g_strdup(typed);
    if (g_str_has_prefix(typed, "syscall_*") || g_str_has_prefix(typed, "sys_"))
        return g_strconcat("syscalls:sys", strchr(typed, '_'), NULL);

    char *name = g_str_has_prefix(typed, "irq_work") ? NULL : weft_ftrace_dup_event_name(typed);

    return name != NULL ? name : g_strdup_printf("%.*s:%s", (int)strcspn(within, ":"), within, typed);
}

/* The names that @term is about. NULL if they are not patterns. */
static GPtrArray *
dup_typed_names(const WeftTerm *term)
{
    const WeftTest *test = term->test;
    const char *star = test->kind == WEFT_TEST_CONTAINS ? "*" : "";
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    if (test->kind != WEFT_TEST_EQUAL && test->kind != WEFT_TEST_NOT_EQUAL && test->kind != WEFT_TEST_CONTAINS)
        return NULL;
    for (guint i = 0; i < test->n_literals; i++) {
        const char *pattern = weft_literal_get_pattern(&test->literals[i]);

        if (pattern == NULL || strchr(pattern, ',') != NULL)
            return NULL;
        g_ptr_array_add(names, g_strconcat(star, pattern, star, NULL));
    }
    return g_steal_pointer(&names);
}

static gboolean
picks_names(const WeftTerm *term)
{
    return weft_term_is_of_name(term) && (term->test->kind == WEFT_TEST_NOT_EQUAL) == term->is_negated;
}

/* What "HEAD*" has in common with "*TAIL" or "*TAIL*", which may begin as HEAD does: HEAD and TAIL joined by a star, or
 * by whatever text they share. Both have a star. */
static gboolean
add_meeting(GArray *out, const WeftEventRule *rule, const char *name)
{
    gsize n_head = strcspn(rule->pattern, "*"), n_lead = strcspn(name, "*");
    const char *tail = name + n_lead + 1;
    gsize n_tail = strcspn(tail, "*");

    if (!g_str_equal(rule->pattern + n_head, "*") || n_lead > n_head || strlen(tail + n_tail) > 1)
        return FALSE;
    for (gsize n_shared = 0; n_shared <= MIN(n_head - n_lead, n_tail); n_shared++) {
        g_autofree char *joined =
            g_strdup_printf("%.*s%s%s", (int)n_head, rule->pattern, n_shared == 0 ? "*" : "", tail + n_shared);

        if (strncmp(rule->pattern + n_head - n_shared, tail, n_shared) == 0)
            add_rule(out, joined, "", rule->excluded);
    }
    return TRUE;
}

static void
keep_names(const Translation *self, const WeftTerm *term, const WeftEventRule *rule, const GPtrArray *names,
           GArray *out)
{
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = dup_name(self, names->pdata[i], rule->pattern);

        if (weft_pattern_covers(name, rule->pattern)) {
            add_rule(out, rule->pattern, "", rule->excluded);
        } else if (weft_pattern_covers(rule->pattern, name)) {
            add_rule(out, name, "", rule->excluded);
        } else if (may_overlap(name, rule->pattern) && !add_meeting(out, rule, name)) {
            add_rule(out, rule->pattern, "", rule->excluded);
            add_note(self, term, _("it takes only names, and simple patterns with *"));
        }
    }
}

static void
drop_names(const Translation *self, const WeftTerm *term, const WeftEventRule *rule, const GPtrArray *names,
           GArray *out)
{
    g_autoptr(GString) excluded = g_string_new(rule->excluded);
    gboolean is_inexact = FALSE;

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = dup_name(self, names->pdata[i], rule->pattern);

        if (weft_pattern_covers(name, rule->pattern))
            return;
        if (may_overlap(name, rule->pattern) && self->dialect == WEFT_DIALECT_LTTNG_USER)
            g_string_append_printf(excluded, "%s%s", excluded->len > 0 ? "," : "", name);
        else
            is_inexact |= may_overlap(name, rule->pattern);
    }
    if (is_inexact)
        add_note(self, term, _("it cannot leave some kernel events out of a family; name those that you want"));
    add_rule(out, rule->pattern, "", excluded->str);
}

/* Takes @rules. */
static GArray *
narrow(const Translation *self, const WeftTerm *term, GArray *rules)
{
    g_autoptr(GPtrArray) names = dup_typed_names(term);

    if (names == NULL) {
        add_note(self, term, _("it takes only names, and simple patterns with *"));
        return rules;
    }

    GArray *out = new_rules();

    for (guint i = 0; i < rules->len; i++)
        (picks_names(term) ? keep_names : drop_names)(self, term, &g_array_index(rules, WeftEventRule, i), names, out);
    g_array_unref(rules);
    return out;
}

static void
add_clause(const Translation *self, const GPtrArray *patterns, const GArray *clause, GArray *out)
{
    const WeftTerm *terms = (const WeftTerm *)(gconstpointer)clause->data;
    g_autoptr(GArray) rules = new_rules();
    g_autoptr(GString) expression = g_string_new(NULL);
    gboolean names_events = FALSE;

    for (guint i = 0; i < patterns->len; i++) {
        if (!is_never_filtered(patterns->pdata[i]))
            add_rule(rules, patterns->pdata[i], "", "");
    }

    /* What is picked comes first, since less is then left to leave out. */
    for (guint i = 0; i < 2 * clause->len; i++) {
        const WeftTerm *term = &terms[i % clause->len];

        if (weft_term_is_of_name(term) && picks_names(term) == (i < clause->len))
            rules = narrow(self, term, rules);
        names_events |= picks_names(term);
    }
    for (guint i = 0; i < clause->len && rules->len > 0; i++) {
        const char *reason = NULL;
        g_autofree char *test = weft_term_is_of_name(&terms[i])
                                    ? NULL
                                    : weft_term_translate(&terms[i], self->dialect, names_events, &reason);

        if (test != NULL)
            g_string_append_printf(expression, "%s%s", expression->len > 0 ? " && " : "", test);
        else if (reason != NULL)
            add_note(self, &terms[i], reason);
    }
    for (guint i = 0; i < rules->len; i++) {
        const WeftEventRule *rule = &g_array_index(rules, WeftEventRule, i);

        /* LTTng refuses to exclude from a single name, which then was not among the excluded. */
        add_rule(out, rule->pattern, expression->str, strchr(rule->pattern, '*') != NULL ? rule->excluded : "");
    }
}

static GPtrArray *
dup_in_ftrace(const GPtrArray *patterns)
{
    /* What does the job of events that only LTTng, or only x86, has. */
    static const char *const stand_ins[][2] = {
        {"lttng_statedump_process_state", "task:task_newtask"},
        {"lttng_statedump_process_state", "task:task_rename"},
        {"x86_irq_vectors_*", "ipi:ipi_e*"},
    };
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < patterns->len; i++) {
        g_autofree char *name = weft_ftrace_dup_event_name(patterns->pdata[i]);

        if (name != NULL)
            weft_strings_add_once(names, name);
        for (guint k = 0; k < G_N_ELEMENTS(stand_ins); k++) {
            if (weft_pattern_covers(patterns->pdata[i], stand_ins[k][0]))
                weft_strings_add_once(names, stand_ins[k][1]);
        }
    }
    return names;
}

GArray *
weft_event_rules_new(const GPtrArray *patterns, const WeftFilter *filter, WeftFilterDialect dialect, GPtrArray *notes)
{
    Translation self = {filter, dialect, notes};
    g_autoptr(GPtrArray) in_ftrace = dialect == WEFT_DIALECT_FTRACE ? dup_in_ftrace(patterns) : NULL;
    const GPtrArray *names = in_ftrace != NULL ? in_ftrace : patterns;
    g_autoptr(GPtrArray) clauses = weft_filter_dup_clauses(filter);
    GArray *rules = new_rules();

    if (clauses == NULL) {
        weft_strings_add_once(notes, _("the filter has too many alternatives for a tracer, so all is recorded"));
        clauses = weft_filter_dup_clauses(NULL);
    }
    for (guint i = 0; i < clauses->len; i++)
        add_clause(&self, names, clauses->pdata[i], rules);
    for (guint i = 0; i < names->len && rules->len > 0; i++) {
        if (is_never_filtered(names->pdata[i]))
            add_rule(rules, names->pdata[i], "", "");
    }
    return rules;
}
