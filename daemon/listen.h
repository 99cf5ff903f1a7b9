/* The listening socket: our own, or the one that systemd hands over. */
#pragma once

#include "daemon/settings.h"

#include <sys/socket.h>

enum { VG_URL_SIZE = 80 };

/* ADDRESS:PORT, with an IPv6 address in brackets. The one name that it takes is localhost. */
enum vg_status vg_listen_parse(const char *text, struct sockaddr_storage *address, struct vg_error *error);

/* Refuses to let tokens and footage cross a network in the clear, unless the settings say so. */
enum vg_status vg_listen_check(const struct sockaddr_storage *address, const struct vg_config *config,
                               struct vg_error *error);

/* `url` is where a client on this machine finds it. */
enum vg_status vg_listen_open(const struct vg_config *config, int *socket, char url[VG_URL_SIZE],
                              struct vg_error *error);
