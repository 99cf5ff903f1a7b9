#include "cli/shared/text_file.h"

#include "core/util/text.h"

#include <stdlib.h>
#include <string.h>

static enum vg_status read_all(const struct vg_file *file, int max_megabytes, char **bytes, size_t *size,
                               struct vg_error *error)
{
    if (file->size > (int64_t)max_megabytes << 20)
        return vg_fail(error, VG_TOO_LARGE, "it is over the limit of %d MB", max_megabytes);

    *bytes = calloc(file->size + 1, 1);
    if (!*bytes)
        return vg_fail_memory(error);

    int64_t count = vg_file_read(file, 0, *bytes, file->size);
    if (count < 0)
        return vg_fail_errno(error, "cannot read it");

    *size = count;
    return VG_OK;
}

enum vg_status vg_bytes_read(struct vg_location location, int max_megabytes, char **bytes, size_t *size,
                             struct vg_error *error)
{
    *bytes = NULL;
    location.name = "it"; /* the caller puts the name before every message */

    struct vg_file file;
    enum vg_status status = vg_file_open(&location, &file, error);
    if (status)
        return status;

    status = read_all(&file, max_megabytes, bytes, size, error);
    vg_file_close(&file);
    return status;
}

enum vg_status vg_text_read(struct vg_location location, int max_megabytes, char **text, struct vg_error *error)
{
    size_t size;
    enum vg_status status = vg_bytes_read(location, max_megabytes, text, &size, error);
    if (status)
        return status;
    if (strlen(*text) < size)
        return vg_fail(error, VG_UNSUPPORTED, "it is a binary file, a workbook or UTF-16; save it as text in UTF-8");

    size_t bom = vg_bom_length(*text, size);
    memmove(*text, *text + bom, size - bom + 1);
    return VG_OK;
}

enum vg_status vg_error_prefix(struct vg_error *error, const char *where)
{
    return vg_fail(error, error->status, "%.200s: %s", where, error->detail);
}
