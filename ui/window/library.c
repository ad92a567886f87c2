#include "library.h"

#include "job.h"
#include "paths.h"

/* A save is several steps, such as a rename and a write. */
#define SETTLE_MS 100

typedef struct {
    WeftShelfChange change;
    char *path;
} Request;

typedef struct {
    WeftJob base;
    WeftShelver *shelver;
    GArray *requests;
    WeftShelf *shelf;
    GError *error; /* the first */
} Reading;

struct _WeftLibrary {
    GObject parent;
    WeftShelver *shelver;
    WeftShelf *shelf;
    WeftJobQueue *jobs;
    gboolean is_reading;
    GArray *requests; /* that wait for their turn */
    GHashTable *monitors;
    guint settle_source;
    GHashTable *in_hand;
    WeftSymbolChoices *symbols;
};

G_DEFINE_FINAL_TYPE(WeftLibrary, weft_library, G_TYPE_OBJECT)

static guint changed_signal, failed_signal;

static void start_reading(WeftLibrary *self);

gboolean
weft_path_is_xml(const char *path)
{
    return weft_path_has_ending(path, "xml");
}

static void
request_clear(gpointer data)
{
    g_free(((Request *)data)->path);
}

static GArray *
requests_new(void)
{
    GArray *requests = g_array_new(FALSE, FALSE, sizeof(Request));

    g_array_set_clear_func(requests, request_clear);
    return requests;
}

static void
on_settled(gpointer data)
{
    WEFT_LIBRARY(data)->settle_source = 0;
    weft_library_change(data, WEFT_SHELF_REREAD, NULL);
}

static void
on_file_changed(WeftLibrary *self, G_GNUC_UNUSED GFile *file, G_GNUC_UNUSED GFile *other, GFileMonitorEvent event)
{
    if (event == G_FILE_MONITOR_EVENT_ATTRIBUTE_CHANGED)
        return;
    g_clear_handle_id(&self->settle_source, g_source_remove);
    self->settle_source = g_timeout_add_once(SETTLE_MS, on_settled, self);
}

/* Editors keep their own files beside the one that is open. */
static void
on_folder_changed(WeftLibrary *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
    g_autofree char *name = g_file_get_basename(file);

    if (*name != '.' && weft_path_is_xml(name))
        on_file_changed(self, file, other, event);
}

static void
monitor_free(gpointer data)
{
    g_file_monitor_cancel(data);
    g_object_unref(data);
}

/* A monitor goes by the name, so it outlasts a file that is replaced. Those in @old are taken over, to miss nothing. */
static void
watch(WeftLibrary *self, GHashTable *old, const char *path, gboolean is_folder)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    gpointer key, monitor;

    if (g_hash_table_contains(self->monitors, path))
        return;
    if (g_hash_table_steal_extended(old, path, &key, &monitor)) {
        g_hash_table_insert(self->monitors, key, monitor);
        return;
    }
    monitor = is_folder ? g_file_monitor_directory(file, G_FILE_MONITOR_NONE, NULL, NULL)
                        : g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
    if (monitor == NULL)
        return;
    g_signal_connect_object(monitor, "changed", is_folder ? G_CALLBACK(on_folder_changed) : G_CALLBACK(on_file_changed),
                            self, G_CONNECT_SWAPPED);
    g_hash_table_insert(self->monitors, g_strdup(path), monitor);
}

static void
watch_shelf(WeftLibrary *self)
{
    g_autoptr(GHashTable) old = self->monitors;
    g_autofree char *folder = weft_xml_registry_dup_user_folder();

    self->monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, monitor_free);
    watch(self, old, folder, TRUE);
    for (guint i = 0; i < self->shelf->sources->len; i++)
        watch(self, old, g_array_index(self->shelf->sources, WeftXmlSource, i).path, FALSE);
    for (guint i = 0; i < self->shelf->targets->len; i++)
        watch(self, old, self->shelf->targets->pdata[i], FALSE);
}

static void
run_reading(WeftJob *job)
{
    Reading *reading = (Reading *)job;

    for (guint i = 0; i < reading->requests->len; i++) {
        const Request *request = &g_array_index(reading->requests, Request, i);

        weft_shelver_apply(reading->shelver, request->change, request->path,
                           reading->error == NULL ? &reading->error : NULL);
    }
    reading->shelf = weft_shelver_dup_shelf(reading->shelver);
}

static void
finish_reading(WeftJob *job, GObject *owner)
{
    WeftLibrary *self = WEFT_LIBRARY(owner);
    Reading *reading = (Reading *)job;

    weft_free_in_background(self->shelf, (GDestroyNotify)weft_shelf_unref);
    self->shelf = g_steal_pointer(&reading->shelf);
    self->is_reading = FALSE;
    watch_shelf(self);
    if (self->requests->len > 0)
        start_reading(self);
    g_signal_emit(self, changed_signal, 0);
    if (reading->error != NULL)
        g_signal_emit(self, failed_signal, 0, reading->error->message);
}

static void
clear_reading(WeftJob *job)
{
    Reading *reading = (Reading *)job;

    weft_shelver_unref(reading->shelver);
    g_array_unref(reading->requests);
    g_clear_pointer(&reading->shelf, weft_shelf_unref);
    g_clear_error(&reading->error);
}

static void
start_reading(WeftLibrary *self)
{
    static const WeftJobClass class = {run_reading, finish_reading, clear_reading};
    Reading *reading = g_new(Reading, 1);

    *reading = (Reading){{&class}, weft_shelver_ref(self->shelver), self->requests};
    self->requests = requests_new();
    self->is_reading = TRUE;
    weft_job_queue_take(self->jobs, &reading->base);
}

void
weft_library_change(WeftLibrary *self, WeftShelfChange change, const char *path)
{
    if (change == WEFT_SHELF_ADD)
        weft_library_take_in_hand(self, path);
    g_array_append_vals(self->requests, &(Request){change, g_strdup(path)}, 1);
    if (!self->is_reading)
        start_reading(self);
}

void
weft_library_take_in_hand(WeftLibrary *self, const char *path)
{
    g_hash_table_add(self->in_hand, g_strdup(path));
}

gboolean
weft_library_has_in_hand(WeftLibrary *self, const char *path)
{
    return path != NULL && g_hash_table_contains(self->in_hand, path);
}

WeftShelf *
weft_library_get_shelf(WeftLibrary *self)
{
    return self->shelf;
}

WeftShelver *
weft_library_get_shelver(WeftLibrary *self)
{
    return self->shelver;
}

WeftSymbolChoices *
weft_library_get_symbols(WeftLibrary *self)
{
    return self->symbols;
}

static void
weft_library_finalize(GObject *object)
{
    WeftLibrary *self = WEFT_LIBRARY(object);

    g_clear_handle_id(&self->settle_source, g_source_remove);
    weft_job_queue_free(self->jobs);
    g_hash_table_unref(self->monitors);
    g_hash_table_unref(self->in_hand);
    g_object_unref(self->symbols);
    g_array_unref(self->requests);
    g_clear_pointer(&self->shelf, weft_shelf_unref);
    weft_shelver_unref(self->shelver);
    G_OBJECT_CLASS(weft_library_parent_class)->finalize(object);
}

static void
weft_library_class_init(WeftLibraryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_library_finalize;
    changed_signal = g_signal_new("changed", WEFT_TYPE_LIBRARY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    failed_signal = g_signal_new("failed", WEFT_TYPE_LIBRARY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                 G_TYPE_STRING);
}

static void
weft_library_init(WeftLibrary *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->requests = requests_new();
    self->monitors = g_hash_table_new(g_str_hash, g_str_equal);
    self->symbols = g_object_new(WEFT_TYPE_SYMBOL_CHOICES, NULL);
    self->in_hand = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

WeftLibrary *
weft_library_new(const char *const *given, gboolean suits_any_trace)
{
    WeftLibrary *self = g_object_new(WEFT_TYPE_LIBRARY, NULL);

    self->shelver = weft_shelver_new(given, suits_any_trace);
    for (; given != NULL && *given != NULL; given++)
        weft_library_take_in_hand(self, *given);
    start_reading(self);
    return self;
}
