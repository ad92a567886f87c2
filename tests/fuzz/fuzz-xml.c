/* An input is a file of XML analyses, which is checked and compiled with its scripts. */
#include "fuzzing.h"
#include "xml-file.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_bytes("analysis.xml", (const char *)data, size);
    g_autoptr(GError) error = NULL;

    g_assert(weft_xml_file_check(file, &error) == (error == NULL));
    return 0;
}
