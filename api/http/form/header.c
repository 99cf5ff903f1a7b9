#include "api/http/form/header.h"

#include <microhttpd.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t";

static size_t without_final_blanks(const char *text, size_t length)
{
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    return length;
}

/* Both of these copy a value, and return what follows it. */
static const char *read_token(const char *at, char *value, size_t size)
{
    size_t length = strcspn(at, ";");
    snprintf(value, size, "%.*s", (int)without_final_blanks(at, length), at);
    return at + length;
}

/* Browsers write a quotation mark as %22, and leave the backslashes of a Windows path as they are. So a backslash
 * escapes only a quotation mark or another backslash. */
static const char *read_quoted(const char *at, char *value, size_t size)
{
    size_t length = 0;
    for (at++; *at && *at != '"'; at++) {
        char next = *at;
        if (next == '\\' && (at[1] == '"' || at[1] == '\\')) {
            next = *++at;
        } else if (strncmp(at, "%22", 3) == 0) {
            next = '"';
            at += 2;
        }

        if (length + 1 < size)
            value[length++] = next;
    }

    value[length] = '\0';
    return at;
}

bool vg_header_parameter(const char *header, const char *name, char *value, size_t size)
{
    for (const char *at = header; (at = strchr(at, ';'));) {
        at += 1 + strspn(at + 1, BLANKS);
        size_t length = strcspn(at, "=;");
        bool wanted = without_final_blanks(at, length) == strlen(name) && strncasecmp(at, name, strlen(name)) == 0;
        if (at[length] != '=')
            continue;

        at += length + 1;
        at += strspn(at, BLANKS);
        at = *at == '"' ? read_quoted(at, value, size) : read_token(at, value, size);
        if (wanted)
            return true;
    }

    *value = '\0';
    return false;
}

bool vg_header_file_name(const char *header, char *name, size_t size)
{
    /* charset'language'text, in which a byte may take three characters. */
    char extended[4096];
    bool has_extended = vg_header_parameter(header, "filename*", extended, sizeof extended);
    bool is_utf8 = strncasecmp(extended, "utf-8'", strlen("utf-8'")) == 0;
    if (!is_utf8 && vg_header_parameter(header, "filename", name, size))
        return true;

    char *text = extended;
    strsep(&text, "'");
    strsep(&text, "'");
    if (text)
        MHD_http_unescape(text);
    snprintf(name, size, "%s", text ? text : "");
    return has_extended;
}
