#include "cli/folders.h"

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic bool interrupted;

enum vg_status vg_output_make(const char *path, struct vg_error *error)
{
    char part[PATH_MAX];
    snprintf(part, sizeof part, "%s/", path);
    for (char *slash = strchr(part + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(part, 0777);
        *slash = '/';
    }
    if (!*path)
        return vg_fail(error, VG_BAD_OPTION, "a folder's name is empty");
    return access(part, W_OK | X_OK) == 0 ? VG_OK : vg_fail_errno(error, "cannot write to the folder %s", path);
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
