#include "submissions.h"

#include "block-flags.h"
#include "replay/replay-origin.h"

#define SECTOR_SIZE 512

enum {
    DEVICE,
    N_SECTORS,
    RWBS
};

const char *const weft_submission_names[WEFT_N_SUBMISSION_STAGES][2] = {
    {"block_bio_queue"}, {"block_getrq"}, {"block_rq_insert"}, {"block_rq_issue"}};

const char *const *
weft_submissions_choose(const WeftReplay *replay)
{
    for (guint stage = 0; stage < WEFT_N_SUBMISSION_STAGES; stage++) {
        if (weft_replay_has_class(replay, weft_submission_names[stage]))
            return weft_submission_names[stage];
    }
    return NULL;
}

static WeftBlockKind
get_kind(WeftReplay *replay, const WeftReplayEvent *event, guint64 n_sectors)
{
    if ((event->text_fields >> RWBS & 1) != 0)
        return weft_block_kind_of_letters(
            weft_string_pool_get(replay->strings, weft_replay_intern_text(replay, event, &event->fields[RWBS])),
            n_sectors);

    /* Only flags that do not matter here differ between versions. */
    return weft_block_kind_of_bits((guint64)weft_replay_event_get_field(event, RWBS), n_sectors,
                                   &(WeftKernelDialect){0});
}

WeftBlockSubmission
weft_submission_read(WeftReplay *replay, const WeftReplayEvent *event)
{
    gint64 n_sectors = CLAMP(weft_replay_event_get_field(event, N_SECTORS), 0, G_MAXUINT32);

    return (WeftBlockSubmission){
        weft_replay_event_get_field(event, DEVICE),
        get_kind(replay, event, (guint64)n_sectors).operation == WEFT_BLOCK_READ ? n_sectors * SECTOR_SIZE : 0};
}
