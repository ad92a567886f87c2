#include "habits.h"

#include "acts.h"

/* So many files of a kind in one folder, or peers on one port, make another no surprise. */
#define MANY 8
#define MANY_TEMPORARY 2

/* A word of so many hexadecimal digits is a hash or an id. */
#define MIN_HASH_LENGTH 8

struct WeftHabits {
    const WeftProfiles *baseline;
    const WeftProgramProfile *profile;
    GHashTable *shapes;   /* a set */
    GHashTable *families; /* to how many acts each has */
};

static const struct {
    const char *id;
    double score;
} grades[] = {
    [WEFT_ACT_IS_KNOWN] = {"known", 0},
    [WEFT_ACT_IS_RENUMBERED] = {"renumbered", 0.25},
    [WEFT_ACT_IS_ONE_OF_MANY] = {"one-of-many", 0.25},
    [WEFT_ACT_READS_OWN_FILE] = {"own-file", 0.25},
    [WEFT_ACT_IS_OTHERS] = {"new-to-program", 0.75},
    [WEFT_ACT_IS_NEW] = {"new", 1},
};

double
weft_strangeness_get_score(WeftStrangeness self)
{
    return grades[self].score;
}

const char *
weft_strangeness_get_id(WeftStrangeness self)
{
    return grades[self].id;
}

static const char *
get_resource(const char *act)
{
    return strchr(act, ' ') + 1;
}

static gboolean
is_temporary(const char *act)
{
    const char *path = get_resource(act);

    return g_str_has_prefix(path, "/tmp/") || g_str_has_prefix(path, "/var/tmp/") ||
           g_str_has_prefix(path, "/dev/shm/");
}

/* With its numbers taken out. NULL but for a file, since peers and programs differ by just those. */
static char *
dup_shape(const char *act)
{
    if (weft_verb_of_act(act) > WEFT_ACT_CHANGE)
        return NULL;

    GString *shape = g_string_new(NULL);

    while (*act != '\0') {
        gsize length = strspn(act, "0123456789abcdef");

        if (length < MIN_HASH_LENGTH)
            length = strspn(act, "0123456789");
        g_string_append_c(shape, length > 0 ? '\n' : *act);
        act += MAX(length, 1);
    }
    return g_string_free(shape, FALSE);
}

/* A file's verb, folder and suffix, or a peer's verb and port. NULL where every name matters: for programs, and where
 * settings and keys are kept. */
static char *
dup_family(const char *act)
{
    WeftVerb verb = weft_verb_of_act(act);
    const char *resource = get_resource(act), *slash = strrchr(resource, '/'), *port = strrchr(resource, ':');

    if (verb == WEFT_ACT_ACCEPT)
        return g_strdup("accept");
    if (verb == WEFT_ACT_CONNECT)
        return slash == NULL && port != NULL ? g_strconcat("connect ", port, NULL) : NULL;
    if (verb > WEFT_ACT_CHANGE || g_str_has_prefix(resource, "/etc/") || strstr(resource, "/.") != NULL ||
        *resource == '.')
        return NULL;

    const char *name = slash != NULL ? slash + 1 : resource, *suffix = strrchr(name, '.');

    /* mktemp puts its random letters where a suffix would be. */
    if (suffix == NULL || (is_temporary(act) && strlen(suffix) > strlen(".XXXXX")))
        suffix = "";
    return g_strdup_printf("%.*s\n%s", (int)(name - act), act, suffix);
}

WeftHabits *
weft_habits_new(const WeftProfiles *baseline, const WeftProgramProfile *profile)
{
    WeftHabits self = {baseline, profile, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    GHashTableIter iter;
    gpointer act;

    for (g_hash_table_iter_init(&iter, profile->acts); g_hash_table_iter_next(&iter, &act, NULL);) {
        char *shape = dup_shape(act), *family = dup_family(act);

        if (shape != NULL)
            g_hash_table_add(self.shapes, shape);
        if (family != NULL)
            g_hash_table_insert(self.families, family,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(self.families, family)) + 1));
    }
    return g_memdup2(&self, sizeof self);
}

void
weft_habits_free(WeftHabits *self)
{
    g_hash_table_unref(self->shapes);
    g_hash_table_unref(self->families);
    g_free(self);
}

static gboolean
has_act(G_GNUC_UNUSED gpointer program, gpointer profile, gpointer act)
{
    return g_hash_table_contains(((const WeftProgramProfile *)profile)->acts, act);
}

WeftStrangeness
weft_habits_judge(const WeftHabits *self, const char *act)
{
    if (g_hash_table_contains(self->profile->acts, act))
        return WEFT_ACT_IS_KNOWN;

    g_autofree char *shape = dup_shape(act);
    g_autofree char *family = dup_family(act);
    g_autofree char *writing = g_strconcat("write ", get_resource(act), NULL);

    if (shape != NULL && g_hash_table_contains(self->shapes, shape))
        return WEFT_ACT_IS_RENUMBERED;
    if (family != NULL &&
        GPOINTER_TO_UINT(g_hash_table_lookup(self->families, family)) >= (is_temporary(act) ? MANY_TEMPORARY : MANY))
        return WEFT_ACT_IS_ONE_OF_MANY;
    if (weft_verb_of_act(act) == WEFT_ACT_READ && g_hash_table_contains(self->profile->acts, writing))
        return WEFT_ACT_READS_OWN_FILE;
    return g_hash_table_find(self->baseline->programs, has_act, (gpointer)act) != NULL ? WEFT_ACT_IS_OTHERS
                                                                                       : WEFT_ACT_IS_NEW;
}
