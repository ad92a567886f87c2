/* The installed XSD is the grammar, written out. Run this with WEFT_WRITE_SCHEMA=1 to write it anew. */
#include "testing.h"
#include "xml-grammar.h"

#include <libxml/xmlschemas.h>

static void
append_children(GString *out, const WeftXmlRule *rule)
{
    gboolean repeats = FALSE, needs_any = FALSE;

    if (rule->children[0].name == NULL)
        return;
    for (const WeftXmlChildRule *child = rule->children; child->name != NULL; child++) {
        repeats |= child->max > 1;
        needs_any |= child->use == WEFT_XML_REQUIRED;
    }

    /* XSD 1.0 can count children that come in any order only if none repeats. */
    if (repeats)
        g_string_append_printf(out, "    <xs:choice minOccurs=\"%d\" maxOccurs=\"unbounded\">\n", needs_any);
    else
        g_string_append(out, "    <xs:all>\n");
    for (const WeftXmlChildRule *child = rule->children; child->name != NULL; child++)
        g_string_append_printf(out, "      <xs:element name=\"%s\" type=\"%s\"%s/>\n", child->name,
                               child->rule->type_name,
                               repeats || child->use == WEFT_XML_REQUIRED ? "" : " minOccurs=\"0\"");
    g_string_append_printf(out, "    </xs:%s>\n", repeats ? "choice" : "all");
}

static void
append_attribute(GString *out, const WeftXmlAttributeRule *attribute)
{
    g_string_append_printf(out, "    <xs:attribute name=\"%s\"%s", attribute->name,
                           attribute->use == WEFT_XML_REQUIRED ? " use=\"required\"" : "");
    if (attribute->choices == NULL) {
        g_string_append_printf(out, " type=\"xs:%s\"/>\n",
                               attribute->holds == WEFT_XML_HOLDS_INTEGER   ? "integer"
                               : attribute->holds == WEFT_XML_HOLDS_BOOLEAN ? "boolean"
                                                                            : "string");
        return;
    }
    g_string_append(out, ">\n      <xs:simpleType>\n        <xs:restriction base=\"xs:string\">\n");
    for (const char *const *choice = attribute->choices; *choice != NULL; choice++)
        g_string_append_printf(out, "          <xs:enumeration value=\"%s\"/>\n", *choice);
    g_string_append(out, "        </xs:restriction>\n      </xs:simpleType>\n    </xs:attribute>\n");
}

static char *
dup_schema(void)
{
    g_autoptr(GPtrArray) rules = weft_xml_grammar_list_rules();
    GString *out = g_string_new(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<!-- Weft's analysis files, for editors. `weft check` also checks names, counts and scripts. -->\n"
        "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n"
        "  <xs:element name=\"tmfxml\" type=\"root\"/>\n");

    for (guint i = 0; i < rules->len; i++) {
        const WeftXmlRule *rule = rules->pdata[i];

        g_string_append_printf(out,
                               "\n  <xs:complexType name=\"%s\">\n"
                               "    <xs:annotation><xs:documentation>%s</xs:documentation></xs:annotation>\n",
                               rule->type_name, rule->summary);
        append_children(out, rule);
        for (const WeftXmlAttributeRule *attribute = rule->attributes; attribute->name != NULL; attribute++)
            append_attribute(out, attribute);
        if (rule->takes_any_attribute)
            g_string_append(out, "    <xs:anyAttribute processContents=\"skip\"/>\n");
        g_string_append(out, "  </xs:complexType>\n");
    }
    return g_string_free(g_string_append(out, "</xs:schema>\n"), FALSE);
}

WEFT_TEST(schema_agrees_with_the_grammar)
{
    g_autofree char *expected = dup_schema();
    g_autofree char *installed = NULL;

    if (g_getenv("WEFT_WRITE_SCHEMA") != NULL)
        assert_true(g_file_set_contents(SCHEMA_PATH, expected, -1, NULL));
    assert_true(g_file_get_contents(SCHEMA_PATH, &installed, NULL, NULL));
    assert_string_equal(installed, expected);
}

WEFT_TEST(schema_is_valid)
{
    xmlSchemaParserCtxt *parser = xmlSchemaNewParserCtxt(SCHEMA_PATH);
    xmlSchema *schema = xmlSchemaParse(parser);

    assert_non_null(schema);
    xmlSchemaFree(schema);
    xmlSchemaFreeParserCtxt(parser);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(schema_agrees_with_the_grammar),
        cmocka_unit_test(schema_is_valid),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
