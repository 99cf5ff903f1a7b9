/* The files and folders that commands write to. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>

/* Makes the folder and its parents, unless they exist, and checks that it can be written to. */
enum vg_status vg_output_make(const char *path, struct vg_error *error);

/* Replaces the file atomically and durably. */
enum vg_status vg_output_replace(const char *folder, const char *name, const void *bytes, size_t size,
                                 struct vg_error *error);

/* Has `write` make a file of `subject`. A failure leaves no file, and so does vg_check_interrupt. */
typedef enum vg_status vg_output_writer(const void *subject, FILE *out, struct vg_error *error);
enum vg_status vg_output_write(const char *folder, const char *name, vg_output_writer *write, const void *subject,
                               struct vg_error *error);
enum vg_status vg_output_json(const char *folder, const char *name, const json_t *json, struct vg_error *error);

/* Fails if anything that was printed on stdout has been lost. */
enum vg_status vg_output_flush(struct vg_error *error);

/* Makes a private folder in TMPDIR. From then on the first SIGINT, SIGTERM or SIGHUP only makes vg_check_interrupt
 * fail, so that the folder can be removed; a second one ends the process. */
enum vg_status vg_temporary_make(char path[PATH_MAX], struct vg_error *error);
enum vg_status vg_check_interrupt(struct vg_error *error);

/* Removes it with its files. Does nothing for an empty path. */
void vg_temporary_remove(const char *path);
