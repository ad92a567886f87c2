#include "step-reader.h"

#include "event.h"
#include "row-key.h"

#define TRACE_SHIFT 44
#define N_RECENT 16
#define NUMBER_SIZE 24
#define CACHE_LINE 64

/* Of one trace. Read together, their loads from many columns overlap, where a merge would wait for each. */
#define STEPS_AHEAD 128

typedef struct {
    const WeftField *field; /* or NULL */
    WeftColumn column;
    struct {
        guint64 value;
        WeftWord word;
    } recent[N_RECENT];
} Source;

/* The events of one class in a chunk. */
typedef struct {
    const WeftStepClass *class; /* NULL if they mark no step */
    guint n_seen;
    guint n_rules;
    const WeftStepRule *rules;
    WeftColumn id[WEFT_MAX_ID_PARTS];
    Source sources[WEFT_N_STEP_FIELDS];
} Group;

/* It stands at an event that may mark steps, and holds those of the events before until they are merged. */
typedef struct {
    const WeftTrace *trace;
    guint32 number;
    WeftWord recorder;
    guint next_chunk;
    const WeftChunk *chunk;
    Group *groups;
    guint next_index;
    Group *group;
    WeftClusterStep *steps; /* with room for STEPS_AHEAD and those of one more event; NULL if the trace has none */
    const WeftClusterStep *next;
    const WeftClusterStep *end;
} Cursor;

/* A cursor's next step. The earlier goes first, and of two at one time the first trace. */
typedef struct {
    gint64 time_ns;
    gint64 cursor;
} Turn;

struct WeftStepReader {
    const WeftClusterScheme *scheme;
    WeftStringPool *words;
    Cursor *cursors;
    guint n_cursors;
    Turn *tournament;       /* first the earliest of the cursors' next steps, then the loser of each match */
    GHashTable *last_words; /* by their texts, once there is no room for more; until then NULL */
};

void
weft_words_translate_new(GArray *translations, const WeftStringPool *from, WeftStringPool *to)
{
    while (translations->len < weft_string_pool_get_count(from)) {
        const char *text = weft_string_pool_get(from, translations->len);
        WeftWord word = weft_string_pool_add(to, text, strlen(text));

        g_array_append_val(translations, word);
    }
}

static const char *
spell(const WeftField *field, const WeftChunk *chunk, guint64 value, char room[NUMBER_SIZE])
{
    gboolean is_signed = field->kind == WEFT_FIELD_SIGNED;

    if (field->kind == WEFT_FIELD_STRING)
        return weft_strings_get(&chunk->strings, value);
    for (guint i = 0; i < field->n_labels && !field->is_bit_map; i++) {
        if (value - field->labels[i].low <= field->labels[i].high - field->labels[i].low)
            return field->labels[i].text;
    }
    if (is_signed)
        g_snprintf(room, NUMBER_SIZE, "%" G_GINT64_FORMAT, (gint64)value);
    else
        g_snprintf(room, NUMBER_SIZE, "%" G_GUINT64_FORMAT, value);
    return room;
}

/* 0 for a new one. Nodes and peers keep their names when another field has used up the room. */
static WeftWord
find_word(WeftStepReader *self, const char *text)
{
    if (self->last_words == NULL) {
        self->last_words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (WeftWord word = 0; word < weft_string_pool_get_count(self->words); word++)
            g_hash_table_insert(self->last_words, g_strdup(weft_string_pool_get(self->words, word)),
                                GUINT_TO_POINTER(word));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->last_words, text));
}

G_NO_INLINE static WeftWord
intern(WeftStepReader *self, const WeftField *field, const WeftChunk *chunk, guint64 value)
{
    char room[NUMBER_SIZE];
    const char *text = spell(field, chunk, value, room);

    return weft_string_pool_get_count(self->words) < WEFT_MAX_WORDS
               ? weft_string_pool_add(self->words, text, strlen(text))
               : find_word(self, text);
}

/* 0 unless it @is_wanted. That changes from step to step, so it is no branch. */
static inline WeftWord
get_word(WeftStepReader *self, const Cursor *cursor, WeftStepField field, guint row, gboolean is_wanted)
{
    Source *source = &cursor->group->sources[field];

    if (source->field == NULL)
        return 0;

    guint64 value = weft_column_get(&source->column, row);
    guint slot = value % N_RECENT;

    if (G_UNLIKELY(((source->recent[slot].word == 0) | (source->recent[slot].value != value)) & is_wanted)) {
        source->recent[slot].value = value;
        source->recent[slot].word = intern(self, source->field, cursor->chunk, value);
    }
    return source->recent[slot].word & -(WeftWord)is_wanted;
}

static void
bind_group(Group *group, const WeftChunk *chunk, const WeftGroup *events)
{
    group->rules = &g_array_index(group->class->rules, WeftStepRule, 0);
    group->n_rules = group->class->rules->len;
    for (guint i = 0; group->class->id[i] != NULL; i++)
        group->id[i] = weft_chunk_get_column(chunk, events, group->class->id[i]->column);
    for (WeftStepField i = 0; i < WEFT_N_STEP_FIELDS; i++) {
        const WeftField *field = group->sources[i].field = group->class->fields[i];

        group->sources[i].column =
            field != NULL ? weft_chunk_get_column(chunk, events, field->column) : weft_column_constant(0);
    }
}

/* Goes to the next that has steps. */
G_NO_INLINE static gboolean
enter_chunk(const WeftStepReader *self, Cursor *cursor)
{
    const WeftStore *store = cursor->trace->store;

    g_clear_pointer(&cursor->groups, g_free);
    while (cursor->groups == NULL && cursor->next_chunk < weft_store_get_n_chunks(store)) {
        const WeftChunk *chunk = cursor->chunk = weft_store_get_chunk(store, cursor->next_chunk++);

        for (guint i = 0; i < chunk->n_groups; i++) {
            const WeftStepClass *class = g_hash_table_lookup(
                self->scheme->classes, weft_store_get_class(store, chunk->group_list[i].class_index));

            if (class == NULL)
                continue;
            if (cursor->groups == NULL)
                cursor->groups = g_new0(Group, chunk->n_groups);
            cursor->groups[i].class = class;
            bind_group(&cursor->groups[i], chunk, &chunk->group_list[i]);
        }
    }
    cursor->next_index = 0;
    return cursor->groups != NULL;
}

static inline gboolean
advance(const WeftStepReader *self, Cursor *cursor)
{
    do {
        if ((cursor->groups == NULL || cursor->next_index == cursor->chunk->n_events) && !enter_chunk(self, cursor))
            return FALSE;
        cursor->group = &cursor->groups[weft_column_get(&cursor->chunk->groups, cursor->next_index++)];
    } while (cursor->group->class == NULL);
    cursor->group->n_seen++;
    return TRUE;
}

static gboolean
obeys(const Cursor *cursor, const WeftStepRule *rule)
{
    if (rule->field == NULL)
        return TRUE;

    const WeftGroup *events = &cursor->chunk->group_list[cursor->group - cursor->groups];
    WeftColumn column = weft_chunk_get_column(cursor->chunk, events, rule->field->column);
    char room[NUMBER_SIZE];

    return g_str_equal(spell(rule->field, cursor->chunk, weft_column_get(&column, cursor->group->n_seen - 1), room),
                       rule->value);
}

/* By its text, since a log may have one id as a number here and as a string there. */
static guint64
hash_id(const Cursor *cursor, guint row)
{
    const WeftField *const *fields = cursor->group->class->id;
    guint64 hashes[WEFT_MAX_ID_PARTS] = {0};

    for (guint i = 0; fields[i] != NULL; i++) {
        char room[NUMBER_SIZE];

        for (const char *at = spell(fields[i], cursor->chunk, weft_column_get(&cursor->group->id[i], row), room);
             *at != '\0'; at++)
            hashes[i] = (hashes[i] ^ (guint8)*at) * G_GUINT64_CONSTANT(1099511628211);
    }
    return weft_row_key_mix(hashes, WEFT_MAX_ID_PARTS);
}

static inline void
read_step(WeftStepReader *self, const Cursor *cursor, WeftClusterStepKind kind, WeftClusterStep *step)
{
    static const guint with_peer = 1 << WEFT_STEP_CLIENT_SENT | 1 << WEFT_STEP_CLIENT_DONE |
                                   1 << WEFT_STEP_CLIENT_FAILED | 1 << WEFT_STEP_REPLICA_SENT | 1 << WEFT_STEP_ACKED |
                                   1 << WEFT_STEP_PEER_DOWN;
    const Group *group = cursor->group;
    guint row = group->n_seen - 1, index = cursor->next_index - 1;
    WeftWord node = get_word(self, cursor, WEFT_STEP_NODE, row, kind >= WEFT_STEP_RECEIVED);

    *step = (WeftClusterStep){
        .time_ns = weft_column_get_signed(&cursor->chunk->times, index) + cursor->trace->shift_ns,
        .key = group->class->id[0] == NULL   ? 0
               : self->scheme->has_plain_ids ? weft_column_get(&group->id[0], row)
                                             : hash_id(cursor, row),
        .place = (guint64)cursor->number << TRACE_SHIFT | (cursor->chunk->first_event + index),
        .size = weft_column_get_signed(&group->sources[WEFT_STEP_SIZE].column, row),
        .operation = get_word(self, cursor, WEFT_STEP_OPERATION, row, TRUE),
        .peer = get_word(self, cursor, WEFT_STEP_PEER, row, (with_peer >> kind & 1) != 0),
        .recorder = node != 0 ? node : cursor->recorder,
        .tid = (gint32)weft_column_get(&group->sources[WEFT_STEP_TID].column, row),
        .cpu = (gint32)weft_column_get_signed(&cursor->chunk->cpus, index),
        .trace = cursor->number,
        .kind = kind,
    };
}

/* There are more columns in use than the processor follows by itself. */
static void
prefetch(const WeftColumn *column, gsize row)
{
    __builtin_prefetch((const void *)((guintptr)column->data + row * column->width + CACHE_LINE));
}

/* An event marks each kind of step at most once, and its rules are in order of kind. */
static void
read_ahead(WeftStepReader *self, Cursor *cursor)
{
    WeftClusterStep *step = cursor->steps;

    while (step < cursor->steps + STEPS_AHEAD && advance(self, cursor)) {
        const WeftStepRule *rule = cursor->group->rules, *end = rule + cursor->group->n_rules;

        prefetch(&cursor->group->id[0], cursor->group->n_seen);
        prefetch(&cursor->group->sources[WEFT_STEP_PEER].column, cursor->group->n_seen);
        for (const WeftClusterStep *first = step; rule < end; rule++) {
            if ((step == first || step[-1].kind != rule->kind) && obeys(cursor, rule))
                read_step(self, cursor, rule->kind, step++);
        }
    }
    cursor->next = cursor->steps;
    cursor->end = step;
}

static inline Turn
get_turn(const Cursor *cursor)
{
    return (Turn){cursor->next != cursor->end ? cursor->next->time_ns : G_MAXINT64 - 1, cursor->number};
}

/* Returns the winner, and leaves the loser in @other. Which is which cannot be predicted, so this has no branch. */
static inline Turn
compete(Turn one, Turn *other)
{
    gint64 swaps = -(gint64)(other->time_ns < one.time_ns + (other->cursor < one.cursor));
    Turn change = {(one.time_ns ^ other->time_ns) & swaps, (one.cursor ^ other->cursor) & swaps};

    *other = (Turn){other->time_ns ^ change.time_ns, other->cursor ^ change.cursor};
    return (Turn){one.time_ns ^ change.time_ns, one.cursor ^ change.cursor};
}

/* Match m is between the winners of 2m and 2m + 1, and the cursors come after the matches. Returns the winner. */
static Turn
play(WeftStepReader *self, guint match)
{
    if (match >= self->n_cursors)
        return get_turn(&self->cursors[match - self->n_cursors]);
    self->tournament[match] = play(self, 2 * match);
    return compete(play(self, 2 * match + 1), &self->tournament[match]);
}

WeftStepReader *
weft_step_reader_new(const WeftExperiment *experiment, const WeftClusterScheme *scheme, WeftStringPool *words)
{
    guint count = weft_experiment_get_n_traces(experiment);
    WeftStepReader *self = g_new(WeftStepReader, 1);

    *self = (WeftStepReader){scheme, words, g_new(Cursor, count), count, g_new(Turn, count)};
    for (guint i = 0; i < count; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        const char *host = weft_experiment_get_host(experiment, trace->host)->name;
        const char *name = *host != '\0' ? host : trace->name;
        Cursor *cursor = &self->cursors[i];

        *cursor = (Cursor){trace, i, weft_string_pool_add(words, name, strlen(name))};
        if (enter_chunk(self, cursor)) {
            cursor->steps = g_new(WeftClusterStep, STEPS_AHEAD + WEFT_N_STEP_KINDS);
            read_ahead(self, cursor);
        }
    }
    self->tournament[0] = play(self, 1);
    return self;
}

void
weft_step_reader_free(WeftStepReader *self)
{
    for (guint i = 0; i < self->n_cursors; i++) {
        g_free(self->cursors[i].groups);
        g_free(self->cursors[i].steps);
    }
    g_free(self->cursors);
    g_free(self->tournament);
    g_clear_pointer(&self->last_words, g_hash_table_unref);
    g_free(self);
}

guint
weft_step_reader_read(WeftStepReader *self, WeftClusterStep *steps, guint room)
{
    Turn *tournament = self->tournament, winner = tournament[0];
    guint count = 0;

    while (count < room) {
        Cursor *cursor = &self->cursors[winner.cursor];

        if (cursor->next == cursor->end)
            break;
        steps[count++] = *cursor->next++;
        if (G_UNLIKELY(cursor->next == cursor->end))
            read_ahead(self, cursor);
        winner = get_turn(cursor);
        for (guint match = (self->n_cursors + cursor->number) / 2; match > 0; match /= 2)
            winner = compete(winner, &tournament[match]);
    }
    tournament[0] = winner;
    return count;
}

void
weft_step_append_id(const WeftExperiment *experiment, const WeftClusterScheme *scheme, guint64 place, GString *out)
{
    g_autoptr(WeftCursor) cursor =
        weft_cursor_new(weft_experiment_get_trace(experiment, (guint)(place >> TRACE_SHIFT))->store,
                        place & ((G_GUINT64_CONSTANT(1) << TRACE_SHIFT) - 1));
    WeftEvent event;

    if (!weft_cursor_next(cursor, &event))
        return;

    const WeftStepClass *class = g_hash_table_lookup(scheme->classes, event.class);

    for (guint i = 0; class->id[i] != NULL; i++) {
        WeftColumn column = weft_chunk_get_column(event.chunk, event.group, class->id[i]->column);
        char room[NUMBER_SIZE];

        g_string_append(g_string_append(out, i > 0 ? "." : ""),
                        spell(class->id[i], event.chunk, weft_column_get(&column, event.row), room));
    }
}
