/* The cells of CSV exports (RFC 4180). */
#pragma once

#include "core/judge/display/display.h"
#include "core/judge/phrase.h"

#include <jansson.h>
#include <stdio.h>

/* Any text, quoted; nothing for NULL. An apostrophe keeps a spreadsheet from taking it for a formula. */
void vg_write_text_cell(FILE *out, const char *text);

/* Writes a value and a comma. An array must hold words of our own, and they are parted by spaces. */
void vg_write_cell(FILE *out, const json_t *value);

/* A headset has no width or distance, so those cells are empty. */
#define VG_DISPLAY_COLUMNS "screen_width_m,viewing_distance_m,eye_separation_mm"
struct vg_phrase vg_display_cells(const struct vg_viewing *viewing);

/* The cells that end every row, and say what it was judged for. They are formatted once, for all the rows. */
struct vg_condition_cells {
    struct vg_phrase headings, before_profile, after_profile;
    const char *profile; /* borrowed */
};

struct vg_condition_cells vg_condition_cells(const struct vg_viewing *viewing, const char *profile);
void vg_end_row(FILE *out, const struct vg_condition_cells *conditions);
