/* Joins parts into one archive. A missing part must never read as a shorter clip. */
#pragma once

#include "cli/shared/judging.h"
#include "cli/shared/part.h"

/* It borrows the names of the parts' folders. A zeroed one can be closed. */
struct vg_joined_parts {
    struct vg_part *parts;           /* in order */
    struct vg_result_part *archives; /* likewise; they keep the pictures */
    int count;
    json_t *job; /* "name", "input" and "warnings" */
};

/* Reads and checks at least one part, and has `judging` admit them as one clip. Unless its flags have "partial", they
 * must be the whole of it. Close them whether or not this succeeds. */
enum vg_status vg_joined_parts_open(struct vg_joined_parts *joined, char *const *folders, int count,
                                    struct vg_judging *judging, struct vg_error *error);
void vg_joined_parts_close(struct vg_joined_parts *joined);

/* Copies their records into a new archive in `folder`, and gives its result. */
enum vg_status vg_joined_parts_copy(const struct vg_joined_parts *joined, const struct vg_judging *judging,
                                    const char *folder, struct vg_result *result, struct vg_error *error);

#define VG_PARTIAL_FLAG                                                                                                \
    {                                                                                                                  \
        "partial", NULL, "accept parts that leave out the clip's start or end, as when a slate was skipped"            \
    }
