/* The parts of a submission, one at a time. A field becomes an option. A file goes to the spool, and its path becomes
 * the option. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    VG_FIELD_SIZE = 8192,     /* longer than any option's value */
    VG_FILE_NAME_SIZE = 1025, /* as long as the option `name` */
};

struct vg_parts {
    /* Set by the caller, and borrowed. */
    json_t *options; /* already holds those of the query */
    unsigned scopes;
    const char *spool;
    const char
        *main_file; /* the option whose upload the job is named after, and that a raw body is taken as; or NULL */

    bool has_files; /* the spool's folder is made for the first */

    /* The part that is arriving. */
    char name[96], file_name[VG_FILE_NAME_SIZE];
    bool open, is_file;
    FILE *file; /* the caller closes it if the part is never ended */
    uint64_t size;
    char value[VG_FIELD_SIZE];
};

/* `file_name` is NULL for a field. Beginning a part ends the one before. */
enum vg_status vg_part_begin(struct vg_parts *parts, const char *name, const char *file_name, struct vg_error *error);
enum vg_status vg_part_append(struct vg_parts *parts, const char *bytes, size_t size, struct vg_error *error);
enum vg_status vg_part_end(struct vg_parts *parts, struct vg_error *error);
