#include "log-sources.h"

#include "paths.h"

typedef enum {
    NOT_ASKED_FOR, /* it only shares a folder with a file that is */
    IN_FOLDER,
    NAMED,
} Request;

static Request
find_request(const WeftSource *log, const char *const *paths)
{
    Request request = NOT_ASKED_FOR;

    for (; *paths != NULL; paths++) {
        g_autofree char *path = g_canonicalize_filename(*paths, NULL);
        gsize length = strlen(path);

        for (GStrv given = log->files; *given != NULL; given++) {
            g_autofree char *file = g_canonicalize_filename(*given, NULL);

            if (g_str_equal(file, path))
                return NAMED;
            if (g_str_has_prefix(file, path) && (length == 1 || file[length] == '/'))
                request = IN_FOLDER;
        }
    }
    return request;
}

/* The host of the traces nearest to @log in the tree of folders; NULL if they have none, or several. */
static const char *
find_host(const WeftSource *log, const GPtrArray *sources)
{
    const char *host_id = NULL;
    guint best = 0;

    for (guint i = 0; i < sources->len; i++) {
        const WeftSource *other = sources->pdata[i];
        guint closeness = 1 + weft_paths_count_common_folders(log->path, other->path);

        if (other->is_log || *other->host_id == '\0' || closeness < best)
            continue;
        host_id = closeness > best || g_strcmp0(host_id, other->host_id) == 0 ? other->host_id : NULL;
        best = closeness;
    }
    return host_id;
}

void
weft_log_sources_drop_unwanted(GPtrArray *sources, const char *const *paths)
{
    for (guint i = sources->len; i-- > 0;) {
        const WeftSource *log = sources->pdata[i];

        if (log->is_log && find_request(log, paths) < (log->must_be_named ? NAMED : IN_FOLDER))
            g_ptr_array_remove_index(sources, i);
    }
}

static gboolean
has_kernel_trace(const char *host_id, const GPtrArray *sources)
{
    for (guint i = 0; i < sources->len; i++) {
        const WeftSource *source = sources->pdata[i];

        if (source->is_kernel && g_str_equal(source->host_id, host_id))
            return TRUE;
    }
    return FALSE;
}

/* The one boot that other traces know of the host that @source names. If it names none, any host will do. */
static const char *
find_boot(const WeftSource *source, const GPtrArray *sources)
{
    const char *boot_id = NULL;

    for (guint i = 0; i < sources->len; i++) {
        const WeftSource *other = sources->pdata[i];

        if (other->host_name == NULL || (*source->host_id != '\0' && !g_str_equal(source->host_id, other->host_name)))
            continue;
        if (boot_id != NULL && !g_str_equal(boot_id, other->host_id))
            return NULL;
        boot_id = other->host_id;
    }

    /* Two kernel traces of one host become one history, so it takes their events to tell whether they are twins. */
    return boot_id != NULL && !(source->is_kernel && has_kernel_trace(boot_id, sources)) ? boot_id : NULL;
}

static void
set_host(WeftSource *source, const char *host_id)
{
    g_free(source->host_id);
    source->host_id = g_strdup(host_id);
}

void
weft_log_sources_find_hosts(GPtrArray *sources, const char *const *paths)
{
    for (guint i = 0; i < sources->len; i++) {
        WeftSource *source = sources->pdata[i];
        const char *boot_id = source->reader->rate != NULL && !source->is_log ? find_boot(source, sources) : NULL;

        if (boot_id != NULL)
            set_host(source, boot_id);
    }
    for (guint i = 0; i < sources->len; i++) {
        WeftSource *log = sources->pdata[i];
        const char *host_id = log->is_log ? find_host(log, sources) : NULL;

        if (host_id == NULL)
            continue;
        set_host(log, host_id);

        /* It would stretch the time axis over decades. */
        if (log->is_relative && find_request(log, paths) != NAMED && log->error == NULL)
            weft_reader_fail(&log->error,
                             _("%s: its times count from its program's start and cannot be lined up with the "
                               "trace beside it; name the file to open it"),
                             log->path);
    }
}
