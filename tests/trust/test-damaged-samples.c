/* Damages each sample, and asks it for every table and view in the catalog. Nothing may crash or hang.
 *
 * WEFT_TEST_SEEDS=FIRST-LAST runs more rounds, and arguments are traces to damage in place of the samples. A round that
 * fails leaves its copy behind. */
#include "cache-scratch.h"
#include "filters/output-filter.h"
#include "loader.h"
#include "mishap.h"
#include "output-settings.h"
#include "render.h"
#include "samples.h"
#include "testing.h"
#include "xml-registry.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

/* For one round, which takes about a second. The clock's is for a wait that never ends, and allows for a busy machine.
 */
#define MAX_CPU_S 60
#define MAX_CLOCK_S 1800

#define MAX_READ_ROWS 500

/* The small inputs of formats that no recording has. */
static const char *const loose_samples[] = {
    "tests/jvm-log/logs",
    "tests/fuzz/seeds/chrome",
    "tests/fuzz/seeds/folded",
    "tests/fuzz/seeds/perfetto",
    "tests/fuzz/seeds/log-json",
    "tests/fuzz/seeds/log-table",
    "tests/fuzz/seeds/sqlite",
    "tests/fuzz/seeds/archive-zip",
    "tests/fuzz/seeds/trace-dat-7-zstd",
    "tests/fuzz/seeds/perf-branches",
    "tests/data/bpftrace/columns.json",
};

/* Settings that some outputs need, and where a user would find a value. */
static const struct {
    const char *key;
    const char *table;
    const char *column;
} sought[] = {{"tid", "threads", "tid"},
              {"function", "functions", "function"},
              {"request", "requests", "trace_id"},
              {"process", "guest-processes", "process"}};

static GPtrArray *originals;

typedef struct {
    GRand *random;
    WeftExperiment *experiment;
    WeftRange range;
    char *picture;
    GHashTable *found;    /* from a key of a setting to a value */
    GHashTable *answered; /* the outputs that gave something, in all rounds */
} Round;

static void
give_up(G_GNUC_UNUSED int signal)
{
    static const char message[] = "the round hangs\n";

    G_GNUC_UNUSED gssize n_written = write(STDERR_FILENO, message, sizeof message - 1);

    abort();
}

static void
set_watch(gboolean is_on)
{
    signal(SIGPROF, give_up);
    signal(SIGALRM, give_up);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = is_on ? MAX_CPU_S : 0}, NULL);
    alarm(is_on ? MAX_CLOCK_S : 0);
}

static void
note_values(Round *self, const char *id, WeftTable *table)
{
    guint n_columns, row = (guint)g_rand_int_range(self->random, 0, (gint32)weft_table_get_n_rows(table));
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);

    for (guint i = 0; i < n_columns; i++) {
        WeftTableCell cell = weft_table_get_cell(table, row, i);

        for (guint k = 0; !cell.is_null && k < G_N_ELEMENTS(sought); k++) {
            if (g_str_equal(id, sought[k].table) && g_str_equal(columns[i].name, sought[k].column))
                weft_output_settings_take(self->found, sought[k].key,
                                          columns[i].kind == WEFT_COLUMN_TEXT
                                              ? g_strdup(cell.text)
                                              : g_strdup_printf("%" G_GINT64_FORMAT, cell.integer));
        }
    }
}

static gboolean
read_table(Round *self, const WeftOutput *output, WeftRange range)
{
    g_auto(WeftMisfit) misfit = {0};
    g_autoptr(WeftTable) table = weft_output_filter_table(output, self->experiment, range, NULL, &misfit, NULL, NULL);
    guint n_rows = table != NULL ? weft_table_get_n_rows(table) : 0, n_columns;

    for (guint row = 0; row < n_rows; row += 1 + n_rows / MAX_READ_ROWS) {
        const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);
        const WeftTableCell *cells = weft_table_get_row(table, row);

        weft_table_get_lead(table, row);
        for (guint i = 0; i < n_columns; i++)
            assert_true(cells[i].is_null || columns[i].kind != WEFT_COLUMN_TEXT || strlen(cells[i].text) < G_MAXINT);
    }
    if (n_rows > 0)
        note_values(self, output->id, table);
    return table != NULL;
}

/* Those that it needs are what earlier tables showed; the others are any of their choices. */
static GHashTable *
choose_settings(Round *self, const WeftOutput *output)
{
    GHashTable *settings = weft_output_settings_new();

    for (const WeftOutputParameter *const *each = output->parameters; each != NULL && *each != NULL; each++) {
        const WeftParameter *parameter = &(*each)->base;
        const char *value = (*each)->is_needed ? g_hash_table_lookup(self->found, parameter->key) : NULL;

        if (parameter->choices != NULL)
            value =
                parameter->choices[g_rand_int_range(self->random, 0, (gint32)g_strv_length((GStrv)parameter->choices))];
        if (value != NULL)
            weft_output_settings_take(settings, parameter->key, g_strdup(value));
    }
    return settings;
}

static void
ask(Round *self, const WeftOutput *plain)
{
    g_autoptr(GHashTable) settings = choose_settings(self, plain);
    g_autoptr(WeftOutput) set = plain->parameters != NULL ? weft_output_new_with(plain, settings, NULL) : NULL;
    const WeftOutput *output = set != NULL ? set : plain;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    if (!weft_output_check_needs(output, NULL) || !weft_output_check_settings(output, self->experiment, NULL))
        return;

    WeftRange range = output->get_range != NULL ? output->get_range(output, self->experiment) : self->range;
    WeftRenderRequest request = {(const WeftOutput *[]){output, NULL}, range, 300, 100};

    if (output->add_warnings != NULL)
        output->add_warnings(output, self->experiment, warnings);
    if (output->kind == WEFT_OUTPUT_TABLE
            ? read_table(self, output, range)
            : !weft_range_is_empty(range) &&
                  weft_render_to_file(self->experiment, &request, self->picture, warnings, NULL))
        g_hash_table_add(self->answered, (gpointer)plain);
}

static WeftRange
choose_range(WeftRange whole, GRand *random)
{
    double start = g_rand_double(random), length = (double)weft_range_length(whole);
    WeftRange part = {whole.start_ns + (gint64)(start * length * 0.99)};

    part.end_ns = part.start_ns + 1 + (gint64)((1 - start) * length * g_rand_double(random));
    return g_rand_boolean(random) ? whole : part;
}

/* The loader survives its child, and only tells of that. */
static void
expect_no_crash(const char *message)
{
    if (strstr(message, "the import was ended") != NULL || strstr(message, "the import ended early") != NULL)
        g_error("%s", message);
}

/* Returns whether anything could be read. */
static gboolean
play(WeftCatalog *catalog, const char *original, guint32 seed, GHashTable *answered)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *name = g_path_get_basename(original);
    g_autofree char *copy = g_build_filename(scratch, "damaged", name, NULL);
    g_autofree char *picture = g_build_filename(scratch, "view.png", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, g_str_hash(name)}, 2);
    g_autoptr(GHashTable) found = weft_output_settings_new();
    g_autoptr(GString) story = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    weft_mishap_copy(original, copy, random, story);
    g_printerr("seed %u of %s\n%s", seed, original, story->str);

    WeftLoadRequest request = {(const char *[]){copy, NULL}, weft_catalog_get_analyses(catalog), .catalog = catalog};
    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, NULL, &error);

    if (experiment == NULL) {
        expect_no_crash(error->message);
        assert_non_null(strstr(error->message, name));
        return FALSE;
    }
    for (const char *const *warning = weft_experiment_get_warnings(experiment); *warning != NULL; warning++)
        expect_no_crash(*warning);

    Round round = {random,  experiment, choose_range(weft_experiment_get_range(experiment), random),
                   picture, found,      answered};

    /* First the tables that need no setting, which give the values for those that do. */
    for (guint pass = 0; pass < 2; pass++) {
        for (const WeftOutput *const *output = weft_catalog_get_outputs(catalog); *output != NULL; output++) {
            if (((*output)->kind == WEFT_OUTPUT_TABLE && weft_output_check_needs(*output, NULL)) == (pass == 0))
                ask(&round, *output);
        }
    }
    return TRUE;
}

WEFT_TEST(no_table_or_view_crashes_or_hangs_on_a_damaged_sample)
{
    g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new(NULL, FALSE);
    g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();
    g_autoptr(WeftCatalog) catalog = weft_xml_registry_build_catalog(registry, diagnostics);
    g_autoptr(GHashTable) answered = g_hash_table_new(NULL, NULL);
    char *end = NULL;
    guint64 first = g_ascii_strtoull(g_getenv("WEFT_TEST_SEEDS") ?: "1", &end, 10);
    guint64 last = *end == '-' ? g_ascii_strtoull(end + 1, NULL, 10) : first;
    guint n_rounds = 0, n_read = 0, n_outputs = 0;

    for (guint64 seed = first; seed <= last; seed++) {
        for (guint i = 0; i < originals->len; i++, n_rounds++) {
            set_watch(TRUE);
            n_read += play(catalog, originals->pdata[i], (guint32)seed, answered) != FALSE;
        }
    }
    set_watch(FALSE);
    for (const WeftOutput *const *output = weft_catalog_get_outputs(catalog); *output != NULL; output++, n_outputs++) {
        if (!g_hash_table_contains(answered, *output))
            g_printerr("never on offer: %s\n", (*output)->id);
    }
    g_printerr("%u of %u damaged traces were read; %u of %u tables and views were made\n", n_read, n_rounds,
               g_hash_table_size(answered), n_outputs);

    /* Damage that left nothing to read would test nothing. */
    assert_true(originals->len < G_N_ELEMENTS(loose_samples) ||
                (2 * n_read > n_rounds && 4 * g_hash_table_size(answered) > 3 * n_outputs));
}

static void
add_samples(void)
{
    g_autoptr(GDir) folder = g_dir_open(SOURCE_ROOT "/tests/data", 0, NULL);

    g_ptr_array_add(originals, weft_sample_dup_path("tour"));
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *stem = g_strndup(name, strcspn(name, "."));

        if (g_str_has_suffix(name, ".tar.zst"))
            g_ptr_array_add(originals, weft_sample_dup_path(stem));
    }
    for (guint i = 0; i < G_N_ELEMENTS(loose_samples); i++)
        g_ptr_array_add(originals, g_build_filename(SOURCE_ROOT, loose_samples[i], NULL));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_table_or_view_crashes_or_hangs_on_a_damaged_sample)};
    g_autoptr(GPtrArray) paths = originals = g_ptr_array_new_with_free_func(g_free);

    for (int i = 1; i < argc; i++)
        g_ptr_array_add(paths, g_strdup(argv[i]));
    if (argc == 1)
        add_samples();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
