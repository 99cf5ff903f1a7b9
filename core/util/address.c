#include "core/util/address.h"

#include "core/util/arithmetic.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uriparser/Uri.h>

/* A CIDR block; one address has a prefix of 128 bits. IPv4 is mapped into IPv6, so that another spelling of an address
 * cannot get past a rule. */
struct subnet {
    uint8_t bytes[16];
    int prefix_bits;
};

static const char *const never_allowed[] = {
    "0.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3", "::", "fe80::/10", "ff00::/8", "fd00:ec2::254", /* cloud metadata */
};

static struct subnet subnet_of_ipv4(const void *address)
{
    struct subnet subnet = { .bytes = { [10] = 0xff, [11] = 0xff }, .prefix_bits = 128 };
    memcpy(subnet.bytes + 12, address, 4);
    return subnet;
}

static struct subnet subnet_of_ipv6(const struct in6_addr *address)
{
    static const uint8_t nat64[12] = { 0, 0x64, 0xff, 0x9b };
    if (memcmp(address->s6_addr, nat64, sizeof nat64) == 0)
        return subnet_of_ipv4(address->s6_addr + 12);

    struct subnet subnet = { .prefix_bits = 128 };
    memcpy(subnet.bytes, address->s6_addr, sizeof subnet.bytes);
    return subnet;
}

/* "10.0.0.0/8", "::1" and the like. False for a name. */
static bool parse_subnet(const char *text, struct subnet *subnet)
{
    char host[INET6_ADDRSTRLEN + 1];
    size_t length = strcspn(text, "/");
    snprintf(host, sizeof host, "%.*s", (int)length, text);

    struct in6_addr address;
    bool ipv4 = inet_pton(AF_INET, host, &address) == 1;
    if (!ipv4 && inet_pton(AF_INET6, host, &address) != 1)
        return false;
    *subnet = ipv4 ? subnet_of_ipv4(&address) : subnet_of_ipv6(&address);
    if (!text[length])
        return true;

    char *end;
    long bits = strtol(text + length + 1, &end, 10);
    if (*end || end == text + length + 1 || bits < 0 || bits > (ipv4 ? 32 : 128))
        return false;
    subnet->prefix_bits = (int)bits + (ipv4 ? 96 : 0);
    return true;
}

static bool subnet_contains(const char *text, const struct subnet *address)
{
    struct subnet subnet;
    if (!parse_subnet(text, &subnet))
        return false;

    for (int bit = 0; bit < subnet.prefix_bits; bit++)
        if ((subnet.bytes[bit / 8] ^ address->bytes[bit / 8]) & (0x80 >> bit % 8))
            return false;
    return true;
}

bool vg_address_is_allowed(const struct sockaddr *address, const char *host, const char *const *allowed_hosts)
{
    struct subnet subnet;
    if (address->sa_family == AF_INET)
        subnet = subnet_of_ipv4(&((const struct sockaddr_in *)address)->sin_addr);
    else if (address->sa_family == AF_INET6)
        subnet = subnet_of_ipv6(&((const struct sockaddr_in6 *)address)->sin6_addr);
    else
        return false;

    for (size_t i = 0; i < VG_COUNT(never_allowed); i++)
        if (subnet_contains(never_allowed[i], &subnet))
            return false;

    if (!allowed_hosts || !*allowed_hosts)
        return true;
    for (; *allowed_hosts; allowed_hosts++)
        if ((host && strcasecmp(*allowed_hosts, host) == 0) || subnet_contains(*allowed_hosts, &subnet))
            return true;
    return false;
}

bool vg_is_host_rule(const char *text)
{
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";
    return !text[strspn(text, name_characters)] || parse_subnet(text, &(struct subnet){ 0 });
}

static bool name_may_be_allowed(const char *host, const char *const *allowed_hosts)
{
    if (!allowed_hosts || !*allowed_hosts)
        return true;
    struct subnet subnet;
    for (; *allowed_hosts; allowed_hosts++)
        if (strcasecmp(*allowed_hosts, host) == 0 || parse_subnet(*allowed_hosts, &subnet))
            return true;
    return false;
}

struct host {
    char name[256];
    size_t start, end; /* in the URL, with any brackets */
};

/* No message quotes the URL, which may hold a password. */
static enum vg_status refuse_syntax(struct vg_error *error)
{
    return vg_fail(error, VG_BAD_OPTION,
                   "the URL is malformed; percent-encode spaces and any of @ / ? # %% in a password, as %%40 for @");
}

static enum vg_status find_host(const char *url, struct host *host, struct vg_error *error)
{
    UriUriA uri;
    if (uriParseSingleUriA(&uri, url, NULL) != URI_SUCCESS)
        return refuse_syntax(error);

    size_t length = uri.hostText.first ? (size_t)(uri.hostText.afterLast - uri.hostText.first) : 0;
    bool usable = length > 0 && length < sizeof host->name && !memchr(uri.hostText.first, '%', length);
    if (usable) {
        size_t bracket = uri.hostData.ip6 || uri.hostData.ipFuture.first;
        snprintf(host->name, sizeof host->name, "%.*s", (int)length, uri.hostText.first);
        host->start = (size_t)(uri.hostText.first - url) - bracket;
        host->end = host->start + length + 2 * bracket;
    }

    /* A later @ means that what passes for the host may be a piece of a password. */
    bool ambiguous = usable && vg_url_has_password(url) && strchr(url + host->end, '@');
    uriFreeUriMembersA(&uri);
    if (ambiguous)
        return refuse_syntax(error);
    return usable ? VG_OK : vg_fail(error, VG_BAD_OPTION, "the URL names no host; give a name or an address after //");
}

static enum vg_status refuse(const struct host *host, struct vg_error *error)
{
    return vg_fail(error, VG_ADDRESS_REFUSED,
                   "the host %s is not allowed: link-local, multicast and unspecified addresses never are, and the "
                   "allowed_host setting may narrow the rest",
                   host->name);
}

static bool has_scheme(const char *url, const char *scheme)
{
    size_t length = strlen(scheme);
    return strncasecmp(url, scheme, length) == 0 && strncmp(url + length, "://", 3) == 0;
}

bool vg_is_rtsp_url(const char *text)
{
    return text && (has_scheme(text, "rtsp") || has_scheme(text, "rtsps"));
}

enum vg_status vg_url_check(const char *url, const char *const *schemes, const char *const *allowed_hosts,
                            struct vg_error *error)
{
    const char *const *scheme = schemes;
    while (*scheme && !has_scheme(url, *scheme))
        scheme++;
    if (!*scheme)
        return vg_fail(error, VG_BAD_OPTION, "the URL must begin with a scheme such as %s://", schemes[0]);

    struct host host;
    enum vg_status status = find_host(url, &host, error);
    if (status)
        return status;

    struct addrinfo *found;
    if (getaddrinfo(host.name, NULL, &(struct addrinfo){ .ai_flags = AI_NUMERICHOST }, &found) != 0)
        return name_may_be_allowed(host.name, allowed_hosts) ? VG_OK : refuse(&host, error);
    bool allowed = vg_address_is_allowed(found->ai_addr, host.name, allowed_hosts);
    freeaddrinfo(found);
    return allowed ? VG_OK : refuse(&host, error);
}

enum vg_status vg_url_pin(const char *url, const char *const *allowed_hosts, char **pinned, struct vg_error *error)
{
    *pinned = NULL;
    struct host host;
    enum vg_status status = find_host(url, &host, error);
    if (status)
        return status;

    struct addrinfo *found;
    int failure = getaddrinfo(host.name, NULL, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found);
    if (failure)
        return vg_fail(error, VG_UNAVAILABLE, "cannot look up %s: %s", host.name, gai_strerror(failure));

    /* Only one address is tried, and cameras that have both kinds often serve IPv4 alone. */
    const struct addrinfo *best = NULL;
    for (const struct addrinfo *each = found; each; each = each->ai_next)
        if (vg_address_is_allowed(each->ai_addr, host.name, allowed_hosts) &&
            (!best || (best->ai_family != AF_INET && each->ai_family == AF_INET)))
            best = each;

    char address[NI_MAXHOST];
    if (!best || getnameinfo(best->ai_addr, best->ai_addrlen, address, sizeof address, NULL, 0, NI_NUMERICHOST) != 0) {
        status = refuse(&host, error);
    } else if (asprintf(pinned, best->ai_family == AF_INET6 ? "%.*s[%s]%s" : "%.*s%s%s", (int)host.start, url, address,
                        url + host.end) < 0) {
        *pinned = NULL;
        status = vg_fail_memory(error);
    }

    freeaddrinfo(found);
    return status;
}
