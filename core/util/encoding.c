#include "core/util/encoding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchardet.h>
#include <uniconv.h>
#include <unistr.h>

static enum vg_status detect(const char *bytes, size_t size, struct vg_decoded_text *decoded, struct vg_error *error)
{
    uchardet_t detector = uchardet_new();
    bool failed = uchardet_handle_data(detector, bytes, size) != 0;
    uchardet_data_end(detector);

    snprintf(decoded->encoding, sizeof decoded->encoding, "%s", uchardet_get_charset(detector));
    decoded->guessed = strncmp(decoded->encoding, "UTF-", 4) != 0;

    uchardet_delete(detector);
    return failed ? vg_fail_memory(error) : VG_OK;
}

/* U+0080 to U+009F are in no real text. They are what the letters of a Windows code page become when it is read as the
 * similar one of ISO 8859. */
static bool has_c1_control(const uint8_t *text, size_t length)
{
    for (size_t i = 1; i < length; i++)
        if (text[i - 1] == 0xC2 && text[i] < 0xA0)
            return true;
    return false;
}

enum vg_status vg_text_decode(const char *bytes, size_t size, const char *encoding, struct vg_decoded_text *decoded,
                              struct vg_error *error)
{
    *decoded = (struct vg_decoded_text){ .encoding = "UTF-8" };
    if (u8_check((const uint8_t *)bytes, size) || memchr(bytes, '\0', size)) {
        if (encoding)
            snprintf(decoded->encoding, sizeof decoded->encoding, "%s", encoding);
        else if (detect(bytes, size, decoded, error))
            return error->status;
    }

    size_t length = 0;
    uint8_t *text = NULL;
    if (*decoded->encoding)
        text = u8_conv_from_encoding(decoded->encoding, iconveh_error, bytes, size, NULL, NULL, &length);

    bool readable = text && !memchr(text, '\0', length) && !(decoded->guessed && has_c1_control(text, length));
    if (readable)
        decoded->text = strndup((const char *)text, length);
    free(text);

    if (!readable && encoding)
        return vg_fail(error, VG_UNREADABLE, "it cannot be read as \"%s\"; check the encoding, or save it as UTF-8",
                       encoding);
    if (!readable)
        return vg_fail(error, VG_UNREADABLE,
                       "it is not text, or its encoding is unclear; save it as UTF-8, or give an encoding such as "
                       "windows-1250 or UTF-16LE");
    return decoded->text ? VG_OK : vg_fail_memory(error);
}
