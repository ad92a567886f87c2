#include "live-session.h"

#include "live-receiver.h"
#include "programs.h"

#include <glib/gi18n.h>

/* The entry of a visit itself has these blocks. A text that it lacks is empty. */
enum {
    RECORD_N_TRACES,
    RECORD_TROUBLE,
    RECORD_GAP,
    N_RECORD_BLOCKS
};

struct WeftLiveSession {
    char *path;
    WeftLiveAddress address;
    char *visit;
    WeftCacheKey key;
    GThread *thread;
    int must_stop; /* these two are atomic */
    int is_abandoned;

    GMutex lock;
    GPtrArray *stores;
    GPtrArray *paused_stores; /* or NULL */
    gboolean has_attached;
    gboolean is_over;
    char *trouble;
    char *gap;
};

/* The window and the command line must agree on it, and no other build may read these stores. */
static WeftCacheKey
make_key(const char *visit)
{
    g_autofree char *importer = weft_programs_dup_importer(NULL);
    g_autofree char *command = weft_programs_dup_command(NULL);
    WeftCacheKey key = {0};

    weft_cache_key_add_file(&key, importer != NULL ? importer : "");
    weft_cache_key_add_file(&key, command != NULL ? command : "");
    weft_cache_key_add_text(&key, visit);
    return key;
}

static void
publish(WeftLiveSession *self, GPtrArray *stores, gboolean has_attached)
{
    G_GNUC_UNUSED g_autoptr(GPtrArray) old = self->stores;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    self->stores = g_ptr_array_ref(stores);
    self->has_attached = has_attached;
}

/* Takes @gap. */
static void
set_gap(WeftLiveSession *self, char *gap)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    self->gap = gap;
}

/* Takes @trouble. */
static void
end(WeftLiveSession *self, char *trouble)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    self->trouble = trouble;
    self->is_over = TRUE;
    g_clear_pointer(&self->paused_stores, g_ptr_array_unref);
}

static gboolean
append_text(WeftBlockWriter *out, const char *text)
{
    return weft_block_writer_append(out, 0, (const guint8 *)(text != NULL ? text : ""), text != NULL ? strlen(text) : 0,
                                    NULL);
}

static char *
dup_text(const WeftBlock *block)
{
    return block->size > 0 ? g_strndup((const char *)block->data, block->size) : NULL;
}

static void
keep_record(const WeftLiveSession *self, WeftCache *cache, const char *trouble)
{
    g_autoptr(WeftCacheDraft) draft = weft_cache_new_draft(cache, NULL);
    g_autoptr(WeftBlockWriter) out = draft != NULL ? weft_block_writer_new(draft->fd, draft->folder) : NULL;

    if (out != NULL && weft_block_writer_append(out, 0, (const guint8 *)&self->stores->len, sizeof(guint), NULL) &&
        append_text(out, trouble) && append_text(out, self->gap) && weft_block_writer_seal(out, NULL))
        weft_cache_keep(cache, draft, &self->key);
}

/* Returns its trouble. */
static char *
recall(WeftLiveSession *self, WeftCache *cache)
{
    g_autoptr(WeftBlockFile) record = weft_cache_find(cache, &self->key);
    g_autoptr(GPtrArray) stores = g_ptr_array_new_with_free_func((GDestroyNotify)weft_store_unref);
    guint n_stores = 0;

    if (record != NULL && weft_block_file_get_count(record) == N_RECORD_BLOCKS)
        memcpy(&n_stores, weft_block_file_get(record, RECORD_N_TRACES)->data, sizeof n_stores);
    for (guint i = 0; i < n_stores && stores->len == i; i++) {
        WeftCacheKey key = weft_live_make_key(&self->key, i);
        g_autoptr(WeftBlockFile) file = weft_cache_find(cache, &key);
        WeftStore *store = file != NULL ? weft_store_new(file, NULL, NULL) : NULL;

        if (store != NULL)
            g_ptr_array_add(stores, store);
    }
    if (n_stores == 0 || stores->len < n_stores)
        return g_strdup_printf(_("%s: the cache does not have this; what a live session has sent is there once it has "
                                 "been stopped, and until the room is needed"),
                               self->path);
    set_gap(self, dup_text(weft_block_file_get(record, RECORD_GAP)));
    publish(self, stores, TRUE);
    return dup_text(weft_block_file_get(record, RECORD_TROUBLE));
}

/* Likewise. */
static char *
receive(WeftLiveSession *self, WeftCache *cache)
{
    g_autoptr(WeftLiveReceiver) receiver = weft_live_receiver_new(&self->address, cache, &self->key);
    g_autoptr(GError) error = NULL;

    for (gboolean goes_on = TRUE; goes_on;) {
        if (g_atomic_int_get(&self->is_abandoned))
            return NULL;
        goes_on = weft_live_receiver_step(receiver, g_atomic_int_get(&self->must_stop), &error);
        if (self->gap == NULL && weft_live_receiver_get_gap(receiver) != NULL)
            set_gap(self, g_strdup_printf(
                              _("%s: the connection broke (%s) and was made again; the events in between are missing"),
                              self->path, weft_live_receiver_get_gap(receiver)));
        publish(self, weft_live_receiver_get_stores(receiver), weft_live_receiver_has_attached(receiver));
    }
    if (self->stores->len == 0)
        return g_strdup_printf("%s: %s", self->path, error != NULL ? error->message : _("no event has arrived"));

    char *trouble = error != NULL ? g_strdup_printf(_("%s: the connection was lost (%s); what had arrived is kept"),
                                                    self->path, error->message)
                                  : NULL;

    keep_record(self, cache, trouble);
    return trouble;
}

static gpointer
run(gpointer data)
{
    WeftLiveSession *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftCache) cache = weft_cache_new(&error);

    end(self, cache == NULL ? g_strdup(error->message) : (self->address.visit != NULL ? recall : receive)(self, cache));
    return NULL;
}

WeftLiveSession *
weft_live_session_new(const char *path)
{
    WeftLiveSession *self = g_atomic_rc_box_new0(WeftLiveSession);
    g_autoptr(GError) error = NULL;

    g_mutex_init(&self->lock);
    self->path = g_strdup(path);
    self->stores = g_ptr_array_new();
    if (!weft_live_address_parse(&self->address, path, &error)) {
        end(self, g_strdup(error->message));
        return self;
    }
    self->visit = self->address.visit != NULL ? g_strdup(self->address.visit)
                                              : g_strdup_printf("%08x%04x", g_random_int(), g_random_int() >> 16);
    self->key = make_key(self->visit);
    self->thread = g_thread_new("live", run, self);
    return self;
}

WeftLiveSession *
weft_live_session_ref(WeftLiveSession *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
session_clear(gpointer data)
{
    WeftLiveSession *self = data;

    g_atomic_int_set(&self->is_abandoned, TRUE);
    if (self->thread != NULL)
        g_thread_join(self->thread);
    g_free(self->path);
    weft_live_address_clear(&self->address);
    g_free(self->visit);
    g_mutex_clear(&self->lock);
    g_ptr_array_unref(self->stores);
    g_free(self->trouble);
    g_free(self->gap);
}

void
weft_live_session_unref(WeftLiveSession *self)
{
    g_atomic_rc_box_release_full(self, session_clear);
}

const char *
weft_live_session_get_path(const WeftLiveSession *self)
{
    return self->path;
}

char *
weft_live_session_dup_visit_path(const WeftLiveSession *self)
{
    return self->visit == NULL || self->address.visit != NULL ? g_strdup(self->path)
                                                              : g_strconcat(self->address.url, "#", self->visit, NULL);
}

void
weft_live_session_stop(WeftLiveSession *self)
{
    g_atomic_int_set(&self->must_stop, TRUE);
}

void
weft_live_session_set_paused(WeftLiveSession *self, gboolean is_paused)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    if (!is_paused)
        g_clear_pointer(&self->paused_stores, g_ptr_array_unref);
    else if (self->paused_stores == NULL && !self->is_over)
        self->paused_stores = g_ptr_array_ref(self->stores);
}

void
weft_live_session_add_status(WeftLiveSession *self, WeftLiveStatus *status)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    status->n_sessions++;
    status->is_running |= !self->is_over;
    status->is_connecting |= !self->is_over && !self->has_attached;
    status->is_paused |= self->paused_stores != NULL;
    status->has_trouble |= self->trouble != NULL;
    status->has_failed |= self->is_over && !self->has_attached;
    for (guint i = 0; i < self->stores->len; i++)
        status->n_events += weft_store_get_n_events(self->stores->pdata[i]);
}

WeftLiveArrivals
weft_live_session_dup_arrivals(WeftLiveSession *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    return (WeftLiveArrivals){g_ptr_array_ref(self->paused_stores != NULL ? self->paused_stores : self->stores),
                              self->is_over, self->trouble, self->gap};
}

void
weft_live_arrivals_clear(WeftLiveArrivals *self)
{
    g_clear_pointer(&self->stores, g_ptr_array_unref);
}

WeftCacheKey
weft_live_session_get_key(const WeftLiveSession *self, guint index)
{
    return weft_live_make_key(&self->key, index);
}

static const char *
get_fact(const WeftStore *store, const char *key)
{
    const char *value = weft_store_get_environment(store, key);

    return value != NULL ? value : "";
}

static char *
dup_folder_name(const WeftStore *store)
{
    if (!g_str_equal(get_fact(store, "domain"), "ust"))
        return g_strdup(g_str_equal(get_fact(store, "domain"), "kernel") ? "kernel" : "trace");
    if (*get_fact(store, "vpid") != '\0')
        return g_strdup_printf("ust/pid/%s-%s", get_fact(store, "procname"), get_fact(store, "vpid"));
    if (*get_fact(store, "tracer_buffering_id") == '\0')
        return g_strdup("ust");
    return g_strdup_printf("ust/uid/%s/%s-bit", get_fact(store, "tracer_buffering_id"),
                           get_fact(store, "architecture_bit_width"));
}

char *
weft_live_session_dup_trace_path(const WeftLiveSession *self, const GPtrArray *stores, guint index)
{
    g_autofree char *stem = dup_folder_name(stores->pdata[index]);
    guint number = 1;

    for (guint i = 0; i < index; i++) {
        g_autofree char *other = dup_folder_name(stores->pdata[i]);

        number += g_str_equal(other, stem) ? 1 : 0;
    }

    g_autofree char *name = number > 1 ? g_strdup_printf("%s-%u", stem, number) : g_strdup(stem);

    if (self->address.trace != NULL)
        return g_str_equal(name, self->address.trace) ? g_strdup(self->path) : NULL;
    return g_build_filename(self->path, name, NULL);
}
