/* Text for a person at a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Writes users' text with control characters replaced, so that a file's name cannot send escape sequences. */
void vg_print_text(const char *text, FILE *out);

enum { VG_LABEL_COLUMNS = 10 };

/* Prints users' text beside a label, wrapped at spaces. Prints nothing for NULL. */
void vg_print_row(const char *label, const char *text, FILE *out);

/* Ends a list that leaves out `count` items, if that is positive, with where to find them. */
void vg_print_rest(double count, const char *where, FILE *out);

/* A progress bar on stderr, drawn only if that is a terminal. Work that has a label also leaves a line in a log now
 * and then. */
struct vg_progress {
    const char *label; /* optional */
    bool visible;
    int64_t total;
    double started_s, drawn_s;
};

struct vg_progress vg_progress_start(int64_t total);
void vg_progress_update(struct vg_progress *progress, int64_t done);
void vg_progress_end(const struct vg_progress *progress);
