#include "hand-timeline.h"

#include "../results/fixture.h"
#include "history-writer.h"

static const WeftState states[N_STATES] = {
    {"none", "", WEFT_LOOK_NONE},
    [STATE_USER] = {"user", "User", WEFT_LOOK_USER},
    [STATE_KERNEL] = {"kernel", "Kernel", WEFT_LOOK_KERNEL},
    [STATE_IRQ] = {"irq", "IRQ", WEFT_LOOK_IRQ},
    [STATE_PREEMPTED] = {"preempted", "Preempted", WEFT_LOOK_PREEMPTED},
    [STATE_SLEEPING] = {"sleeping", "Sleeping", WEFT_LOOK_SLEEPING},
};
static const WeftAttributeType type = {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, states, N_STATES};
static const WeftSchema schema = {&type, 1};

typedef struct {
    WeftTimeline base;
    WeftResults *results;
} HandTimeline;

static void
clear(WeftTimeline *self)
{
    weft_results_unref(((HandTimeline *)self)->results);
}

static WeftCaption
get_caption(G_GNUC_UNUSED const WeftTimeline *self, const WeftRow *row, G_GNUC_UNUSED WeftInterval interval)
{
    return (WeftCaption){.text = "", .thread = row->thread};
}

static WeftResults *
write_results(const HandRow *rows, guint n_rows)
{
    g_auto(Fixture) fixture = fixture_make(&schema);
    WeftHistoryWriter *history = weft_results_writer_get_history(fixture.writer);

    for (const HandRow *row = rows; row < rows + n_rows; row++) {
        WeftAttribute attribute = weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "row", 0);

        for (guint i = 0; i < row->n_intervals; i++)
            weft_history_writer_set(history, attribute, row->intervals[i].range.start_ns, row->intervals[i].value);
        weft_history_writer_close(history, attribute, row->intervals[row->n_intervals - 1].range.end_ns);
    }
    return weft_results_writer_finish(fixture.writer, NULL);
}

WeftTimeline *
hand_timeline_new(const HandRow *rows, guint n_rows)
{
    static const WeftTimelineClass class = {.clear = clear, .get_caption = get_caption};
    HandTimeline *self = (HandTimeline *)weft_timeline_new(&class, sizeof *self);

    self->results = write_results(rows, n_rows);
    for (guint i = 0; i < n_rows; i++) {
        g_autofree char *note = g_strdup_printf("%u", i);

        weft_timeline_add_row(&self->base, (WeftRow){.key = i + 100,
                                                     .name = rows[i].name,
                                                     .note = note,
                                                     .parent = rows[i].parent,
                                                     .thread = i + 1,
                                                     .history = weft_results_get_history(self->results),
                                                     .attribute = i + 1});
    }
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}
