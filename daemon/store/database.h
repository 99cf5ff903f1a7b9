/* SQLite for an event loop. Reads are answered at once, from a connection that no write can block. Writes go in order
 * to another thread, where all that are waiting share one transaction and one sync.
 *
 * Parameters are a JSON array, which the call releases; NULL is out of memory. Objects are stored as their text. */
#pragma once

#include "api/work_queue.h"

#include <jansson.h>

struct vg_database;

/* Makes a new database with `schema`. One of a version above `version` is refused before anything is written. */
enum vg_status vg_database_open(struct vg_database **database, uv_loop_t *loop, const char *path, int version,
                                const char *schema, struct vg_error *error);
/* After the loop has run dry. */
void vg_database_close(struct vg_database *database);

/* An array of rows, each an object by column name. A column named "json_x" is parsed, and given as "x". */
enum vg_status vg_database_read(struct vg_database *database, const char *sql, json_t *parameters, json_t **rows,
                                struct vg_error *error);

/* `sql` must last. `done`, which may be NULL, is called once the change is on disk. What a DELETE removes is also
 * wiped from the files. */
void vg_database_write(struct vg_database *database, const char *sql, json_t *parameters, vg_done_callback *done,
                       void *context);
