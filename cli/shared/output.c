#include "cli/shared/output.h"

#include "api/json/json.h"
#include "core/util/files.h"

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
    return vg_file_replace(vg_path_join(path, folder, name), 0666, bytes, size, error);
}

enum vg_status vg_output_write(const char *folder, const char *name, vg_output_writer *write, const void *subject,
                               struct vg_error *error)
{
    if (vg_check_interrupt(error))
        return error->status;

    char path[PATH_MAX];
    FILE *file = fopen(vg_path_join(path, folder, name), "we");
    if (!file)
        return vg_fail_errno(error, "cannot write %s", path);

    enum vg_status status = write(subject, file, error);
    if (fclose(file) != 0 && !status)
        status = vg_fail_errno(error, "cannot write %s", path);
    if (status)
        remove(path);
    return status;
}

static enum vg_status write_json(const void *json, FILE *out, struct vg_error *error)
{
    return vg_json_write_new(json_incref((json_t *)json), out, error);
}

enum vg_status vg_output_json(const char *folder, const char *name, const json_t *json, struct vg_error *error)
{
    return vg_output_write(folder, name, write_json, json, error);
}

enum vg_status vg_output_flush(struct vg_error *error)
{
    return fflush(stdout) != 0 || ferror(stdout) ? vg_fail_errno(error, "cannot write the result") : VG_OK;
}

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

enum vg_status vg_temporary_make(char path[PATH_MAX], struct vg_error *error)
{
    struct sigaction action = { .sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* nohup has it ignored */
        sigaction(SIGHUP, &action, NULL);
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
    vg_folder_remove(path, &(struct vg_error){ 0 });
}
