#include "core/calibrate/plot.h"

#include "core/util/arithmetic.h"

#include <math.h>
#include <string.h>
#include <unistr.h>

enum { WIDTH = 820, HEIGHT = 520, LEFT = 70, RIGHT = 620, TOP = 60, BOTTOM = 460 };
enum { LEGEND_ROWS = 18, LEGEND_LETTERS = 22, TOOLTIP_LETTERS = 200 };

/* Okabe and Ito's colours, which colour-blind readers can tell apart. Scenes differ in shape too. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000" };
static const char *const shapes[] = { "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
                                      "m-4.5-4.5h9v9h-9z",
                                      "m0-6l6 10h-12z",
                                      "m0-6l6 6l-6 6l-6-6z",
                                      "m0 6l6-10h-12z",
                                      "m-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z" };

struct axis {
    double low, step;
    int steps;
    double from_px, to_px;
};

/* Round numbers that take in `low` to `high`. */
static struct axis axis_over(double low, double high, double from_px, double to_px)
{
    double rough = (high - low) / 8;
    double step = pow(10, floor(log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : rough > step ? 2 : 1;
    double first = floor(low / step);
    return (struct axis){ first * step, step, (int)(ceil(high / step) - first), from_px, to_px };
}

static double place_on(const struct axis *axis, double value)
{
    return axis->from_px + (value - axis->low) / (axis->step * axis->steps) * (axis->to_px - axis->from_px);
}

/* XML refuses control characters and bytes that are not UTF-8, even as references. */
static void write_text(const char *text, int most_letters, FILE *out)
{
    for (size_t left = strlen(text); left && most_letters > 0; most_letters--) {
        ucs4_t letter;
        int size = u8_mbtouc(&letter, (const uint8_t *)text, left);
        if (letter < ' ' || letter == 0xfffe || letter == 0xffff)
            letter = 0xfffd;
        if (letter > '~' || strchr("<>&", (int)letter))
            fprintf(out, "&#%u;", letter);
        else
            fputc((int)letter, out);
        text += size;
        left -= size;
    }
    fputs(*text ? "&#8230;" : "", out);
}

static void draw_axes(const struct axis *x, const struct axis *y, FILE *out)
{
    for (int i = 0; i <= x->steps; i++) {
        double value = x->low + i * x->step;
        fprintf(out, "<path d='M%.1f %dV%d' stroke='#ddd'/><text x='%.1f' y='%d' text-anchor='middle'>%g</text>\n",
                place_on(x, value), TOP, BOTTOM, place_on(x, value), BOTTOM + 20, value);
    }
    for (int i = 0; i <= y->steps; i++) {
        double value = (round(y->low / y->step) + i) * y->step;
        fprintf(out, "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%g</text>\n", LEFT,
                place_on(y, value), RIGHT, LEFT - 10, place_on(y, value) + 4, value);
    }
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>Comfort score</text>\n", (LEFT + RIGHT) / 2, BOTTOM + 44);
    fprintf(out, "<text transform='translate(22 %d) rotate(-90)' text-anchor='middle'>Mean opinion score</text>\n",
            (TOP + BOTTOM) / 2);
}

/* In an svg element of its own, which cuts it off at the axes. */
static void draw_fit(const struct axis *x, const struct axis *y, struct vg_line line, FILE *out)
{
    double high = x->low + x->step * x->steps;
    fprintf(out, "<svg x='%d' y='%d' width='%d' height='%d'><path d='M0 %.1fL%d %.1f' stroke='#555'/></svg>\n", LEFT,
            TOP, RIGHT - LEFT, BOTTOM - TOP, place_on(y, line.slope * x->low + line.intercept) - TOP, RIGHT - LEFT,
            place_on(y, line.slope * high + line.intercept) - TOP);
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
        start_marker(i, RIGHT + 30, TOP + 6 + 21 * i, out);
        fprintf(out, "</path><text x='%d' y='%d'>", RIGHT + 44, TOP + 10 + 21 * i);
        write_text(ratings->scenes.items[i], LEGEND_LETTERS, out);
        fputs("</text>\n", out);
    }
    if (count < ratings->scenes.count)
        fprintf(out, "<text x='%d' y='%d'>and %d more</text>\n", RIGHT + 44, TOP + 10 + 21 * count,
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
    double lowest_score = INFINITY;
    double highest_score = -INFINITY;
    double lowest_mos = INFINITY;
    for (int i = 0; i < ratings->list.count; i++) {
        double score = vg_score_of(ratings->list.items[i].zones, calibration->scoring_k);
        lowest_score = fmin(lowest_score, score);
        highest_score = fmax(highest_score, score);
        lowest_mos = fmin(lowest_mos, ratings->list.items[i].mos);
    }
    struct axis x = axis_over(lowest_score, highest_score, LEFT, RIGHT);
    struct axis y = axis_over(lowest_mos, lowest_mos + vg_ratings_range(ratings), BOTTOM, TOP);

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
        start_marker(rating->scene, place_on(&x, score), place_on(&y, rating->mos), out);
        fputs("<title>", out);
        write_text(rating->clip, TOOLTIP_LETTERS, out);
        fprintf(out, ": score %.1f, rating %g</title></path>\n", score, rating->mos);
    }
    draw_legend(ratings, out);
    fputs("</svg>\n", out);
}
