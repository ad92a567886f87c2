/* The layout is that of tools/perf/Documentation/perf.data-file-format.txt in Linux. */
#include "perf-file.h"

#define MAGIC_SIZE 8
#define PIPE_HEADER_SIZE 16
#define ATTRIBUTE_SIZE_PLACE 16
#define ATTRIBUTES_PLACE 24
#define DATA_SECTION_PLACE 40
#define FEATURE_BITS_PLACE 72
#define SECTION_SIZE 16
#define RECORD_HEADER_SIZE 8

#define SAMPLE_TYPE_PLACE 24
#define SAMPLE_ADDRESS 0x8
#define SAMPLE_CALL_CHAIN 0x20

#define BUILD_ID_PLACE 12
#define BUILD_ID_SIZE 20
#define BUILD_ID_PATH_PLACE 36
#define HAS_BUILD_ID_SIZE 0x8000

enum {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_RELEASE = 4,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_DIR_FORMAT = 24,
};

enum {
    RECORD_ATTRIBUTES = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_FEATURE = 80,
};

typedef struct {
    const guint8 *start;
    gsize size;
    gboolean is_big_endian;
} Bytes;

/* 0 beyond the end. */
static guint64
get_number(Bytes bytes, guint64 place, guint size)
{
    guint64 number = 0;

    for (guint i = 0; i < size && place < bytes.size && size <= bytes.size - place; i++)
        number = number << 8 | bytes.start[place + (bytes.is_big_endian ? i : size - 1 - i)];
    return number;
}

static Bytes
get_part(Bytes bytes, guint64 place, guint64 size)
{
    place = MIN(place, bytes.size);
    return (Bytes){bytes.start + place, MIN(size, bytes.size - place), bytes.is_big_endian};
}

static char *
dup_text(Bytes bytes, gsize place)
{
    Bytes text = get_part(bytes, place, PATH_MAX);

    return g_strndup((const char *)text.start, text.size);
}

static gboolean
has_text(Bytes bytes, const char *text)
{
    return memmem(bytes.start, bytes.size, text, strlen(text)) != NULL;
}

/* Takes the record at the front of @bytes. It is empty if there is none. */
static Bytes
take_record(Bytes *bytes)
{
    gsize size = get_number(*bytes, 6, 2);
    Bytes record = get_part(*bytes, 0, size >= RECORD_HEADER_SIZE ? size : 0);

    *bytes = get_part(*bytes, size, G_MAXUINT64);
    return record;
}

static void
binary_free(gpointer data)
{
    WeftPerfBinary *binary = data;

    g_free(binary->path);
    g_free(binary->id);
    g_free(binary);
}

static void
read_build_ids(WeftPerfFile *self, Bytes bytes)
{
    for (Bytes record; (record = take_record(&bytes)).size > BUILD_ID_PATH_PLACE;) {
        gsize size = (get_number(record, 4, 2) & HAS_BUILD_ID_SIZE) != 0 ? record.start[BUILD_ID_PLACE + BUILD_ID_SIZE]
                                                                         : BUILD_ID_SIZE;
        GString *id = g_string_new(NULL);

        for (gsize i = 0; i < CLAMP(size, 2, BUILD_ID_SIZE); i++)
            g_string_append_printf(id, "%02x", record.start[BUILD_ID_PLACE + i]);
        g_ptr_array_add(self->binaries,
                        g_memdup2(&(WeftPerfBinary){dup_text(record, BUILD_ID_PATH_PLACE), g_string_free(id, FALSE)},
                                  sizeof(WeftPerfBinary)));
    }
}

static void
read_feature(WeftPerfFile *self, guint64 feature, Bytes bytes)
{
    self->has_tracepoints |= feature == FEATURE_TRACING_DATA;
    self->is_in_folder |= feature == FEATURE_DIR_FORMAT;
    if (feature == FEATURE_BUILD_ID)
        read_build_ids(self, bytes);
    else if (feature == FEATURE_HOSTNAME && self->host_name == NULL)
        self->host_name = dup_text(bytes, sizeof(guint32));
    else if (feature == FEATURE_RELEASE && self->release == NULL)
        self->release = dup_text(bytes, sizeof(guint32));
    else if (feature == FEATURE_EVENT_NAMES) {
        self->has_branch_trace =
            has_text(bytes, "intel_pt/") || has_text(bytes, "intel_bts/") || has_text(bytes, "cs_etm/");
        self->has_fault_addresses &= has_text(bytes, "faults");
    }
}

/* perf refuses to print addresses unless every event has them. */
static gboolean
has_bare_addresses(Bytes file)
{
    guint64 size = get_number(file, ATTRIBUTE_SIZE_PLACE, 8);
    Bytes rest = get_part(file, get_number(file, ATTRIBUTES_PLACE, 8), get_number(file, ATTRIBUTES_PLACE + 8, 8));

    do {
        if ((get_number(rest, SAMPLE_TYPE_PLACE, 8) & (SAMPLE_ADDRESS | SAMPLE_CALL_CHAIN)) != SAMPLE_ADDRESS)
            return FALSE;
        rest = get_part(rest, size, G_MAXUINT64);
    } while (rest.size > 0 && size > 0);
    return TRUE;
}

/* After the data, a section for each feature's bit tells where that feature is. */
static void
read_features(WeftPerfFile *self, Bytes file)
{
    guint64 data_size = get_number(file, DATA_SECTION_PLACE + 8, 8);
    guint64 place = get_number(file, DATA_SECTION_PLACE, 8) + data_size;
    guint64 bits = get_number(file, FEATURE_BITS_PLACE, 8);
    guint64 attributes_size = get_number(file, ATTRIBUTES_PLACE + 8, 8);

    self->lacks_attributes =
        get_part(file, get_number(file, ATTRIBUTES_PLACE, 8), attributes_size).size < attributes_size;
    self->has_fault_addresses = has_bare_addresses(file);
    self->is_cut = data_size == 0 || place > file.size;
    for (; bits != 0 && !self->is_cut; bits &= bits - 1, place += SECTION_SIZE)
        read_feature(self, (guint)__builtin_ctzll(bits),
                     get_part(file, get_number(file, place, 8), get_number(file, place + 8, 8)));
}

/* What was written to a pipe has its features as records, before those of the kernel. */
static void
read_first_records(WeftPerfFile *self, Bytes rest)
{
    for (Bytes record; (record = take_record(&rest)).size > 0 && get_number(record, 0, 4) >= RECORD_ATTRIBUTES;) {
        if (get_number(record, 0, 4) == RECORD_FEATURE)
            read_feature(self, get_number(record, RECORD_HEADER_SIZE, 8), get_part(record, 16, G_MAXUINT64));
        if (get_number(record, 0, 4) == RECORD_TRACING_DATA) {
            self->has_tracepoints = TRUE;
            break;
        }
    }
}

gboolean
weft_perf_file_has_magic(const guint8 *bytes, gsize size)
{
    return size >= MAGIC_SIZE &&
           (memcmp(bytes, "PERFILE2", MAGIC_SIZE) == 0 || memcmp(bytes, "2ELIFREP", MAGIC_SIZE) == 0 ||
            memcmp(bytes, "PERFFILE", MAGIC_SIZE) == 0);
}

WeftPerfFile *
weft_perf_file_new(const guint8 *bytes, gsize size)
{
    WeftPerfFile *self = g_new(WeftPerfFile, 1);
    Bytes file = {bytes, size, size > 0 && bytes[0] == '2'};

    *self = (WeftPerfFile){size, .binaries = g_ptr_array_new_with_free_func(binary_free)};
    if (get_number(file, MAGIC_SIZE, 8) == PIPE_HEADER_SIZE)
        read_first_records(self, get_part(file, PIPE_HEADER_SIZE, G_MAXUINT64));
    else
        read_features(self, file);
    return self;
}

void
weft_perf_file_free(WeftPerfFile *self)
{
    g_free(self->host_name);
    g_free(self->release);
    g_ptr_array_unref(self->binaries);
    g_free(self);
}
