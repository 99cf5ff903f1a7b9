/* The listening socket: our own, or the one that systemd hands over. */
#pragma once

#include "core/util/status.h"

#include <stdbool.h>
#include <sys/socket.h>

enum { VG_URL_SIZE = 80 };

struct vg_listen_params {
    const char *address; /* as the setting `listen` has it */
    bool tls, allow_plain_http;
};

/* Parses ADDRESS:PORT, with an IPv6 address in brackets. The only name that it accepts is localhost. */
enum vg_status vg_listen_parse(const char *text, struct sockaddr_storage *address, struct vg_error *error);

/* Refuses to let tokens and footage cross a network in the clear, unless the settings say so. */
enum vg_status vg_listen_check(const struct sockaddr_storage *address, const struct vg_listen_params *params,
                               struct vg_error *error);

/* `url` is set to where a client on this machine finds the service. */
enum vg_status vg_listen_open(const struct vg_listen_params *params, int *socket, char url[VG_URL_SIZE],
                              struct vg_error *error);
