#include "intake.h"

#include "adjustment.h"
#include "alignment.h"
#include "cache-tree.h"
#include "config.h"
#include "errors.h"
#include "importer.h"
#include "live-address.h"
#include "live-session.h"
#include "settings.h"
#include "trace-names.h"
#include "twins.h"

#include <errno.h>
#include <glib/gi18n.h>

/* Each longer view of a draft costs a mapping and a step a chunk. Taking one whenever the draft has grown by this
 * part of its size keeps them to some hundreds, however long the trace. */
#define GROWTH_DIVISOR 64

#define UNPACKING_SHARE 0.3

/* The import of one trace. */
typedef struct {
    WeftInput *input;
    WeftCacheKey key;
    WeftCacheDraft *draft;
    guint64 written_size;
    guint64 viewed_size;
    WeftBlockFile *file;
    WeftStore *store;
} Import;

struct WeftIntake {
    const WeftLoadRequest *request;
    const char *const *paths;
    GStrv real_paths;
    WeftCache *cache;
    GCancellable *cancellable;
    char *title;
    GPtrArray *inputs;
    GPtrArray *warnings;
    double head_start;
    gboolean has_realigned;
    guint n_live_changes;   /* how many traces of live sessions had begun, plus how many had ended */
    WeftImporter *importer; /* NULL after a crash, and at the end */
    Import import;          /* its input is NULL at the end */
};

static void
input_free(gpointer data)
{
    WeftInput *input = data;

    g_free(input->path);
    g_free(input->real_path);
    g_free(input->disk_path);
    g_free(input->name);
    g_free(input->host_id);
    g_free(input->trouble);
    g_clear_pointer(&input->store, weft_store_unref);
    g_clear_pointer(&input->own_store, weft_store_unref);
    g_free(input);
}

gboolean
weft_inputs_have_several_hosts(const GPtrArray *inputs)
{
    for (guint i = 1; i < inputs->len; i++) {
        if (!g_str_equal(((const WeftInput *)inputs->pdata[i])->host_id, ((const WeftInput *)*inputs->pdata)->host_id))
            return TRUE;
    }
    return FALSE;
}

static void
import_clear(Import *import)
{
    g_clear_pointer(&import->store, weft_store_unref);
    g_clear_pointer(&import->file, weft_block_file_unref);
    g_clear_pointer(&import->draft, weft_cache_draft_free);
    *import = (Import){0};
}

void
weft_intake_free(WeftIntake *self)
{
    g_clear_pointer(&self->importer, weft_importer_free);
    import_clear(&self->import);

    /* A child that was ended may have left an archive half unpacked. */
    if (self->head_start > 0)
        weft_cache_trim(self->cache);
    g_ptr_array_unref(self->warnings);
    g_ptr_array_unref(self->inputs);
    g_strfreev(self->real_paths);
    g_free(self->title);
    g_free(self);
}

static void
send_find(WeftIntake *self)
{
    const WeftLoadRequest *request = self->request;
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    GVariantBuilder all_settings;

    g_variant_builder_init(&all_settings, G_VARIANT_TYPE("aaay"));
    for (guint i = 0; self->paths[i] != NULL; i++) {
        if (weft_path_is_live(self->paths[i]))
            continue;

        g_auto(GStrv) settings = weft_settings_dup_for_log(
            request->settings, request->log_settings != NULL ? request->log_settings->pdata[i] : NULL);

        g_variant_builder_add(&all_settings, "^aay", settings);
        g_ptr_array_add(files, self->real_paths[i]);
    }
    weft_importer_send(
        self->importer, WEFT_MESSAGE_FIND,
        g_variant_new(WEFT_FIND_FORMAT, WEFT_VERSION, files->pdata, weft_settings_get_reader(request->settings),
                      weft_settings_get_n_threads(request->settings), g_variant_builder_end(&all_settings)),
        -1);
}

/* Returns whether @message was about archives. */
static gboolean
follow_unpacking(WeftIntake *self, const WeftMessage *message)
{
    WeftProgress progress = {.remaining_ns = -1};

    if (message->kind == WEFT_MESSAGE_WARNING) {
        g_ptr_array_add(self->warnings, weft_cache_trees_hide(self->cache, g_variant_get_bytestring(message->body)));
    } else if (message->kind == WEFT_MESSAGE_PROGRESS) {
        g_variant_get(message->body, WEFT_PROGRESS_FORMAT, NULL, &progress.fraction);
        progress.fraction = self->head_start = MAX(self->head_start, UNPACKING_SHARE * progress.fraction);
        if (self->request->on_progress != NULL)
            self->request->on_progress(&progress, NULL, self->request->user_data);
    }
    return message->kind == WEFT_MESSAGE_WARNING || message->kind == WEFT_MESSAGE_PROGRESS;
}

static WeftMessage *
await_traces(WeftIntake *self, GError **error)
{
    while (!g_cancellable_set_error_if_cancelled(self->cancellable, error)) {
        if (!weft_importer_wait(self->importer, -1, self->cancellable))
            continue;

        g_autoptr(WeftMessage) reply = weft_importer_receive(self->importer, error);

        if (reply == NULL)
            g_prefix_error(error, "%s: ", self->paths[1] == NULL ? self->paths[0] : self->title);
        if (reply == NULL || !follow_unpacking(self, reply))
            return g_steal_pointer(&reply);
    }
    return NULL;
}

/* Starts a child and returns its list of traces. */
static GVariant *
start_importer(WeftIntake *self, GError **error)
{
    self->importer = weft_importer_new(error);
    if (self->importer == NULL)
        return NULL;
    g_ptr_array_set_size(self->warnings, 0);
    send_find(self);

    g_autoptr(WeftMessage) reply = await_traces(self, error);
    g_autofree char *trouble = NULL;

    if (reply == NULL)
        return NULL;
    if (reply->kind == WEFT_MESSAGE_FOUND)
        return g_variant_ref(reply->body);
    g_variant_get(reply->body, WEFT_FAILED_FORMAT, &trouble, NULL);

    g_autofree char *shown = weft_cache_trees_hide(self->cache, trouble);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, "%s%s%s", shown, self->warnings->len > 0 ? "; " : "",
                self->warnings->len > 0 ? (const char *)self->warnings->pdata[0] : "");
    return NULL;
}

static char *
dup_given_path(const WeftIntake *self, const char *real_path)
{
    for (guint i = 0; self->paths[i] != NULL; i++) {
        gsize length = strlen(self->real_paths[i]);

        if (g_str_has_prefix(real_path, self->real_paths[i]) && (real_path[length] == '/' || real_path[length] == '\0'))
            return g_build_filename(self->paths[i], real_path + length, NULL);
    }
    return g_strdup(real_path);
}

/* The trace is named unless the message does that itself. */
static void
settle_in_trouble(const WeftIntake *self, WeftInput *input, const char *trouble)
{
    g_autofree char *shown = weft_cache_trees_hide(self->cache, trouble);

    input->is_settled = TRUE;
    input->trouble =
        strstr(shown, input->real_path) != NULL ? g_strdup(shown) : g_strconcat(input->path, ": ", shown, NULL);
}

static int
compare_kernel_first(gconstpointer a, gconstpointer b)
{
    return (*(WeftInput *const *)b)->is_kernel - (*(WeftInput *const *)a)->is_kernel;
}

static gboolean
list_files(WeftIntake *self, GError **error)
{
    gboolean has_files = FALSE;

    for (guint i = 0; self->paths[i] != NULL; i++)
        has_files |= !weft_path_is_live(self->paths[i]);

    g_autoptr(GVariant) found = has_files ? start_importer(self, error) : NULL;

    for (guint i = 0; found != NULL && i < g_variant_n_children(found); i++) {
        WeftInput *input = g_new0(WeftInput, 1);
        g_autofree char *trouble = NULL;
        g_autofree char *key = NULL;

        g_variant_get_child(found, i, WEFT_FOUND_ITEM_FORMAT, &input->disk_path, &input->host_id, &trouble, &key,
                            &input->size, &input->is_kernel);
        weft_cache_key_add_text(&input->own_key, key);
        input->key = input->own_key;
        input->real_path = weft_cache_trees_hide(self->cache, input->disk_path);
        input->source = i;
        input->path = dup_given_path(self, input->real_path);
        if (*trouble != '\0')
            settle_in_trouble(self, input, trouble);
        g_ptr_array_add(self->inputs, input);
    }
    return found != NULL || !has_files;
}

/* Takes @path. */
static void
add_live_input(WeftIntake *self, WeftLiveSession *session, const WeftLiveArrivals *arrivals, guint index, char *path)
{
    WeftStore *store = arrivals->stores->pdata[index];
    const WeftTraceInfo *info = weft_store_get_info(store);
    WeftInput *input = g_new(WeftInput, 1);

    *input = (WeftInput){
        .path = path,
        .real_path = g_strdup(path),
        .disk_path = g_strdup(path),
        .host_id = g_strdup(*info->clock_id != '\0' ? info->clock_id : info->host_name),
        .is_kernel = g_strcmp0(weft_store_get_environment(store, "domain"), "kernel") == 0,
        .source = index,
        .size = weft_store_get_n_events(store),
        .is_settled = arrivals->is_over || weft_store_is_complete(store),
        .was_cached = TRUE,
        .own_store = weft_store_ref(store),
        .own_key = weft_live_session_get_key(session, index),
        .clock = weft_trace_clock_of_store(store),
        .session = session,
        .is_partial = !weft_store_is_complete(store),
    };
    if (input->is_partial)
        weft_cache_key_add_text(&input->own_key, "partial");
    g_ptr_array_add(self->inputs, input);
}

/* NULL for a file, and for a session that was named before. */
static WeftLiveSession *
get_session(const WeftIntake *self, guint path)
{
    for (guint i = 0; i < path; i++) {
        if (g_str_equal(self->paths[i], self->paths[path]))
            return NULL;
    }
    return weft_path_is_live(self->paths[path]) ? weft_live_set_find(self->request->live, self->paths[path]) : NULL;
}

static guint
count_changes(const WeftLiveArrivals *arrivals)
{
    guint count = arrivals->stores->len + (arrivals->is_over ? 1 : 0);

    for (guint i = 0; i < arrivals->stores->len; i++)
        count += weft_store_is_complete(arrivals->stores->pdata[i]) ? 1 : 0;
    return count;
}

static gboolean
has_buffers_by_process(const GPtrArray *stores)
{
    return stores->len > 0 && weft_store_get_environment(stores->pdata[stores->len - 1], "vpid") != NULL;
}

/* A session that could not be reached fails the load, as a missing file does. */
static gboolean
list_live(WeftIntake *self, GError **error)
{
    const char *failure = NULL;

    for (guint i = 0; self->paths[i] != NULL && failure == NULL; i++) {
        WeftLiveSession *session = get_session(self, i);
        WeftLiveStatus status = {0};

        if (session == NULL)
            continue;

        g_auto(WeftLiveArrivals) arrivals = weft_live_session_dup_arrivals(session);

        self->n_live_changes += count_changes(&arrivals);
        for (guint k = 0; k < arrivals.stores->len; k++) {
            char *path = weft_live_session_dup_trace_path(session, arrivals.stores, k);

            if (path != NULL)
                add_live_input(self, session, &arrivals, k, path);
        }
        weft_live_session_add_status(session, &status);
        if (arrivals.trouble != NULL)
            g_ptr_array_add(self->warnings, g_strdup(arrivals.trouble));
        if (arrivals.gap != NULL)
            g_ptr_array_add(self->warnings, g_strdup(arrivals.gap));
        if (has_buffers_by_process(arrivals.stores))
            g_ptr_array_add(self->warnings,
                            g_strdup_printf(_("%s: with buffers by process, LTTng does not send a viewer all that a "
                                              "process records as it starts and ends; --buffers-uid does"),
                                            self->paths[i]));
        failure = status.has_failed ? arrivals.trouble : NULL;
    }
    if (failure == NULL && self->inputs->len == 0 && self->warnings->len > 0)
        failure = self->warnings->pdata[0];
    if (failure != NULL)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, failure);
    return failure == NULL;
}

static void
name_inputs(WeftIntake *self)
{
    g_autofree const char **real_paths = g_new0(const char *, self->inputs->len + 1);

    for (guint i = 0; i < self->inputs->len; i++)
        real_paths[i] = ((const WeftInput *)self->inputs->pdata[i])->real_path;

    g_autofree char **names = weft_trace_names_new(real_paths);

    for (guint i = 0; i < self->inputs->len; i++)
        ((WeftInput *)self->inputs->pdata[i])->name = names[i];
    g_ptr_array_sort(self->inputs, compare_kernel_first);
}

/* The cache keeps a store on its own clock, but what is made from a shifted one has other times, and so another key. */
static gboolean
present(WeftInput *input, GError **error)
{
    gint64 shift_ns = input->user_shift_ns + input->clock_shift_ns;

    input->key = input->own_key;
    if (shift_ns != 0)
        weft_cache_key_add_number(&input->key, (guint64)shift_ns);
    if (input->own_store == NULL)
        return TRUE;

    WeftStore *shown =
        shift_ns != 0 ? weft_store_new_shifted(input->own_store, shift_ns) : weft_store_ref(input->own_store);

    if (shown == NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("%s: the shift would put its events more than 146 years from the clock's zero"), input->path);
        return FALSE;
    }
    g_clear_pointer(&input->store, weft_store_unref);
    input->store = shown;
    return TRUE;
}

static gboolean
offer_store(WeftInput *input, WeftStore *store, GError **error)
{
    g_clear_pointer(&input->own_store, weft_store_unref);
    input->own_store = weft_store_ref(store);
    input->clock = weft_trace_clock_of_store(store);
    return present(input, error);
}

static void
realign(WeftIntake *self)
{
    g_autofree gint64 *shifts_ns = weft_inputs_dup_clock_shifts(self->inputs);

    for (guint i = 0; i < self->inputs->len; i++) {
        WeftInput *input = self->inputs->pdata[i];

        if (shifts_ns[i] == input->clock_shift_ns)
            continue;
        self->has_realigned = TRUE;
        input->clock_shift_ns = CLAMP(shifts_ns[i], -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
        if (!present(input, NULL)) {
            input->clock_shift_ns = 0;
            present(input, NULL);
        }
    }
}

static gboolean
take_from_cache(WeftIntake *self, WeftInput *input, GError **error)
{
    g_autoptr(WeftBlockFile) file = weft_cache_find(self->cache, &input->own_key);
    g_autoptr(WeftStore) store = file != NULL ? weft_store_new(file, NULL, NULL) : NULL;

    input->is_settled = input->was_cached = store != NULL;
    return store == NULL || offer_store(input, store, error);
}

static gboolean
start_import(WeftIntake *self, WeftInput *input, WeftCacheKey key, GError **error)
{
    import_clear(&self->import);
    if (self->importer == NULL) {
        g_autoptr(GVariant) found = start_importer(self, error);

        if (found == NULL)
            return FALSE;
    }

    WeftCacheDraft *draft = weft_cache_new_draft(self->cache, error);

    if (draft == NULL)
        return FALSE;
    self->import = (Import){.input = input, .key = key, .draft = draft};
    weft_importer_send(self->importer, WEFT_MESSAGE_READ,
                       g_variant_new(WEFT_READ_FORMAT, input->source, input->disk_path, draft->folder), draft->fd);
    return TRUE;
}

static gboolean
start_next_import(WeftIntake *self, GError **error)
{
    realign(self);
    for (guint i = 0; i < self->inputs->len; i++) {
        WeftInput *input = self->inputs->pdata[i];

        if (!input->is_settled && input->session == NULL)
            return start_import(self, input, input->own_key, error);
    }
    import_clear(&self->import);
    g_clear_pointer(&self->importer, weft_importer_free);
    weft_inputs_join_twins(self->inputs);
    realign(self);
    return TRUE;
}

WeftIntake *
weft_intake_new(const WeftLoadRequest *request, WeftCache *cache, GCancellable *cancellable, GError **error)
{
    g_autoptr(WeftIntake) self = g_new(WeftIntake, 1);
    const char *const *paths = request->paths;

    *self = (WeftIntake){request, paths, .cache = cache, .cancellable = cancellable};
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->inputs = g_ptr_array_new_with_free_func(input_free);

    /* One trace has one entry in the cache, by whatever path it is reached. The child reports a missing path. */
    self->real_paths = g_new0(char *, g_strv_length((char **)paths) + 1);
    for (guint i = 0; paths[i] != NULL; i++) {
        char *real_path = weft_path_is_live(paths[i]) ? g_strdup(paths[i]) : realpath(paths[i], NULL);

        self->real_paths[i] = real_path != NULL  ? real_path
                              : errno == ENOTDIR ? g_canonicalize_filename(paths[i], NULL)
                                                 : g_strdup(paths[i]);
    }
    self->title = weft_trace_names_dup_title((const char *const *)self->real_paths);
    if (!list_files(self, error) || !list_live(self, error))
        return NULL;
    name_inputs(self);
    if (!weft_adjustments_apply(request->adjustments, self->inputs, error))
        return NULL;
    for (guint i = 0; i < self->inputs->len; i++) {
        WeftInput *input = self->inputs->pdata[i];

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        if (input->session != NULL ? !present(input, error)
                                   : !input->is_settled && !take_from_cache(self, input, error))
            return NULL;
    }
    return start_next_import(self, error) ? g_steal_pointer(&self) : NULL;
}

const char *
weft_intake_get_title(const WeftIntake *self)
{
    return self->title;
}

const GPtrArray *
weft_intake_get_inputs(const WeftIntake *self)
{
    return self->inputs;
}

const GPtrArray *
weft_intake_get_warnings(const WeftIntake *self)
{
    return self->warnings;
}

double
weft_intake_get_head_start(const WeftIntake *self)
{
    return self->head_start;
}

gboolean
weft_intake_has_realigned(WeftIntake *self)
{
    gboolean has_realigned = self->has_realigned;

    self->has_realigned = FALSE;
    return has_realigned;
}

WeftLiveNews
weft_intake_catch_up(WeftIntake *self)
{
    WeftLiveNews news = WEFT_LIVE_NOTHING_NEW;
    guint n_changes = 0;

    for (guint i = 0; self->paths[i] != NULL; i++) {
        WeftLiveSession *session = get_session(self, i);

        if (session == NULL)
            continue;

        g_auto(WeftLiveArrivals) arrivals = weft_live_session_dup_arrivals(session);

        n_changes += count_changes(&arrivals);
        for (guint k = 0; k < self->inputs->len; k++) {
            WeftInput *input = self->inputs->pdata[k];
            WeftStore *store = input->session == session ? arrivals.stores->pdata[input->source] : NULL;

            if (store != NULL && store != input->own_store && offer_store(input, store, NULL))
                news = WEFT_LIVE_GROWN;
        }
    }
    return n_changes != self->n_live_changes ? WEFT_LIVE_OTHER_TRACES : news;
}

gboolean
weft_intake_is_done(const WeftIntake *self)
{
    return self->import.input == NULL;
}

/* Gives the input a view of all that has been written. */
static gboolean
extend_view(Import *import, GError **error)
{
    if (import->written_size <= import->viewed_size)
        return TRUE;

    g_autoptr(WeftBlockFile) file =
        weft_block_file_extend(import->file, import->draft->fd, import->written_size, error);
    WeftStore *store = file != NULL ? weft_store_new(file, import->store, error) : NULL;

    if (store == NULL) {
        g_prefix_error(error, "%s: ", import->input->path);
        return FALSE;
    }
    g_clear_pointer(&import->store, weft_store_unref);
    g_clear_pointer(&import->file, weft_block_file_unref);
    import->store = store;
    import->file = g_steal_pointer(&file);
    import->viewed_size = import->written_size;
    if (weft_store_get_n_chunks(store) > 0 || weft_store_is_complete(store)) {
        import->input->own_key = import->key;
        return offer_store(import->input, store, error);
    }
    return TRUE;
}

/* Keeps what was read before the import failed for @reason. */
static gboolean
cut_off(WeftIntake *self, const char *reason, GError **error)
{
    WeftInput *input = self->import.input;

    extend_view(&self->import, NULL);
    weft_cache_key_add_text(&input->own_key, "cut off");
    weft_cache_key_add_number(&input->own_key, self->import.viewed_size);
    present(input, NULL);
    settle_in_trouble(self, input, reason);
    return start_next_import(self, error);
}

static gboolean
start_over_elsewhere(WeftIntake *self, const char *reason, GError **error)
{
    WeftInput *input = self->import.input;
    g_autoptr(GError) cause = g_error_new_literal(G_IO_ERROR, G_IO_ERROR_FAILED, reason);
    WeftCacheKey key = self->import.key;

    /* The new key makes analyses start over too. Nothing is kept under it, since the cache cannot be written. */
    weft_cache_key_add_text(&key, "again");
    return weft_cache_fall_back(self->cache, self->import.draft, cause, error) && start_import(self, input, key, error);
}

static gboolean
handle_end(WeftIntake *self, const WeftMessage *message, GError **error)
{
    Import *import = &self->import;

    if (message->kind == WEFT_MESSAGE_DONE) {
        g_variant_get(message->body, WEFT_DONE_FORMAT, &import->written_size);
        if (!extend_view(import, error))
            return FALSE;
        weft_cache_keep(self->cache, import->draft, &import->key);
        import->input->is_settled = TRUE;
        return start_next_import(self, error);
    }

    g_autofree char *reason = NULL;
    gboolean is_draft_at_fault;

    g_variant_get(message->body, WEFT_FAILED_FORMAT, &reason, &is_draft_at_fault);
    return is_draft_at_fault ? start_over_elsewhere(self, reason, error) : cut_off(self, reason, error);
}

gboolean
weft_intake_step(WeftIntake *self, int timeout_ms, const WeftInput **changed, GError **error)
{
    Import *import = &self->import;

    *changed = NULL;
    if (weft_intake_is_done(self) || !weft_importer_wait(self->importer, timeout_ms, self->cancellable))
        return TRUE;
    *changed = import->input;
    do {
        g_autoptr(GError) crash = NULL;
        g_autoptr(WeftMessage) message = weft_importer_receive(self->importer, &crash);

        if (message == NULL) {
            g_clear_pointer(&self->importer, weft_importer_free);
            return cut_off(self, crash->message, error);
        }
        if (message->kind != WEFT_MESSAGE_PROGRESS)
            return handle_end(self, message, error);
        g_variant_get(message->body, WEFT_PROGRESS_FORMAT, &import->written_size, &import->input->fraction);
    } while (weft_importer_wait(self->importer, 0, NULL));

    gboolean had_store = import->input->store != NULL;

    if (import->written_size >= import->viewed_size + import->viewed_size / GROWTH_DIVISOR &&
        !extend_view(import, error))
        return FALSE;
    if (!had_store && import->input->store != NULL)
        realign(self);
    return TRUE;
}
