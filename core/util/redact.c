/* Masking works on the text alone, since a URL that no parser accepts can still hold a password. */
#include "core/util/address.h"
#include "core/util/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char mask[] = "***";

/* The colon before a password, which runs to the last @ in case it holds one itself. */
static const char *find_password(const char *url)
{
    const char *slashes = strstr(url, "://");
    const char *user = slashes ? slashes + 3 : url;
    const char *colon = strchr(user, ':'), *at = strrchr(user, '@');
    return colon && at && colon < at ? colon : NULL;
}

bool vg_url_has_password(const char *url)
{
    return find_password(url) != NULL;
}

static bool names_password(const char *url, const char *equals)
{
    static const char *const endings[] = { "password", "passwd", "pass", "pwd", "token" };
    for (size_t i = 0; i < VG_COUNT(endings); i++) {
        size_t length = strlen(endings[i]);
        if ((size_t)(equals - url) >= length && strncasecmp(equals - length, endings[i], length) == 0)
            return true;
    }
    return false;
}

char *vg_url_redact(const char *url)
{
    char *redacted = NULL;
    size_t size;
    FILE *out = open_memstream(&redacted, &size);
    if (!out)
        return NULL;

    const char *query = strchr(url, '?'), *colon = find_password(url), *at = strrchr(url, '@');

    /* The login's password and the query's values are masked independently, because the colon may belong to a port
     * and the @ to a value in the query. Characters before `value_end` belong to a masked value. */
    for (const char *next = url, *value_end = url; *next;) {
        const char *here = next++;
        bool in_password = colon && here > colon && here < at;
        if (here >= value_end && !in_password)
            fputc(*here, out);
        if (here == colon && here >= value_end)
            fputs(mask, out);
        if (here < value_end)
            continue;

        bool in_query = query && here >= query;
        size_t length = strcspn(next, "&");
        bool bare_value = in_query && (here == query || *here == '&') && !memchr(next, '=', length);
        bool small_number = length <= 2 && strspn(next, "0123456789") == length; /* as in ?channel=1 */

        /* Some cameras take the password in the path, as /user=admin&password=... */
        if ((*here == '=' && names_password(url, here)) ||
            (in_query && (*here == '=' || bare_value) && !small_number)) {
            fputs(in_password ? "" : mask, out);
            value_end = next + length;
        }
    }

    if (fclose(out) == 0)
        return redacted;
    free(redacted);
    return NULL;
}

char *vg_url_origin_only(const char *url)
{
    const char *slashes = strstr(url, "://");
    if (!slashes)
        return strdup(mask);

    const char *authority = slashes + 3, *rest = authority + strcspn(authority, "/?#");
    const char *at = memrchr(authority, '@', (size_t)(rest - authority)), *host = at ? at + 1 : authority;
    bool has_rest = *rest && strcmp(rest, "/") != 0;

    char *shown;
    int length = asprintf(&shown, "%.*s%s%.*s%s", (int)(authority - url), url, at ? "***@" : "", (int)(rest - host),
                          host, has_rest ? "/***" : rest);
    return length < 0 ? NULL : shown;
}
