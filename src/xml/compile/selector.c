#include "compiler.h"

#include <glib/gi18n-lib.h>

/* The limit keeps a pattern that backtracks without end from hanging the run; it then does not match. */
#define REGEX_START "(*LIMIT_MATCH=200000)\\A(?:"
#define REGEX_END ")\\z"

static GRegex *
compile_regex(const char *text, gboolean splits, GError **error)
{
    g_autoptr(GString) pattern = g_string_new(REGEX_START);

    for (; *text != '\0'; text++) {
        if (*text == '*')
            g_string_append(pattern, ".*");
        else if (*text == '|' && splits)
            g_string_append(pattern, REGEX_END "|\\A(?:");
        else
            g_string_append_c(pattern, *text);
    }
    return g_regex_new(g_string_append(pattern, REGEX_END)->str, G_REGEX_RAW, 0, error);
}

const WeftXmlSelector *
weft_xml_compile_selector(WeftXmlCompiler *self, const WeftXmlElement *element, const char *attribute, gboolean splits)
{
    WeftXmlSelector *selector = weft_xml_compiler_new0(self, WeftXmlSelector, 1);
    g_autoptr(GError) error = NULL;

    selector->index = self->selectors->len;
    selector->place = weft_xml_element_locate(element, attribute);
    selector->text = weft_xml_element_get_or(element, attribute, "");
    g_ptr_array_add(self->selectors, selector);
    if (strpbrk(selector->text, "\\^$.|?*+()[]{}") == NULL)
        return selector;
    selector->regex = compile_regex(selector->text, splits, &error);
    if (selector->regex != NULL) {
        g_ptr_array_add(self->load->regexes, selector->regex);
        return selector;
    }

    /* GLib's message quotes the pattern with its wrapping, and ends with the reason. */
    const char *reason = g_strrstr(error->message, ": ");

    weft_xml_load_error(self->load, selector->place, _("“%s” is not a valid pattern of event names: %s"),
                        selector->text, reason != NULL ? reason + 2 : error->message);
    return selector;
}

gboolean
weft_xml_selector_matches(const WeftXmlSelector *self, const char *name)
{
    if (self->regex == NULL)
        return g_str_equal(self->text, name);

    /* Most patterns only list names, and so cannot match a letter that they lack. This is far quicker to see. */
    if (strpbrk(self->text, "\\.*?[") == NULL && name[strspn(name, self->text)] != '\0')
        return FALSE;
    return g_regex_match(self->regex, name, 0, NULL);
}
