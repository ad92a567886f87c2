#include "ctf-reader.h"

#include "babeltrace-reader.h"
#include "ctf-import.h"
#include "ctf-metadata.h"
#include "excerpt-keys.h"

#include <fnmatch.h>

/* A search may cross folders of a great many files that have nothing to do with tracing. */
#define MAX_SNIFFED_FILES 16

/* One folder that has metadata. */
typedef struct {
    WeftSource *source;
    gboolean has_uuid;
    guint8 uuid[WEFT_CTF_UUID_SIZE];

    /* Only loaded where another folder has the same UUID. */
    WeftCtfSchema *schema;
    GHashTable *ranges; /* from a stream's channel and key to its WeftRange */
    WeftRange range;
} Part;

static void
part_unload(Part *part)
{
    g_clear_pointer(&part->schema, weft_ctf_schema_free);
    g_clear_pointer(&part->ranges, g_hash_table_unref);
}

/* What people, editors and other programs leave beside a trace. */
static gboolean
is_stray(const char *name)
{
    static const char *const patterns[] = {
        "metadata*",
        "readme*",
        "license*",
        "thumbs.db",
        "desktop.ini",
        "*~",
        "#*#",
        "*.bak",
        "*.orig",
        "*.swp",
        "*.tmp",
        "*.idx",
        "*.txt",
        "*.md",
        "*.json",
        "*.xml",
        "*.yaml",
        "*.csv",
        "*.html",
        "*.png",
        "*.jpg",
        "*.svg",
        "*.pdf",
        "*.zip",
        "*.gz",
        "*.tgz",
        "*.tar",
        "*.xz",
        "*.zst",
        "*.weft",
        "*:zone.identifier",
    };
    g_autofree char *lower = g_ascii_strdown(name, -1);

    /* LTTng names a stream CHANNEL_CPU, and a channel may have any name. */
    if (g_ascii_isdigit(lower[strlen(lower) - 1]) && strchr(lower, '_') != NULL)
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (fnmatch(patterns[i], lower, 0) == 0)
            return TRUE;
    }
    return FALSE;
}

static GStrv
list_files(const WeftFolder *folder)
{
    GPtrArray *paths = g_ptr_array_new();

    g_ptr_array_add(paths, g_build_filename(folder->path, "metadata", NULL));
    for (guint i = 0; i < folder->file_names->len; i++) {
        if (!is_stray(folder->file_names->pdata[i]))
            g_ptr_array_add(paths, g_build_filename(folder->path, folder->file_names->pdata[i], NULL));
    }
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_free(paths, FALSE);
}

static gboolean
starts_with_packet(const char *path)
{
    guint32 magic = 0;

    weft_reader_peek(path, &magic, sizeof magic);
    return magic == WEFT_CTF_PACKET_MAGIC || magic == GUINT32_SWAP_LE_BE(WEFT_CTF_PACKET_MAGIC);
}

/* Other programs have files named "metadata" too. */
static gboolean
is_likely_a_trace(GStrv files)
{
    g_autoptr(WeftInputFile) metadata = weft_input_file_open(files[0], NULL);

    for (guint i = 1; files[i] != NULL; i++) {
        if (starts_with_packet(files[i]))
            return TRUE;
    }
    return metadata != NULL && weft_ctf_metadata_is_likely(metadata->data, metadata->size);
}

/* For a @folder without metadata. */
static void
add_orphaned_streams(GPtrArray *sources, const WeftFolder *folder)
{
    g_auto(GStrv) files = list_files(folder);

    for (guint i = 1; i <= MAX_SNIFFED_FILES && files[i] != NULL; i++) {
        if (starts_with_packet(files[i])) {
            WeftSource *source = g_new(WeftSource, 1);

            *source = (WeftSource){&weft_ctf_reader, g_strdup(folder->path), g_steal_pointer(&files), g_strdup("")};
            weft_reader_fail(&source->error,
                             _("%s: the folder has CTF streams, but no file named \"metadata\" to read them with"),
                             folder->path);
            g_ptr_array_add(sources, source);
            return;
        }
    }
}

static const char *
get_host_id(const WeftCtfSchema *schema)
{
    const char *told = weft_ctf_schema_get_environment(schema, WEFT_KEY_HOST_ID);
    const char *boot_id = weft_ctf_schema_get_boot_id(schema);

    return told != NULL ? told : *boot_id != '\0' ? boot_id : weft_ctf_schema_get_host_name(schema);
}

static void
add_part(GArray *parts, const WeftFolder *folder)
{
    g_auto(GStrv) files = list_files(folder);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftCtfSchema) schema = weft_ctf_metadata_load_head(files[0], &error);

    if (schema == NULL && error->domain != G_IO_ERROR && !folder->is_named && !is_likely_a_trace(files))
        return;

    Part part = {g_new(WeftSource, 1)};
    const char *host_id = schema != NULL ? get_host_id(schema) : "";

    *part.source = (WeftSource){&weft_ctf_reader, g_strdup(folder->path), g_steal_pointer(&files), g_strdup(host_id)};
    part.source->host_name = schema != NULL ? g_strdup(weft_ctf_schema_get_host_name(schema)) : NULL;
    if (schema != NULL) {
        part.source->is_kernel = g_strcmp0(weft_ctf_schema_get_environment(schema, "domain"), "kernel") == 0;
        part.has_uuid = schema->has_uuid;
        memcpy(part.uuid, schema->uuid, sizeof part.uuid);
    } else if (!g_error_matches(error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED)) {
        part.source->error = g_steal_pointer(&error);
    }
    g_array_append_val(parts, part);
}

/* FALSE if its packets do not say when they are from, so that it cannot be joined to another. */
static gboolean
part_load(Part *part)
{
    const char *const *files = (const char *const *)part->source->files;

    if ((part->schema = weft_ctf_metadata_load(files[0], NULL)) == NULL)
        return FALSE;

    g_autoptr(WeftCtfTrace) trace = weft_ctf_trace_open(part->schema, files, NULL);

    if (trace == NULL)
        return FALSE;
    part->range = trace->info.expected;
    part->ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < trace->streams->len; i++) {
        const WeftCtfStream *stream = trace->streams->pdata[i];
        WeftRange range = weft_ctf_stream_get_range(stream);

        g_hash_table_insert(part->ranges,
                            g_strconcat(WEFT_DIGITS(stream->channel->channel->id), " ", stream->key, NULL),
                            g_memdup2(&range, sizeof range));
    }
    return !weft_range_is_empty(part->range);
}

/* Streams are rotated one after another, so only the same stream's ranges tell whether two folders overlap. */
static gboolean
parts_overlap(const Part *a, const Part *b)
{
    GHashTableIter iter;
    gpointer key, range;

    if (!weft_range_overlaps(a->range, b->range))
        return FALSE;
    for (g_hash_table_iter_init(&iter, a->ranges); g_hash_table_iter_next(&iter, &key, &range);) {
        const WeftRange *other = g_hash_table_lookup(b->ranges, key);

        if (other != NULL && weft_ctf_ranges_overlap(*(WeftRange *)range, *other))
            return TRUE;
    }
    return FALSE;
}

static gboolean
have_same_clock(const WeftCtfClock *a, const WeftCtfClock *b)
{
    if (a == NULL || b == NULL)
        return a == b;
    return a->frequency_hz == b->frequency_hz && a->offset_s == b->offset_s && a->offset_cycles == b->offset_cycles;
}

/* Tracers only add to metadata. Some give every trace the same UUID, though, and LTTng can estimate its clock anew. */
static gboolean
is_extension_of(const WeftCtfSchema *fuller, const WeftCtfSchema *schema)
{
    for (guint i = 0; i < schema->channels->len; i++) {
        const WeftCtfChannel *channel = &g_array_index(schema->channels, WeftCtfChannel, i);
        const WeftCtfChannel *other = weft_ctf_schema_find_channel(fuller, channel->id);

        if (other == NULL || !have_same_clock(channel->clock, other->clock))
            return FALSE;
        for (guint k = 0; k < channel->n_events; k++) {
            const WeftCtfEvent *event = weft_ctf_channel_find_event(other, channel->events[k].id);

            if (event == NULL || !g_str_equal(event->name, channel->events[k].name))
                return FALSE;
        }
    }
    return g_str_equal(weft_ctf_schema_get_host_name(fuller), weft_ctf_schema_get_host_name(schema));
}

/* Adds @part to @group, if they are one trace. Only the group's first part, which has the fullest, keeps its schema. */
static gboolean
try_to_join(GPtrArray *group, Part *part)
{
    Part *fullest = group->pdata[0];
    gboolean is_fuller = part->schema->n_text_bytes > fullest->schema->n_text_bytes;

    if (!(is_fuller ? is_extension_of(part->schema, fullest->schema) : is_extension_of(fullest->schema, part->schema)))
        return FALSE;
    for (guint i = 0; i < group->len; i++) {
        if (parts_overlap(group->pdata[i], part))
            return FALSE;
    }
    g_ptr_array_insert(group, is_fuller ? 0 : -1, part);
    g_clear_pointer(is_fuller ? &fullest->schema : &part->schema, weft_ctf_schema_free);
    return TRUE;
}

static WeftSource *
merge_group(GPtrArray *group)
{
    Part *first = group->pdata[0];
    GPtrArray *files = g_ptr_array_new();

    for (guint i = 0; i < group->len; i++) {
        Part *part = group->pdata[i];

        first = part->range.start_ns < first->range.start_ns ? part : first;
        for (GStrv file = part->source->files; *file != NULL; file++)
            g_ptr_array_add(files, *file);
        g_clear_pointer(&part->source->files, g_free);
    }
    g_ptr_array_add(files, NULL);
    first->source->files = (GStrv)g_ptr_array_free(files, FALSE);
    for (guint i = 0; i < group->len; i++) {
        if (group->pdata[i] != first)
            weft_source_free(((Part *)group->pdata[i])->source);
    }
    return first->source;
}

/* @parts have one UUID. */
static void
add_sources(Part *parts, guint n_parts, GPtrArray *sources)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (Part *part = parts; part < parts + n_parts; part++) {
        guint i = 0;

        if (n_parts == 1 || !part_load(part)) {
            g_ptr_array_add(sources, part->source);
            part_unload(part);
            continue;
        }
        while (i < groups->len && !try_to_join(groups->pdata[i], part))
            i++;
        if (i == groups->len) {
            g_ptr_array_add(groups, g_ptr_array_new_with_free_func((GDestroyNotify)part_unload));
            g_ptr_array_add(groups->pdata[i], part);
        }
    }
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_add(sources, merge_group(groups->pdata[i]));
}

static int
compare_parts(gconstpointer a, gconstpointer b)
{
    const Part *left = a;
    const Part *right = b;
    int order = memcmp(left->uuid, right->uuid, sizeof left->uuid);

    return order != 0 ? order : weft_compare_names(&left->source->path, &right->source->path);
}

static void
find_traces(const GPtrArray *folders, GPtrArray *sources)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));

    for (guint i = 0; i < folders->len; i++) {
        const WeftFolder *folder = folders->pdata[i];

        if (g_ptr_array_find_with_equal_func(folder->file_names, "metadata", g_str_equal, NULL))
            add_part(parts, folder);
        else
            add_orphaned_streams(sources, folder);
    }
    g_array_sort(parts, compare_parts);
    for (guint i = 0, count; i < parts->len; i += count) {
        Part *first = &g_array_index(parts, Part, i);

        for (count = 1; first->has_uuid && i + count < parts->len && first[count].has_uuid; count++) {
            if (memcmp(first->uuid, first[count].uuid, sizeof first->uuid) != 0)
                break;
        }
        add_sources(first, count, sources);
    }
}

static gboolean
read_trace(const WeftSource *source, const WeftReadOptions *options, const char *note, WeftBlockWriter *out,
           GError **error)
{
    const char *const *files = (const char *const *)source->files;
    g_autoptr(WeftCtfSchema) schema = weft_ctf_metadata_load(files[0], error);
    g_autoptr(WeftCtfTrace) trace = schema != NULL ? weft_ctf_trace_open(schema, files, error) : NULL;

    if (trace == NULL)
        return FALSE;
    weft_ctf_trace_find_absences(trace, files);
    if (note != NULL)
        g_ptr_array_insert(trace->warnings, 0, g_strdup(note));
    return weft_ctf_import(trace, options, out, error);
}

const WeftReader weft_ctf_reader = {"ctf", find_traces, read_trace, &weft_babeltrace_reader};
