#include "cli/shared/eye_names.h"

#include "api/options/values.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum eye { LEFT, RIGHT };

static const char *const EYE_WORDS[][6] = {
    [LEFT] = { "l", "le", "lt", "left", "lefteye", NULL },
    [RIGHT] = { "r", "re", "rt", "right", "righteye", NULL },
};

/* A word ends at whatever is no letter, and where a capital follows a small letter: sh010L, shotLeft. */
static int word_length(const char *text)
{
    int length = 1;
    while (isalpha((unsigned char)text[0]) && isalpha((unsigned char)text[length]) &&
           !(islower((unsigned char)text[length - 1]) && isupper((unsigned char)text[length])))
        length++;
    return length;
}

/* What a path has in common with its other eye's: itself in small letters, with the word for this eye blanked. That
 * word may stand in several places (left/sh010_L.mov), or also in one that means nothing (turn_left_L.mov). So this
 * blanks the `place`th, or all of them for 0. False if there is no such place. */
static bool pattern_of(const char *path, enum eye eye, int place, char pattern[PATH_MAX])
{
    int seen = 0, used = 0;

    for (int length; *path && used < PATH_MAX - 1; path += length) {
        char word[16];
        length = word_length(path);
        snprintf(word, sizeof word, "%.*s", length, path);

        bool is_eye = vg_choice_find(EYE_WORDS[eye], word) >= 0;
        seen += is_eye;
        if (is_eye && (place == 0 || place == seen))
            pattern[used++] = '\n';
        else
            for (int i = 0; i < length && used < PATH_MAX - 1; i++)
                pattern[used++] = (char)tolower((unsigned char)path[i]);
    }
    pattern[used] = '\0';
    return seen > 0 && place <= seen;
}

bool vg_pair_eyes_by_name(char *const *paths, int count, int *partners)
{
    json_t *rights = json_object();
    char pattern[PATH_MAX];
    bool ok = rights != NULL;

    for (int i = 0; i < count; i++) {
        partners[i] = VG_UNPAIRED;
        for (int place = 0; ok && pattern_of(paths[i], RIGHT, place, pattern); place++)
            ok = json_object_set_new_nocheck(rights, pattern, json_integer(i)) == 0;
    }

    for (int i = 0; ok && i < count; i++)
        for (int place = 0; partners[i] == VG_UNPAIRED && pattern_of(paths[i], LEFT, place, pattern); place++) {
            const json_t *found = json_object_get(rights, pattern);
            int right = (int)json_integer_value(found);
            if (found && partners[right] == VG_UNPAIRED) {
                partners[i] = right;
                partners[right] = VG_RIGHT_OF_PAIR;
            }
        }

    json_decref(rights);
    return ok;
}
