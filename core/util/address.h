/* Which URLs we may connect to, for live feeds and webhooks alike, and how they are shown. */
#pragma once

#include "core/util/status.h"

#include <stdbool.h>
#include <sys/socket.h>

/* Whether `text` begins with rtsp:// or rtsps://, in any letter case. */
bool vg_is_rtsp_url(const char *text);

/* The URL with any password, and the values in its query other than numbers below 100, masked, which is how a feed
 * is stored. Freed with free(); NULL when out of memory. */
char *vg_url_redact(const char *url);
bool vg_url_has_password(const char *url);

/* The URL as replies show it: its scheme, host and port, with all the rest masked, since a user name or a path can be a
 * key. Freed with free(); NULL when out of memory. */
char *vg_url_origin_only(const char *url);

/* `allowed_hosts` narrows what is allowed to its names, addresses and CIDR blocks. It ends in NULL; NULL or empty
 * allows any host. Link-local, multicast and unspecified addresses are always refused. */
bool vg_address_is_allowed(const struct sockaddr *address, const char *host, const char *const *allowed_hosts);

/* Whether `text` can stand in `allowed_hosts`. */
bool vg_is_host_rule(const char *text);

/* The checks that need no look-up: syntax, a scheme among `schemes` (as "rtsp"), and a host given as an address. */
enum vg_status vg_url_check(const char *url, const char *const *schemes, const char *const *allowed_hosts,
                            struct vg_error *error);

/* Looks the host up, which blocks, and gives the URL with an allowed address in its place, so that a second look-up
 * cannot answer differently. VG_UNAVAILABLE if the look-up fails. `*pinned` is freed with free(). */
enum vg_status vg_url_pin(const char *url, const char *const *allowed_hosts, char **pinned, struct vg_error *error);
