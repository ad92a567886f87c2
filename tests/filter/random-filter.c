#include "random-filter.h"

#include <math.h>

static guint
pick(GRand *random, gsize count)
{
    return (guint)g_rand_int_range(random, 0, (gint32)count);
}

/* Its first letter keeps it from being read as a number, or found among the digits of one. */
static void
make_text_test(Plain *test, GRand *random, const char *text)
{
    static const PlainKind kinds[] = {PLAIN_EQUAL,    PLAIN_EQUAL,    PLAIN_NOT_EQUAL, PLAIN_LESS,
                                      PLAIN_AT_LEAST, PLAIN_CONTAINS, PLAIN_STARTS,    PLAIN_SEARCH};
    gsize length = 0;

    while (length < sizeof test->text - 2 && (g_ascii_isalnum(text[length]) || text[length] == '_'))
        length++;
    if (length < 2 || !g_ascii_isalpha(*text))
        length = strlen(text = "none");
    test->kind = kinds[pick(random, G_N_ELEMENTS(kinds))];

    gboolean is_cut = g_rand_boolean(random);

    g_strlcpy(test->text, text, 1 + (is_cut ? 2 + pick(random, length - 1) : length));
    if (is_cut && test->kind <= PLAIN_NOT_EQUAL)
        g_strlcat(test->text, "*", sizeof test->text);
    if (test->kind == PLAIN_SEARCH)
        test->n_steps = 0;
}

static void
make_number_test(Plain *test, GRand *random, long double number)
{
    static const long double nudges[] = {0, 0, 0, 1, -1, 0.5, 300, -70000};

    number = isfinite(number) && fabsl(number) < 1e20L ? number : 0;
    test->kind = PLAIN_PRESENT + pick(random, PLAIN_MASKED - PLAIN_PRESENT + 1);
    test->number = number + nudges[pick(random, G_N_ELEMENTS(nudges))];
    if (test->number != floorl(test->number))
        test->number = (double)test->number;
    test->high = floorl(test->number) + pick(random, 1000);
    test->other = floorl(number);
    if (test->kind == PLAIN_MASKED) {
        test->mask = (guint64)(1 + pick(random, 7)) << (g_rand_boolean(random) ? 0 : pick(random, 62));
        test->number = (guint64)fmodl(fabsl(number), 0x1p64L) & test->mask;
    }
}

static void
make_field_test(Plain *test, GRand *random, const WeftEvent *event)
{
    test->scope = pick(random, 4) == 0 ? WEFT_SCOPE_CONTEXT : WEFT_SCOPE_PAYLOAD;

    WeftValue value = weft_event_get_scope(event, test->scope);

    while (weft_value_get_n_children(&value) > 0 && value.field->kind >= WEFT_FIELD_STRUCT &&
           test->n_steps < PLAIN_MAX_STEPS) {
        guint index = pick(random, weft_value_get_n_children(&value));
        gboolean is_array = value.field->kind == WEFT_FIELD_ARRAY;

        value = weft_value_get_child(&value, index);
        if (!is_array)
            test->steps[test->n_steps++] = (PlainStep){value.field->name};
        else if (value.field->kind == WEFT_FIELD_ARRAY || g_rand_boolean(random))
            test->steps[test->n_steps++] = (PlainStep){NULL, (int)index};
        else
            test->steps[test->n_steps++] = (PlainStep){NULL, -1};
    }

    const WeftField *field = value.field;

    if (field->kind >= WEFT_FIELD_STRUCT)
        test->kind = PLAIN_PRESENT;
    else if (field->kind == WEFT_FIELD_STRING)
        make_text_test(test, random, weft_value_get_string(&value));
    else if (field->n_labels > 0 && g_rand_boolean(random))
        make_text_test(test, random, field->labels[pick(random, field->n_labels)].text);
    else
        make_number_test(test, random, plain_read_number(&value));

    /* Without its last step, it asks about an array as a whole. */
    if (test->kind == PLAIN_PRESENT && test->n_steps > 0 && test->steps[test->n_steps - 1].index < 0)
        test->n_steps--;
}

static Plain *
new_test(GRand *random, const WeftListedEvent *listed)
{
    static const PlainSubject subjects[] = {PLAIN_OF_NAME, PLAIN_OF_CPU, PLAIN_OF_TIME};
    guint choice = pick(random, 10);
    Plain *test = plain_new((Plain){.subject = choice < G_N_ELEMENTS(subjects) ? subjects[choice] : PLAIN_OF_FIELD});

    if (test->subject == PLAIN_OF_FIELD)
        make_field_test(test, random, &listed->event);
    else if (test->subject == PLAIN_OF_NAME)
        make_text_test(test, random, listed->event.class->name);
    else
        make_number_test(test, random, test->subject == PLAIN_OF_CPU ? listed->event.cpu : listed->time_ns);
    return test;
}

Plain *
random_filter_new(GRand *random, const GArray *events, guint depth)
{
    if (depth == 0 || pick(random, 4) == 0)
        return new_test(random, &g_array_index(events, WeftListedEvent, pick(random, events->len)));

    Plain *self = plain_new((Plain){.kind = pick(random, PLAIN_NOT + 1)});

    self->left = random_filter_new(random, events, depth - 1);
    if (self->kind != PLAIN_NOT)
        self->right = random_filter_new(random, events, depth - 1);
    return self;
}
