#include "api/http/request/file_name.h"

#include "api/http/request/reply.h"
#include "api/json/json.h"

#include <ctype.h>
#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

/* With a suffix, it stays within the 255 bytes that file systems allow. */
enum { MAX_NAME_BYTES = 180 };

/* What some system forbids in a file's name, or what could disguise one, such as a change of writing direction. */
static bool is_unsafe(ucs4_t character)
{
    return uc_is_cntrl(character) || uc_is_property_bidi_control(character) ||
           (character < 0x80 && strchr("/\\:*?\"<>|", (int)character));
}

/* The letter without its accent, if that is in ASCII. Anything else but a digit or a dash is an underscore. */
static char plain_form(ucs4_t character)
{
    ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    while (uc_canonical_decomposition(character, parts) > 0)
        character = parts[0];
    return character < 0x80 && (isalnum((int)character) || character == '-') ? (char)character : '_';
}

/* `filename*` has the name as it is, percent-encoded (RFC 8187). `filename` is for clients that do not read that. */
void vg_reply_file_name(struct vg_request *request, enum vg_disposition disposition, const char *name,
                        const char *suffix)
{
    char plain[MAX_NAME_BYTES + 1] = "", encoded[3 * MAX_NAME_BYTES + 1] = "";
    char *plain_end = plain, *encoded_end = encoded;

    const uint8_t *start = (const uint8_t *)name;
    ucs4_t character;
    for (const uint8_t *at = start, *next; (next = u8_next(&character, at)) && next - start <= MAX_NAME_BYTES;
         at = next) {
        if (!uc_is_general_category(character, UC_NON_SPACING_MARK))
            *plain_end++ = plain_form(character);

        bool hides_file = at == start && character == '.';
        if (hides_file || is_unsafe(character))
            *encoded_end++ = '_';
        else if (character < 0x80 && (isalnum(*at) || strchr("-._", *at)))
            *encoded_end++ = (char)*at;
        else
            for (; at < next; at++)
                encoded_end += snprintf(encoded_end, sizeof "%00", "%%%02X", *at);
    }

    vg_reply_header(request, "Content-Disposition", "%s; filename=\"%s%s\"; filename*=UTF-8''%s%s",
                    disposition == VG_ATTACHMENT ? "attachment" : "inline", plain, suffix, encoded, suffix);
}

void vg_reply_job_file_name(struct vg_request *request, enum vg_disposition disposition, const char *suffix)
{
    vg_reply_file_name(request, disposition, vg_json_get_text(request->job.job, "name"), suffix);
}
