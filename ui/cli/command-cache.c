#include "commands.h"

#include "cache.h"
#include "output-stream.h"
#include "printer.h"
#include "usage.h"

#include <glib/gi18n.h>

enum {
    FOLDER,
    ENTRIES,
    SIZE_BYTES,
    LIMIT_BYTES,
    SIZE,
    LIMIT,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [FOLDER] = {"folder", N_("Folder"), WEFT_COLUMN_TEXT},
    [ENTRIES] = {"entries", N_("Entries"), WEFT_COLUMN_COUNT},
    [SIZE_BYTES] = {"size_bytes", N_("Size"), WEFT_COLUMN_COUNT},
    [LIMIT_BYTES] = {"limit_bytes", N_("Limit"), WEFT_COLUMN_COUNT},
    [SIZE] = {"size", N_("Size"), WEFT_COLUMN_TEXT},
    [LIMIT] = {"limit", N_("Limit"), WEFT_COLUMN_TEXT},
};

static gboolean
describe(const WeftCache *cache, const WeftPrintOptions *options, GError **error)
{
    static const WeftRowShape shape = {columns, N_COLUMNS, .for_people = 1 << SIZE | 1 << LIMIT,
                                       .for_programs = 1 << SIZE_BYTES | 1 << LIMIT_BYTES, .is_vertical = TRUE};
    g_autoptr(WeftPrinter) printer = weft_printer_new(options, &shape, WEFT_TIME_SECONDS, error);
    WeftCacheUsage usage;

    if (printer == NULL || !weft_cache_measure(cache, &usage, error))
        return FALSE;

    g_autofree char *size = g_format_size_full(usage.size, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *limit = g_format_size_full(weft_cache_get_limit(cache), G_FORMAT_SIZE_IEC_UNITS);
    WeftTableCell cells[N_COLUMNS] = {
        [FOLDER] = weft_table_text(weft_cache_get_folder(cache)),
        [ENTRIES] = weft_table_integer(usage.n_entries),
        [SIZE_BYTES] = weft_table_integer((gint64)usage.size),
        [LIMIT_BYTES] = weft_table_integer((gint64)weft_cache_get_limit(cache)),
        [SIZE] = weft_table_text(size),
        [LIMIT] = weft_table_text(limit),
    };

    weft_printer_add(printer, cells);
    return weft_printer_finish(printer, NULL, error);
}

/* For programs, the answer is what `cache info` would now say. */
static gboolean
clear(WeftCache *cache, const WeftPrintOptions *options, GError **error)
{
    WeftCacheUsage removed;

    if (!weft_cache_clear(cache, &removed, error))
        return FALSE;
    if (options->format != WEFT_FORMAT_TEXT)
        return describe(cache, options, error);

    g_autofree char *size = g_format_size_full(removed.size, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *text = g_strdup_printf(
        ngettext("Removed %u entry (%s)\n", "Removed %u entries (%s)\n", removed.n_entries), removed.n_entries, size);

    return weft_output_write(options->path, text, error);
}

gboolean
weft_command_cache(WeftInvocation *invocation, GError **error)
{
    static const char *const actions[] = {"info", "clear", NULL};
    WeftPrintOptions options;
    guint action;

    if (!weft_usage_choose(_("action"), weft_invocation_shift(invocation), actions, &action, error) ||
        !weft_print_options_init(&options, invocation, error))
        return FALSE;
    if (invocation->operands->len > 0)
        return weft_usage_fail(error, _("“weft cache %s” is about the whole cache, and takes nothing after it"),
                               actions[action]);

    g_autoptr(WeftCache) cache = weft_cache_new(error);

    return cache != NULL && (action == 0 ? describe(cache, &options, error) : clear(cache, &options, error));
}
