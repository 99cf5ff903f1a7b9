#include "cli/shared/terminal.h"

#include "core/judge/phrase.h"
#include "core/util/clock.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

enum { BAR_CELLS = 24, LINE_COLUMNS = 100 };

static const double REDRAW_S = 0.1, LOG_INTERVAL_S = 10;

void vg_print_text(const char *text, FILE *out)
{
    for (; text && *text; text++)
        fputc(iscntrl((unsigned char)*text) ? '?' : *text, out);
}

/* How much of the text goes on one line. A word that is longer than a line stays whole. */
static int line_length(const char *text)
{
    size_t room = LINE_COLUMNS - VG_LABEL_COLUMNS;
    if (strnlen(text, room + 1) <= room)
        return (int)strlen(text);

    const char *space = memrchr(text + 1, ' ', room);
    return (int)(space ? space - text : 1 + (ptrdiff_t)strcspn(text + 1, " "));
}

void vg_print_row(const char *label, const char *text, FILE *out)
{
    for (; text && *text; label = "") {
        int length = line_length(text);
        fprintf(out, "%-*s", VG_LABEL_COLUMNS, label);
        vg_print_text(vg_phrase("%.*s", length, text).text, out);
        fputc('\n', out);

        text += length;
        text += strspn(text, " ");
    }
}

void vg_print_rest(double count, const char *where, FILE *out)
{
    if (count > 0)
        fprintf(out, "%*sand %.0f more: %s\n", VG_LABEL_COLUMNS, "", count, where);
}

struct vg_progress vg_progress_start(int64_t total)
{
    return (struct vg_progress){ .visible = isatty(STDERR_FILENO), .total = total, .started_s = vg_monotonic_s() };
}

static bool is_due(const struct vg_progress *progress, double now_s)
{
    if (progress->visible)
        return now_s - progress->drawn_s >= REDRAW_S;
    return progress->label && now_s - fmax(progress->drawn_s, progress->started_s) >= LOG_INTERVAL_S;
}

void vg_progress_update(struct vg_progress *progress, int64_t done)
{
    double now_s = vg_monotonic_s();
    if (done <= 0 || !is_due(progress, now_s))
        return;
    progress->drawn_s = now_s;

    char bar[BAR_CELLS + 1] = "";
    for (int cell = 0; cell < BAR_CELLS; cell++)
        bar[cell] = cell * progress->total < done * BAR_CELLS ? '#' : '.';

    double rate = (double)done / (now_s - progress->started_s);
    int left_s = (int)((double)(progress->total - done) / rate + 0.5);
    fprintf(stderr, "%s%s%s[%s] %" PRId64 "/%" PRId64 "  %.1f frames/s  %d:%02d left%s", progress->visible ? "\r" : "",
            progress->label ? progress->label : "", progress->label ? " " : "", bar, done, progress->total, rate,
            left_s / 60, left_s % 60, progress->visible ? "\033[K" : "\n");
}

void vg_progress_end(const struct vg_progress *progress)
{
    if (progress->visible)
        fputs("\r\033[K", stderr);
}
