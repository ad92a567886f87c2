/* ctf-schema.h: what a trace's metadata says, in the same terms for CTF 1.8 and CTF 2. Immutable once finished. */
#pragma once

#include "arena.h"
#include "event-class.h"

/* Limits; docs/formats.md lists them. A type's fields are counted with every alias expanded. */
#define WEFT_CTF_MAX_METADATA_BYTES (64u << 20)
#define WEFT_CTF_MAX_DEPTH WEFT_FIELD_MAX_DEPTH
#define WEFT_CTF_MAX_TYPE_FIELDS 65536u
#define WEFT_CTF_MAX_TRACE_FIELDS (4u << 20)
#define WEFT_CTF_MAX_NAME_BYTES (128u << 20) /* of fields and labels, in a type or in a trace */
#define WEFT_CTF_MAX_CHANNELS 65536u
#define WEFT_CTF_MAX_ENVIRONMENT 4096u
#define WEFT_CTF_MAX_ALIGN_BITS (1u << 20)

#define WEFT_CTF_UUID_SIZE 16

typedef enum {
    WEFT_CTF_INTEGER,
    WEFT_CTF_VARINT, /* LEB128 */
    WEFT_CTF_FLOAT,
    WEFT_CTF_STRING, /* up to a NUL */
    WEFT_CTF_TEXT,   /* a number of bytes, of which those before the first NUL count */
    WEFT_CTF_STRUCT,
    WEFT_CTF_ARRAY,
    WEFT_CTF_VARIANT,
} WeftCtfKind;

typedef enum {
    WEFT_CTF_TRACE_ORDER,
    WEFT_CTF_LITTLE_ENDIAN,
    WEFT_CTF_BIG_ENDIAN,
} WeftCtfByteOrder;

/* In the order of their bytes. */
typedef enum {
    WEFT_CTF_PACKET_HEADER,
    WEFT_CTF_PACKET_CONTEXT,
    WEFT_CTF_EVENT_HEADER,
    WEFT_CTF_COMMON_CONTEXT,
    WEFT_CTF_SPECIFIC_CONTEXT,
    WEFT_CTF_PAYLOAD,
    WEFT_CTF_N_SCOPES,
} WeftCtfScope;

/* What a field of a header or of a packet's context means to the reader. */
typedef enum {
    WEFT_CTF_ROLE_MAGIC,
    WEFT_CTF_ROLE_UUID,
    WEFT_CTF_ROLE_CHANNEL_ID,
    WEFT_CTF_ROLE_STREAM_ID,
    WEFT_CTF_ROLE_PACKET_BITS,
    WEFT_CTF_ROLE_CONTENT_BITS,
    WEFT_CTF_ROLE_TIME,
    WEFT_CTF_ROLE_END_TIME,
    WEFT_CTF_ROLE_DISCARDED,
    WEFT_CTF_ROLE_SEQUENCE,
    WEFT_CTF_ROLE_CPU,
    WEFT_CTF_ROLE_EVENT_ID,
    WEFT_CTF_N_ROLES,
} WeftCtfRole;

#define WEFT_CTF_ROLE_BIT(role) (1u << (role))

typedef enum {
    WEFT_CTF_FROM_SCOPE,
    WEFT_CTF_FROM_PARENT,  /* the structure that holds the field */
    WEFT_CTF_FROM_NEAREST, /* the nearest structure, then earlier scope, that has the first name */
} WeftCtfOrigin;

/* Where an earlier field is that gives a length or chooses an option. */
typedef struct {
    WeftCtfOrigin origin;
    WeftCtfScope scope;
    const char **names; /* NULL steps up to the enclosing structure */
    guint n_names;
    gboolean names_options; /* it may name the option where it passes through a variant */
} WeftCtfPath;

typedef struct WeftCtfType WeftCtfType;

typedef struct {
    const char *name;
    const char *written_name; /* with the underscore that TSDL escapes names with */
    const WeftCtfType *type;
    const WeftLabel *ranges; /* the values that choose this option; if NULL, those of the tag's label of its name */
    guint n_ranges;
} WeftCtfMember;

/* Aliases share types, so a type does not know where it is used. */
struct WeftCtfType {
    WeftCtfKind kind;
    guint align; /* in bits */
    guint bits;  /* of a number, or of a string's code unit */
    guint exponent_bits;
    guint base;
    WeftCtfByteOrder byte_order;
    gboolean is_signed;
    gboolean is_boolean;
    gboolean is_character;
    gboolean is_bit_map;  /* see WeftField */
    gboolean is_reversed; /* its bits run the other way than is usual for its byte order */
    gboolean is_optional; /* a variant that may choose nothing */
    guint roles;          /* of WEFT_CTF_ROLE_BIT() */
    const char *clock_name;
    const WeftLabel *labels;
    guint n_labels;
    const WeftCtfMember *members; /* an array has one */
    guint n_members;
    guint64 length;          /* of an array or text that has no @path */
    const WeftCtfPath *path; /* to its length or tag */
    guint depth;
    guint n_fields;
    guint64 n_name_bytes;
    guint inner_roles; /* its own and those of all its fields */
};

/* The one member of an array of bytes. */
extern const WeftCtfMember weft_ctf_blob_element;

typedef struct {
    const char *name;
    const char *uuid; /* or "" */
    guint64 frequency_hz;
    gint64 offset_s;
    gint64 offset_cycles;
    gboolean is_offset_too_large;
} WeftCtfClock;

typedef struct {
    const char *name;
    guint64 id;
    guint64 channel_id;
    const WeftCtfType *context; /* like all scopes, a structure or NULL */
    const WeftCtfType *payload;
    gsize place; /* where the metadata declares it */
} WeftCtfEvent;

/* CTF calls this a stream class. */
typedef struct {
    guint64 id;
    const WeftCtfType *packet_context;
    const WeftCtfType *event_header;
    const WeftCtfType *event_context;
    const WeftCtfClock *clock;  /* or NULL */
    const WeftCtfEvent *events; /* in order of id */
    guint n_events;
    gsize place;
} WeftCtfChannel;

typedef struct {
    WeftArena *arena;
    const char *format;
    gboolean is_big_endian;
    gboolean has_uuid;
    guint8 uuid[WEFT_CTF_UUID_SIZE];
    const WeftCtfType *packet_header;
    GPtrArray *environment; /* keys and values by turns, then NULL */
    GArray *channels;       /* of WeftCtfChannel, in order of id once finished */
    GArray *events;         /* of WeftCtfEvent */
    gsize n_text_bytes;
    guint64 effort; /* of adding types so far, whether or not events use them */
} WeftCtfSchema;

WeftCtfSchema *weft_ctf_schema_new(const char *format);
void weft_ctf_schema_free(WeftCtfSchema *self);

/* The schema's own copy of @type, with what follows from its members filled in. Fails beyond a limit. A number that
 * is wider than 64 bits becomes an array of its bytes. */
const WeftCtfType *weft_ctf_schema_add_type(WeftCtfSchema *self, const WeftCtfType *type, GError **error);
const WeftCtfType *weft_ctf_schema_add_array(WeftCtfSchema *self, WeftCtfType array, const WeftCtfType *element,
                                             GError **error);

/* Takes the two strings, which are in the schema's memory. Fails beyond the limit. */
gboolean weft_ctf_schema_add_environment(WeftCtfSchema *self, const char *key, const char *value, GError **error);

/* Gives each channel its events. On failure @place is that of the declaration at fault. */
gboolean weft_ctf_schema_finish(WeftCtfSchema *self, gsize *place, GError **error);

const char *weft_ctf_schema_get_environment(const WeftCtfSchema *self, const char *key);
const char *weft_ctf_schema_get_host_name(const WeftCtfSchema *self);

gboolean weft_ctf_schema_is_from_lttng(const WeftCtfSchema *self);

/* Of the boot during which the trace was recorded, or "". */
const char *weft_ctf_schema_get_boot_id(const WeftCtfSchema *self);

/* In the schema's memory. */
const char *weft_ctf_schema_format_uuid(WeftCtfSchema *self, const guint8 *uuid);

/* NULL if there is none with that id. */
const WeftCtfChannel *weft_ctf_schema_find_channel(const WeftCtfSchema *self, guint64 id);
const WeftCtfEvent *weft_ctf_channel_find_event(const WeftCtfChannel *self, guint64 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCtfSchema, weft_ctf_schema_free)
