/* binding.h: what a program's names mean for one class of events. Worked out once a class, never once an event. */
#pragma once

#include "compile/program.h"
#include "kernel-class.h"

/* A class under its own name and, if another tracer recorded it, under LTTng's. */
typedef struct {
    const WeftEventClass *class;
    WeftKernelClass kernel;
    gboolean is_user_space;
    const char *lttng_name; /* or NULL */
} WeftXmlClass;

WeftXmlClass weft_xml_class_make(const WeftStore *store, guint index, WeftArena *arena);

/* A NULL @selector matches every class. */
gboolean weft_xml_class_matches(const WeftXmlClass *self, const WeftXmlSelector *selector);

/* What `eventName` gives: LTTng's name if @program matches the class by that alone. */
const char *weft_xml_class_get_name(const WeftXmlClass *self, const WeftXmlProgram *program);

/* The kinds up to WEFT_XML_FIELD_COMPOUND are fields that the event itself has. */
typedef enum {
    WEFT_XML_FIELD_UNBOUND,
    WEFT_XML_FIELD_INTEGER,
    WEFT_XML_FIELD_STRING,
    WEFT_XML_FIELD_COMPOUND, /* any other, or one inside a variant */
    WEFT_XML_FIELD_CPU,
    WEFT_XML_FIELD_CPU_ID,
    WEFT_XML_FIELD_TIME,
    WEFT_XML_FIELD_HOST,
    WEFT_XML_FIELD_EVENT_NAME,
    WEFT_XML_FIELD_CONTENTS,
    WEFT_XML_FIELD_TID,
    WEFT_XML_FIELD_PID,
    WEFT_XML_FIELD_PRIORITY,
    WEFT_XML_FIELD_ABSENT,
} WeftXmlFieldKind;

typedef struct {
    WeftXmlFieldKind kind;
    const WeftField *field; /* for a thread or a process, the context to fall back on, or NULL */
    const char *rest;       /* the dotted path on from a variant, or NULL */
} WeftXmlFieldBinding;

WeftXmlFieldBinding weft_xml_class_bind_field(const WeftXmlClass *self, const char *name);

/* What @name means when no field of the event has it. */
WeftXmlFieldKind weft_xml_find_aspect(const char *name);

/* The child of @field that the dotted *@path begins with, or NULL. Moves *@path on; to NULL after its last part. */
const WeftField *weft_xml_follow_name(const WeftField *field, const char **path);
