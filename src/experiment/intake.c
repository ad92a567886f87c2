#include "intake.h"

#include "adjustment.h"
#include "alignment.h"
#include "cache-tree.h"
#include "config.h"
#include "errors.h"
#include "importer.h"
#include "live-address.h"
#include "settings.h"
#include "trace-names.h"
#include "twins.h"

#include <errno.h>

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
    WeftLiveIntake live;
    WeftImporter *importer; /* NULL after a crash, and at the end */
    Import import;          /* its input is NULL at the end */
};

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
        if (!weft_input_present(input, NULL)) {
            input->clock_shift_ns = 0;
            weft_input_present(input, NULL);
        }
    }
}

static gboolean
take_from_cache(WeftIntake *self, WeftInput *input, GError **error)
{
    g_autoptr(WeftBlockFile) file = weft_cache_find(self->cache, &input->own_key);
    g_autoptr(WeftStore) store = file != NULL ? weft_store_new(file, NULL, NULL) : NULL;

    input->is_settled = input->was_cached = store != NULL;
    return store == NULL || weft_input_offer_store(input, store, error);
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
    self->inputs = g_ptr_array_new_with_free_func((GDestroyNotify)weft_input_free);
    self->live = (WeftLiveIntake){request, self->inputs};

    /* One trace has one entry in the cache, by whatever path it is reached. The child reports a missing path. */
    self->real_paths = g_new0(char *, g_strv_length((char **)paths) + 1);
    for (guint i = 0; paths[i] != NULL; i++) {
        char *real_path = weft_path_is_live(paths[i]) ? g_strdup(paths[i]) : realpath(paths[i], NULL);

        self->real_paths[i] = real_path != NULL  ? real_path
                              : errno == ENOTDIR ? g_canonicalize_filename(paths[i], NULL)
                                                 : g_strdup(paths[i]);
    }
    self->title = weft_trace_names_dup_title((const char *const *)self->real_paths);
    if (!list_files(self, error) || !weft_live_intake_list(&self->live, self->warnings, error))
        return NULL;
    name_inputs(self);
    if (!weft_adjustments_apply(request->adjustments, self->inputs, error))
        return NULL;
    for (guint i = 0; i < self->inputs->len; i++) {
        WeftInput *input = self->inputs->pdata[i];

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        if (input->session != NULL ? !weft_input_present(input, error)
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
    return weft_live_intake_catch_up(&self->live);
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
        return weft_input_offer_store(import->input, store, error);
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
    weft_input_present(input, NULL);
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
