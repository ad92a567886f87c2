#include "clauses.h"

static GPtrArray *
new_clauses(const WeftTerm *term, guint n_terms)
{
    GPtrArray *clauses = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    g_ptr_array_add(clauses, g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WeftTerm)), term, n_terms));
    return clauses;
}

static GPtrArray *
multiply(const GPtrArray *a, const GPtrArray *b)
{
    GPtrArray *product = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (guint i = 0; i < a->len * b->len; i++) {
        const GArray *second = b->pdata[i % b->len];

        g_ptr_array_add(product, g_array_append_vals(g_array_copy(a->pdata[i / b->len]), second->data, second->len));
    }
    return product;
}

static GPtrArray *
expand(const WeftFilterNode *node, gboolean is_negated)
{
    if (node->kind == WEFT_NODE_TEST)
        return new_clauses(&(WeftTerm){node->test, is_negated}, 1);
    if (node->kind == WEFT_NODE_NOT)
        return expand(node->children, !is_negated);

    gboolean needs_all = (node->kind == WEFT_NODE_AND) != is_negated;
    g_autoptr(GPtrArray) clauses = new_clauses(NULL, 0);

    g_ptr_array_set_size(clauses, needs_all);
    for (const WeftFilterNode *child = node->children; child != NULL; child = child->next) {
        g_autoptr(GPtrArray) more = expand(child, is_negated);

        if (more == NULL || (needs_all ? clauses->len * more->len : clauses->len + more->len) > WEFT_MAX_CLAUSES)
            return NULL;
        if (needs_all) {
            g_autoptr(GPtrArray) before = clauses;

            clauses = multiply(before, more);
        } else {
            g_ptr_array_extend_and_steal(clauses, g_steal_pointer(&more));
        }
    }
    return g_steal_pointer(&clauses);
}

GPtrArray *
weft_filter_dup_clauses(const WeftFilter *filter)
{
    return filter != NULL && filter->root != NULL ? expand(filter->root, FALSE) : new_clauses(NULL, 0);
}

char *
weft_term_dup_text(const WeftTerm *self, const WeftFilter *filter)
{
    const WeftTest *test = self->test;
    gsize start = test->kind == WEFT_TEST_SEARCH ? test->literals->span.start : test->name_span.start;
    gsize end = MAX(test->name_span.end, test->n_literals > 0 ? test->literals[test->n_literals - 1].span.end : 0);
    gboolean is_open = filter->text[end] == ')' && memchr(filter->text + start, '(', end - start) != NULL;

    return g_strdup_printf("%s%.*s%s%s", self->is_negated ? "!(" : "", (int)(end - start) + is_open,
                           filter->text + start, test->kind == WEFT_TEST_PRESENT ? " present" : "",
                           self->is_negated ? ")" : "");
}
