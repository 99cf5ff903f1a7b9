#include "cli/files.h"

#include "core/media/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

enum vg_status vg_output_replace(const char *folder, const char *name, const void *bytes, size_t size,
                                 struct vg_error *error)
{
    char path[PATH_MAX];
    char draft[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    snprintf(draft, sizeof draft, "%s/.%s.part", folder, name);
    FILE *file = fopen(draft, "we");
    if (!file)
        return vg_fail_errno(error, "cannot write %s", path);
    bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && fsync(fileno(file)) == 0;
    if (fclose(file) == 0 && written && rename(draft, path) == 0)
        return VG_OK;
    enum vg_status status = vg_fail_errno(error, "cannot write %s", path);
    unlink(draft);
    return status;
}

enum vg_status vg_output_sync(const char *folder, struct vg_error *error)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return vg_fail_errno(error, "cannot open %s", folder);
    enum vg_status status = fsync(descriptor) == 0 ? VG_OK : vg_fail_errno(error, "cannot write to %s", folder);
    close(descriptor);
    return status;
}
