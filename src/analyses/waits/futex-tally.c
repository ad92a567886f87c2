#include "futex-tally.h"

#include "order.h"
#include "row-key.h"

#define WAITS_BETWEEN_CHECKS 4096

static WeftDatum
get_field(WeftSegmentPlace place, WeftLockField field)
{
    WeftSegmentField column = weft_segment_slice_get_field(place.slice, field);

    return weft_segment_field_get(&column, place.index);
}

static const char *
get_text(WeftSegmentPlace place, WeftLockField field)
{
    return weft_strings_get(place.part->strings, (guint64)get_field(place, field).integer);
}

WeftLockWait
weft_lock_wait_read(const WeftSegmentSet *set, WeftSegmentPlace place)
{
    return (WeftLockWait){
        weft_segment_slice_get_range(place.slice, place.index),
        (guint)(place.part - (const WeftSegmentPart *)set->parts->data),
        weft_segment_place_get_name(place),
        (gint32)get_field(place, WEFT_LOCK_PID).integer,
        (gint32)get_field(place, WEFT_LOCK_TID).integer,
        (gint32)get_field(place, WEFT_LOCK_WAKER_TID).integer,
        get_text(place, WEFT_LOCK_COMM),
        get_text(place, WEFT_LOCK_WAKER_COMM),
        get_text(place, WEFT_LOCK_OPERATION),
        get_text(place, WEFT_LOCK_ERROR),
        get_field(place, WEFT_LOCK_MUTEX).integer != 0,
        get_field(place, WEFT_LOCK_INCOMPLETE).integer != 0,
    };
}

guint64
weft_futex_make_row_key(const char *host, gint32 pid, const char *address, gint32 tid)
{
    const guint64 parts[] = {g_str_hash(host), (guint32)pid, g_ascii_strtoull(address, NULL, 16), (guint32)tid};

    return weft_row_key_mix(parts, G_N_ELEMENTS(parts));
}

static void
futex_free(gpointer data)
{
    WeftFutex *futex = data;

    g_array_unref(futex->waiters);
    g_array_unref(futex->wakers);
    g_free(futex);
}

/* @places has where in its list each party is, from 1. */
static void
count_party(GArray *parties, GHashTable *places, guint64 key, WeftFutexParty one)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GSIZE_TO_POINTER(key)));

    if (place == 0)
        g_hash_table_insert(places, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(g_array_append_val(parties, one)->len));
    else
        g_array_index(parties, WeftFutexParty, place - 1).total_ns += one.total_ns;
}

static void
count_wait(WeftFutex *futex, GHashTable *places, const WeftLockWait *wait)
{
    gint64 length_ns = wait->is_incomplete ? 0 : weft_range_length(wait->range);

    count_party(futex->waiters, places, futex->key + 2 * (guint64)wait->tid,
                (WeftFutexParty){wait->tid, wait->comm, length_ns});
    futex->is_mutex &= wait->is_mutex;
    if (wait->is_incomplete) {
        futex->n_incomplete++;
        return;
    }
    if (futex->n_waits++ == 0 || length_ns > weft_range_length(futex->longest.range))
        futex->longest = *wait;
    futex->total_ns += length_ns;
    futex->n_timeouts += g_str_has_suffix(wait->error, "ETIMEDOUT") ? 1 : 0;
    if (wait->waker_tid != 0)
        count_party(futex->wakers, places, futex->key + 2 * (guint64)wait->waker_tid + 1,
                    (WeftFutexParty){wait->waker_tid, wait->waker_comm, length_ns});
}

static int
compare_parties(gconstpointer one, gconstpointer other)
{
    gint64 a = ((const WeftFutexParty *)one)->total_ns;
    gint64 b = ((const WeftFutexParty *)other)->total_ns;

    return WEFT_COMPARE(b, a);
}

/* Idle threads sleep on the other futexes, often for longer than any lock is waited for. */
static int
compare_futexes(gconstpointer one, gconstpointer other)
{
    const WeftFutex *a = *(const WeftFutex *const *)one;
    const WeftFutex *b = *(const WeftFutex *const *)other;

    if (a->is_mutex != b->is_mutex)
        return b->is_mutex - a->is_mutex;
    return WEFT_COMPARE(b->total_ns, a->total_ns);
}

GPtrArray *
weft_futex_tally_take(const WeftSegmentSet *set, WeftRange range, GCancellable *cancellable)
{
    GPtrArray *futexes = g_ptr_array_new_with_free_func(futex_free);
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    WeftSegmentIter iter = weft_segment_iter_make(set, range);

    for (guint n_seen = 1; weft_segment_iter_next(&iter); n_seen++) {
        WeftLockWait wait = weft_lock_wait_read(set, iter.place);
        guint64 key = weft_futex_make_row_key(iter.place.part->name, wait.pid, wait.address, 0);
        WeftFutex *futex = g_hash_table_lookup(known, &key);

        if (n_seen % WAITS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
            break;
        if (futex == NULL) {
            futex = g_new(WeftFutex, 1);
            *futex = (WeftFutex){key, wait, TRUE, .waiters = g_array_new(FALSE, FALSE, sizeof(WeftFutexParty)),
                                 .wakers = g_array_new(FALSE, FALSE, sizeof(WeftFutexParty))};
            g_hash_table_add(known, futex);
            g_ptr_array_add(futexes, futex);
        }
        count_wait(futex, places, &wait);
    }
    for (guint i = 0; i < futexes->len; i++) {
        g_array_sort(((WeftFutex *)futexes->pdata[i])->waiters, compare_parties);
        g_array_sort(((WeftFutex *)futexes->pdata[i])->wakers, compare_parties);
    }
    g_ptr_array_sort(futexes, compare_futexes);
    return futexes;
}
