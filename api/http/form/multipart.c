/*     preamble  delimiter CRLF headers CRLF content  ...  delimiter "--" epilogue
 *
 * A delimiter is CRLF, "--" and the boundary. Its only CR is its first byte, so no match can begin inside another, and
 * a partial match that fails is all content. */
#include "api/http/form/multipart.h"

#include "api/http/form/header.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* A body that is no form at all is refused after this much. */
enum { MAX_PREAMBLE_BYTES = 16 << 10 };

/* What is left of the piece that is being fed. */
struct piece {
    const char *bytes;
    size_t size;
};

static void consume(struct piece *piece, size_t size)
{
    piece->bytes += size;
    piece->size -= size;
}

static enum vg_status fail_malformed(const char *why, struct vg_error *error)
{
    return vg_fail(error, VG_BAD_REQUEST, "the multipart form is malformed: %s", why);
}

enum vg_status vg_multipart_open(struct vg_multipart *multipart, const char *content_type, struct vg_error *error)
{
    char boundary[VG_MAX_BOUNDARY_LENGTH + 2];
    vg_header_parameter(content_type, "boundary", boundary, sizeof boundary);
    size_t length = strcspn(boundary, "\r\n");
    if (!length)
        return vg_fail(error, VG_BAD_REQUEST,
                       "the form's Content-Type has no boundary; let the client set that header");
    if (length > VG_MAX_BOUNDARY_LENGTH)
        return vg_fail(error, VG_BAD_REQUEST, "the form's boundary is longer than %d characters; use a shorter one",
                       VG_MAX_BOUNDARY_LENGTH);

    /* The first delimiter needs no line break before it. */
    *multipart = (struct vg_multipart){ .delimiter_size = strlen("\r\n--") + length, .matched = strlen("\r\n") };
    memcpy(stpcpy(multipart->delimiter, "\r\n--"), boundary, length);
    return VG_OK;
}

static enum vg_status deliver(struct vg_multipart *multipart, struct vg_parts *parts, const char *bytes, size_t size,
                              struct vg_error *error)
{
    if (multipart->state == VG_MULTIPART_CONTENT)
        return vg_part_append(parts, bytes, size, error);

    multipart->preamble_size += size;
    if (multipart->preamble_size > MAX_PREAMBLE_BYTES)
        return fail_malformed("it does not begin with the boundary that its Content-Type gives", error);
    return VG_OK;
}

/* The offset of the first delimiter, or of what may be the start of one at the end; otherwise the piece's size. */
static size_t find_delimiter(const struct vg_multipart *multipart, struct piece piece)
{
    const char *found = memmem(piece.bytes, piece.size, multipart->delimiter, multipart->delimiter_size);
    if (!found) {
        size_t tail = MIN(piece.size, multipart->delimiter_size - 1);
        found = memrchr(piece.bytes + piece.size - tail, '\r', tail);
    }
    return found ? (size_t)(found - piece.bytes) : piece.size;
}

/* Delivers what comes before the next delimiter, and consumes as much of that as there is. */
static enum vg_status read_content(struct vg_multipart *multipart, struct vg_parts *parts, struct piece *piece,
                                   struct vg_error *error)
{
    size_t held = multipart->matched;
    if (!held) {
        size_t size = find_delimiter(multipart, *piece);
        if (deliver(multipart, parts, piece->bytes, size, error))
            return error->status;
        consume(piece, size);
    }

    size_t size = MIN(piece->size, multipart->delimiter_size - held);
    if (memcmp(piece->bytes, multipart->delimiter + held, size) != 0) {
        /* What was held back is content after all, and so is a CR that has just been found. */
        multipart->matched = 0;
        consume(piece, held ? 0 : 1);
        return deliver(multipart, parts, multipart->delimiter, MAX(held, 1), error);
    }

    consume(piece, size);
    multipart->matched += size;
    if (multipart->matched == multipart->delimiter_size) {
        multipart->state = VG_MULTIPART_HEADERS;
        multipart->matched = multipart->headers_size = 0;
    }
    return VG_OK;
}

/* The value in a header's line, or NULL if it is another header's. */
static const char *value_of(const char *line, const char *name)
{
    size_t length = strlen(name);
    if (strncasecmp(line, name, length) != 0 || line[length] != ':')
        return NULL;
    return line + length + 1 + strspn(line + length + 1, " \t");
}

static bool is_encoded(const char *encoding)
{
    return encoding && (strcasestr(encoding, "base64") || strcasestr(encoding, "quoted-printable"));
}

static enum vg_status begin_part(char *headers, struct vg_parts *parts, struct vg_error *error)
{
    if (headers[strspn(headers, " \t")] != '\r')
        return fail_malformed("a line has more text after the boundary; use a boundary that no file holds", error);

    /* A line that begins with a blank continues the one before. */
    for (char *at = headers; (at = strstr(at, "\r\n")); at += 2)
        if (at[2] == ' ' || at[2] == '\t')
            at[0] = at[1] = ' ';

    const char *disposition = "";
    for (const char *line; (line = strsep(&headers, "\r\n"));) {
        const char *value = value_of(line, "Content-Disposition");
        disposition = value ? value : disposition;
        if (is_encoded(value_of(line, "Content-Transfer-Encoding")))
            return fail_malformed("a part has a Content-Transfer-Encoding; send its bytes as they are", error);
    }

    char name[sizeof parts->name], file_name[VG_FILE_NAME_SIZE];
    if (!vg_header_parameter(disposition, "name", name, sizeof name))
        return fail_malformed("a part has no name; give it Content-Disposition: form-data; name=\"clip\"", error);

    bool has_file_name = vg_header_file_name(disposition, file_name, sizeof file_name);
    return vg_part_begin(parts, name, has_file_name ? file_name : NULL, error);
}

/* Consumes one byte, since headers are short. */
static enum vg_status read_headers(struct vg_multipart *multipart, struct vg_parts *parts, struct piece *piece,
                                   struct vg_error *error)
{
    if (multipart->headers_size == VG_MAX_PART_HEADERS_SIZE || !*piece->bytes)
        return fail_malformed("a part's headers must be text of up to 16 KiB, and end in CRLF twice", error);

    char *headers = multipart->headers;
    headers[multipart->headers_size++] = *piece->bytes;
    size_t size = multipart->headers_size;
    headers[size] = '\0';
    consume(piece, 1);

    if (size == 2 && strcmp(headers, "--") == 0) {
        multipart->state = VG_MULTIPART_EPILOGUE;
    } else if (size >= 4 && strcmp(headers + size - 4, "\r\n\r\n") == 0) {
        multipart->state = VG_MULTIPART_CONTENT;
        return begin_part(headers, parts, error);
    }
    return VG_OK;
}

enum vg_status vg_multipart_feed(struct vg_multipart *multipart, struct vg_parts *parts, const char *bytes, size_t size,
                                 struct vg_error *error)
{
    struct piece piece = { bytes, size };
    enum vg_status status = VG_OK;

    while (!status && piece.size && multipart->state != VG_MULTIPART_EPILOGUE)
        status = multipart->state == VG_MULTIPART_HEADERS ? read_headers(multipart, parts, &piece, error)
                                                          : read_content(multipart, parts, &piece, error);
    return status;
}

enum vg_status vg_multipart_finish(const struct vg_multipart *multipart, struct vg_error *error)
{
    if (multipart->state == VG_MULTIPART_EPILOGUE)
        return VG_OK;
    return vg_fail(error, VG_BAD_REQUEST,
                   "the multipart form is malformed or ends early; send it again, whole, with lines that end in CRLF");
}
