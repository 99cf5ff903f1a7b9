/* A TLS certificate and its key, reference-counted. Each connection holds the pair that it began with, so a renewed
 * one can be loaded at any time. */
#pragma once

#include "core/util/status.h"

#include <microhttpd.h>

struct vg_tls;

/* Both are PEM files. Refuses a key that does not belong to the certificate. */
enum vg_status vg_tls_load(struct vg_tls **loaded, const char *certificate, const char *key, struct vg_error *error);

/* The options for MHD_start_daemon(); borrowed. */
const struct MHD_OptionItem *vg_tls_options(const struct vg_tls *tls);

/* Makes a new connection use this pair, and returns a reference for it to hold. */
struct vg_tls *vg_tls_attach(struct vg_tls *tls, struct MHD_Connection *connection);
void vg_tls_release(struct vg_tls *tls);
