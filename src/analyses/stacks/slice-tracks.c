#include "slice-tracks.h"

#include "slice-names.h"

/* Some programs give every slice a name of its own. The rest share a track of their process. */
#define MAX_TRACKS 2000
#define OTHERS "[more]"

typedef struct Work Work;

/* The slices that are open under one category and id. */
struct Work {
    gint32 pid;
    WeftSliceLane *track;
    WeftSliceLane *lane;
    Work *next; /* of another process */
};

struct WeftSliceTracks {
    WeftStackPass *pass;
    GHashTable *tracks; /* their first lanes, by pid and name */
    GHashTable *works;
    GString *key;
};

static void
works_free(gpointer data)
{
    for (Work *work = data, *next; work != NULL; work = next) {
        next = work->next;
        g_free(work);
    }
}

WeftSliceTracks *
weft_slice_tracks_new(WeftStackPass *pass)
{
    WeftSliceTracks *self = g_new(WeftSliceTracks, 1);

    *self = (WeftSliceTracks){pass, g_hash_table_new(NULL, NULL),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, works_free), g_string_new(NULL)};
    return self;
}

void
weft_slice_tracks_free(WeftSliceTracks *self)
{
    g_hash_table_unref(self->tracks);
    g_hash_table_unref(self->works);
    g_string_free(self->key, TRUE);
    g_free(self);
}

static WeftSliceLane *
find_track(WeftSliceTracks *self, gint32 pid, const char *name, gint64 time_ns)
{
    gpointer key = weft_id_pair(pid, (gint32)weft_stack_pass_intern(self->pass, name));
    WeftSliceLane *track = g_hash_table_lookup(self->tracks, key);

    if (track != NULL)
        return track;
    if (g_hash_table_size(self->tracks) >= MAX_TRACKS && !g_str_equal(name, OTHERS))
        return find_track(self, pid, OTHERS, time_ns);

    WeftStackThread *thread = weft_stack_threads_add_apart(self->pass, name, time_ns);

    thread->record.process = weft_stack_process_of_pid(pid);
    thread->record.roles = WEFT_STACK_OF_TRACK;
    track = weft_slice_lane_of(thread);
    g_hash_table_insert(self->tracks, key, track);
    return track;
}

static void
add_work(WeftSliceTracks *self, Work *first, Work work)
{
    Work *copy = g_memdup2(&work, sizeof work);

    if (first != NULL) {
        copy->next = first->next;
        first->next = copy;
    } else {
        g_hash_table_insert(self->works, g_strdup(self->key->str), copy);
    }
}

static void
remove_work(WeftSliceTracks *self, Work *first, Work *work)
{
    Work *spare = first->next;

    if (spare == NULL) {
        g_hash_table_remove(self->works, self->key->str);
        return;
    }

    /* The table keeps its first, so the second gives way. */
    *work = (Work){spare->pid, spare->track, spare->lane, work->next};
    first->next = spare->next;
    g_free(spare);
}

const WeftStackThread *
weft_slice_tracks_add(WeftSliceTracks *self, const WeftSliceEvent *event, WeftSliceStart slice)
{
    gint32 pid = weft_slice_event_get_id(event, WEFT_SLICE_FIELD_PID);
    const char *name = weft_slice_event_get_text(event, WEFT_SLICE_FIELD_TRACK);

    g_string_append_c(g_string_assign(self->key, weft_slice_event_get_text(event, WEFT_SLICE_FIELD_CATEGORY)), ',');
    g_string_append(self->key, weft_slice_event_get_text(event, WEFT_SLICE_FIELD_ID));

    Work *first = g_hash_table_lookup(self->works, self->key->str);
    Work *work = first;

    while (work != NULL && work->pid != pid)
        work = work->next;
    if (event->kind == WEFT_SLICE_EVENT_ASYNC_END) {
        /* Another process may finish what one has begun. */
        work = work != NULL ? work : first;
        self->pass->report.n_without_begin += work == NULL;
        if (work == NULL)
            return NULL;

        WeftSliceLane *lane = work->lane;

        weft_slice_lane_end(lane, self->pass, slice);
        if (lane->open->len == 0)
            remove_work(self, first, work);
        return lane->thread;
    }
    if (*name == '\0')
        name = weft_slice_event_get_text(event, WEFT_SLICE_FIELD_NAME);

    WeftSliceLane *track = work != NULL ? work->track : find_track(self, pid, name, event->time_ns);

    if (event->kind == WEFT_SLICE_EVENT_ASYNC_INSTANT) {
        weft_slice_lane_mark(track, self->pass, slice);
        return track->instants->thread;
    }

    WeftSliceLane *lane = work != NULL ? work->lane : weft_slice_lane_find_room(track, self->pass, slice.range, TRUE);

    if (lane == NULL)
        return NULL;
    weft_slice_lane_start(lane, self->pass, slice);
    if (work == NULL)
        add_work(self, first, (Work){pid, track, lane});
    return lane->thread;
}
