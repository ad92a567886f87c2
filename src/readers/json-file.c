/* A JSON file as UTF-8, however it was saved. */
#include "errors.h"
#include "json-stream.h"
#include "text-input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static gboolean
is_utf16(const WeftInputFile *file)
{
    return file->size >= 2 && (file->data[0] >= 0xfe || (file->data[0] == 0) != (file->data[1] == 0));
}

static gboolean
convert(WeftTextInput *input, FILE *out)
{
    char buffer[65536];

    for (gsize size; (size = weft_text_input_read(input, buffer, sizeof buffer)) > 0;) {
        if (fwrite(buffer, 1, size, out) != size)
            return FALSE;
    }
    return fflush(out) == 0;
}

WeftInputFile *
weft_json_file_open(const char *path, const char *spill_folder, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_input_file_open(path, error);

    if (file == NULL || !is_utf16(file))
        return g_steal_pointer(&file);

    g_autoptr(WeftTextInput) input = weft_text_input_open(path, error);
    g_autofree char *copy =
        g_build_filename(spill_folder != NULL ? spill_folder : g_get_tmp_dir(), "json-XXXXXX", NULL);
    int fd = input != NULL ? g_mkstemp_full(copy, O_RDWR | O_CLOEXEC, 0600) : -1;
    FILE *out = fd >= 0 ? fdopen(fd, "w") : NULL;
    WeftInputFile *converted = NULL;

    if (out != NULL && convert(input, out))
        converted = weft_input_file_open(copy, error);
    else if (input != NULL)
        weft_error_set_from_errno(error, errno, copy);
    if (fd >= 0)
        unlink(copy);
    if (out != NULL)
        (void)fclose(out);
    if (converted != NULL)
        weft_input_file_set_path(converted, path);
    return converted;
}
