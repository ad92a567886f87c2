#include "image.h"

#include "arena.h"
#include "binary-search.h"
#include "demangle.h"
#include "line-table.h"
#include "symbol-list.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#define MAX_REACH (1u << 20)
#define MIN_SLOTS 16

typedef struct {
    WeftSymbol symbol;
    WeftImage *image;
    guint64 code; /* an address inside the instruction that is meant */
    const char *file;
    guint line;
    gboolean is_located;
} Answer;

typedef struct {
    guint64 address;
    Answer *answer;
} Slot;

/* Open addressing, at most half full. */
typedef struct {
    Slot *slots;
    gsize n_slots;
    gsize count;
} Answers;

struct WeftImage {
    WeftSymbolPlaces *places;
    WeftModule module; /* its path is NULL for a process or the kernel */
    gboolean is_kernel;
    const char *library;
    WeftModuleProblem *problem; /* atomic */

    GMutex lock; /* guards the rest */
    WeftArena *arena;
    Answers answers[2];  /* by WeftAddressKind */
    GHashTable *strings; /* from a WeftTableEntry to its demangled name */
    GStringChunk *files;
    gboolean is_loaded;
    WeftBinary binary;
    WeftSymbolTable *functions; /* of @binary, or NULL */
    gboolean are_lines_loaded;
    WeftLineTable *lines;
};

static WeftImage *
image_new(WeftSymbolPlaces *places)
{
    WeftImage *self = g_new0(WeftImage, 1);

    g_mutex_init(&self->lock);
    self->places = places;
    self->arena = weft_arena_new();
    self->strings = g_hash_table_new(NULL, NULL);
    self->files = g_string_chunk_new(256);
    return self;
}

static const char *
keep(WeftImage *self, const char *text)
{
    return text != NULL ? weft_arena_strdup(self->arena, text) : NULL;
}

WeftImage *
weft_image_new_for_module(WeftSymbolPlaces *places, const WeftModule *module)
{
    WeftImage *self = image_new(places);
    g_autofree char *name = g_path_get_basename(module->path);

    self->module = (WeftModule){keep(self, module->path), keep(self, module->build_id), keep(self, module->debug_link),
                                module->debug_link_crc, module->is_pic};
    self->library = keep(self, name);
    return self;
}

WeftImage *
weft_image_new_for_process(WeftSymbolPlaces *places, gint64 pid)
{
    WeftImage *self = image_new(places);

    self->module.pid = pid;
    return self;
}

WeftImage *
weft_image_new_for_kernel(WeftSymbolPlaces *places)
{
    WeftImage *self = image_new(places);

    self->is_kernel = TRUE;
    self->library = "kernel";
    return self;
}

void
weft_image_free(WeftImage *self)
{
    g_clear_pointer(&self->lines, weft_line_table_free);
    g_clear_pointer(&self->functions, weft_symbol_table_free);
    weft_binary_clear(&self->binary);
    g_string_chunk_free(self->files);
    g_hash_table_unref(self->strings);
    for (guint i = 0; i < G_N_ELEMENTS(self->answers); i++)
        g_free(self->answers[i].slots);
    weft_arena_free(self->arena);
    g_mutex_clear(&self->lock);
    g_free(self);
}

const WeftModule *
weft_image_get_module(const WeftImage *self)
{
    return &self->module;
}

static Slot *
find_slot(const Answers *answers, guint64 address)
{
    gsize at = (gsize)((address * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)) >> 32);

    for (;; at++) {
        Slot *slot = &answers->slots[at & (answers->n_slots - 1)];

        if (slot->answer == NULL || slot->address == address)
            return slot;
    }
}

static void
make_room(Answers *answers)
{
    if (2 * answers->count < answers->n_slots)
        return;

    g_autofree Slot *old = answers->slots;
    gsize n_old = answers->n_slots;

    answers->n_slots = MAX(2 * n_old, MIN_SLOTS);
    answers->slots = g_new0(Slot, answers->n_slots);
    for (gsize i = 0; i < n_old; i++) {
        if (old[i].answer != NULL)
            *find_slot(answers, old[i].address) = old[i];
    }
}

static void
ensure_loaded(WeftImage *self)
{
    if (self->is_loaded || self->module.path == NULL)
        return;
    self->is_loaded = TRUE;
    self->binary = weft_binary_find(self->places, &self->module);
    if (self->binary.file == NULL)
        return;
    self->functions = weft_symbol_table_new();
    if (self->binary.debug != NULL)
        weft_elf_file_read_functions(self->binary.debug, self->functions);
    weft_elf_file_read_functions(self->binary.file, self->functions);
    weft_symbol_table_seal(self->functions, MAX_REACH);
}

static gboolean
list_applies(const WeftImage *self, const WeftSymbolList *list)
{
    if (self->is_kernel || list->kind == WEFT_SYMBOL_LIST_KERNEL)
        return self->is_kernel && list->kind == WEFT_SYMBOL_LIST_KERNEL;
    if (self->module.path == NULL)
        return list->pid < 0 || list->pid == self->module.pid;
    return weft_symbol_list_is_for(list, self->library);
}

static const WeftTableEntry *
find_function(WeftImage *self, guint64 code, guint64 fixed_base)
{
    const WeftTableEntry *entry = self->functions != NULL ? weft_symbol_table_find(self->functions, code) : NULL;
    const GPtrArray *lists = weft_symbol_places_get_lists(self->places);

    for (guint i = 0; entry == NULL && i < lists->len; i++) {
        const WeftSymbolList *list = lists->pdata[i];

        if (list_applies(self, list))
            entry = weft_symbol_table_find(list->table, fixed_base + code);
    }
    return entry;
}

static const char *
get_name(WeftImage *self, const WeftTableEntry *entry)
{
    char *name = g_hash_table_lookup(self->strings, entry);

    if (name == NULL) {
        g_autofree char *demangled = weft_demangle(entry->name);

        name = demangled != NULL ? weft_arena_strdup(self->arena, demangled) : (char *)entry->name;
        g_hash_table_insert(self->strings, (gpointer)entry, name);
    }
    return name;
}

static gboolean
is_vdso(const WeftImage *self)
{
    return self->module.path[0] == '[' || g_str_has_prefix(self->library, "linux-vdso") ||
           g_str_has_prefix(self->library, "linux-gate");
}

static void
note_problem(WeftImage *self)
{
    const WeftBinary *binary = &self->binary;
    const WeftElfFile *best = binary->debug != NULL ? binary->debug : binary->file;

    if (self->problem != NULL || self->module.path == NULL || is_vdso(self) || (best != NULL && best->has_symtab))
        return;

    WeftModuleProblem *problem = weft_arena_new0(self->arena, WeftModuleProblem, 1);
    const char *reason = binary->complaint;

    *problem = (WeftModuleProblem){binary->is_other_build ? WEFT_MODULE_REFUSED : WEFT_MODULE_UNREADABLE,
                                   self->module.path, self->module.build_id};
    if (reason == NULL) {
        problem->trouble = best != NULL ? WEFT_MODULE_STRIPPED : WEFT_MODULE_MISSING;
        reason = best != NULL ? _("it is stripped, and its debug file was not found") : _("the file was not found");
    }

    g_autofree char *message = self->module.build_id != NULL && problem->trouble != WEFT_MODULE_REFUSED
                                   ? g_strdup_printf(_("no symbols for %s (build id %s): %s"), self->module.path,
                                                     self->module.build_id, reason)
                                   : g_strdup_printf(_("no symbols for %s: %s"), self->module.path, reason);

    problem->reason = keep(self, reason);
    problem->message = keep(self, message);
    g_atomic_pointer_set(&self->problem, problem);
}

static Answer *
answer_new(WeftImage *self, guint64 address, guint64 fixed_base, WeftAddressKind kind)
{
    Answer *answer = weft_arena_new0(self->arena, Answer, 1);

    ensure_loaded(self);

    const WeftElfFile *file = self->binary.file;
    guint64 code = file != NULL && file->is_arm32 ? address & ~(guint64)1 : address;

    *answer = (Answer){{.library = self->library}, self, kind == WEFT_ADDRESS_RETURN && code > 0 ? code - 1 : code};

    const WeftTableEntry *entry = find_function(self, answer->code, fixed_base);

    if (entry != NULL) {
        answer->symbol.label = answer->symbol.function = get_name(self, entry);
        answer->symbol.library = entry->owner != NULL ? entry->owner : self->library;
        return answer;
    }

    /* The offset is the one that addr2line takes. */
    g_autofree char *label =
        self->module.path == NULL
            ? g_strdup_printf("0x%" PRIx64, address)
            : g_strdup_printf("%s+0x%" PRIx64, self->library, address + (file != NULL ? file->start : fixed_base));

    answer->symbol.label = keep(self, label);
    note_problem(self);
    return answer;
}

const WeftSymbol *
weft_image_resolve(WeftImage *self, guint64 address, guint64 fixed_base, WeftAddressKind kind)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    Answers *answers = &self->answers[kind];

    make_room(answers);

    Slot *slot = find_slot(answers, address);

    if (slot->answer == NULL) {
        *slot = (Slot){address, answer_new(self, address, fixed_base, kind)};
        answers->count++;
    }
    return &slot->answer->symbol;
}

const char *
weft_image_get_source(const WeftSymbol *symbol, guint *line)
{
    Answer *answer = (Answer *)symbol;
    WeftImage *self = answer->image;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    const WeftElfFile *best = self->binary.debug != NULL ? self->binary.debug : self->binary.file;

    if (!self->are_lines_loaded && best != NULL && best->has_lines)
        self->lines = weft_line_table_new(best, self->places);
    self->are_lines_loaded = TRUE;
    if (!answer->is_located && self->lines != NULL) {
        g_autofree char *file = weft_line_table_dup_file(self->lines, answer->code, &answer->line);

        answer->file = file != NULL ? g_string_chunk_insert_const(self->files, file) : NULL;
        answer->is_located = TRUE;
    }
    *line = answer->line;
    return answer->file;
}

guint64
weft_image_get_size(WeftImage *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    ensure_loaded(self);
    return self->binary.file != NULL ? self->binary.file->size : 0;
}

const WeftModuleProblem *
weft_image_get_problem(WeftImage *self)
{
    return g_atomic_pointer_get(&self->problem);
}
