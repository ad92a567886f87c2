#include "ctf-schema.h"

#include "reader.h"

#include <stdlib.h>

/* What a label or a range counts for besides its text. */
#define RANGE_BYTES sizeof(WeftLabel)

/* Declaring a type costs about as much as going through this many members. */
#define TYPE_EFFORT 16
#define MAX_EFFORT ((guint64)TYPE_EFFORT * WEFT_CTF_MAX_TRACE_FIELDS)

static const WeftCtfType byte = {WEFT_CTF_INTEGER, .align = 1, .bits = 8, .base = 16, .depth = 1, .n_fields = 1};

const WeftCtfMember weft_ctf_blob_element = {"", "", &byte};

WeftCtfSchema *
weft_ctf_schema_new(const char *format)
{
    WeftCtfSchema *self = g_new0(WeftCtfSchema, 1);

    self->arena = weft_arena_new();
    self->format = format;
    self->environment = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    self->channels = g_array_sized_new(FALSE, FALSE, sizeof(WeftCtfChannel), 1);
    self->events = g_array_sized_new(FALSE, FALSE, sizeof(WeftCtfEvent), 1);
    return self;
}

void
weft_ctf_schema_free(WeftCtfSchema *self)
{
    g_ptr_array_unref(self->environment);
    g_array_unref(self->channels);
    g_array_unref(self->events);
    weft_arena_free(self->arena);
    g_free(self);
}

static gboolean
check_name_bytes(guint64 n_bytes, GError **error)
{
    return n_bytes <= WEFT_CTF_MAX_NAME_BYTES ||
           weft_reader_fail(error, _("the names of fields and labels add up to more than %u MiB"),
                            WEFT_CTF_MAX_NAME_BYTES >> 20);
}

static gboolean
fail_for_total(GError **error)
{
    return weft_reader_fail(error, _("the trace has more than %u fields"), WEFT_CTF_MAX_TRACE_FIELDS);
}

/* Fills in what follows from the members and labels of @type. */
static gboolean
sum_up(WeftCtfSchema *self, WeftCtfType *type, GError **error)
{
    guint64 own_bytes = 0;

    type->depth = type->n_fields = 1;
    type->n_name_bytes = 0;
    type->inner_roles = type->roles;
    for (guint i = 0; i < type->n_labels && own_bytes <= WEFT_CTF_MAX_NAME_BYTES; i++)
        own_bytes += strlen(type->labels[i].text) + RANGE_BYTES;
    for (const WeftCtfMember *member = type->members; member != NULL && member < type->members + type->n_members;
         member++) {
        if (type->kind != WEFT_CTF_VARIANT)
            type->align = MAX(type->align, member->type->align);
        type->depth = MAX(type->depth, member->type->depth + 1);
        type->n_fields += member->type->n_fields;
        type->n_name_bytes += member->type->n_name_bytes;
        type->inner_roles |= member->type->inner_roles;
        own_bytes += strlen(member->name) + member->n_ranges * RANGE_BYTES;
        if (type->depth > WEFT_CTF_MAX_DEPTH)
            return weft_reader_fail(error, _("types are nested more than %u deep"), WEFT_CTF_MAX_DEPTH);
        if (type->n_fields > WEFT_CTF_MAX_TYPE_FIELDS)
            return weft_reader_fail(error, _("a type has more than %u fields"), WEFT_CTF_MAX_TYPE_FIELDS);
    }
    type->n_name_bytes += own_bytes;
    self->effort += TYPE_EFFORT + type->n_members + own_bytes / RANGE_BYTES;
    return check_name_bytes(type->n_name_bytes, error) && (self->effort <= MAX_EFFORT || fail_for_total(error));
}

const WeftCtfType *
weft_ctf_schema_add_type(WeftCtfSchema *self, const WeftCtfType *type, GError **error)
{
    if (type->align == 0 || (type->align & (type->align - 1)) != 0 || type->align > WEFT_CTF_MAX_ALIGN_BITS) {
        weft_reader_fail(error, _("an alignment must be a power of two, up to %u"), WEFT_CTF_MAX_ALIGN_BITS);
        return NULL;
    }
    if (type->bits > 64) {
        if (type->bits % 8 == 0)
            return weft_ctf_schema_add_array(self, (WeftCtfType){.align = type->align, .length = type->bits / 8}, &byte,
                                             error);
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, _("numbers of %u bits are not supported"), type->bits);
        return NULL;
    }

    WeftCtfType *copy = weft_arena_copy(self->arena, type, sizeof *type);

    return sum_up(self, copy, error) ? copy : NULL;
}

const WeftCtfType *
weft_ctf_schema_add_array(WeftCtfSchema *self, WeftCtfType array, const WeftCtfType *element, GError **error)
{
    WeftCtfMember member = {"", "", element};

    array.kind = WEFT_CTF_ARRAY;
    array.members = weft_arena_copy(self->arena, &member, sizeof member);
    array.n_members = 1;
    return weft_ctf_schema_add_type(self, &array, error);
}

static int
compare_channels(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftCtfChannel *)a)->id, ((const WeftCtfChannel *)b)->id);
}

static int
compare_events(gconstpointer a, gconstpointer b)
{
    const WeftCtfEvent *left = a;
    const WeftCtfEvent *right = b;

    return left->channel_id != right->channel_id ? WEFT_COMPARE(left->channel_id, right->channel_id)
                                                 : WEFT_COMPARE(left->id, right->id);
}

const WeftCtfChannel *
weft_ctf_schema_find_channel(const WeftCtfSchema *self, guint64 id)
{
    WeftCtfChannel key = {.id = id};

    return bsearch(&key, self->channels->data, self->channels->len, sizeof key, compare_channels);
}

const WeftCtfEvent *
weft_ctf_channel_find_event(const WeftCtfChannel *self, guint64 id)
{
    WeftCtfEvent key = {.id = id, .channel_id = self->id};

    return self->n_events > 0 ? bsearch(&key, self->events, self->n_events, sizeof key, compare_events) : NULL;
}

typedef struct {
    guint64 n_fields;
    guint64 n_name_bytes;
} Total;

/* Adds what a plan for @event has, or one for the headers of @channel alone. */
static gboolean
add_to_total(Total *total, const WeftCtfSchema *self, const WeftCtfChannel *channel, const WeftCtfEvent *event,
             GError **error)
{
    const WeftCtfType *scopes[] = {self->packet_header,
                                   channel->packet_context,
                                   channel->event_header,
                                   channel->event_context,
                                   event != NULL ? event->context : NULL,
                                   event != NULL ? event->payload : NULL};

    for (guint i = 0; i < G_N_ELEMENTS(scopes); i++) {
        total->n_fields += scopes[i] != NULL ? scopes[i]->n_fields : 0;
        total->n_name_bytes += scopes[i] != NULL ? scopes[i]->n_name_bytes : 0;
    }
    return check_name_bytes(total->n_name_bytes, error) &&
           (total->n_fields <= WEFT_CTF_MAX_TRACE_FIELDS || fail_for_total(error));
}

gboolean
weft_ctf_schema_finish(WeftCtfSchema *self, gsize *place, GError **error)
{
    Total total = {0};

    g_array_sort(self->channels, compare_channels);
    g_array_sort(self->events, compare_events);
    for (guint i = 0; i < self->channels->len; i++) {
        const WeftCtfChannel *channel = &g_array_index(self->channels, WeftCtfChannel, i);

        *place = channel->place;
        if (i > 0 && channel[-1].id == channel->id)
            return weft_reader_fail(error, _("two streams have the id %s"), WEFT_DIGITS(channel->id));
        if (i == WEFT_CTF_MAX_CHANNELS)
            return weft_reader_fail(error, _("the trace declares more than %u streams"), WEFT_CTF_MAX_CHANNELS);
        if (!add_to_total(&total, self, channel, NULL, error))
            return FALSE;
    }
    for (guint i = 0; i < self->events->len; i++) {
        const WeftCtfEvent *event = &g_array_index(self->events, WeftCtfEvent, i);
        WeftCtfChannel *channel = (WeftCtfChannel *)weft_ctf_schema_find_channel(self, event->channel_id);

        *place = event->place;
        if (channel == NULL)
            return weft_reader_fail(error, _("no stream has the id %s"), WEFT_DIGITS(event->channel_id));
        if (i > 0 && compare_events(event - 1, event) == 0)
            return weft_reader_fail(error, _("two events of a stream have the id %s"), WEFT_DIGITS(event->id));
        if (!add_to_total(&total, self, channel, event, error))
            return FALSE;
        if (channel->n_events++ == 0)
            channel->events = event;
    }
    return TRUE;
}

gboolean
weft_ctf_schema_add_environment(WeftCtfSchema *self, const char *key, const char *value, GError **error)
{
    if (self->environment->len == 2 * WEFT_CTF_MAX_ENVIRONMENT)
        return weft_reader_fail(error, _("the environment has more than %u entries"), WEFT_CTF_MAX_ENVIRONMENT);
    g_ptr_array_add(self->environment, (gpointer)key);
    g_ptr_array_add(self->environment, (gpointer)value);
    return TRUE;
}

const char *
weft_ctf_schema_get_environment(const WeftCtfSchema *self, const char *key)
{
    for (guint i = 0; i < self->environment->len; i += 2) {
        if (g_str_equal(self->environment->pdata[i], key))
            return self->environment->pdata[i + 1];
    }
    return NULL;
}

const char *
weft_ctf_schema_get_host_name(const WeftCtfSchema *self)
{
    const char *name = weft_ctf_schema_get_environment(self, "hostname");

    name = name != NULL ? name : weft_ctf_schema_get_environment(self, "host");
    return name != NULL ? name : "";
}

const char *
weft_ctf_schema_format_uuid(WeftCtfSchema *self, const guint8 *uuid)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < WEFT_CTF_UUID_SIZE; i++)
        g_string_append_printf(text, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid[i]);
    return weft_arena_strdup(self->arena, text->str);
}

gboolean
weft_ctf_schema_is_from_lttng(const WeftCtfSchema *self)
{
    const char *tracer = weft_ctf_schema_get_environment(self, "tracer_name");

    return tracer != NULL && g_str_has_prefix(tracer, "lttng");
}

const char *
weft_ctf_schema_get_boot_id(const WeftCtfSchema *self)
{
    guint n_channels = weft_ctf_schema_is_from_lttng(self) ? self->channels->len : 0;

    for (guint i = 0; i < n_channels; i++) {
        const WeftCtfClock *clock = g_array_index(self->channels, WeftCtfChannel, i).clock;

        if (clock != NULL)
            return clock->uuid;
    }
    return "";
}
