#include "core/calibrate/plot.h"

#include "core/util/arithmetic.h"

#include <math.h>
#include <string.h>
#include <unistr.h>

/* The image's size and the plotting area's edges, in pixels. */
enum { WIDTH = 820, HEIGHT = 520, LEFT = 70, RIGHT = 620, TOP = 60, BOTTOM = 460 };
enum { MAX_TICK_INTERVALS = 8, LEGEND_ROWS = 18, LEGEND_ROW_PX = 21, LEGEND_CHARACTERS = 22, TOOLTIP_CHARACTERS = 200 };

/* Okabe and Ito's colours, which colour-blind readers can tell apart. Scenes differ in shape too. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000" };
static const char *const shapes[] = { "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
                                      "m-4.5-4.5h9v9h-9z",
                                      "m0-6l6 10h-12z",
                                      "m0-6l6 6l-6 6l-6-6z",
                                      "m0 6l6-10h-12z",
                                      "m-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z" };

struct plot_axis {
    double low, step;
    int steps;
    double from_px, to_px;
};

/* An axis that covers `low` to `high`, with ticks at 1, 2 or 5 times a power of ten. */
static struct plot_axis axis_over(double low, double high, double from_px, double to_px)
{
    static const double multiples[] = { 1, 2, 5, 10 };
    double min_step = (high - low) / MAX_TICK_INTERVALS;
    double power = pow(10, floor(log10(min_step)));
    double step = power;
    for (size_t i = 1; i < VG_COUNT(multiples) && step < min_step; i++)
        step = power * multiples[i];

    double first = floor(low / step);
    return (struct plot_axis){ first * step, step, (int)(ceil(high / step) - first), from_px, to_px };
}

static double to_pixels(const struct plot_axis *axis, double value)
{
    return axis->from_px + (value - axis->low) / (axis->step * axis->steps) * (axis->to_px - axis->from_px);
}

/* Writes escaped text, cut short with an ellipsis. XML forbids control characters and invalid UTF-8 even as character
 * references, so those become U+FFFD. */
static void write_text(const char *text, int max_characters, FILE *out)
{
    for (size_t remaining = strlen(text); remaining && max_characters > 0; max_characters--) {
        ucs4_t character;
        int size = u8_mbtouc(&character, (const uint8_t *)text, remaining);
        if (character < ' ' || character == 0xfffe || character == 0xffff)
            character = 0xfffd;
        if (character > '~' || strchr("<>&", (int)character))
            fprintf(out, "&#%u;", character);
        else
            fputc((int)character, out);

        text += size;
        remaining -= size;
    }

    fputs(*text ? "&#8230;" : "", out);
}

static void draw_axes(const struct plot_axis *x, const struct plot_axis *y, FILE *out)
{
    for (int i = 0; i <= x->steps; i++) {
        double value = x->low + i * x->step;
        fprintf(out, "<path d='M%.1f %dV%d' stroke='#ddd'/><text x='%.1f' y='%d' text-anchor='middle'>%g</text>\n",
                to_pixels(x, value), TOP, BOTTOM, to_pixels(x, value), BOTTOM + 20, value);
    }

    for (int i = 0; i <= y->steps; i++) {
        double value = (round(y->low / y->step) + i) * y->step;
        fprintf(out, "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%g</text>\n", LEFT,
                to_pixels(y, value), RIGHT, LEFT - 10, to_pixels(y, value) + 4, value);
    }

    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>Comfort score</text>\n", (LEFT + RIGHT) / 2, BOTTOM + 44);
    fprintf(out, "<text transform='translate(22 %d) rotate(-90)' text-anchor='middle'>Mean opinion score</text>\n",
            (TOP + BOTTOM) / 2);
}

/* The regression line is in a nested svg element, which clips it to the plotting area. */
static void draw_fit(const struct plot_axis *x, const struct plot_axis *y, struct vg_regression_line line, FILE *out)
{
    double high = x->low + x->step * x->steps;
    fprintf(out, "<svg x='%d' y='%d' width='%d' height='%d'><path d='M0 %.1fL%d %.1f' stroke='#555'/></svg>\n", LEFT,
            TOP, RIGHT - LEFT, BOTTOM - TOP, to_pixels(y, line.slope * x->low + line.intercept) - TOP, RIGHT - LEFT,
            to_pixels(y, line.slope * high + line.intercept) - TOP);
}

/* Leaves the element open. */
static void start_marker(int scene, double x_px, double y_px, FILE *out)
{
    fprintf(out, "<path d='M%.1f %.1f%s' fill='%s' fill-opacity='.85'>", x_px, y_px, shapes[scene % VG_COUNT(shapes)],
            colours[scene % VG_COUNT(colours)]);
}

static void draw_legend(const struct vg_ratings *ratings, FILE *out)
{
    int count = vg_min(ratings->scenes.count, LEGEND_ROWS);
    for (int i = 0; i < count; i++) {
        start_marker(i, RIGHT + 30, TOP + 6 + LEGEND_ROW_PX * i, out);
        fprintf(out, "</path><text x='%d' y='%d'>", RIGHT + 44, TOP + 10 + LEGEND_ROW_PX * i);
        write_text(ratings->scenes.items[i], LEGEND_CHARACTERS, out);
        fputs("</text>\n", out);
    }

    if (count < ratings->scenes.count)
        fprintf(out, "<text x='%d' y='%d'>and %d more</text>\n", RIGHT + 44, TOP + 10 + LEGEND_ROW_PX * count,
                ratings->scenes.count - count);
}

static void draw_heading(const struct vg_ratings *ratings, const struct vg_calibration *calibration, FILE *out)
{
    fprintf(out, "<text x='%d' y='34' font-size='16'>%d clips", LEFT, ratings->list.count);
    if (!calibration->problem)
        fprintf(out, " at k = %.3f", calibration->scoring_k);
    fprintf(out, "; mean PCC on the test scenes %.3f</text>\n", calibration->pcc.mean);
}

void vg_calibration_plot(const struct vg_ratings *ratings, const struct vg_calibration *calibration, FILE *out)
{
    double min_score = INFINITY;
    double max_score = -INFINITY;
    double min_mos = INFINITY;

    for (int i = 0; i < ratings->list.count; i++) {
        double score = vg_score_of(ratings->list.items[i].zones, calibration->scoring_k);
        min_score = fmin(min_score, score);
        max_score = fmax(max_score, score);
        min_mos = fmin(min_mos, ratings->list.items[i].mos);
    }

    struct plot_axis x = axis_over(min_score, max_score, LEFT, RIGHT);
    struct plot_axis y = axis_over(min_mos, min_mos + vg_ratings_range(ratings), BOTTOM, TOP);

    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13'>\n"
            "<title>Ratings against comfort scores</title><rect width='100%%' height='100%%' fill='#fff'/>\n",
            WIDTH, HEIGHT);
    draw_heading(ratings, calibration, out);
    draw_axes(&x, &y, out);
    draw_fit(&x, &y, calibration->line, out);

    for (int i = 0; i < ratings->list.count; i++) {
        const struct vg_rating *rating = &ratings->list.items[i];
        double score = vg_score_of(rating->zones, calibration->scoring_k);
        start_marker(rating->scene, to_pixels(&x, score), to_pixels(&y, rating->mos), out);
        fputs("<title>", out);
        write_text(rating->clip, TOOLTIP_CHARACTERS, out);
        fprintf(out, ": score %.1f, rating %g</title></path>\n", score, rating->mos);
    }

    draw_legend(ratings, out);
    fputs("</svg>\n", out);
}
