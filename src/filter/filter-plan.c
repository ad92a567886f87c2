#include "filter-route.h"
#include "filter-step.h"
#include "filter-verdict.h"

enum {
    COST_SCAN = 1,
    COST_TEXT,
    COST_EACH,
    COST_COMPUTED
};

/* What a test comes to for each kind of number that has no labels. */
typedef struct {
    const WeftFilterStep *by_kind[WEFT_FILTER_TEXT];
} Prototypes;

typedef struct {
    WeftFilterPlan *plan;
    const WeftFilterSchema *schema;
    Prototypes *prototypes; /* by test */
    const WeftTest *test;   /* being compiled */
    GPtrArray *found;       /* its steps so far */
} Compiler;

static const WeftFilterStep never = {WEFT_STEP_FALSE};
static const WeftFilterStep always = {WEFT_STEP_TRUE};

static const WeftFilterStep *
new_step(Compiler *self, WeftFilterStep step, const WeftFilterStep *const *children, guint n_children)
{
    if (n_children > 0)
        step.children = weft_arena_copy(self->plan->arena, children, n_children * sizeof *children);
    step.n_children = n_children;
    for (guint i = 0; i < n_children; i++)
        step.cost = MAX(step.cost, children[i]->cost);
    return weft_arena_copy(self->plan->arena, &step, sizeof step);
}

static const WeftFilterStep *
negate(Compiler *self, const WeftFilterStep *step)
{
    if (step == &never || step == &always)
        return step == &never ? &always : &never;
    return step->kind == WEFT_STEP_NOT ? step->children[0] : new_step(self, (WeftFilterStep){WEFT_STEP_NOT}, &step, 1);
}

static int
compare_costs(gconstpointer a, gconstpointer b)
{
    return (int)(*(const WeftFilterStep *const *)a)->cost - (int)(*(const WeftFilterStep *const *)b)->cost;
}

/* Constants are folded away, which is how whole classes come to be skipped. */
static const WeftFilterStep *
join(Compiler *self, WeftFilterStepKind kind, GPtrArray *steps)
{
    const WeftFilterStep *neutral = kind == WEFT_STEP_AND ? &always : &never;

    for (guint i = steps->len; i > 0; i--) {
        const WeftFilterStep *step = steps->pdata[i - 1];

        if (step == neutral)
            g_ptr_array_remove_index(steps, i - 1);
        else if (step == &always || step == &never)
            return step;
    }
    if (steps->len <= 1)
        return steps->len == 0 ? neutral : steps->pdata[0];
    g_ptr_array_sort(steps, compare_costs);
    return new_step(self, (WeftFilterStep){kind}, (const WeftFilterStep *const *)steps->pdata, steps->len);
}

static const WeftFilterStep *
join_two(Compiler *self, WeftFilterStepKind kind, const WeftFilterStep *first, const WeftFilterStep *second)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();

    g_ptr_array_add(steps, (gpointer)first);
    g_ptr_array_add(steps, (gpointer)second);
    return join(self, kind, steps);
}

static const WeftFilterStep *
new_prototype(Compiler *self, const WeftFilterField *field)
{
    g_autoptr(GArray) bounds = g_array_new(FALSE, FALSE, sizeof(WeftFilterBounds));
    WeftFilterStep step = {self->test->has_mask ? WEFT_STEP_MASKED : WEFT_STEP_BOUNDS, .test = self->test};

    weft_test_list_bounds(self->test, field, self->plan->runner, bounds);
    if (bounds->len == 0)
        return &never;
    step.bounds = weft_arena_copy(self->plan->arena, bounds->data, bounds->len * sizeof *step.bounds);
    step.n_bounds = bounds->len;
    return new_step(self, step, NULL, 0);
}

static const WeftFilterStep *
compile_bounds(Compiler *self, const WeftFilterField *field)
{
    const WeftFilterStep *own = NULL;
    const WeftFilterStep **shared =
        field->n_labels == 0 ? &self->prototypes[self->test->index].by_kind[field->kind] : &own;

    if (*shared == NULL)
        *shared = new_prototype(self, field);

    WeftFilterStep step = **shared;

    step.column = field->column;
    step.cost = field->is_computed ? COST_COMPUTED : COST_SCAN;

    const WeftFilterStep *picked = *shared == &never ? &never : new_step(self, step, NULL, 0);

    return self->test->kind == WEFT_TEST_NOT_EQUAL ? negate(self, picked) : picked;
}

static gboolean
needs_each_value(Compiler *self, const WeftFilterField *field)
{
    for (guint i = 0; field->is_bit_map && i < field->n_labels; i++) {
        if (weft_test_picks_label(self->test, field->labels[i].text, self->plan->runner))
            return TRUE;
    }
    return weft_test_reads_digits(self->test);
}

static const WeftFilterStep *
compile_leaf(Compiler *self, const WeftFilterField *field)
{
    const WeftTest *test = self->test;
    gboolean is_text = field->kind == WEFT_FILTER_TEXT;

    if (test->kind == WEFT_TEST_PRESENT)
        return &always;
    if (test->has_mask && (is_text || weft_filter_kind_is_real(field->kind)))
        return &never;
    if (field->constant != NULL)
        return weft_test_passes_text(test, field->constant, self->plan->runner) ? &always : &never;
    if (!is_text && !needs_each_value(self, field))
        return compile_bounds(self, field);

    guint cost = field->is_computed ? COST_COMPUTED : is_text ? COST_TEXT : COST_EACH;
    WeftFilterStep step = {is_text ? WEFT_STEP_TEXT : WEFT_STEP_NUMBER, cost, field->column, .test = test,
                           .field = field};

    return new_step(self, step, NULL, 0);
}

static const WeftFilterStep *
add_guard(Compiler *self, const WeftFilterField *field, const WeftFilterStep *step)
{
    if (field->guard == NULL)
        return step;

    WeftFilterStep guard = {WEFT_STEP_BOUNDS, field->is_computed ? COST_COMPUTED : COST_SCAN, field->guard->column,
                            .bounds = &field->guard->bounds, .n_bounds = 1};

    return join_two(self, WEFT_STEP_AND, step, new_step(self, guard, NULL, 0));
}

static void
compile_route(const WeftRoute *route, gpointer user_data)
{
    Compiler *self = user_data;
    const WeftFilterStep *step = compile_leaf(self, weft_route_get_end(route));

    for (guint i = route->n_hops; i > 0 && step != &never; i--) {
        const WeftHop *hop = &route->hops[i - 1];

        if (i < route->n_hops && hop->field->kind != WEFT_FILTER_STRUCT) {
            WeftFilterStepKind kind = hop->field->kind == WEFT_FILTER_ARRAY ? WEFT_STEP_ELEMENT : WEFT_STEP_OPTION;

            step = new_step(self, (WeftFilterStep){kind, COST_EACH, hop->field->column, hop->child}, &step, 1);
        }
        step = add_guard(self, hop->field, step);
    }
    g_ptr_array_add(self->found, (gpointer)step);
}

static const WeftFilterStep *
compile_test(Compiler *self, const WeftTest *test, const WeftFilterField *root)
{
    static const WeftFilterBounds is_set = {1, 1};

    for (guint i = 0; root == self->schema->common && i < root->n_children; i++) {
        const WeftFilterField *field = &root->children[i];

        if (field->name != NULL && weft_test_names_flag(test, field->name, field->kind))
            return add_guard(
                self, field,
                new_step(self,
                         (WeftFilterStep){WEFT_STEP_BOUNDS, COST_SCAN, field->column, .bounds = &is_set, .n_bounds = 1},
                         NULL, 0));
    }
    self->test = test;
    g_ptr_array_set_size(self->found, 0);
    weft_route_find(root, test->name, test->kind != WEFT_TEST_PRESENT, compile_route, self);
    return join(self, WEFT_STEP_OR, self->found);
}

static WeftFilterStepKind
get_joint(const WeftFilterNode *node)
{
    return node->kind == WEFT_NODE_OR ? WEFT_STEP_OR : WEFT_STEP_AND;
}

static const WeftFilterStep *
compile_for_shape(Compiler *self, const WeftFilterNode *node, const WeftFilterField *shape)
{
    if (node->kind == WEFT_NODE_TEST)
        return compile_test(self, node->test, shape);
    if (node->kind == WEFT_NODE_NOT)
        return negate(self, compile_for_shape(self, node->children, shape));

    g_autoptr(GPtrArray) steps = g_ptr_array_new();

    for (const WeftFilterNode *child = node->children; child != NULL; child = child->next)
        g_ptr_array_add(steps, (gpointer)compile_for_shape(self, child, shape));
    return join(self, get_joint(node), steps);
}

/* Joins @nodes within each part, so that their rows are put in the batch's order only once. */
static const WeftFilterStep *
compile_for_parts(Compiler *self, WeftFilterStepKind joint, const WeftFilterNode *const *nodes, guint n_nodes)
{
    guint n_shapes = self->schema->n_shapes;
    g_autofree const WeftFilterStep **by_shape = g_new(const WeftFilterStep *, MAX(n_shapes, 1));
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    gboolean is_constant = TRUE;

    for (guint i = 0; i < MAX(n_shapes, 1); i++) {
        static const WeftFilterField nothing = {.kind = WEFT_FILTER_STRUCT};
        const WeftFilterField *shape = n_shapes > 0 ? &self->schema->shapes[i] : &nothing;

        g_ptr_array_set_size(steps, 0);
        for (guint j = 0; j < n_nodes; j++)
            g_ptr_array_add(steps, (gpointer)compile_for_shape(self, nodes[j], shape));
        by_shape[i] = join(self, joint, steps);
        is_constant &= by_shape[i] == by_shape[0] && (by_shape[i] == &always || by_shape[i] == &never);
    }
    return is_constant ? by_shape[0] : new_step(self, (WeftFilterStep){WEFT_STEP_PARTS, COST_TEXT}, by_shape, n_shapes);
}

static gboolean
reads_common(Compiler *self, const WeftFilterNode *node)
{
    if (node->kind == WEFT_NODE_TEST)
        return compile_test(self, node->test, self->schema->common) != &never;
    for (const WeftFilterNode *child = node->children; child != NULL; child = child->next) {
        if (reads_common(self, child))
            return TRUE;
    }
    return FALSE;
}

static const WeftFilterStep *
compile(Compiler *self, const WeftFilterNode *node)
{
    if (node->kind == WEFT_NODE_NOT)
        return negate(self, compile(self, node->children));
    if (node->kind == WEFT_NODE_TEST) {
        const WeftFilterStep *common = compile_test(self, node->test, self->schema->common);

        return join_two(self, WEFT_STEP_OR, common, compile_for_parts(self, WEFT_STEP_OR, &node, 1));
    }

    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GPtrArray) in_parts = g_ptr_array_new();

    for (const WeftFilterNode *child = node->children; child != NULL; child = child->next) {
        if (reads_common(self, child))
            g_ptr_array_add(steps, (gpointer)compile(self, child));
        else
            g_ptr_array_add(in_parts, (gpointer)child);
    }
    g_ptr_array_add(steps, (gpointer)compile_for_parts(self, get_joint(node),
                                                       (const WeftFilterNode *const *)in_parts->pdata, in_parts->len));
    return join(self, get_joint(node), steps);
}

WeftFilterPlan *
weft_filter_plan_new(WeftFilter *filter, const WeftFilterSchema *schema)
{
    WeftFilterPlan *self = g_new0(WeftFilterPlan, 1);
    g_autofree Prototypes *prototypes = g_new0(Prototypes, filter->tests->len);
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    self->filter = weft_filter_ref(filter);
    self->arena = weft_arena_new();
    self->runner = weft_regex_runner_new();
    self->root = compile(&(Compiler){self, schema, prototypes, NULL, found}, filter->root);
    return self;
}

void
weft_filter_plan_free(WeftFilterPlan *self)
{
    weft_regex_runner_free(self->runner);
    weft_arena_free(self->arena);
    weft_filter_unref(self->filter);
    g_free(self);
}
