/* One set of functions both declares and writes an event: run again from its seed, it makes the same choices. */
#include "random-trace.h"

#include "reading.h"

#define N_CLASSES 12
#define N_EVENTS 150
#define MAX_BYTES (1 << 20)
#define MAX_DEPTH 2
#define EXTENDED_ID 31

typedef struct {
    GRand *values;
    gboolean is_big_endian;
    gboolean is_packed; /* whole bytes with no padding, as on x86 */
    GString *text;      /* NULL while writing */
    guint8 *bytes;
    guint64 bit;
} Maker;

/* The next of the choices that @seed stands for. */
static guint
choose(guint32 *seed, guint count)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % count;
}

static void
align(Maker *self, guint bits)
{
    self->bit = (self->bit + bits - 1) / bits * bits;
}

static void
put_bits(Maker *self, guint64 value, guint bits, guint alignment)
{
    align(self, alignment);
    g_assert(self->bit + bits <= (guint64)MAX_BYTES * 8);
    for (guint i = 0; i < bits; i++, self->bit++) {
        guint64 bit = value >> (self->is_big_endian ? bits - 1 - i : i) & 1;

        self->bytes[self->bit / 8] |= (guint8)(bit << (self->is_big_endian ? 7 - self->bit % 8 : self->bit % 8));
    }
}

static guint
make_number(Maker *self, guint32 seed)
{
    gboolean is_float = choose(&seed, 8) == 0;
    gboolean is_odd = !is_float && !self->is_packed && choose(&seed, 2) == 0;
    guint bits = is_float ? 32u << choose(&seed, 2) : is_odd ? 1 + choose(&seed, 64) : 8u << choose(&seed, 4);
    guint alignment = self->is_packed ? 8 : is_odd && choose(&seed, 2) == 0 ? 1 : 1u << choose(&seed, 7);
    guint64 value = (guint64)g_rand_int(self->values) << 32 | g_rand_int(self->values);

    if (self->text == NULL)
        put_bits(self, value >> g_rand_int_range(self->values, 0, 64), bits, alignment);
    else if (is_float)
        g_string_append_printf(self->text, "floating_point { exp_dig = %u; mant_dig = %u; align = %u; }",
                               bits == 32 ? 8 : 11, bits == 32 ? 24 : 53, alignment);
    else
        g_string_append_printf(self->text, "integer { size = %u; align = %u; signed = %u; }", bits, alignment,
                               choose(&seed, 2));
    return alignment;
}

static void
put_letters(Maker *self, guint count)
{
    align(self, 8);
    for (guint i = 0; i < count; i++)
        put_bits(self, (guint64)g_rand_int_range(self->values, 'a', 'c'), 8, 8);
}

static guint make_struct(Maker *self, guint32 seed, guint depth);

/* Numbers or characters, as many as a constant or the field before says. */
static guint
make_array(Maker *self, guint32 seed, guint index)
{
    gboolean is_text = choose(&seed, 2) == 0;
    gboolean is_sequence = choose(&seed, 2) == 0;
    guint length = is_sequence ? (guint)g_rand_int_range(self->values, 0, 20) : 1 + choose(&seed, 20);
    g_autoptr(GString) element = g_string_new(is_text ? "character" : "");
    guint alignment = is_text ? 8 : make_number(&(Maker){self->values, .is_packed = self->is_packed, element}, seed);

    if (self->text != NULL) {
        if (is_sequence)
            g_string_append_printf(self->text, "u8 n%u; %s f%u[n%u];", index, element->str, index, index);
        else
            g_string_append_printf(self->text, "%s f%u[%u];", element->str, index, length);
        return MAX(alignment, is_sequence ? 8 : 1);
    }
    if (is_sequence)
        put_bits(self, length, 8, 8);
    align(self, alignment);
    if (is_text)
        put_letters(self, length);
    for (guint i = 0; !is_text && i < length; i++)
        make_number(self, seed);
    return alignment;
}

static guint
make_variant(Maker *self, guint32 seed, guint index, guint depth)
{
    if (self->text == NULL) {
        guint option = (guint)g_rand_int_range(self->values, 0, 2);

        put_bits(self, option, 8, 8);
        make_struct(self, seed + option, depth + 1);
        return 8;
    }
    g_string_append_printf(self->text, "enum : u8 { a, b } t%u; variant <t%u> {", index, index);
    make_struct(self, seed, depth + 1);
    g_string_append(self->text, " a;");
    make_struct(self, seed + 1, depth + 1);
    g_string_append_printf(self->text, " b; } f%u;", index);
    return 8;
}

/* These return the alignment of what they declared. */
static guint
make_member(Maker *self, guint32 seed, guint index, guint depth)
{
    guint kind = choose(&seed, depth < MAX_DEPTH ? 14 : 12);
    guint alignment = 8;

    if (kind == 13)
        return make_variant(self, seed, index, depth);
    if (kind == 10 || kind == 11)
        return make_array(self, seed, index);
    if (kind == 12) {
        alignment = make_struct(self, seed, depth + 1);
    } else if (kind < 8) {
        alignment = make_number(self, seed);
    } else if (self->text != NULL) {
        g_string_append(self->text, "string");
    } else {
        put_letters(self, (guint)g_rand_int_range(self->values, 0, 20));
        put_bits(self, 0, 8, 8);
    }
    if (self->text != NULL)
        g_string_append_printf(self->text, " f%u;", index);
    return alignment;
}

static guint
make_struct(Maker *self, guint32 seed, guint depth)
{
    guint alignment = 1;

    if (self->text != NULL) {
        g_string_append(self->text, "struct {");
    } else {
        g_autoptr(GString) ignored = g_string_new(NULL);

        align(self, make_struct(&(Maker){self->values, .is_packed = self->is_packed, ignored}, seed, depth));
    }
    for (guint i = 0, count = choose(&seed, 6); i < count; i++) {
        guint member_alignment = make_member(self, choose(&seed, G_MAXUINT16) * 2654435761u, i, depth);

        alignment = MAX(alignment, member_alignment);
    }
    if (self->text != NULL)
        g_string_append(self->text, "}");
    return alignment;
}

static guint
get_id(guint class)
{
    return class * 4;
}

static void
declare(Maker *self, guint32 seed)
{
    g_string_append_printf(
        self->text,
        "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = %s; }; clock { name = c; freq = 1000000000; };\n"
        "typealias integer { size = 8; } := u8; typealias integer { size = 8; encoding = UTF8; } := character;\n"
        "stream { packet.context := struct { integer { size = 32; } content_size, packet_size; };\n"
        "event.header := struct { enum : integer { size = 5; } { compact = 0 ... 30, extended } id; variant <id> {\n"
        "struct { integer { size = 27; map = clock.c.value; } timestamp; } compact;\n"
        "struct { integer { size = 32; } id; integer { size = 64; align = %u; map = clock.c.value; } timestamp; }\n"
        "extended; } v; } align(8); event.context := ",
        self->is_big_endian ? "be" : "le", self->is_packed ? 8 : 64);
    make_struct(self, seed, MAX_DEPTH);
    g_string_append(self->text, "; };\n");
    for (guint i = 0; i < N_CLASSES; i++) {
        g_string_append_printf(self->text, "event { name = e%u; id = %u; fields := ", i, get_id(i));
        make_struct(self, (seed + i + 1) * 2654435761u, 0);
        g_string_append(self->text, "; };\n");
    }
}

static void
put_events(Maker *self, guint32 seed)
{
    for (guint64 i = 0, time = 0; i < N_EVENTS; i++) {
        guint class = (guint)g_rand_int_range(self->values, 0, N_CLASSES);

        time += (guint64)g_rand_int_range(self->values, 0, 1 << 25);
        put_bits(self, MIN(get_id(class), EXTENDED_ID), 5, 8);
        if (get_id(class) < EXTENDED_ID) {
            put_bits(self, time, 27, 1);
        } else {
            put_bits(self, get_id(class), 32, self->is_packed ? 8 : 64);
            put_bits(self, time, 64, self->is_packed ? 8 : 64);
        }
        make_struct(self, seed, MAX_DEPTH);
        make_struct(self, (seed + class + 1) * 2654435761u, 0);
    }
}

guint
weft_write_random_trace(const char *folder, guint32 seed)
{
    g_autoptr(GRand) values = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree guint8 *bytes = g_malloc0(MAX_BYTES);
    Maker maker = {values, seed % 2 == 0, seed % 3 == 0, text, bytes, .bit = 64};

    seed *= 2654435761u;
    declare(&maker, seed);
    maker.text = NULL;
    put_events(&maker, seed);

    guint64 content_bits = maker.bit;
    gsize size = content_bits / 8 + 8;

    maker.bit = 0;
    put_bits(&maker, content_bits, 32, 8);
    put_bits(&maker, size * 8, 32, 8);
    weft_write_text(folder, "metadata", text->str);
    weft_write_file(folder, "stream", bytes, size);
    return N_EVENTS;
}
