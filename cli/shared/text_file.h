/* Reading a user's text file into memory. */
#pragma once

#include "core/media/io/file.h"

/* Returns the text without its byte-order mark, to be freed with free(). Messages do not
 * name the file: see vg_error_prefix. */
enum vg_status vg_text_read(struct vg_location location, int max_megabytes, char **text, struct vg_error *error);

/* Likewise, but returns the file as it is, for a reader that decodes it. */
enum vg_status vg_bytes_read(struct vg_location location, int max_megabytes, char **bytes, size_t *size,
                             struct vg_error *error);

/* Puts "`where`: " before the message, and returns the status. */
enum vg_status vg_error_prefix(struct vg_error *error, const char *where);
