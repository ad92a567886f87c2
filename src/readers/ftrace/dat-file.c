#include "dat-file.h"

#include "cpu-limit.h"
#include "range.h"
#include "reader.h"

#include <zlib.h>
#include <zstd.h>

#define MAX_STREAMS 65536
#define MAX_INSTANCES 4096
#define MAX_OPTION_SECTIONS 4096
#define MAX_FORMATS 65536 /* an event's type has 16 bits */
#define MAX_LISTED_LINES (2u << 20)
#define MAX_UNPACKED_SIZE (128u << 20) /* of all that is decompressed or copied, together */
#define MIN_PAGE_SIZE 64
#define MAX_PAGE_SIZE (16u << 20)
#define MAX_CLOCK_LENGTH 64
#define TITLE_SIZE 10

/* In version 7 a section has the number of the option that points to it. */
typedef enum {
    OPTION_DONE,
    OPTION_DATE,
    OPTION_CPU_STATISTICS,
    OPTION_BUFFER,
    OPTION_TRACE_CLOCK,
    OPTION_UNAME,
    OPTION_OFFSET = 7,
    OPTION_CPU_COUNT,
    OPTION_TSC_TO_NS = 14,
    OPTION_HEADERS = 16,
    OPTION_FTRACE_FORMATS,
    OPTION_EVENT_FORMATS,
    OPTION_KALLSYMS,
    OPTION_PRINTK_FORMATS,
    OPTION_COMMAND_LINES,
    OPTION_BUFFER_TEXT,
} Option;

typedef struct {
    WeftDatFile *file;
    gsize n_unpacked;
    gboolean has_clock_option;
    const char *buffer_clock; /* of the last buffer with data, or NULL */
    GError *error;            /* the first; after it, all that is read is empty or zero */
} Parser;

/* What is left of the file, an option or a section. */
typedef struct {
    Parser *parser;
    WeftSlice rest;
    guint64 place; /* in the file, for messages */
} Bytes;

static void
fail(const Bytes *self, const char *cause)
{
    if (self->parser->error == NULL)
        weft_reader_fail(&self->parser->error, _("%s: byte %s: %s"), self->parser->file->input->path,
                         WEFT_DIGITS(self->place), cause);
}

static gboolean
is_sound(const Bytes *self)
{
    return self->parser->error == NULL;
}

static Bytes
take(Bytes *self, guint64 size)
{
    if (size > self->rest.length)
        fail(self, _("this part of the file's header is cut short"));
    size = is_sound(self) ? size : 0;

    Bytes part = {self->parser, {self->rest.start, size}, self->place};

    self->rest = (WeftSlice){self->rest.start + size, self->rest.length - size};
    self->place += size;
    return part;
}

static Bytes
seek(Parser *parser, guint64 offset)
{
    const WeftInputFile *input = parser->file->input;
    Bytes bytes = {parser, {(const char *)input->data, input->size}, input->size};

    take(&bytes, offset);
    bytes.place = offset;
    return bytes;
}

static guint64
take_number(Bytes *self, guint size)
{
    const char *at = take(self, size).rest.start;

    return is_sound(self) ? weft_dat_load((const guint8 *)at, size, self->parser->file->is_big_endian) : 0;
}

/* Bytes that follow their count. */
static Bytes
take_counted(Bytes *self, guint count_size)
{
    return take(self, take_number(self, count_size));
}

static const char *
take_string(Bytes *self)
{
    const char *text = take(self, strnlen(self->rest.start, self->rest.length) + 1).rest.start;

    return is_sound(self) ? text : "";
}

static gboolean
take_title(Bytes *self, const char title[TITLE_SIZE])
{
    gboolean is_there = self->rest.length >= TITLE_SIZE && memcmp(self->rest.start, title, TITLE_SIZE) == 0;

    take(self, is_there ? TITLE_SIZE : 0);
    return is_there && is_sound(self);
}

/* Returns @size, or 0 if there is no room for it. */
static gsize
spend(const Bytes *self, gsize size)
{
    self->parser->n_unpacked += size;
    if (self->parser->n_unpacked > MAX_UNPACKED_SIZE)
        fail(self, _("the file's header is larger than 128 MiB"));
    return is_sound(self) ? size : 0;
}

static const char *
copy_text(const Bytes *self)
{
    return weft_arena_strndup(self->parser->file->arena, self->rest.start, spend(self, self->rest.length));
}

/* Each line of it will cost an entry in a table. */
static WeftSlice
check_list(Bytes list)
{
    const char *at = list.rest.start, *end = at + list.rest.length;

    for (guint n_lines = 0; is_sound(&list) && (at = memchr(at, '\n', (gsize)(end - at))) != NULL; at++) {
        if (++n_lines > MAX_LISTED_LINES)
            fail(&list, _("a list of symbols, strings or threads has more than 2 million lines"));
    }
    return list.rest;
}

gboolean
weft_dat_file_unpack(const WeftDatFile *self, WeftSlice packed, guint8 *out, gsize size)
{
    uLongf n_unpacked = size;

    if (self->compression == WEFT_DAT_ZSTD)
        return ZSTD_decompress(out, size, packed.start, packed.length) == size;
    return uncompress(out, &n_unpacked, (const Bytef *)packed.start, packed.length) == Z_OK && n_unpacked == size;
}

static Bytes
take_packed(Bytes *self)
{
    guint64 packed_size = take_number(self, 4);
    guint64 size = take_number(self, 4);
    Bytes part = take(self, packed_size);

    size = spend(&part, size);

    guint8 *out = weft_arena_alloc(self->parser->file->arena, size + 1);

    if (!weft_dat_file_unpack(self->parser->file, part.rest, out, size))
        fail(&part, _("this cannot be decompressed"));
    part.rest = (WeftSlice){(const char *)out, size};
    return part;
}

/* Returns whether the section is compressed. */
static gboolean
take_section_header(Bytes *self, Option id, guint64 *size)
{
    if (take_number(self, 2) != id)
        fail(self, _("the section that an option points to is not here"));

    gboolean is_compressed = (take_number(self, 2) & 1) != 0;

    take(self, 4);
    *size = take_number(self, 8);
    return is_compressed && self->parser->file->compression != WEFT_DAT_UNCOMPRESSED;
}

static Bytes
open_section(Parser *parser, guint64 offset, Option id)
{
    Bytes bytes = seek(parser, offset);
    guint64 size = 0;

    return take_section_header(&bytes, id, &size) ? take_packed(&bytes) : take(&bytes, size);
}

static void
read_headers(Bytes *self)
{
    if (!g_str_equal(take_string(self), "header_page"))
        fail(self, _("the description of a page is not here"));

    Bytes page = take_counted(self, 8);
    const char *commit = strstr(copy_text(&page), " commit;");
    const char *size = commit != NULL ? strstr(commit, "size:") : NULL;

    /* The file's own figure is that of trace-cmd, which may be a 32-bit program on a 64-bit kernel. */
    if (size != NULL)
        self->parser->file->long_size = size[strlen("size:")] == '4' ? 4 : 8;
    take_string(self);
    take_counted(self, 8);
}

static void
read_system(Bytes *self, const char *system)
{
    for (guint64 count = take_number(self, 4); count > 0 && is_sound(self); count--) {
        WeftDatFormat format = {system, take_counted(self, 8).rest};

        if (g_array_append_val(self->parser->file->formats, format)->len > MAX_FORMATS)
            fail(self, _("there are more than 65,536 kinds of event"));
    }
}

static void
read_part(Bytes *self, Option id)
{
    WeftDatFile *file = self->parser->file;

    if (id == OPTION_HEADERS)
        read_headers(self);
    else if (id == OPTION_FTRACE_FORMATS)
        read_system(self, "ftrace");
    else if (id == OPTION_KALLSYMS)
        file->kallsyms = check_list(take_counted(self, 4));
    else if (id == OPTION_PRINTK_FORMATS)
        file->printk_formats = check_list(take_counted(self, 4));
    else if (id == OPTION_COMMAND_LINES)
        file->command_lines = check_list(take_counted(self, 8));
    for (guint64 count = id == OPTION_EVENT_FORMATS ? take_number(self, 4) : 0; count > 0 && is_sound(self); count--)
        read_system(self, take_string(self));
}

static guint
add_instance(const Bytes *self, const char *name)
{
    WeftDatFile *file = self->parser->file;

    if (*name == '\0')
        return 0;
    if (file->instances->len == MAX_INSTANCES)
        fail(self, _("there are more than 4,096 instances"));
    g_ptr_array_add(file->instances, (char *)name);
    return file->instances->len - 1;
}

/* Reads the offset and the size of @stream. */
static void
add_stream(Bytes *self, WeftDatStream stream)
{
    WeftDatFile *file = self->parser->file;

    stream.offset = take_number(self, 8);
    stream.size = take_number(self, 8);
    if (stream.cpu >= WEFT_MAX_CPUS || file->streams->len >= MAX_STREAMS)
        fail(self, _("there are too many CPUs"));
    if (stream.page_size < MIN_PAGE_SIZE || stream.page_size > MAX_PAGE_SIZE)
        fail(self, _("the size of a page makes no sense"));
    if (is_sound(self) && stream.size > 0)
        g_array_append_val(file->streams, stream);
    file->n_cpus = MAX(file->n_cpus, MIN(stream.cpu, WEFT_MAX_CPUS - 1) + 1);
}

/* "local global [mono] boot", or just the name. */
static void
set_clock(WeftDatFile *file, const char *text)
{
    const char *name = strchr(text, '[') != NULL ? strchr(text, '[') + 1 : text;

    file->clock = weft_arena_strndup(file->arena, name, MIN(strcspn(name, "]\n"), MAX_CLOCK_LENGTH));
}

static void
read_table(Bytes *self, guint instance)
{
    const WeftDatFile *file = self->parser->file;

    if (!take_title(self, "flyrecord"))
        fail(self, _("the table of the CPUs' data is not here"));
    for (guint cpu = 0; cpu < file->n_cpus && is_sound(self); cpu++)
        add_stream(self, (WeftDatStream){instance, cpu, file->page_size});
}

static void
read_buffer(Bytes *self)
{
    WeftDatFile *file = self->parser->file;
    Bytes data = seek(self->parser, take_number(self, 8));
    const char *name = take_string(self);
    WeftDatStream stream = {add_instance(self, name)};
    guint64 size = 0;

    if (file->version == 6) {
        read_table(&data, stream.instance);
        return;
    }

    const char *clock = take_string(self);

    stream.is_compressed = take_section_header(&data, OPTION_BUFFER, &size);
    stream.page_size = (guint)take_number(self, 4);

    guint64 count = take_number(self, 4);

    if (count > 0 && *clock != '\0') {
        file->mixes_clocks |= self->parser->buffer_clock != NULL && !g_str_equal(clock, self->parser->buffer_clock);
        self->parser->buffer_clock = weft_arena_strdup(file->arena, clock);

        /* trace-cmd gives every buffer the top instance's clock, even if it did not record that instance. The option
         * has that of the first one that it did. */
        if (*name == '\0' || *file->clock == '\0' || g_str_equal(clock, "tsc2nsec"))
            set_clock(file, clock);
    }
    for (; count > 0 && is_sound(self); count--) {
        stream.cpu = (guint)take_number(self, 4);
        add_stream(self, stream);
    }
}

static void
read_buffer_text(Bytes *self)
{
    WeftDatFile *file = self->parser->file;
    Bytes data = seek(self->parser, take_number(self, 8));
    g_autoptr(GString) text = g_string_new(NULL);
    guint64 size = 0;

    if (!take_section_header(&data, OPTION_BUFFER_TEXT, &size)) {
        file->latency_text = take(&data, size).rest;
        return;
    }
    for (guint64 count = take_number(&data, 4); count > 0 && is_sound(self); count--) {
        WeftSlice chunk = take_packed(&data).rest;

        g_string_append_len(text, chunk.start, (gssize)chunk.length);
    }
    file->latency_text = (WeftSlice){weft_arena_copy(file->arena, text->str, text->len + 1), text->len};
}

static gint64
read_offset(const Bytes *self, gint64 unit_ns)
{
    gint64 limit = WEFT_MAX_TIME_NS / 2 / unit_ns;
    gint64 count = g_ascii_strtoll(copy_text(self), NULL, 0);
    gint64 *total_ns = &self->parser->file->offset_ns;

    count = CLAMP(count, -limit, limit);
    *total_ns = CLAMP(*total_ns + count * unit_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
    return count * unit_ns;
}

static guint64
find_statistic(const char *text, const char *label)
{
    const char *line = strstr(text, label);

    return line != NULL ? g_ascii_strtoull(line + strlen(label), NULL, 10) : 0;
}

static void
read_option(Bytes *self, guint64 id)
{
    WeftDatFile *file = self->parser->file;

    if (id == OPTION_CPU_STATISTICS) {
        const char *text = copy_text(self);

        file->n_dropped += find_statistic(text, "dropped events:");
        file->n_overrun += find_statistic(text, "\noverrun:");
    } else if (id == OPTION_DATE) {
        file->date_ns = read_offset(self, 1000);
    } else if (id == OPTION_OFFSET) {
        read_offset(self, 1);
    } else if (id == OPTION_BUFFER) {
        read_buffer(self);
    } else if (id == OPTION_TRACE_CLOCK) {
        self->parser->has_clock_option = TRUE;
        if (*file->clock == '\0')
            set_clock(file, copy_text(self));
    } else if (id == OPTION_UNAME) {
        file->uname = copy_text(self);
    } else if (id == OPTION_CPU_COUNT && self->rest.length > 4) {
        file->tgids = check_list(*self); /* gpuvis's trace-cmd took this number first */
    } else if (id == OPTION_TSC_TO_NS) {
        file->multiplier = (guint32)take_number(self, 4);
        file->shift = take_number(self, 4) & 63;
    } else if (file->version == 7 && id == OPTION_BUFFER_TEXT) {
        read_buffer_text(self);
    } else if (file->version == 7 && id >= OPTION_HEADERS && id <= OPTION_COMMAND_LINES) {
        Bytes section = open_section(self->parser, take_number(self, 8), (Option)id);

        read_part(&section, (Option)id);
    }
}

/* Up to the last, of which it takes only the number. */
static void
read_options(Bytes *self)
{
    for (guint64 id; (id = take_number(self, 2)) != OPTION_DONE;) {
        Bytes option = take_counted(self, 4);

        read_option(&option, id);
    }
}

static void
read_version_6(Bytes *self)
{
    WeftDatFile *file = self->parser->file;

    for (Option id = OPTION_HEADERS; id <= OPTION_COMMAND_LINES; id++)
        read_part(self, id);
    file->n_cpus = (guint)take_number(self, 4);
    if (take_title(self, "options  "))
        read_options(self);
    if (take_title(self, "latency  ")) {
        file->latency_text = self->rest;
        file->n_cpus = 0;
        return;
    }
    read_table(self, 0);
    if (self->parser->has_clock_option && *file->clock == '\0' && self->rest.length >= 8) {
        /* Some versions wrote a wrong size. */
        guint64 size = take_number(self, 8);
        Bytes clocks = take(self, MIN(size, MIN(self->rest.length, 256)));

        set_clock(file, copy_text(&clocks));
    }
}

static void
read_version_7(Bytes *self)
{
    WeftDatFile *file = self->parser->file;
    const char *compression = take_string(self);

    if (g_str_equal(compression, "zstd"))
        file->compression = WEFT_DAT_ZSTD;
    else if (g_str_equal(compression, "zlib"))
        file->compression = WEFT_DAT_ZLIB;
    else if (!g_str_equal(compression, "none"))
        fail(self, _("it is compressed with neither zstd nor zlib"));
    take_string(self);

    guint n_sections = 0;

    for (guint64 offset = take_number(self, 8); offset != 0 && is_sound(self);) {
        Bytes options = open_section(self->parser, offset, OPTION_DONE);

        spend(&options, options.rest.length);
        if (++n_sections > MAX_OPTION_SECTIONS)
            fail(&options, _("the sections of options never end"));
        read_options(&options);
        take(&options, 4);
        offset = take_number(&options, 8);
    }
    if (n_sections == 0)
        fail(self, _("it has no options; was trace-cmd stopped while it wrote?"));
}

WeftDatFile *
weft_dat_file_new(const WeftInputFile *input, GError **error)
{
    g_autoptr(WeftDatFile) self = g_new(WeftDatFile, 1);
    const WeftSlice none = {"", 0};

    *self = (WeftDatFile){input,
                          weft_arena_new(),
                          .formats = g_array_new(FALSE, FALSE, sizeof(WeftDatFormat)),
                          .streams = g_array_new(FALSE, FALSE, sizeof(WeftDatStream)),
                          .instances = g_ptr_array_new(),
                          .kallsyms = none,
                          .printk_formats = none,
                          .command_lines = none,
                          .tgids = none,
                          .latency_text = none,
                          .uname = "",
                          .clock = ""};
    g_ptr_array_add(self->instances, (char *)"");

    Parser parser = {self};
    Bytes bytes = seek(&parser, strlen(WEFT_DAT_MAGIC));
    const char *version = take_string(&bytes);

    if (!g_str_equal(version, "6") && !g_str_equal(version, "7"))
        fail(&bytes, _("Weft reads versions 6 and 7 of trace.dat; try: trace-cmd convert --file-version 7"));
    self->version = *version == '6' ? 6 : 7;
    self->is_big_endian = take_number(&bytes, 1) != 0;
    self->long_size = take_number(&bytes, 1) == 4 ? 4 : 8;
    self->page_size = (guint)take_number(&bytes, 4);
    (self->version == 6 ? read_version_6 : read_version_7)(&bytes);
    if (parser.error != NULL) {
        g_propagate_error(error, parser.error);
        return NULL;
    }
    return g_steal_pointer(&self);
}

void
weft_dat_file_free(WeftDatFile *self)
{
    g_array_unref(self->formats);
    g_array_unref(self->streams);
    g_ptr_array_unref(self->instances);
    weft_arena_free(self->arena);
    g_free(self);
}
