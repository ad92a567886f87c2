#include "import-child.h"

#include "cache-key.h"
#include "config.h"
#include "errors.h"
#include "import-message.h"
#include "live-child.h"
#include "programs.h"
#include "unpacker.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

gboolean
weft_import_child_is_asked_for(int argc, char **argv)
{
    return argc == 2 && g_str_equal(argv[1], WEFT_IMPORT_ARGUMENT);
}

static GVariant *
describe_sources(const GPtrArray *sources, const char *reader_name)
{
    g_autofree char *command = weft_programs_dup_command(NULL);
    WeftCacheKey producer = {0};
    GVariantBuilder list;

    /* Any rebuild may change what is written, and no version number can be trusted to say so. The keys of
     * results derive from this one, and the analyses are in `weft`. */
    weft_cache_key_add_program(&producer);
    weft_cache_key_add_file(&producer, command != NULL ? command : "");
    weft_cache_key_add_text(&producer, reader_name);

    g_variant_builder_init(&list, G_VARIANT_TYPE(WEFT_FOUND_TYPE));
    for (guint i = 0; i < sources->len; i++) {
        const WeftSource *source = sources->pdata[i];
        WeftCacheKey key = producer;
        guint64 size = 0;

        for (char **file = source->files; file != NULL && *file != NULL; file++)
            size += weft_cache_key_add_file(&key, *file);
        for (char **pair = source->settings; pair != NULL && *pair != NULL; pair++)
            weft_cache_key_add_text(&key, *pair);
        g_variant_builder_add(&list, WEFT_FOUND_ITEM_FORMAT, source->path,
                              source->host_id != NULL ? source->host_id : "",
                              source->error != NULL ? source->error->message : "", key.hex, size, source->is_kernel);
    }
    return g_variant_builder_end(&list);
}

static void
report_progress(double fraction, gpointer writer)
{
    weft_message_reply(WEFT_MESSAGE_PROGRESS,
                       g_variant_new(WEFT_PROGRESS_FORMAT, weft_block_writer_get_size(writer), fraction));
}

static void
serve_read(const WeftMessage *request, const GPtrArray *sources, WeftReadOptions options)
{
    guint32 index;
    g_autofree char *path = NULL;
    g_autofree char *folder = NULL;

    g_variant_get(request->body, WEFT_READ_FORMAT, &index, &path, &folder);

    const WeftSource *source = index < sources->len ? sources->pdata[index] : NULL;

    /* After a crash the loader starts another child, which searches afresh. */
    if (source == NULL || source->error != NULL || !g_str_equal(source->path, path)) {
        weft_message_reply_failed(_("the folder changed while it was being read"), FALSE);
        return;
    }

    g_autoptr(WeftBlockWriter) writer = weft_block_writer_new(request->fd, folder);
    g_autoptr(GError) error = NULL;

    options.on_progress = report_progress;
    options.user_data = writer;
    options.spill_folder = folder;
    if (weft_source_read(source, &options, writer, &error) && weft_block_writer_seal(writer, &error))
        weft_message_reply(WEFT_MESSAGE_DONE, g_variant_new(WEFT_DONE_FORMAT, weft_block_writer_get_size(writer)));
    else
        weft_message_reply_failed(error->message, weft_block_writer_has_failed(writer));
}

static void
report_unpacking(double fraction, G_GNUC_UNUSED gpointer data)
{
    weft_message_reply(WEFT_MESSAGE_PROGRESS, g_variant_new(WEFT_PROGRESS_FORMAT, (guint64)0, fraction));
}

static GPtrArray *
find_sources(const char *const *paths, GVariant *all_settings, WeftUnpacker *unpacker, GError **error)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

    for (gsize i = 0; i < g_variant_n_children(all_settings); i++) {
        g_autoptr(GVariant) pairs = g_variant_get_child_value(all_settings, i);

        g_ptr_array_add(settings, g_variant_dup_bytestring_array(pairs, NULL));
    }

    GPtrArray *sources = weft_sources_find_with(&(WeftFindRequest){paths, settings, unpacker}, error);
    const GPtrArray *warnings = weft_unpacker_get_warnings(unpacker);

    for (guint i = 0; i < warnings->len; i++)
        weft_message_reply(WEFT_MESSAGE_WARNING, g_variant_new_bytestring(warnings->pdata[i]));
    return sources;
}

static gboolean
check_version(const WeftMessage *first)
{
    g_autofree char *version = NULL;

    g_variant_get_child(first->body, 0, "^ay", &version);
    if (g_str_equal(version, WEFT_VERSION))
        return TRUE;
    weft_message_reply_failed(_("another version of Weft has been installed; start it again"), FALSE);
    return FALSE;
}

static void
serve(const WeftMessage *find)
{
    g_autofree char *reader_name = NULL;
    g_auto(GStrv) paths = NULL;
    g_autoptr(GVariant) settings = NULL;
    WeftReadOptions options = {.on_progress = report_unpacking};

    g_variant_get(find->body, WEFT_FIND_FORMAT, NULL, &paths, &reader_name, &options.n_threads, &settings);
    options.reader_name = *reader_name != '\0' ? reader_name : NULL;

    g_autoptr(GError) error = NULL;
    g_autoptr(WeftCache) cache = weft_cache_new(&error);
    g_autoptr(WeftUnpacker) unpacker = weft_unpacker_new(cache, &options);
    g_autoptr(GPtrArray) sources =
        cache != NULL ? find_sources((const char *const *)paths, settings, unpacker, &error) : NULL;

    if (sources == NULL) {
        weft_message_reply_failed(error->message, FALSE);
        return;
    }
    weft_message_reply(WEFT_MESSAGE_FOUND, describe_sources(sources, reader_name));
    for (;;) {
        g_autoptr(WeftMessage) request = weft_message_receive(WEFT_IMPORT_FD);

        if (request == NULL || request->kind != WEFT_MESSAGE_READ)
            return;
        serve_read(request, sources, options);
    }
}

/* A trace has a file for each CPU and channel, and a reader may want them all open. */
static void
allow_many_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int
weft_import_child_run(void)
{
    /* If the parent has died already, the first reply fails. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_IGN);
    allow_many_descriptors();

    g_autoptr(WeftMessage) first = weft_message_receive(WEFT_IMPORT_FD);

    if (first == NULL || (first->kind != WEFT_MESSAGE_FIND && first->kind != WEFT_MESSAGE_FOLLOW))
        return EXIT_FAILURE;
    if (check_version(first))
        (first->kind == WEFT_MESSAGE_FIND ? serve : weft_live_child_serve)(first);
    return EXIT_SUCCESS;
}
