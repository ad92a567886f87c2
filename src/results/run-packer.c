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

static WeftRun
plan_run(const WeftRunInput *input)
{
    WeftRun run = {
        .range = {input->changes[0].time_ns, input->changes[input->n_intervals].time_ns},
        .attribute = input->attribute,
        .n_intervals = input->n_intervals,
        .has_longest = input->type->summary == WEFT_SUMMARY_HOLDER,
    };
    guint64 all_bits = 0;
    guint states = 0;

    for (guint32 i = 0; i < input->n_intervals; i++) {
        all_bits |= input->changes[i].value;
        states |= 1u << weft_state_of(input->changes[i].value);
    }
    run.value_width = weft_column_width_for(0, all_bits) & 0xf;

    /* Short runs go without, or a trace of many quiet threads would be mostly checkpoints. */
    if (input->totals != NULL && input->totals->n_unsummarized + input->n_intervals >= CHECKPOINT_SPACING) {
        run.states = (guint16)states;
        run.checkpoint_shift = choose_checkpoint_shift(&run);
    }
    return run;
}

/* This spills over into what follows, so a run's parts are written in order. */
static inline guint8 *
put(guint8 *out, guint64 value, guint width)
{
    value = GUINT64_TO_LE(value);
    memcpy(out, &value, sizeof value);
    return out + width;
}

/* Adds up the intervals from @change on that end by @time_ns, which is before the run's end. Returns the next. */
static inline const WeftRunChange *
add_intervals(const WeftRunChange *change, gint64 time_ns, gint64 *restrict totals_ns)
{
    for (; change[1].time_ns <= time_ns; change++)
        totals_ns[weft_state_of(change->value)] += change[1].time_ns - change->time_ns;
    return change;
}

static void
write_checkpoints(const WeftRunInput *input, const WeftRun *run, guint32 *firsts, guint8 *out, guint width)
{
    gsize n_checkpoints = weft_run_count_checkpoints(run);
    gint64 totals_ns[WEFT_MAX_STATES] = {0};
    const WeftRunChange *change = input->changes;

    for (gsize i = 0; i < n_checkpoints; i++) {
        gint64 time_ns = weft_checkpoint_time(run->range.start_ns, run->checkpoint_shift, i);

        change = add_intervals(change, time_ns, totals_ns);
        firsts[i] = (guint32)(change - input->changes);
        totals_ns[weft_state_of(change->value)] += time_ns - change->time_ns;
        for (guint states = run->states; states != 0; states &= states - 1)
            out = put(out, (guint64)totals_ns[__builtin_ctz(states)], width);
        totals_ns[weft_state_of(change->value)] -= time_ns - change->time_ns;
    }
    change = add_intervals(change, run->range.end_ns - 1, totals_ns);
    totals_ns[weft_state_of(change->value)] += run->range.end_ns - change->time_ns;
    for (guint state = 0; state < WEFT_MAX_STATES; state++)
        input->totals->totals_ns[state] += totals_ns[state];
    input->totals->n_unsummarized = n_checkpoints > 0 ? 0 : input->totals->n_unsummarized + input->n_intervals;
}

static void
write_longest(const WeftRunInput *input, gint64 *longest)
{
    const WeftRunChange *change = input->changes;

    for (gsize stretch = 0; stretch < input->n_intervals / WEFT_RUN_STRETCH; stretch++) {
        longest[stretch] = 0;
        for (guint i = 0; i < WEFT_RUN_STRETCH; i++, change++) {
            if (weft_detail_of(change->value) != 0)
                longest[stretch] = MAX(longest[stretch], change[1].time_ns - change->time_ns);
        }
    }
}

static guint8 *
write_intervals(const WeftRunInput *input, const WeftRun *run, guint8 *out, guint bound_width)
{
    const WeftRunChange *end = input->changes + input->n_intervals;
    const gint64 start_ns = run->range.start_ns;
    const guint value_width = run->value_width;

    for (const WeftRunChange *change = input->changes; change <= end; change++)
        out = put(out, (guint64)(change->time_ns - start_ns), bound_width);
    for (const WeftRunChange *change = input->changes; change < end; change++)
        out = put(out, change->value, value_width);
    return out;
}

void
weft_run_pack(const WeftRunInput *input, GByteArray *slice, gsize run_offset)
{
    WeftRun run = plan_run(input);
    WeftRunLayout layout = weft_run_get_layout(&run);
    guint bound_width = weft_column_width_for(0, (guint64)weft_range_length(run.range));
    gsize data_offset = slice->len;

    run.data_offset = (guint32)(data_offset - run_offset);
    g_byte_array_set_size(slice, (guint)(data_offset + layout.end + WEFT_COLUMN_SLACK));
    memcpy(slice->data + run_offset, &run, sizeof run);

    guint8 *data = slice->data + data_offset;

    if (run.states != 0)
        memcpy(data, input->totals->totals_ns, sizeof input->totals->totals_ns);
    if (run.has_longest)
        write_longest(input, (gint64 *)(data + layout.longest));
    if (input->totals != NULL)
        write_checkpoints(input, &run, (guint32 *)(data + layout.firsts), data + layout.checkpoints, bound_width);
    put(write_intervals(input, &run, data + layout.bounds, bound_width), 0, 0);
    g_byte_array_set_size(slice, (guint)(data_offset + layout.end));
}
