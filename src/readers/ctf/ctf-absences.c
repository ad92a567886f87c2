/* Works out which of LTTng's stream files are gone. An offline CPU has no file in a kernel trace, and a quiet buffer
 * may leave an empty one, so neither proves anything by itself. */
#include "ctf-cpu.h"
#include "ctf-trace.h"
#include "reader.h"

#include <sys/stat.h>

#define INDEX_HEADER_SIZE 16

/* A channel with a buffer for each CPU, whose files are named STEM_CPU or STEM_CPU_PART. */
typedef struct {
    const WeftCtfChannelDecoder *decoder;
    char *stem;
    GHashTable *streams;   /* from a CPU to its latest WeftCtfStream */
    GHashTable *explained; /* the CPUs that have a file, or a warning */
} Channel;

typedef struct {
    WeftCtfTrace *trace;
    GPtrArray *channels;
    GHashTable *cpus; /* that have packets in any channel */
    guint n_absent;
} Census;

static void
channel_free(gpointer data)
{
    Channel *channel = data;

    g_free(channel->stem);
    g_hash_table_unref(channel->streams);
    g_hash_table_unref(channel->explained);
    g_free(channel);
}

/* Cuts "_NUMBER" off @name. Returns the number, or WEFT_NO_CPU. */
static int
cut_number(char *name)
{
    char *mark = strrchr(name, '_');
    guint64 number;

    if (mark == NULL || !g_ascii_string_to_unsigned(mark + 1, 10, 0, G_MAXINT, &number, NULL))
        return WEFT_NO_CPU;
    *mark = '\0';
    return (int)number;
}

/* The channel that a file at @path would belong to, or NULL. */
static Channel *
find_channel(const Census *self, const char *path, int *cpu)
{
    g_autofree char *name = g_path_get_basename(path);

    for (guint n_cuts = 0; n_cuts < 2 && (*cpu = cut_number(name)) != WEFT_NO_CPU; n_cuts++) {
        for (guint i = 0; *cpu < WEFT_MAX_CPUS && i < self->channels->len; i++) {
            if (g_str_equal(((Channel *)self->channels->pdata[i])->stem, name))
                return self->channels->pdata[i];
        }
    }
    return NULL;
}

/* NULL unless the name of its file gives its CPU. The last number may be that of a part. */
static char *
dup_stem(const WeftCtfPacket *packet)
{
    g_autofree char *name = g_path_get_basename(packet->file->path);
    int last = cut_number(name);
    g_autofree char *shorter = g_strdup(name);

    if (cut_number(shorter) == packet->cpu)
        return g_steal_pointer(&shorter);
    return last == packet->cpu ? g_steal_pointer(&name) : NULL;
}

static void
count_stream(Census *self, WeftCtfStream *stream)
{
    const WeftCtfPacket *first = weft_ctf_stream_get_packet(stream, 0);
    g_autofree char *stem = first->cpu != WEFT_NO_CPU ? dup_stem(first) : NULL;
    Channel *channel = self->channels->len > 0 ? self->channels->pdata[self->channels->len - 1] : NULL;

    if (stem == NULL)
        return;
    if (channel == NULL || channel->decoder != stream->channel) {
        channel = g_new(Channel, 1);
        *channel = (Channel){stream->channel, NULL, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
        g_ptr_array_add(self->channels, channel);
    }

    /* The file "chan_1_1" may be of CPU 1 in the channel "chan_1". The channel's other files settle it. */
    if (channel->stem == NULL || strlen(stem) > strlen(channel->stem)) {
        g_free(channel->stem);
        channel->stem = g_steal_pointer(&stem);
    }
    g_hash_table_insert(channel->streams, GINT_TO_POINTER(first->cpu), stream);
    g_hash_table_add(channel->explained, GINT_TO_POINTER(first->cpu));
    g_hash_table_add(self->cpus, GINT_TO_POINTER(first->cpu));
}

/* Where later files of the stream remain, their sequence numbers give the loss. */
static void
add_loss(Census *self, Channel *channel, int cpu, const char *path)
{
    WeftCtfTrace *trace = self->trace;
    const WeftCtfStream *stream = g_hash_table_lookup(channel->streams, GINT_TO_POINTER(cpu));
    const WeftCtfPacket *last = stream != NULL ? weft_ctf_stream_get_packet(stream, stream->packets->len - 1) : NULL;
    WeftLoss loss = {trace->info.expected, .n_packets = 1, .cpu = cpu, .channel = channel->decoder->index & G_MAXINT32,
                     .is_damage = TRUE};

    g_hash_table_add(channel->explained, GINT_TO_POINTER(cpu));
    if (last != NULL && strverscmp(last->file->path, path) > 0)
        return;
    if (last != NULL)
        loss.range.start_ns = last->end_ns;
    if (!weft_range_is_empty(loss.range))
        g_array_append_val(trace->absences, loss);
    trace->info.n_cpus = MAX(trace->info.n_cpus, (guint)cpu + 1);
}

static void
report(Census *self, const char *path, const char *cause)
{
    int cpu;
    Channel *channel = find_channel(self, path, &cpu);

    if (self->n_absent++ < WEFT_CTF_MAX_WARNINGS)
        g_ptr_array_add(self->trace->warnings,
                        channel != NULL
                            ? g_strdup_printf(_("%s: %s; what it held of CPU %d is unknown"), path, cause, cpu)
                            : g_strdup_printf("%s: %s", path, cause));
    if (channel != NULL)
        add_loss(self, channel, cpu, path);
}

/* -1 if there is no such file. */
static gint64
measure_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? status.st_size : -1;
}

static void
check_index(Census *self, const char *folder)
{
    g_autofree char *index_folder = g_build_filename(folder, "index", NULL);
    g_autoptr(GDir) dir = g_dir_open(index_folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;) {
        if (name[0] != '.' && g_str_has_suffix(name, ".idx"))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(".idx")));
    }
    g_ptr_array_sort(names, weft_compare_names);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *index = g_strconcat(index_folder, "/", names->pdata[i], ".idx", NULL);
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        gint64 size = measure_file(path);

        if (size <= 0 && measure_file(index) > INDEX_HEADER_SIZE)
            report(self, path,
                   size < 0 ? _("the file is missing, though the index lists its packets")
                            : _("the file is empty, though the index lists its packets"));
    }
}

/* Every CPU that is online leaves some packet in a kernel trace. */
static void
check_file(Census *self, const char *path, gboolean is_kernel)
{
    int cpu;
    Channel *channel = find_channel(self, path, &cpu);

    if (channel != NULL && g_hash_table_add(channel->explained, GINT_TO_POINTER(cpu)) && is_kernel &&
        !g_hash_table_contains(self->cpus, GINT_TO_POINTER(cpu)) && measure_file(path) == 0)
        report(self, path, _("the file is empty"));
}

/* In user space every possible CPU has a file; in the kernel, every CPU that another channel has. */
static void
check_cpus(Census *self, const Channel *channel, const char *folder, gboolean is_kernel)
{
    for (int cpu = 0; cpu < (int)self->trace->info.n_cpus; cpu++) {
        if (g_hash_table_contains(channel->explained, GINT_TO_POINTER(cpu)) ||
            (is_kernel && !g_hash_table_contains(self->cpus, GINT_TO_POINTER(cpu))))
            continue;

        g_autofree char *path = g_strdup_printf("%s/%s_%d", folder, channel->stem, cpu);

        report(self, path, _("the file is missing, though the channel has those of other CPUs"));
    }
}

void
weft_ctf_trace_find_absences(WeftCtfTrace *self, const char *const *paths)
{
    const char *tracer = weft_ctf_schema_get_environment(self->decoder->schema, "tracer_name");
    gboolean is_kernel = g_strcmp0(tracer, "lttng-modules") == 0;
    g_autoptr(GPtrArray) channels = g_ptr_array_new_with_free_func(channel_free);
    g_autoptr(GHashTable) cpus = g_hash_table_new(NULL, NULL);
    g_autofree char *first_folder = g_path_get_dirname(paths[0]);
    Census census = {self, channels, cpus};

    for (guint i = 0; (is_kernel || g_strcmp0(tracer, "lttng-ust") == 0) && i < self->streams->len; i++)
        count_stream(&census, self->streams->pdata[i]);
    for (guint i = 0; paths[i] != NULL; i++) {
        g_autofree char *folder = g_path_get_dirname(paths[i]);

        if (g_str_has_suffix(paths[i], "/metadata"))
            check_index(&census, folder);
    }
    for (guint i = 0; paths[i] != NULL; i++)
        check_file(&census, paths[i], is_kernel);
    for (guint i = 0; i < channels->len && census.n_absent < WEFT_MAX_CPUS; i++)
        check_cpus(&census, channels->pdata[i], first_folder, is_kernel);
    if (census.n_absent > WEFT_CTF_MAX_WARNINGS)
        g_ptr_array_add(self->warnings, g_strdup_printf(_("%s: %u stream files are missing or empty in all"),
                                                        first_folder, census.n_absent));
}
