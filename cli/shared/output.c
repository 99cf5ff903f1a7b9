#include "cli/output.h"

#include "core/base/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic bool interrupted;

enum vg_status vg_output_make(const char *path, struct vg_error *error)
{
    return vg_folder_make_all(path, 0777, error);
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

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

enum vg_status vg_temporary_make(char path[PATH_MAX], struct vg_error *error)
{
    struct sigaction action = { .sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);

    const char *parent = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/vergence-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (mkdtemp(path))
        return VG_OK;
    *path = '\0';
    return vg_fail_errno(error, "cannot make a temporary folder; set TMPDIR to one that you can write to");
}

enum vg_status vg_check_interrupt(struct vg_error *error)
{
    return interrupted ? vg_fail(error, VG_INTERRUPTED, "interrupted") : VG_OK;
}

void vg_temporary_remove(const char *path)
{
    DIR *listing = opendir(path);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(path);
}
