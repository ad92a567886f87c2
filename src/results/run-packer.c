#include "run-packer.h"

/* Checkpoints are at least this many intervals apart on average, and less than twice as many. */
#define CHECKPOINT_SPACING 32

static guint8
choose_checkpoint_shift(const WeftRun *run)
{
    gsize most = MAX(run->n_intervals / CHECKPOINT_SPACING, 1);
    guint8 shift = 0;

    while (shift < 62 && weft_checkpoint_index(run->range.start_ns, shift, run->range.end_ns - 1) >= most)
        shift++;
    return shift;
}

/* Checkpoints leave out the states above the highest that the attribute has had. */
static guint8
count_used_states(const WeftRunInput *input)
{
    guint highest = WEFT_MAX_STATES - 1;

    while (highest > 0 && input->totals->totals_ns[highest] == 0)
        highest--;
    for (guint32 i = 0; i < input->n_intervals; i++)
        highest = MAX(highest, weft_state_of(input->values[i]));
    return (guint8)(highest + 1);
}

static WeftRun
plan_run(const WeftRunInput *input)
{
    WeftRun run = {
        .range = {(gint64)input->bounds[0], (gint64)input->bounds[input->n_intervals]},
        .attribute = input->attribute,
        .n_intervals = input->n_intervals,
        .has_longest = input->type->summary == WEFT_SUMMARY_HOLDER,
    };
    guint64 all_bits = 0;

    for (guint32 i = 0; i < input->n_intervals; i++)
        all_bits |= input->values[i];
    run.value_width = (guint8)weft_column_width_for(0, all_bits);

    /* Short runs go without, or a trace of many quiet threads would be mostly checkpoints. */
    if (input->totals != NULL && input->totals->n_unsummarized + input->n_intervals >= CHECKPOINT_SPACING) {
        run.n_totals = count_used_states(input);
        run.checkpoint_shift = choose_checkpoint_shift(&run);
    }
    return run;
}

static void
add_intervals(const WeftRunInput *input, guint32 first, guint32 end)
{
    for (guint32 i = first; i < end; i++)
        input->totals->totals_ns[weft_state_of(input->values[i])] += (gint64)(input->bounds[i + 1] - input->bounds[i]);
}

static void
write_checkpoints(const WeftRunInput *input, const WeftRun *run, gint64 *checkpoints, guint32 *firsts)
{
    gsize n_checkpoints = weft_run_count_checkpoints(run);
    guint32 at = 0;

    for (gsize i = 0; i < n_checkpoints; i++) {
        gint64 time_ns = weft_checkpoint_time(run->range.start_ns, run->checkpoint_shift, i);
        gint64 *totals_ns = checkpoints + i * run->n_totals;

        for (; (gint64)input->bounds[at + 1] <= time_ns; at++)
            add_intervals(input, at, at + 1);
        memcpy(totals_ns, input->totals->totals_ns, run->n_totals * sizeof *totals_ns);
        totals_ns[weft_state_of(input->values[at])] += time_ns - (gint64)input->bounds[at];
        firsts[i] = at;
    }
    add_intervals(input, at, input->n_intervals);
    input->totals->n_unsummarized = n_checkpoints > 0 ? 0 : input->totals->n_unsummarized + input->n_intervals;
}

static void
write_longest(const WeftRunInput *input, gint64 *longest)
{
    for (gsize stretch = 0; stretch < input->n_intervals / WEFT_RUN_STRETCH; stretch++) {
        longest[stretch] = 0;
        for (gsize i = stretch * WEFT_RUN_STRETCH; i < (stretch + 1) * WEFT_RUN_STRETCH; i++) {
            if (weft_detail_of(input->values[i]) != 0)
                longest[stretch] = MAX(longest[stretch], (gint64)(input->bounds[i + 1] - input->bounds[i]));
        }
    }
}

void
weft_run_pack(const WeftRunInput *input, GByteArray *slice, gsize run_offset)
{
    WeftRun run = plan_run(input);
    WeftRunLayout layout = weft_run_get_layout(&run);
    gsize data_offset = slice->len;

    run.data_offset = (guint32)(data_offset - run_offset);
    g_byte_array_set_size(slice, (guint)(data_offset + layout.end));
    memcpy(slice->data + run_offset, &run, sizeof run);

    guint8 *data = slice->data + data_offset;

    memset(data + layout.end - 8, 0, 8);
    if (input->totals != NULL)
        write_checkpoints(input, &run, (gint64 *)data, (guint32 *)(data + layout.firsts));
    if (run.has_longest)
        write_longest(input, (gint64 *)(data + layout.longest));
    weft_column_pack(data + layout.bounds, input->bounds, (gsize)run.n_intervals + 1, (guint64)run.range.start_ns,
                     (guint64)run.range.end_ns);
    weft_column_pack(data + layout.values, input->values, run.n_intervals, 0, weft_run_get_value_limit(&run));
}
