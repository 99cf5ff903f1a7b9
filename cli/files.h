/* Whole files: the text that users hand us, and results that must not be seen half written. */
#pragma once

#include "core/base/status.h"

#include <stddef.h>

/* Gives the text without its byte-order mark, to be freed with free(). `roots` is as in vg_input. Messages do not name
 * the file: see vg_error_in. */
enum vg_status vg_text_read(const char *path, const char *const *roots, int most_megabytes, char **text,
                            struct vg_error *error);

/* Puts "`where`: " before the message, and gives the status. */
enum vg_status vg_error_in(struct vg_error *error, const char *where);

/* Replaces the file in one step, with bytes that are on the disk. */
enum vg_status vg_output_replace(const char *folder, const char *name, const void *bytes, size_t size,
                                 struct vg_error *error);

/* Puts the folder's new names on the disk. */
enum vg_status vg_output_sync(const char *folder, struct vg_error *error);
