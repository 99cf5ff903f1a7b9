/* The body of a submission, whatever its form, turned into options and files in the spool.
 *
 * Feeding and finishing block, so they run off the loop, on one thread at a time. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <microhttpd.h>
#include <stdbool.h>
#include <stdio.h>

enum { VG_FIELD_SIZE = 8192 }; /* longer than any option's value */

struct vg_form {
    /* Set by the caller, and borrowed. */
    json_t *options; /* holds the query's already */
    unsigned scopes;
    const char *spool;
    const char *raw_name; /* the option that a bare body is a file for */
    size_t max_text;      /* of a body that is JSON or a plain form */

    enum { VG_BODY_UNKNOWN, VG_BODY_MULTIPART, VG_BODY_TEXT, VG_BODY_RAW } kind;
    bool labelled_json, labelled_form;
    struct MHD_PostProcessor *multipart;
    struct vg_error *error; /* during a call */
    char *text;
    size_t text_size;

    /* The field or file that is arriving. */
    struct vg_part {
        char name[96], file_name[1025];
        bool open, is_file;
        FILE *file;
        uint64_t size;
        char value[VG_FIELD_SIZE];
    } part;
    char label[1025]; /* the name of the upload that the job is called after */
};

/* Reads the headers, on the loop. `length` is the body's, or -1. */
enum vg_status vg_form_open(struct vg_form *form, struct MHD_Connection *connection, int64_t length,
                            struct vg_error *error);
/* The first piece must hold the whole body or at least 16 KiB of it. */
enum vg_status vg_form_feed(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error);
enum vg_status vg_form_finish(struct vg_form *form, struct vg_error *error);
void vg_form_close(struct vg_form *form);

/* One field or file at a time. `file_name` is NULL for a field. Beginning one ends the one before. */
enum vg_status vg_part_begin(struct vg_form *form, const char *name, const char *file_name, struct vg_error *error);
enum vg_status vg_part_append(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error);
enum vg_status vg_part_end(struct vg_form *form, struct vg_error *error);
/* Refuses an option that has been given already. */
enum vg_status vg_form_check_new(const struct vg_form *form, const char *name, struct vg_error *error);
