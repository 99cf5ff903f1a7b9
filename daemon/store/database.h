/* SQLite for an event loop. Reads are answered at once, from a connection that no write can block. Writes go in order
 * to another thread, where all that are waiting share one transaction and one sync (group commit).
 *
 * Parameters are a JSON object, which the call releases; NULL means out of memory. The member "x" is bound to ":x", an
 * object or array as its text. A row is a JSON object by column name, without its NULL columns; a column that is
 * declared as JSON TEXT is parsed. */
#pragma once

#include "api/work_queue.h"

#include <jansson.h>

struct vg_database;

/* Opens or creates the database, and migrates it to VG_FORMAT_VERSION. A newer one is refused before anything is
 * written. Close `*opened` even if this fails. */
enum vg_status vg_database_open(struct vg_database **opened, uv_loop_t *loop, const char *path, struct vg_error *error);
/* Call it after the loop has finished. */
void vg_database_close(struct vg_database *database);

/* Returns an array of rows, or NULL on failure. */
json_t *vg_database_read(struct vg_database *database, const char *sql, json_t *parameters, struct vg_error *error);
/* Returns the first row, JSON's null if there is none, or NULL on failure. */
json_t *vg_database_read_row(struct vg_database *database, const char *sql, json_t *parameters, struct vg_error *error);

/* `sql` must outlive the write, and nothing in `parameters` may change until then. It may be several statements, which
 * take effect together. `done`, which may be NULL, is called once the change is on disk. What a DELETE removes is also
 * wiped from the files. */
void vg_database_write(struct vg_database *database, const char *sql, json_t *parameters, vg_done_callback *done,
                       void *context);
