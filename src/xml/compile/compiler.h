/* compiler.h: turns the elements of one analysis into a program.
 *
 * It goes on after an error, with a harmless stand-in, so that one pass finds every error. What the grammar has
 * reported already is not reported again. */
#pragma once

#include "program.h"
#include "syntax/element.h"
#include "syntax/load.h"

/* Distinct texts, numbered in order of arrival. */
typedef struct {
    GPtrArray *texts;
    GHashTable *numbers;
} WeftXmlTextList;

typedef struct {
    WeftXmlLoad *load;
    WeftXmlProgram *program;
    GArray *sites;
    GPtrArray *selectors;
    WeftXmlTextList strings;
    WeftXmlTextList fields;

    /* By name. */
    GHashTable *defined_values;
    GHashTable *locations;
    GHashTable *mappings;
    GHashTable *tests;
    GHashTable *actions;
    GHashTable *unused_tests; /* the elements that nothing has named yet */
    GHashTable *unused_actions;
    GHashTable *state_names; /* of all state machines */
    GHashTable *segment_fields;

    gboolean is_in_test;
} WeftXmlCompiler;

#define weft_xml_compiler_new0(self, Type, count) weft_arena_new0((self)->load->arena, Type, count)

const WeftXmlProgram *weft_xml_compile(WeftXmlLoad *load, const WeftXmlElement *analysis);

/* compiler.c */
guint weft_xml_compiler_add_site(WeftXmlCompiler *self, WeftXmlSiteKind kind, WeftXmlPlace place, const char *name);
guint weft_xml_text_list_add(WeftXmlTextList *self, const char *text);

/* Files @item under the element's @attribute, in place of any earlier one. */
void weft_xml_compiler_define(WeftXmlCompiler *self, GHashTable *names, const WeftXmlElement *element,
                              const char *attribute, gconstpointer item);

/* NULL after an error. @complaint is translated, such as "there is no location". */
gconstpointer weft_xml_compiler_look_up(WeftXmlCompiler *self, GHashTable *names, const char *name, WeftXmlPlace place,
                                        const char *complaint);
char *weft_xml_compiler_dup_hint(WeftXmlCompiler *self, GHashTable *names, const char *name);

/* selector.c. With @splits, every "|" sets a whole pattern apart. */
const WeftXmlSelector *weft_xml_compile_selector(WeftXmlCompiler *self, const WeftXmlElement *element,
                                                 const char *attribute, gboolean splits);

/* values.c */
typedef enum {
    WEFT_XML_VALUE_PLAIN = 0,
    WEFT_XML_VALUE_RAW = 1,   /* `mappingGroup` and `forcedType` do not apply */
    WEFT_XML_VALUE_EXACT = 2, /* a conversion follows, so a script's integer need not become a double */
} WeftXmlValueFlags;

void weft_xml_needs_add(WeftXmlNeeds *self, WeftXmlNeeds other);
const WeftXmlExpr *weft_xml_compile_value(WeftXmlCompiler *self, const WeftXmlElement *element,
                                          WeftXmlValueFlags flags);

/* A constant of @kind, or a field, from an attribute that may name a defined value. */
const WeftXmlExpr *weft_xml_compile_literal(WeftXmlCompiler *self, const WeftXmlElement *element, WeftXmlKind kind);
const WeftXmlExpr *weft_xml_compile_field(WeftXmlCompiler *self, const WeftXmlElement *element, const char *attribute);
const WeftXmlExpr *weft_xml_make_string(WeftXmlCompiler *self, const char *text);
const WeftXmlExpr *weft_xml_make_query(WeftXmlCompiler *self, const WeftXmlPath *path, WeftXmlPlace place);
const WeftXmlExpr *weft_xml_make_conversion(WeftXmlCompiler *self, const WeftXmlExpr *operand, WeftXmlKind target,
                                            WeftXmlPlace place);
WeftXmlKind weft_xml_kind_from_name(const char *name);

/* The path that the `stateAttribute` children of @element spell. */
const WeftXmlPath *weft_xml_compile_path(WeftXmlCompiler *self, const WeftXmlElement *element);
const WeftXmlPath *weft_xml_make_scenario_path(WeftXmlCompiler *self, const char *const *names, WeftXmlPlace place);
const WeftXmlMapping *weft_xml_compile_mapping(WeftXmlCompiler *self, const WeftXmlElement *element);

/* conditions.c. @holder is an `if` or a `not`. */
const WeftXmlCondition *weft_xml_compile_condition(WeftXmlCompiler *self, const WeftXmlElement *holder);
WeftXmlCondition *weft_xml_make_junction(WeftXmlCompiler *self, WeftXmlConditionKind kind,
                                         const WeftXmlCondition *const *operands, guint n_operands);

/* changes.c. @element is an `eventHandler` or an `action`. */
const WeftXmlChange *weft_xml_compile_block(WeftXmlCompiler *self, const WeftXmlElement *element);
const WeftXmlChange *weft_xml_make_block(WeftXmlCompiler *self, const GPtrArray *changes, WeftXmlPlace place);

/* Returns the name's number in the strings. */
guint weft_xml_add_segment_field(WeftXmlCompiler *self, const char *name, WeftXmlPlace place);

/* pattern.c */
void weft_xml_compile_pattern(WeftXmlCompiler *self, const WeftXmlElement *pattern);

/* sieve.c */
void weft_xml_compile_sieves(WeftXmlCompiler *self, WeftXmlState *state);
