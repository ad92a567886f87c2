#include "uftrace-names.h"

#include "json-value.h"
#include "line-reader.h"
#include "reader.h"

#define MAX_ANCESTORS 1000

typedef struct {
    guint64 address;
    guint64 size;     /* 0 in older files */
    const char *name; /* NULL where no function starts */
} Symbol;

typedef struct {
    guint64 base;
    guint64 end; /* 0 for one that was opened later, of which that is not known */
    gint64 start_ns;
    const char *name;
    GArray *symbols; /* borrowed; NULL until they are needed */
} Module;

/* One run of a program, from its exec on. */
typedef struct {
    gint32 pid;
    gint64 start_ns;
    const char *id;
    const char *program;
    GArray *modules;
} Session;

typedef struct {
    gint32 parent;
    gint64 time_ns;
} Fork;

struct WeftUftraceNames {
    const char *folder;
    gboolean has_relative_symbols;
    WeftEventSink *sink;
    WeftArena *arena;
    GArray *sessions;
    GHashTable *pids;    /* by tid */
    GHashTable *forks;   /* by the child's pid */
    GHashTable *symbols; /* by a module's name */
    GString *made_name;

    /* The session that was last found, and for whom and when it holds. */
    const Session *session;
    gint32 session_pid;
    WeftRange session_range;
};

/* NULL, with a warning if @is_needed, when the file is not there. */
static WeftLineReader *
open_lines(WeftUftraceNames *self, const char *prefix, const char *name, const char *suffix, gboolean is_needed)
{
    g_autofree char *path = g_strconcat(self->folder, "/", prefix, name, suffix, NULL);
    g_autoptr(GError) error = NULL;
    WeftLineReader *lines = strchr(name, '/') == NULL ? weft_line_reader_open(path, NULL, &error) : NULL;

    if (error != NULL && is_needed)
        weft_event_sink_warn(self->sink, _("%s; functions may lack names"), error->message);
    return lines;
}

/* What follows @key in a line such as: SESS pid=1 exename="/bin/ls". */
static const char *
keep_value(WeftUftraceNames *self, const char *line, const char *key)
{
    const char *at = strstr(line, key);

    if (at == NULL)
        return "";
    at += strlen(key);
    return *at == '"' ? weft_arena_strndup(self->arena, at + 1, strcspn(at + 1, "\""))
                      : weft_arena_strndup(self->arena, at, strcspn(at, " "));
}

static gint64
read_number(WeftUftraceNames *self, const char *line, const char *key, int power)
{
    gint64 number = 0;

    weft_json_to_scaled(&(WeftJson){.text = keep_value(self, line, key)}, power, &number);
    return number;
}

static const char *
get_base_name(const char *path)
{
    return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

static void
read_map(WeftUftraceNames *self, Session *session)
{
    g_autoptr(WeftLineReader) lines = open_lines(self, "sid-", session->id, ".map", TRUE);

    for (WeftLine line; lines != NULL && weft_line_reader_next(lines, &line);) {
        char *path = strchr(line.text, '/'), *end = NULL, *note = strstr(line.text, " build-id:");
        Module module = {g_ascii_strtoull(line.text, &end, 16)};
        Module *last =
            session->modules->len > 0 ? &g_array_index(session->modules, Module, session->modules->len - 1) : NULL;

        if (path == NULL || *end != '-')
            continue;
        if (note != NULL)
            *note = '\0';
        module.end = g_ascii_strtoull(end + 1, NULL, 16);
        module.name = weft_arena_strdup(self->arena, get_base_name(g_strchomp(path)));
        if (last != NULL && g_str_equal(last->name, module.name))
            last->end = module.end;
        else
            g_array_append_val(session->modules, module);
    }
}

static void
read_task_line(WeftUftraceNames *self, const char *line)
{
    gint64 time_ns = read_number(self, line, " timestamp=", 9);
    gint32 pid = (gint32)read_number(self, line, " pid=", 0);

    if (g_str_has_prefix(line, "TASK ")) {
        g_hash_table_insert(self->pids, GINT_TO_POINTER((gint32)read_number(self, line, " tid=", 0)),
                            GINT_TO_POINTER(pid));
    } else if (g_str_has_prefix(line, "FORK ")) {
        Fork fork = {(gint32)read_number(self, line, " ppid=", 0), time_ns};

        g_hash_table_insert(self->forks, GINT_TO_POINTER(pid), weft_arena_copy(self->arena, &fork, sizeof fork));
    } else if (g_str_has_prefix(line, "SESS ")) {
        Session session = {pid, time_ns, keep_value(self, line, " sid="),
                           get_base_name(keep_value(self, line, " exename=")),
                           g_array_new(FALSE, FALSE, sizeof(Module))};

        read_map(self, &session);
        g_array_append_val(self->sessions, session);
    } else if (g_str_has_prefix(line, "DLOP ")) {
        Module module = {g_ascii_strtoull(keep_value(self, line, " base="), NULL, 16), 0, time_ns,
                         get_base_name(keep_value(self, line, " libname="))};
        const char *id = keep_value(self, line, " sid=");

        for (guint i = 0; i < self->sessions->len; i++) {
            if (g_str_equal(g_array_index(self->sessions, Session, i).id, id))
                g_array_append_val(g_array_index(self->sessions, Session, i).modules, module);
        }
    }
}

WeftUftraceNames *
weft_uftrace_names_new(const char *folder, gboolean has_relative_symbols, WeftEventSink *sink)
{
    WeftUftraceNames *self = g_new(WeftUftraceNames, 1);
    WeftArena *arena = weft_arena_new();

    *self = (WeftUftraceNames){weft_arena_strdup(arena, folder),
                               has_relative_symbols,
                               sink,
                               arena,
                               g_array_new(FALSE, FALSE, sizeof(Session)),
                               g_hash_table_new(NULL, NULL),
                               g_hash_table_new(NULL, NULL),
                               g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
                               g_string_new(NULL)};

    g_autoptr(WeftLineReader) lines = open_lines(self, "", "task", ".txt", TRUE);

    for (WeftLine line; lines != NULL && weft_line_reader_next(lines, &line);)
        read_task_line(self, line.text);
    return self;
}

void
weft_uftrace_names_free(WeftUftraceNames *self)
{
    for (guint i = 0; i < self->sessions->len; i++)
        g_array_unref(g_array_index(self->sessions, Session, i).modules);
    g_array_unref(self->sessions);
    g_hash_table_unref(self->pids);
    g_hash_table_unref(self->forks);
    g_hash_table_unref(self->symbols);
    g_string_free(self->made_name, TRUE);
    weft_arena_free(self->arena);
    g_free(self);
}

WeftUftraceTask
weft_uftrace_names_get_task(const WeftUftraceNames *self, gint32 tid)
{
    gint32 pid = GPOINTER_TO_INT(g_hash_table_lookup(self->pids, GINT_TO_POINTER(tid)));

    return (WeftUftraceTask){tid, pid != 0 ? pid : tid};
}

/* A child has its parent's until it runs exec. Narrows @range, if it is given, to when the answer holds. */
static const Session *
find_session(const WeftUftraceNames *self, gint32 pid, gint64 time_ns, WeftRange *range)
{
    for (guint n_ancestors = 0; n_ancestors < MAX_ANCESTORS; n_ancestors++) {
        const Fork *fork = g_hash_table_lookup(self->forks, GINT_TO_POINTER(pid));
        const Session *found = NULL;

        for (guint i = 0; i < self->sessions->len; i++) {
            const Session *session = &g_array_index(self->sessions, Session, i);

            if (session->pid == pid && session->start_ns <= time_ns)
                found = found == NULL || found->start_ns <= session->start_ns ? session : found;
            else if (session->pid == pid && n_ancestors == 0)
                range->end_ns = MIN(range->end_ns, session->start_ns);
        }
        if (found != NULL || fork == NULL)
            return found;
        pid = fork->parent;
        time_ns = fork->time_ns;
    }
    return NULL;
}

static int
compare_symbols(gconstpointer a, gconstpointer b)
{
    const Symbol *first = a;
    const Symbol *second = b;

    return first->address != second->address ? WEFT_COMPARE(first->address, second->address)
                                             : WEFT_COMPARE(first->name != NULL, second->name != NULL);
}

/* Lines are as nm writes them, with or without a size. */
static GArray *
read_symbols(WeftUftraceNames *self, const char *name)
{
    g_autoptr(WeftLineReader) lines = open_lines(self, "", name, ".sym", FALSE);
    GArray *symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));

    for (WeftLine line; lines != NULL && weft_line_reader_next(lines, &line);) {
        char *at = NULL;
        Symbol symbol = {g_ascii_strtoull(line.text, &at, 16)};

        if (at[0] == ' ' && at[1] != '\0' && at[2] != ' ')
            symbol.size = g_ascii_strtoull(at, &at, 16);
        if (at == line.text || at[0] != ' ' || at[1] == '\0' || at[2] != ' ')
            continue;
        if (strchr("TtWwPi", at[1]) != NULL)
            symbol.name = weft_arena_strndup(self->arena, at + 3, strcspn(at + 3, "\t"));
        g_array_append_val(symbols, symbol);
    }
    g_array_sort(symbols, compare_symbols);
    g_hash_table_insert(self->symbols, (char *)name, symbols);
    return symbols;
}

static const char *
find_symbol(const GArray *symbols, guint64 address)
{
    guint low = 0;

    for (guint high = symbols->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(symbols, Symbol, middle).address <= address)
            low = middle + 1;
        else
            high = middle;
    }

    const Symbol *symbol = low > 0 ? &g_array_index(symbols, Symbol, low - 1) : NULL;

    return symbol != NULL && (symbol->size == 0 || address - symbol->address < symbol->size) ? symbol->name : NULL;
}

static Module *
find_module(const Session *session, gint64 time_ns, guint64 address)
{
    Module *nearest = NULL;

    for (guint i = 0; session != NULL && i < session->modules->len; i++) {
        Module *module = &g_array_index(session->modules, Module, i);

        if (address >= module->base && address < module->end)
            return module;
        if (address >= module->base && module->end == 0 && module->start_ns <= time_ns &&
            (nearest == NULL || module->base >= nearest->base))
            nearest = module;
    }
    return nearest;
}

WeftUftraceFunction
weft_uftrace_names_find(WeftUftraceNames *self, const WeftUftraceTask *task, gint64 time_ns, guint64 address)
{
    if (task->pid != self->session_pid || !weft_range_contains(self->session_range, time_ns)) {
        self->session_pid = task->pid;
        self->session_range = (WeftRange){time_ns, G_MAXINT64};
        self->session = find_session(self, task->pid, time_ns, &self->session_range);
    }

    Module *module = find_module(self->session, time_ns, address);
    WeftUftraceFunction function = {NULL, "", self->session != NULL ? self->session->program : ""};

    if (module != NULL) {
        if (module->symbols == NULL && (module->symbols = g_hash_table_lookup(self->symbols, module->name)) == NULL)
            module->symbols = read_symbols(self, module->name);
        function.library = module->name;
        function.name = find_symbol(module->symbols, self->has_relative_symbols ? address - module->base : address);
        address -= module->base;
    }
    if (function.name == NULL) {
        g_string_printf(self->made_name, "%s%s0x%" G_GINT64_MODIFIER "x", function.library, module != NULL ? "+" : "",
                        address);
        function.name = self->made_name->str;
    }
    return function;
}
