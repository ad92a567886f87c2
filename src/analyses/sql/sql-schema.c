#include "sql-schema.h"

#include "events/event-counts.h"
#include "kernel/kernel-analysis.h"
#include "sql-words.h"

#include <glib/gi18n.h>

static WeftTable *list_tables(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

static const WeftOutput tables_output = {"tables", .kind = WEFT_OUTPUT_TABLE, .build_table = list_tables};

/* These go before the catalog's tables, and those before the names of events. */
static const struct {
    const char *name;
    const char *description;
    WeftSqlSource source;
} own_tables[] = {
    {"events", N_("Every event, in time order"), {&weft_events_table_class}},
    {"states",
     N_("The intervals of the kernel analysis; states('ID') has those of another"),
     {&weft_states_table_class}},
    {"tables", N_("This list"), {&weft_output_table_class, &tables_output}},
};

static WeftSqlSource
find_in_catalog(const WeftCatalog *catalog, const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(own_tables); i++) {
        if (weft_sql_name_matches(name, own_tables[i].name))
            return own_tables[i].source;
    }

    const WeftOutput *found = weft_catalog_find_table(catalog, name);

    for (const WeftOutput *const *each = weft_catalog_get_outputs(catalog); found == NULL && *each != NULL; each++) {
        if ((*each)->kind == WEFT_OUTPUT_TABLE && weft_sql_name_matches(name, (*each)->id))
            found = *each;
    }
    return (WeftSqlSource){found != NULL ? &weft_output_table_class : NULL, found};
}

static const char *
find_event_name(const WeftExperiment *experiment, const char *name)
{
    const char *found = NULL;

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftStore *store = weft_experiment_get_trace(experiment, trace)->store;

        for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
            const char *own = weft_store_get_class(store, i)->name;

            if (g_str_equal(name, own))
                return own;
            if (found == NULL && weft_sql_name_matches(name, own))
                found = own;
        }
    }
    return found;
}

/* A table that these traces do not offer gives way to events of its name. */
static WeftSqlSource
find_source(const WeftExperiment *experiment, const char *name)
{
    WeftSqlSource source = find_in_catalog(weft_experiment_get_catalog(experiment), name);

    if (source.class != NULL && (source.output == NULL || weft_output_check(source.output, experiment, NULL)))
        return source;

    const char *event_name = find_event_name(experiment, name);

    return event_name != NULL ? (WeftSqlSource){&weft_events_table_class, .event_name = event_name} : source;
}

static void
add_analysis(GPtrArray *analyses, const WeftAnalysis *analysis)
{
    weft_output_add_analyses(&(WeftOutput){.analyses = WEFT_ANALYSES(analysis)}, analyses);
}

void
weft_sql_add_analyses(const char *text, const WeftCatalog *catalog, GPtrArray *analyses)
{
    static const char *const recorders[] = {"tid", "pid", "comm", "container"};
    g_autoptr(GArray) words = weft_words_split(text);
    gboolean has_states = FALSE, wants_kernel = FALSE;

    for (guint i = 0; i < words->len; i++) {
        WeftSqlSource source = weft_words_may_be_table(words, i)
                                   ? find_in_catalog(catalog, weft_words_get(words, i)->text)
                                   : (WeftSqlSource){0};

        if (source.output != NULL)
            weft_output_add_analyses(source.output, analyses);
        has_states |= source.class == &weft_states_table_class;
        wants_kernel |= source.class == &weft_states_table_class && !weft_words_has(words, i + 1, "(");
    }
    for (guint i = 0; has_states && i < words->len; i++) {
        if (weft_words_get(words, i)->kind == WEFT_WORD_STRING)
            add_analysis(analyses, weft_catalog_find_analysis(catalog, weft_words_get(words, i)->text));
    }

    /* An alias does not hide the column of that name, which without the analysis would be NULL. */
    for (guint i = 0; i < words->len; i++) {
        for (gsize k = 0; k < G_N_ELEMENTS(recorders); k++)
            wants_kernel |= weft_words_has(words, i, recorders[k]) && !weft_words_has(words, i - 1, "as");
    }
    if (wants_kernel)
        add_analysis(analyses, &weft_kernel_analysis);
}

static void
add_row(WeftTable *table, const char *name, const char *kind, const char *settings, const char *description)
{
    g_autofree char *plain = weft_sql_name_dup_plain(name);

    weft_table_append(table, (WeftTableCell[]){weft_table_text(plain), weft_table_text(kind),
                                               weft_table_text(description), weft_table_text(settings)});
}

static void
add_output_row(WeftTable *table, const WeftOutput *output)
{
    g_autofree char *keys = weft_output_dup_setting_keys(output);

    add_row(table, output->id, "table", keys, _(output->description));
}

static WeftTable *
list_tables(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, G_GNUC_UNUSED WeftRange range)
{
    static const WeftTableColumn columns[] = {{"name"}, {"kind"}, {"description"}, {"settings"}};
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftTable) events = weft_event_counts_output.build_table(&weft_event_counts_output, experiment,
                                                                       weft_experiment_get_range(experiment));

    for (gsize i = 0; i < G_N_ELEMENTS(own_tables); i++)
        add_row(table, own_tables[i].name, "core", NULL, _(own_tables[i].description));
    for (const WeftOutput *const *each = weft_catalog_get_outputs(weft_experiment_get_catalog(experiment));
         *each != NULL; each++) {
        if ((*each)->kind == WEFT_OUTPUT_TABLE && weft_output_check(*each, experiment, NULL))
            add_output_row(table, *each);
    }
    weft_table_sort(events, 0, FALSE);
    for (guint i = 0; i < weft_table_get_n_rows(events); i++) {
        const char *name = weft_table_get_cell(events, i, 0).text;
        g_autofree char *description = g_strdup_printf(_("The events called %s"), name);

        add_row(table, name, "event", NULL, description);
    }
    return table;
}

GPtrArray *
weft_sql_schema_dup_names(const WeftExperiment *experiment)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    for (gsize i = 0; i < G_N_ELEMENTS(own_tables); i++)
        g_ptr_array_add(names, g_strdup(own_tables[i].name));
    for (const WeftOutput *const *each = weft_catalog_get_outputs(weft_experiment_get_catalog(experiment));
         *each != NULL; each++) {
        if ((*each)->kind == WEFT_OUTPUT_TABLE)
            g_ptr_array_add(names, weft_sql_name_dup_plain((*each)->id));
    }
    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftStore *store = weft_experiment_get_trace(experiment, trace)->store;

        for (guint i = 0; i < weft_store_get_n_classes(store); i++)
            g_ptr_array_add(names, weft_sql_name_dup_plain(weft_store_get_class(store, i)->name));
    }
    return names;
}

/* For those who look where SQLite keeps its own list. It does not read these rows back. */
static void
fill_sqlite_schema(sqlite3 *database, WeftExperiment *experiment)
{
    g_autoptr(WeftTable) tables = list_tables(NULL, experiment, (WeftRange){0});

    sqlite3_exec(database, "PRAGMA writable_schema = ON", NULL, NULL, NULL);
    for (guint i = 0; i < weft_table_get_n_rows(tables); i++) {
        const char *name = weft_table_get_cell(tables, i, 0).text;
        char *insert = sqlite3_mprintf("INSERT INTO sqlite_schema VALUES ('table', %Q, %Q, 0, NULL)", name, name);

        sqlite3_exec(database, insert, NULL, NULL, NULL);
        sqlite3_free(insert);
    }
    sqlite3_exec(database, "PRAGMA writable_schema = OFF", NULL, NULL, NULL);
}

void
weft_sql_schema_install(sqlite3 *database, WeftSqlContext *context)
{
    const GArray *words = context->words;

    /* The last to be registered under a name counts. That is to be its first use with arguments, or else its first. */
    for (guint turn = 0; turn < 2; turn++) {
        for (guint i = words->len; i-- > 0;) {
            if (!weft_words_may_be_table(words, i) || (guint)weft_words_has(words, i + 1, "(") != turn)
                continue;

            WeftSqlSource source = find_source(context->request.experiment, weft_words_get(words, i)->text);

            source.word = i;
            if (source.class != NULL)
                weft_sql_table_register(database, context, source);
        }
    }
    if (weft_words_use_column(words, "sqlite_master") || weft_words_use_column(words, "sqlite_schema"))
        fill_sqlite_schema(database, context->request.experiment);
}
