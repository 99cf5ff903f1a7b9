/* A reply's body while it is written. A small one stays in memory. A large one goes to a nameless file, so that slow
 * readers of a film's reports cost disk and not memory. For one thread at a time. */
#pragma once

#include "core/util/status.h"

#include <microhttpd.h>
#include <stdio.h>

enum { VG_DOCUMENT_MEMORY = 1 << 20 };

struct vg_document;

/* Borrows `folder`. NULL when out of memory. */
struct vg_document *vg_document_open(const char *folder);
FILE *vg_document_stream(struct vg_document *document);
enum vg_status vg_document_finish(struct vg_document *document, struct vg_error *error);

/* Once finished. The response takes the body, and is NULL when out of memory. */
const char *vg_document_digest(const struct vg_document *document);
struct MHD_Response *vg_document_respond(struct vg_document *document);

void vg_document_close(struct vg_document *document);
