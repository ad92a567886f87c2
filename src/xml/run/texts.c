#include "run-state.h"

/* What a string costs beside its bytes, in the pool's table. */
#define STRING_OVERHEAD 24

guint32
weft_xml_intern_text(WeftXmlRun *run, const char *text, guint site)
{
    if (G_UNLIKELY(run->is_stopped))
        return 0;

    guint32 id = weft_string_pool_add(run->strings, text, strlen(text));

    if (id >= run->n_strings_checked) {
        run->n_strings_checked = id + 1;
        if (weft_string_pool_get_packed_size(run->strings) + (gsize)id * STRING_OVERHEAD >
            (gsize)WEFT_XML_MAX_STRINGS_MIB << 20)
            weft_xml_run_fault(run, WEFT_XML_REFUSAL_STRINGS, site, WEFT_XML_NO_NODE);
    }
    return id;
}

const char *
weft_xml_get_text(const WeftXmlRun *run, WeftXmlValue value, char buffer[WEFT_XML_NUMBER_TEXT_SIZE])
{
    if (value.kind == WEFT_XML_STRING)
        return weft_string_pool_get(run->strings, (guint32)value.bits);
    return value.kind >= WEFT_XML_TEXT ? value.text : weft_xml_format(value, buffer);
}

WeftXmlValue
weft_xml_copy_text(WeftXmlRun *run, WeftXmlKind kind, const char *text, guint site)
{
    gsize size = strlen(text) + 1;
    char *copy = weft_xml_scratch_alloc(&run->scratch, size);

    if (copy != NULL)
        return weft_xml_text(kind, memcpy(copy, text, size));
    weft_xml_run_fault(run, WEFT_XML_FAULT_TEXT_TOO_LONG, site, WEFT_XML_NO_NODE);
    return weft_xml_null();
}
