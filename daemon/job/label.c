#include "daemon/job/label.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <uninorm.h>

char *vg_label_normalize(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;

    size_t size;
    char *label = (char *)u8_normalize(UNINORM_NFC, (const uint8_t *)text, strlen(text) + 1, NULL, &size);
    for (size_t length = label ? size - 1 : 0; length > 0 && isspace((unsigned char)label[length - 1]); length--)
        label[length - 1] = '\0';
    return label;
}

enum vg_status vg_label_check(const char *label, struct vg_error *error)
{
    if (!*label)
        return vg_fail(error, VG_BAD_OPTION, "batch is empty; give a label or leave it out");

    /* Browsers resolve the first two, however they are escaped. The third would name another batch's page. */
    const char *last_slash = strrchr(label, '/');
    if (strcmp(label, ".") == 0 || strcmp(label, "..") == 0 || (last_slash && strcmp(last_slash, "/report.html") == 0))
        return vg_fail(error, VG_BAD_OPTION, "a batch called \"%s\" could have no URL; give another label", label);
    return VG_OK;
}
