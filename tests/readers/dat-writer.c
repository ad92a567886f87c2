#include "dat-writer.h"

#include <zlib.h>
#include <zstd.h>

#define PAGE_SIZE WEFT_DAT_WRITER_PAGE_SIZE
#define N_CPUS 2
#define COMMON_SIZE 8
#define DELTA_BITS 27
#define MAX_SHORT_SIZE 112
#define TYPE_PADDING 29
#define TYPE_TIME_EXTENSION 30
#define OPTION_BUFFER 3
#define OPTION_HEADERS 16
#define N_PARTS 6

typedef struct {
    guint offset;
    guint size;
    guint element_size; /* 0 for text */
    gboolean is_located;
} Field;

typedef struct {
    char *system;
    char *name;
    GString *text;
    GArray *fields;
    guint size;
} Format;

typedef struct {
    GByteArray *pages;
    GByteArray *records; /* of the page that is open */
    guint64 page_time;
    guint64 time;
    guint64 n_lost;
} Stream;

struct WeftDatWriter {
    WeftDatLayout layout;
    GPtrArray *formats;
    Stream streams[WEFT_DAT_WRITER_N_STREAMS];
    GByteArray *options;
};

static void
format_free(gpointer data)
{
    Format *format = data;

    g_free(format->system);
    g_free(format->name);
    g_string_free(format->text, TRUE);
    g_array_unref(format->fields);
    g_free(format);
}

WeftDatWriter *
weft_dat_writer_new(WeftDatLayout layout)
{
    WeftDatWriter *self = g_new(WeftDatWriter, 1);

    *self = (WeftDatWriter){layout, g_ptr_array_new_with_free_func(format_free), .options = g_byte_array_new()};
    for (guint i = 0; i < WEFT_DAT_WRITER_N_STREAMS; i++)
        self->streams[i] = (Stream){g_byte_array_new(), g_byte_array_new()};
    return self;
}

void
weft_dat_writer_free(WeftDatWriter *self)
{
    for (guint i = 0; i < WEFT_DAT_WRITER_N_STREAMS; i++) {
        g_byte_array_unref(self->streams[i].pages);
        g_byte_array_unref(self->streams[i].records);
    }
    g_ptr_array_unref(self->formats);
    g_byte_array_unref(self->options);
    g_free(self);
}

static void
pad_to(GByteArray *out, gsize size)
{
    while (out->len < size)
        g_byte_array_append(out, (const guint8 *)"", 1);
}

static void
align(GByteArray *out, gsize unit)
{
    pad_to(out, (out->len + unit - 1) / unit * unit);
}

static void
set_number(const WeftDatWriter *self, GByteArray *out, gsize offset, guint64 value, guint size)
{
    pad_to(out, offset + size);
    for (guint i = 0; i < size; i++)
        out->data[offset + (self->layout.is_big_endian ? size - 1 - i : i)] = (guint8)(value >> 8 * i);
}

static void
put_number(const WeftDatWriter *self, GByteArray *out, guint64 value, guint size)
{
    set_number(self, out, out->len, value, size);
}

static void
put_string(GByteArray *out, const char *text)
{
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text) + 1);
}

static void
put_counted(const WeftDatWriter *self, GByteArray *out, const char *text, guint count_size)
{
    put_number(self, out, strlen(text), count_size);
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text));
}

static Field
lay_out(const WeftDatWriter *self, const char *declaration, guint offset)
{
    const char *bracket = strchr(declaration, '[');
    gboolean is_pointer = strchr(declaration, '*') != NULL;
    guint size = is_pointer || strstr(declaration, "long") != NULL ? self->layout.long_size
                 : g_str_has_prefix(declaration, "u64")            ? 8
                                                                   : 4;
    guint count = bracket != NULL ? (guint)g_ascii_strtoull(bracket + 1, NULL, 10) : 1;

    if (g_str_has_prefix(declaration, "__data_loc"))
        return (Field){offset, 4, .is_located = TRUE};
    if (g_str_has_prefix(declaration, "char") && !is_pointer)
        return (Field){offset, count};
    return (Field){(offset + size - 1) / size * size, size * count, size};
}

void
weft_dat_writer_declare(WeftDatWriter *self, const char *name, const char *fields, const char *print_format)
{
    g_auto(GStrv) declarations = g_strsplit(fields, ";", -1);
    Format *format = g_new(Format, 1);

    *format = (Format){g_path_get_dirname(name), g_path_get_basename(name), g_string_new(NULL),
                       g_array_new(FALSE, FALSE, sizeof(Field)), COMMON_SIZE};
    g_ptr_array_add(self->formats, format);
    g_string_printf(format->text,
                    "name: %s\nID: %u\nformat:\n"
                    "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                    "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
                    "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
                    "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
                    format->name, self->formats->len);
    for (GStrv at = declarations; *at != NULL; at++) {
        Field field = lay_out(self, *at, format->size);

        g_string_append_printf(format->text, "\tfield:%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n", *at, field.offset,
                               field.size, g_str_has_prefix(*at, "int") || g_str_has_prefix(*at, "long"));
        g_array_append_val(format->fields, field);
        format->size = field.offset + field.size;
    }
    g_string_append_printf(format->text, "\nprint fmt: %s\n", print_format);
}

static void
close_page(const WeftDatWriter *self, Stream *stream)
{
    if (stream->records->len == 0)
        return;
    put_number(self, stream->pages, stream->page_time, 8);
    put_number(self, stream->pages, stream->records->len | (stream->n_lost > 0 ? 3u << 30 : 0), self->layout.long_size);
    g_byte_array_append(stream->pages, stream->records->data, stream->records->len);
    put_number(self, stream->pages, stream->n_lost, self->layout.long_size);
    align(stream->pages, PAGE_SIZE);
    g_byte_array_set_size(stream->records, 0);
    stream->n_lost = 0;
}

static void
put_entry_header(const WeftDatWriter *self, Stream *stream, guint type, guint64 delta)
{
    delta &= (1u << DELTA_BITS) - 1;
    put_number(self, stream->records, self->layout.is_big_endian ? type << DELTA_BITS | delta : delta << 5 | type, 4);
}

static void
begin_entry(const WeftDatWriter *self, Stream *stream, guint type, guint64 time)
{
    if (stream->records->len > PAGE_SIZE / 2 || time < stream->time)
        close_page(self, stream);
    if (stream->records->len == 0)
        stream->page_time = stream->time = time;

    guint64 delta = time - stream->time;

    if (delta >> DELTA_BITS != 0) {
        put_entry_header(self, stream, TYPE_TIME_EXTENSION, delta);
        put_number(self, stream->records, delta >> DELTA_BITS, 4);
        delta = 0;
    }
    put_entry_header(self, stream, type, delta);
    stream->time = time;
}

static void
set_field(const WeftDatWriter *self, GByteArray *record, const Field *field, const char *value)
{
    g_auto(GStrv) numbers = g_strsplit(value, ",", -1);

    if (field->is_located)
        set_number(self, record, field->offset, (strlen(value) + 1) << 16 | record->len, 4);
    if (field->element_size == 0 && (field->is_located || field->size == 0))
        put_string(record, value);
    else if (field->element_size == 0)
        memcpy(record->data + field->offset, value, MIN(strlen(value), field->size));
    for (gsize i = 0; field->element_size > 0 && numbers[i] != NULL; i++)
        set_number(self, record, field->offset + i * field->element_size, g_ascii_strtoull(numbers[i], NULL, 0),
                   field->element_size);
}

void
weft_dat_writer_record(WeftDatWriter *self, guint stream, guint64 time, int tid, const char *event, const char *values)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    g_auto(GStrv) parts = g_strsplit(values, ";", -1);
    guint index = 0;

    while (!g_str_equal(((Format *)self->formats->pdata[index])->name, event))
        index++;

    const Format *format = self->formats->pdata[index];
    Stream *out = &self->streams[stream];

    pad_to(record, format->size);
    set_number(self, record, 0, index + 1, 2);
    set_number(self, record, 4, (guint64)tid, 4);
    for (guint i = 0; parts[i] != NULL; i++)
        set_field(self, record, &g_array_index(format->fields, Field, i), parts[i]);
    align(record, 4);
    begin_entry(self, out, record->len > MAX_SHORT_SIZE ? 0 : record->len / 4, time);
    if (record->len > MAX_SHORT_SIZE)
        put_number(self, out->records, record->len + 4, 4);
    g_byte_array_append(out->records, record->data, record->len);
}

void
weft_dat_writer_discard(WeftDatWriter *self, guint stream, guint64 time)
{
    begin_entry(self, &self->streams[stream], TYPE_PADDING, time);
    put_number(self, self->streams[stream].records, 12, 4);
    put_number(self, self->streams[stream].records, G_MAXUINT64, 8);
}

void
weft_dat_writer_lose(WeftDatWriter *self, guint stream, guint64 count)
{
    close_page(self, &self->streams[stream]);
    self->streams[stream].n_lost = count;
}

/* Takes @body. */
static void
add_option(WeftDatWriter *self, guint id, GByteArray *body)
{
    put_number(self, self->options, id, 2);
    put_number(self, self->options, body->len, 4);
    g_byte_array_append(self->options, body->data, body->len);
    g_byte_array_unref(body);
}

void
weft_dat_writer_add_option(WeftDatWriter *self, guint id, const char *text)
{
    GByteArray *body = g_byte_array_new();

    put_string(body, text);
    add_option(self, id, body);
}

static GByteArray *
start_pointer(const WeftDatWriter *self, guint64 offset)
{
    GByteArray *body = g_byte_array_new();

    put_number(self, body, offset, 8);
    return body;
}

static void
put_headers(const WeftDatWriter *self, GByteArray *out)
{
    guint size = self->layout.long_size;
    g_autofree char *page = g_strdup_printf("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                            "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
                                            "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                                            "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:1;\n",
                                            size, 8 + size, PAGE_SIZE - 8 - size);

    put_string(out, "header_page");
    put_counted(self, out, page, 8);
    put_string(out, "header_event");
    put_counted(self, out, "# compressed entry header\n", 8);
}

/* Each event but ftrace's own gets a system to itself. */
static void
put_formats(const WeftDatWriter *self, GByteArray *out, gboolean are_own)
{
    gsize start = out->len;
    guint count = 0;

    put_number(self, out, 0, 4);
    for (guint i = 0; i < self->formats->len; i++) {
        const Format *format = self->formats->pdata[i];

        if (g_str_equal(format->system, "ftrace") != are_own)
            continue;
        if (!are_own) {
            put_string(out, format->system);
            put_number(self, out, 1, 4);
        }
        put_counted(self, out, format->text->str, 8);
        set_number(self, out, start, ++count, 4);
    }
}

static void
put_packed(const WeftDatWriter *self, GByteArray *out, const guint8 *bytes, gsize size)
{
    uLongf length = 2 * size + 256;
    g_autofree guint8 *packed = g_malloc(length);

    if (g_str_equal(self->layout.compression, "zstd"))
        length = ZSTD_compress(packed, length, bytes, size, 1);
    else
        compress(packed, &length, bytes, size);
    put_number(self, out, length, 4);
    put_number(self, out, size, 4);
    g_byte_array_append(out, packed, (guint)length);
}

/* Returns where its contents start. */
static gsize
begin_section(const WeftDatWriter *self, GByteArray *out, guint id, gboolean is_packed)
{
    put_number(self, out, id, 2);
    put_number(self, out, is_packed != FALSE, 2);
    put_number(self, out, 0, 4);
    put_number(self, out, 0, 8);
    return out->len;
}

static void
end_section(const WeftDatWriter *self, GByteArray *out, gsize start)
{
    set_number(self, out, start - 8, out->len - start, 8);
}

/* Writes the offset and the size of the pages to @place in @table. Each page is a chunk. */
static void
put_stream(const WeftDatWriter *self, GByteArray *out, const GByteArray *pages, GByteArray *table, gsize place)
{
    if (pages->len > 0 && self->layout.compression == NULL)
        align(out, PAGE_SIZE);

    gsize start = out->len;

    if (self->layout.compression == NULL)
        g_byte_array_append(out, pages->data, pages->len);
    else if (pages->len > 0)
        put_number(self, out, pages->len / PAGE_SIZE, 4);
    for (gsize offset = 0; self->layout.compression != NULL && offset < pages->len; offset += PAGE_SIZE)
        put_packed(self, out, pages->data + offset, PAGE_SIZE);

    gsize size = out->len - start;

    set_number(self, table, place, start, 8);
    set_number(self, table, place + 8, size, 8);
}

static void
put_table(const WeftDatWriter *self, GByteArray *out, const Stream *streams)
{
    put_string(out, "flyrecord");

    gsize start = out->len;

    pad_to(out, start + (gsize)16 * N_CPUS);
    for (gsize cpu = 0; cpu < N_CPUS; cpu++)
        put_stream(self, out, streams[cpu].pages, out, start + 16 * cpu);
}

static gboolean
has_side(const WeftDatWriter *self)
{
    return self->streams[N_CPUS].pages->len + self->streams[N_CPUS + 1].pages->len > 0;
}

static void
finish_version_6(WeftDatWriter *self, GByteArray *out, GByteArray **parts)
{
    for (guint i = 0; i < N_PARTS; i++)
        g_byte_array_append(out, parts[i]->data, parts[i]->len);
    put_number(self, out, N_CPUS, 4);
    put_string(out, "options  ");

    gsize pointer_place = out->len + self->options->len + 6;

    if (has_side(self)) {
        GByteArray *option = start_pointer(self, 0);

        put_string(option, "side");
        add_option(self, OPTION_BUFFER, option);
    }
    g_byte_array_append(out, self->options->data, self->options->len);
    put_number(self, out, 0, 2);
    put_table(self, out, self->streams);
    if (has_side(self)) {
        set_number(self, out, pointer_place, out->len, 8);
        put_table(self, out, self->streams + N_CPUS);
    }
}

static void
put_buffer(WeftDatWriter *self, GByteArray *out, const char *name, const Stream *streams)
{
    GByteArray *option = start_pointer(self, out->len);
    gsize start = begin_section(self, out, OPTION_BUFFER, self->layout.compression != NULL);
    guint n_cpus = streams[0].pages->len + streams[1].pages->len > 0 ? N_CPUS : 0;

    put_string(option, name);
    put_string(option, "local");
    put_number(self, option, PAGE_SIZE, 4);
    put_number(self, option, n_cpus, 4);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        put_number(self, option, cpu, 4);
        put_stream(self, out, streams[cpu].pages, option, option->len);
    }
    end_section(self, out, start);
    add_option(self, OPTION_BUFFER, option);
}

static void
finish_version_7(WeftDatWriter *self, GByteArray *out, GByteArray **parts)
{
    put_string(out, self->layout.compression ?: "none");
    put_string(out, "");

    gsize pointer_place = out->len;

    put_number(self, out, 0, 8);
    for (guint i = 0; i < N_PARTS; i++) {
        add_option(self, OPTION_HEADERS + i, start_pointer(self, out->len));

        gsize start = begin_section(self, out, OPTION_HEADERS + i, self->layout.compression != NULL);

        if (self->layout.compression != NULL)
            put_packed(self, out, parts[i]->data, parts[i]->len);
        else
            g_byte_array_append(out, parts[i]->data, parts[i]->len);
        end_section(self, out, start);
    }
    put_buffer(self, out, "", self->streams);
    if (has_side(self))
        put_buffer(self, out, "side", self->streams + N_CPUS);
    add_option(self, 0, start_pointer(self, 0));
    set_number(self, out, pointer_place, out->len, 8);

    gsize start = begin_section(self, out, 0, FALSE);

    g_byte_array_append(out, self->options->data, self->options->len);
    end_section(self, out, start);
}

GByteArray *
weft_dat_writer_finish(WeftDatWriter *self, const char *kallsyms, const char *printk_formats, const char *command_lines)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    GByteArray *out = g_byte_array_new();

    for (guint i = 0; i < N_PARTS; i++)
        g_ptr_array_add(list, g_byte_array_new());
    for (guint i = 0; i < WEFT_DAT_WRITER_N_STREAMS; i++)
        close_page(self, &self->streams[i]);

    GByteArray **parts = (GByteArray **)list->pdata;

    put_headers(self, parts[0]);
    put_formats(self, parts[1], TRUE);
    put_formats(self, parts[2], FALSE);
    put_counted(self, parts[3], kallsyms, 4);
    put_counted(self, parts[4], printk_formats, 4);
    put_counted(self, parts[5], command_lines, 8);
    put_string(out, self->layout.version == 6 ? "\027\010Dtracing6" : "\027\010Dtracing7");
    put_number(self, out, self->layout.is_big_endian != FALSE, 1);
    put_number(self, out, self->layout.long_size, 1);
    put_number(self, out, PAGE_SIZE, 4);
    (self->layout.version == 6 ? finish_version_6 : finish_version_7)(self, out, parts);
    return out;
}
