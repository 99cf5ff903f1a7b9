#include "daemon/scheduler/settings.h"

#include "daemon/digest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *own(struct vg_settings_copy *copy, void *block)
{
    void **blocks = block ? realloc(copy->blocks, (copy->block_count + 1) * sizeof *blocks) : NULL;
    if (!blocks) {
        free(block);
        copy->out_of_memory = true;
        return NULL;
    }
    copy->blocks = blocks;
    return blocks[copy->block_count++] = block;
}

static const char *copy_text(struct vg_settings_copy *copy, const char *text)
{
    return text ? own(copy, strdup(text)) : NULL;
}

static const char *const *copy_list(struct vg_settings_copy *copy, const char *const *list, bool add_real_paths)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    const char **items = own(copy, calloc(2 * count + 1, sizeof *items)), **next = items;
    for (size_t i = 0; items && i < count; i++) {
        char real[PATH_MAX];
        if (!add_real_paths || list[i][0] == '/')
            *next++ = copy_text(copy, list[i]);
        if (add_real_paths && realpath(list[i], real) && strcmp(real, list[i]) != 0)
            *next++ = copy_text(copy, real);
    }
    return items;
}

static enum vg_status read_secret(struct vg_settings_copy *copy, const char *path, struct vg_error *error)
{
    if (access(path, F_OK) && errno == ENOENT && vg_secret_save(path, error))
        return error->status;
    FILE *file = fopen(path, "re");
    if (!file)
        return vg_fail_errno(error, "cannot read %s", path);
    char secret[1024];
    bool found = fscanf(file, " %1023[^\r\n]", secret) == 1;
    fclose(file);
    if (!found)
        return vg_fail(error, VG_BAD_SETTING, "%s is empty; remove it to have a new secret made", path);
    copy->values.webhook_secret = copy_text(copy, secret);
    return VG_OK;
}

enum vg_status vg_settings_push(struct vg_settings_copy **newest, const struct vg_engine_settings *settings,
                                const char *secret_path, struct vg_error *error)
{
    for (int i = 0; settings->srun_arguments && settings->srun_arguments[i]; i++)
        if (i == VG_MAX_SRUN_ARGUMENTS)
            return vg_fail(error, VG_BAD_SETTING, "srun can be given at most %d arguments", VG_MAX_SRUN_ARGUMENTS);
    struct vg_settings_copy *copy = calloc(1, sizeof *copy);
    if (!copy)
        return vg_fail_memory(error);
    struct vg_engine_settings *values = &copy->values;
    *values = *settings;
    values->state_dir = values->spool_dir = NULL;
    values->worker_program = copy_text(copy, settings->worker_program);
    values->profile_dir = copy_text(copy, settings->profile_dir);
    values->webhook_secret = copy_text(copy, settings->webhook_secret);
    values->media_roots = copy_list(copy, settings->media_roots, true);
    values->allowed_hosts = copy_list(copy, settings->allowed_hosts, false);
    values->srun_arguments = copy_list(copy, settings->srun_arguments, false);

    enum vg_status status = settings->webhook_secret ? VG_OK : read_secret(copy, secret_path, error);
    if (!status && copy->out_of_memory)
        status = vg_fail_memory(error);
    if (status) {
        vg_settings_free(copy);
        return status;
    }
    copy->older = *newest;
    *newest = copy;
    return VG_OK;
}

void vg_settings_free(struct vg_settings_copy *newest)
{
    for (struct vg_settings_copy *copy = newest, *older; copy; copy = older) {
        older = copy->older;
        for (size_t i = 0; i < copy->block_count; i++)
            free(copy->blocks[i]);
        free(copy->blocks);
        free(copy);
    }
}
