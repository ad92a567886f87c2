#include "commands.h"

#include "comparison/comparison.h"
#include "folded-output.h"
#include "picture-options.h"
#include "query.h"
#include "stacks/call-filter.h"
#include "usage.h"

#include <glib/gi18n.h>

#define MEASURE_PREFIX "measure="

typedef enum {
    AS_TABLE,
    AS_FOLDED,
    AS_PICTURE,
} Shape;

/* Each side is asked as “weft table” would ask it, by an invocation of its own. */
typedef struct {
    WeftInvocation *invocations[WEFT_N_SIDES];
    WeftQuery *queries[WEFT_N_SIDES];
    WeftComparedRun runs[WEFT_N_SIDES];
    const char *measure;
} Sides;

static void
sides_clear(Sides *self)
{
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        g_clear_pointer(&self->queries[side], weft_query_free);
        g_clear_pointer(&self->invocations[side], weft_invocation_free);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_clear)

static const WeftOption range_options[WEFT_N_SIDES] = {WEFT_OPTION_BEFORE, WEFT_OPTION_AFTER};

/* What is left of @value for @side: all of it, or what follows "before:". NULL if it is for the other side. */
static const char *
take_for_side(const char *value, WeftSide side)
{
    for (WeftSide each = 0; each < WEFT_N_SIDES; each++) {
        gsize length = strlen(weft_side_ids[each]);

        if (g_str_has_prefix(value, weft_side_ids[each]) && value[length] == ':')
            return each == side ? value + length + 1 : NULL;
    }
    return value;
}

static void
copy_options(Sides *self, const WeftInvocation *whole, WeftSide side)
{
    static const guint64 sided = WEFT_OPTION_BIT(SET) | WEFT_OPTION_BIT(SHIFT) | WEFT_OPTION_BIT(SYMBOLS) |
                                 WEFT_OPTION_BIT(SYSROOT) | WEFT_OPTION_BIT(TRACE);

    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++) {
        for (const char *const *each = weft_invocation_get_all(whole, option); each != NULL && *each != NULL; each++) {
            const char *value = (sided >> option & 1) != 0 ? take_for_side(*each, side) : *each;

            if (option == WEFT_OPTION_SET && g_str_has_prefix(*each, MEASURE_PREFIX))
                self->measure = *each + strlen(MEASURE_PREFIX);
            else if (value != NULL && option == WEFT_OPTION_TRACE)
                g_ptr_array_add(self->invocations[side]->operands, (char *)value);
            else if (value != NULL && option != WEFT_OPTION_SAMPLE)
                weft_invocation_add(self->invocations[side], option, value);
        }
    }
}

static gboolean
copy_range(WeftInvocation *own, WeftOption option, GError **error)
{
    const char *text = weft_invocation_get(own, option);
    const char *dots = text != NULL ? strstr(text, "..") : NULL;

    if (text != NULL && dots == NULL)
        return weft_usage_fail(error, _("%s needs FROM..TO, as in +1s..+2s, not “%s”"),
                               weft_option_get_info(option)->name, text);
    if (dots != NULL && dots > text)
        weft_invocation_add(own, WEFT_OPTION_FROM,
                            weft_catalog_keep(own->catalog, g_strndup(text, (gsize)(dots - text)), g_free));
    if (dots != NULL && dots[2] != '\0')
        weft_invocation_add(own, WEFT_OPTION_TO, dots + 2);
    return TRUE;
}

/* The sample counts as the last trace. */
static gboolean
split(Sides *self, const WeftInvocation *whole, GError **error)
{
    guint n_traces = whole->operands->len + (whole->values[WEFT_OPTION_SAMPLE] != NULL);

    if (n_traces == 0 || n_traces > WEFT_N_SIDES) {
        weft_usage_fail(error,
                        _("compare needs two traces, or one and two ranges; --trace after:TRACE adds one to a side"));
        return FALSE;
    }
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        WeftInvocation *own = self->invocations[side] = weft_invocation_new((const char *[]){NULL}, NULL);
        guint trace = MIN(side, n_traces - 1);

        own->catalog = weft_catalog_ref(whole->catalog);
        weft_live_set_unref(own->live);
        own->live = weft_live_set_ref(whole->live);
        copy_options(self, whole, side);
        if (trace < whole->operands->len)
            g_ptr_array_insert(own->operands, 0, whole->operands->pdata[trace]);
        else
            weft_invocation_add(own, WEFT_OPTION_SAMPLE, "");
        if (!copy_range(own, range_options[side], error))
            return FALSE;
    }
    return TRUE;
}

/* One trace is only worth comparing with itself if something is asked of one side alone. */
static gboolean
check_sides_differ(const WeftInvocation *whole, GError **error)
{
    gboolean differ = whole->operands->len + (whole->values[WEFT_OPTION_SAMPLE] != NULL) != 1 ||
                      whole->values[WEFT_OPTION_BEFORE] != NULL || whole->values[WEFT_OPTION_AFTER] != NULL;

    for (const char *const *pair = weft_invocation_get_all(whole, WEFT_OPTION_SET); pair != NULL && *pair != NULL;
         pair++)
        differ |= take_for_side(*pair, WEFT_BEFORE) != *pair;
    return differ || weft_usage_fail(error, _("compare it with what? Give a second trace, or two ranges as in --before "
                                              "+0s..+1s --after +1s..+2s"));
}

static gboolean
load_side(Sides *self, WeftSide side, const WeftOutput *asked, GError **error)
{
    WeftInvocation *own = self->invocations[side];
    const WeftOutput *output = weft_query_apply_settings(own, asked, error);

    if (output == NULL)
        return FALSE;
    own->topic = weft_catalog_keep(own->catalog, weft_side_dup_remark(side, ""), g_free);
    self->queries[side] = weft_query_new_for_outputs(own, (const WeftOutput *[]){output, NULL}, error);

    const WeftQuery *query = self->queries[side];

    if (query == NULL) {
        if ((*error)->domain != WEFT_FILTER_OPTION_ERROR)
            g_prefix_error_literal(error, own->topic);
        return FALSE;
    }
    if (own->values[range_options[side]] != NULL &&
        weft_range_is_empty(weft_range_intersect(query->range, weft_experiment_get_range(query->experiment))))
        return weft_usage_fail(error, _("%s has none of the trace's time; offsets are written as in +1s..+2s"),
                               weft_option_get_info(range_options[side])->name);
    self->runs[side] = (WeftComparedRun){output, query->experiment, query->range,
                                         *weft_filter_get_text(query->filter) != '\0' ? query->filter : NULL};
    return TRUE;
}

static gboolean
print_table(const Sides *self, GError **error)
{
    const WeftQuery *first = self->queries[WEFT_BEFORE];
    g_auto(WeftMisfit) misfit = {0};
    g_autoptr(WeftTableDifference) difference = weft_compare_tables(self->runs, self->measure, &misfit, error);

    return difference != NULL && weft_filter_option_check_fit(first->filter, &misfit, error) &&
           weft_query_print_table(first, difference->table, error);
}

/* A view whose graph has been built already. */
typedef struct {
    WeftOutput base;
    WeftFlameGraph *graph;
} ReadyView;

static WeftFlameGraph *
get_ready_graph(const WeftOutput *output, G_GNUC_UNUSED WeftExperiment *experiment, G_GNUC_UNUSED WeftRange range)
{
    return weft_flame_graph_ref(((const ReadyView *)output)->graph);
}

static gboolean
draw_graph(const Sides *self, WeftFlameGraph *graph, WeftRenderRequest request, GError **error)
{
    const WeftComparedRun *first = &self->runs[WEFT_BEFORE];
    ReadyView view = {*first->output, graph};
    g_autofree char *title = g_strconcat(weft_experiment_get_name(first->experiment), " → ",
                                         weft_experiment_get_name(self->runs[WEFT_AFTER].experiment), NULL);

    view.base.title = title;
    view.base.build_flame_graph = get_ready_graph;
    request.views = (const WeftOutput *[]){&view.base, NULL};
    request.range = weft_experiment_get_range(first->experiment);
    return weft_picture_options_draw(self->invocations[WEFT_BEFORE], first->experiment, &request, error);
}

static Shape
choose_shape(const WeftInvocation *invocation)
{
    return weft_folded_output_is_wanted(invocation)     ? AS_FOLDED
           : weft_picture_options_are_given(invocation) ? AS_PICTURE
                                                        : AS_TABLE;
}

static const WeftOutput *
choose_output(WeftInvocation *invocation, Shape shape, GError **error)
{
    const WeftOutput *table =
        weft_query_choose_output(invocation->catalog, weft_invocation_shift(invocation), TRUE, error);
    const WeftOutput *view = table != NULL ? weft_catalog_find_view(invocation->catalog, table->id) : NULL;

    if (table == NULL || shape == AS_TABLE)
        return table != NULL ? weft_comparison_choose_table(invocation->catalog, table) : NULL;
    if (shape == AS_FOLDED)
        return weft_folded_output_choose_view(invocation, table, error);
    if (view == NULL || view->kind != WEFT_OUTPUT_FLAME_GRAPH) {
        weft_usage_fail(error, _("the difference of %s is a table; only that of flame-graph is a picture"), table->id);
        return NULL;
    }
    return view;
}

gboolean
weft_command_compare(WeftInvocation *invocation, GError **error)
{
    Shape shape = choose_shape(invocation);
    const WeftOutput *output = choose_output(invocation, shape, error);
    WeftRenderRequest request = {0};
    WeftPrintOptions print;
    g_auto(Sides) sides = {0};
    g_auto(WeftMisfit) misfit = {0};

    if (output == NULL || (shape == AS_PICTURE && !weft_picture_options_read(invocation, &request, error)) ||
        !weft_print_options_init(&print, invocation, error) || !check_sides_differ(invocation, error) ||
        !split(&sides, invocation, error) || !load_side(&sides, WEFT_BEFORE, output, error) ||
        !load_side(&sides, WEFT_AFTER, output, error))
        return FALSE;
    if (shape == AS_TABLE)
        return print_table(&sides, error);

    const WeftQuery *first = sides.queries[WEFT_BEFORE];
    g_autoptr(WeftFlameGraph) graph = weft_filter_option_check(first->filter, weft_call_filter_get_schema(TRUE), error)
                                          ? weft_compare_flames(sides.runs, &misfit, error)
                                          : NULL;

    if (graph == NULL)
        return FALSE;
    return shape == AS_PICTURE
               ? draw_graph(&sides, graph, request, error)
               : weft_folded_output_print_graph(sides.runs[WEFT_BEFORE].output, graph, print.path, error);
}
