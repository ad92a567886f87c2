#include "zoo.h"

#include "event-writer.h"
#include "experiment-private.h"
#include "scratch.h"

#include <math.h>
#include <unistd.h>

#define N_CLASSES 40

#define CHILDREN(...)                                                                                                  \
    .children = (WeftField[]){__VA_ARGS__}, .n_children = sizeof((WeftField[]){__VA_ARGS__}) / sizeof(WeftField)

typedef struct {
    GRand *random;
    WeftEventWriter *writer;
    guint bits; /* how far apart the integers of this chunk may be */
} Keeper;

static const WeftLabel colours[] = {{"RED", (guint64)-3, 1}, {"ROSE", 1, 1}, {"GREY", 4, 200}};
static const WeftLabel rights[] = {{"READ", 1, 1}, {"WRITE", 2, 2}, {"RUN", 12, 12}};

static WeftEventClass beast = {
    .scopes[WEFT_SCOPE_PAYLOAD] =
        {"", WEFT_FIELD_STRUCT,
         CHILDREN(
             {"s", WEFT_FIELD_SIGNED}, {"u", WEFT_FIELD_UNSIGNED}, {"flag", WEFT_FIELD_BOOLEAN},
             {"real", WEFT_FIELD_FLOAT, .bits = 64}, {"single", WEFT_FIELD_FLOAT, .bits = 32},
             {"word", WEFT_FIELD_STRING}, {"colour", WEFT_FIELD_SIGNED, .labels = colours, .n_labels = 3},
             {"rights", WEFT_FIELD_UNSIGNED, .labels = rights, .n_labels = 3, .is_bit_map = TRUE},
             {"pairs", WEFT_FIELD_ARRAY,
              CHILDREN({"", WEFT_FIELD_STRUCT, CHILDREN({"key", WEFT_FIELD_STRING}, {"n", WEFT_FIELD_SIGNED})})},
             {"grid", WEFT_FIELD_ARRAY, CHILDREN({"", WEFT_FIELD_ARRAY, CHILDREN({"", WEFT_FIELD_UNSIGNED})})},
             {"either", WEFT_FIELD_VARIANT,
              CHILDREN({"count", WEFT_FIELD_SIGNED}, {"words", WEFT_FIELD_ARRAY, CHILDREN({"", WEFT_FIELD_STRING})})})},
    .scopes[WEFT_SCOPE_CONTEXT] = {"", WEFT_FIELD_STRUCT, CHILDREN({"s", WEFT_FIELD_SIGNED})},
    .scopes[WEFT_SCOPE_PACKET] = {"", WEFT_FIELD_STRUCT},
};

static WeftEventClass bird = {
    .scopes[WEFT_SCOPE_PAYLOAD] = {"", WEFT_FIELD_STRUCT,
                                   CHILDREN({"s", WEFT_FIELD_UNSIGNED}, {"u", WEFT_FIELD_STRING})},
    .scopes[WEFT_SCOPE_CONTEXT] = {"", WEFT_FIELD_STRUCT, CHILDREN({"s", WEFT_FIELD_SIGNED})},
    .scopes[WEFT_SCOPE_PACKET] = {"", WEFT_FIELD_STRUCT},
};

static guint
pick(const Keeper *self, guint count)
{
    return (guint)g_rand_int_range(self->random, 0, (gint32)count);
}

static guint64
pick_integer(const Keeper *self, gboolean is_signed)
{
    static const guint64 edges[] = {0, 1, G_MAXINT64, (guint64)G_MININT64, G_MAXUINT64, G_MAXUINT64 - 1};
    guint64 value = (guint64)g_rand_int(self->random) << 32 | g_rand_int(self->random);

    if (self->bits == 64)
        return g_rand_boolean(self->random) ? value : edges[pick(self, G_N_ELEMENTS(edges))];
    return (value & ((G_GUINT64_CONSTANT(1) << self->bits) - 1)) - (is_signed ? 3 : 0);
}

static guint64
pick_real(const Keeper *self, gboolean is_single)
{
    static const double edges[] = {0, -0.0, 0.1, -2.5, 3, 0x1p53, 0x1p63, NAN, -NAN, INFINITY, -INFINITY};
    double real = g_rand_boolean(self->random) ? g_rand_double_range(self->random, -9, 9)
                                               : edges[pick(self, G_N_ELEMENTS(edges))];

    return weft_bits_of_double(is_single ? (float)real : real);
}

static void
put_field(const Keeper *self, const WeftField *field)
{
    static const char *const words[] = {"", "otter", "ottoman", "RED_kite", "gnu \xff", "yak"};
    guint count = pick(self, 3);

    if (field->kind == WEFT_FIELD_STRING) {
        g_autofree char *rare = g_strdup_printf("moth%u", pick(self, 2000));

        weft_event_writer_put_string(self->writer, field, self->bits > 16 && count > 0 ? rare : words[pick(self, 6)]);
    } else if (field->kind == WEFT_FIELD_FLOAT) {
        weft_event_writer_put(self->writer, field, pick_real(self, field->bits == 32));
    } else if (field->kind <= WEFT_FIELD_SIGNED) {
        weft_event_writer_put(self->writer, field, pick_integer(self, field->kind == WEFT_FIELD_SIGNED));
    } else if (field->kind != WEFT_FIELD_STRUCT) {
        weft_event_writer_put(self->writer, field, field->kind == WEFT_FIELD_BOOLEAN ? count % 2 : count);
    }
    for (guint i = 0; field->kind == WEFT_FIELD_ARRAY && i < count; i++)
        put_field(self, field->children);
    for (guint i = 0; field->kind != WEFT_FIELD_ARRAY && i < field->n_children; i++) {
        if (field->kind == WEFT_FIELD_STRUCT || i == count)
            put_field(self, &field->children[i]);
    }
}

static void
put_events(GRand *random, WeftStoreWriter *store, const WeftEventClass *classes, guint n_events)
{
    static const guint spreads[] = {0, 3, 3, 8, 16, 24, 32, 40, 48, 56, 64, 64};
    static const guint crowds[] = {1, 2, 6, N_CLASSES, N_CLASSES};
    g_autoptr(WeftEventWriter) writer = weft_event_writer_new(store);
    Keeper keeper = {random, writer};
    gint64 time_ns = 1000;

    for (guint chunk = 0; n_events > 0; chunk++) {
        guint count = 1 + pick(&keeper, chunk % 2 == 0 ? 1500 : 130);

        keeper.bits = spreads[pick(&keeper, G_N_ELEMENTS(spreads))];
        for (; count > 0 && n_events > 0; count--, n_events--) {
            const WeftEventClass *class = &classes[pick(&keeper, crowds[chunk % G_N_ELEMENTS(crowds)])];

            time_ns += pick(&keeper, 2);
            g_assert_true(weft_event_writer_begin(writer, class, time_ns, (int)pick(&keeper, 5) - 1, NULL));
            for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++)
                put_field(&keeper, &class->scopes[scope]);
        }
        g_assert_true(weft_event_writer_flush(writer, NULL));
    }
}

static WeftStore *
new_store(GRand *random, guint n_events)
{
    static const WeftTraceInfo info = {"zoo", "", "", 1000000000, .has_clock = TRUE};
    int fd = weft_scratch_open_file();
    g_autoptr(WeftBlockWriter) blocks = weft_block_writer_new(fd, "zoo");
    g_autoptr(WeftStoreWriter) store = weft_store_writer_new(blocks, &info, NULL, NULL);
    WeftEventClass classes[N_CLASSES];
    char names[N_CLASSES][16];

    weft_event_class_number_columns(&beast);
    weft_event_class_number_columns(&bird);
    for (guint i = 0; i < N_CLASSES; i++) {
        classes[i] = i % 2 == 0 ? beast : bird;
        classes[i].name = names[i];
        g_snprintf(names[i], sizeof names[i], "%s_%u", i % 2 == 0 ? "mammal" : "wren", i);
    }
    put_events(random, store, classes, n_events);
    g_assert_true(weft_block_writer_seal(blocks, NULL));

    g_autoptr(WeftBlockFile) file = weft_block_file_open(fd, NULL);

    close(fd);
    return weft_store_new(file, NULL, NULL);
}

static void
free_input(gpointer data)
{
    WeftInput *input = data;

    weft_store_unref(input->store);
    g_free(input);
}

WeftExperiment *
zoo_new(guint32 seed, guint n_traces, guint n_events_each)
{
    static char name[] = "zoo";
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(free_input);

    for (guint i = 0; i < n_traces; i++) {
        WeftInput input = {name, name, name, name, .store = new_store(random, n_events_each), .is_settled = TRUE};

        g_ptr_array_add(inputs, g_memdup2(&input, sizeof input));
    }
    return weft_experiment_new(name, inputs, NULL);
}
