#include "cli/shared/part.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "cli/shared/output.h"
#include "core/record/archive.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { PART_FORMAT = 1 };

static char *description_path(char path[PATH_MAX], const char *folder)
{
    snprintf(path, PATH_MAX, "%s/part.json", folder);
    return path;
}

enum vg_status vg_part_prepare(const char *folder, struct vg_error *error)
{
    char path[PATH_MAX];
    if (vg_output_make(folder, error))
        return error->status;
    if (unlink(description_path(path, folder)) != 0 && errno != ENOENT)
        return vg_fail_errno(error, "cannot replace %s", path);
    return vg_archive_erase(folder, error);
}

/* What must be alike in parts that are to be joined. Paths are left out, since nodes may mount storage differently. */
static json_t *how_measured(const json_t *options, const json_t *plan)
{
    const json_t *found = json_object_get(plan, "input");
    struct vg_input input = vg_options_input(options);
    const char *method = vg_json_get_text(options, "method");
    return json_pack("{sO sO sO? sO? sO? sO? ss sb si si si}", "name", json_object_get(options, "name"), "length",
                     json_object_get(plan, "length"), "layout", json_object_get(found, "layout"), "eye_width",
                     json_object_get(found, "eye_width"), "eye_height", json_object_get(found, "eye_height"),
                     "frame_rate", json_object_get(found, "frame_rate"), "method", method ? method : "dense",
                     "swap_eyes", input.swap_eyes, "flip_left", input.flip_left, "flip_right", input.flip_right,
                     "right_offset_frames", input.right_offset_frames);
}

enum vg_status vg_part_finish(const char *folder, const json_t *options, const json_t *plan, struct vg_error *error)
{
    char path[PATH_MAX];
    if (vg_archive_sync(folder, 0, error))
        return error->status;
    FILE *file = fopen(description_path(path, folder), "we");
    if (!file)
        return vg_fail_errno(error, "cannot write %s", path);
    json_t *part = json_pack("{si sO sO sO sO so}", "format", PART_FORMAT, "input", json_object_get(plan, "input"),
                             "warnings", json_object_get(plan, "warnings"), "first", json_object_get(plan, "first"),
                             "count", json_object_get(plan, "count"), "how", how_measured(options, plan));
    enum vg_status status = vg_json_write_new(part, file, error);
    if (!status && (fflush(file) != 0 || fsync(fileno(file)) != 0))
        status = vg_fail_errno(error, "cannot write %s", path);
    fclose(file);
    return status;
}

static enum vg_status check_part(const char *folder, json_t *part, struct vg_error *error)
{
    json_int_t format = json_integer_value(json_object_get(part, "format")), first, count, length;
    const char *name;
    if (format > PART_FORMAT)
        return vg_fail(error, VG_STORE_TOO_NEW, "%s was written by a newer Vergence; merge it with that one", folder);
    if (json_unpack(part, "{sI sI s{ss sI} s{} s[]}", "first", &first, "count", &count, "how", "name", &name, "length",
                    &length, "input", "warnings") != 0 ||
        first < 0 || count < 1 || first > length || count > length - first)
        return vg_fail(error, VG_UNREADABLE, "%s is not a finished part; make it with vergence analyze --part", folder);
    return VG_OK;
}

enum vg_status vg_part_read(const char *folder, json_t **part, struct vg_error *error)
{
    char path[PATH_MAX];
    *part = json_load_file(description_path(path, folder), 0, NULL);
    enum vg_status status = check_part(folder, *part, error);
    if (status) {
        json_decref(*part);
        *part = NULL;
    }
    return status;
}
