#include "daemon/listen.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>
#include <uv.h>

static bool parse_host(const char *host, bool ipv6, int port, struct sockaddr_storage *address)
{
    if (ipv6)
        return uv_ip6_addr(host, port, (struct sockaddr_in6 *)address) == 0;
    return uv_ip4_addr(strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host, port, (struct sockaddr_in *)address) ==
           0;
}

enum vg_status vg_listen_parse(const char *text, struct sockaddr_storage *address, struct vg_error *error)
{
    char host[64], digits[6];
    int end = 0;
    bool ipv6 = *text == '[';
    int found = ipv6 ? sscanf(text, "[%63[^]]]:%5[0-9]%n", host, digits, &end)
                     : sscanf(text, "%63[^:]:%5[0-9]%n", host, digits, &end);

    int port = found == 2 && !text[end] ? (int)strtol(digits, NULL, 10) : -1;
    if (port >= 0 && port <= UINT16_MAX && parse_host(host, ipv6, port, address))
        return VG_OK;
    return vg_fail(error, VG_BAD_SETTING,
                   "listen cannot be \"%.80s\"; give an address and a port, such as 127.0.0.1:8470 or [::1]:8470",
                   text);
}

static bool is_loopback(const struct sockaddr_storage *address)
{
    char host[INET6_ADDRSTRLEN];
    return uv_ip_name((const struct sockaddr *)address, host, sizeof host) == 0 &&
           (strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0);
}

enum vg_status vg_listen_check(const struct sockaddr_storage *address, const struct vg_listen_params *params,
                               struct vg_error *error)
{
    if (is_loopback(address) || params->tls || params->allow_plain_http)
        return VG_OK;
    return vg_fail(error, VG_BAD_SETTING,
                   "listening beyond loopback would send tokens and footage unencrypted; set tls_certificate and "
                   "tls_key, or on a network that you trust set allow_plain_http");
}

static enum vg_status bind_socket(const struct vg_listen_params *params, int *listener, struct vg_error *error)
{
    struct sockaddr_storage address = { 0 };
    if (vg_listen_parse(params->address, &address, error) || vg_listen_check(&address, params, error))
        return error->status;

    *listener = socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*listener < 0 || setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
        bind(*listener, (struct sockaddr *)&address, sizeof address) || listen(*listener, SOMAXCONN))
        return vg_fail_errno(error, "cannot listen on %s (--listen sets another address)", params->address);
    return VG_OK;
}

static enum vg_status use_systemd_socket(int count, int *listener, struct vg_error *error)
{
    if (count != 1 || sd_is_socket_inet(SD_LISTEN_FDS_START, AF_UNSPEC, SOCK_STREAM, true, 0) <= 0)
        return vg_fail(error, VG_BAD_SETTING, "the socket unit must have one ListenStream=, with a TCP address");
    *listener = SD_LISTEN_FDS_START;
    return fcntl(*listener, F_SETFL, O_NONBLOCK) ? vg_fail_errno(error, "cannot use systemd's socket") : VG_OK;
}

static void format_url(const struct sockaddr_storage *address, bool tls, char url[VG_URL_SIZE])
{
    char host[INET6_ADDRSTRLEN];
    uv_ip_name((const struct sockaddr *)address, host, sizeof host);
    bool any = strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0, brackets = !any && strchr(host, ':');

    struct sockaddr_in ipv4; /* the port lies at the same place in both families */
    memcpy(&ipv4, address, sizeof ipv4);
    snprintf(url, VG_URL_SIZE, "%s://%s%s%s:%d", tls ? "https" : "http", brackets ? "[" : "", any ? "localhost" : host,
             brackets ? "]" : "", ntohs(ipv4.sin_port));
}

enum vg_status vg_listen_open(const struct vg_listen_params *params, int *socket, char url[VG_URL_SIZE],
                              struct vg_error *error)
{
    int activated = sd_listen_fds(true);
    if (activated > 0 ? use_systemd_socket(activated, socket, error) : bind_socket(params, socket, error))
        return error->status;

    struct sockaddr_storage address = { 0 };
    if (getsockname(*socket, (struct sockaddr *)&address, &(socklen_t){ sizeof address }))
        return vg_fail_errno(error, "cannot find the address that is listened on");

    format_url(&address, params->tls, url);
    return vg_listen_check(&address, params, error);
}
