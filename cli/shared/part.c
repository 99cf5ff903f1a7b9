#include "cli/shared/part.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "cli/shared/output.h"
#include "core/record/archive.h"
#include "core/record/format.h"
#include "core/util/arithmetic.h"
#include "core/util/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DESCRIPTION "part.json"

enum vg_status vg_part_invalidate(const char *folder, struct vg_error *error)
{
    char path[PATH_MAX];
    if (*folder && unlink(vg_path_join(path, folder, DESCRIPTION)) != 0 && errno != ENOENT && errno != ENOTDIR)
        return vg_fail_errno(error, "cannot replace %s", path);
    return VG_OK;
}

enum vg_status vg_part_prepare(const char *folder, struct vg_error *error)
{
    if (vg_output_make(folder, error) || vg_part_invalidate(folder, error))
        return error->status;
    return vg_archive_erase(folder, error);
}

static const char *choice_or(const json_t *options, const char *name, const char *otherwise)
{
    const char *choice = vg_json_get_text(options, name);
    return choice ? choice : otherwise;
}

/* What must be equal in parts that are to be joined. Paths are left out, since nodes may mount storage differently. */
static json_t *settings_json(const json_t *options, const json_t *plan)
{
    const json_t *probed = json_object_get(plan, "input");
    struct vg_input input = vg_options_input(options);

    /* clang-format off */
    return json_pack("{sO sO sO? sO? sO? sO? ss sb ss ss si sO}",
                     "name", json_object_get(options, "name"),
                     "length", json_object_get(plan, "length"),
                     "layout", json_object_get(probed, "layout"),
                     "eye_width", json_object_get(probed, "eye_width"),
                     "eye_height", json_object_get(probed, "eye_height"),
                     "frame_rate", json_object_get(probed, "frame_rate"),
                     "method", choice_or(options, "method", "dense"),
                     "swap_eyes", input.swap_eyes,
                     "flip_left", choice_or(options, "flip_left", "none"),
                     "flip_right", choice_or(options, "flip_right", "none"),
                     "right_offset_frames", input.right_offset_frames,
                     "interpretation", json_object_get(plan, "interpretation"));
    /* clang-format on */
}

enum vg_status vg_part_finish(const char *folder, const json_t *options, const json_t *plan, const char *source_digest,
                              struct vg_error *error)
{
    if (vg_archive_sync(folder, 0, error))
        return error->status;

    /* clang-format off */
    json_t *description = json_pack("{si sO sO sO sO ss so}",
                                    "format", VG_FORMAT_VERSION,
                                    "input", json_object_get(plan, "input"),
                                    "warnings", json_object_get(plan, "warnings"),
                                    "first", json_object_get(plan, "first"),
                                    "count", json_object_get(plan, "count"),
                                    "source_digest", source_digest,
                                    "how", settings_json(options, plan));
    /* clang-format on */
    char *text = json_dumps(description, VG_JSON_FLAGS);
    json_decref(description);

    enum vg_status status =
        text ? vg_output_replace(folder, DESCRIPTION, text, strlen(text), error) : vg_fail_memory(error);
    free(text);
    return status;
}

/* Version 1 stored a flip as a number. If memory runs out the number stays, and the part then matches no newer one. */
static void upgrade_flip(json_t *settings, const char *member)
{
    static const char *const names[] = { "none", "horizontal", "vertical", "both" };
    const json_t *flip = json_object_get(settings, member);
    if (json_is_integer(flip) && (size_t)json_integer_value(flip) < VG_COUNT(names))
        json_object_set_new(settings, member, json_string(names[json_integer_value(flip)]));
}

/* Parts agree on these too, which come from the description of the input, or are absent in version 1. Returns false if
 * memory runs out. */
static bool complete_settings(struct vg_part *part)
{
    /* clang-format off */
    json_t *more = json_pack("{sO? sO? s{}}",
                             "right_eye_first", json_object_get(part->input, "right_eye_first"),
                             "pixel_aspect", json_object_get(part->input, "pixel_aspect"),
                             "interpretation");
    /* clang-format on */
    return json_object_update_missing_new(part->settings, more) == 0;
}

enum vg_status vg_part_read(struct vg_part *part, const char *folder, struct vg_error *error)
{
    char path[PATH_MAX];
    json_t *description = json_load_file(vg_path_join(path, folder, DESCRIPTION), 0, NULL);
    *part = (struct vg_part){ .folder = folder,
                              .description = description,
                              .input = json_object_get(description, "input"),
                              .warnings = json_object_get(description, "warnings"),
                              .settings = json_object_get(description, "how"),
                              .source_digest = vg_json_get_text(description, "source_digest") };
    if (vg_json_get_number(description, "format", 0) > VG_FORMAT_VERSION)
        return vg_fail(error, VG_STORE_TOO_NEW, "%s was written by a newer Vergence; merge it with that one", folder);

    bool complete = json_is_object(part->input) && json_is_array(part->warnings) &&
                    vg_json_get_text(part->settings, "name") &&
                    json_unpack(part->settings, "{sI}", "length", &part->clip_frames) == 0 &&
                    json_unpack(description, "{sI sI}", "first", &part->first, "count", &part->count) == 0;
    if (!complete || part->first < 0 || part->count < 1 || part->first > part->clip_frames ||
        part->count > part->clip_frames - part->first)
        return vg_fail(error, VG_UNREADABLE, "%s is not a finished part; make it with vergence analyze --part", folder);

    upgrade_flip(part->settings, "flip_left");
    upgrade_flip(part->settings, "flip_right");
    return complete_settings(part) ? VG_OK : vg_fail_memory(error);
}

bool vg_part_find(const char *path, glob_t *folders)
{
    /* The path itself is no pattern. */
    char literal[2 * PATH_MAX + 1] = "", pattern[sizeof literal + sizeof "/*/" DESCRIPTION];
    for (size_t i = 0; path[i] && i < PATH_MAX; i++)
        snprintf(literal + 2 * i, 3, "\\%c", path[i]);

    *folders = (glob_t){ 0 };
    for (int depth = 0; depth < 2 && !folders->gl_pathc; depth++) {
        snprintf(pattern, sizeof pattern, "%s%s/" DESCRIPTION, literal, depth ? "/*" : "");
        glob(pattern, 0, NULL, folders);
    }

    for (size_t i = 0; i < folders->gl_pathc; i++)
        *strrchr(folders->gl_pathv[i], '/') = '\0';
    return folders->gl_pathc > 0;
}
