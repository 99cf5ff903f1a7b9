/* A part: a folder with the archive of one range of a clip, and part.json, which describes it. That file is written
 * last, so a folder without it is unfinished. */
#pragma once

#include "core/util/status.h"

#include <glob.h>
#include <jansson.h>
#include <stdbool.h>

/* Marks any part in the folder as unfinished. The folder need not exist. */
enum vg_status vg_part_invalidate(const char *folder, struct vg_error *error);

/* Makes the folder, and erases any part already in it, so that a farm can run a range again. */
enum vg_status vg_part_prepare(const char *folder, struct vg_error *error);

/* `source_digest` is that of vg_identity_content_digest. */
enum vg_status vg_part_finish(const char *folder, const json_t *options, const json_t *plan, const char *source_digest,
                              struct vg_error *error);

struct vg_part {
    const char *folder;
    json_int_t first, count, clip_frames;
    json_t *description; /* owned: all of part.json, which the other members borrow from */
    json_t *input, *warnings;
    json_t *settings;          /* what parts of one job agree on, including the clip's "name" */
    const char *source_digest; /* NULL in version 1 */
};

/* Reads a part of any format version. Release its description whatever this returns. */
enum vg_status vg_part_read(struct vg_part *part, const char *folder, struct vg_error *error);

/* Whether `path` is a part, or a folder of parts. Lists their folders.
 * Free the list with globfree() whatever this returns. */
bool vg_part_find(const char *path, glob_t *folders);
