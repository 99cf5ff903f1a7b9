/* An incremental parser of multipart/form-data (RFC 7578), which takes a body in pieces of any size.
 *
 * libmicrohttpd has one, but it misreads a name without quotes, and a parameter after the boundary. */
#pragma once

#include "api/http/form/part.h"

enum {
    VG_MAX_BOUNDARY_LENGTH = 250, /* RFC 2046 allows 70 */
    VG_MAX_PART_HEADERS_SIZE = 16 << 10,
};

struct vg_multipart {
    enum {
        VG_MULTIPART_PREAMBLE,
        VG_MULTIPART_HEADERS, /* from the end of a delimiter to the empty line */
        VG_MULTIPART_CONTENT,
        VG_MULTIPART_EPILOGUE,
    } state;

    char delimiter[sizeof "\r\n--" + VG_MAX_BOUNDARY_LENGTH];
    size_t delimiter_size;
    size_t matched; /* the last piece ended in this much of the delimiter, which is held back */

    size_t preamble_size, headers_size;
    char headers[VG_MAX_PART_HEADERS_SIZE + 1];
};

enum vg_status vg_multipart_open(struct vg_multipart *multipart, const char *content_type, struct vg_error *error);

/* Begins each part that it finds, and appends its content. */
enum vg_status vg_multipart_feed(struct vg_multipart *multipart, struct vg_parts *parts, const char *bytes, size_t size,
                                 struct vg_error *error);

/* Fails unless the closing delimiter has come. */
enum vg_status vg_multipart_finish(const struct vg_multipart *multipart, struct vg_error *error);
