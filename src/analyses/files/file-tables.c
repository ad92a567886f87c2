/* Adds up operations by file, by process, or by both. */
#include "file-outputs.h"
#include "order.h"

#include <glib/gi18n.h>

typedef enum {
    BY_FILE = 1 << 0,
    BY_PROCESS = 1 << 1,
} Grouping;

typedef struct {
    WeftRowGroup base;
    WeftFileType type;
    gint32 pid;
    guint32 process_name;
    gboolean is_shared; /* by several processes */
    gboolean knows_disk;
    gint64 counts[WEFT_N_OPERATIONS], bytes[WEFT_N_OPERATIONS];
    gint64 n_disk_reads, n_failed_opens, n_errors;
    guint64 io_ns;
} Row;

#define N_FILE_COLUMNS 2 /* after the host */

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"path", N_("Path"), WEFT_COLUMN_TEXT},
    {"type", N_("Type"), WEFT_COLUMN_TEXT},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"process", N_("Process"), WEFT_COLUMN_TEXT},
    {"opens", N_("Opens"), WEFT_COLUMN_COUNT},
    {"reads", N_("Reads"), WEFT_COLUMN_COUNT},
    {"writes", N_("Writes"), WEFT_COLUMN_COUNT},
    {"read_bytes", N_("Bytes Read"), WEFT_COLUMN_COUNT},
    {"written_bytes", N_("Bytes Written"), WEFT_COLUMN_COUNT},
    {"io_ns", N_("I/O Time"), WEFT_COLUMN_DURATION},
    {"syncs", N_("Syncs"), WEFT_COLUMN_COUNT},
    {"disk_reads", N_("Disk Reads"), WEFT_COLUMN_COUNT},
    {"failed_opens", N_("Failed Opens"), WEFT_COLUMN_COUNT},
    {"errors", N_("Errors"), WEFT_COLUMN_COUNT},
};

static const WeftLateName *
find_late_name(const WeftFieldWalk *walk, gint32 pid)
{
    WeftLateName wanted = {
        {walk->iter.span.start_ns, walk->iter.span.start_ns + 1}, pid, weft_field_walk_get_name(walk)};
    gsize size = 0;
    const guint8 *names = weft_results_get_records(walk->iter.place.part->results, WEFT_RECORDS_LATE_NAMES, &size);

    return size > 0 ? bsearch(&wanted, names, size / sizeof wanted, sizeof wanted, weft_late_name_compare) : NULL;
}

static void
add_operation(WeftRowGroups *groups, const WeftFieldWalk *walk, Grouping grouping)
{
    gint64 operation = weft_field_walk_get(walk, WEFT_OPERATION_FIELD_KIND);
    gint64 marks = weft_field_walk_get(walk, WEFT_OPERATION_FIELD_MARKS);
    gint32 pid = (gint32)weft_field_walk_get(walk, WEFT_OPERATION_FIELD_PID);
    guint32 process_name = (guint32)weft_field_walk_get(walk, WEFT_OPERATION_FIELD_PROCESS);
    gboolean is_unnamed = (marks & WEFT_MARK_UNNAMED) != 0;
    const WeftLateName *late = is_unnamed ? find_late_name(walk, pid) : NULL;
    guint32 path = late != NULL ? late->path : weft_field_walk_get_name(walk);
    gboolean by_process = (grouping & BY_PROCESS) != 0 || (is_unnamed && late == NULL);
    WeftGroupKey key = {walk->iter.place.part,
                        by_process ? pid : 0,
                        {(grouping & BY_FILE) != 0 ? path : 0, by_process ? process_name : 0}};

    if (operation == WEFT_OPERATION_UNLINK)
        return;

    Row *row = (Row *)weft_row_groups_add(groups, key, walk);
    WeftFileType type = late != NULL ? late->type : (WeftFileType)weft_field_walk_get(walk, WEFT_OPERATION_FIELD_TYPE);

    row->is_shared |= row->pid != 0 && row->pid != pid;
    row->type = row->pid == 0 || row->type == type ? type : WEFT_FILE_UNKNOWN;
    row->pid = pid;
    row->process_name = process_name;
    row->io_ns += operation != WEFT_OPERATION_OPEN ? (guint64)weft_range_length(walk->iter.span) : 0;
    if ((marks & WEFT_MARK_FAILED) != 0) {
        *(operation == WEFT_OPERATION_OPEN ? &row->n_failed_opens : &row->n_errors) +=
            (marks & WEFT_MARK_INTERRUPTED) == 0;
        return;
    }
    row->counts[operation]++;
    row->bytes[operation] += weft_field_walk_get(walk, WEFT_OPERATION_FIELD_BYTES);
    row->knows_disk |= type <= WEFT_FILE_WITH_PATH && (marks & (WEFT_MARK_REACHED_DISK | WEFT_MARK_SPARED_DISK)) != 0;
    row->n_disk_reads += operation == WEFT_OPERATION_READ && (marks & WEFT_MARK_REACHED_DISK) != 0;
}

static gint64
count_bytes(gconstpointer element)
{
    const Row *row = *(const Row *const *)element;

    return row->bytes[WEFT_OPERATION_READ] + row->bytes[WEFT_OPERATION_WRITE];
}

static int
compare_bytes(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(count_bytes(b), count_bytes(a));
}

static void
append_row(WeftTable *table, const Row *row, Grouping grouping)
{
    static const char *const types[] = {"unknown", "file", "pipe", "socket", "other"};
    const WeftSegmentPart *part = row->base.key.part;
    WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text(part->name),
        weft_table_text(weft_strings_get(part->strings, row->base.key.names[0])),
        weft_table_text(types[row->type]),
        row->is_shared ? weft_table_null() : weft_table_integer(row->pid),
        weft_table_text(row->is_shared ? NULL : weft_strings_get(part->strings, row->process_name)),
        weft_table_integer(row->counts[WEFT_OPERATION_OPEN]),
        weft_table_integer(row->counts[WEFT_OPERATION_READ]),
        weft_table_integer(row->counts[WEFT_OPERATION_WRITE]),
        weft_table_integer(row->bytes[WEFT_OPERATION_READ]),
        weft_table_integer(row->bytes[WEFT_OPERATION_WRITE]),
        weft_table_integer((gint64)MIN(row->io_ns, G_MAXINT64)),
        weft_table_integer(row->counts[WEFT_OPERATION_SYNC]),
        row->knows_disk ? weft_table_integer(row->n_disk_reads) : weft_table_null(),
        weft_table_integer(row->n_failed_opens),
        weft_table_integer(row->n_errors),
    };
    guint first = (grouping & BY_FILE) != 0 ? 0 : N_FILE_COLUMNS;

    cells[first] = cells[0];
    weft_table_append(table, cells + first);
}

static WeftTable *
build(Grouping grouping, const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);
    g_autoptr(WeftRowGroups) groups = weft_row_groups_new(sizeof(Row));
    WeftTableColumn shown[G_N_ELEMENTS(columns)];
    guint first = (grouping & BY_FILE) != 0 ? 0 : N_FILE_COLUMNS;

    memcpy(shown, columns, sizeof columns);
    shown[first] = shown[0];

    WeftTable *table = weft_table_new_with_copies(shown + first, G_N_ELEMENTS(columns) - first);

    for (WeftFieldWalk walk = weft_field_walk_make(set, range, output->cancellable); weft_field_walk_next(&walk);)
        add_operation(groups, &walk, grouping);
    g_ptr_array_sort(groups->list, compare_bytes);
    for (guint i = 0; i < groups->list->len; i++) {
        const Row *row = groups->list->pdata[i];

        append_row(table, row, grouping);
        weft_table_set_lead(table, weft_segment_set_get_lead(set, row->base.heap.longest));
    }
    return table;
}

WeftTable *
weft_files_build_by_file(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build(BY_FILE, output, experiment, range);
}

WeftTable *
weft_files_build_by_process(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build(BY_PROCESS, output, experiment, range);
}

WeftTable *
weft_files_build_by_both(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build(BY_FILE | BY_PROCESS, output, experiment, range);
}
