#include "cli/shared/eye_names.h"

#include <criterion/criterion.h>

Test(eye_names, files_pair_only_if_they_differ_in_nothing_but_the_eye)
{
    char *paths[] = { "sh010_R.mov",     "sh010_L.mov",     "left/sh020_L.mov", "right/sh020_R.mov",
                      "turn_left_L.mov", "turn_left_R.mov", "sh030Left.mov",    "SH030RIGHT.MOV",
                      "sh040_L.mov",     "sh041_R.mov",     "lock.mov",         "rock.mov" };
    int expected[] = { VG_RIGHT_OF_PAIR, 0,           3,           VG_RIGHT_OF_PAIR, 5,          VG_RIGHT_OF_PAIR, 7,
                       VG_RIGHT_OF_PAIR, VG_UNPAIRED, VG_UNPAIRED, VG_UNPAIRED,      VG_UNPAIRED };
    int partners[12];

    cr_assert(vg_pair_eyes_by_name(paths, 12, partners));
    cr_expect_arr_eq(partners, expected, sizeof expected);
}
