#include "cli/shared/text_file.h"

#include "core/media/io/file.h"

#include <stdlib.h>
#include <string.h>

static enum vg_status read_all(const struct vg_file *file, int most_megabytes, char **text, struct vg_error *error)
{
    if (file->size > (int64_t)most_megabytes << 20)
        return vg_fail(error, VG_TOO_LARGE, "it is over the limit of %d MB", most_megabytes);
    char *bytes = *text = calloc(file->size + 1, 1);
    if (!bytes)
        return vg_fail_memory(error);
    int64_t size = vg_file_read(file, 0, bytes, file->size);
    if (size < 0)
        return vg_fail_errno(error, "cannot read it");
    if (strlen(bytes) < (size_t)size)
        return vg_fail(error, VG_UNSUPPORTED, "it is a binary file, a workbook or UTF-16; save it as text in UTF-8");
    if (strncmp(bytes, "\ufeff", 3) == 0)
        memmove(bytes, bytes + 3, size - 2);
    return VG_OK;
}

enum vg_status vg_text_read(const char *path, const char *const *roots, int most_megabytes, char **text,
                            struct vg_error *error)
{
    *text = NULL;
    struct vg_location location = vg_location_of(path, roots);
    struct vg_file file;
    enum vg_status status = vg_file_open(&location, &file, error);
    if (status)
        return status;
    status = read_all(&file, most_megabytes, text, error);
    vg_file_close(&file);
    return status;
}

enum vg_status vg_error_in(struct vg_error *error, const char *where)
{
    struct vg_error inner = *error;
    return vg_fail(error, inner.status, "%.200s: %s", where, inner.detail);
}
