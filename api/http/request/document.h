/* A buffer for a reply's body while it is written.
 *
 * A small body stays in memory. A large one spills to an unlinked file, so that slow readers of a film's reports cost
 * disk space and not memory. If the disk is full it stays in memory after all, up to a limit. For one thread at a time.
 */
#pragma once

#include "core/util/status.h"

#include <microhttpd.h>
#include <stdio.h>

struct vg_document;

/* Borrows `folder`. NULL when out of memory. */
struct vg_document *vg_document_open(const char *folder);
FILE *vg_document_stream(struct vg_document *document);
enum vg_status vg_document_finish(struct vg_document *document, struct vg_error *error);

/* For a finished document. The response takes over the body, and is NULL when out of memory. */
const char *vg_document_digest(const struct vg_document *document);
struct MHD_Response *vg_document_response(struct vg_document *document);

void vg_document_close(struct vg_document *document);
