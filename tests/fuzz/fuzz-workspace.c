/* An input is a workspace. What is read must be written so that it reads again. */
#include "fuzzing.h"
#include "workspace-format.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) bytes = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(WeftNode) root = weft_workspace_parse(bytes->str, size, "a.weft", "/work", &error);

    g_assert((root == NULL) == (error != NULL));
    if (root == NULL)
        return 0;

    g_autofree char *text = weft_workspace_dup_text(root, "/work");
    g_autoptr(WeftNode) again = weft_workspace_parse(text, strlen(text), "a.weft", "/work", &error);

    g_assert_no_error(error);
    g_assert_nonnull(again);
    return 0;
}
