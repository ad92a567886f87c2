/* A line comes at the end of what it tells, and another log may tell it again. So each log's marks are first written as
 * they are; once all is read, they are read back from the file to be merged and laid out. */
#include "jvm-analysis.h"

#include "history-writer.h"
#include "jvm-lanes.h"
#include "jvm-merge.h"

#include <glib/gi18n.h>

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    GPtrArray *logs; /* of WeftJvmLog */
    GArray *jvms;    /* of WeftJvmRecord */

    WeftResults *written; /* the lists of marks so far */
    WeftJvmMerger *merger;
    gboolean is_merged;
    guint n_laid_out;
    WeftJvmLanes *lanes; /* of the next JVM after those; or NULL */
} Pass;

static const WeftState states[WEFT_N_MARK_STATES] = {
    {"none", "", WEFT_LOOK_NONE},
    {"young", N_("Young pause"), WEFT_LOOK_HOLDER},
    {"full", N_("Full pause"), WEFT_LOOK_HOLDER},
    {"pause", N_("Other pause"), WEFT_LOOK_HOLDER},
    {"phase", N_("Phase"), WEFT_LOOK_HOLDER},
    {"concurrent", N_("Concurrent"), WEFT_LOOK_HOLDER},
    {"stall", N_("Stall"), WEFT_LOOK_HOLDER},
    {"safepoint", N_("Safepoint"), WEFT_LOOK_HOLDER},
    {"compiled", N_("Compilation"), WEFT_LOOK_HOLDER},
    {"optimized", N_("Tier 4"), WEFT_LOOK_HOLDER},
    {"discarded", N_("Code discarded"), WEFT_LOOK_HOLDER},
};

static void
append_mark_name(guint64 value, const WeftResults *results, GString *out)
{
    g_string_append(out, weft_strings_get(weft_results_get_strings(results),
                                          weft_jvm_find_mark(results, weft_detail_of(value))->name));
}

const WeftAttributeType weft_jvm_lane_type = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, states, WEFT_N_MARK_STATES,
                                              append_mark_name};

static const WeftSchema schema = {&weft_jvm_lane_type, 1};

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    if (!g_str_equal(weft_store_get_info(store)->format, "jvm-log"))
        return 0;
    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        if (weft_jvm_class_has_marks(weft_store_get_class(store, i)))
            return 1;
    }
    return 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis},
                   setup->out,
                   g_ptr_array_new_with_free_func((GDestroyNotify)weft_jvm_log_free),
                   g_array_new(FALSE, FALSE, sizeof(WeftJvmRecord))};
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    g_clear_pointer(&self->lanes, weft_jvm_lanes_free);
    g_clear_pointer(&self->merger, weft_jvm_merger_free);
    g_clear_pointer(&self->written, weft_results_unref);
    g_array_unref(self->jvms);
    g_ptr_array_unref(self->logs);
    g_free(self);
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    Pass *self = (Pass *)pass;

    g_ptr_array_add(self->logs, weft_jvm_log_new(trace, self->out));
}

/* The order among logs does not matter, so a chunk is read whole when it is first met. */
static gboolean
feed_merged(WeftPass *pass, const WeftFedTrace *trace, guint chunk, guint first, G_GNUC_UNUSED guint end,
            G_GNUC_UNUSED GError **error)
{
    if (first == 0)
        weft_jvm_log_add_chunk(((Pass *)pass)->logs->pdata[trace->number], trace, chunk);
    return TRUE;
}

static gboolean
end_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    weft_jvm_log_end(((Pass *)pass)->logs->pdata[trace->number]);
    return TRUE;
}

static void
lay_out_some(Pass *self)
{
    if (self->lanes == NULL) {
        WeftHistoryWriter *history = weft_results_writer_get_history(self->out);
        WeftJvmRecord *jvm = &g_array_index(self->jvms, WeftJvmRecord, self->n_laid_out);
        g_autofree char *name = g_strdup_printf("%u", self->n_laid_out);

        self->lanes = weft_jvm_lanes_new(jvm, weft_jvm_get_marks(self->written, jvm->list), history,
                                         weft_history_writer_add_folder(history, WEFT_ATTRIBUTE_ROOT, name));
    }
    if (!weft_jvm_lanes_step(self->lanes)) {
        g_clear_pointer(&self->lanes, weft_jvm_lanes_free);
        self->n_laid_out++;
    }
}

static gboolean
digest(WeftPass *pass, gboolean *is_done, GError **error)
{
    Pass *self = (Pass *)pass;

    if (self->written == NULL) {
        self->written = weft_results_writer_preview(self->out, G_MININT64, error);
        return self->written != NULL;
    }
    if (self->is_merged) {
        lay_out_some(self);
        *is_done = self->n_laid_out == self->jvms->len;
        return TRUE;
    }
    if (self->merger == NULL)
        self->merger = weft_jvm_merger_new(self->logs, self->written, self->out);
    self->is_merged = !weft_jvm_merger_step(self->merger, self->jvms);
    if (self->is_merged) {
        g_clear_pointer(&self->merger, weft_jvm_merger_free);
        g_clear_pointer(&self->written, weft_results_unref);
    }
    return TRUE;
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_results_writer_set_array(self->out, WEFT_RECORDS_JVMS, g_array_set_size(self->jvms, self->n_laid_out));
}

const WeftAnalysis weft_jvm_analysis = {
    .id = "jvm",
    .version = 2,
    .scope = WEFT_PER_EXPERIMENT,
    .schema = &schema,
    .missing = N_("It needs a JVM's log of collections, safepoints or compilations. Record one with: "
                  "java -Xlog:'gc*,safepoint,jit+compilation=debug:file=gc.log:utctime,timenanos,pid,tid,level,tags'"),
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = begin_trace,
    .feed_merged = feed_merged,
    .end_trace = end_trace,
    .digest = digest,
    .finish = finish,
};
