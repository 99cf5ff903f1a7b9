/* The life of a request: routes it, checks its access and query, feeds it its body, and runs its steps. */
#pragma once

#include <microhttpd.h>

/* libmicrohttpd's access handler. It is called once with the headers, once for each piece of the body, and then once
 * for each step. */
enum MHD_Result vg_dispatch_request(void *server, struct MHD_Connection *connection, const char *path,
                                    const char *method, const char *version, const char *body, size_t *body_size,
                                    void **context);

/* libmicrohttpd's completion callback. Frees the request. */
void vg_dispatch_end(void *server, struct MHD_Connection *connection, void **context,
                     enum MHD_RequestTerminationCode code);
