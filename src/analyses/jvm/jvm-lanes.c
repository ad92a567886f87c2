/* Marks are placed last to first, so that each comes after what encloses it, but a history is written first to last.
 * So one walk goes backwards and notes the room that is left at each block, and a second places each block again. */
#include "jvm-lanes.h"

#include "history-writer.h"
#include "units.h"

/* A log tells when a compilation begins, and not how long it takes. */
#define COMPILATION_WIDTH_NS WEFT_NS_PER_MS

/* Where a mark is drawn; nowhere if @range is empty. */
typedef struct {
    WeftRange range;
    guint lane;
} Place;

typedef struct {
    gint64 free_until_ns[WEFT_N_TOPICS][WEFT_JVM_MAX_LANES];
} Room;

struct WeftJvmLanes {
    WeftJvmRecord *jvm;
    WeftRecordList marks;
    WeftHistoryWriter *history;
    WeftAttribute folder;
    guint n_blocks;
    guint n_unplaced;
    guint n_written;
    Room *rooms; /* at the start of each block, and at the end of the last */
    Place places[WEFT_RECORDS_PER_BLOCK];
};

WeftJvmLanes *
weft_jvm_lanes_new(WeftJvmRecord *jvm, WeftRecordList marks, WeftHistoryWriter *history, WeftAttribute folder)
{
    WeftJvmLanes *self = g_new0(WeftJvmLanes, 1);

    self->jvm = jvm;
    self->marks = marks;
    self->history = history;
    self->folder = folder;
    self->n_blocks = self->n_unplaced = (guint)(marks.count / WEFT_RECORDS_PER_BLOCK + 1);
    self->rooms = g_new(Room, self->n_blocks + 1);
    for (WeftJvmTopic topic = 0; topic < WEFT_N_TOPICS; topic++) {
        for (guint lane = 0; lane < WEFT_JVM_MAX_LANES; lane++)
            self->rooms[self->n_blocks].free_until_ns[topic][lane] = jvm->range.end_ns;
    }
    return self;
}

void
weft_jvm_lanes_free(WeftJvmLanes *self)
{
    g_free(self->rooms);
    g_free(self);
}

/* Times are rounded, so a mark that overlaps its neighbour by less than half is cut short instead of opening a lane. */
static Place
take_place(const WeftJvmMark *mark, gint64 free_until_ns[WEFT_JVM_MAX_LANES])
{
    Place place = {weft_jvm_mark_get_range(mark)};
    gint64 middle_ns = mark->end_ns - weft_range_length(place.range) / 2;

    if (mark->topic == WEFT_TOPIC_COMPILATION)
        place.range.end_ns += COMPILATION_WIDTH_NS;
    while (place.lane + 1 < WEFT_JVM_MAX_LANES && middle_ns > free_until_ns[place.lane])
        place.lane++;
    place.range.end_ns = MIN(place.range.end_ns, free_until_ns[place.lane]);
    if (!weft_range_is_empty(place.range))
        free_until_ns[place.lane] = place.range.start_ns;
    return place;
}

/* Returns how many marks it has. */
static guint
place_block(WeftJvmLanes *self, guint block)
{
    guint first = block * WEFT_RECORDS_PER_BLOCK, count = (guint)MIN(self->marks.count - first, WEFT_RECORDS_PER_BLOCK);
    Room *room = &self->rooms[block];

    *room = room[1];
    for (guint i = count; i-- > 0;) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&self->marks, first + i);

        self->places[i] = take_place(mark, room->free_until_ns[mark->topic]);
    }
    return count;
}

static void
open_lanes(WeftJvmLanes *self)
{
    static const char *const names[WEFT_N_TOPICS] = {"pauses", "phases",     "cycles",      "concurrent",
                                                     "stalls", "safepoints", "compilations"};
    WeftJvmRecord *jvm = self->jvm;

    for (WeftJvmTopic topic = 0; topic < WEFT_N_TOPICS; topic++) {
        for (guint lane = 0; lane < WEFT_JVM_MAX_LANES && self->rooms->free_until_ns[topic][lane] < jvm->range.end_ns;
             lane++) {
            g_autofree char *name = g_strdup_printf("%s-%u", names[topic], lane);

            jvm->lanes[topic][lane] = weft_history_writer_add(self->history, self->folder, name, 0);
            weft_history_writer_set(self->history, jvm->lanes[topic][lane], jvm->range.start_ns, WEFT_STATE_NONE);
        }
    }
}

static void
write_block(WeftJvmLanes *self, guint block)
{
    guint count = place_block(self, block);

    for (guint i = 0, index = block * WEFT_RECORDS_PER_BLOCK; i < count; i++, index++) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&self->marks, index);
        WeftAttribute lane = self->jvm->lanes[mark->topic][self->places[i].lane];
        WeftRange range = self->places[i].range;

        self->jvm->states |= 1u << mark->state;
        if (lane == WEFT_ATTRIBUTE_ROOT || weft_range_is_empty(range))
            continue;
        weft_history_writer_set(self->history, lane, range.start_ns,
                                weft_state_value(mark->state, weft_jvm_make_detail(self->jvm->list, index)));
        weft_history_writer_set(self->history, lane, range.end_ns, WEFT_STATE_NONE);
    }
}

static void
close_lanes(WeftJvmLanes *self)
{
    for (WeftJvmTopic topic = 0; topic < WEFT_N_TOPICS; topic++) {
        const WeftAttribute *lanes = self->jvm->lanes[topic];

        for (guint lane = 0; lane < WEFT_JVM_MAX_LANES && lanes[lane] != WEFT_ATTRIBUTE_ROOT; lane++)
            weft_history_writer_close(self->history, lanes[lane], self->jvm->range.end_ns);
    }
}

gboolean
weft_jvm_lanes_step(WeftJvmLanes *self)
{
    if (self->n_unplaced > 0) {
        place_block(self, --self->n_unplaced);
        return TRUE;
    }
    if (self->n_written == 0)
        open_lanes(self);
    write_block(self, self->n_written++);
    if (self->n_written == self->n_blocks)
        close_lanes(self);
    return self->n_written < self->n_blocks;
}
